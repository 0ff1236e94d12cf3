"""Check the numbers by which an amount is given, and fit its family to them."""

from collections.abc import Callable
from typing import Literal

from sodesk.core import limits
from sodesk.core.amounts.families import Beta, Family, Gamma, Lognormal, Normal, Triangular, Uniform
from sodesk.core.beliefs.elicit import beta_between
from sodesk.scenario import models
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.variables.formulas import Variables

Way = Literal["range", "moments", "bounds", "likely"]
KEYS: dict[Way, tuple[str, ...]] = {
    "range": ("between",),
    "moments": ("mean", "sd"),
    "bounds": ("low", "high"),
    "likely": ("low", "likely", "high"),
}
"""The ways to give an amount, each with the keys that it needs."""
ALL_KEYS = ("between", "sure", "mean", "sd", "low", "likely", "high")

_LEAST_SURE = 1e-12
"""Below it, rounding leaves a range no probability at all."""
_NARROWEST = 1e-9
"""Of a standard deviation, as a share of the mean. A narrower amount's quantiles would differ only by rounding."""
_LEAST_WEIGHT = 1e-3
"""Of a gamma or a beta. With less, most of the amount lies nearer to its bound than a float can."""
_WIDEST_SIGMA = 5
"""Of a lognormal amount, whose 90% range then spans seven powers of ten, and whose mean is 270,000 times its median."""
_TOO_NARROW = "it is too narrow to tell from a known number; widen it, or use a variable"


def way_of(model: models.Amount) -> Way:
    if model.family == "uniform":
        return "bounds"
    if model.family in ("triangular", "pert"):
        return "likely"
    return "moments" if model.between is None and (model.mean, model.sd) != (None, None) else "range"


def _check_given(model: models.Amount, way: Way, path: Path) -> None:
    needs = " and ".join(KEYS[way]).replace("low and likely", "low, likely")
    if way in ("range", "moments"):
        needs = "between, or by mean and sd"
    cause = f"a {model.family} amount is given by {needs}"
    allowed = (*KEYS[way], "sure") if way == "range" else KEYS[way]
    for key in ALL_KEYS:
        if key not in allowed and key in model.model_fields_set and getattr(model, key) is not None:
            raise Fault((*path, key), f"{cause}, so remove {key}")
    for key in KEYS[way]:
        if getattr(model, key) is None:
            raise Fault(path, f"{cause}, but it has no {key}")


def _check_order(low: float, high: float, path: Path) -> None:
    if low == high:
        raise Fault(path, f"both ends are {low:g}; move them apart, or use a variable for a known number")
    if low > high:
        raise Fault(path, f"the low end, {low:g}, is above the high end, {high:g}; type {high:g} to {low:g}")


def _of_range(family: str, ends: list[float], sure: float, path: Path) -> Family:
    if not _LEAST_SURE <= sure < 1:
        cause = f"it must be above 0 and below 1, as 0.9 is for 90% sure, not {sure:g}; for ends that cannot be passed, give low and high"
        raise Fault((*path, "sure"), cause)
    path = (*path, "between")
    if len(ends) != 2:
        raise Fault(path, "it should be [low, high]")
    low, high = ends
    _check_order(low, high, path)
    if family == "normal":
        return Normal.between(low, high, sure)
    if low < 0:
        cause = f"a {family} amount cannot be negative, but the range starts at {low:g}; start it above 0, or use the family normal"
        raise Fault(path, cause)
    if family == "lognormal":
        if low == 0:
            raise Fault(
                path, "a lognormal amount is never 0; start the range above 0, or use the family gamma"
            )
        return Lognormal.between(low, high, sure)
    if family == "beta" and high > 1:
        raise Fault(path, f"a share cannot be above 1, but the range ends at {high:g}; 30% is 0.3")
    if family == "beta" and (low, high) == (0, 1):
        raise Fault(path, "every share is from 0 to 1; narrow the range, or use the family uniform")
    try:
        return Beta(*beta_between(low, high, sure)) if family == "beta" else Gamma.between(low, high, sure)
    except ValueError:
        raise Fault(
            path, f"no {family} amount has so narrow or so wide a range; use another family"
        ) from None


def _of_moments(family: str, mean: float, sd: float, path: Path) -> Family:
    if sd <= 0:
        cause = f"a standard deviation must be above 0, not {sd:g}; for a known number, use a variable"
        raise Fault((*path, "sd"), cause)
    if sd < max(_NARROWEST * abs(mean), 1 / limits.MAGNITUDE):
        raise Fault((*path, "sd"), _TOO_NARROW)
    if family == "normal":
        return Normal(mean, sd)
    if family == "beta":
        if not 0 < mean < 1:
            raise Fault(
                (*path, "mean"), f"a share's mean must be above 0 and below 1, not {mean:g}; 30% is 0.3"
            )
        widest = (mean * (1 - mean)) ** 0.5
        if sd >= widest:
            cause = f"a share with the mean {mean:g} has a standard deviation below {widest:.3g}, not {sd:g}"
            raise Fault((*path, "sd"), cause)
        return Beta.of_moments(mean, sd)
    if mean < 1 / limits.MAGNITUDE or sd / mean > limits.MAGNITUDE:
        cause = f"a {family} amount cannot be negative, so its mean must be well above 0, not {mean:g}; or use the family normal"
        raise Fault((*path, "mean"), cause)
    return Lognormal.of_moments(mean, sd) if family == "lognormal" else Gamma.of_moments(mean, sd)


def _of_bounds(family: str, number: Callable[[str], float], path: Path) -> Family:
    low = number("low")
    high = number("high")
    _check_order(low, high, (*path, "high"))
    if family == "uniform":
        return Uniform(low, high)
    likely = number("likely")
    if not low <= likely <= high:
        raise Fault(
            (*path, "likely"), f"the likeliest value must be from {low:g} to {high:g}, not {likely:g}"
        )
    return Beta.pert(low, likely, high) if family == "pert" else Triangular(low, likely, high)


def _check_width(prior: Family, path: Path) -> None:
    if isinstance(prior, Lognormal):
        is_too_wide = prior.sigma > _WIDEST_SIGMA
    elif isinstance(prior, Beta):
        is_too_wide = min(prior.a, prior.b) < _LEAST_WEIGHT
    else:
        is_too_wide = isinstance(prior, Gamma) and prior.shape < _LEAST_WEIGHT
    if is_too_wide or not max(abs(prior.mean), prior.sd) <= limits.MAGNITUDE:
        raise Fault(path, "it is so wide that its mean rests on values too rare to work with; narrow it")
    is_too_sure = isinstance(prior, Beta) and prior.a + prior.b > limits.COUNT
    if is_too_sure or prior.sd < max(_NARROWEST * abs(prior.mean), 1 / limits.MAGNITUDE):
        raise Fault(path, _TOO_NARROW)


def prior_of(model: models.Amount, variables: Variables, path: Path) -> Family:
    def number(key: str) -> float:
        return variables.number(getattr(model, key), (*path, key))

    model.check_keys(path)
    way = way_of(model)
    _check_given(model, way, path)
    if way == "range":
        ends = variables.numbers(model.between or (), (*path, "between")).tolist()
        prior = _of_range(model.family, ends, number("sure"), path)
    elif way == "moments":
        prior = _of_moments(model.family, number("mean"), number("sd"), path)
    else:
        prior = _of_bounds(model.family, number, path)
    _check_width(prior, path)
    return prior

"""Make an amount, change the way it is given, and record its measurements."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sodesk.core.amounts.families import Family
from sodesk.core.numbers import decimals_at
from sodesk.scenario.amounts.priors import ALL_KEYS, KEYS, Way, prior_of, way_of
from sodesk.scenario.edits import Edit, moved, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Amount, Number, Scenario
from sodesk.scenario.models.amounts import SURE, Measurement
from sodesk.scenario.variables.edits import check_formula_name
from sodesk.scenario.variables.formulas import variables_of

FAMILIES: dict[Way, tuple[str, ...]] = {
    "range": ("normal", "lognormal", "gamma", "beta"),
    "moments": ("normal", "lognormal", "gamma", "beta"),
    "likely": ("pert", "triangular"),
    "bounds": ("uniform",),
}
"""Those that can be given in each way."""

_ENDS = ("from", "to")
_AS_GOOD_AS_BOUNDS = 0.99
"""The interval whose ends become bounds, where an amount had none."""
_MOST_LISTED = 50
"""More measurements than this, added at once, are kept as their mean and count."""
_FEWEST_FOR_NOISE = 5
"""With fewer, the measurements' own scatter says too little about their noise."""

Given = dict[str, Any]
"""An amount's family, and the numbers that fix it."""


def given_as(family: str, way: Way, numbers: Sequence[Number]) -> Given:
    """A lognormal amount is never 0, so one whose range starts there is a gamma. A share from 0 to 1 is uniform."""
    if way != "range":
        return {"family": family, **dict(zip(KEYS[way], numbers, strict=True))}
    if family == "beta" and tuple(numbers) == (0, 1):
        return given_as("uniform", "bounds", numbers)
    return {
        "family": "gamma" if family == "lognormal" and numbers[0] == 0 else family,
        "between": list(numbers),
    }


def checked(scenario: Scenario, name: str, model: Given) -> Edit:
    """The edit that sets the amount. Raises Fault if its numbers are impossible."""
    path = ("amounts", name)
    prior_of(Amount.of(model, path), variables_of(scenario), path)
    return put(path, model)


def create(scenario: Scenario, name: str, model: Given) -> list[Edit]:
    check_formula_name(scenario, name, "amounts")
    return [checked(scenario, name, model)]


def regiven(model: Amount, given: Given) -> Given:
    """With other numbers, but the same unit, measurements and note."""
    return {
        **given,
        **{key: value for key, value in model.plain().items() if key not in ("family", *ALL_KEYS)},
    }


def _rounded(numbers: Sequence[float], scale: float) -> list[Number]:
    """To three digits of the scale, though a small number keeps two of its own."""
    decimals = decimals_at(scale)
    rounded = [float(round(each, max(decimals, decimals_at(each, 2)))) for each in numbers]
    return [int(each) if each.is_integer() else each for each in rounded]


def _numbers_for(prior: Family, way: Way) -> list[float]:
    if way == "range":
        return list(prior.interval(SURE))
    if way == "moments":
        return [prior.mean, prior.sd]
    low, high = (prior.low, prior.high) if np.isfinite(prior.high) else prior.interval(_AS_GOOD_AS_BOUNDS)
    if way == "bounds":
        return [low, high]
    likely = (6 * prior.mean - low - high) / 4  # that of the PERT with the same mean
    return [low, min(max(likely, low), high), high]


def _family_for(model: Amount, prior: Family, way: Way) -> str:
    if model.family in FAMILIES[way]:
        return model.family
    if "normal" not in FAMILIES[way] or prior.low < 0:
        return FAMILIES[way][0]
    return "beta" if prior.high <= 1 and not model.unit else "lognormal"


def give_in_way(scenario: Scenario, name: str, way: Way) -> list[Edit]:
    """The amount stays as near to what it was as the new way allows."""
    model = scenario.amounts[name]
    if way == way_of(model):
        return []
    try:
        prior = prior_of(model, variables_of(scenario), ("amounts", name))
    except Fault as fault:
        raise Fault(fault.path, f"mend its numbers first: {fault.cause}") from None
    numbers = _rounded(_numbers_for(prior, way), 4 * prior.sd)
    given = given_as(_family_for(model, prior, way), way, numbers)
    return [checked(scenario, name, regiven(model, given))]


def noise_among(values: Sequence[float]) -> float | None:
    """The standard deviation of some measurements, to three digits, if there are enough of them and they differ."""
    if len(values) < _FEWEST_FOR_NOISE:
        return None
    return float(f"{np.std(values, ddof=1):.3g}") or None


def measure(
    scenario: Scenario, name: str, values: Sequence[float], noise: Number | None = None
) -> list[Edit]:
    """Add measurements. An amount that has no noise yet takes the one that is given, or else their own scatter."""
    path = ("amounts", name)
    noise = noise or scenario.amounts[name].noise or noise_among(values)
    if noise is None:
        cause = f"first type how far one measurement may be off, or add at least {_FEWEST_FOR_NOISE} at once so that their scatter tells"
        raise Fault((*path, "noise"), cause)
    entries: Sequence[Measurement] = values
    if len(values) > _MOST_LISTED:
        entries = [{"mean": float(np.mean(values)), "count": len(values)}]
    return [put((*path, "noise"), noise), Edit("extend", (*path, "observations"), entries)]


def remeasure(scenario: Scenario, name: str, index: int, key: str, value: Number | None) -> list[Edit]:
    """Set the "mean" or the "count" of one entry. None removes the entry."""
    path = ("amounts", name, "observations", index)
    if value is None:
        return [put(path, None)]
    entry = {**as_batch(scenario.amounts[name].observations[index]), key: value}
    return [put(path, entry["mean"] if entry["count"] == 1 else entry)]


def as_batch(entry: Measurement) -> dict[str, Number]:
    given = entry if isinstance(entry, dict) else {"mean": entry}
    return {"mean": given.get("mean", 0), "count": given.get("count", 1)}


def set_number(scenario: Scenario, name: str, key: str, value: Number | None) -> list[Edit]:
    """The ends of a range are "from" and "to". Clearing either removes the range."""
    path = ("amounts", name)
    if key not in _ENDS:
        return [put((*path, key), value)]
    if value is None:
        return [put((*path, "between"), None)]
    ends = [*(scenario.amounts[name].between or ()), value, value][:2]
    ends[_ENDS.index(key)] = value
    return [put((*path, "between"), ends)]


def drag(
    scenario: Scenario, name: str, key: str, value: float, rounded: Callable[[float], float]
) -> list[Edit]:
    """Move a handle to a value. That of the standard deviation stands so far above the mean."""
    path = ("amounts", name)
    if key == "sd":
        value -= variables_of(scenario).number(scenario.amounts[name].mean or 0, path)
    at = (*path, "between", _ENDS.index(key)) if key in _ENDS else (*path, key)
    return [moved(scenario, at, rounded(value))]

"""What is said of an amount: its verdict, the remarks on it, and how it was given."""

from collections.abc import Sequence

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.amounts.diagnostics import chance_of_lower_mean, share_of_mean_above
from sodesk.core.numbers import Floats
from sodesk.numerals import Numeral
from sodesk.scenario import models
from sodesk.scenario.amounts.compile import CompiledAmount
from sodesk.scenario.amounts.priors import KEYS, way_of
from sodesk.scenario.references import linked
from sodesk.units import Unit, scale_of

_TOP = 0.05
_HEAVY = 0.25
"""A tail carries the mean if the top 5% of cases make up this much of it, as for a lognormal amount with a sigma of 1."""
_SURPRISING = 0.005
"""Of each tail of the measurements' prior predictive distribution."""
_NOTABLY_NEGATIVE = 0.01
_SELDOM_NEGATIVE = 0.2
"""Between these two, a normal amount looks like one that was never meant to be negative."""
_LEAST_CENTRE = 1e-5
"""In standard deviations. A median that is nearer to 0 is what a table leaves of 0."""
_TYPED_DIGITS = 14
"""Few enough to hide what turning a share into a percentage has rounded."""
_ROUNDED_FROM = 10_000
_RULES = {
    "normal": "any number",
    "lognormal": "never negative",
    "gamma": "never negative",
    "beta": "a share",
    "uniform": "all equally likely",
    "triangular": "low, likely and high",
    "pert": "low, likely and high",
}


def _shortened(ends: Floats) -> Floats:
    """To three digits of the width, if `Unit.span` would write more. Rounded twice, 29.46 would become 30."""
    width = float(ends[1] - ends[0])
    scale, _ = scale_of(float(np.abs(ends).max()))
    decimals = words.decimals_at(width or 1)
    return ends.round(decimals) if words.decimals_at(width / scale) < 0 else ends


class Scale:
    """How an amount's values are written: in its unit or, for a share, as percentages."""

    def __init__(self, model: models.Amount) -> None:
        self.is_share = model.family == "beta"
        self.unit = Unit("%" if self.is_share else model.unit)
        self._may_be_negative = model.family not in ("lognormal", "gamma", "beta")
        self._factor = 100 if self.is_share else 1

    def number(self, value: float) -> str:
        """A large one is rounded to three digits too."""
        shown = float(f"{self._factor * value:.3g}") if abs(value) >= _ROUNDED_FROM else self._factor * value
        return self._numeral(self.unit.number(shown), value)

    def given(self, value: float) -> str:
        return self._numeral(self.unit.given(self._factor * value), value)

    def _numeral(self, text: str, value: float) -> Numeral:
        return Numeral(text, value, unit="" if self.is_share else self.unit.name, is_percent=self.is_share)

    def centre(self, value: float, sd: float) -> str:
        """A mean or a median, with digits enough to show a step of a tenth of the standard deviation."""
        if abs(value) < sd * _LEAST_CENTRE and self._may_be_negative:
            return self._numeral(self.number(0), value)
        if sd > abs(value) / 20:
            return self.number(value)
        return self._numeral(self.given(round(value, words.decimals_at(sd, 2))), value)

    def listed(self, numbers: Sequence[models.Number]) -> list[str]:
        """As they were given. A unit that is a word stands only after the last."""
        units = [*[self.unit.brief] * (len(numbers) - 1), self.unit]
        return [
            str(each)
            if isinstance(each, str) or not abs(each) <= limits.MAGNITUDE
            else unit.threshold(float(f"{self._factor * each:.{_TYPED_DIGITS}g}"))
            for each, unit in zip(numbers, units, strict=False)
        ]

    def span(self, ends: Floats) -> str:
        """Each end keeps digits of its own where they are far apart."""
        low, high = ends.tolist()
        if 0 < 20 * low < high:
            text = f"{self.number(low)} to {self.number(high)}"
        else:
            text = self.unit.span(_shortened(self._factor * ends))
        unit = "" if self.is_share else self.unit.name
        return Numeral.of_interval(text, ends, unit=unit, is_percent=self.is_share)


def sureness(amount: CompiledAmount) -> str:
    return f"{words.precise(100 * amount.sure)}%"


def stated_interval(amount: CompiledAmount) -> Floats:
    """The range itself for a prior that was given by one, which may have a single tail, and otherwise one as sure."""
    return (
        np.array(amount.ends)
        if amount.ends and not amount.has_learned
        else amount.posterior.interval(amount.sure)
    )


def verdict(amount: CompiledAmount) -> str:
    scale = Scale(amount.model)
    posterior = amount.posterior
    ends = scale.span(stated_interval(amount))
    if amount.ends and not amount.has_learned:
        ends = " to ".join(scale.listed(amount.ends))
    headline = f"{words.named(amount.name)} is {sureness(amount)} sure to be from {ends}."
    mean = scale.centre(posterior.mean, posterior.sd)
    median = scale.centre(posterior.median, posterior.sd)
    centre = f"mean and median are {mean}" if mean == median else f"mean is {mean} and its median {median}"
    start = "Its"
    if amount.measurements:
        start = f"After {words.counted(amount.measurements.count, 'measurement')}, its"
    return f"{headline}\n{start} {centre}, with a standard deviation of {scale.number(posterior.sd)}."


def tail_remark(amount: CompiledAmount) -> str:
    posterior = amount.posterior
    if posterior.low < 0 or (share := share_of_mean_above(posterior, 1 - _TOP)) < _HEAVY:
        return ""
    start = Scale(amount.model).number(float(posterior.quantile([1 - _TOP])[0]))
    below = words.percent(float(posterior.cdf(np.array([posterior.mean]))[0]))
    return (
        f"The tail carries the mean: the {_TOP:.0%} of cases above {start} make up {words.percent(share)} of it, and "
        f"{below} of cases fall short of it. Decisions rest on the mean, so ask whether such values are really possible."
    )


def sign_remark(amount: CompiledAmount) -> str:
    below = float(amount.posterior.cdf(np.zeros(1))[0])
    if amount.model.family != "normal" or not _NOTABLY_NEGATIVE <= below <= _SELDOM_NEGATIVE:
        return ""
    return f"It is negative with a probability of {words.percent(below)}. If it cannot be, say that it is never negative."


def surprise_remark(amount: CompiledAmount) -> str:
    if amount.measurements is None:
        return ""
    lower = chance_of_lower_mean(amount.prior, amount.measurements)
    if min(lower, 1 - lower) >= _SURPRISING:
        return ""
    mean = Scale(amount.model).number(amount.measurements.mean)
    side = "lower" if lower < 0.5 else "higher"
    return (
        f"The measurements, whose mean is {mean}, are far {side} than the prior expected. "
        "Check their unit and their noise, or widen the prior."
    )


def correlation_remark(scenario: models.Scenario, name: str) -> str:
    others = [other for other in linked(scenario, name)[0] if other != name]
    if not others:
        return ""
    measured = [words.named(other) for other in others if scenario.amounts[other].observations]
    if measured:
        return f"Through its correlations it has learned from the measurements of {words.listed(measured)}."
    return f"Correlations link it with {words.listed(map(words.named, others))}, so measuring one tells of the rest."


def as_typed(model: models.Amount) -> str:
    """Its own numbers, such as "$400 to $900", without a unit that is a word. It compiles nothing."""
    model = model.model_copy(update={"unit": Unit(model.unit).brief.name})
    way = way_of(model)
    numbers = model.between if way == "range" else [getattr(model, key) for key in KEYS[way]]
    texts = Scale(model).listed([each for each in numbers or () if each is not None])
    if way == "moments":
        return ", ".join(map(" ".join, zip(KEYS[way], texts, strict=False)))
    return (", " if way == "likely" else " to ").join(texts)


def made_sentence(scenario: models.Scenario, name: str) -> str:
    """How a typed range was read."""
    model = scenario.amounts[name]
    how = "90% sure to be " if model.between and "sure" not in model.model_fields_set else ""
    return f"New amount {words.named(name)}: {how}{as_typed(model)} ({_RULES[model.family]})."


def measured_sentence(name: str, before: models.Amount, after: models.Amount) -> str:
    added = after.observations[len(before.observations) :]
    count = sum(float(each["count"]) if isinstance(each, dict) else 1 for each in added)
    sentence = f"Added {words.counted(count, 'measurement')} of {words.named(name)}."
    if before.noise is None and isinstance(after.noise, int | float):
        sentence += f" One is taken to be off by {Scale(after).given(after.noise)}."
    return sentence

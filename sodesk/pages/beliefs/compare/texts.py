"""The numbers of a comparison as texts."""

import math
from typing import NamedTuple

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Estimate, Floats
from sodesk.numerals import Numeral
from sodesk.results.beliefs.comparison import Comparison, Contrast, Measure, interval_of
from sodesk.units import NO_UNIT

_RARE = 2e-4
"""Probabilities that are all below this are given per million."""
_LEAST_ERRORS = 10
"""A loss that is fewer times its error is given as a bound."""
_WIDE_RATIO = 3
"""The ends of an interval that differ by more than this factor each keep two digits of their own."""


def _amount(mean: float, ends: Floats, error: float = 0.0) -> str:
    """With the digits that its interval has, if an `error` of sampling supports them."""
    width = float(ends[1] - ends[0])
    if words.decimals_within(error) < max(words.decimals_at(width, 2), 0):
        return NO_UNIT.within(error).number(mean)
    if not width or NO_UNIT.number(mean) != words.number(mean):
        return NO_UNIT.number(mean)
    return words.fixed(mean, words.decimals_at(width, 2))


def _two_digits(value: float) -> str:
    if 0 < value < 1:
        return words.fixed(value, words.decimals_at(value, 2))
    return NO_UNIT.number(float(f"{value:.2g}"))


def _bracketed(centre: str, ends: Floats, error: float = 0.0) -> str:
    return f"{centre} ({NO_UNIT.within(error).span(ends)})" if ends[1] > ends[0] else centre


def ratio_text(pair: Contrast) -> str:
    """Empty where there is none."""
    if pair.ratio is None:
        return ""
    median, low, high = pair.ratio.tolist()
    if high > _WIDE_RATIO * low:
        text = f"{_two_digits(median)} ({_two_digits(low)} to {_two_digits(high)})"
    else:
        text = _bracketed(_amount(median, pair.ratio[1:]), pair.ratio[1:])
    return Numeral.of_interval(text, pair.ratio[1:], median)


class MeasureTexts(NamedTuple):
    name: str
    scale: float = 1
    """What a difference or a loss is multiplied by, to be in `unit`."""
    unit: str = ""
    error: float = 0.0
    """What sampling may leave in a difference, in that unit."""

    @property
    def is_percent(self) -> bool:
        return self.unit == "points"

    def with_unit(self, text: str) -> str:
        return f"{text} {self.unit}".rstrip()

    def titled(self, title: str) -> str:
        return f"{title} ({self.unit})" if self.unit else title

    @property
    def axis_scale(self) -> float:
        """An axis says percentages by itself."""
        return 1 if self.is_percent else self.scale

    def drawn(self, distribution: Distribution) -> Distribution:
        return distribution if self.axis_scale == 1 else distribution.affine(self.axis_scale, 0)

    def estimate(self, distribution: Distribution) -> str:
        ends = interval_of(distribution)
        if not self.is_percent:
            amount = _amount(self.scale * distribution.mean, self.scale * ends, self.error)
            return _bracketed(amount, self.scale * ends, self.error)
        mean = words.rate(distribution.mean, ends)
        return f"{mean} ({words.rate_span(ends)})" if ends[1] > ends[0] else mean

    def mean_difference(self, pair: Contrast) -> str:
        text = _amount(self.scale * pair.mean_difference, self.scale * pair.difference_interval, self.error)
        return f"+{text}" if pair.mean_difference > 0 else text

    def difference(self, pair: Contrast, *, with_unit: bool = False) -> str:
        mean = self.mean_difference(pair)
        ends = self.scale * pair.difference_interval
        text = _bracketed(self.with_unit(mean) if with_unit else mean, ends, self.error)
        return Numeral.of_interval(text, ends, self.scale * pair.mean_difference)

    def loss(self, loss: Estimate) -> str:
        scaled = loss * self.scale
        text = _two_digits(scaled.value)
        if scaled.value < _LEAST_ERRORS * scaled.error:
            power = math.ceil(math.log10(scaled.value + scaled.error))
            text = f"under {words.fixed(10.0**power, -power)}"
        return Numeral.of_estimate(text, scaled)


def texts_for(measure: Measure, comparison: Comparison) -> MeasureTexts:
    error = 2 * comparison.error
    if measure.kind != "probability":
        return MeasureTexts("expected payoff" if measure.kind == "payoff" else measure.kind, error=error)
    name = f"probability of {words.listed(map(words.named, measure.event), 'or')}"
    if max(each.mean for each in comparison.distributions) < _RARE:
        return MeasureTexts(name, 1e6, "per million", 1e6 * error)
    return MeasureTexts(name, 100, "points", 100 * error)

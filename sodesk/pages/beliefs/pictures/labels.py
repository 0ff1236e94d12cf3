"""A belief's numbers as texts, which its pictures and its sentences share."""

import numpy as np

from sodesk import words
from sodesk.core.progress import checkpoint
from sodesk.numerals import Numeral
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.units import NO_UNIT

_MUCH_NARROWER = 3
"""An interval that is this many times narrower than the widest has digits of its own."""
_WIDTH_FOR_TENTHS = 0.05
"""An interval this wide is given to a tenth of a point."""


def _width_for_digits(analysis: BeliefAnalysis, outcome: int) -> float:
    """The outcomes of a die share their digits, and a rare one keeps its own."""
    checkpoint()
    widths = analysis.widths
    widest = float(widths.max())
    return widest if _MUCH_NARROWER * widths[outcome] > widest else float(widths[outcome])


def _rate(probability: float, width: float) -> str:
    return words.rate(float(probability), np.array([0, width]))


def outcome_rate(analysis: BeliefAnalysis, outcome: int, probability: float) -> str:
    """With the digits that the outcome's interval supports. One of many outcomes has at least a decimal: 16.7%."""
    width = _width_for_digits(analysis, outcome)
    return _rate(probability, width if len(analysis.outcomes) == 2 else min(width, _WIDTH_FOR_TENTHS))


def mean_text(analysis: BeliefAnalysis, outcome: int) -> str:
    return outcome_rate(analysis, outcome, analysis.belief.mean[outcome])


def interval_text(analysis: BeliefAnalysis, outcome: int) -> str:
    width = _width_for_digits(analysis, outcome)
    ends = analysis.intervals[outcome]
    return Numeral.of_interval(" to ".join(_rate(end, width) for end in ends), ends, is_percent=True)


def times_text(count: str) -> str:
    return "once" if count == "1" else f"{count} times"


def seen_text(analysis: BeliefAnalysis, outcome: int) -> str:
    """How often the outcome was seen, and in what share of the observations."""
    times = times_text(f"{analysis.counts[outcome]:,.0f}")
    if analysis.frequencies is None or not analysis.counts[outcome]:
        return times
    return f"{times} ({outcome_rate(analysis, outcome, analysis.frequencies[outcome])})"


def tick_text(probability: float) -> str:
    """A round probability, in full."""
    return f"{words.precise(100 * probability, 12)}%"


def expectation_text(analysis: BeliefAnalysis) -> str:
    """The expected payoff of a trial, with enough digits to lie inside its interval."""
    assert analysis.expectation is not None
    mean = analysis.expectation.mean
    if analysis.expectation_error:
        return NO_UNIT.within(analysis.expectation_error).number(mean)
    is_scaled = NO_UNIT.number(mean) != words.number(mean)
    if is_scaled:
        return NO_UNIT.numbers([mean, *analysis.expectation_interval])[0]
    return words.centre(mean, analysis.expectation_interval)

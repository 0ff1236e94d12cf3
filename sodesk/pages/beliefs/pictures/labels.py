"""A belief's numbers as texts, which its pictures and its sentences share."""

from sodesk import words
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.units import NO_UNIT


def mean_text(analysis: BeliefAnalysis, outcome: int) -> str:
    """The outcome's probability, with as many digits as its interval supports."""
    return words.rate(float(analysis.belief.mean[outcome]), analysis.intervals[outcome])


def interval_text(analysis: BeliefAnalysis, outcome: int) -> str:
    return words.rate_span(analysis.intervals[outcome])


def seen_text(analysis: BeliefAnalysis, outcome: int) -> str:
    """How often the outcome was seen, and in what share of the observations."""
    times = words.counted(analysis.counts[outcome], "time")
    if analysis.frequencies is None or not analysis.counts[outcome]:
        return times
    return f"{times} ({words.rate(float(analysis.frequencies[outcome]), analysis.intervals[outcome])})"


def tick_text(probability: float) -> str:
    """A round probability, in full."""
    return f"{words.precise(100 * probability, 12)}%"


def expectation_text(analysis: BeliefAnalysis) -> str:
    """The expected payoff of a trial, with enough digits to lie inside its interval."""
    assert analysis.expectation is not None
    mean = analysis.expectation.mean
    is_scaled = NO_UNIT.number(mean) != words.number(mean)
    if is_scaled:
        return NO_UNIT.numbers([mean, *analysis.expectation_interval])[0]
    return words.centre(mean, analysis.expectation_interval)

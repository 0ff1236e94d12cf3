"""A belief's numbers as texts, which its pictures and its sentences share."""

import numpy as np

from sodesk import words
from sodesk.results.beliefs.belief import BeliefAnalysis


def mean_texts(analysis: BeliefAnalysis) -> list[str]:
    """Each outcome's probability, with as many digits as the widest interval supports."""
    widest = float(np.diff(analysis.intervals).max())
    return words.probabilities(analysis.belief.mean, words.decimals_for(widest))


def interval_text(analysis: BeliefAnalysis, outcome: int) -> str:
    return words.span(analysis.intervals[outcome], 2)


def expectation_text(analysis: BeliefAnalysis) -> str:
    """The mean value of a trial, with enough digits to lie inside its interval."""
    assert analysis.expectation is not None
    return words.centre(analysis.expectation.mean, analysis.expectation_interval)

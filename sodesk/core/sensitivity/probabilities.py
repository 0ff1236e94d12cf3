"""Move some probabilities of a distribution, and let the rest follow."""

from collections.abc import Mapping

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import TINY, Floats

_CERTAIN = 1e200
"""Stands in for the infinite concentration of known probabilities: no count moves it, and it can still be multiplied."""


def with_probabilities(today: Floats, given: Mapping[int, Floats]) -> Floats:
    """By [outcome, setting]. `given` has the settings of some outcomes, and the others share the rest in proportion.

    If today's probabilities of the others are all 0, they share it equally. A column need not be a distribution,
    since the given ones may exceed 1.
    """
    others = np.isin(np.arange(len(today)), list(given), invert=True)
    proportions = np.where(others, today + TINY, 0)
    if others.any():
        proportions /= proportions.sum()
    moved = proportions[:, None] * (1 - sum(given.values(), np.zeros(1)))
    for outcome, settings in given.items():
        moved[outcome] = settings
    return moved


def predictive_with_mean(mean: Floats, concentration: float, seen: Floats) -> Floats:
    """The next draw's probabilities, by [history, outcome, setting], if a Dirichlet belief had another mean.

    P(outcome i) = (k m_i + c_i) / (k + sum c), with the concentration k as it is, the `mean` m by [outcome, setting],
    and the counts c, which are `seen`, by [history, outcome].
    """
    weights = min(concentration, _CERTAIN) * mean + seen[..., None]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def concentrations_of(belief: Belief) -> Floats:
    """By outcome, the concentration k of a Dirichlet belief with its mean m and variance.

    Once the outcome has come, such a belief gives it the probability (k m + 1) / (k + 1).
    """
    again = np.diagonal(belief.predictive(np.eye(belief.size)))
    return np.asarray((1 - again).clip(TINY) / (again - belief.mean).clip(1 / _CERTAIN))


def moved_predictive(today: Floats, mean: Floats, concentrations: Floats, seen: Floats) -> Floats:
    """As `predictive_with_mean`, for a belief of any shape, whose predictions are `today`, by [history, outcome].

    Each is multiplied by the factor (k_i m'_i + c_i) / (k_i m_i + c_i) that a Dirichlet's would be, and they are
    normalised. So the first draw has just the new mean m', and today's mean m changes nothing. History 0 has no counts.
    """
    before = concentrations * today[0] + seen
    weights = (today / before)[..., None] * (concentrations[:, None] * mean + seen[..., None])
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))

"""Move some probabilities of a distribution, and let the rest follow."""

from collections.abc import Mapping

import numpy as np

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

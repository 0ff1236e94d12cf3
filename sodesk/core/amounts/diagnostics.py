"""Two checks on an amount as it was given: whether a tail carries its mean, and whether its measurements fit it."""

import numpy as np
import scipy

from sodesk.core.amounts.amount import Amount, Measurements
from sodesk.core.distributions.quadrature import gauss

_NODES = 64
_LEVELS = (np.arange(4000) + 0.5) / 4000
"""Equally likely slices of an amount. They resolve a probability to 1 in 4,000."""
_LAST_SCORE = 12


def share_of_mean_above(amount: Amount, level: float) -> float:
    """E[X; X > its quantile at `level`] / E[X], for an amount that is never negative, by a Gauss rule in its score."""
    nodes, weights = gauss(_NODES)
    first = scipy.special.ndtri(level)
    scores = first + (_LAST_SCORE - first) * nodes
    density = np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi)
    return float((_LAST_SCORE - first) * weights @ (density * amount.at_scores(scores)) / amount.mean)


def chance_of_lower_mean(prior: Amount, measurements: Measurements) -> float:
    """The prior predictive probability that so many measurements have a lower mean than these: E[Phi((m - X) / s)]."""
    distances = (measurements.mean - prior.quantile(_LEVELS)) / measurements.standard_error
    return float(scipy.special.ndtr(distances).mean())

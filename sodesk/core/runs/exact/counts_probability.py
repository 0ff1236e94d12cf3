"""The probability of each cell's counts, for tables with far more cells than trials. Counts are by [cell, outcome]."""

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import log_rising
from sodesk.core.numbers import Floats, Ints

_THINNING_COST = 20
"""Thinning pays where the table has more than one cell for so many of the square of its trials."""


def _log_factorials(most: int) -> Floats:
    return np.asarray(scipy.special.gammaln(np.arange(1.0, most + 2)))


def _summed(by_outcome: Floats, counts: Floats, by_trials: Floats, trials: Ints) -> Floats:
    """by_trials[t] + sum_i by_outcome[i, n_i], for each cell's counts n and trials t."""
    total = by_trials.take(trials)
    for table, column in zip(by_outcome, counts.T, strict=True):
        total += table.take(column.astype(int))
    return total


def log_orders(counts: Floats, trials: Ints) -> Floats:
    """The logarithm of the multinomial coefficient."""
    log_factorials = _log_factorials(trials.max())
    return _summed(np.array([-log_factorials] * counts.shape[1]), counts, log_factorials, trials)


def _by_thinning(belief: Belief, counts: Floats, trials: Ints) -> Floats:
    """For two outcomes. Only the longest sequences need the belief: P(sequence) = P(it and then 0) + P(it and then 1)."""
    most = int(trials.max())
    seconds = np.arange(most + 1.0)
    layers = [belief.log_marginal_likelihood(np.column_stack([most - seconds, seconds]))]
    for _ in range(most):
        layers.append(np.logaddexp(layers[-1][:-1], layers[-1][1:]))
    places = trials * (trials + 1) // 2 + counts[:, 1].astype(int)
    return np.asarray(np.concatenate(layers[::-1])[places] + log_orders(counts, trials))


def log_counts_probability(belief: Belief, counts: Floats, trials: Ints) -> Floats:
    """As `Belief.log_counts_probability`. For a Dirichlet or known probabilities, it is a sum of one term for each count."""
    most = int(trials.max())
    n = np.arange(most + 1.0)
    if belief.dirichlet:
        weights = belief.dirichlet.weights
        terms = log_rising(np.append(weights, weights.sum())[:, None], n) - _log_factorials(most)
        return _summed(terms[:-1], counts, -terms[-1], trials)
    if belief.is_known:
        log_factorials = _log_factorials(most)
        terms = scipy.special.xlogy(n, belief.mean[:, None]) - log_factorials
        return _summed(terms, counts, log_factorials, trials)
    if belief.size == 2 and len(counts) > most**2 / _THINNING_COST:
        return _by_thinning(belief, counts, trials)
    return np.asarray(belief.log_marginal_likelihood(counts) + log_orders(counts, trials))

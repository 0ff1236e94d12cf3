"""The experiment of appendix B of Myers (1992): how near do k/m and (k+1)/(m+n) come to the true probability?

An outcome, one of n, has come k times in m trials. The true probabilities are drawn from the flat prior, under which
that outcome's is Beta(1, n - 1). Distances are mean absolute errors, by [estimator, m from 0 to `TRIALS`].
"""

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.numbers import Floats

TRIALS = 100
SIMULATIONS = 2000


def _estimates(k: Floats, m: Floats, n: int) -> Floats:
    """k/m, which the paper takes as 0 before any trial, and (k+1)/(m+n), along a new first axis."""
    return np.array([k / np.maximum(m, 1), (k + 1) / (m + n)])


def exact_distances(n: int) -> Floats:
    """The distances in closed form.

    k is beta-binomial, and given k the true probability p is Beta(a, b) = Beta(k + 1, m - k + n - 1).
    For an estimate c, E|c - p| = c (2 I_c(a, b) - 1) - E[p] (2 I_c(a + 1, b) - 1).
    """
    m, k = np.array(np.tril_indices(TRIALS + 1), dtype=float)  # every pair with k <= m
    prior = Belief.of([Dirichlet(np.array([1.0, n - 1]))], 2)
    probabilities = prior.counts_probability(np.column_stack([k, m - k]))
    a = k + 1
    b = m - k + n - 1
    c = _estimates(k, m, n)
    beta_cdf = scipy.special.betainc
    distances = c * (2 * beta_cdf(a, b, c) - 1) - a / (a + b) * (2 * beta_cdf(a + 1, b, c) - 1)
    return np.array([np.bincount(m.astype(int), probabilities * row) for row in distances])


def simulated_distances(n: int, seed: int) -> Floats:
    """The distances from as many simulations as the paper ran, with p = 1 - (1 - u)^(1 / (n - 1)): its eq. 30."""
    rng = np.random.default_rng(abs(seed))
    true_probability = -np.expm1(np.log1p(-rng.random((SIMULATIONS, 1))) / (n - 1))
    successes = rng.random((SIMULATIONS, TRIALS)) < true_probability
    k = np.cumulative_sum(successes, axis=1, dtype=float, include_initial=True)
    m = np.arange(TRIALS + 1.0)
    return np.asarray(np.abs(_estimates(k, m, n) - true_probability).mean(axis=1))

"""The experiment of appendix B of Myers (1992): how near do k/m and (k+1)/(m+n) come to the real probability?"""

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.numbers import Floats

TRIALS = 100
SIMULATIONS = 2000


def _estimates(k: Floats, m: Floats, n: int) -> Floats:
    """k/m, which the paper takes as 0 before any trial, and (k+1)/(m+n)."""
    return np.array([k / np.maximum(m, 1), (k + 1) / (m + n)])


def exact_distances(n: int) -> Floats:
    """For each estimator (rows) and each m from 0, the mean distance when the real odds are drawn flat.

    k is beta-binomial, and given k the real probability p is Beta(a, b) = Beta(k + 1, m - k + n - 1),
    for which E|c - p| = c (2 I_c(a, b) - 1) - E[p] (2 I_c(a + 1, b) - 1).
    """
    m, k = (index * 1.0 for index in np.tril_indices(TRIALS + 1))
    chance = Belief.of([Dirichlet(np.array([1.0, n - 1]))], 2).counts_probability(np.column_stack([k, m - k]))
    a, b, c = k + 1, m - k + n - 1, _estimates(k, m, n)
    below = scipy.special.betainc
    distance = c * (2 * below(a, b, c) - 1) - a / (a + b) * (2 * below(a + 1, b, c) - 1)
    return np.array([np.bincount(m.astype(int), chance * row) for row in distance])


def simulated_distances(n: int, seed: int) -> Floats:
    """The same from the paper's 2,000 simulations, with the real probability drawn by its eq. 30."""
    rng = np.random.default_rng(abs(seed))
    real = -np.expm1(np.log1p(-rng.random((SIMULATIONS, 1))) / (n - 1))
    k = np.cumulative_sum(rng.random((SIMULATIONS, TRIALS)) < real, axis=1, include_initial=True)
    return np.asarray(np.abs(_estimates(k * 1.0, np.arange(TRIALS + 1.0), n) - real).mean(axis=1))

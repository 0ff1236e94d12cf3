"""The EVSI of every small size of sample at once, for a problem that is linear in a Dirichlet belief."""

import math

import numpy as np
import scipy

from sodesk.core.beliefs.components import Dirichlet, log_rising
from sodesk.core.graph.problem import Problem
from sodesk.core.information.linear_policies import leads_over_today, linear_policies
from sodesk.core.information.samples.counts import all_counts
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint

_MOST_TRIALS = 500
"""Past this, the `_factors` span more than floating point does."""
_MOST_SAMPLES = 3e7
"""Of all the sizes together: a fraction of a second's work."""
_ROUNDING = 1e-13
"""A gain below this share of the largest value is what rounding leaves of 0."""


def _factors(prior: Dirichlet, most: int) -> Floats:
    """f[outcome, count], such that among samples of one size P(counts k) is in proportion to prod_o f[o, k[o]].

    For the Dirichlet-multinomial with weights a, f[o, k] = a[o] (a[o] + 1) ... (a[o] + k - 1) / k!. Each is multiplied
    by t^k and by a constant, which keeps it within range and cancels within a size.
    """
    counts = np.arange(most + 1.0)
    tilt = most / (prior.weights.sum() + most)
    logs = (
        log_rising(prior.weights[:, None], counts) - scipy.special.gammaln(counts + 1) + counts * np.log(tilt)
    )
    return np.asarray(np.exp(logs - logs.max(axis=1, keepdims=True)))


def _curve(prior: Dirichlet, leads: Floats, most: int) -> Floats:
    """EVSI(n) = E[max(0, max of leads @ (a + k))] / (sum(a) + n), over the counts k of n trials.

    `leads` is by [policy, outcome]. A sample is listed by its head: the counts of all outcomes but the last. Heads are
    in order of their sums, so size n uses those with sums up to n, and only the last count depends on n.
    """
    outcomes = len(prior.weights)
    heads = all_counts(most, outcomes)[::-1, 1:].astype(int)  # by [head, outcome]
    # By sum, the first head that has it: C(sum + K - 2, K - 1) heads of K - 1 outcomes have a smaller one.
    starts = np.array([math.comb(total + outcomes - 2, outcomes - 1) for total in range(most + 2)])
    factors = _factors(prior, most)
    head_weights = np.ones(len(heads))
    for own_factors, counts in zip(factors[:-1], heads.T, strict=True):
        head_weights *= own_factors[counts]
    weight_by_sum = np.add.reduceat(head_weights, starts[:-1])
    # leads @ (a + k) = offsets + n * slopes, by [policy, head], since the last count is n - sum(head).
    slopes = leads[:, -1]
    offsets = (leads[:, :-1] - slopes[:, None]) @ heads.T + (leads @ prior.weights)[:, None]

    means = []
    for trials in range(1, most + 1):
        checkpoint()
        sums = slice(trials + 1)
        used = starts[trials + 1]
        regrets = np.zeros(used)
        for offset, slope in zip(offsets, slopes, strict=True):
            np.maximum(regrets, offset[:used] + trials * slope, out=regrets)
        regrets *= head_weights[:used]
        last_factors = factors[-1, trials::-1]  # by the sum of the head
        mean = np.add.reduceat(regrets, starts[sums]) @ last_factors / (weight_by_sum[sums] @ last_factors)
        means.append(mean)
    return np.asarray(np.array(means) / (prior.weights.sum() + np.arange(1, most + 1)))


def sample_curve(problem: Problem, name: str, most: int) -> Floats | None:
    """The exact EVSI of 1, 2, ..., `most` trials. None unless the belief is a Dirichlet with `linear_policies`."""
    belief = problem.beliefs[name]
    prior = belief.dirichlet
    if prior is None or most > _MOST_TRIALS or math.comb(most + belief.size, belief.size) > _MOST_SAMPLES:
        return None
    policies = linear_policies(problem, name)
    if policies is None:
        return None
    gains = _curve(prior, leads_over_today(policies, belief.mean), most)
    return np.where(gains > _ROUNDING * np.abs(policies).max(), gains, 0.0)

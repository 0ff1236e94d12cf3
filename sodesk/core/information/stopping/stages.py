"""The states that a sequential test can reach, as a Markov chain that is looked at after certain numbers of trials."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, Dirichlet
from sodesk.core.information.samples.counts import likely_counts
from sodesk.core.numbers import Floats, Ints
from sodesk.core.progress import checkpoint

_LANDINGS = 24
"""Counts at which one block of trials is summed. A shorter block is summed exactly."""
_LANDING_REACH = 5.0
"""The standard deviations, either side of a block's mean count, that its landings span."""
_LOG_IMPOSSIBLE = -1e200
"""Stands for log 0. It is finite, so that a share of 0 cancels it."""
_LOG_OFF_GRID = -1e250
"""Lower still, for a landing beyond the outermost states, where nothing is known."""
LEAST_SCORE_ERROR = 0.03
_SCORE_ERROR_FACTOR = 4.0
"""These two are empirical: they cover the break-even prices of random Dirichlets, against the listing of every count."""


@dataclass(frozen=True, eq=False)
class Stages:
    trials: Sequence[int]
    """By stage, the number of trials so far. It rises from 0."""
    counts: Sequence[Floats]
    """By stage: the counts of those trials, by [outcome, state]."""
    steps: Sequence[Any]
    """By stage but the last: a sparse matrix of the probabilities by [state, state of the next stage]."""
    means: Sequence[Floats] | None = None
    """By stage, the posterior means by [outcome, state], where the counts only roughly stand for what has been seen.
    They serve only where no path draws the belief twice."""


def _transition_matrix(targets: Ints, probabilities: Floats, width: int) -> Any:
    """A sparse matrix with so many columns, from where each branch leads and its probability, by [state, branch]."""
    starts = np.arange(0, targets.size + 1, targets.shape[1])
    shape = len(targets), width
    matrix = scipy.sparse.csr_array((probabilities.ravel(), targets.ravel(), starts), shape=shape)
    matrix.sum_duplicates()
    return matrix.copy()  # which frees the room that the duplicates took


def _after_one_more(counts: Floats) -> Floats:
    """All the counts of n + 1 trials from all those of n, both by [state, outcome] in falling lexicographic order.

    Those whose first outcome to occur is o come from adding an o to the counts in which no earlier outcome occurs.
    """
    outcomes = counts.shape[1]
    first_seen = np.where(counts.any(axis=1), (counts > 0).argmax(axis=1), outcomes)
    return np.vstack([counts[first_seen >= outcome] + one for outcome, one in enumerate(np.eye(outcomes))])


def every_count(belief: Belief, horizon: int) -> Stages:
    """One stage for each trial, with all its counts: exact, for any number of outcomes."""
    counts: list[Floats] = [np.zeros((1, belief.size))]
    steps = []
    for _ in range(horizon):
        now = counts[-1]
        later = _after_one_more(now)
        # Adding an outcome keeps the order, and reaches just the counts in which that outcome occurs.
        targets = np.column_stack([np.flatnonzero(column) for column in later.T])
        steps.append(_transition_matrix(targets, belief.predictive(now), len(later)))
        counts.append(later)
    return Stages(range(horizon + 1), [each.T for each in counts], steps)


def _landings(belief: Belief, counts: Floats, block: int) -> Floats:
    """By [state, landing]: evenly spaced whole numbers that span the first outcome's count in the next block.

    In m exchangeable trials that count has mean m p and variance m p (1 - p + (m - 1) (p' - p)), where p is the
    outcome's probability now, and p' is that after it has come once more.
    """
    if block < _LANDINGS:
        return np.tile(np.arange(block + 1.0), (counts.shape[1], 1))
    p = belief.predictive(counts.T)[:, 0]
    p_again = belief.predictive(counts.T + np.array([1, 0]))[:, 0]
    variance = block * p * (1 - p + (block - 1) * (p_again - p).clip(0))
    gaps = _LANDINGS - 1
    stride = np.ceil(2 * _LANDING_REACH * np.sqrt(variance) / gaps).clip(1, block // gaps)
    first = np.rint(block * p - stride * gaps / 2).clip(0, block - stride * gaps)
    return np.asarray(first[:, None] + stride[:, None] * np.arange(_LANDINGS))


def _log_choose(total: int, chosen: Floats) -> Floats:
    """The logarithm of the binomial coefficient, up to a term in `total` alone."""
    return np.asarray(-scipy.special.gammaln(chosen + 1) - scipy.special.gammaln(total - chosen + 1))


def _step(belief: Belief, now: Floats, later: Floats) -> Any:
    """The transition matrix between two stages of a belief with two outcomes, whose counts are by [outcome, state].

    From k of n to k + d of n + m, the probability is in proportion to P(k + d of n + m) C(m, d) / C(n + m, k + d).
    A landing between two states is shared between them, so that its mean count stays the same, and takes its
    log P(k + d of n + m) from theirs by linear interpolation.
    """
    trials = round(later[:, 0].sum())
    block = trials - round(now[:, 0].sum())
    states = later[0]
    added = _landings(belief, now, block)
    reached = now[0][:, None] + added  # by [state, landing], as are those below
    right = np.searchsorted(states, reached).clip(1, len(states) - 1)
    left = right - 1
    share = ((reached - states[left]) / (states[right] - states[left])).clip(0, 1)
    log_marginal = belief.log_counts_probability(later.T).clip(_LOG_IMPOSSIBLE)
    logs = (1 - share) * log_marginal[left] + share * log_marginal[right]
    logs += _log_choose(block, added) - _log_choose(trials, reached)
    logs[(reached < states[0]) | (reached > states[-1])] = _LOG_OFF_GRID
    probabilities = np.exp(logs - logs.max(axis=1, keepdims=True))
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    targets = np.dstack([left, right]).reshape(len(left), -1)
    shared = np.dstack([probabilities * (1 - share), probabilities * share]).reshape(targets.shape)
    return _transition_matrix(targets, shared, len(states))


def on_grid(belief: Belief, cover: Sequence[Component], schedule: Sequence[int], nodes: int) -> Stages:
    """For two outcomes and any number of trials. It is exact while counts are fewer than `nodes` and blocks are short.

    `schedule` has each stage's number of trials. The states are the counts that are likely under `cover`.
    """
    counts = []
    for trials in schedule:
        first = likely_counts(cover, trials, nodes)
        counts.append(np.array([first, trials - first]))
    steps = []
    for now, later in pairwise(counts):
        checkpoint()
        steps.append(_step(belief, now, later))
    return Stages(schedule, counts, steps)


def standardised(values: Floats, probabilities: Floats) -> Floats:
    centred = values - probabilities @ values
    return np.asarray(centred / np.sqrt(probabilities @ centred**2))


def two_values(standard: Floats, probabilities: Floats) -> float:
    """The probability of the higher of two values that have the skewness g of these: (1 - g / sqrt(g^2 + 4)) / 2."""
    skewness = float(probabilities @ standard**3)
    return (1 - skewness / math.hypot(skewness, 2)) / 2


def along_score(prior: Dirichlet, score: Floats, schedule: Sequence[int], nodes: int) -> Stages:
    """For many outcomes: follow only the sum over the trials of `score`, which is a value for each outcome.

    A trial's score is replaced by one of `two_values`, with the same mean, variance and skewness. The sum is then that
    of a Polya urn of two colours with the same total weight, and has its first three moments right after any number of
    trials. Each state holds the counts that are expected given its sum, by linear regression.
    """
    total = prior.weights.sum()
    mean = prior.weights / total
    standard = standardised(score, mean)
    p_high = two_values(standard, mean)
    slopes = mean * standard / math.sqrt(p_high * (1 - p_high))
    two_valued = [Dirichlet(total * np.array([p_high, 1 - p_high]))]
    stages = on_grid(Belief.of(two_valued, 2), two_valued, schedule, nodes)
    counts = [
        trials * mean[:, None] + np.outer(slopes, highs - trials * p_high)
        for trials, (highs, _) in zip(schedule, stages.counts, strict=True)
    ]
    return replace(stages, counts=counts)


def score_error(prior: Dirichlet, score: Floats) -> float:
    """The relative error to allow in a gain that `along_score` gives.

    The first moment that it has wrong is the fourth: two values always have kurtosis = skewness^2 + 1, and more have a
    greater one. The excess fades with the total weight.
    """
    total = prior.weights.sum()
    mean = prior.weights / total
    standard = standardised(score, mean)
    excess = max(mean @ standard**4 - (mean @ standard**3) ** 2 - 1, 0)
    return LEAST_SCORE_ERROR + _SCORE_ERROR_FACTOR * math.sqrt(excess / total)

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
from sodesk.core.information.sample_counts import likely_counts
from sodesk.core.numbers import Floats, Ints, TooBigError
from sodesk.core.progress import checkpoint
from sodesk.core.runs.lattice import lattice_of, tags

_LANDINGS = 24
"""Counts at which one block of trials is summed. A shorter block is summed exactly."""
_LANDING_REACH = 5.0
"""The standard deviations, either side of a block's mean count, that its landings span."""
_LEAST_SCORE_ERROR = 0.03
_SCORE_ERROR_FACTOR = 4.0
"""These two are empirical: they cover the break-even prices of random Dirichlets, against the listing of every count."""


@dataclass(frozen=True, eq=False)
class Stages:
    trials: Sequence[int]
    """By stage, rising from 0."""
    counts: Sequence[Floats]
    """By stage: the new counts, by [outcome, state]."""
    steps: Sequence[Any]
    """By stage but the last: a sparse matrix of the probabilities by [state, state of the next stage]."""


def _matrix(targets: Ints, chances: Floats, width: int) -> Any:
    """From arrays by [state, branch]."""
    starts = np.arange(0, targets.size + 1, targets.shape[1])
    matrix = scipy.sparse.csr_array((chances.ravel(), targets.ravel(), starts), shape=(len(targets), width))
    matrix.sum_duplicates()
    return matrix.copy()  # which frees the room that the duplicates took


def every_count(belief: Belief, horizon: int) -> Stages:
    """One stage for each trial, with all its counts: exact, for any number of outcomes."""
    lattice = lattice_of(tuple(tags(belief.size, 1)), horizon, 10**9)
    if lattice is None:
        raise TooBigError("the belief has too many outcomes to look ahead")
    counts = [lattice.counts(trial, slice(size)) for trial, size in enumerate(lattice.sizes)]
    steps = []
    for trial, (now, later) in enumerate(pairwise(counts)):
        states = np.arange(len(later))
        targets = np.column_stack([states[lattice.child(outcome, trial)] for outcome in range(belief.size)])
        steps.append(_matrix(targets, belief.predictive(now), len(later)))
    return Stages(range(horizon + 1), [each.T for each in counts], steps)


def _landings(belief: Belief, counts: Floats, block: int) -> Floats:
    """By [state, landing]: evenly spaced whole numbers that span the first outcome's count in the next block."""
    if block < _LANDINGS:
        return np.tile(np.arange(block + 1.0), (counts.shape[1], 1))
    chance = belief.predictive(counts.T)[:, 0]
    chance_again = belief.predictive(counts.T + np.array([1, 0]))[:, 0]
    variance = block * chance * (1 - chance + (block - 1) * (chance_again - chance).clip(0))
    gaps = _LANDINGS - 1
    stride = np.ceil(2 * _LANDING_REACH * np.sqrt(variance) / gaps).clip(1, block // gaps)
    first = np.rint(block * chance - stride * gaps / 2).clip(0, block - stride * gaps)
    return np.asarray(first[:, None] + stride[:, None] * np.arange(_LANDINGS))


def _log_choose(total: int, part: Floats) -> Floats:
    """Up to a term in `total` alone."""
    return np.asarray(-scipy.special.gammaln(part + 1) - scipy.special.gammaln(total - part + 1))


def _step(belief: Belief, now: Floats, later: Floats) -> Any:
    """From k of n to k + d of n + m, with probability in proportion to P(k + d of n + m) C(m, d) / C(n + m, k + d).

    A landing between two states is shared between them, so that its mean count stays the same.
    """
    trials = round(later[:, 0].sum())
    block = trials - round(now[:, 0].sum())
    states = later[0]
    added = _landings(belief, now, block)
    reached = now[0][:, None] + added
    right = np.searchsorted(states, reached).clip(1, len(states) - 1)
    left = right - 1
    share = ((reached - states[left]) / (states[right] - states[left])).clip(0, 1)
    log_chance = belief.log_counts_probability(later.T).clip(
        -1e200
    )  # finite, so that a share of 0 cancels it
    logs = (1 - share) * log_chance[left] + share * log_chance[right]
    logs += _log_choose(block, added) - _log_choose(trials, reached)
    # Beyond the outermost states P(k + d) is not known, and the landing is as good as impossible.
    logs[(reached < states[0]) | (reached > states[-1])] = -1e250
    chances = np.exp(logs - logs.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    targets = np.dstack([left, right]).reshape(len(left), -1)
    shared = np.dstack([chances * (1 - share), chances * share]).reshape(targets.shape)
    return _matrix(targets, shared, len(states))


def on_grid(belief: Belief, cover: Sequence[Component], schedule: Sequence[int], nodes: int) -> Stages:
    """For two outcomes and any number of trials. Exact while counts are fewer than `nodes` and blocks are short.

    The states are the counts that are likely under the components of `cover`.
    """
    counts = []
    for trials in schedule:
        first = likely_counts(cover, trials, nodes)
        if len(first) == 1 and trials:  # the outcome is all but certain, and a step needs two states
            first = np.unique(np.clip(first + np.array([-1, 0, 1]), 0, trials))
        counts.append(np.array([first, trials - first]))
    steps = []
    for now, later in pairwise(counts):
        checkpoint()
        steps.append(_step(belief, now, later))
    return Stages(schedule, counts, steps)


def _standardised(values: Floats, chances: Floats) -> Floats:
    centred = values - chances @ values
    return np.asarray(centred / np.sqrt(chances @ centred**2))


def along_score(prior: Dirichlet, values: Floats, schedule: Sequence[int], nodes: int) -> Stages:
    """For many outcomes: follow only the sum of `values` over the trials.

    A trial's value is replaced by one of two, with the same mean, variance and skewness. The sum is then that of a
    Polya urn of two colours with the same total weight, and has its first three moments right after any number of
    trials. Each state holds the counts that are expected given its sum, by linear regression.
    """
    total = prior.weights.sum()
    mean = prior.weights / total
    scores = _standardised(values, mean)
    skewness = mean @ scores**3
    high = (1 - skewness / math.hypot(skewness, 2)) / 2
    slopes = mean * scores / math.sqrt(high * (1 - high))
    urn = [Dirichlet(total * np.array([high, 1 - high]))]
    stages = on_grid(Belief.of(urn, 2), urn, schedule, nodes)
    counts = [
        trials * mean[:, None] + np.outer(slopes, own[0] - trials * high)
        for trials, own in zip(schedule, stages.counts, strict=True)
    ]
    return replace(stages, counts=counts)


def score_error(prior: Dirichlet, values: Floats) -> float:
    """The relative error to allow in a gain that `along_score` gives.

    The first moment that it has wrong is the fourth: two values always have kurtosis = skewness^2 + 1, and more have a
    greater one. The excess fades with the total weight.
    """
    total = prior.weights.sum()
    mean = prior.weights / total
    scores = _standardised(values, mean)
    excess = max(mean @ scores**4 - (mean @ scores**3) ** 2 - 1, 0)
    return _LEAST_SCORE_ERROR + _SCORE_ERROR_FACTOR * math.sqrt(excess / total)

"""The counts that a sample may show: all of them, a quadrature rule over the likely ones, or random ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, Dirichlet
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import TINY, Floats, Ints

_REACH = 10.0
"""Standard deviations, either side of a component's mean, outside which its counts are left out."""
_FEWEST_NODES = 48
"""For one component of a mixture: fewer could not resolve a bell across twice `_REACH`."""
_END_RATIO = 4
"""Towards an end of the range there are further nodes, one for so many of the even ones."""
_SUMMED_MEAN = 40.0
"""A binomial count with a smaller mean is found by summing its terms. Above it, the series for its quantiles has
the mean and the variance right to 1 part in 10,000."""
_FIRST = np.array([1.0, 0.0])
"""The values whose expectation is the probability of the first of two outcomes."""


class Samples(NamedTuple):
    counts: Floats
    """By [outcome, sample]."""
    probabilities: Floats
    """By sample. They add up to 1."""


def all_counts(trials: int, outcomes: int) -> Floats:
    """Every way that so many trials can fall among the outcomes, by [way, outcome], in lexicographic order.

    Outcome by outcome, each way so far branches into one for each count from 0 to the trials that it has left.
    """
    steps = []
    left = np.array([trials])
    for _ in range(outcomes - 1):
        branches = left + 1
        parent = np.repeat(np.arange(len(left)), branches)
        first_branch = np.cumsum(branches) - branches
        taken = np.arange(len(parent)) - first_branch[parent]
        steps.append((parent, taken))
        left = left[parent] - taken
    counts = np.empty((outcomes, len(left)))
    counts[-1] = left
    ways = np.arange(len(left))
    for outcome, (parent, taken) in reversed(list(enumerate(steps))):
        counts[outcome] = taken[ways]
        ways = parent[ways]
    return counts.T


def all_samples(belief: Belief, trials: int) -> Samples:
    counts = all_counts(trials, belief.size)
    probabilities = belief.counts_probability(counts)
    return Samples(counts.T, probabilities / probabilities.sum())


def components_to_cover(problem: Problem, name: str) -> list[Component]:
    """The belief's components, and those of the tails that carry the problem's mean."""
    aims = problem.aims([name])
    beliefs = [aimed[name] for aimed in aims.components] if aims else [problem.beliefs[name]]
    return [component for belief in beliefs for component in belief.components]


def _likely_angles(component: Component, trials: int) -> tuple[float, float]:
    """The range of arcsin sqrt(count / trials) outside which the component's counts are negligible.

    On that scale a binomial's variance is 1 / (4 trials) whatever its probability p, and by the delta method the
    doubt about p adds Var(p) / (4 E[p] (1 - E[p])).
    """
    probability = component.expectation(_FIRST)
    mean = float(np.clip(probability.mean, 0, 1))
    centre, lowest, highest = np.arcsin(np.sqrt(np.clip([mean, probability.low, probability.high], 0, 1)))
    noise = 0.5 / np.sqrt(trials)
    doubt = np.sqrt(probability.variance / max(4 * mean * (1 - mean), TINY))
    reach = _REACH * np.hypot(doubt, noise)
    start = max(centre - reach, lowest - _REACH * noise, 0)
    end = min(centre + reach, highest + _REACH * noise, np.pi / 2)
    return start, end


def _likely_under(component: Component, trials: int, nodes: int) -> Floats:
    angles = np.linspace(*_likely_angles(component, trials), nodes)
    counts = np.rint(trials * np.sin(angles) ** 2)
    lowest = counts[0]
    highest = counts[-1]
    if highest - lowest < nodes:
        return np.arange(lowest, highest + 1)
    # A prior weight below 1 piles probability against an end, on every scale down to a single count.
    from_end = np.rint(np.geomspace(1, highest - lowest, nodes // _END_RATIO))
    if lowest == 0:
        counts = np.append(counts, from_end)
    if highest == trials:
        counts = np.append(counts, trials - from_end)
    return np.asarray(counts)


def likely_counts(components: Sequence[Component], trials: int, nodes: int) -> Floats:
    """Whole numbers, in rising order, that cover how often the first of two outcomes may come in so many trials.

    They are all the likely counts if there are no more than `nodes`. Otherwise each component has a share of the
    nodes, evenly spaced on the scale of `_likely_angles`.
    """
    if trials < nodes:
        return np.arange(trials + 1.0)
    each = max(nodes // len(components), _FEWEST_NODES)
    return np.unique(np.concatenate([_likely_under(component, trials, each) for component in components]))


def likely_samples(problem: Problem, name: str, trials: int, nodes: int) -> Samples:
    """A quadrature rule for sums over the samples of a belief with two outcomes: the trapezoid rule on `likely_counts`.

    Node k[i] has a weight in proportion to P(k[i]) (k[i + 1] - k[i - 1]), so consecutive counts are summed exactly.
    """
    first = likely_counts(components_to_cover(problem, name), trials, nodes)
    counts = np.array([first, trials - first])
    padded = np.concatenate([[first[0] - 1], first, [first[-1] + 1]])
    weights = problem.beliefs[name].counts_probability(counts.T) * (padded[2:] - padded[:-2])
    return Samples(counts, weights / weights.sum())


def _summed_quantile(levels: Floats, trials: Floats, probability: Floats) -> Floats:
    """The quantiles of binomials with small means, by adding up P(k + 1) = P(k) (n - k) p / ((k + 1) (1 - p))."""
    term = np.exp(trials * np.log1p(-probability))
    left = levels - term
    ratio = probability / (1 - probability)
    counts = np.zeros(len(levels))
    for k in range(int(_SUMMED_MEAN + _REACH * np.sqrt(_SUMMED_MEAN))):
        is_above = (left > 0) & (k < trials)
        if not is_above.any():
            break
        counts += is_above
        term *= ratio * (trials - k) / (k + 1)
        left -= term
    return counts


def binomial_quantile(levels: Floats, trials: Floats, probability: Floats) -> Floats:
    """The binomial's inverse distribution function, for three arrays of one length.

    Large counts use the Cornish-Fisher series, to the order 1 / sd, with Sheppard's correction for the rounding:
    n p + sd z + (q - p) (z^2 - 1) / 6 - ((1 + 2 p q) z^3 + (2 - 14 p q) z) / (72 sd), where z is the normal quantile
    and q = 1 - p. A p above 1/2 is mirrored, so that a count near either end is summed exactly.
    """
    is_mirrored = probability > 0.5
    p = np.where(is_mirrored, 1 - probability, probability).clip(0)
    levels = np.where(is_mirrored, 1 - levels, levels)
    z = scipy.special.ndtri(levels).clip(-_REACH, _REACH)
    pq = p * (1 - p)
    sd = np.sqrt(trials * pq).clip(1)
    skew = (1 - 2 * p) * (z * z - 1) / 6
    tails = ((1 + 2 * pq) * z * z + 2 - 14 * pq) * z / (72 * sd)
    counts = np.rint(trials * p + sd * z + skew - tails).clip(0, trials)
    is_small = trials * p < _SUMMED_MEAN
    counts[is_small] = _summed_quantile(levels[is_small], trials[is_small], p[is_small])
    return np.asarray(np.where(is_mirrored, trials - counts, counts))


def multinomial_counts(probabilities: Floats, trials: int, uniform: Floats) -> Floats:
    """Counts by [outcome, world], given probabilities of that shape and one row fewer of uniform numbers.

    Each outcome in turn takes a binomial share of the trials that are left. The counts change little with `trials`,
    so samples of different sizes share their luck.
    """
    remaining = np.cumsum(probabilities[::-1], axis=0)[::-1].clip(TINY)
    counts: Floats = np.full(probabilities.shape, float(trials))
    for outcome, levels in enumerate(uniform):
        taken = binomial_quantile(levels, counts[outcome], probabilities[outcome] / remaining[outcome])
        counts[outcome + 1] = counts[outcome] - taken
        counts[outcome] = taken
    return counts


def urn_counts(weights: Floats, order: Ints, uniform: Floats) -> Floats:
    """Dirichlet-multinomial counts by [outcome, world], from uniform numbers by [trial, world]: Polya's urn.

    With A the total weight, trial j repeats one of the j earlier ones with probability j / (A + j), and otherwise is
    drawn by the weights. The outcomes are laid along the unit interval in the given `order`.
    """
    ends = np.cumsum(weights[order])
    total = ends[-1]
    worlds = np.arange(uniform.shape[1])
    outcomes = np.zeros(uniform.shape, dtype=int)
    counts = np.zeros((len(weights), len(worlds)))
    for trial, levels in enumerate(uniform):
        place = levels * (total + trial)
        fresh = order[np.searchsorted(ends[:-1], place, side="right")]
        earlier = (place - total).clip(0, max(trial - 1, 0)).astype(int)
        outcomes[trial] = np.where(place <= total, fresh, outcomes[earlier, worlds])
        counts[outcomes[trial], worlds] += 1
    return counts


def binned_counts(weights: Floats, order: Ints, trials: int, uniform: Floats) -> Floats:
    """The same for any number of trials, from 2 (b - 1) rows of uniform numbers, for b bins of outcomes in that order.

    Those numbers give the bins' counts. Each bin then shares out its own, independently, by pseudo-random draws.
    """
    for_probabilities, for_counts = np.split(uniform, 2)
    bins = np.array_split(order, len(for_counts) + 1)
    of_bins = Belief.of([Dirichlet(np.array([weights[own].sum() for own in bins]))], len(bins))
    totals = multinomial_counts(of_bins.draw(for_probabilities), trials, for_counts).astype(np.int64)
    rng = np.random.default_rng(uniform[:, 0].copy().view(np.uint64))  # a seed of its own for each batch
    counts = np.empty((len(weights), uniform.shape[1]))
    for own, total in zip(bins, totals, strict=True):
        counts[own] = rng.multinomial(total, rng.dirichlet(weights[own], len(total))).T
    return counts

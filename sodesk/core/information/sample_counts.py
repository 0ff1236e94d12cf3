"""The counts that a sample of any size may show, without listing them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.components import Component
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats

_REACH = 10.0
"""Standard deviations, either side of a component's mean, outside which its counts are left out."""
_FEWEST_NODES = 48
"""For one component of a mixture: fewer could not resolve a bell across twice `_REACH`."""
_SUMMED_MEAN = 40.0
"""A binomial count with a smaller mean is found by summing its terms. Above it, the series for its quantiles has
the mean and the variance right to 1 part in 10,000."""
_FIRST = np.array([1.0, 0.0])


class Samples(NamedTuple):
    counts: Floats
    """By [outcome, sample]."""
    chances: Floats


def parts_to_cover(problem: Problem, name: str) -> list[Component]:
    """The belief's components, and those of the tails that carry the tree's mean."""
    aims = problem.aims([name])
    beliefs = [component[name] for component in aims.components] if aims else [problem.beliefs[name]]
    return [part for belief in beliefs for part in belief.parts]


def likely_counts(parts: Sequence[Component], trials: int, nodes: int) -> Floats:
    """Rising whole numbers that cover how often the first of two outcomes may come in so many trials.

    They are all the likely counts if there are no more than `nodes`. Otherwise they are even on the scale
    arcsin sqrt(count / trials), where a binomial's variance is 1 / (4 trials) whatever its probability.
    """
    if trials < nodes:
        return np.arange(trials + 1.0)
    each = max(nodes // len(parts), _FEWEST_NODES)
    noise = 0.5 / np.sqrt(trials)
    found = []
    for part in parts:
        probability = part.expectation(_FIRST)
        mean = float(np.clip(probability.mean, 0, 1))
        centre, lowest, highest = np.arcsin(np.sqrt(np.clip([mean, probability.low, probability.high], 0, 1)))
        doubt = np.sqrt(probability.variance / max(4 * mean * (1 - mean), np.finfo(float).tiny))
        reach = _REACH * np.hypot(doubt, noise)
        start = max(centre - reach, lowest - _REACH * noise, 0)
        end = min(centre + reach, highest + _REACH * noise, np.pi / 2)
        counts = np.rint(trials * np.sin(np.linspace(start, end, each)) ** 2)
        if counts[-1] - counts[0] < each:
            counts = np.arange(counts[0], counts[-1] + 1)
        else:
            # A prior weight below 1 piles probability against an end, on every scale down to a single count.
            steps = np.rint(np.geomspace(1, counts[-1] - counts[0], each // 4))
            if counts[0] == 0:
                found.append(steps)
            if counts[-1] == trials:
                found.append(trials - steps)
        found.append(counts)
    return np.unique(np.concatenate(found))


def likely_samples(problem: Problem, name: str, trials: int, nodes: int) -> Samples:
    """A quadrature rule for sums over the samples of a belief with two outcomes: the trapezoid rule on `likely_counts`."""
    belief = problem.beliefs[name]
    first = likely_counts(parts_to_cover(problem, name), trials, nodes)
    counts = np.array([first, trials - first])
    padded = np.concatenate([[first[0] - 1], first, [first[-1] + 1]])
    chances = belief.counts_probability(counts.T) * (padded[2:] - padded[:-2])
    return Samples(counts, chances / chances.sum())


def _summed_quantile(levels: Floats, trials: Floats, chance: Floats) -> Floats:
    """Of binomials with small means, by adding up P(k + 1) = P(k) (n - k) p / ((k + 1) (1 - p))."""
    term = np.exp(trials * np.log1p(-chance))
    left = levels - term
    ratio = chance / (1 - chance)
    counts = np.zeros(len(levels))
    for k in range(int(_SUMMED_MEAN + _REACH * np.sqrt(_SUMMED_MEAN))):
        is_above = (left > 0) & (k < trials)
        if not is_above.any():
            break
        counts += is_above
        term *= ratio * (trials - k) / (k + 1)
        left -= term
    return counts


def binomial_quantile(levels: Floats, trials: Floats, chance: Floats) -> Floats:
    """The binomial's inverse distribution function, for three arrays of one length.

    Large counts use the Cornish-Fisher series, to the order 1 / sd, with Sheppard's correction for the rounding:
    n p + sd z + (q - p) (z^2 - 1) / 6 - ((1 + 2 p q) z^3 + (2 - 14 p q) z) / (72 sd).
    """
    is_mirrored = chance > 0.5
    p = np.where(is_mirrored, 1 - chance, chance).clip(0)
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
    remaining = np.cumsum(probabilities[::-1], axis=0)[::-1].clip(np.finfo(float).tiny)
    counts: Floats = np.full(probabilities.shape, float(trials))
    for outcome, levels in enumerate(uniform):
        taken = binomial_quantile(levels, counts[outcome], probabilities[outcome] / remaining[outcome])
        counts[outcome + 1] = counts[outcome] - taken
        counts[outcome] = taken
    return counts

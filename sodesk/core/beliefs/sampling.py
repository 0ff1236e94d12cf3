"""Worlds to fold in: all of them where they are few, and otherwise a seeded quasi-random sample."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.distributions.quadrature import integrate
from sodesk.core.numbers import Estimate, Floats, Ints, estimates, subdivide

Worlds = Mapping[str, Floats]
"""For some beliefs, what is learned of each: an outcome a row, a world a column."""
SCRAMBLES = 16
_ACCURACY = 0.0015
"""The error that sampling aims for, as a share of a figure or of a tenth of its scale."""
_FEW_HITS = 200
"""A region that fewer points met leaves too little spread to judge an error by."""
_UNMET = 5
"""A region that none of n points met has a probability below this over n, 99 times in 100."""
_UNMET_SIZE = 0.2
"""What a figure is taken to be in such a region, as a share of its scale. Vaster regions are aimed at."""
_DECADES = np.r_[0, 0.1 ** np.arange(13, 0, -1), 1 - 0.1 ** np.arange(1, 14), 1]
_STUDENT = 3.8
"""Student's t for 15 degrees of freedom at 99.8%: room for means that are not quite normal."""


class Proposal(Protocol):
    """A mixture to draw worlds from in place of the beliefs themselves, for importance sampling."""

    @property
    def shares(self) -> Floats:
        """The probability of each component."""

    @property
    def components(self) -> Sequence[Mapping[str, Belief]]:
        """For each component, the beliefs to draw from."""

    def weights(self, worlds: Worlds) -> Floats:
        """By world, the density under the beliefs over the density under the mixture."""


def uniforms(dimensions: int, scrambles: int = SCRAMBLES) -> Callable[[int], Iterator[Floats]]:
    """A source of the next so many points, a dimension a row, from each of some independent scrambles."""
    if dimensions > scipy.stats.qmc.Sobol.MAXDIM:
        rng = np.random.default_rng(0)
        return lambda size: (rng.random((dimensions, size)) for _ in range(scrambles))
    engines = [scipy.stats.qmc.Sobol(dimensions, rng=seed) for seed in range(scrambles)]
    return lambda size: (np.ascontiguousarray(engine.random(size).T) for engine in engines)


def dimensions_of(beliefs: Mapping[str, Belief], aims: Proposal | None = None) -> int:
    """How many uniform numbers one world takes."""
    return sum(belief.dimensions for belief in beliefs.values()) + (1 if aims else 0)


def draw_worlds(
    beliefs: Mapping[str, Belief], uniform: Floats, aims: Proposal | None = None
) -> tuple[dict[str, Floats], Floats]:
    """True probabilities and each world's weight, from `dimensions_of` rows of uniform numbers."""
    rare = [flag for belief in beliefs.values() for flag in belief.rare_dimensions]
    stretched, weights = _stretch_ends(uniform[1:] if aims else uniform, np.flatnonzero(rare))
    ends = np.cumsum([belief.dimensions for belief in beliefs.values()])
    rows = dict(zip(beliefs, np.split(stretched, ends), strict=False))
    if aims is None:
        return {name: belief.draw(rows[name]) for name, belief in beliefs.items()}, weights
    picks = np.searchsorted(np.cumsum(aims.shares)[:-1], uniform[0], side="right")
    worlds: dict[str, Floats] = {
        name: np.empty((belief.size, len(picks))) for name, belief in beliefs.items()
    }
    for pick in np.unique(picks):
        own = picks == pick
        for name, posterior in aims.components[pick].items():
            unused = (
                len(rows[name]) - posterior.dimensions
            )  # one component of a mixture may be all that is left
            worlds[name][:, own] = posterior.draw(rows[name][unused:, own])
    return worlds, weights * aims.weights(worlds)


def _stretch_ends(uniform: Floats, rare: Ints) -> tuple[Floats, Floats]:
    """Points that come near the ends of some dimensions more often than uniform ones, and their smaller weights.

    Every factor of ten towards each end gets an equal part of a spare share of the points.
    """
    uniform = uniform.copy()
    weights = np.ones(uniform.shape[1])
    for dimension in rare:
        spare = min(0.3, 1 / len(rare))
        stretched = (1 - spare) * _DECADES + spare * np.linspace(0, 1, len(_DECADES))
        decade = np.searchsorted(stretched[1:-1], uniform[dimension])
        weights *= (np.diff(_DECADES) / np.diff(stretched))[decade]
        uniform[dimension] = np.interp(uniform[dimension], stretched, _DECADES)
    return uniform, weights


def affordable(cost: int, most: int) -> int:
    """The points a scramble, a power of two, that keep the work of a figure within its limit."""
    return int(2 ** np.log2(np.clip(limits.FOLD_WORK / SCRAMBLES / cost, 16, most)).astype(int))


def error_of(means: Floats) -> Any:
    """Of the mean of independent estimates, which run along the first axis."""
    return _STUDENT * means.std(axis=0, ddof=1) / np.sqrt(len(means))


def average(
    figures: Callable[[Floats], Floats], dimensions: int, cost: int, scales: Floats, rough: bool = False
) -> list[Estimate]:
    """The means of some figures (rows) over the unit cube.

    Points are doubled until each error is small beside its figure or a tenth of its scale, or the work passes its limit.
    """
    source, most = uniforms(dimensions), affordable(64 * cost, 512) if rough else affordable(cost, 2**18)
    size, count = min(most, 2048), 0
    sums, hits, largest = np.zeros(1), np.zeros(1), np.zeros(1)
    while True:
        chunk = min(size, 2 ** int(np.log2(max(16, min(8192, 4_000_000 // cost)))))  # to bound the memory
        for _ in range(size // chunk):
            totals = []
            for uniform in source(chunk):
                found = figures(uniform)
                totals.append(found.sum(axis=1))
                hits, largest = (
                    hits + (found != found[:, :1]).sum(axis=1),
                    np.maximum(largest, np.abs(found).max(axis=1)),
                )
            sums, count = sums + np.array(totals), count + chunk
        means = sums.mean(axis=0) / count
        enough = _ACCURACY * np.maximum(np.abs(means), scales / 10)
        unmet = _UNMET / (count * SCRAMBLES)
        errors = error_of(sums / count)
        errors += np.where(hits < _FEW_HITS, unmet * np.maximum(largest, _UNMET_SIZE * scales), 0)
        # Evenly spread points can all count a step alike, and then their spread is 0.
        errors = np.maximum(errors, unmet * np.minimum(largest, _UNMET_SIZE * scales))
        if (errors <= enough).all() or count >= most:
            return estimates(means, errors, sampled=True)
        size = count


def _along_one(
    name: str, belief: Belief, figures: Callable[[Worlds], Floats], scales: Floats
) -> list[Estimate]:
    """One belief of two outcomes: integrate over its quantiles, closing in on each change of policy."""
    tails, tolerance = 0.1 ** np.array([12, 9, 6, 4, 2]), 1e-8 * scales
    edges = np.unique(np.r_[subdivide(np.array([0.0, 1.0]), 12), tails, 1 - tails])
    total, error = np.zeros(1), np.zeros(1)
    for weight, part in zip(belief.weights, belief.parts, strict=True):
        first = part.expectation(np.array([1.0, 0.0]))

        def at(levels: Floats, first: Distribution = first) -> Floats:
            p = first.quantile(levels)
            return figures({name: np.array([p, 1 - p])})

        found, doubt = integrate(at, edges, tolerance)
        total, error = total + weight * found, error + weight * doubt
    return estimates(total, error + tolerance)


def over_worlds(
    beliefs: Mapping[str, Belief],
    figures: Callable[[Worlds], Floats],
    cost: int,
    scales: Floats,
    rough: bool = False,
    aims: Proposal | None = None,
) -> list[Estimate]:
    """The means of some figures over the beliefs' real odds, exactly where that can be done."""
    if listed := listed_worlds(beliefs, cost):
        return estimates(figures(listed[0]) @ listed[1])
    (name, belief), *others = beliefs.items()
    if not others and belief.size == 2 and cost < 100_000:
        if aims is None:
            return _along_one(name, belief, figures, scales)
        totals = [Estimate(0.0)] * len(scales)
        for share, component in zip(aims.shares.tolist(), aims.components, strict=True):
            found = _along_one(name, component[name], lambda each: aims.weights(each) * figures(each), scales)
            totals = [total + own * share for total, own in zip(totals, found, strict=True)]
        return totals

    def weighted(uniform: Floats) -> Floats:
        worlds, weights = draw_worlds(beliefs, uniform, aims)
        return weights * figures(worlds)

    dimensions = dimensions_of(beliefs, aims)
    return average(weighted, dimensions, cost + 10 * dimensions, scales, rough)


def all_pairings(
    choices: Mapping[str, tuple[Floats, Floats]], part: slice = slice(None)
) -> tuple[dict[str, Floats], Floats]:
    """Every way to pick one column for each name, from its (columns, chances), with its chance. Or a part of them."""
    sizes = [len(chances) for _, chances in choices.values()]
    picks = np.unravel_index(np.arange(*part.indices(math.prod(sizes))), sizes) if sizes else ()
    worlds = {
        name: columns[:, pick] for (name, (columns, _)), pick in zip(choices.items(), picks, strict=True)
    }
    return worlds, np.prod(
        [chances[pick] for (_, chances), pick in zip(choices.values(), picks, strict=True)], axis=0
    )


def can_list(sizes: Sequence[int], cost: int) -> bool:
    return len(sizes) <= 20 and (
        math.prod(sizes) <= 64 or math.prod(sizes) * (cost + 20 * len(sizes)) <= limits.FOLD_WORK / 4
    )


def listed_worlds(beliefs: Mapping[str, Belief], cost: int) -> tuple[dict[str, Floats], Floats] | None:
    """All the possible real odds with their chances, if they are few."""
    if not all(belief.is_discrete for belief in beliefs.values()):
        return None
    if not can_list([len(belief.parts) for belief in beliefs.values()], cost):
        return None
    urns = {
        name: [part.predictive(np.zeros(belief.size)) for part in belief.parts]
        for name, belief in beliefs.items()
    }
    return all_pairings(
        {name: (np.transpose(urns[name]), belief.weights) for name, belief in beliefs.items()}
    )

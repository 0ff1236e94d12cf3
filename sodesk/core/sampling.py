"""Worlds to fold in: all of them where they are few, and otherwise a seeded quasi-random sample."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.belief import Belief
from sodesk.core.line import Line
from sodesk.core.numbers import Estimate, Floats, estimates, subdivide
from sodesk.core.quadrature import integrate

Worlds = Mapping[str, Floats]
"""For some beliefs, what is learned of each: an outcome a row, a world a column."""
SCRAMBLES = 16
_ACCURACY = 0.0015
_DECADES = np.r_[0, 0.1 ** np.arange(13, 0, -1), 1 - 0.1 ** np.arange(1, 14), 1]
_STUDENT = 3.8
"""Student's t for 15 degrees of freedom at 99.8%: room for means that are not quite normal."""


def uniforms(dimensions: int, scrambles: int = SCRAMBLES) -> Callable[[int], Iterator[Floats]]:
    """A source of the next so many points, a dimension a row, from each of some independent scrambles."""
    if dimensions > scipy.stats.qmc.Sobol.MAXDIM:
        rng = np.random.default_rng(0)
        return lambda size: (rng.random((dimensions, size)) for _ in range(scrambles))
    engines = [scipy.stats.qmc.Sobol(dimensions, rng=seed) for seed in range(scrambles)]
    return lambda size: (np.ascontiguousarray(engine.random(size).T) for engine in engines)


def draw_worlds(beliefs: Mapping[str, Belief], uniform: Floats) -> tuple[dict[str, Floats], Floats]:
    """Real odds, and each world's weight. Rare ends are drawn more often than they occur, and weigh less."""
    rare = np.flatnonzero([flag for belief in beliefs.values() for flag in belief.rare_dimensions])
    uniform, weights = uniform.copy(), np.ones(uniform.shape[1])
    for dimension in rare:
        # Every factor of ten towards each end gets an equal part of a spare share of the points.
        spare = min(0.3, 1 / len(rare))
        stretched = (1 - spare) * _DECADES + spare * np.linspace(0, 1, len(_DECADES))
        weights *= (np.diff(_DECADES) / np.diff(stretched))[
            np.searchsorted(stretched[1:-1], uniform[dimension])
        ]
        uniform[dimension] = np.interp(uniform[dimension], stretched, _DECADES)
    rows = np.split(uniform, np.cumsum([belief.dimensions for belief in beliefs.values()]))
    return {
        name: belief.draw(part) for (name, belief), part in zip(beliefs.items(), rows, strict=False)
    }, weights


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
        # A region that few points met, or none, leaves too little spread to judge by.
        errors = error_of(sums / count) + (hits < 200) * 5 * np.maximum(largest, 200 * enough) / (
            count * SCRAMBLES
        )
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

        def at(levels: Floats, first: Line = first) -> Floats:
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
) -> list[Estimate]:
    """The means of some figures over the beliefs' real odds, exactly where that can be done."""
    if listed := listed_worlds(beliefs, cost):
        return estimates(figures(listed[0]) @ listed[1])
    (name, belief), *others = beliefs.items()
    if not others and belief.size == 2 and cost < 100_000:
        return _along_one(name, belief, figures, scales)

    def weighted(uniform: Floats) -> Floats:
        worlds, weights = draw_worlds(beliefs, uniform)
        return weights * figures(worlds)

    dimensions = sum(belief.dimensions for belief in beliefs.values())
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
        name: [part.chance_of_next(np.zeros(belief.size)) for part in belief.parts]
        for name, belief in beliefs.items()
    }
    return all_pairings(
        {name: (np.transpose(urns[name]), belief.weights) for name, belief in beliefs.items()}
    )

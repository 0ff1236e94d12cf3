"""Worlds to fold in: all of them where they are few, and otherwise a seeded quasi-random sample."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from sodesk.core import limits
from sodesk.core.belief import Belief
from sodesk.core.numbers import Floats

SCRAMBLES = 16
_DECADES = np.r_[0, 0.1 ** np.arange(13, 0, -1), 1 - 0.1 ** np.arange(1, 14), 1]
_STUDENT = 3.8
"""Student's t for 15 degrees of freedom at 99.8%: room for means that are not quite normal."""


def uniforms(dimensions: int, scrambles: int = SCRAMBLES) -> Callable[[int], Iterator[Floats]]:
    """A source of the next so many points, a dimension a row, from each of some independent scrambles."""
    from scipy.stats import qmc  # takes a second to import, and most scenarios never need it

    if dimensions > qmc.Sobol.MAXDIM:
        rng = np.random.default_rng(0)
        return lambda size: (rng.random((dimensions, size)) for _ in range(scrambles))
    engines = [qmc.Sobol(dimensions, rng=seed) for seed in range(scrambles)]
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


def average(
    figures: Callable[[Floats], Floats], dimensions: int, cost: int, enough: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """The means of some figures (rows) over the unit cube, and their errors.

    Points are doubled until each error is below `enough(means)`, or the work passes its limit.
    """
    source, most = uniforms(dimensions), affordable(cost, 2**18)
    size, count = min(most, 2048), 0
    sums, hits, largest = np.zeros(1), np.zeros(1), np.zeros(1)
    while True:
        totals = []
        for uniform in source(size):
            found = figures(uniform)
            totals.append(found.sum(axis=1))
            hits, largest = (
                hits + (found != found[:, :1]).sum(axis=1),
                np.maximum(largest, np.abs(found).max(axis=1)),
            )
        sums, count = sums + np.array(totals), count + size
        means = sums.mean(axis=0) / count
        errors = _STUDENT * sums.std(axis=0, ddof=1) / count / np.sqrt(SCRAMBLES)
        # A region that few points met, or none, leaves too little spread to judge by.
        errors += (hits < 200) * 5 * np.maximum(largest, 200 * enough(means)) / (count * SCRAMBLES)
        if (errors <= enough(means)).all() or count >= most:
            return means, errors
        size = count


def all_pairings(choices: Mapping[str, tuple[Floats, Floats]]) -> tuple[dict[str, Floats], Floats]:
    """Every way to pick one column for each name, from its (columns, chances), with its chance."""
    picks = np.indices([len(chances) for _, chances in choices.values()]).reshape(len(choices), -1)
    worlds = {
        name: columns[:, pick] for (name, (columns, _)), pick in zip(choices.items(), picks, strict=True)
    }
    return worlds, np.prod(
        [chances[pick] for (_, chances), pick in zip(choices.values(), picks, strict=True)], axis=0
    )


def can_list(sizes: Sequence[int], cost: int) -> bool:
    return len(sizes) <= 20 and math.prod(sizes) * (cost + 20 * len(sizes)) <= limits.FOLD_WORK / 4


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

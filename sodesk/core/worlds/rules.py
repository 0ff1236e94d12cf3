"""Randomised quadrature rules for means over independent standard normal scores.

A rule has independent replicates, whose disagreement gives the error. Points x of the unit cube, in normal scores, are
stretched to z = s x + b x^7 and weighted back by phi(z) z'(x) / phi(x). That takes them far into the tails, where a rare
disaster may carry the mean. In a few dimensions it also makes the integrand vanish smoothly at the cube's faces, so that
a shifted lattice converges much faster than Sobol points do.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.sampling import SCRAMBLES, uniforms
from sodesk.core.cache import by_value
from sodesk.core.numbers import Floats, Ints
from sodesk.core.progress import checkpoint

REPLICATES = SCRAMBLES
_STRETCHES = (2.0, 1.6, 1.35, 1.2)
"""s, in one to four dimensions. In more it is 1, since the product of the weights would vary too much."""
FEW_DIMENSIONS = len(_STRETCHES)
_TAIL_STRETCH = 2e-4
"""b, which takes x = 4 to 7.3 and leaves x = 2 nearly still."""
_FULLY_STRETCHED = 16
"""With more dimensions than this, b falls in proportion."""
LAST_SCORE = 8.0
"""Scores are held within this: a tail of 6e-16, the smallest that a probability near 1 can show."""
_MULTIPLIERS_TRIED = 48
_FEWEST_POINTS = 8
_MOST_KEPT = 2**14
"""Points times dimensions of a rule that is remembered: 2 MB."""


class Rule(NamedTuple):
    scores: Floats
    """By [dimension, replicate, point]."""
    weights: Floats
    """By [replicate, point]. A mean is divided by their sum in its replicate, so a constant comes out exactly."""

    def part(self, points: slice) -> "Rule":
        return Rule(self.scores[..., points], self.weights[:, points])


def points_at(first: int, level: int) -> int:
    """So many points, doubled with each level of effort. Levels below 0 are for very large trees."""
    return max(int(first * 2.0**level), _FEWEST_POINTS)


@by_value(64)
def _generator(dimensions: int, points: int) -> Ints:
    """(1, a, a^2, ...) for the lattice {i (1, a, a^2, ...) / n}, Korobov's form, with the best of some odd a.

    They are judged by the mean over the lattice of prod_j (1 + 2 pi^2 (u_j^2 - u_j + 1/6)), whose integral is 1.
    """
    if dimensions == 1:
        return np.ones(1, dtype=int)
    index = np.arange(points)
    factors = 1 + 2 * np.pi**2 * ((index / points) ** 2 - index / points + 1 / 6)
    multipliers = 2 * np.random.default_rng(0).integers(points // 2, size=_MULTIPLIERS_TRIED) + 1
    generators = multipliers[:, None] ** np.arange(dimensions) % points
    means = [factors[np.outer(each, index) % points].prod(axis=0).mean() for each in generators]
    return np.asarray(generators[np.argmin(means)])


def _cubes(dimensions: int, points: int, size: int, seed: int) -> Iterator[Floats]:
    """Points of the unit cube by [dimension, replicate, point], `size` at a time."""
    if dimensions > FEW_DIMENSIONS:
        source = uniforms(dimensions, first_seed=seed * REPLICATES)
        for _ in range(points // size):
            yield np.stack(list(source(size)), axis=1)
        return
    rng = np.random.default_rng(seed)
    shifts = rng.random((dimensions, REPLICATES, 1))
    if dimensions == 1:  # evenly apart, so that no two replicates can meet a step alike
        shifts = (rng.permutation(REPLICATES)[:, None] + shifts) / (REPLICATES * points)
    for start in range(0, points, size):
        lattice = np.outer(_generator(dimensions, points), np.arange(start, start + size)) % points
        cube = lattice[:, None] / points + shifts
        yield cube - np.floor(cube)


def _stretched(cube: Floats) -> Rule:
    dimensions = len(cube)
    stretch = _STRETCHES[dimensions - 1] if dimensions <= FEW_DIMENSIONS else 1.0
    x = scipy.special.ndtri(cube).clip(-LAST_SCORE, LAST_SCORE)
    squares = x * x
    sixths = _TAIL_STRETCH * min(1, _FULLY_STRETCHED / dimensions) * squares * squares * squares
    scores = x * (stretch + sixths)
    weights = np.exp((squares - scores * scores).sum(axis=0) / 2) * (stretch + 7 * sixths).prod(axis=0)
    return Rule(scores.clip(-LAST_SCORE, LAST_SCORE), weights)


@by_value(64)
def whole_rule(dimensions: int, points: int, seed: int = 0) -> Rule:
    """`points` is a power of two. Rules that are used within one another need different seeds."""
    if not dimensions:
        return Rule(np.empty((0, REPLICATES, 1)), np.ones((REPLICATES, 1)))
    return _stretched(next(_cubes(dimensions, points, points, seed)))


def rule_in_parts(dimensions: int, points: int, at_once: float) -> Iterator[Rule]:
    """The `whole_rule`, with at most about `at_once` points of each replicate at a time."""
    size = min(points, 2 ** int(np.log2(max(at_once, 1))))
    if dimensions * points <= _MOST_KEPT:
        whole = whole_rule(dimensions, points)
        starts = range(0, whole.weights.shape[1], size)
        parts: Iterator[Rule] = (whole.part(slice(start, start + size)) for start in starts)
    else:
        parts = map(_stretched, _cubes(dimensions, points, size, 0))
    for part in parts:
        checkpoint()
        yield part

"""Means over a few true probabilities, of which one is integrated exactly.

If no path draws a belief twice, every policy's value is linear in the probability t of one of its outcomes, while the
others keep their proportions. So the best value is convex and piecewise linear in t. Each piece is folded once, at its
mean t, and weighted by its probability. What is left is smooth in the other dimensions, where a lattice converges fast.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.graph.problem import Problem, knowing_probabilities
from sodesk.core.numbers import TINY, Estimate, Flags, Floats, Ints, estimates
from sodesk.core.worlds.moments import at_once
from sodesk.core.worlds.rules import REPLICATES, rule_in_parts

_MOST_DIMENSIONS = 3
"""Besides t. In more, smoothness gains too little to pay for the extra folds."""
_MOST_EDGES = 500
"""A larger graph may have very many pieces."""
_FOLDS = 12
"""That one world typically takes."""
_FIRST_POINTS = 1024
_FEWER_POINTS = 128
_SMALL_EDGES = 30
"""Points in each replicate: to begin with in a graph of up to so many edges, and in a larger one or for a rough figure."""
_STEP = 1e-5
"""Along t, for a slope."""
_STRAIGHT = 1e-7
"""A value that is nearer to a line, as a share of the stake, is on it."""
_MOST_ROUNDS = 16
"""Each may double the pieces."""
_TABLE_ERROR = 1e-6
"""What the tables of quantiles may move a figure by, as a share of its scale."""


class _Tangents(NamedTuple):
    """Lines that touch the best value, each in its own world."""

    at: Floats
    value: Floats
    slope: Floats

    def only(self, kept: Flags) -> "_Tangents":
        return _Tangents(*(field[kept] for field in self))


def _corners(best: Callable[[Ints, Floats], Floats], count: int, tolerance: float) -> tuple[Ints, Floats]:
    """The world and the t of every corner of a convex, piecewise linear function on 0 to 1, in so many worlds.

    Where the tangents at the two ends of a stretch cross, the function either meets them, or gives a third tangent
    that splits the stretch. `best(worlds, t)` evaluates it.
    """

    def tangents(worlds: Ints, at: Floats) -> _Tangents:
        step = np.where(at < 1 - _STEP, _STEP, -_STEP)
        value, beside = np.split(best(np.tile(worlds, 2), np.append(at, at + step)), 2)
        return _Tangents(at, value, (beside - value) / step)

    worlds = np.arange(count)
    left = tangents(worlds, np.zeros(count))
    right = tangents(worlds, np.ones(count))
    found_worlds = [worlds[:0]]
    found: list[Floats] = [np.empty(0)]
    for _ in range(_MOST_ROUNDS):
        bends = (right.slope - left.slope) * (right.at - left.at) > tolerance
        if not bends.any():
            break
        worlds = worlds[bends]
        left = left.only(bends)
        right = right.only(bends)
        rise = right.value - left.value - right.slope * (right.at - left.at)
        middle = tangents(worlds, (left.at + rise / (left.slope - right.slope)).clip(left.at, right.at))
        found_worlds.append(worlds)
        found.append(middle.at)
        is_above = middle.value - left.value - left.slope * (middle.at - left.at) > tolerance
        worlds = np.tile(worlds[is_above], 2)
        middle = middle.only(is_above)
        left = _Tangents(*map(np.append, left.only(is_above), middle))
        right = _Tangents(*map(np.append, middle, right.only(is_above)))
    return np.concatenate(found_worlds), np.concatenate(found)


class ExactDirection:
    """Along the probability of one outcome of a Dirichlet belief."""

    def __init__(
        self, problem: Problem, names: Sequence[str], name: str, outcome: int, prior: Dirichlet
    ) -> None:
        self._problem = problem
        self._name = name
        self._outcome = outcome
        others = np.delete(prior.weights, outcome)
        self._weights = (prior.weights[outcome], others.sum())
        """Of t's beta distribution."""
        self._drawn = {each: problem.beliefs[each] for each in names}
        """The belief itself gives only the proportions of its other outcomes."""
        self._drawn[name] = Belief.of([Dirichlet(others)], len(others))
        self._dimensions = sampling.dimensions_of(self._drawn)

    @classmethod
    def of(cls, problem: Problem, names: Sequence[str]) -> "ExactDirection | None":
        """Along the outcome that moves the options most. None where this route does not apply, or would not pay."""
        beliefs = {name: problem.beliefs[name] for name in names}
        if (
            not 1 < sampling.dimensions_of(beliefs) <= _MOST_DIMENSIONS + 1
            or len(problem.graph.child) > _MOST_EDGES
        ):
            return None
        if any(each.is_mixture or any(each.rare_dimensions) for each in beliefs.values()) or problem.aims(
            names
        ):
            return None
        if 4 * problem.value_error > _STEP * _STRAIGHT * problem.stake:  # rounding would spoil the slopes
            return None
        widest = 0.0
        found = None
        for name, belief in beliefs.items():
            if belief.dirichlet and len(problem.graph.draws[name].seen) == 1 and problem.is_linear_in(name):
                certain = problem.options_in(
                    {name: np.eye(belief.size)}, knowing_probabilities, choose_again=False
                )
                moves = np.abs(certain[:-1] - problem.options[:, None]).max(axis=0)
                # Slope times standard deviation, for a move from the mean m to 1.
                widths = moves * np.sqrt(
                    belief.mean / (1 - belief.mean) / (belief.dirichlet.concentration + 1)
                )
                if widths.max() > widest:
                    widest = widths.max()
                    found = cls(problem, names, name, int(widths.argmax()), belief.dirichlet)
        return found

    def _pieces(self, worlds: Ints, corners: Floats, count: int) -> tuple[Ints, Floats, Floats]:
        """The world, the mean t and the probability of each stretch between corners."""
        a, b = self._weights
        worlds = np.append(worlds, np.arange(count))
        order = np.lexsort((np.append(corners, np.ones(count)), worlds))
        worlds = worlds[order]
        # Up to each corner, and then up to 1: the probability, and the integral of t over its mean.
        up_to = np.hstack([scipy.special.betainc([[a], [a + 1]], b, corners), np.ones((2, count))])[:, order]
        is_first = np.diff(worlds, prepend=-1) != 0
        mass, moment = np.where(is_first, up_to, np.diff(up_to, prepend=0))
        return worlds, (a / (a + b) * moment / mass.clip(TINY)).clip(0, 1), mass

    def _integrated(self, uniform: Floats, figures: sampling.Figures) -> Floats:
        """The figures' means over t, by [figure, world], from uniform numbers by [dimension, world]."""
        drawn, _ = sampling.draw_worlds(self._drawn, uniform)

        def at(worlds: Ints, t: Floats) -> sampling.Worlds:
            found = {name: each[:, worlds] for name, each in drawn.items()}
            found[self._name] = np.insert(found[self._name] * (1 - t), self._outcome, t, axis=0)
            return found

        def best(worlds: Ints, t: Floats) -> Floats:
            graph = self._problem.graph
            return np.asarray(
                graph.fold(self._problem.probabilities_in(at(worlds, t), knowing_probabilities))[-1]
            )

        count = uniform.shape[1]
        worlds, means, mass = self._pieces(*_corners(best, count, _STRAIGHT * self._problem.stake), count)
        return np.array([np.bincount(worlds, figure * mass, count) for figure in figures(at(worlds, means))])

    def means(self, figures: sampling.Figures, scales: Floats) -> list[Estimate]:
        """Of figures that are linear in t wherever the best policy stays the same. `scales` is as for `over_worlds`."""
        cost = _FOLDS * len(self._problem.graph.child)
        is_small = len(self._problem.graph.child) <= _SMALL_EDGES
        points = _FIRST_POINTS if is_small and not self._problem.rough else _FEWER_POINTS
        while True:
            sums = np.zeros((REPLICATES, len(scales)))
            total = np.zeros((REPLICATES, 1))
            for rule in rule_in_parts(self._dimensions, points, at_once(cost)):
                uniform = scipy.special.ndtr(rule.scores).reshape(self._dimensions, -1)
                values = self._integrated(uniform, figures).reshape(-1, *rule.weights.shape)
                sums += np.einsum("frp,rp->rf", values, rule.weights)
                total += rule.weights.sum(axis=1, keepdims=True)
            means = (sums / total).mean(axis=0)
            errors = sampling.error_of(sums / total) + _TABLE_ERROR * scales
            points *= 4
            is_last = self._problem.rough or REPLICATES * points * cost > limits.FOLD_WORK
            if is_last or (errors <= sampling.ACCURACY * np.maximum(np.abs(means), scales / 10)).all():
                return estimates(means, errors, sampled=True)

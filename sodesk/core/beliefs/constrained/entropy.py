"""The density of greatest entropy that meets some linear constraints (Jaynes, as in section 1.6 of Myers 1992)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.components import Component, Dirichlet, Interval
from sodesk.core.beliefs.constrained.component import Constrained
from sodesk.core.beliefs.constrained.kernel import Kernel
from sodesk.core.beliefs.constrained.nodes import Nodes
from sodesk.core.beliefs.constrained.polytope import Polytope, point_inside
from sodesk.core.numbers import TIE, Floats

_MET = 1e-7
"""Means that are off by fewer standard deviations are met to rounding by one more Newton step."""
_MOST_RULES = 60
_MOST_STEPS = 12
_LEAST_EFFICIENCY = 0.1
"""The share of a rule's points that a tilt must leave effective, for the rule to stand for the tilted density."""
_LEAST_SAMPLE_EFFICIENCY = 0.9
"""The same for the last tilt of a sample, which has no accuracy to spare."""
_DEPENDENT = 1e-10
"""A combination of means with a smaller singular value says nothing new."""


class Constraint(NamedTuple):
    """On the sum s = coefficients.p: bounds on s itself, and its mean under the belief."""

    coefficients: tuple[float, ...]
    at_least: float | None = None
    at_most: float | None = None
    mean: float | None = None

    def _excess_over(self, level: float) -> Floats:
        """The row r, of size 1 or 0, for which r.p has the sign of s - level. It uses sum(p) = 1."""
        row = np.array(self.coefficients, dtype=float) - level
        row[np.abs(row) <= TIE * abs(level)] = 0
        return np.asarray(row / (np.abs(row).max() or 1))

    @property
    def faces(self) -> list[Floats]:
        """Rows r with r.p >= 0, without any that every p meets."""
        rows = [] if self.at_least is None else [self._excess_over(self.at_least)]
        rows += [] if self.at_most is None else [-self._excess_over(self.at_most)]
        return [row for row in rows if row.min() < 0]

    @property
    def planes(self) -> list[Floats]:
        """Rows r with r.E[p] = 0."""
        return [] if self.mean is None else [self._excess_over(self.mean)]


def _faces(constraints: Sequence[Constraint], size: int) -> Floats:
    return np.unique(np.vstack([np.eye(size), *(row for each in constraints for row in each.faces)]), axis=0)


def _planes(constraints: Sequence[Constraint], size: int) -> Floats:
    return np.reshape([row for each in constraints for row in each.planes], (-1, size))


def can_hold(constraints: Sequence[Constraint], size: int) -> bool:
    """A density can have any mean that is strictly inside its bounds, and no other."""
    return point_inside(_faces(constraints, size), _planes(constraints, size)) is not None


def conflict(constraints: Sequence[Constraint], size: int) -> list[int]:
    """Of constraints that cannot all hold, the positions of some that cannot, but could without any one of them."""
    needed = list(range(len(constraints)))
    for position in reversed(range(len(constraints))):
        rest = [each for each in needed if each != position]
        if not can_hold([constraints[each] for each in rest], size):
            needed = rest
    return needed


def _newton(planes: Floats, nodes: Nodes) -> tuple[Floats, float]:
    """A tilt that brings planes @ E[p] to 0, and the share of the points that it leaves effective.

    If the rule cannot reach so far, the tilt only goes part of the way, and the share is 0. The logarithm of the
    normalising constant is convex in the multipliers, with the means as its gradient and their covariance as its
    Hessian. No step moves the means by more than about a standard deviation.
    """
    is_counted = nodes.weights > 0
    excesses = planes @ nodes.probabilities[:, is_counted]
    untilted = nodes.weights[is_counted]
    multipliers = np.zeros(len(planes))
    for _ in range(_MOST_STEPS):
        logs = multipliers @ excesses
        factors = np.exp(logs - logs.max())
        factors /= factors @ untilted
        weights = untilted * factors
        efficiency = float(1 / (weights @ factors))
        if efficiency < _LEAST_EFFICIENCY:
            break
        means = excesses @ weights
        apart = excesses - means[:, None]
        step = -np.linalg.solve((apart * weights) @ apart.T, means)
        distance = float(np.sqrt(abs(step @ means)))
        multipliers += step / max(1, distance)
        if distance < _MET:
            return multipliers @ planes, efficiency
    return multipliers @ planes, 0.0


def _tilted_to(planes: Floats, flat: Constrained) -> Constrained:
    """With the tilt, a combination of the planes' rows, for which planes @ E[p] = 0. Small samples find the way."""
    component = flat.rough if flat.is_sampled else flat
    enough = _LEAST_SAMPLE_EFFICIENCY if flat.is_sampled else _LEAST_EFFICIENCY
    for _ in range(_MOST_RULES):
        tilt, efficiency = _newton(planes, component.nodes)
        tilted = component.tilted(tilt)
        if efficiency >= enough and not component.is_rough:
            return replace(tilted, given_nodes=component.nodes.tilted(tilt))
        component = replace(tilted, is_rough=component.is_rough and efficiency < _LEAST_EFFICIENCY)
    return component


def maximum_entropy(constraints: Sequence[Constraint], size: int) -> Component | None:
    """The density on the simplex that is 0 outside the bounds and proportional to exp(l.p) inside, where the
    Lagrange multipliers l give it the means. None if the constraints cannot all hold.

    Where that is the flat prior or an interval, so is the result, and every shortcut for those applies.
    """
    faces = _faces(constraints, size)
    planes = _planes(constraints, size)
    inside = point_inside(faces, planes)
    if inside is None:
        return None
    if len(faces) == size and (np.abs(planes.sum(axis=1)) < TIE).all():
        return Dirichlet(np.ones(size))
    polytope = Polytope(faces, inside)
    if size == 2 and not planes.any():
        return Interval(*polytope.plain_sweep.ends.tolist())
    component = Constrained(Kernel(polytope, np.zeros(size), np.eye(size), np.zeros((1, size))), size)
    if not planes.any():
        return component
    _, sizes, directions = np.linalg.svd(planes, full_matrices=False)
    return _tilted_to(directions[sizes > _DEPENDENT], component)

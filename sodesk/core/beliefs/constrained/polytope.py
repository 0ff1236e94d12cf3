"""The part of the simplex that some linear bounds leave, and coordinates that sweep across it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy

from sodesk.core.cache import by_identity, cached_property
from sodesk.core.numbers import Flags, Floats, Ints

_NARROWEST = 1e-11
"""A region with less room about its middle has no volume that floats could resolve."""
_ROUNDING = 1e-14
"""What a sum of a few numbers of size 1 may be off by."""
_ZERO = 1e-12
"""A coefficient or a singular value that is smaller, beside others of size 1, is rounding."""
_SAME_DECIMALS = 13
"""Rows or corners that agree to so many decimals are one."""
_END_DECIMALS = 15
"""Rounding to so many makes a typed bound exactly itself again."""
_MOST_IMPLIED = 16
"""Implied limits that are kept on each side of a coordinate. Without the rest, a few points fall outside."""
_SOLVER_TOLERANCE = 1e-10
"""The least that the linear programme's solver accepts."""


def corners_of(offsets: Floats, slopes: Floats) -> Floats:
    """The corners of offsets + slopes @ x >= 0, by [corner, coordinate], where x has at most two coordinates."""
    meeting = np.array(list(combinations(range(len(slopes)), slopes.shape[1])), dtype=int)
    meeting = meeting[np.abs(np.linalg.det(slopes[meeting])) > _ZERO]
    points = np.linalg.solve(slopes[meeting], -offsets[meeting, None])[..., 0]
    return np.asarray(points[(offsets + points @ slopes.T).min(axis=1) > -_ROUNDING])


def _deepest(offsets: Floats, slopes: Floats) -> Floats:
    """The x that makes the least of offsets + slopes @ x greatest: a linear programme."""
    rows = np.column_stack([-slopes, np.ones(len(slopes))])
    cost = -np.eye(rows.shape[1])[-1]
    options = {"primal_feasibility_tolerance": _SOLVER_TOLERANCE}
    solution = scipy.optimize.linprog(cost, rows, offsets, bounds=(None, None), options=options)
    return np.asarray(solution.x[:-1])


def point_inside(faces: Floats, planes: Floats) -> Floats | None:
    """Probabilities p with faces @ p > 0 and planes @ p = 0, or None if there are none. Rows have the size 1."""
    equations = np.vstack([np.ones(faces.shape[1]), planes])
    wanted = np.eye(len(equations))[0]
    left, sizes, right = np.linalg.svd(equations)
    rank = int((sizes > _ZERO).sum())
    origin = (wanted @ left[:, :rank] / sizes[:rank]) @ right[:rank]
    if np.abs(equations @ origin - wanted).max() > _NARROWEST:
        return None
    free = right[rank:]
    offsets = faces @ origin
    slopes = faces @ free.T
    points = corners_of(offsets, slopes) if len(free) <= 2 else _deepest(offsets, slopes)[None]
    if not len(points):
        return None
    inside = origin + points.mean(axis=0) @ free
    return inside if (faces @ inside).min() > _NARROWEST else None


@dataclass(frozen=True, eq=False)
class Polytope:
    """The probabilities p with faces @ p >= 0. The simplex's own faces are among the rows."""

    faces: Floats
    inside: Floats
    """A point that is on no face."""

    @property
    def size(self) -> int:
        """The number of outcomes."""
        return len(self.inside)

    def sweep(self, values: Floats) -> "Sweep":
        """Coordinates of which the first is p.values. The least value is 0, and the greatest is 1."""
        return _sweep(self, tuple(values.tolist()))

    def sweep_in(self, order: Ints) -> "Sweep":
        """Its coordinates are the probabilities of the outcomes in this order, but for the last."""
        return _sweep_in(self, tuple(order.tolist()))

    @cached_property
    def plain_sweep(self) -> "Sweep":
        """Its coordinates are the probabilities of all the outcomes but one."""
        return self.sweep(np.eye(self.size)[0])


@dataclass(frozen=True, eq=False)
class Sweep:
    """Coordinates x, each of which has limits that depend only on those before it. x[0] is the constant 1."""

    polytope: Polytope
    from_probabilities: Floats
    """x = this @ p."""

    @cached_property
    def to_probabilities(self) -> Floats:
        return np.linalg.inv(self.from_probabilities)

    @cached_property
    def _faces(self) -> Floats:
        return self.polytope.faces @ self.to_probabilities

    @cached_property
    def kinks(self) -> Floats:
        """For at most three outcomes: the values of the first coordinate at the corners, in increasing order."""
        corners = corners_of(self._faces[:, 0], self._faces[:, 1:])
        inner = np.unique(corners[:, 0].round(_SAME_DECIMALS))[1:-1]
        return np.concatenate([self.ends[:1], inner, self.ends[1:]])

    @cached_property
    def _limits(self) -> dict[int, tuple[Floats, Floats]]:
        """By coordinate, its lower and its upper limits, each as a row of coefficients on the earlier coordinates.

        Fourier-Motzkin elimination: x_i has room only if each upper limit is above each lower one, which limits the
        earlier coordinates. After k steps, a row that comes from more than k + 1 faces is redundant (Chernikov's rule).
        """
        size = self.polytope.size
        inside = self.from_probabilities @ self.polytope.inside
        unit = np.eye(size)
        rows = np.vstack([self._faces, unit[1:], unit[0] - unit[1:]])
        sources = np.eye(len(rows), dtype=bool)
        limits: dict[int, tuple[Floats, Floats]] = {}
        for i in range(size - 1, 0, -1):
            slopes = rows[:, i]
            is_free = np.abs(slopes) <= _ZERO
            scaled = rows / np.where(is_free, 1, np.abs(slopes))[:, None]
            room = scaled @ inside[: i + 1]
            lower, upper = (
                _nearest(scaled, sources, room, side & ~is_free) for side in (slopes > 0, slopes < 0)
            )
            limits[i] = (-scaled[lower, :i], scaled[upper, :i])
            implied = (scaled[lower, None, :i] + scaled[upper, :i]).reshape(-1, i)
            joint = (sources[lower, None] | sources[upper]).reshape(len(implied), -1)
            is_needed = joint.sum(axis=1) <= size - i + 1
            rows = np.vstack([rows[is_free, :i], implied[is_needed]])
            sources = np.vstack([sources[is_free], joint[is_needed]])
        return limits

    def room(self, earlier: Floats) -> tuple[Floats, Floats]:
        """The least and the most of the next coordinate, by [*batch, point], given x by [*batch, coordinate, point]."""
        lower, upper = self._limits[earlier.shape[-2]]
        return (lower @ earlier).max(axis=-2), (upper @ earlier).min(axis=-2)

    @cached_property
    def ends(self) -> Floats:
        """The least and the most that p.values can be."""
        return np.concatenate(self.room(np.ones((1, 1)))).round(_END_DECIMALS) + 0.0


def _nearest(rows: Floats, sources: Flags, room: Floats, is_candidate: Flags) -> list[int]:
    """Of the candidates, each face itself and the implied limits that leave least room. Of parallel rows, the tightest."""
    slopes = rows[:, 1:].round(_SAME_DECIMALS) + 0.0
    is_face = sources.sum(axis=1) == 1
    tightest: dict[bytes, int] = {}
    is_essential: dict[bytes, bool] = {}
    for row in sorted(np.flatnonzero(is_candidate).tolist(), key=room.__getitem__):
        direction = slopes[row].tobytes()
        tightest.setdefault(direction, row)
        is_essential[direction] = is_essential.get(direction, False) or is_face[row]
    return [
        row
        for rank, (direction, row) in enumerate(tightest.items())
        if rank < _MOST_IMPLIED or is_essential[direction]
    ]


@by_identity(32)
def _sweep_in(polytope: Polytope, order: tuple[int, ...]) -> Sweep:
    return Sweep(polytope, np.vstack([np.ones(polytope.size), np.eye(polytope.size)[list(order[:-1])]]))


@by_identity(128)
def _sweep(polytope: Polytope, values: tuple[float, ...]) -> Sweep:
    """The probabilities of two outcomes, one of least value and one of greatest, follow from the rest."""
    order = np.argsort(values[::-1], kind="stable")
    implied = polytope.size - 1 - order[[0, -1]]
    others = np.delete(np.eye(polytope.size), implied, axis=0)
    return Sweep(polytope, np.vstack([np.ones(polytope.size), values, others]))

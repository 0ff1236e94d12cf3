"""The density inside a tetrahedron, seen through it from one side."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.partition import Partition
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Mark
from sodesk.drawing.theme import Colour
from sodesk.drawing.triangle import Shading, is_quick_to_draw

_POINTS = 20_000
_BINS = 96
_BLUR_BINS = 1.6
"""The standard deviation of the blur that hides the single points."""


@by_identity(4)
def _points(prior: Belief, seen: Floats, members: tuple[tuple[float, ...], ...]) -> tuple[Floats, float]:
    """A sample of the density, by [corner, point], and its share of the mass. Kept while the tetrahedron turns."""
    partition = Partition(prior.updated(seen).grouped(np.array(members)))
    if not partition.continuous_mass:
        return np.empty((4, 0)), 0.0
    return partition.points(_POINTS), partition.continuous_mass


@dataclass(frozen=True, eq=False)
class TetrahedronDensity(Mark):
    """The density summed along each line of sight, and coloured by enclosed mass."""

    prior: Belief
    seen: Floats
    members: Floats
    floor: Floats
    size: float
    corners: Floats
    """Columns of across, up, and towards the viewer."""
    colour: Colour
    moving = ("seen", "floor", "size")

    @cached_property
    def shading(self) -> Shading | None:
        points, mass = _points(self.prior, self.seen, tuple(map(tuple, self.members.tolist())))
        if not mass:
            return None
        places = self.corners[:2] @ (points - self.floor[:, None]) / self.size
        span = np.ptp(places, axis=1) + 1e-3
        low = places.min(axis=1) - span * 0.04
        span = span * 1.08
        x, y = ((places - low[:, None]) * (_BINS / span[:, None])).astype(np.intp)
        counts = np.bincount((_BINS - 1 - y) * _BINS + x, minlength=_BINS**2).reshape(_BINS, _BINS)
        blur = np.exp(-0.5 * (np.subtract.outer(np.arange(_BINS), np.arange(_BINS)) / _BLUR_BINS) ** 2)
        smooth = blur @ counts @ blur
        ordered = np.sort(smooth.ravel())
        mass_below = np.interp(smooth, ordered, np.cumsum(ordered) / ordered.sum())
        return Shading(215 * mass**0.5 * mass_below**0.7, *low, *(low + span))

    def between(self, before: Self, share: float) -> Self:
        return super().between(before, share) if is_quick_to_draw(self.prior) else self

    def prepare(self) -> None:
        _ = self.shading

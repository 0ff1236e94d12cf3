"""The density on the triangle, coloured by enclosed mass, with its contours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.constrained.polytope import corners_of
from sodesk.core.beliefs.partition import Partition
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Flags, Floats
from sodesk.drawing.marks import Mark
from sodesk.drawing.theme import Colour

GRID = 256
MASSES = (0.5, 0.8, 0.95)
"""What the contours enclose."""
CORNERS = np.array([[1.0, 0.5, 0.0], [0.0, np.sqrt(0.75), 0.0]])
"""Columns: where each outcome is certain. The first is at the bottom right, the second at the top."""
OUTLINE = CORNERS[0, [0, 1, 2, 0]], CORNERS[1, [0, 1, 2, 0]]
_TO_SHARES = np.linalg.inv(np.vstack([CORNERS, np.ones(3)]))
_SHADES = np.linspace(0, 1, 257) ** 0.8
_LEAST_SPAN = 1e-4
"""Of the grid, so that it never shrinks to a point."""
_MOST_QUICK_COMPONENTS = 3
"""Each takes a few milliseconds to draw, so more would not fit in a frame."""
_SINGLE_PRECISION_WEIGHT = 3000
"""Single precision is twice as fast, and enough until a total weight of this magnifies its rounding."""


def shares_at(x: Floats | float, y: Floats | float) -> Floats:
    """The three barycentric coordinates of a place, which add up to 1. Outside the triangle one is negative."""
    return np.array([a * x + (b * y + c) for a, b, c in _TO_SHARES])


def is_quick_to_draw(prior: Belief) -> bool:
    """Whether the window's thread can afford to compute this belief's density for every frame."""
    return prior.has_closed_form and len(prior.components) <= _MOST_QUICK_COMPONENTS


def polygon(faces: Floats) -> Floats:
    """The corners in order, by [coordinate, corner], of the places whose shares have faces @ shares >= 0."""
    rows = faces @ _TO_SHARES
    corners = corners_of(rows[:, 2], rows[:, :2]).T
    if not corners.size:
        return corners
    across, up = corners - corners.mean(axis=1, keepdims=True)
    return corners[:, np.argsort(np.arctan2(up, across))]


class Shading(NamedTuple):
    """Opacities from 0 to 255, whose rows run downwards, and the box over which they are stretched."""

    opacities: Floats
    left: float
    bottom: float
    right: float
    top: float


class _Grid(NamedTuple):
    x: Floats
    y: Floats
    log_density: Floats
    """By [y, x]."""


@dataclass(frozen=True, eq=False)
class TriangleDensity(Mark):
    """The triangle shows the probabilities floor + size * shares. A glide passes through fractional counts."""

    prior: Belief
    seen: Floats
    members: Floats
    """Each of its three rows marks the outcomes that make up one corner."""
    floor: Floats
    size: float
    colour: Colour = "accent"
    filled: bool = True
    opacity: float = 1.0
    original: "TriangleDensity | None" = None
    """The same density in another frame, whose contours are moved into this one and not computed again."""
    moving = ("seen", "floor", "size")

    @cached_property
    def partition(self) -> Partition:
        if self.original:
            return self.original.partition
        return Partition(self.prior.updated(self.seen).grouped(self.members))

    @cached_property
    def region(self) -> Floats:
        """The polygon to which the density keeps, by [coordinate, corner]."""
        faces = self.partition.faces
        if faces is None:
            return CORNERS
        return polygon(np.vstack([np.eye(3), faces + (faces @ self.floor)[:, None] / self.size]))

    def is_within(self, points: Floats) -> Flags:
        """Whether each of the points, which are rows, is within the bounds of the density."""
        faces = self.partition.faces
        if faces is None:
            return np.ones(len(points), dtype=bool)
        return np.asarray((faces @ (self.floor[:, None] + self.size * shares_at(*points.T)) >= 0).all(axis=0))

    @cached_property
    def _grid(self) -> _Grid:
        """It covers just the part of the triangle where the mass is."""
        places = CORNERS @ (self.partition.sample - self.floor[:, None]) / self.size
        margin = 0.1 * np.ptp(places, axis=1) + _LEAST_SPAN
        extent = CORNERS.max(axis=1)
        low = (places.min(axis=1) - margin).clip(0, extent - _LEAST_SPAN)
        high = (places.max(axis=1) + margin).clip(_LEAST_SPAN, extent)
        x = np.linspace(low[0], high[0], GRID)
        y = np.linspace(high[1], low[1], GRID)
        rows = self.size * _TO_SHARES + np.outer(self.floor, [0, 0, 1])
        precision = np.float32 if self.partition.strength < _SINGLE_PRECISION_WEIGHT else np.float64
        probabilities = [
            (a * x).astype(precision) + (b * y[:, None] + c).astype(precision) for a, b, c in rows
        ]
        # On an edge the density may be infinite, so stay an eighth of a cell inside.
        edge = float(self.size * (high - low).min() / GRID / 8)
        inside = [np.maximum(each, edge, out=each) for each in probabilities]
        return _Grid(x, y, self.partition.log_density(inside))

    @cached_property
    def contours(self) -> list[tuple[float, Floats]]:
        """Each line's enclosed mass, and its points as rows."""
        import contourpy

        if self.original:
            shift = CORNERS @ (self.original.floor - self.floor) / self.size
            scale = self.original.size / self.size
            return [(mass, shift + scale * points) for mass, points in self.original.contours]
        if not self.partition.continuous_mass:
            return []
        x, y, heights = self._grid
        generator = contourpy.contour_generator(x[::2], y[::2], heights[::2, ::2], line_type="Separate")
        contours = []
        for mass in MASSES:
            level = self.partition.level_enclosing(mass)
            if level is not None:
                contours += [(mass, np.asarray(points)) for points in generator.lines(level)]
        return contours

    @cached_property
    def shading(self) -> Shading | None:
        """None for an outline, and for a flat density, which has one colour."""
        partition = self.partition
        if not self.filled or not partition.continuous_mass or partition.is_flat:
            return None
        x, y, heights = self._grid
        shades = 225 * self.opacity * partition.continuous_mass**0.5 * _SHADES
        return Shading(np.interp(heights, partition.levels, shades), x[0], y[-1], x[-1], y[0])

    def prepare(self) -> None:
        _ = self.contours, self.shading, self.region

    def between(self, before: Self, share: float) -> Self:
        return super().between(before, share) if is_quick_to_draw(self.prior) else self

    def ghost(self, among: Sequence[Mark]) -> Mark | None:
        own = next((mark for mark in among if isinstance(mark, TriangleDensity) and mark.filled), None)
        if own is None or not self.filled:
            return None
        ghost = replace(self, floor=own.floor, size=own.size, colour="soft", filled=False)
        return ghost if is_quick_to_draw(self.prior) else replace(ghost, original=self)

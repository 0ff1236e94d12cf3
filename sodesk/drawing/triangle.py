"""The density on the triangle, coloured by enclosed mass, with its contours."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import contourpy
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.partition import Partition
from sodesk.core.numbers import Floats
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.scene import DASHED, Mark, Scene
from sodesk.drawing.theme import Colour

GRID = 256
_SHADES = np.linspace(0, 1, 257) ** 0.8
MASSES = (0.5, 0.8, 0.95)
CORNERS = np.array([[1.0, 0.5, 0.0], [0.0, np.sqrt(0.75), 0.0]])
"""Columns: where each outcome is certain. The first is at the bottom right, the second at the top."""
OUTLINE = CORNERS[0, [0, 1, 2, 0]], CORNERS[1, [0, 1, 2, 0]]
_TO_SHARES = np.linalg.inv(np.vstack([CORNERS, np.ones(3)]))


def shares_at(x: Floats | float, y: Floats | float) -> Floats:
    """The three coordinates of a place, which add up to 1. Outside the triangle one is negative."""
    return np.array([a * x + (b * y + c) for a, b, c in _TO_SHARES])


@cache
def _ramp(tint: int) -> list[int]:
    return [opacity << 24 | tint for opacity in range(256)]


def paint_shades(
    ink: Painter, shades: Floats, colour: Colour, box: tuple[float, float, float, float]
) -> None:
    """Stretch opacities from 0 to 255, whose rows run downwards, over (left, bottom, right, top)."""
    pixels = np.ascontiguousarray(shades, dtype=np.uint8)
    image = QImage(
        pixels.data, pixels.shape[1], pixels.shape[0], pixels.shape[1], QImage.Format.Format_Indexed8
    )
    image.setColorTable(_ramp(ink.colour(colour).rgb() & 0xFFFFFF))
    target = QRectF(ink.at(box[0], box[3]), ink.at(box[2], box[1]))
    ink.painter.drawImage(target, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


@dataclass(frozen=True, eq=False)
class TriangleDensity(Mark):
    """The triangle shows the probabilities floor + size * shares. A glide passes through fractional counts."""

    prior: Belief
    seen: Floats
    members: Floats
    floor: Floats
    size: float
    colour: Colour = "accent"
    filled: bool = True
    opacity: float = 1.0
    moving = ("seen", "floor", "size")

    @cached_property
    def _partition(self) -> Partition:
        return Partition(self.prior.updated(self.seen).grouped(self.members))

    @cached_property
    def _field(self) -> tuple[Floats, Floats, Floats]:
        """A grid over just the part of the triangle where the hill is, and the log density on it."""
        places = CORNERS @ (self._partition.sample - self.floor[:, None]) / self.size
        low, high = places.min(axis=1), places.max(axis=1)
        pad = 0.1 * (high - low) + 1e-4
        low, high = (
            (low - pad).clip(0, CORNERS.max(axis=1) - 1e-4),
            (high + pad).clip(1e-4, CORNERS.max(axis=1)),
        )
        x, y = np.linspace(low[0], high[0], GRID), np.linspace(high[1], low[1], GRID)
        rows = self.size * _TO_SHARES + np.outer(self.floor, [0, 0, 1])
        # Single precision is twice as fast, and enough until the weights magnify its rounding.
        kind = np.float32 if self._partition.total_weight < 3000 else np.float64
        p = [(a * x).astype(kind) + (b * y[:, None] + c).astype(kind) for a, b, c in rows]
        edge = float(self.size * (high - low).min() / GRID / 8)
        return x, y, self._partition.log_density([np.maximum(each, edge, out=each) for each in p])

    @cached_property
    def contours(self) -> list[tuple[float, Floats]]:
        """Each line's enclosed mass, and its points as rows."""
        if not self._partition.hill_mass:
            return []
        x, y, heights = self._field
        levels = [(mass, self._partition.level_enclosing(mass)) for mass in MASSES]
        generator = contourpy.contour_generator(x[::2], y[::2], heights[::2, ::2], line_type="Separate")
        return [
            (mass, np.asarray(line))
            for mass, level in levels
            if level is not None
            for line in generator.lines(level)
        ]

    @cached_property
    def _shades(self) -> Floats:
        partition = self._partition
        levels = partition.levels
        return np.asarray(
            np.interp(self._field[2], levels, 225 * self.opacity * partition.hill_mass**0.5 * _SHADES)
        )

    def ghost(self, among: Scene) -> Mark | None:
        own = next((mark for mark in among.marks if isinstance(mark, TriangleDensity) and mark.filled), None)
        return (
            replace(self, floor=own.floor, size=own.size, colour="soft", filled=False)
            if own and self.filled
            else None
        )

    def paint(self, ink: Painter) -> None:
        if not self._partition.hill_mass:
            return
        triangle = ink.path(*OUTLINE)
        outer = ink.painter.clipBoundingRect() if ink.painter.hasClipping() else ink.area
        ink.painter.setClipPath(triangle)
        if self.filled and self._partition.is_flat:
            ink.painter.fillPath(
                triangle, ink.colour(self.colour, 0.25 * self.opacity**3 * self._partition.hill_mass**0.5)
            )
        elif self.filled:
            x, y, _ = self._field
            paint_shades(ink, self._shades, self.colour, (x[0], y[-1], x[-1], y[0]))
        for _, line in self.contours:
            if self.filled:
                ink.stroke(ink.path(*line.T), ink.colour("ink", 0.85), 1)
            else:
                ink.stroke(ink.path(*line.T), ink.colour(self.colour), 1.3, DASHED)
        ink.painter.setClipRect(outer)
        for turn, mass in zip((2.4, 1.6, 0.8), MASSES, strict=True) if self.filled else ():
            points = np.vstack(
                [np.empty((0, 2)), *(line for enclosed, line in self.contours if enclosed == mass)]
            )
            points = points[shares_at(*points.T).min(axis=0) > 0.035]
            if len(points) and np.ptp(points, axis=0).max() * ink.transform.m11() > 34:
                at = points[np.argmax(points @ [np.cos(turn), np.sin(turn)])]
                ink.text(ink.at(*at), f"{mass:.0%}", pixels=10, crowding="drop", backed=True)

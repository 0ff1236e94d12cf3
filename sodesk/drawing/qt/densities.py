"""Painting a density on the triangle or in the tetrahedron."""

from functools import cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from sodesk.drawing.marks import DASHED
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.tetrahedron import TetrahedronDensity
from sodesk.drawing.theme import Colour
from sodesk.drawing.triangle import MASSES, Shading, TriangleDensity, shares_at

_LABEL_ANGLES = (2.4, 1.6, 0.8)
"""In radians, the direction from the peak in which each contour gets its label."""


@cache
def _opacity_ramp(rgb: int) -> list[int]:
    return [opacity << 24 | rgb for opacity in range(256)]


def _paint_shading(shading: Shading, colour: Colour, painter: Painter) -> None:
    pixels = np.ascontiguousarray(shading.opacities, dtype=np.uint8)
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(_opacity_ramp(painter.colour(colour).rgb() & 0xFFFFFF))
    target = QRectF(painter.at(shading.left, shading.top), painter.at(shading.right, shading.bottom))
    painter.qt.drawImage(target, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


def paint_tetrahedron(mark: TetrahedronDensity, painter: Painter) -> None:
    if mark.shading:
        _paint_shading(mark.shading, mark.colour, painter)


def paint_triangle(mark: TriangleDensity, painter: Painter) -> None:
    mass = mark.partition.continuous_mass
    if not mass or not mark.region.size:
        return
    region = painter.path(*np.hstack([mark.region, mark.region[:, :1]]))
    outer = painter.qt.clipBoundingRect() if painter.qt.hasClipping() else painter.area
    painter.qt.setClipPath(region)
    if mark.shading:
        _paint_shading(mark.shading, mark.colour, painter)
    elif mark.filled:
        painter.qt.fillPath(region, painter.colour(mark.colour, 0.25 * mark.opacity**3 * mass**0.5))
    for _, points in mark.contours:
        if mark.filled:
            painter.stroke(painter.path(*points.T), painter.colour("ink", 0.85), 1)
        else:
            painter.stroke(painter.path(*points.T), painter.colour(mark.colour), 1.3, DASHED)
    painter.qt.setClipRect(outer)
    if mark.filled and mark.partition.faces is not None:
        painter.stroke(region, painter.colour(mark.colour), 1.5)
    if mark.filled:
        _label_contours(mark, painter)


def _label_contours(mark: TriangleDensity, painter: Painter) -> None:
    """A label keeps clear of the triangle's edges, and a contour too small to carry one has none."""
    for angle, mass in zip(_LABEL_ANGLES, MASSES, strict=True):
        lines = [points for enclosed, points in mark.contours if enclosed == mass]
        points = np.vstack([np.empty((0, 2)), *lines])
        points = points[(shares_at(*points.T).min(axis=0) > 0.035) & mark.is_within(points)]
        if len(points) and np.ptp(points, axis=0).max() * painter.transform.m11() > 34:
            farthest = points[np.argmax(points @ [np.cos(angle), np.sin(angle)])]
            painter.text(painter.at(*farthest), f"{mass:.0%}", pixels=10, crowding="drop", backed=True)

"""Painting a surface."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from sodesk.core.numbers import Floats
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.solid import Mesh
from sodesk.drawing.theme import Colour

_STRENGTHS = (0.8, 0.25)
"""Of a facet's colour against the paper, in the shade and in full light."""


def paint_mesh(mark: Mesh, painter: Painter) -> None:
    def channels(colour: Colour) -> Floats:
        return np.array(painter.colour(colour).getRgb())[:3]

    first, second = map(channels, mark.colours)
    paper = channels("paper")
    hues = first + np.outer(mark.blend, second - first)
    strengths = np.interp(mark.light, (0, 1), _STRENGTHS)
    colours = (paper + strengths[:, None] * (hues - paper)).round().astype(int)
    points = list(map(painter.at, mark.x.tolist(), mark.y.tolist()))
    qt = painter.qt
    qt.save()
    qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams show between the facets
    qt.setPen(Qt.PenStyle.NoPen)
    for (a, b, c, d), colour in zip(mark.facets.tolist(), colours.tolist(), strict=True):
        qt.setBrush(QColor(*colour))
        qt.drawConvexPolygon([points[a], points[b], points[c], points[d]])
    qt.restore()

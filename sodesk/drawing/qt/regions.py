"""Painting a map: as an image on a screen, which is quicker, and as shapes in a file."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.drawing.marks import Regions
from sodesk.drawing.qt.painter import Painter

_PIXELS = 600
"""Of the image of a map, along an axis whose cells are unevenly spaced."""


def _cells_by_pixel(edges: Floats) -> Ints:
    """Along one axis of the image. Even cells need only a pixel each."""
    widths = np.diff(edges)
    if np.allclose(widths, widths[0], atol=0):
        return np.arange(len(widths))
    return np.searchsorted(edges[1:-1], np.linspace(edges[0], edges[-1], _PIXELS))


def _path_of(cells: Flags, mark: Regions, painter: Painter) -> QPainterPath:
    """A rectangle for each run of these cells in a row. Rows that are alike share theirs."""
    firsts = np.flatnonzero(np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)])
    y = mark.y[np.r_[firsts, len(cells)]]
    row, column = np.nonzero(np.diff(cells[firsts], prepend=False, append=False))
    path = QPainterPath()
    for i, start, end in zip(row[::2], column[::2], column[1::2], strict=True):
        path.addRect(QRectF(painter.at(mark.x[start], y[i + 1]), painter.at(mark.x[end], y[i])))
    return path


def _tints(mark: Regions, painter: Painter) -> list[QColor]:
    """Of nothing, of a tie and then of the options."""
    options = (painter.colour(i, mark.opacity) for i in range(len(painter.theme.series)))
    return [QColor(Qt.GlobalColor.transparent), painter.colour("rule", 0.6), *options]


def paint_regions(mark: Regions, painter: Painter) -> None:
    tints = _tints(mark, painter)
    cells = np.where(mark.winner < 0, mark.winner, mark.winner % len(painter.theme.series)) + 2
    qt = painter.qt
    qt.save()
    qt.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False)
    if painter.is_raster:
        columns = cells.astype(np.uint8).take(_cells_by_pixel(mark.x), axis=1)
        pixels = columns.take(_cells_by_pixel(mark.y)[::-1], axis=0)
        height, width = pixels.shape
        image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable([tint.rgba() for tint in tints])
        qt.drawImage(QRectF(painter.at(mark.x[0], mark.y[-1]), painter.at(mark.x[-1], mark.y[0])), image)
    else:
        for index in np.unique(cells[cells > 0]):
            qt.fillPath(_path_of(cells == index, mark, painter), tints[index])
    if mark.hatched is not None:
        hatching = QBrush(painter.colour("ink", 0.5), Qt.BrushStyle.BDiagPattern)
        qt.fillPath(_path_of(mark.hatched, mark, painter), hatching)
    qt.restore()

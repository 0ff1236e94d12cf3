"""Painting a map: as an image on a screen, which is quicker, and as shapes in a file."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from sodesk.core.numbers import Flags
from sodesk.drawing.marks import Regions
from sodesk.drawing.qt.painter import Painter

_ROWS = 600
"""Rows of pixels in the image of a map, whose own rows may be unevenly spaced."""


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
        rows = np.searchsorted(mark.y[1:-1], np.linspace(mark.y[-1], mark.y[0], _ROWS))
        pixels = np.ascontiguousarray(cells[rows], dtype=np.uint8)
        image = QImage(pixels.data, pixels.shape[1], _ROWS, pixels.shape[1], QImage.Format.Format_Indexed8)
        image.setColorTable([tint.rgba() for tint in tints])
        qt.drawImage(QRectF(painter.at(mark.x[0], mark.y[-1]), painter.at(mark.x[-1], mark.y[0])), image)
    else:
        for index in np.unique(cells[cells > 0]):
            qt.fillPath(_path_of(cells == index, mark, painter), tints[index])
    if mark.hatched is not None:
        hatching = QBrush(painter.colour("ink", 0.5), Qt.BrushStyle.BDiagPattern)
        qt.fillPath(_path_of(mark.hatched, mark, painter), hatching)
    qt.restore()

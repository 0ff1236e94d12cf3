"""The view under a canvas: pyqtgraph's two axes, and a place for the marks to paint themselves."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.scene import Axis, round_up
from sodesk.drawing.text import text_width
from sodesk.drawing.theme import Theme

_LEFT = 66
_BOTTOM = 44
"""Pixels that an axis takes, with its title."""
_LABEL_GAP = 10
"""The fewest pixels between two labels side by side."""


class _Ticks(pg.AxisItem):  # type: ignore[misc]
    """Ticks only within the scene's range. Its title is drawn by the canvas, as plain text."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self.axis = Axis(0, 1)
        self.setStyle(tickFont=font(12), maxTickLevel=0, tickAlpha=255, hideOverlappingLabels=False)
        if side == "left":
            self.setWidth(_LEFT)
        else:
            self.setHeight(_BOTTOM)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        spacing = super().tickSpacing(low, high, size)[0][0]
        if self.axis.whole:
            spacing = max(spacing, 1)
        if self.orientation == "bottom":  # wide labels need a wider spacing
            first, last = np.round(np.divide([low, high], spacing)) * spacing
            labels = self.tickStrings([first, last, last - spacing], 1, spacing)
            widest = max(map(text_width, labels)) + _LABEL_GAP
            spacing = max(spacing, round_up(widest * (high - low) / max(size, 1)))
        return [(spacing, 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        slack = 1e-9 * (self.axis.high - self.axis.low)
        levels = super().tickValues(low, high, size)

        def shows(x: float, step: float) -> bool:
            """A label that would run off the right edge is left out."""
            room = size * (high - x) / (high - low) if self.orientation == "bottom" else math.inf
            fits = text_width(self.tickStrings([x], 1, step)[0], 12) <= 2 * room + 2
            return fits and self.axis.low - slack <= x <= self.axis.high + slack

        return [(step, [x for x in ticks if shows(x, step)]) for step, ticks in levels]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.axis.log:
            return [f"{float(f'{10 ** min(value, 300):.3g}'):,.7g}" for value in values]
        digits = 14 if self.orientation == "bottom" else 5
        decimals = 3 - math.floor(math.log10(spacing))
        return [f"{round(value, decimals) + 0.0:,.{digits}g}" for value in values]


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """A PlotWidget would bring eighty widgets of menus that are never shown."""

    def __init__(self, parent: QWidget, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._paint = paint
        self._ticks = _Ticks("bottom"), _Ticks("left")
        for ticks in self._ticks:
            self.addItem(ticks)
            ticks.hide()
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)

    def area_for(self, x: Axis, y: Axis) -> QRectF:
        """Inside the axes. One without a title is not drawn."""
        return QRectF(self.rect()).adjusted(_LEFT if y.title else 0, 0, 0, -_BOTTOM if x.title else 0)

    def show_axes(self, x: Axis, y: Axis, ranges: tuple[tuple[float, float], ...]) -> None:
        area = self.area_for(x, y)
        places = QRectF(area.left(), area.bottom(), area.width(), _BOTTOM), QRectF(0, 0, _LEFT, area.height())
        for ticks, axis, place, (low, high) in zip(self._ticks, (x, y), places, ranges, strict=True):
            if ticks.isVisible() != bool(axis.title):
                ticks.setVisible(bool(axis.title))
            if axis.title and (ticks.axis != axis or ticks.range != [low, high] or ticks.geometry() != place):
                ticks.axis = axis
                ticks.setGeometry(place)
                ticks.setRange(low, high)

    def restyle(self, theme: Theme) -> None:
        self.setBackground(theme.paper)
        for ticks in self._ticks:
            ticks.setPen(theme.soft, cosmetic=False)
            ticks.setTextPen(theme.soft)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        self._paint(painter)

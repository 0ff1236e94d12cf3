"""The view under a canvas: its two axes, and a place for the marks to paint themselves."""

import math
from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sodesk.drawing.fonts import font, metrics
from sodesk.drawing.qt.painter import Painter, PlacedText, Snapshot
from sodesk.drawing.scene import Axis
from sodesk.drawing.text import SMALL_PIXELS, TEXT_PIXELS, text_width
from sodesk.drawing.theme import Theme
from sodesk.drawing.ticks import Tick, ticks_of, title_of

_LEAST_LEFT = 66
_BOTTOM = 44
"""Pixels that an axis takes, with its title."""
_TITLE_ROOM = 24
"""Of the left axis, what its title takes."""
_TICK_LENGTH = 3
_LABEL_OFFSET = 7
"""From an axis to the labels of its ticks."""
_WIDENING = 8
"""The left axis widens by this many pixels at a time, so that it holds still through small changes."""
_TITLE_SIZES = (TEXT_PIXELS, SMALL_PIXELS, 11)
"""A title has the first of these at which it fits."""


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """A PlotWidget would bring eighty widgets of menus that are never shown.

    The axes' texts are painted by a `Painter`, like all others, so that they are plain and keep inside and apart.
    """

    def __init__(self, parent: QWidget, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._paint = paint
        self._left: float = _LEAST_LEFT
        self._ticks: list[tuple[Tick, ...]] = [(), ()]
        self._tick_labels: list[PlacedText] = []
        self._last_looks: object = None
        self._snapshot: Snapshot | None = None
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)

    def area_for(self, x: Axis, y: Axis) -> QRectF:
        """Inside the axes. One without a title is not drawn."""
        return QRectF(self.rect()).adjusted(self._left if y.title else 0, 0, 0, -_BOTTOM if x.title else 0)

    def make_room_for(self, y: Axis, pixels_a_unit: float) -> None:
        """The left axis is as wide as its labels need."""
        ticks = ticks_of(y, y.low, y.high, pixels_a_unit, False) if y.title else ()
        widest = max((text_width(tick.text, SMALL_PIXELS) for tick in ticks), default=0)
        lacking = _TITLE_ROOM + widest + _LABEL_OFFSET - _LEAST_LEFT
        self._left = max(_LEAST_LEFT + _WIDENING * math.ceil(lacking / _WIDENING), _LEAST_LEFT, y.least_room)

    def show_axes(self, x: Axis, y: Axis, ranges: tuple[tuple[float, float], ...]) -> None:
        area = self.area_for(x, y)
        (left, right), (bottom, top) = ranges
        self._ticks = [(), ()]
        if x.title and right > left:
            self._ticks[0] = ticks_of(x, left, right, max(area.width(), 1) / (right - left), True)
        if y.title and top > bottom:
            self._ticks[1] = ticks_of(y, bottom, top, max(area.height(), 1) / (top - bottom), False)

    def paint_axes(self, painter: Painter, x: Axis, y: Axis) -> list[PlacedText]:
        """Returns their titles and the labels of their ticks. Axes that hold still are copied from their pixels."""
        if not (x.title or y.title):
            return []
        area = self.area_for(x, y)
        looks = (painter.signature, area, title_of(x), title_of(y), self._ticks)
        if looks != self._last_looks or not painter.can_copy_pixels:
            self._last_looks = looks
            self._snapshot = None
            self._paint_afresh(painter, x, y)
            return [*self._tick_labels, *painter.placed]
        if self._snapshot is None:
            self._snapshot = painter.snapshot(lambda own: self._paint_afresh(own, x, y))
        whole = painter.area
        left = QRectF(0, 0, area.left() + 1, area.bottom() - 1)  # with the axes' own lines
        below = QRectF(QPointF(0, left.bottom()), whole.bottomRight())
        painter.restore(self._snapshot, left, below)
        return [*self._tick_labels, *painter.placed]

    def _paint_afresh(self, painter: Painter, x: Axis, y: Axis) -> None:
        self._paint_lines(painter, x, y)
        self._paint_texts(painter, x, y)

    def _paint_lines(self, painter: Painter, x: Axis, y: Axis) -> None:
        """The axes and their ticks, in one call, and on whole pixels so that they are sharp."""
        area = self.area_for(x, y)
        left = area.left()
        bottom = area.bottom()
        lines = []
        if x.title:
            lines.append(QLineF(left, bottom, area.right(), bottom))
        if y.title:
            lines.append(QLineF(left, area.top(), left, bottom))
        for place, _ in self._ticks[0]:
            across = painter.at(place, 0).x()
            lines.append(QLineF(across, bottom, across, bottom + _TICK_LENGTH))
        for place, _ in self._ticks[1]:
            down = painter.at(0, place).y()
            lines.append(QLineF(left - _TICK_LENGTH, down, left, down))
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.qt.setPen(painter.colour("edge"))
        painter.qt.drawLines(lines)
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, True)

    def _paint_texts(self, painter: Painter, x: Axis, y: Axis) -> None:
        """The axes' titles and the labels of their ticks. Only the titles count among the painter's `texts`."""
        area = self.area_for(x, y)
        ticks = Painter(painter.qt, painter.transform, painter.area, painter.theme)
        for place, text in self._ticks[0]:
            at = QPointF(painter.at(place, 0).x(), area.bottom() + _LABEL_OFFSET)
            ticks.text(at, text, "soft", (0.5, 0), SMALL_PIXELS, crowding="drop")
        for place, text in self._ticks[1]:
            at = QPointF(area.left() - _LABEL_OFFSET, painter.at(0, place).y())
            ticks.text(at, text, "soft", (1, 0.5), SMALL_PIXELS, crowding="drop")
        if x.title:
            at = QPointF(area.center().x(), area.bottom() + 33)
            title = title_of(x)
            painter.text(
                at, title, "soft", pixels=_size_for(title, painter.area.width() - 4), crowding="drop"
            )
        if y.title:
            _paint_upright(painter, title_of(y), area)
        self._tick_labels = ticks.placed

    def restyle(self, theme: Theme) -> None:
        self.setBackground(theme.paper)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        self._paint(painter)


def _size_for(title: str, room: float) -> int:
    return next((size for size in _TITLE_SIZES if text_width(title, size) <= room), _TITLE_SIZES[-1])


def _paint_upright(painter: Painter, title: str, area: QRectF) -> None:
    """Beside the middle of the left axis, or lower if it is longer than that."""
    room = painter.area.height() - 4
    pixels = _size_for(title, room)
    measure = metrics(pixels, False)
    shown = measure.elidedText(title, Qt.TextElideMode.ElideRight, room + 1)
    length = measure.horizontalAdvance(shown)
    box = QRectF(2, max(area.center().y() - length / 2, 1), measure.height(), length)
    qt = painter.qt
    qt.save()
    qt.translate(box.left() + measure.ascent(), box.bottom())
    qt.rotate(-90)
    qt.setFont(font(pixels))
    qt.setPen(painter.colour("soft"))
    qt.drawText(0, 0, shown)
    qt.restore()
    painter.placed.append(PlacedText(shown, box, title))

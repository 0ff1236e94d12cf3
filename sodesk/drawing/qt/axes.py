"""A scene in a rectangle: its scale, its two axes and its marks. It needs no widget, so any thread can paint one."""

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from sodesk.drawing.fonts import font, metrics
from sodesk.drawing.qt.marks import paint_all
from sodesk.drawing.qt.painter import Painter, PlacedText, Snapshot
from sodesk.drawing.scene import Axis, Scene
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
_LEAST_ROOM = 9
"""Pixels for a scene along an axis, however small the rectangle, so that scales stay positive."""
_HANDLE_ROOM = 7
"""Below the area, so that a handle on the axis is drawn whole."""
_TITLE_SIZES = (TEXT_PIXELS, SMALL_PIXELS, 11)
"""A title has the first of these at which it fits."""


def _pixels_a_unit(axis: Axis, room: float) -> float:
    return min(max(room / (axis.high - axis.low), axis.least_pixels), axis.most_pixels)


class Fit(NamedTuple):
    """How a scene lies along one axis, in pixels."""

    room: float
    scale: float
    """For one unit."""
    spare: float
    """Negative if the scene must scroll."""


class Axes:
    """Their texts are painted by a `Painter`, like all others, so that they are plain and keep inside and apart.

    `rect` gives the pixels that they have to fill.
    """

    def __init__(self, rect: Callable[[], QRect]) -> None:
        self._rect = rect
        self.transform = QTransform()
        """From the scene's coordinates to pixels."""
        self.placed: list[PlacedText] = []
        """The titles and the labels of the ticks, as they were last painted."""
        self.titles: list[str] = []
        self._left: float = _LEAST_LEFT
        self._ticks: list[tuple[Tick, ...]] = [(), ()]
        self._tick_labels: list[PlacedText] = []
        self._last_looks: object = None
        self._snapshot: Snapshot | None = None

    def area_for(self, x: Axis, y: Axis) -> QRectF:
        """Inside the axes. One without a title is not drawn."""
        return QRectF(self._rect()).adjusted(self._left if y.title else 0, 0, 0, -_BOTTOM if x.title else 0)

    def fit(self, scene: Scene, final: Scene) -> tuple[Fit, Fit]:
        """Across and down, as far as the scene's axes allow. The left axis is as wide as `final` needs."""
        left, top, right, bottom = scene.margins
        height = max(self.area_for(scene.x, scene.y).height() - top - bottom, _LEAST_ROOM)
        self._make_room_for(final.y, _pixels_a_unit(final.y, height))
        width = max(self.area_for(scene.x, scene.y).width() - left - right, _LEAST_ROOM)
        x_scale = _pixels_a_unit(scene.x, width)
        y_scale = _pixels_a_unit(scene.y, height)
        if scene.square:
            x_scale = y_scale = min(x_scale, y_scale)
        across = Fit(width, x_scale, width - (scene.x.high - scene.x.low) * x_scale)
        down = Fit(height, y_scale, height - (scene.y.high - scene.y.low) * y_scale)
        return across, down

    def place(self, scene: Scene, across: Fit, down: Fit, scrolled: tuple[int, int] = (0, 0)) -> None:
        """In the middle of any spare room, or scrolled by so many pixels."""
        area = self.area_for(scene.x, scene.y)
        left = scene.margins[0] + max(across.spare, 0) / 2 - scrolled[0]
        top = scene.margins[1] + max(down.spare, 0) / 2 - scrolled[1]
        x_low = scene.x.low - left / across.scale
        y_high = scene.y.high + top / down.scale
        self.transform = QTransform(
            across.scale,
            0,
            0,
            -down.scale,
            area.left() - x_low * across.scale,
            area.top() + y_high * down.scale,
        )
        x_range = x_low, x_low + area.width() / across.scale
        y_range = y_high - area.height() / down.scale, y_high
        self._place_ticks(scene.x, scene.y, (x_range, y_range))

    def paint(self, qt: QPainter, scene: Scene, pinned: Scene | None, theme: Theme) -> Painter:
        """Returns the painter of the marks, which knows where their texts and targets fell."""
        area = self.area_for(scene.x, scene.y)
        qt.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        qt.setClipRect(self._rect())  # an SVG file would keep the last clip, even after a restore
        outer = Painter(qt, self.transform, QRectF(self._rect()), theme)
        self.placed = self._paint_axes(outer, scene.x, scene.y)
        self.titles = outer.texts
        qt.setClipRect(area.adjusted(0, 0, 0, _HANDLE_ROOM if scene.x.title else 0))
        painter = Painter(qt, self.transform, area, theme)
        if pinned:
            paint_all(scene.ghosts(pinned), painter)
        paint_all(scene.marks, painter)
        return painter

    def _make_room_for(self, y: Axis, pixels_a_unit: float) -> None:
        """The left axis is as wide as its labels need."""
        ticks = ticks_of(y, y.low, y.high, pixels_a_unit, False) if y.title else ()
        widest = max((text_width(tick.text, SMALL_PIXELS) for tick in ticks), default=0)
        lacking = _TITLE_ROOM + widest + _LABEL_OFFSET - _LEAST_LEFT
        self._left = max(_LEAST_LEFT + _WIDENING * math.ceil(lacking / _WIDENING), _LEAST_LEFT, y.least_room)

    def _place_ticks(self, x: Axis, y: Axis, ranges: tuple[tuple[float, float], ...]) -> None:
        area = self.area_for(x, y)
        (left, right), (bottom, top) = ranges
        self._ticks = [(), ()]
        if x.title and right > left:
            self._ticks[0] = ticks_of(x, left, right, max(area.width(), 1) / (right - left), True)
        if y.title and top > bottom:
            self._ticks[1] = ticks_of(y, bottom, top, max(area.height(), 1) / (top - bottom), False)

    def _paint_axes(self, painter: Painter, x: Axis, y: Axis) -> list[PlacedText]:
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

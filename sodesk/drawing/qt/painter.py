"""Painting in a picture's own coordinates, with sizes in pixels. Text is always plain text."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from sodesk.core.numbers import Floats, Ints
from sodesk.drawing.fonts import font, text_block
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Crowding, LineStyle, Shape
from sodesk.drawing.text import TEXT_PIXELS
from sodesk.drawing.theme import Colour, Theme

PEN_STYLES = {SOLID: Qt.PenStyle.SolidLine, DASHED: Qt.PenStyle.DashLine, DOTTED: Qt.PenStyle.DotLine}
_FARTHEST_PIXEL = 3e4
"""Qt's rasteriser works in 16 bits, so points are kept within this."""
_UNSEEN_PIXELS = 0.15
"""A line may be painted this far from its place."""
_STRETCH = 4
"""The segments that are replaced by one, where they are straight."""
_FEWEST_THINNED = 60
"""A line of fewer points is painted sooner than it is thinned."""
_WIDEST_CAPPED = 2.5
"""The square caps of wider segments would show at the corners."""
_FEWEST_IN_ZIGZAG = 12
_LONG_SEGMENT = 6
"""Pixels. Shorter segments that are painted one by one overlap so much that their line looks bumpy."""
_STAR_RADII = np.tile([1, 0.42], 5)
_STAR_ANGLES = np.arange(10) * np.pi / 5
_POLYGONS: dict[str, list[tuple[float, float]]] = {
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "diamond": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "star": list(zip(_STAR_RADII * np.sin(_STAR_ANGLES), -_STAR_RADII * np.cos(_STAR_ANGLES), strict=True)),
    "end": [(-1, 0), (1, -1), (1, 1)],
}
"""The corners of symbols of radius 1."""
_LINE_SHIFTS = {"move": (0, -1, 1, -2, 2, -3, 3, -4, 4), "drop": (0,)}
"""By how many lines a crowded text is moved, in turn, before it is left out."""


class PlacedText(NamedTuple):
    """A text as it was painted."""

    text: str
    box: QRectF
    whole: str
    """What it would have been with room enough."""

    @property
    def is_cut_short(self) -> bool:
        return self.text != self.whole


class Snapshot(NamedTuple):
    """Some marks as they were painted, with their texts and the room that those took."""

    image: QImage
    placed: list[PlacedText]
    taken: list[QRectF]


def polyline(x: Floats, y: Floats, joined: Ints | str = "all") -> QPainterPath:
    """Through these pixels. `joined` says which of them lead on to the next."""
    import pyqtgraph as pg

    path: QPainterPath = pg.arrayToQPath(x, y, joined, False)
    return path


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A line's pixels, less those inside stretches that are as good as straight. Stroking costs by the point.

    A stretch of length l whose ends are c apart lies in an ellipse with those foci, of half-width sqrt(l² − c²) / 2.
    """
    if len(x) < _FEWEST_THINNED:
        return x, y
    points = x + 1j * y
    count = (len(points) - 1) // _STRETCH * _STRETCH
    lengths = np.abs(points[1 : count + 1] - points[:count]).reshape(-1, _STRETCH).sum(axis=1)
    chords = np.abs(points[_STRETCH : count + 1 : _STRETCH] - points[:count:_STRETCH])
    is_kept = np.ones(len(points), bool)
    is_kept[:count].reshape(-1, _STRETCH)[lengths**2 - chords**2 < (2 * _UNSEEN_PIXELS) ** 2, 1:] = False
    return x[is_kept], y[is_kept]


def _is_zigzag(x: Floats, y: Floats) -> bool:
    """Whether a line through these pixels has many segments, and few of them are short."""
    if len(x) < _FEWEST_IN_ZIGZAG:
        return False
    lengths = np.hypot(x[1:] - x[:-1], y[1:] - y[:-1])
    return bool(np.count_nonzero(lengths < _LONG_SEGMENT) < len(x) / 4)


def _pixels(places: ArrayLike, scale: float, shift: float) -> Floats:
    pixels: Floats = np.multiply(places, scale) + shift
    return np.minimum(np.maximum(pixels, -_FARTHEST_PIXEL), _FARTHEST_PIXEL)  # a third of np.clip's time


@lru_cache(maxsize=512)
def _colour(theme: Theme, name: Colour, opacity: float) -> QColor:
    colour = QColor(theme.colour(name))
    colour.setAlphaF(opacity)
    return colour


class Painter:
    """`transform` takes the scene's coordinates to pixels, and `area` is the part of the device to fill."""

    def __init__(
        self, qt: QPainter, transform: QTransform, area: QRectF, theme: Theme, wordless: bool = False
    ) -> None:
        self.qt = qt
        self.transform = transform
        self.area = area
        self.theme = theme
        self.wordless = wordless
        self.placed: list[PlacedText] = []
        self.targets: list[tuple[QRectF, str]] = []
        """What can be clicked, and its key."""
        self._taken: list[QRectF] = []
        self._well_inside = area.adjusted(2, 0, -2, 0)
        self._within_reach = area.adjusted(-300, -20, 300, 20)
        """A text that is anchored outside this cannot show."""

    @property
    def texts(self) -> list[str]:
        return [each.text for each in self.placed]

    @property
    def signature(self) -> object:
        """Equal for two painters that would paint the same pixels."""
        scale = self.transform
        mapping = (scale.m11(), scale.m22(), scale.dx(), scale.dy())
        size = (self.area.right(), self.area.bottom(), self.qt.device().devicePixelRatioF())
        return mapping, size, self.theme, self.wordless

    @property
    def is_raster(self) -> bool:
        return self.qt.paintEngine().type() == QPaintEngine.Type.Raster

    @property
    def can_copy_pixels(self) -> bool:
        """False for a vector file or a magnified view, where a snapshot would look coarse."""
        if not self.is_raster:
            return False
        return self.qt.deviceTransform().m11() <= 1.01 * self.qt.device().devicePixelRatioF()

    def snapshot(self, paint: Callable[["Painter"], None]) -> Snapshot:
        ratio = self.qt.device().devicePixelRatioF()
        width = round(self.area.right() * ratio)
        height = round(self.area.bottom() * ratio)
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(0)
        with QPainter(image) as qt:
            qt.setRenderHints(self.qt.renderHints())
            painter = Painter(qt, self.transform, self.area, self.theme, self.wordless)
            paint(painter)
        return Snapshot(image, painter.placed, painter._taken)

    def restore(self, snapshot: Snapshot, *parts: QRectF) -> None:
        """Only these parts of it, if the rest is known to be blank."""
        for part in parts or [QRectF(QPointF(), snapshot.image.deviceIndependentSize())]:
            self.qt.save()
            self.qt.setClipRect(part, Qt.ClipOperation.IntersectClip)
            self.qt.drawImage(0, 0, snapshot.image)
            self.qt.restore()
        self.placed += snapshot.placed
        self._taken += snapshot.taken

    def at(self, x: float, y: float) -> QPointF:
        return self.transform.map(QPointF(x, y))

    def colour(self, name: Colour, opacity: float = 1.0) -> QColor:
        """It is shared, and so is not to be changed."""
        return _colour(self.theme, name, opacity)

    def _line_pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        scale = self.transform
        return thinned(_pixels(x, scale.m11(), scale.dx()), _pixels(y, scale.m22(), scale.dy()))

    def path(self, x: ArrayLike, y: ArrayLike) -> QPainterPath:
        return polyline(*self._line_pixels(x, y))

    def line(self, x: ArrayLike, y: ArrayLike, colour: QColor, width: float, style: LineStyle) -> None:
        """Qt strokes a wide zigzag four times as slowly as its segments, which look the same if they are opaque."""
        across, down = self._line_pixels(x, y)
        is_plain = 1 < width <= _WIDEST_CAPPED and style == SOLID and colour.alphaF() == 1
        if is_plain and _is_zigzag(across, down) and self.is_raster:
            points = zip(across.tolist(), down.tolist(), strict=True)
            self.qt.setPen(QPen(colour, width, c=Qt.PenCapStyle.SquareCap))
            self.qt.drawLines([QLineF(*start, *end) for start, end in pairwise(points)])
        else:
            self.stroke(polyline(across, down), colour, width, style)

    def stroke(self, path: QPainterPath, colour: QColor, width: float, style: LineStyle = SOLID) -> None:
        pen = QPen(colour, width, PEN_STYLES[style], Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)
        self.qt.strokePath(path, pen)

    def fill(self, path: QPainterPath, colour: QColor, is_smooth: bool) -> None:
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing, is_smooth)
        self.qt.fillPath(path, colour)
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing)

    def symbol(self, centre: QPointF, shape: Shape, colour: QColor, radius: float) -> QRectF:
        """Returns the box that it fills."""
        box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        if shape in ("ring", "cross"):
            self.qt.setPen(QPen(colour, 2))
            self.qt.setBrush(self.colour("paper"))
        else:
            self.qt.setPen(QPen(self.colour("paper"), 1))
            self.qt.setBrush(colour)
        if shape == "cross":
            self.qt.drawLine(box.topLeft(), box.bottomRight())
            self.qt.drawLine(box.topRight(), box.bottomLeft())
        elif shape in _POLYGONS:
            self.qt.drawPolygon(
                QPolygonF([centre + QPointF(*corner) * radius for corner in _POLYGONS[shape]])
            )
        else:
            self.qt.drawEllipse(box)
        return box

    def text(
        self,
        at: QPointF,
        text: str,
        colour: Colour = "ink",
        anchor: tuple[float, float] = (0.5, 0.5),
        pixels: int = TEXT_PIXELS,
        bold: bool = False,
        width: float = 1e4,
        crowding: Crowding = "stay",
        backed: bool = False,
    ) -> QRectF:
        """Paint a text as a `Label` describes one. Returns its box, which is null if it was left out."""
        if self.wordless or not self._within_reach.contains(at):
            return QRectF()
        block = text_block(text, pixels, bold, round(min(width, self.area.width() - 4)), anchor)
        box = block.box.translated(at)
        if crowding != "stay":
            box = self._free_place(box, _LINE_SHIFTS[crowding], block.line_height)
            if box.isNull():
                return box
            self._taken.append(box.adjusted(-2, 1, 2, -1))
        if backed:
            self.qt.fillRect(box.adjusted(-2, 0, 2, 0), self.colour("paper", 0.8))
        self.qt.setFont(font(pixels, bold))
        self.qt.setPen(self.colour(colour))
        for line, baseline in block.lines:
            self.qt.drawText(box.topLeft() + baseline, line)
        self.placed.append(PlacedText(block.shown, box, text.replace("\n", " ")))
        return box

    def _free_place(self, box: QRectF, shifts: tuple[int, ...], line_height: float) -> QRectF:
        area = self.area
        if not self._well_inside.contains(box):
            box.moveLeft(min(max(box.left(), area.left() + 2), area.right() - box.width() - 2))
            box.moveTop(min(max(box.top(), area.top()), area.bottom() - box.height()))
        for shift in shifts:
            tried = box.translated(0, shift * line_height)
            if area.contains(tried) and not any(map(tried.intersects, self._taken)):
                return tried
        return QRectF()

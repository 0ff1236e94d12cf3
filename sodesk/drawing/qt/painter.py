"""Drawing in a picture's own coordinates, with sizes in pixels. Text is always plain text."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from sodesk.core.numbers import Floats, Ints
from sodesk.drawing.theme import Colour, Theme

Shape = Literal["dot", "ring", "cross", "square", "diamond", "end", "star"]
Crowding = Literal["stay", "move", "drop"]
"""What a text does when it would overlap an earlier one."""
TEXT_PIXELS = 13
_STAR = [
    (0.42 ** (i % 2) * np.sin(i * np.pi / 5), -(0.42 ** (i % 2)) * np.cos(i * np.pi / 5)) for i in range(10)
]


class Snapshot(NamedTuple):
    image: QImage
    texts: list[str]
    taken: list[QRectF]


@lru_cache(maxsize=32)
def _font(pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font, QFontMetricsF(font)


def font(pixels: int = TEXT_PIXELS, bold: bool = False) -> QFont:
    return _font(pixels, bold)[0]


def text_width(text: str, pixels: int = TEXT_PIXELS, bold: bool = False) -> float:
    return _font(pixels, bold)[1].horizontalAdvance(text)


def text_height(text: str, pixels: int = TEXT_PIXELS, bold: bool = False) -> float:
    return _font(pixels, bold)[1].height() * (text.count("\n") + 1)


@lru_cache(maxsize=4096)
def _fitted(line: str, pixels: int, bold: bool, room: int) -> tuple[str, float]:
    shown = _font(pixels, bold)[1].elidedText(line, Qt.TextElideMode.ElideRight, room)
    return shown, text_width(shown, pixels, bold)


def polyline(x: Floats, y: Floats, joined: Ints | str = "all") -> QPainterPath:
    """Through these pixels. `joined` says which of them lead on to the next."""
    import pyqtgraph as pg

    path: QPainterPath = pg.arrayToQPath(x, y, joined, False)
    return path


class Painter:
    def __init__(
        self, painter: QPainter, transform: QTransform, area: QRectF, theme: Theme, wordless: bool = False
    ) -> None:
        self.painter, self.transform, self.area, self.theme = painter, transform, area, theme
        self.wordless = wordless
        self.texts: list[str] = []
        self.targets: list[tuple[QRectF, str]] = []
        """What can be clicked, and its key."""
        self._taken: list[QRectF] = []

    @property
    def signature(self) -> object:
        """Equal for two inks that would paint the same pixels."""
        scale, area, ratio = self.transform, self.area, self.painter.device().devicePixelRatioF()
        return (
            scale.m11(),
            scale.m22(),
            scale.dx(),
            scale.dy(),
            area.right(),
            area.bottom(),
            ratio,
            self.theme,
            self.wordless,
        )

    @property
    def is_magnified(self) -> bool:
        """Or is not made of pixels at all, so that a snapshot would show."""
        return (
            self.painter.paintEngine().type() != QPaintEngine.Type.Raster
            or self.painter.deviceTransform().m11() > 1.01 * self.painter.device().devicePixelRatioF()
        )

    def snapshot(self, paints: Iterable[Callable[["Painter"], None]]) -> Snapshot:
        ratio = self.painter.device().devicePixelRatioF()
        image = QImage(
            round(self.area.right() * ratio),
            round(self.area.bottom() * ratio),
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        image.setDevicePixelRatio(ratio)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHints(self.painter.renderHints())
            ink = Painter(painter, self.transform, self.area, self.theme, self.wordless)
            for paint in paints:
                paint(ink)
        return Snapshot(image, ink.texts, ink._taken)

    def restore(self, snapshot: Snapshot) -> None:
        self.painter.drawImage(0, 0, snapshot.image)
        self.texts += snapshot.texts
        self._taken += snapshot.taken

    def at(self, x: float, y: float) -> QPointF:
        return self.transform.map(QPointF(x, y))

    def colour(self, name: Colour, opacity: float = 1.0) -> QColor:
        colour = QColor(self.theme.colour(name))
        colour.setAlphaF(opacity)
        return colour

    def path(self, x: ArrayLike, y: ArrayLike) -> QPainterPath:
        scale = self.transform
        return polyline(
            np.clip(np.multiply(x, scale.m11()) + scale.dx(), -3e4, 3e4),
            np.clip(np.multiply(y, scale.m22()) + scale.dy(), -3e4, 3e4),
        )

    def stroke(
        self, path: QPainterPath, colour: QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> None:
        self.painter.strokePath(
            path, QPen(colour, width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)
        )

    def symbol(self, centre: QPointF, shape: Shape, colour: QColor, radius: float) -> QRectF:
        painter, box = self.painter, QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        hollow = shape in ("ring", "cross")
        painter.setPen(QPen(colour, 2) if hollow else QPen(self.colour("paper"), 1))
        painter.setBrush(self.colour("paper") if hollow else colour)
        corners: dict[str, list[tuple[float, float]]] = {
            "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
            "diamond": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
            "star": _STAR,
            "end": [(-1, 0), (1, -1), (1, 1)],
        }
        if shape == "cross":
            painter.drawLine(box.topLeft(), box.bottomRight())
            painter.drawLine(box.topRight(), box.bottomLeft())
        elif shape in corners:
            painter.drawPolygon(QPolygonF([centre + QPointF(*corner) * radius for corner in corners[shape]]))
        else:
            painter.drawEllipse(box)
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
        """`anchor` is the point of the text, from (0, 0) at its top left, that lies at `at`."""
        if self.wordless or not self.area.adjusted(-300, -20, 300, 20).contains(at):
            return QRectF()
        face, metrics = _font(pixels, bold)
        room = min(width, self.area.width() - 4)
        lines, widths = zip(
            *(_fitted(line, pixels, bold, round(room)) for line in text.split("\n")), strict=True
        )
        size = max(widths), metrics.height() * len(lines)
        box = QRectF(at.x() - anchor[0] * size[0], at.y() - anchor[1] * size[1], *size)
        if crowding != "stay":
            box = self._free_place(
                box, (0, -1, 1, -2, 2, -3, 3, -4, 4) if crowding == "move" else (0,), metrics.height()
            )
            if box.isNull():
                return box
            self._taken.append(box.adjusted(-2, 1, 2, -1))
        if backed:
            self.painter.fillRect(box.adjusted(-2, 0, 2, 0), self.colour("paper", 0.8))
        self.painter.setFont(face)
        self.painter.setPen(self.colour(colour))
        for row, line in enumerate(lines):
            indent = (size[0] - widths[row]) * anchor[0]
            self.painter.drawText(
                box.topLeft() + QPointF(indent, metrics.ascent() + row * metrics.height()), line
            )
        self.texts.append(" ".join(lines))
        return box

    def _free_place(self, box: QRectF, shifts: tuple[int, ...], line: float) -> QRectF:
        area = self.area
        box.moveLeft(min(max(box.left(), area.left() + 2), area.right() - box.width() - 2))
        box.moveTop(min(max(box.top(), area.top()), area.bottom() - box.height()))
        for shift in shifts:
            tried = box.translated(0, shift * line)
            if area.contains(tried) and not any(tried.intersects(other) for other in self._taken):
                return tried
        return QRectF()

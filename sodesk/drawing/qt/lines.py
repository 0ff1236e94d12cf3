"""A plain text broken into lines, for a caption or a printed page."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from sodesk.drawing.fonts import font
from sodesk.drawing.theme import LIGHT, Colour
from sodesk.units import amounts_unbroken

_LEADING = 1.4
"""From one line to the next, as a multiple of the font's size."""


class Type(NamedTuple):
    """How a text is set."""

    pixels: int
    colour: Colour = "ink"
    bold: bool = False

    @property
    def line_height(self) -> float:
        return _LEADING * self.pixels

    def font(self) -> QFont:
        """Unhinted, so that its letters are evenly spaced at any scale."""
        result = QFont(font(self.pixels, self.bold))
        result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        result.setFeature(QFont.Tag("liga"), 0)  # or a search in a PDF would miss "payoff"
        return result

    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font())


class Lines:
    """A word that is wider than `width` is broken, so that nothing is lost."""

    def __init__(self, text: str, style: Type, width: float, *, to_right: bool = False) -> None:
        self.style = style
        self._layout = QTextLayout(amounts_unbroken(text).replace("\n", "\N{LINE SEPARATOR}"), style.font())
        option = QTextOption(Qt.AlignmentFlag.AlignRight if to_right else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        while text and (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
        self._layout.endLayout()
        self.count = self._layout.lineCount()
        self.height = self.count * style.line_height

    def paint(self, painter: QPainter, left: float, top: float, lines: slice = slice(None)) -> None:
        painter.setPen(QColor(LIGHT.colour(self.style.colour)))
        for row, number in enumerate(range(self.count)[lines]):
            line = self._layout.lineAt(number)
            baseline = top + row * self.style.line_height + self.style.pixels
            line.draw(painter, QPointF(left, baseline - line.ascent()))

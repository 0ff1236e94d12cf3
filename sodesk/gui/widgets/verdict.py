"""A page's answer: a headline in large type, over a smaller line that carries the figures."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QEnterEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.text import text_width
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.widgets.scale import HEADLINE, LONG_HEADLINE, TEXT, TIGHT
from sodesk.units import amounts_unbroken

_USUAL_HEIGHT = 76
"""Two lines of the headline, and two below it."""


class Verdict(QWidget):
    """So that the pictures below hold still as the text changes, it gives back no room until `start_afresh`."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = text_label(pixels=HEADLINE, bold=True)
        self.detail = text_label(pixels=TEXT, soft=True)
        for label in (self.headline, self.detail):
            label.setParent(self)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._text = ""
        self._is_fresh = True
        self._least_height = 0

    def keep_room(self) -> None:
        """For four lines, whether or not they are used."""
        self._least_height = _USUAL_HEIGHT
        self.setFixedHeight(_USUAL_HEIGHT)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        """The first line is the headline."""
        if text == self._text and not self._is_fresh:
            return
        self._text = text
        headline, _, detail = amounts_unbroken(text).partition("\n")
        self._let_select(self.underMouse())
        self.headline.setText(headline)
        self.detail.setText(detail)
        self._fit()
        self._is_fresh = False

    def start_afresh(self) -> None:
        """The next text is about something else, and takes only the room that it needs."""
        self._is_fresh = True

    def _fit(self) -> None:
        width = self.width()
        is_long = text_width(self.headline.text(), HEADLINE, bold=True) >= width
        if is_long or self._is_fresh:
            self.headline.setFont(font(LONG_HEADLINE if is_long else HEADLINE, bold=True))
        top = self.headline.heightForWidth(width)
        below = self.detail.heightForWidth(width) if self.detail.text() else 0
        self.headline.setGeometry(0, 0, width, top)
        self.detail.setGeometry(0, top + TIGHT, width, below)
        self.setFixedHeight(max(top + TIGHT + below, self._least_height if self._is_fresh else self.height()))

    def _let_select(self, is_selectable: bool) -> None:
        """Only under the pointer, since a label that can be selected is three times as slow to change."""
        flags = Qt.TextInteractionFlag
        for label in (self.headline, self.detail):
            label.setTextInteractionFlags(
                flags.TextSelectableByMouse if is_selectable else flags.NoTextInteraction
            )

    def enterEvent(self, event: QEnterEvent) -> None:
        self._let_select(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._is_fresh = True
            self.setText(self._text)

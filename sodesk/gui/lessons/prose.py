"""Widgets that show prose, formulas and all."""

import math

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPainter,
    QPaintEvent,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.prose import Prose
from sodesk.drawing.qt.prose import prose_document, set_prose, space_out
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, TIGHT, WIDE

SPACING = GAP + TIGHT
_TEXT_PIXELS = (18, 17, 16, 15, 14)
"""A text takes the largest of these in which it fits. It scrolls if it fits in none."""
_LEADING = 2.5
"""Pixels between lines."""


class ProseLabel(QWidget):
    """A label that wraps."""

    def __init__(self, bold: bool = False) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._document = prose_document()
        self._document.setParent(self)
        self._document.setDocumentMargin(0)
        self._document.setDefaultFont(font(LARGE_TEXT, bold))
        self._prose = Prose()

    def text(self) -> str:
        return str(self._prose)

    def show_prose(self, prose: Prose) -> None:
        if prose != self._prose:
            self._prose = prose
            set_prose(self._document, prose)
            self.setAccessibleName(self.text())
            self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        self._document.setTextWidth(width)
        return math.ceil(self._document.size().height())

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._document.setTextWidth(self.width())
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = self.palette()
        with QPainter(self) as painter:
            self._document.documentLayout().draw(painter, context)


def _fill(document: QTextDocument, prose: Prose) -> None:
    set_prose(document, prose)
    space_out(document, SPACING, _LEADING)


class FittedText(Notes):
    """It is as tall as its text, in the largest type that fits in the room it is given."""

    def __init__(self) -> None:
        super().__init__()
        self._prose = Prose()
        self._trial = self._new_document()
        """Sizes are tried on a copy, since a scroll bar that came and went would change the width."""
        self.setDocument(self._new_document())

    def _new_document(self) -> QTextDocument:
        document = prose_document()
        document.setParent(self)
        document.setDefaultFont(font(_TEXT_PIXELS[0]))
        document.setDocumentMargin(1)
        document.setIndentWidth(WIDE + GAP)
        document.setUndoRedoEnabled(False)
        return document

    def show_prose(self, prose: Prose) -> None:
        if prose != self._prose:
            self._prose = prose
            _fill(self.document(), prose)
            _fill(self._trial, prose)
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def fit(self, width: int, room: int) -> None:
        self._trial.setTextWidth(width)
        for pixels in _TEXT_PIXELS:
            self._trial.setDefaultFont(font(pixels))
            height = math.ceil(self._trial.size().height()) + GAP
            if height <= room:
                break
        self.document().setDefaultFont(self._trial.defaultFont())
        self.setMaximumHeight(height)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if height <= room else policy.ScrollBarAsNeeded
        )

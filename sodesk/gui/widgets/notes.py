"""A view of a user's Markdown."""

from PySide6.QtCore import QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextBrowser

from sodesk.drawing.qt.markdown import set_markdown


def space_out(document: QTextDocument) -> None:
    """Markdown's paragraphs come with no room between them."""
    cursor = QTextCursor(document)
    spaced = QTextBlockFormat()
    spaced.setBottomMargin(7)
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeBlockFormat(spaced)


class Notes(QTextBrowser):
    """Markdown, with no HTML in it, that loads nothing and opens nothing."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Notes")
        self.setFrameShape(self.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self._markdown = ""

    def show_markdown(self, text: str) -> None:
        if text != self._markdown:
            self._markdown = text
            set_markdown(self.document(), text)
            space_out(self.document())
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def loadResource(self, kind: int, name: QUrl | str) -> None:
        return None


class WholeNotes(Notes):
    """As tall as its text, for a panel that scrolls as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(round(size.height()))

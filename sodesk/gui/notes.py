"""A user's Markdown, shown safely."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QTextBrowser,
)


def set_markdown(document: QTextDocument, text: str) -> None:
    """With no HTML in it. Without its "!", an image is only a link, and so loads nothing."""
    features = QTextDocument.MarkdownFeature
    document.setMarkdown(
        text.replace("![", "!\u200b["), features.MarkdownDialectGitHub | features.MarkdownNoHTML
    )


def space_out(document: QTextDocument) -> None:
    """Markdown's paragraphs come with no room between them."""
    cursor, spaced = QTextCursor(document), QTextBlockFormat()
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

"""The passing note that names what was just observed, and offers to undo it."""

import re

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QEnterEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.layout import button, row, text_label
from sodesk.gui.workspace.document import Document

SECONDS = 6
_MARGIN = 6
_WIDTH = 256
"""Pixels, to fit within the column of settings."""
_LONG_PIECE = re.compile(r"\w{7,15}_(?=\w{6})|\w{16}(?=\w{2})")
"""Of a name, as much as surely fits on a line. Qt breaks a line only at a space, and one of no width will do."""


class UndoNote(QWidget):
    """It lies over its holder's lower right corner, clear of the pictures, in no layout, and takes no focus.

    It goes as soon as the history moves, so the step that its button undoes is always the one that it names.
    """

    def __init__(self, holder: QWidget, document: Document) -> None:
        super().__init__(holder)
        self._holder = holder
        self.setFont(font())  # not the large type of a slide
        self.text = text_label()
        self.text.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.text.setAutoFillBackground(True)  # or each new text would have all that lies beneath painted
        self.undo = button("Undo", document.history.undo)
        self.undo.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row((self.text, 1), self.undo)
        layout.setContentsMargins(12, 4, 5, 4)
        self.setLayout(layout)
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self.hide)
        document.history.indexChanged.connect(self._expire)
        document.observed.connect(self._say)
        self.hide()

    def _expire(self) -> None:
        """In the next turn of the event loop, unless the step was another observation, which keeps it in place."""
        self.timer.start(0)

    def _say(self, sentence: str) -> None:
        self.text.setText(_LONG_PIECE.sub("\\g<0>\N{ZERO WIDTH SPACE}", sentence))
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        self.move(
            self._holder.width() - self.width() - _MARGIN, self._holder.height() - self.height() - _MARGIN
        )
        self.raise_()
        self.show()
        self.timer.start(1000 * SECONDS)

    def enterEvent(self, event: QEnterEvent) -> None:
        """It waits for a pointer that has come for its button."""
        self.timer.stop()

    def leaveEvent(self, event: QEvent) -> None:
        self.timer.start(1000 * SECONDS)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent))
            painter.setBrush(QColor(theme.panel))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

"""The passing note that names what was just observed, and offers to undo it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QColor, QEnterEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sodesk.gui.document import Document
from sodesk.gui.layout import button, row, text_label
from sodesk.pictures.canvas import theme_of

SECONDS = 6
_MARGIN = 8


class UndoNote(QWidget):
    """It lies over the top of the pictures, in no layout, and takes no focus.

    It goes as soon as the history moves, so the step that its button undoes is always the one that it names.
    """

    def __init__(
        self, parent: QWidget, document: Document, pictures: Callable[[], Sequence[QWidget]]
    ) -> None:
        super().__init__(parent)
        self._stage = parent
        self._pictures = pictures
        self.text = text_label()
        self.undo = button("Undo", document.history.undo)
        self.undo.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row((self.text, 1), self.undo)
        layout.setContentsMargins(12, 4, 5, 4)
        self.setLayout(layout)
        self.timer = QTimer(self, interval=1000 * SECONDS, singleShot=True)
        self.timer.timeout.connect(self.hide)
        document.history.indexChanged.connect(self.hide)
        document.observed.connect(self._say)
        self.hide()

    def _say(self, sentence: str) -> None:
        self.text.setText(sentence)
        stage = self._stage
        one_line = self.text.fontMetrics().horizontalAdvance(sentence) + self.undo.sizeHint().width() + 32
        width = min(one_line, stage.width() - 2 * _MARGIN)
        tops = [picture.mapTo(stage, QPoint()).y() for picture in self._pictures()]
        top = min(tops, default=stage.height() // 2)
        self.setGeometry(stage.width() - width - _MARGIN, top, width, self.heightForWidth(width))
        self.raise_()
        self.show()
        self.timer.start()

    def enterEvent(self, event: QEnterEvent) -> None:
        """It waits for a pointer that has come for its button."""
        self.timer.stop()

    def leaveEvent(self, event: QEvent) -> None:
        self.timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent))
            painter.setBrush(QColor(theme.panel))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

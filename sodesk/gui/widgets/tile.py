"""A large button whose text wraps."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QLayout

from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.scale import GAP, RADIUS, TIGHT, WIDE


class Tile(QAbstractButton):
    """A rounded frame round the labels in `content`."""

    def __init__(self, name: str, content: QLayout, action: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        content.setContentsMargins(WIDE, GAP + TIGHT, WIDE, GAP + TIGHT)
        self.setLayout(content)
        self._content = content
        self.clicked.connect(lambda: action())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        outline = theme.accent if self.hasFocus() or self.underMouse() else theme.rule
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(outline), 2 if self.hasFocus() else 1))
            painter.setBrush(QColor(theme.panel if self.isDown() else theme.paper))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(1.5, 1.5, -1.5, -1.5), RADIUS, RADIUS)

"""A holder that keeps a widget's changes of layout from reaching the whole window."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QWidget


class Frame(QWidget):
    """Qt lays out every ancestor of a label whose text changes. Here that stops, unless the least size has changed."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self._least = content.minimumSizeHint()
        content.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return self._least

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._content.resize(self.size())
        elif event.type() == QEvent.Type.LayoutRequest and self._content.minimumSizeHint() != self._least:
            self._least = self._content.minimumSizeHint()
            self.updateGeometry()
        return super().event(event)

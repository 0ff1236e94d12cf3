"""The view under a canvas, on which its axes and marks paint themselves."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from sodesk.drawing.theme import Theme


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """A PlotWidget would bring eighty widgets of menus that are never shown."""

    resized = Signal()

    def __init__(self, parent: QWidget, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._paint = paint
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # one colour is quicker to fill than to copy
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)

    def restyle(self, theme: Theme) -> None:
        self.setBackground(theme.paper)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """pyqtgraph would resize its empty scene too, which has the whole picture painted twice more."""
        self.resized.emit()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        self._paint(painter)

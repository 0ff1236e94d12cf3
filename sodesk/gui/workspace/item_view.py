"""The selected item's workspace alone. The main window and a lesson's slide each have one."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QApplication, QStackedWidget

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import ItemWidgets, Workspace


class ItemView(QStackedWidget):
    """Workspaces are made when first needed, and only the one in view is refreshed.

    `widgets_of` gives those of a section.
    """

    drawn = Signal()

    def __init__(self, widgets_of: Callable[[str], ItemWidgets], document: Document) -> None:
        super().__init__()
        self.document = document
        self.worker = Worker(self)
        self._widgets_of = widgets_of
        self._made: dict[str, Workspace] = {}
        self.document.slid.connect(self.refresh)

    @property
    def workspace(self) -> Workspace:
        return self.workspace_of(self.document.section)

    def workspace_of(self, section: str) -> Workspace:
        if section not in self._made:
            made = self._widgets_of(section).workspace(self.document, self.worker)
            made.drawn.connect(self.drawn)
            self.addWidget(made)
            self._made[section] = made
        return self._made[section]

    def minimumSizeHint(self) -> QSize:
        """Of the workspace in view alone. One that is built ahead counts all its parts, and would squeeze the panel."""
        current = self.currentWidget()
        return current.minimumSizeHint() if current else QSize(0, 0)

    def refresh(self, glide: bool = False) -> None:
        if glide or not QApplication.mouseButtons():
            self.worker.cancel()
        else:
            self.worker.move_on()
        self.setCurrentWidget(self.workspace)
        for each in self._made.values():
            each.setEnabled(each is self.workspace)
        self.workspace.refresh(glide)

    def canvases(self) -> list[Canvas]:
        return [
            canvas
            for canvas in self.workspace.findChildren(Canvas)
            if canvas.isVisibleTo(self) and canvas.scene
        ]

"""The selected item's workspace alone. The main window and a lesson's slide each have one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QStackedWidget

from sodesk.drawing.qt.canvas import Canvas
from sodesk.files.scenarios import Source
from sodesk.gui.shell.registry import OVERVIEW, SECTIONS, Entry
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.jobs import Worker
from sodesk.gui.workspace.workspace import Workspace
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState


class ItemView(QStackedWidget):
    """Workspaces are made when first needed, and only the one in view is refreshed."""

    drawn = Signal()

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.document, self.worker = document or Document(self), Worker(self)
        self._made: dict[Entry, Workspace] = {}
        if document is None:
            self.document.changed.connect(self.refresh)

    @property
    def entry(self) -> Entry:
        return SECTIONS.get(self.document.section, OVERVIEW)

    @property
    def workspace(self) -> Workspace:
        if self.entry not in self._made:
            self.addWidget(made := self.entry.workspace(self.document, self.worker))
            made.drawn.connect(self.drawn)
            self._made[self.entry] = made
        return self._made[self.entry]

    def refresh(self, glide: bool = False) -> None:
        if glide or not QApplication.mouseButtons():
            self.worker.cancel()
        else:
            self.worker.move_on()
        self.setCurrentWidget(self.workspace)
        for each in self._made.values():
            each.setEnabled(each is self.workspace)
        self.workspace.refresh(glide)

    def set(self, scenario: Scenario, view: ViewState) -> None:
        """For a stage with a document of its own."""
        self.document.open(Source(scenario, view))

    def canvases(self) -> list[Canvas]:
        return [
            canvas
            for canvas in self.workspace.findChildren(Canvas)
            if canvas.isVisibleTo(self) and canvas.scene
        ]

"""The open scenario: its outline on the left, one workspace in the middle, its settings on the right."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QSplitter, QStackedWidget

from sodesk.gui.beliefs.create import NewBeliefDialog
from sodesk.gui.document import Document
from sodesk.gui.jobs import Jobs
from sodesk.gui.outline import Outline
from sodesk.gui.registry import OVERVIEW, SECTIONS, Entry
from sodesk.gui.widgets import button, column, holding
from sodesk.gui.workspace import Panel, Workspace


class Desk(QSplitter):
    """Workspaces are made when first needed, and only the one in view is refreshed."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.jobs, self.outline = document, Jobs(self), Outline(document)
        self._pages: dict[Entry, tuple[Workspace, Panel, QScrollArea]] = {}
        self._workspaces, self._panels = QStackedWidget(), QStackedWidget()
        self.new_belief = button("New belief…", lambda: NewBeliefDialog(self, document).open())
        left = column((self.outline, 1), self.new_belief)
        left.setContentsMargins(6, 6, 4, 8)
        for widget in (holding(left), self._workspaces, self._panels):
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setCollapsible(1, False)
        self.setSizes([150, 860, 270])

    def _page(self) -> tuple[Workspace, Panel, QScrollArea]:
        entry = SECTIONS.get(self.document.section, OVERVIEW)
        if entry not in self._pages:
            workspace = entry.workspace(self.document, self.jobs)
            panel = entry.panel(workspace)
            scroller = QScrollArea(widgetResizable=True)
            scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            scroller.setFrameShape(scroller.Shape.NoFrame)
            scroller.setWidget(panel)
            self._workspaces.addWidget(workspace)
            self._panels.addWidget(scroller)
            self._pages[entry] = workspace, panel, scroller
        return self._pages[entry]

    @property
    def workspace(self) -> Workspace:
        return self._page()[0]

    @property
    def panel(self) -> Panel:
        return self._page()[1]

    def refresh(self, glide: bool = False) -> None:
        self.jobs.cancel()
        workspace, panel, scroller = self._page()
        self._workspaces.setCurrentWidget(workspace)
        self._panels.setCurrentWidget(scroller)
        if not self.document.is_previewing:
            self.outline.refresh()
        panel.refresh()
        workspace.refresh(glide)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            QTimer.singleShot(0, self, self.refresh)  # once the children have the new palette too
        super().changeEvent(event)

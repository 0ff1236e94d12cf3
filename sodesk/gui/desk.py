"""The open scenario: its outline on the left, one workspace in the middle, its settings on the right."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QScrollArea, QSizePolicy, QSplitter, QStackedWidget

from sodesk.gui.document import Document
from sodesk.gui.jobs import Jobs
from sodesk.gui.outline import Outline
from sodesk.gui.registry import OVERVIEW, SECTIONS, Entry
from sodesk.gui.widgets import Notes, column, holding
from sodesk.gui.workspace import Panel, Workspace


class _Settings(QScrollArea):
    """As tall as its panel, where there is room. The note takes the rest."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(panel)
        self._panel = panel

    def sizeHint(self) -> QSize:
        height = (
            self._panel.heightForWidth(self.width())
            if self._panel.hasHeightForWidth()
            else self._panel.sizeHint().height()
        )
        return QSize(270, height)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class Desk(QSplitter):
    """Workspaces are made when first needed, and only the one in view is refreshed."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.jobs, self.outline = document, Jobs(self), Outline(document)
        self._pages: dict[Entry, tuple[Workspace, Panel, QScrollArea]] = {}
        self._workspaces, self.note = QStackedWidget(), Notes()
        self.note.setMinimumHeight(130)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.note.document().setDocumentMargin(10)
        self._panels = column((self.note, 1), None)
        self._panels.setStretch(1, 0)
        self.progress = QProgressBar(self._workspaces, textVisible=False)
        self.progress.setAccessibleName("Still working")
        self.progress.hide()
        self.jobs.progressed.connect(self._show_progress)
        self.new = QPushButton("New", autoDefault=False)
        left = column((self.outline, 1), self.new)
        left.setContentsMargins(6, 6, 4, 8)
        for widget in (holding(left), self._workspaces, holding(self._panels)):
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setCollapsible(1, False)
        self.setSizes([150, 860, 270])

    def _show_progress(self, share: float) -> None:
        """It lies over the workspace's lower margin, so that nothing moves when it appears."""
        self.progress.setVisible(share >= 0)
        if share >= 0:
            self.progress.setGeometry(0, self._workspaces.height() - 6, self._workspaces.width(), 6)
            self.progress.setMaximum(100 * bool(share))
            self.progress.setValue(round(100 * share))
            self.progress.raise_()

    def _page(self) -> tuple[Workspace, Panel, QScrollArea]:
        entry = SECTIONS.get(self.document.section, OVERVIEW)
        if entry not in self._pages:
            workspace = entry.workspace(self.document, self.jobs)
            panel = entry.panel(workspace)
            scroller = _Settings(panel)
            self._workspaces.addWidget(workspace)
            self._panels.insertWidget(0, scroller)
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
        if not self.document.is_previewing:
            for _, _, other in sorted(self._pages.values(), key=lambda page: page[2] is scroller):
                other.setVisible(other is scroller)
            self.outline.refresh()
            scenario, (section, name) = self.document.scenario, self.document.path
            note = (scenario.section(section)[name].note or scenario.notes) if section else ""
            self.note.show_markdown(note)
            self.note.setVisible(bool(note))
        panel.refresh()
        workspace.refresh(glide)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            QTimer.singleShot(0, self, self.refresh)  # once the children have the new palette too
        super().changeEvent(event)

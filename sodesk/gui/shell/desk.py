"""The open scenario: its outline on the left, one workspace in the middle, its settings on the right."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QScrollArea, QSizePolicy, QSplitter

from sodesk.gui.shell.outline import Outline
from sodesk.gui.shell.registry import Entry
from sodesk.gui.widgets.layout import column, holding
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.pin import Pin
from sodesk.gui.workspace.stage import ItemView
from sodesk.gui.workspace.workspace import Panel, Workspace


class _Settings(QScrollArea):
    """As tall as its panel, where there is room. The note takes the rest."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(panel)
        self.panel = panel

    def sizeHint(self) -> QSize:
        height = (
            self.panel.heightForWidth(self.width())
            if self.panel.hasHeightForWidth()
            else self.panel.sizeHint().height()
        )
        return QSize(270, height)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class ScenarioView(QSplitter):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.stage, self.outline, self.note = (
            document,
            ItemView(document),
            Outline(document),
            Notes(),
        )
        self.worker, self.pin = self.stage.worker, Pin(self.stage)
        self._settings: dict[Entry, _Settings] = {}
        self.note.setMinimumHeight(130)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.note.document().setDocumentMargin(10)
        self._right = column((self.note, 1), None)
        self._right.setStretch(1, 0)
        self.progress = QProgressBar(self.stage, textVisible=False)
        self.progress.setAccessibleName("Still working")
        self.progress.hide()
        self.worker.progressed.connect(self._show_progress)
        self.new = QPushButton("New", autoDefault=False)
        left = column((self.outline, 1), self.new)
        left.setContentsMargins(6, 6, 4, 8)
        for widget in (holding(left), self.stage, holding(self._right)):
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setCollapsible(1, False)
        self.setSizes([150, 860, 270])

    def _show_progress(self, share: float) -> None:
        """It lies over the workspace's lower margin, so that nothing moves when it appears."""
        self.progress.setVisible(share >= 0)
        if share >= 0:
            self.progress.setGeometry(0, self.stage.height() - 6, self.stage.width(), 6)
            self.progress.setMaximum(100 * bool(share))
            self.progress.setValue(round(100 * share))
            self.progress.raise_()

    @property
    def workspace(self) -> Workspace:
        return self.stage.workspace

    @property
    def panel(self) -> Panel:
        if (entry := self.stage.entry) not in self._settings:
            self._settings[entry] = _Settings(entry.panel(self.workspace))
            self._right.insertWidget(0, self._settings[entry])
        return self._settings[entry].panel

    def refresh(self, glide: bool = False) -> None:
        panel = self.panel
        if not self.document.is_previewing:
            for settings in sorted(self._settings.values(), key=lambda settings: settings.panel is panel):
                settings.setVisible(settings.panel is panel)
            self.outline.refresh()
            scenario, (section, name) = self.document.scenario, self.document.path
            note = (scenario.section(section)[name].note or scenario.notes) if section else ""
            self.note.show_markdown(note)
            self.note.setVisible(bool(note))
        panel.refresh()
        self.stage.refresh(glide)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            QTimer.singleShot(0, self, self.refresh)  # once the children have the new palette too
        super().changeEvent(event)

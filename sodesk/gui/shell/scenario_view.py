"""The open scenario: its outline on the left, one workspace in the middle, its settings on the right."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QSplitter

from sodesk.gui.shell.outline import Outline
from sodesk.gui.shell.sections import widgets_of
from sodesk.gui.widgets.layout import column, holding
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.pin import Pin
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.gui.workspace.workspace import Panel, Workspace

_SETTINGS_WIDTH = 270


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
        if self.panel.hasHeightForWidth():
            return QSize(_SETTINGS_WIDTH, self.panel.heightForWidth(self.width()))
        return QSize(_SETTINGS_WIDTH, self.panel.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class ScenarioView(QSplitter):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.item_view = ItemView(widgets_of, document)
        self.outline = Outline(document)
        self.note = Notes()
        self.worker = self.item_view.worker
        self.worker.finished.connect(self._find_faults)
        self.pin = Pin(self.item_view)
        self._settings: dict[str, _Settings] = {}
        self.note.setMinimumHeight(130)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.note.document().setDocumentMargin(10)
        self._right = column((self.note, 1), None)
        self._right.setStretch(1, 0)
        self.progress = ProgressLine(self.item_view, self.worker, document.checker, self.outline.worker)
        left = column(self.outline.filter, (self.outline, 1))
        left.setContentsMargins(8, 8, 6, 8)
        for widget in (holding(left), self.item_view, holding(self._right)):
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setCollapsible(1, False)
        self.setSizes([176, 834, _SETTINGS_WIDTH])

    @property
    def workspace(self) -> Workspace:
        return self.item_view.workspace

    @property
    def panel(self) -> Panel:
        section = self.document.section
        if section not in self._settings:
            self._settings[section] = _Settings(widgets_of(section).panel(self.workspace))
            self._right.insertWidget(0, self._settings[section])
        return self._settings[section].panel

    def refresh(self, glide: bool = False) -> None:
        panel = self.panel
        if not self.document.is_previewing:
            self._show_panel(panel)
            self.outline.refresh()
            self._show_note()
        panel.refresh()
        self.item_view.refresh(glide)
        self._find_faults()

    def _show_panel(self, panel: Panel) -> None:
        """The others are hidden first, so that the column never has to hold two."""
        for settings in sorted(self._settings.values(), key=lambda settings: settings.panel is panel):
            settings.setVisible(settings.panel is panel)

    def _show_note(self) -> None:
        scenario = self.document.scenario
        section, name = self.document.path
        note = (scenario.section(section)[name].note or scenario.notes) if section else ""
        self.note.show_markdown(note)
        self.note.setVisible(bool(note))

    def _find_faults(self) -> None:
        """The selected item is checked after its page is made, so that it is not compiled twice at once."""
        if not self.document.is_previewing:
            self.outline.find_faults(leave_out=self.document.view.selected if self.worker.busy else None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            QTimer.singleShot(0, self, self.refresh)  # once the children have the new palette too
        super().changeEvent(event)

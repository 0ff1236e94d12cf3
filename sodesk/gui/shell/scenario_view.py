"""The open scenario: its outline on the left, one workspace in the middle, its settings on the right."""

from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from sodesk.files.scenarios import Source
from sodesk.gui.kinds import widgets_of
from sodesk.gui.shell.outline import Outline
from sodesk.gui.shell.sections import load_code_for, sections_in
from sodesk.gui.widgets.frame import Frame
from sodesk.gui.widgets.layout import column, holding
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.pin import Pin
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.gui.workspace.worker import Worker, patience
from sodesk.gui.workspace.workspace import Panel, Workspace

_SETTINGS_WIDTH = 270


class _Settings(QScrollArea):
    """A panel that scrolls where there is no room for it. Its bar keeps its place even when unseen, so nothing shifts."""

    def __init__(self, panel: Panel, parent: QWidget) -> None:
        """It has its parent from the start, since each change of parent styles all of the panel again."""
        super().__init__(parent, widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda low, high: bar.setEnabled(high > low))
        self.setWidget(panel)
        self.panel = panel


class ScenarioView(QSplitter):
    manual_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.item_view = ItemView(widgets_of, document)
        self.outline = Outline(document)
        self.worker = self.item_view.worker
        self.worker.finished.connect(self._find_faults)
        self.pin = Pin(self.item_view)
        self._settings: dict[str, _Settings] = {}
        self._made_panels: dict[str, Panel] = {}
        self._steps_taken = Counter[str]()
        self._loader = Worker(self)
        document.expecting.connect(self._get_ready_for)
        self._right = column()
        self._panels = holding(self._right)
        self.progress = ProgressLine(self.item_view, self.worker, document.checker, self.outline.worker)
        left = column(self.outline.filter, (self.outline, 1))
        left.setContentsMargins(8, 8, 6, 8)
        for widget in (holding(left), Frame(self.item_view), self._panels):
            self.addWidget(widget)
        self.item_view.drawn.connect(lambda: self._panels.setVisible(self.workspace.has_panel))
        self.setStretchFactor(1, 1)
        self.setCollapsible(1, False)
        self.setSizes([176, 834, _SETTINGS_WIDTH])

    @property
    def workspace(self) -> Workspace:
        return self.item_view.workspace

    @property
    def panel(self) -> Panel:
        return self._panel_of(self.document.section)

    def _loose_panel_of(self, section: str) -> Panel:
        """It may not be in the window yet."""
        if section not in self._made_panels:
            panel = widgets_of(section).panel(self.item_view.workspace_of(section))
            panel.manual_wanted.connect(self.manual_wanted)
            self._made_panels[section] = panel
        return self._made_panels[section]

    def _panel_of(self, section: str) -> Panel:
        if section not in self._settings:
            self._settings[section] = _Settings(self._loose_panel_of(section), self._panels)
            self._settings[section].hide()
            self._right.insertWidget(0, self._settings[section])
        return self._settings[section].panel

    def build_ahead(self, source: Source) -> bool:
        """Make some more of the widgets for a scenario's kinds of item, if any lacks them. False if none does."""
        selected = source.scenario.section_of(source.view.selected)
        return any(
            self._build_some(section, source.view.settings if section == selected else {})
            for section in sections_in(source.scenario)
        )

    def _build_some(self, section: str, view: Mapping[str, object]) -> bool:
        """Take the next step in making a kind's widgets. False if it has them all.

        Together the steps take up to 60 ms, and the first has the window painted again.
        """
        if section in self._settings:
            return False
        steps: list[Callable[[], object]] = [
            lambda: self.item_view.workspace_of(section),
            lambda: self.item_view.workspace_of(section).build_ahead(view),
            lambda: self._loose_panel_of(section),
            lambda: self._panel_of(section),
        ]
        steps[self._steps_taken[section]]()
        self._steps_taken[section] += 1
        return True

    def _get_ready_for(self, section: str) -> None:
        """Load a kind's code and make its widgets, while the user fills in a dialog."""

        def build(loaded: Future[None]) -> None:
            loaded.result()
            if self._build_some(section, {}):
                self._get_ready_for(section)

        self._loader.start(partial(load_code_for, [section]), build)

    def refresh(self, glide: bool = False) -> None:
        patience.begin()
        panel = self.panel
        if not self.document.is_previewing:
            self._show_panel(panel)
            self.outline.refresh()
        panel.refresh()
        self.item_view.refresh(glide)
        self._find_faults()

    def _show_panel(self, panel: Panel) -> None:
        """The others are hidden first, so that the column never has to hold two."""
        for settings in sorted(self._settings.values(), key=lambda settings: settings.panel is panel):
            settings.setVisible(settings.panel is panel)

    def _find_faults(self) -> None:
        """The selected item is checked after its page is made, so that it is not compiled twice at once."""
        if not self.document.is_previewing:
            self.outline.find_faults(leave_out=self.document.view.selected if self.worker.busy else None)

    def begin_renaming(self) -> None:
        self.workspace.bring_panel()
        self.panel.name.setFocus()
        self.panel.name.selectAll()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            QTimer.singleShot(0, self, self.refresh)  # once the children have the new palette too
        super().changeEvent(event)

"""The list of the scenario's items, with a mark on each that a fault blocks."""

from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.shell.sections import SECTIONS
from sodesk.gui.widgets.layout import as_tip
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario.check import faults_by_address
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario

_ADDRESS = Qt.ItemDataRole.UserRole


class _Row(NamedTuple):
    text: str
    address: str | None
    """None for a heading."""
    fault: str


class Outline(QListWidget):
    """Faults are found on a worker. Until it is done, each item keeps the mark that it had."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Outline")
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(2)
        self.viewport().setAutoFillBackground(False)
        self.worker = Worker(self)
        self._document = document
        self._shown: object = None
        self._faults: dict[str, str] = {}
        self._token = document.token
        self._checked: Scenario | None = None
        self._left_out: str | None = None
        self.currentItemChanged.connect(self._select)

    def _select(self, item: QListWidgetItem | None) -> None:
        if item:
            self._document.select(item.data(_ADDRESS))

    def offer(self, rename: QAction, delete: QAction) -> None:
        """Put these in the context menu, and on F2 and Delete (Backspace on a Mac) while the list has the focus."""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions([rename, delete])
        for action, key in ((rename, "F2"), (delete, "Delete"), (delete, "Backspace")):
            QShortcut(QKeySequence(key), self, action.trigger).setContext(Qt.ShortcutContext.WidgetShortcut)

    def find_faults(self, leave_out: str | None = None) -> None:
        """`leave_out` is the address of an item that another worker is still compiling."""
        scenario = self._document.committed
        if scenario is self._checked and self._left_out in (None, leave_out):
            return
        self._checked = scenario
        self._left_out = leave_out
        self.worker.start(partial(faults_by_address, scenario, leave_out), self._take_faults)

    def _take_faults(self, outcome: Future[dict[str, Fault | None]]) -> None:
        if self._checked is self._document.committed:
            self._faults |= {address: str(fault or "") for address, fault in outcome.result().items()}
            self.refresh()

    def _rows(self) -> list[_Row]:
        rows = [_Row("Scenario", "", self._faults.get("", ""))]
        for section, listed in SECTIONS.items():
            names = self._document.committed.section(section)
            if names:
                rows.append(_Row(listed.heading.upper(), None, ""))
            for name in names:
                address = f"{section}.{name}"
                rows.append(_Row(f"  {name}", address, self._faults.get(address, "")))
        return rows

    def _add(self, row: _Row) -> None:
        item = QListWidgetItem(f"{row.text}  ⚠" if row.fault else row.text, self)
        item.setData(_ADDRESS, row.address)
        if row.address is None:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            item.setFont(font(11, True))
        elif row.fault:
            item.setForeground(QColor(theme_of(self).fault))
            item.setToolTip(as_tip(row.fault))

    def refresh(self) -> None:
        document = self._document
        if self._token != document.token:
            self._token = document.token
            self._faults = {}
            self._checked = None
        rows = self._rows()
        with QSignalBlocker(self):
            if self._shown != (rows, theme_of(self)):
                self._shown = rows, theme_of(self)
                self.clear()
                for row in rows:
                    self._add(row)
            addresses = [row.address for row in rows]
            selected = document.view.selected
            self.setCurrentRow(addresses.index(selected) if selected in addresses else 0)

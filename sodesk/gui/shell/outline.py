"""The list of the scenario's items, with a mark on each that a fault blocks."""

from concurrent.futures import Future
from functools import partial
from operator import is_

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QFocusEvent, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QToolTip, QWidget

from sodesk.gui.shell.outline_rows import Row, RowPainter, fold_handle, matching_rows, nested_rows
from sodesk.gui.shell.sections import SECTIONS
from sodesk.gui.widgets.layout import as_tip
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario.check import faults_by_address
from sodesk.scenario.models import Scenario
from sodesk.scenario.references import ItemPath, holders_of_beliefs
from sodesk.scenario.trees.names import fault_text
from sodesk.words import counted

_MOST_UNFILTERED = 15
"""A scenario with more items than this gets the filter."""
_Command = QItemSelectionModel.SelectionFlag


def _fault_texts(scenario: Scenario, leave_out: str | None) -> dict[str, str]:
    found = faults_by_address(scenario, leave_out)
    return {address: fault_text(scenario, fault) if fault else "" for address, fault in found.items()}


class Outline(QListWidget):
    """Faults are found on a worker. Until it is done, each item keeps the mark that it had."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("outline")
        self.setAccessibleName("Items")
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setUniformItemSizes(True)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.worker = Worker(self)
        self.filter = self._make_filter()
        """For the holder of the list to place."""
        self._document = document
        self._painter = RowPainter(self)
        self.setItemDelegate(self._painter)
        self._row_of: dict[str | None, int] = {}
        self._unfolded: set[str] = set()
        self._described: set[str] = set()
        self._holders: dict[str, str] = {}
        self._users: list[object] = []
        """The sections from which `_holders` was worked out."""
        self._listed: object = None
        """All that the rows depend on."""
        self._followed: str | None = None
        """The address that was last brought into view."""
        self._token = document.token
        self._checked: Scenario | None = None
        self._left_out: str | None = None
        self.currentRowChanged.connect(self._select)

    def _make_filter(self) -> QLineEdit:
        field = QLineEdit(placeholderText="Filter by name")
        field.setAccessibleName("Filter the items")
        field.hide()
        field.textChanged.connect(lambda: self.refresh())
        for key, action in (("Esc", field.clear), ("Down", self._go_to_first)):
            QShortcut(QKeySequence(key), field, action).setContext(Qt.ShortcutContext.WidgetShortcut)
        field.returnPressed.connect(self._go_to_first)
        return field

    @property
    def rows(self) -> list[Row]:
        return list(self._painter.rows)

    def fault_at(self, address: str) -> str:
        return self._painter.faults.get(address, "")

    def offer(self, rename: QAction, duplicate: QAction, delete: QAction) -> None:
        """Put these in the context menu, and on F2 and Delete (Backspace on a Mac) while the list has the focus."""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions([rename, duplicate, delete])
        for action, key in ((rename, "F2"), (delete, "Delete"), (delete, "Backspace")):
            QShortcut(QKeySequence(key), self, action.trigger).setContext(Qt.ShortcutContext.WidgetShortcut)

    # The selection.

    def _select(self, index: int) -> None:
        address = self._painter.rows[index].address if index >= 0 else None
        if address is not None:
            self._followed = address
            self._document.select(address)

    def _go_to_first(self) -> None:
        self.setCurrentRow(
            next((i for i, row in enumerate(self.rows) if row.address), -1), _Command.ClearAndSelect
        )
        self.setFocus()

    def _highlighted(self) -> list[str]:
        indexes = sorted(index.row() for index in self.selectedIndexes())
        return [address for index in indexes if (address := self._painter.rows[index].address)]

    def chosen(self) -> list[ItemPath]:
        """What a command acts on: the highlighted items, or else the one on show."""
        parts = (address.partition(".") for address in self._highlighted() or [self._document.view.selected])
        return [(section, name) for section, _, name in parts if section in SECTIONS]

    def highlight(self, addresses: list[str]) -> None:
        """As well as the item on show."""
        with QSignalBlocker(self):
            self.selectionModel().select(self._ranges_of(addresses), _Command.Select)

    def _ranges_of(self, addresses: list[str]) -> QItemSelection:
        """Neighbours share a range: Qt compares every range with every other."""
        indexes = {self._row_of[address] for address in addresses if address in self._row_of}
        firsts = sorted(index for index in indexes if index - 1 not in indexes)
        lasts = sorted(index for index in indexes if index + 1 not in indexes)
        selection = QItemSelection()
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self.model().index(first, 0), self.model().index(last, 0))
        return selection

    # Folding.

    def _holder_of(self, address: str) -> str | None:
        section, _, name = address.partition(".")
        return self._holders.get(name) if section == "beliefs" else None

    def _fold(self, address: str, is_unfolded: bool) -> None:
        if is_unfolded:
            self._unfolded.add(address)
        else:
            self._unfolded.discard(address)
            if self._holder_of(self._document.view.selected) == address:
                self._document.select(address)
        self.refresh()

    def _row_at(self, event: QMouseEvent | QHelpEvent) -> Row | None:
        index = self.indexAt(event.pos() if isinstance(event, QHelpEvent) else event.position().toPoint())
        return self._painter.rows[index.row()] if index.isValid() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event)
        if row is None or row.address is None:
            return
        box = self.visualItemRect(self.item(self._row_of[row.address]))
        if row.holds and fold_handle(row, box).contains(event.position().toPoint()):
            self._fold(row.address, not row.is_unfolded)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event)
        if row and row.address and row.holds:
            self._fold(row.address, not row.is_unfolded)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A slip of the pointer selects nothing."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The item on show is always among the highlighted, even after a Ctrl-click on it."""
        super().mouseReleaseEvent(event)
        if self.currentRow() >= 0 and not self.currentItem().isSelected():
            others = self._highlighted()
            self.setCurrentRow(self._row_of[others[-1]] if others else self.currentRow(), _Command.Select)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selected = self._document.view.selected
        if event.key() == Qt.Key.Key_Right:
            self._fold(selected, True)
        elif event.key() == Qt.Key.Key_Left:
            self._fold(self._holder_of(selected) or selected, False)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would select the first row, if the filter hides the item on show."""
        if self.currentRow() < 0:
            QWidget.focusInEvent(self, event)
        else:
            super().focusInEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        row = self._row_at(event)
        QToolTip.showText(event.globalPos(), self._tip(row) if row else "", self)
        return True

    def _tip(self, row: Row) -> str:
        if row.address is None:
            return ""
        held = f"It has {counted(row.holds, 'belief')} of its own." if row.holds else ""
        return "".join(as_tip(line) for line in (row.text, held, self.fault_at(row.address)) if line)

    # Following the document.

    def find_faults(self, leave_out: str | None = None) -> None:
        """`leave_out` is the address of an item that another worker is still compiling."""
        scenario = self._document.committed
        if scenario is self._checked and self._left_out in (None, leave_out):
            return
        self._checked = scenario
        self._left_out = leave_out
        self.worker.start(partial(_fault_texts, scenario, leave_out), self._take_faults)

    def _take_faults(self, outcome: Future[dict[str, str]]) -> None:
        if self._checked is self._document.committed:
            before = dict(self._painter.faults)
            self._painter.faults.update(outcome.result())
            if self._painter.faults != before:
                self._describe_faults()
                self.viewport().update()

    def _describe_faults(self) -> None:
        """For a screen reader, which cannot see the marks."""
        for address, fault in self._painter.faults.items():
            if address in self._row_of and (fault or address in self._described):
                self.item(self._row_of[address]).setData(Qt.ItemDataRole.AccessibleDescriptionRole, fault)
        self._described = {address for address, fault in self._painter.faults.items() if fault}

    def _start_afresh(self) -> None:
        self._token = self._document.token
        self._painter.faults = {}
        self._checked = None
        self._followed = None
        self._unfolded.clear()
        with QSignalBlocker(self.filter):
            self.filter.clear()

    def _find_nesting(self, scenario: Scenario) -> None:
        users: list[object] = [
            scenario.groups,
            scenario.trees,
            scenario.searches,
            scenario.runs,
            scenario.plans,
        ]
        if not self._users or not all(map(is_, users, self._users)):
            self._users = users
            self._holders = holders_of_beliefs(scenario)

    def _list(self, scenario: Scenario) -> None:
        wanted = self.filter.text().strip()
        names = [list(scenario.section(section)) for section in SECTIONS]
        listed = (names, wanted, self._holders, set(self._unfolded))
        if listed == self._listed:
            return
        self._listed = listed
        self.filter.setVisible(bool(wanted) or sum(map(len, names)) > _MOST_UNFILTERED)
        rows = (
            matching_rows(scenario, wanted)
            if wanted
            else nested_rows(scenario, self._holders, self._unfolded)
        )
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self._painter.rows = rows
        self._row_of = {row.address: index for index, row in enumerate(rows)}
        self.addItems([row.text for row in rows])
        for index, row in enumerate(rows):
            if row.address is None:
                self.item(index).setFlags(Qt.ItemFlag.NoItemFlags)
        self._describe_faults()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _uncover(self, address: str) -> None:
        """An item that was selected from elsewhere is unfolded, and is not left hidden by the filter."""
        if holder := self._holder_of(address):
            self._unfolded.add(holder)
        if address not in self._row_of:
            with QSignalBlocker(self.filter):
                self.filter.clear()

    def refresh(self) -> None:
        document = self._document
        if self._token != document.token:
            self._start_afresh()
        selected = document.view.selected if document.section else ""
        has_moved = selected != self._followed
        self._followed = selected
        self._find_nesting(document.committed)
        if has_moved or not self.filter.text():
            self._uncover(selected)
        with QSignalBlocker(self):
            self._list(document.committed)
            index = self._row_of.get(selected, -1)
            if has_moved or index != self.currentRow():
                self.setAutoScroll(has_moved)
                self.setCurrentRow(index, _Command.ClearAndSelect)
                self.setAutoScroll(True)

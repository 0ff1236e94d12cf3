"""A table of texts, some of which can be edited."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QTableWidget,
    QTableWidgetItem,
)

from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.inputs import is_a_glance_away
from sodesk.gui.widgets.layout import as_tip


class PatientDelegate(QStyledItemDelegate):
    """Its editor stays open while another window is in front."""

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        return not is_a_glance_away(event) and super().eventFilter(editor, event)


class Grid(QTableWidget):
    """A table of texts that is as tall as its rows, up to a limit."""

    edited = Signal(int, int, str)
    chosen = Signal(int)

    def __init__(self, name: str, most_rows: int = 8, wide_first: bool = False) -> None:
        super().__init__()
        self._wide_first = wide_first
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setItemDelegate(PatientDelegate(self))
        self._most_rows = most_rows
        self._shown: object = None
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.itemChanged.connect(self._changed)
        self.currentCellChanged.connect(
            lambda row, _, before: self.chosen.emit(row) if row not in (before, -1) else None
        )

    def _changed(self, item: QTableWidgetItem) -> None:
        self._shown = None
        self.edited.emit(item.row(), item.column(), item.text().strip())

    def show_rows(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[object]],
        editable: Collection[int] = (),
        coloured: bool = False,
    ) -> None:
        """`coloured` gives the first column the outcomes' colours."""
        if self._shown == (shown := (headings, rows, editable, theme_of(self))):
            return
        self._shown = shown
        with QSignalBlocker(self):
            self.setColumnCount(len(headings))
            self.setRowCount(len(rows))
            self.setHorizontalHeaderLabels(list(headings))
            for j in range(1, len(headings) * self._wide_first):
                self.horizontalHeader().setSectionResizeMode(j, QHeaderView.ResizeMode.ResizeToContents)
            theme = theme_of(self)
            for i, cells in enumerate(rows):
                for j, cell in enumerate(cells):
                    if (item := self.item(i, j)) is None:
                        self.setItem(i, j, item := QTableWidgetItem())
                    item.setText("" if cell is None else str(cell))
                    item.setToolTip(as_tip(item.text()) if len(item.text()) > 10 else "")
                    flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
                    item.setFlags(flags | Qt.ItemFlag.ItemIsEditable if j in editable else flags)
                    if coloured and not j:
                        item.setForeground(QColor(theme.colour(i)))
        if self.horizontalHeader().length() < self.viewport().width() and self.isVisible():
            self.horizontalHeader().resizeSections()
        self.setFixedHeight(
            self.horizontalHeader().sizeHint().height() + 24 * min(len(rows), self._most_rows) + 2
        )

    def moveCursor(self, action: QTableWidget.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab goes to the next cell that can be edited, and out of the table after the last."""
        step = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        if step is None:
            return super().moveCursor(action, modifiers)
        width = self.columnCount()
        places = range(
            self.currentRow() * width + self.currentColumn() + step,
            self.rowCount() * width if step > 0 else -1,
            step,
        )
        cells = (self.model().index(*divmod(place, width)) for place in places)
        return next((cell for cell in cells if cell.flags() & Qt.ItemFlag.ItemIsEditable), QModelIndex())

    def show_current(self, row: int) -> None:
        with QSignalBlocker(self):
            self.setCurrentCell(row, max(self.currentColumn(), 0))

"""A table of texts, some of which can be edited."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.columns import Column, column_of, fitted
from sodesk.gui.widgets.inputs import is_a_glance_away
from sodesk.gui.widgets.layout import as_tip
from sodesk.gui.widgets.numbers import shown_value
from sodesk.gui.widgets.scale import SMALL_TEXT

_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW_HEIGHT = 24
_TWO_LINES_HEIGHT = 36
_SAMPLED_ROWS = 40
"""From each end of a table. They decide its columns' widths and alignment."""
_CELLS_AT_ONCE = 160
"""They take about 3 ms to fill. Those of a longer table are filled in later turns of the event loop."""
_LONGEST_WITHOUT_TIP = 10
"""Characters. A longer text may be cut short by its column."""


def _columns_of(headings: Sequence[str], rows: Sequence[Sequence[object]], coloured: bool) -> list[Column]:
    sample = [*rows[:_SAMPLED_ROWS], *rows[_SAMPLED_ROWS:][-_SAMPLED_ROWS:]]
    columns = [
        column_of(heading, [shown_value(cells[j]) for cells in sample if j < len(cells)])
        for j, heading in enumerate(headings)
    ]
    if columns and coloured:  # they are names, even if they are a die's faces
        columns[0] = columns[0]._replace(is_numeric=False)
    return columns


def _are_numeric(columns: Sequence[Column]) -> list[bool]:
    return [column.is_numeric for column in columns]


class PatientDelegate(QStyledItemDelegate):
    """Its editor stays open while another window is in front, and keeps what was typed when late figures fill its row."""

    def setEditorData(self, editor: QWidget, index: QModelIndex | QPersistentModelIndex) -> None:
        if not (isinstance(editor, QLineEdit) and editor.isModified()):
            super().setEditorData(editor, index)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        return not is_a_glance_away(event) and super().eventFilter(editor, event)


class Grid(QTableWidget):
    """A table of texts that is as tall as its rows, up to a limit. Numbers stand to the right."""

    edited = Signal(int, int, str)
    chosen = Signal(int)

    def __init__(self, name: str, most_rows: int = 8, wide_first: bool = False) -> None:
        super().__init__()
        self._wide_first = wide_first
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self._measured: list[Column] = []
        self.setItemDelegate(PatientDelegate(self))
        self._most_rows = most_rows
        self._shown_style: object = None
        self._shown_rows: Sequence[Sequence[object]] = ()
        self._unfilled: dict[int, Callable[[], None]] = {}
        """For each row that is out of date, what fills it."""
        self._filler = QTimer(self, singleShot=True)
        self._filler.timeout.connect(self._fill_some)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setFont(font(SMALL_TEXT))
        self.horizontalHeader().setHighlightSections(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.itemChanged.connect(self._changed)
        self.currentCellChanged.connect(
            lambda row, _, before: self.chosen.emit(row) if row not in (before, -1) else None
        )

    def _changed(self, item: QTableWidgetItem) -> None:
        self._shown_style = None
        self.edited.emit(item.row(), item.column(), item.text().strip())

    def show_rows(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[object]],
        editable: Collection[int] = (),
        coloured: bool = False,
    ) -> None:
        """`coloured` gives the first column the outcomes' colours."""
        theme = theme_of(self)
        style = (headings, editable, coloured, theme)
        if style == self._shown_style and rows == self._shown_rows:
            return
        columns = _columns_of(headings, rows, coloured)
        is_aligned_alike = _are_numeric(columns) == _are_numeric(self._measured)
        kept = self._shown_rows if style == self._shown_style and is_aligned_alike else ()
        if kept and len(kept) == len(rows):  # columns hold still while their numbers change
            columns = [max(new, old) for new, old in zip(columns, self._measured, strict=True)]
        self._shown_style = style
        self._shown_rows = rows
        with QSignalBlocker(self):
            self.setColumnCount(len(headings))
            self.setRowCount(len(rows))
        if columns != self._measured or len(kept) != len(rows):
            self._measured = columns
            self._fit_columns()
        self._unfilled = {i: fill for i, fill in self._unfilled.items() if i < len(rows)}
        for i, cells in enumerate(rows):
            if i >= len(kept) or cells != kept[i]:  # an edit changes few rows, and there may be a thousand
                colour = theme.colour(i) if coloured else None
                self._unfilled[i] = partial(self._show_row, i, cells, editable, colour)
        self._fill_some()

    def _fit_columns(self) -> None:
        bar = self.verticalScrollBar().sizeHint().width()
        room = self.width() - (bar if self.rowCount() > self._most_rows else 0)
        columns = fitted(self._measured, room, self._wide_first)
        header = self.horizontalHeader()
        with QSignalBlocker(self):
            self.setHorizontalHeaderLabels([column.heading for column in columns])
        for j, column in enumerate(columns):
            header.resizeSection(j, int(column.width))
            if item := self.horizontalHeaderItem(j):
                item.setTextAlignment(_RIGHT if column.is_numeric else _LEFT)
        has_two_lines = any("\n" in column.heading for column in columns)
        header.setFixedHeight(_TWO_LINES_HEIGHT if has_two_lines else _ROW_HEIGHT)
        wraps = self.wordWrap() and any(
            given.width < wanted.width for given, wanted in zip(columns, self._measured, strict=True)
        )
        row_height = _TWO_LINES_HEIGHT if wraps else _ROW_HEIGHT
        self.verticalHeader().setDefaultSectionSize(row_height)
        rows = row_height * min(self.rowCount(), self._most_rows)
        self.setFixedHeight(header.height() + rows + (bar if header.length() > room else 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_columns()
        super().resizeEvent(event)

    @property
    def is_filling(self) -> bool:
        return bool(self._unfilled)

    def _fill_some(self) -> None:
        rows_at_once = _CELLS_AT_ONCE // max(self.columnCount(), 1) + 1
        with QSignalBlocker(self):
            for row in sorted(self._unfilled)[:rows_at_once]:
                self._unfilled.pop(row)()
        if self._unfilled:
            self._filler.start()

    def _show_row(
        self, row: int, cells: Sequence[object], editable: Collection[int], colour: str | None
    ) -> None:
        for column, cell in enumerate(cells):
            item = self.item(row, column)
            if item is None:
                item = QTableWidgetItem()
                self.setItem(row, column, item)
            text = shown_value(cell)
            item.setText(text)
            item.setTextAlignment(_RIGHT if self._measured[column].is_numeric else _LEFT)
            item.setToolTip(as_tip(text) if len(text) > _LONGEST_WITHOUT_TIP else "")
            item.setFlags(_EDITABLE if column in editable else _READ_ONLY)
            if colour and column == 0:
                item.setForeground(QColor(colour))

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

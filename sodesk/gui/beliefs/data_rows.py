"""The rows of a table of data, with a tick for each row and a role for each column."""

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from sodesk.files.tables.cells import clean
from sodesk.files.tables.preview import IGNORE, ROLES, Preview
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import as_tip

_MOST_COLUMNS = 200
_LONGEST_CELL = 200
_ROW_HEIGHT = 24
_TICK_WIDTH = 84
_NARROWEST = 110
_WIDEST = 360
_ROOM = 560
"""For the columns beside the ticks, as the dialog opens."""
_ROLES_TIP = (
    "What this column holds. Trials: an outcome in each cell. Counts: how often an outcome occurred.\n"
    "Totals: out of how many. Groups: the name of the coin, the die or the variant."
)


class DataRows(QTableWidget):
    """Its column 0 has the rows' numbers and ticks, and its first row the columns' roles."""

    ticked = Signal(int, bool)
    """The index of a row in the file, and whether it is now to be counted."""
    roles_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Rows of the data")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setMinimumHeight(6 * _ROW_HEIGHT)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a form's differ at the end
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.roles: list[Choice] = []
        self.ticks: dict[int, QTableWidgetItem] = {}
        """By the index of the row in the file, for those below the headings."""
        self.itemChanged.connect(self._tick)

    @property
    def chosen_roles(self) -> list[str]:
        return [ROLES[role.currentIndex()] for role in self.roles]

    def show_names_in(self, column: int | None) -> None:
        """The column that names a group's members has nothing to count, and yet is not ignored."""
        for j, role in enumerate(self.roles):
            role.setItemText(ROLES.index(IGNORE), "names" if j == column else IGNORE)

    def show_preview(self, preview: Preview, roles: list[str]) -> None:
        """With no roles, the rows are nothing but trials."""
        table = preview.table
        columns = table.columns[:_MOST_COLUMNS]
        rows = {i: cells for i, cells in preview.rows.items() if i != table.heading}
        self.roles = []
        self.ticks = {}
        with QSignalBlocker(self):
            self.setRowCount(0)
            self.setColumnCount(0)
            self.setColumnCount(1 + len(columns))
            self.setRowCount(1 + len(rows))
            self.setHorizontalHeaderLabels(["Row", *columns])
            self.horizontalHeader().setVisible(bool(columns))
            self.setRowHidden(0, not roles)
            self.setColumnWidth(0, _TICK_WIDTH)
            for j, name in enumerate(columns, 1):
                self.setColumnWidth(j, max(_NARROWEST, _ROOM // len(columns)))
                if heading := self.horizontalHeaderItem(j):
                    heading.setToolTip(as_tip(name))
                if roles:
                    role = Choice(f"Use of {name}", lambda _: self.roles_changed.emit())
                    role.show_text(ROLES, roles[j - 1])
                    role.setToolTip(_ROLES_TIP)
                    self.setCellWidget(0, j, role)
                    self.setRowHeight(0, role.sizeHint().height() + 2)
                    self.roles.append(role)
            for place, (i, cells) in enumerate(rows.items(), 1):
                self._show_row(place, i, cells[: len(columns)], is_title=i < table.start)
        self.scrollToTop()
        self._show_columns([j for j, role in enumerate(roles[:_MOST_COLUMNS], 1) if role != IGNORE])

    def _show_columns(self, used: list[int]) -> None:
        """A form's questions are long, and come after several columns of its own. The ticks move along to stay in view."""
        for j in used:
            heading = min(self.horizontalHeader().sectionSizeHint(j), _WIDEST, _ROOM // len(used))
            self.setColumnWidth(j, max(self.columnWidth(j), heading))
        if used and sum(map(self.columnWidth, range(1, used[0] + 1))) > _ROOM:
            self.horizontalHeader().moveSection(0, used[0] - 1)
            self.updateGeometries()
            self.scrollTo(self.model().index(1, used[-1]))
            self.scrollTo(self.model().index(1, 0))
        self.selectionModel().setCurrentIndex(
            self.model().index(1, 0), QItemSelectionModel.SelectionFlag.NoUpdate
        )

    def _show_row(self, place: int, index: int, cells: list[str], is_title: bool) -> None:
        number = QTableWidgetItem(str(index + 1))
        number.setData(Qt.ItemDataRole.UserRole, index)
        self.setItem(place, 0, number)
        for j, cell in enumerate(cells, 1):
            item = QTableWidgetItem(clean(cell[:_LONGEST_CELL]))
            item.setToolTip(as_tip(item.text()))
            self.setItem(place, j, item)
        if is_title:
            self._dim(place, True)
        else:
            number.setCheckState(Qt.CheckState.Checked)
            self.ticks[index] = number

    def show_left_out(self, reasons: dict[int, str]) -> None:
        with QSignalBlocker(self):
            for index, tick in self.ticks.items():
                tick.setCheckState(Qt.CheckState.Unchecked if index in reasons else Qt.CheckState.Checked)
                tick.setToolTip(as_tip(f"Left out: {reasons[index]}") if index in reasons else "")
                self._dim(tick.row(), index in reasons)

    def _dim(self, place: int, is_dim: bool) -> None:
        role = QPalette.ColorRole.PlaceholderText if is_dim else QPalette.ColorRole.Text
        for j in range(self.columnCount()):
            if item := self.item(place, j):
                item.setForeground(self.palette().color(role))

    def _tick(self, item: QTableWidgetItem) -> None:
        self.ticked.emit(item.data(Qt.ItemDataRole.UserRole), item.checkState() == Qt.CheckState.Checked)

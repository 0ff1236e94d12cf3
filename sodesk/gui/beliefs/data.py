"""Bring in trials: typed, pasted or from a file, with a preview of what will be counted."""

import re
from collections import Counter
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFileDialog, QHeaderView, QLineEdit, QPlainTextEdit, QWidget

from sodesk.files import labels
from sodesk.files.disk import ScenarioError
from sodesk.files.observations import Data, count_trials
from sodesk.files.reading import Request
from sodesk.files.roles import COUNTS, GROUPS, ROLES, TOTALS, TRIALS, guess_roles
from sodesk.files.tables import Sheet, Table, read_sheets
from sodesk.gui.dialog import Dialog
from sodesk.gui.document import Document
from sodesk.gui.grid import Grid
from sodesk.gui.jobs import Jobs
from sodesk.gui.layout import button, row, text_label
from sodesk.gui.widgets import Choice, Toggle
from sodesk.scenario.belief_edits import add_data
from sodesk.scenario.edits import Edit, apply, free_name
from sodesk.scenario.faults import Fault

DATA_FILES = "*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods"
_MOST_COLUMNS = 60


class DataDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, text: str = "", path: Path | None = None) -> None:
        super().__init__(parent, "Add data")
        self.resize(700, 660)
        self._document, self.jobs = document, Jobs(self)
        self._belief = document.name if document.section == "beliefs" else None
        self._sheets: dict[str, Sheet] = {}
        self._columns: list[str] = []
        self._data: Data | None = None
        self.roles: list[Choice] = []
        self.text = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="HTTH     or     3 6 2     or a table from a spreadsheet"
        )
        self.text.setAccessibleName("Trials")
        self.text.setFixedHeight(56)
        self.text.textChanged.connect(
            lambda: self._take({"": Sheet.of_text("The text", "data", self.text.toPlainText())})
        )
        self.sheet = Choice("Sheet", lambda _: self._show_sheet())
        self.cells = Grid("The first rows", 5)
        self.cells.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.cells.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.target = Choice("Add to", lambda _: self._aim())
        self.target.show_options([*([self._belief] if self._belief else []), "a new belief"], 0)
        self.outcomes = QLineEdit(placeholderText="as seen; or name them all: a, b, c")
        self.outcomes.textEdited.connect(self._count)
        self.skip = Toggle(
            "Skip others", lambda _: self._count(), "Leave out what is none of the named outcomes"
        )
        self.counts, self.notices = Grid("What will be added", 7), text_label(soft=True)
        top = row("Type or paste the trials, or", button("Open a file…", self._browse), self.sheet, None)
        self.lay_out(
            top,
            self.text,
            self.cells,
            row("Add to", self.target, "Outcomes", (self.outcomes, 1), self.skip),
            self.counts,
            self.notices,
            None,
        )
        self._aim()
        self.text.setFocus()
        self.read(path) if path else self._paste(text)

    def _paste(self, text: str) -> None:
        """A long paste is counted without being shown in the box."""
        self.text.setPlainText(text[:20_000] * (len(text) <= 20_000))
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self._take({"": Sheet.of_text("The text", "data", text)})

    def _browse(self) -> None:
        if chosen := QFileDialog.getOpenFileName(
            self, "Open data", filter=f"Tables ({DATA_FILES});;All files (*)"
        )[0]:
            self.read(Path(chosen))

    def read(self, path: Path) -> None:
        self.text.clear()
        self.text.setPlaceholderText(f"From {path.name}")

        def take(outcome: Future[dict[str, Sheet]]) -> None:
            try:
                self._take(outcome.result())
            except ScenarioError as error:
                self._show(None, str(error))

        if not self.jobs.request(lambda: read_sheets(path), take):
            self.notices.setText("Reading…")

    def _take(self, sheets: dict[str, Sheet]) -> None:
        self._sheets = sheets
        self.sheet.show_options(list(sheets), 0)
        self.sheet.setVisible(len(sheets) > 1)
        self._show_sheet()

    def _show_sheet(self) -> None:
        table = Table(self._sheets[self.sheet.currentText()])
        # A lone column can be named too, for when it is unclear whether its first line is a heading.
        self._columns = (table.columns if table.width > 1 else [table.first_cell] * table.width)[
            :_MOST_COLUMNS
        ]
        rows = [
            [*cells, *[""] * len(self._columns)][: len(self._columns)]
            for cells in table.top[table.start :][:30]
        ]
        headings = self._columns if table.width > 1 else ["The first lines"] * table.width
        self.cells.show_rows(
            headings,
            [[""] * len(headings), *([labels.clean(cell[:200]) for cell in cells] for cells in rows)],
        )
        self.cells.setFixedHeight(170)
        self.cells.setVisible(bool(table.width))
        self.roles = [Choice(f"Use of {name}", lambda _: self._count()) for name in self._columns]
        for i, (role, guess) in enumerate(
            zip(self.roles, guess_roles(table, labels.names_in(self.outcomes.text())), strict=False)
        ):
            role.show_text(ROLES if table.width > 1 else ("find any heading", "has a heading"), guess)
            self.cells.setCellWidget(0, i, role)
            self.cells.setColumnWidth(i, max(110, 600 // len(headings)))
        self._count()

    def _aim(self) -> None:
        known = self._document.scenario.beliefs[self._into].outcomes if self._into else ()
        self.outcomes.setText(labels.names_text(known))
        self._count()

    @property
    def _into(self) -> str | None:
        return self._belief if self.target.currentIndex() == 0 else None

    def _request(self) -> Request:
        used = {
            each: [
                name for name, role in zip(self._columns, self.roles, strict=True) if role.currentIndex() == i
            ]
            for i, each in enumerate(ROLES)
        }
        for role in (TOTALS, GROUPS):
            if len(used[role]) > 1:
                raise ScenarioError(f"Only one column can hold the {role}.")
        of, by = (next(iter(used[role]), None) for role in (TOTALS, GROUPS))
        return Request(
            used[TRIALS], used[COUNTS], of, by, labels.names_in(self.outcomes.text()), self.skip.isChecked()
        )

    def _count(self) -> None:
        self.jobs.cancel()
        sheet = self._sheets.get(self.sheet.currentText())
        self._show(None, "")
        if sheet is None or not self._columns:
            return

        def show(outcome: Future[Data]) -> None:
            try:
                self._show(outcome.result(), "")
            except ScenarioError as error:
                self._show(None, str(error))

        try:
            request = self._request()
            if not self.jobs.request(lambda: count_trials(sheet, request), show):
                self.notices.setText("Counting…")
        except ScenarioError as error:
            self._show(None, str(error))

    def _show(self, data: Data | None, problem: str) -> None:
        numbers = [*filter(labels.is_number, data.outcomes)] if data else []
        if data and not self.outcomes.text() and 2 * len(numbers) > len(data.outcomes):
            numbers.sort(key=lambda name: float(name.replace(",", ".")))
            data = replace(data, outcomes=[*dict.fromkeys([*numbers, *data.outcomes])])
        self._data = data
        self.problem.setText(_without_options(problem))
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(data is not None)
        self.counts.setVisible(data is not None)
        self.notices.setText(
            "\n".join(Fault((), _without_options(notice)).sentence for notice in data.notices[:6])
            if data
            else ""
        )
        if data:
            totals = [_totals(observations) for observations in list(data.beliefs.values())[:8]]
            names = list(data.beliefs)[:8] if len(data.beliefs) > 1 else ["Times seen"]
            self.counts.show_rows(
                ["Outcome", *names],
                [(name, *(f"{total[name]:,}" for total in totals)) for name in data.outcomes],
                coloured=True,
            )

    def finish(self) -> None:
        data, scenario = self._data, self._document.scenario
        if data is None:
            raise Fault((), "there is nothing to add yet")
        edits: list[Edit] = []
        for name, observations in data.beliefs.items():
            # Groups always become beliefs of their own.
            home = (len(data.beliefs) == 1 and self._into) or free_name(
                re.sub(r"(?<=\D)\s*1$", "", name) if len(data.beliefs) == 1 else name, scenario.beliefs
            )
            edits += (made := add_data(scenario, home, data.outcomes, observations))
            scenario = apply(scenario, made)
        self._document.edit("add data", edits, f"beliefs.{home}")


def _without_options(message: str) -> str:
    """Those are the command's."""
    return re.sub(r" \(--.*?\)", "", message)


def _totals(observations: list[str | dict[str, int]]) -> Counter[str]:
    totals = Counter[str]()
    for seen in observations:
        totals.update([seen] if isinstance(seen, str) else seen)
    return totals

"""Import one column of a table, or of pasted text, as an amount's measurements."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sodesk import words
from sodesk.files.disk import ScenarioError
from sodesk.files.tables import Sheet, read_sheets
from sodesk.files.tables.measurements import Column, Measured, columns_of, read_column
from sodesk.gui.amounts.labels import NOISE, NOISE_TIP
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import button, row, text_label
from sodesk.gui.widgets.numbers import shown_value
from sodesk.gui.workspace.document import Document, Edits
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.amounts.sentences import measured_sentence
from sodesk.scenario.amounts import edits
from sodesk.scenario.amounts.compile import compile_amount
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.units import Unit

T = TypeVar("T")
_Offer = tuple[str, Sheet, Column]
"""A column with numbers in it, with its sheet and what the list calls it."""


def _offers(sheets: dict[str, Sheet], unit: str) -> list[_Offer]:
    shown = {name: sheet for name, sheet in sheets.items() if not sheet.is_hidden} or sheets
    return [
        (f"{name}: {column.heading}" if len(shown) > 1 else column.heading, sheet, column)
        for name, sheet in shown.items()
        for column in columns_of(sheet, unit)
    ]


def add_measurements(document: Document, changes: Edits) -> bool:
    """As one undo step, with a passing note of what was added."""
    before = document.scenario.amounts[document.name]
    is_made = document.edit("add measurements", changes)
    if is_made:
        document.observed.emit(
            measured_sentence(document.name, before, document.scenario.amounts[document.name])
        )
    return is_made


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, name: str) -> None:
        super().__init__(parent, f"Measurements of {name}")
        self.setMinimumWidth(480)
        self._document = document
        self._name = name
        self._unit = document.scenario.amounts[name].unit
        self._worker = Worker(self)
        self._offers: list[_Offer] = []
        self._values: list[float] = []
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText="Paste a column or a table here")
        self.text.setAccessibleName("Pasted measurements")
        self.text.textChanged.connect(self._take_text)
        self.column = Choice("Column", self._read_column)
        self.summary = text_label()
        self.noise = QLineEdit()
        self.noise.setToolTip(NOISE_TIP)
        self._own_noise = document.scenario.amounts[name].noise
        self.noise.setText(shown_value(self._own_noise))
        self.lay_out(
            self.text,
            row(button("Open a file…", lambda: self.browse(self.read)), "Column", (self.column, 1)),
            self.summary,
            row(NOISE, self.noise),
        )

    def _later(self, compute: Callable[[], T], show: Callable[[T], None]) -> None:
        def deliver(outcome: Future[T]) -> None:
            try:
                show(outcome.result())
            except ScenarioError as error:
                self.summary.clear()
                self.problem.setText(str(error))

        self._values = []
        self.problem.clear()
        self.summary.setText("Reading…")
        self._worker.request(compute, deliver)

    def read(self, path: Path) -> None:
        self.text.clear()
        self.text.setPlaceholderText(f"From {path.name}")
        self._later(lambda: _offers(read_sheets(path), self._unit), self._show_offers)

    def _take_text(self) -> None:
        sheets = {"": Sheet("The text", "data", self.text.toPlainText())}
        self._later(partial(_offers, sheets, self._unit), self._show_offers)

    def _show_offers(self, offers: list[_Offer]) -> None:
        """A column that has the amount's name is chosen."""
        self._offers = offers
        headings = ["_".join(column.heading.casefold().split()) for _, _, column in offers]
        name = self._name.casefold()
        chosen = next((i for i, heading in enumerate(headings) if heading.startswith(name)), 0)
        self.column.show_options([title for title, _, _ in offers], chosen)
        if offers:
            self._read_column(chosen)
        else:
            self.summary.setText("There is no column of numbers yet.")

    def _read_column(self, index: int) -> None:
        _, sheet, column = self._offers[index]
        self._later(partial(read_column, sheet, column, self._unit), self._show_column)

    def _show_column(self, measured: Measured) -> None:
        values = measured.values
        self._values = values
        lines = [Fault((), notice).sentence for notice in measured.notices]
        if values:
            unit = Unit(self._unit)
            ends = f"from {unit.number(min(values))} to {unit.number(max(values))}"
            mean = unit.number(fmean(values))
            lines.insert(0, f"{words.counted(len(values), 'measurement')} {ends}, with a mean of {mean}.")
        if self._own_noise is None and not self.noise.isModified():
            self.noise.setText(shown_value(edits.noise_among(values)))
        self.summary.setText("\n".join(lines))

    def finish(self) -> None:
        if not self._values:
            raise Fault((), "paste a column of numbers, or open a file that has one")
        document = self._document
        text = self.noise.text().strip()
        noise = typed_number(text, self._unit) if text else None
        changes = edits.measure(document.scenario, self._name, self._values, noise)
        compile_amount(apply(document.scenario, changes), self._name)
        add_measurements(document, changes)

"""The controls of a run whose number of trials is not known."""

from PySide6.QtWidgets import QWidget

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import column, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.scenario.runs import edits as run_edits


class Lengths(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.form = Form(document)
        self.form.field(
            "Goes on",
            "goes_on",
            "The probability of continuing after each trial, such as 0.9. The trials are then the most there can be.",
        )
        self.grid = Grid("Possible numbers of trials", 6)
        self.grid.edited.connect(self._set)
        hint = text_label(
            "Type in the empty row to add a length. Clear a cell to remove one.", SMALL_TEXT, soft=True
        )
        self.setLayout(column(self.form, self.grid, hint))

    def _set(self, row: int, column: int, text: str) -> None:
        document = self._document
        edit = run_edits.set_length_weight if column else run_edits.set_length
        value = typed_number(text) if text else None
        document.edit("change the lengths", lambda: edit(document.scenario, document.name, row, value))

    def refresh(self) -> None:
        self.form.refresh()
        lengths = run_edits.lengths_of(self._document.scenario.runs[self._document.name])
        self.grid.show_rows(["Trials", "Weight"], [*lengths, ("", "")], [0, 1])

"""Ask what a new search is among."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sodesk.files.tables import Sheet, Table
from sodesk.files.tables.cells import filled, is_number
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import free_name
from sodesk.scenario.models import Number
from sodesk.scenario.searches import edits as search_edits
from sodesk.scenario.uses import just_made

_HELP = (
    "One on each line: its name and, if you like, its chance of success (0.5), how many trials that is as sure as "
    "(2), and the value of success (100). A table from a spreadsheet will do."
)
_SPACED_NUMBERS = re.compile(r"(?m) +(0?\.\d+|\d+%)( [\d. ]+)?$")
"""A probability and any further numbers at the end of a line, with only spaces between."""
_LONE_HEADING = re.compile(r"(?i)\A\s*(name|alternative|option)s?\s*\n")


def _rows(text: str) -> list[list[Number]]:
    """A first line with no number, above lines that have some, is a heading."""
    if not re.search("[\t;,]", text):
        text = _SPACED_NUMBERS.sub(lambda found: ",".join(["", *found[0].split()]), text)
    sheet = Sheet("", "", _LONE_HEADING.sub("", text))
    delimiter = Table(sheet).delimiter if "\t" in text or ";" in text else ","
    lines = [_trimmed(cells) for cells in sheet.rows(delimiter) if filled(cells)]
    if len(lines) > 1 and len(lines[0]) > 1 and not any(re.match(r"[-+.]?\d", cell) for cell in lines[0][1:]):
        del lines[0]
    return [[name, *map(_number, cells)] for name, *cells in lines]


def _trimmed(cells: Sequence[str]) -> list[str]:
    """Without spaces round the cells, or empty cells at the end."""
    trimmed = [cell.strip() for cell in cells]
    while not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _number(cell: str) -> Number:
    if cell.endswith("%") and is_number(cell[:-1].strip()):
        return f"{typed_number(cell[:-1])} / 100"
    return typed_number(cell)


class NewSearchDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "New search")
        self._document = document
        self._trees = list(document.scenario.trees)
        self.name = QLineEdit(free_name("search", document.scenario.searches))
        self.text = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="north well, 0.6, 10\nsouth well, 0.4, 2, 150"
        )
        self.text.setAccessibleName("Alternatives")
        self._listed = holding(column(text_label(_HELP, soft=True), self.text))
        self.among = Choice("Among", lambda i: self._listed.setEnabled(not i))
        tree = just_made(document.scenario, "trees")
        self.among.show_options(
            ["a list of alternatives", *(f"the first branches of {name}" for name in self._trees)],
            0 if tree is None else 1 + self._trees.index(tree),
        )
        self._listed.setEnabled(tree is None)
        self.lay_out(row("Name", self.name), row("Among", (self.among, 1)), self._listed)
        self.text.setFocus()

    def finish(self) -> None:
        scenario = self._document.scenario
        name = self.name.text().strip()
        among = self.among.currentIndex()
        if among:
            edits = search_edits.on_tree(scenario, name, self._trees[among - 1])
        else:
            edits = search_edits.of_list(scenario, name, _rows(self.text.toPlainText()))
        self._document.edit(f"add {name}", edits, f"searches.{name}")

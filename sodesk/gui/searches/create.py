"""Ask what a new search is among."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sodesk.files.tables import Sheet, Table
from sodesk.files.tables.cells import filled
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import free_name
from sodesk.scenario.models import Number
from sodesk.scenario.searches import edits as search_edits
from sodesk.scenario.uses import just_made

_HELP = (
    "One alternative on each line: its name, its probability of success, how many trials that estimate is worth, "
    "and the payoff of a success. Those left out are 50%, 2 and 100. You can paste a table from a spreadsheet."
)
_EXAMPLE = "north well, 60%, 10, $100,000\nsouth well, 40%, 2, $150,000"
_LIST_WIDTH = 460
_PAYOFF = 2
"""Its place among the cells after the name."""
_CURRENCY = re.compile(r"[$€£¥](?=\d)")
_GROUPED_MONEY = re.compile(_CURRENCY.pattern + r"\d{1,3}(,\d{3})+\b")
"""Its commas do not part cells."""
_SPACED_NUMBERS = re.compile(r"(?m) +(0?\.\d+|\d+%)( [\d. ]+)?$")
"""A probability and any further numbers at the end of a line, with only spaces between."""
_LONE_HEADING = re.compile(r"(?i)\A\s*(name|alternative|option)s?\s*\n")


def _rows(text: str, unit: str) -> list[list[Number]]:
    """A first line with no number, above lines that have some, is a heading."""
    text = _GROUPED_MONEY.sub(lambda found: found[0].replace(",", ""), text)
    if not re.search("[\t;,]", text):
        text = _SPACED_NUMBERS.sub(lambda found: ",".join(["", *found[0].split()]), text)
    sheet = Sheet("", "", _LONE_HEADING.sub("", text))
    delimiter = Table(sheet).delimiter if "\t" in text or ";" in text else ","
    lines = [_trimmed(cells) for cells in sheet.rows(delimiter) if filled(cells)]
    if len(lines) > 1 and len(lines[0]) > 1 and not any(re.match(r"\W?\d", cell) for cell in lines[0][1:]):
        del lines[0]
    return [[name, *_numbers(cells, unit)] for name, *cells in lines]


def _trimmed(cells: Sequence[str]) -> list[str]:
    """Without spaces round the cells, or empty cells at the end."""
    trimmed = [cell.strip() for cell in cells]
    while not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _numbers(cells: Sequence[str], unit: str) -> list[Number]:
    return [typed_number(cell, unit if i == _PAYOFF else "") for i, cell in enumerate(cells)]


class NewSearchDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "New search")
        self._document = document
        self._trees = list(document.scenario.trees)
        self.name = QLineEdit(free_name("search", document.scenario.searches))
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText=_EXAMPLE)
        self.text.setMinimumWidth(_LIST_WIDTH)
        self.text.setAccessibleName("Alternatives")
        self.unit = QLineEdit(placeholderText="$, €, days, %")
        self._listed = holding(
            column(text_label(_HELP, soft=True), self.text, row("Unit of the payoffs", self.unit))
        )
        self.among = Choice("Among", lambda i: self._listed.setEnabled(not i))
        tree = just_made(document.scenario, "trees")
        self.among.show_options(
            ["a list of alternatives", *(f"the options of the tree “{name}”" for name in self._trees)],
            0 if tree is None else 1 + self._trees.index(tree),
        )
        self._listed.setEnabled(tree is None)
        self.cost = QLineEdit(placeholderText="guessed if left blank")
        self.cost.setToolTip("A look reveals what one alternative is truly worth on average")
        self.lay_out(
            row("Name", self.name),
            row("Among", (self.among, 1)),
            self._listed,
            row("Cost of looking into one", self.cost),
        )
        self.text.setFocus()

    def _cost(self, unit: str) -> Number | None:
        text = self.cost.text().strip()
        return typed_number(text, unit) if text else None

    def finish(self) -> None:
        scenario = self._document.scenario
        name = self.name.text().strip()
        among = self.among.currentIndex()
        if among:
            tree = self._trees[among - 1]
            edits = search_edits.on_tree(scenario, name, tree, self._cost(scenario.trees[tree].unit))
        else:
            text = self.text.toPlainText()
            unit = self.unit.text().strip() or next(iter(_CURRENCY.findall(text)), "")
            edits = search_edits.of_list(scenario, name, _rows(text, unit), unit, self._cost(unit))
        self._document.edit(f"add {name}", edits, f"searches.{name}")

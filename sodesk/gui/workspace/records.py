"""A table whose rows are some of the scenario's tables. Its last row is empty, for a new one."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sodesk.files.labels import names_in, names_text
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.numbers import shown_value
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault, Path
from sodesk.units import Unit


class Column(NamedTuple):
    key: str
    is_amount: bool = False
    """Otherwise it is a list of names."""


class Derived(NamedTuple):
    """A column that is no one key of the rows' tables. Both functions take the row's index."""

    text: Callable[[int], str]
    edits: Callable[[int, str], list[Edit]]


class Records(Grid):
    """The first column names a row. `name` makes the edits for a change to it, given the row and the text."""

    def __init__(
        self,
        document: Document,
        heading: str,
        columns: Mapping[str, Column | Derived],
        name: Callable[[int, str], list[Edit]],
        most_rows: int = 6,
    ) -> None:
        super().__init__(heading, most_rows)
        self._document = document
        self.heading = heading
        self.columns = columns
        self._name = name
        self.setAlternatingRowColors(True)
        self._rows: list[tuple[Path, Any]] = []
        self.edited.connect(lambda *cell: document.edit(f"change “{heading}”", lambda: self._edits(*cell)))

    def _edits(self, index: int, column: int, text: str) -> list[Edit]:
        if not column:
            return self._name(index, text)
        if index == len(self._rows):
            raise Fault((), "fill in the first column first")
        path, model = self._rows[index]
        edited = list(self.columns.values())[column - 1]
        if isinstance(edited, Derived):
            return edited.edits(index, text)
        key, is_amount = edited
        value: object = None
        if text:
            value = typed_number(text, self._document.unit) if is_amount else names_in(text)
        unit_edits = self._document.unit_edits(text) if is_amount else []
        if model is None:
            return [put(path, {key: value} if text else {}), *unit_edits]
        return [put((*path, key), value), *unit_edits]

    def show_records(self, rows: list[tuple[str, Path, Any]], can_add: bool = True) -> None:
        """Each row's name, its path, and its model if there is one yet."""
        self._rows = [(path, model) for _, path, model in rows]
        unit = Unit(self._document.unit)
        titles = (
            unit.titled(title) if isinstance(each, Column) and each.is_amount else title
            for title, each in self.columns.items()
        )
        headings = [self.heading, *titles]
        texts = [
            [name, *(_text(each, index, model) for each in self.columns.values())]
            for index, (name, _, model) in enumerate(rows)
        ]
        if can_add:
            texts.append([""] * len(headings))
        self.show_rows(headings, texts, range(len(headings)))


def _text(column: Column | Derived, index: int, model: object) -> str:
    if isinstance(column, Derived):
        return column.text(index)
    value = getattr(model, column.key, "")
    return names_text(value) if isinstance(value, tuple) else shown_value(value or None)

"""A table whose rows are some of the scenario's tables. Its last row is empty, for a new one."""

from collections.abc import Callable, Mapping
from typing import Any

from sodesk.files.labels import names_in, names_text
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault, Path

Column = tuple[str, Callable[[str], object]]
"""A key, and how its text is read."""
NAMES = names_in
NUMBER = typed_number


class Records(Grid):
    """The first column names a row. `name` makes the edits for a change to it, given the row and the text."""

    def __init__(
        self,
        document: Document,
        heading: str,
        columns: Mapping[str, Column],
        name: Callable[[int, str], list[Edit]],
        most_rows: int = 6,
    ) -> None:
        super().__init__(heading, most_rows)
        self._headings = [heading, *columns]
        self._columns = list(columns.values())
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
        key, read = self._columns[column - 1]
        value = read(text) if text else None
        if model is None:
            return [put(path, {key: value} if text else {})]
        return [put((*path, key), value)]

    def show_records(self, rows: list[tuple[str, Path, Any]], can_add: bool = True) -> None:
        """Each row's name, its path, and its model if there is one yet."""
        self._rows = [(path, model) for _, path, model in rows]
        texts = [
            [name, *(_text(getattr(model, key, "")) for key, _ in self._columns)] for name, _, model in rows
        ]
        if can_add:
            texts.append([""] * len(self._headings))
        self.show_rows(self._headings, texts, range(len(self._headings)))


def _text(value: object) -> str:
    return names_text(value) if isinstance(value, tuple) else str(value or "")

"""Rows of cells from a text table or a workbook, and where among them the headings are."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from sodesk.core import limits
from sodesk.files.disk import ScenarioError, decode, read_bytes
from sodesk.files.labels import is_number, key_of
from sodesk.files.lists import without_markup
from sodesk.scenario.faults import unknown

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_LOOK_AT = 100
"""Rows from which the layout is judged."""
_NO_DELIMITER = "\x1f"


@dataclass(frozen=True, eq=False)
class Sheet:
    """Text, or the cells of one sheet of a workbook."""

    name: str
    """For messages."""
    title: str
    """For a belief that has no other name."""
    content: str | list[list[str]]
    notice: str = ""
    is_tally: bool = False
    """It was typed as "heads: 4, tails: 6"."""

    @classmethod
    def of_text(cls, name: str, title: str, text: str) -> "Sheet":
        return cls(name, title, *without_markup(text))

    def rows(self, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
        if not isinstance(self.content, str):
            return iter(self.content)
        csv.field_size_limit(limits.FILE_BYTES)
        return csv.reader(
            io.TextIOWrapper(io.BytesIO(self.content.encode(errors="replace")), "utf-8", newline=""),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=strict,
        )

    def top(self, delimiter: str) -> list[list[str]]:
        start = Sheet("", "", self.content[:100_000])
        return list(islice(start.rows(delimiter), _LOOK_AT))


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def read_sheets(path: Path) -> dict[str, Sheet]:
    """By name, those that are not empty. A text file has one."""
    data = read_bytes(path)
    if path.suffix.lower() not in WORKBOOKS:
        return {"": Sheet.of_text(str(path), path.stem, decode(data, path))}
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        cells = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise ScenarioError(f"{path}: this workbook cannot be read: {error}") from None
    filled = {name: [list(map(_cell_text, row)) for row in rows] for name, rows in cells.items() if rows}
    notice = f"only the sheet {{}} was read, of {', '.join(filled)}" if len(filled) > 1 else ""
    sheets = {
        name: Sheet(str(path), path.stem, rows, notice.replace("{}", name, 1))
        for name, rows in filled.items()
    }
    return sheets or {"": Sheet(str(path), path.stem, "")}


def pick_sheet(sheets: dict[str, Sheet], name: str | None, columns: Sequence[str]) -> Sheet:
    """The one of this name, or else the first that has the columns."""
    first = next(iter(sheets.values()))
    if name is None:
        return next(
            (
                sheet
                for sheet in sheets.values()
                if columns and _heading_row(sheet.top(","), columns) is not None
            ),
            first,
        )
    if name not in sheets:
        raise ScenarioError(f"{first.name}: {unknown('sheet', name, filter(None, sheets))}")
    return sheets[name]


def filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _heading_row(rows: list[list[str]], names: Sequence[str]) -> int | None:
    wanted = set(map(key_of, names))
    found = [i for i, row in enumerate(rows[:30]) if wanted <= set(map(key_of, row))]
    # A title may be the very word that heads the column.
    return max(found[:2], key=lambda i: len(filled(rows[i])), default=None)


def _delimiter(sheet: Sheet, names: Sequence[str]) -> str:
    """That which splits the most rows alike, if it splits at least half of them."""

    def agreement(delimiter: str) -> tuple[bool, float]:
        rows = [row for row in sheet.top(delimiter) if filled(row)]
        split = [row for row in rows if len(row) > 1]
        # 3,0 in a lone column is a decimal.
        if delimiter == "," and all(
            len(row) == 2 and row[0].isdecimal() and set(row[1]) == {"0"} for row in split
        ):
            split = []
        alike = max(Counter(map(len, split)).values(), default=0) if 2 * len(split) >= len(rows) else -1
        return bool(names) and _heading_row(
            rows, names
        ) is not None, 0.5 if delimiter == _NO_DELIMITER else alike

    best = max(("\t", ";", ",", "|", _NO_DELIMITER), key=agreement)
    return " " if not agreement(best)[0] and agreement(" ")[0] else best


class Table:
    """A sheet, split into columns. `names` are headings that it should have."""

    def __init__(self, sheet: Sheet, names: Sequence[str] = ()) -> None:
        self.sheet = sheet
        self.delimiter = _delimiter(sheet, names) if isinstance(sheet.content, str) else _NO_DELIMITER
        self.top = sheet.top(self.delimiter)
        usual = Counter(len(cells) for row in self.top if (cells := filled(row)))
        self.width = max(usual, key=lambda width: (usual[width], width), default=0)
        """How many cells most rows fill."""
        self.heading = _heading_row(self.top, names) if names else None
        if self.heading is None and self.width > 1:
            self.heading = self._guess_heading()

    def _guess_heading(self) -> int | None:
        """The first full row, if it has words that do not come again."""
        at = next(i for i, row in enumerate(self.top) if len(filled(row)) >= self.width)
        if at and len(filled(self.top[at - 1])) == self.width - 1 > 1 and not self.top[at - 1][0].strip():
            at -= 1  # a column of row numbers may have no heading
        keys = [key_of(cell) for cell in filled(self.top[at])]
        below = {key_of(cell) for row in self.top[at + 1 :] for cell in row}
        words = [key for key in keys if not is_number(key)]
        return (
            at
            if below - {""}
            and words
            and not below & set(words)
            and (len(words) == len(keys) or len(keys) > 2)
            else None
        )

    @cached_property
    def columns(self) -> list[str]:
        """Their headings; "column 2" where there is none."""
        row = [] if self.heading is None else self.top[self.heading]
        size = max((i + 1 for cells in self.top for i, cell in enumerate(cells) if cell.strip()), default=0)
        return [
            " ".join(row[i].split()) if i < len(row) and row[i].strip() else f"column {i + 1}"
            for i in range(size)
        ]

    @property
    def first_cell(self) -> str:
        return next((cells[0] for row in self.top if (cells := filled(row))), "")

    @property
    def start(self) -> int:
        """The first row after the headings."""
        return 0 if self.heading is None else self.heading + 1

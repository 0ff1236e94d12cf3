"""The rows of a table that the window shows."""

from collections import deque
from itertools import islice
from typing import NamedTuple

from sodesk.files.tables.cells import filled
from sodesk.files.tables.layout import Table
from sodesk.files.tables.sheets import Row, Sheet

_TITLE_ROWS = 3
"""Above the headings."""
_FIRST_ROWS = 200
_LAST_ROWS = 30
"""Where totals and notes are."""


class Preview(NamedTuple):
    table: Table
    rows: dict[int, Row]
    """By index, those at either end that are not blank."""


def preview(sheet: Sheet, heading_row: int | None) -> Preview:
    table = Table(sheet, heading_row=heading_row)
    numbered = enumerate(sheet.rows(table.delimiter))
    first = list(islice(numbered, table.start + _FIRST_ROWS))
    last = deque((each for each in numbered if any(each[1])), maxlen=_LAST_ROWS)
    del first[: max(table.start - _TITLE_ROWS - 1, 0)]
    return Preview(table, {i: row for i, row in [*first, *last] if filled(row)})


def likeliest_sheet(sheets: list[Sheet]) -> int:
    """The first that has headings over several columns, rather than a cover or a page of notes."""
    if len(sheets) == 1:
        return 0
    return next((i for i, sheet in enumerate(sheets) if Table(sheet).heading is not None), 0)

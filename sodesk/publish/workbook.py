"""Columns of numbers as an Excel workbook. A text is written as a text, so that none is ever run as a formula."""

import io
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sodesk.core import progress
from sodesk.pages.columns import Column
from sodesk.scenario.faults import Fault

_LONGEST_NAME = 31
_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
"""Excel's limits."""
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")
_NARROWEST = 14
_WIDEST = 60
"""A column's width, in characters."""


class Worksheet(NamedTuple):
    title: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()
    """Lines above the headings."""


def _names(sheets: Sequence[Worksheet]) -> list[str]:
    """As Excel allows them: short, and distinct in any case. It keeps "History" for itself."""
    names: list[str] = []
    for number, sheet in enumerate(sheets, 1):
        name = _NOT_IN_A_NAME.sub(" ", sheet.title)[:_LONGEST_NAME].strip()
        while name.lower() in ("", "history", *map(str.lower, names)):
            name = f"{number} {name}"[:_LONGEST_NAME].strip()
        names.append(name)
    return names


def _fill(book: Any, name: str, sheet: Worksheet) -> None:
    top = len(sheet.notes) + 1 if sheet.notes else 0
    if len(sheet.columns) > _MOST_COLUMNS or any(
        top + len(each.values) >= _MOST_ROWS for each in sheet.columns
    ):
        raise Fault((), f"“{sheet.title}” has more rows or columns than a workbook can hold")
    cells = book.add_worksheet(name)
    text = book.add_format({"num_format": "@"})  # it stays a text when it is edited, too
    percent = book.add_format({"num_format": "0.00%"})
    for i, note in enumerate(sheet.notes):
        cells.write_string(i, 0, note)
    for j, column in enumerate(sheet.columns):
        progress.checkpoint()
        is_text = isinstance(column.values, list)
        heading = book.add_format({"bold": True, "bottom": 1, "align": "left" if is_text else "right"})
        cells.write_string(top, j, column.titled, heading)
        longest = len(column.titled)
        for i, value in enumerate(column.values, top + 1):
            if isinstance(value, str):
                cells.write_string(i, j, value, text)
                longest = max(longest, len(value))
            elif math.isfinite(value):
                cells.write_number(i, j, value, percent if column.is_percent else None)
            elif math.isinf(value):
                cells.write_string(i, j, str(value))
        cells.set_column(j, j, min(max(longest + 2, _NARROWEST), _WIDEST))
    if not sheet.notes:
        cells.freeze_panes(1, 0)


def workbook_of(sheets: Sequence[Worksheet]) -> bytes:
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for name, sheet in zip(_names(sheets), sheets, strict=True):
            _fill(book, name, sheet)
    return data.getvalue()

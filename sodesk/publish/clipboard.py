"""Columns of numbers as a spreadsheet takes them from the clipboard."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from sodesk.drawing.qt.export import inert
from sodesk.publish.workbook import Worksheet

_AS_TEXT = r''' style="mso-number-format:'\@'" sdnum="1033;0;@"'''
"""For Excel and for LibreOffice, which would otherwise take a name such as "1/2" for a date."""


class Clipping(NamedTuple):
    text: str
    """With a tab between cells."""
    html: str


def _rows(sheets: Sequence[Worksheet]) -> Iterator[Sequence[str | float]]:
    """Several tables each get their title, and a blank row between them."""
    for number, sheet in enumerate(sheets):
        if number:
            yield [""]
        if len(sheets) > 1:
            yield [sheet.title]
        yield [column.titled for column in sheet.columns]
        yield from zip(*(column.values for column in sheet.columns), strict=True)


def clipping_of(sheets: Sequence[Worksheet], decimal_point: str) -> Clipping:
    """Numbers have all their digits, and the decimal point of the user's spreadsheet."""

    def shown(cell: str | float) -> str:
        if isinstance(cell, str):
            return inert(cell)
        return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0").replace(".", decimal_point)

    def html_cell(cell: str | float) -> str:
        return f"<td{_AS_TEXT if isinstance(cell, str) else ''}>{escape(shown(cell))}</td>"

    rows = list(_rows(sheets))
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(shown, row) for row in rows)
    body = "".join(f"<tr>{''.join(map(html_cell, row))}</tr>" for row in rows)
    return Clipping(text.getvalue(), f'<meta charset="utf-8"><table>{body}</table>')

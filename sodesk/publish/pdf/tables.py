"""A table as strips. Its cells wrap, and its headings are repeated on each page."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from sodesk.drawing.qt.lines import Lines, Type
from sodesk.drawing.theme import LIGHT
from sodesk.pages.page import Table
from sodesk.publish.blocks import TitledTable
from sodesk.publish.pdf.strips import WIDTH, Strip
from sodesk.publish.pdf.texts import LABEL, text_strips

_CELL = Type(11)
_HEADING = Type(11, "soft", bold=True)
_ACROSS = 7
_DOWN = 3
"""A cell's padding."""
_GAP = 12
_LINES_A_STRIP = 12
"""A taller row may be cut between pages."""
_KEPT_WHOLE = 8
"""A table with no more rows is not cut."""
_MEASURED = 5
"""A column wants the width of the widest of this many of its longest texts."""


def _shared_out(wanted: Sequence[float], room: float) -> list[float]:
    """Narrow columns get what they want, and the rest share alike what is left."""
    widths = list(wanted)
    for done, j in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[j] = min(wanted[j], room / (len(wanted) - done))
        room -= widths[j]
    return widths


def _widths(table: Table) -> list[float]:
    """For lack of room, headings wrap before cells do, and cells before a word is cut. Spare room is shared."""

    def width(texts: Sequence[str], style: Type) -> float:
        longest = sorted(texts, key=len)[-_MEASURED:]
        return max(map(style.metrics().horizontalAdvance, longest), default=0) + 2 * _ACROSS + 2

    columns = [[row[j] for row in table.rows] for j in range(len(table.headings))]
    cells = [width(texts, _CELL) for texts in columns]
    pairs = list(zip(table.headings, cells, strict=True))
    widths = [max(width([heading], _HEADING), cell) for heading, cell in pairs]
    if sum(widths) > WIDTH:
        wanted = [max(width(heading.split(), _HEADING), cell) for heading, cell in pairs]
        whole_words = [
            max(width(heading.split(), _HEADING), width(" ".join(texts).split(" "), _CELL))
            for heading, texts in zip(table.headings, columns, strict=True)
        ]
        least = whole_words if sum(whole_words) <= WIDTH else [0.0] * len(columns)
        lacking = [max(0, want - has) for want, has in zip(wanted, least, strict=True)]
        extras = _shared_out(lacking, WIDTH - sum(least))
        widths = [has + extra for has, extra in zip(least, extras, strict=True)]
    spare = (WIDTH - sum(widths)) / len(widths)
    return [each + spare for each in widths]


class _Layout:
    def __init__(self, table: Table) -> None:
        self._widths = _widths(table)
        self._lefts = [0, *accumulate(self._widths)]
        self._to_right = table.numeric

    def row(self, texts: Sequence[str], first: Type, style: Type, rule: str) -> Iterator[Strip]:
        """`first` is the style of the first cell, and `rule` the colour of the line below."""
        cells = [
            Lines(text, style if j else first, width - 2 * _ACROSS, to_right=self._to_right[j])
            for j, (text, width) in enumerate(zip(texts, self._widths, strict=True))
        ]
        count = max(1, *(each.count for each in cells))
        for start in range(0, count, _LINES_A_STRIP):
            end = min(start + _LINES_A_STRIP, count)
            is_last = end == count
            height = (end - start) * style.line_height + (2 * _DOWN if is_last else 0)
            yield Strip(
                height, partial(self._paint, cells, slice(start, end), height, rule if is_last else "")
            )

    def _paint(self, cells: list[Lines], lines: slice, height: float, rule: str, painter: QPainter) -> None:
        for cell, left in zip(cells, self._lefts, strict=False):
            cell.paint(painter, left + _ACROSS, _DOWN, lines)
        if rule:
            painter.fillRect(QRectF(0, height - 0.7, WIDTH, 0.7), QColor(rule))


def table_strips(titled: TitledTable) -> Iterator[Strip]:
    table = titled.table
    layout = _Layout(table)
    yield from text_strips(titled.title, LABEL, _GAP, keeps=True)
    heading, *_ = layout.row(table.headings, _HEADING, _HEADING, LIGHT.soft)
    yield heading._replace(gap=_DOWN if titled.title else _GAP, keeps=True)
    last = len(table.rows) - 1
    for i, row in enumerate(table.rows):
        first = _CELL._replace(colour=i) if table.coloured else _CELL
        keeps = i < last and (last < _KEPT_WHOLE or i in (0, last - 1))
        for strip in layout.row(row, first, _CELL, LIGHT.rule):
            yield strip._replace(keeps=keeps, heading=heading)

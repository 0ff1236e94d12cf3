"""Every row of a table, held compactly, and the record of those that are left out."""

from array import array
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any

import numpy as np

from sodesk.core.numbers import Ints
from sodesk.files.tables.cells import OUTCOME_WORDS, TOTALS, filled, listed
from sodesk.files.tables.layout import Table
from sodesk.files.tables.sheets import Row

JOINT = "\x1f"
"""Joins the cells of a row into one, in a file that is nothing but trials. Python counts it as white space."""
_CHUNK = 100
"""Rows that are checked at once, which saves a Python step for each."""
_PIECE = 250
"""The same for plain text, which is split into columns."""
_SMALL_TABLE = 10_000
"""Rows, up to which every one is examined. No larger table is laid out by hand."""


class Rows:
    """Rows are numbered by their cells in use as they stream by, so that each distinct row is interpreted only once.

    `used` gives the positions of those cells. If it is empty, each row is one cell, at position 0.
    """

    def __init__(self, table: Table, used: Sequence[int], ticks: Mapping[int, bool]) -> None:
        self.table = table
        self._used = used or [0]
        self._is_small = not table.sheet.has_more_lines_than(_SMALL_TABLE)
        self._telltales = TOTALS | {
            cell for cell in filled(table.headings) if not OUTCOME_WORDS.fullmatch(cell)
        }
        self.whole: dict[int, Row] = {}
        """The rows that are examined: all of a small table, and those of a large one that stand out.

        A row stands out at either end, by a telltale cell, or as the first of its kind.
        """
        source = table.sheet.rows(table.delimiter)
        numbers = defaultdict[Any, int](count().__next__)
        self.codes = self._number_by_cells(source, numbers) if used else self._number_whole(source, numbers)
        """For each row, which of the distinct ones it is."""
        self.distinct = [[key] if isinstance(key, str) else key for key in numbers]
        if getattr(source, "line_num", 0) > len(self.codes):
            # A cell runs over several lines. This raises csv.Error if that is for want of a quotation mark.
            deque(table.sheet.rows(table.delimiter, strict=True), maxlen=0)
        self.is_in_use = np.array([bool("".join(row).strip()) for row in self.distinct], dtype=bool)
        """For each distinct row, whether anything is written in its cells that are in use."""
        self._repeats = np.bincount(self.codes[table.start :], minlength=len(numbers))
        self.is_data = np.ones(len(self.codes), dtype=bool)
        self.left_out: dict[str, Ints] = {}
        """Rows, by the reason."""
        self._ticked = {row for row, is_ticked in ticks.items() if is_ticked}
        self.leave_out(table.titles, "a title or a heading")
        self.is_data[: table.start] = False
        self.leave_out([row for row in ticks if row not in self._ticked], "unticked")

    def _chunks(
        self, source: Iterator[Row], width: int
    ) -> Iterator[tuple[Iterable[Row], list[list[str]] | None]]:
        """Some rows at a time, which may be parsed only on demand, and their columns if those come cheaply."""
        delimiter = self.table.delimiter
        pieces = None if self._is_small else self.table.sheet.pieces(_PIECE)
        if pieces is None:
            while chunk := list(islice(source, _CHUNK)):
                yield chunk, None
        else:
            for piece in pieces:
                yield piece.rows(delimiter), piece.columns(delimiter, width)

    def _ordinary_codes(self, columns: list[list[str]] | None, numbers: dict[Any, int]) -> list[int]:
        """Of the rows of some columns. It is empty if any row stands out, since they must then be parsed."""
        if (
            not columns
            or max(self._used) >= len(columns)
            or not all(map(self._telltales.isdisjoint, columns))
        ):
            return []
        known = len(numbers)
        used = [columns[position] for position in self._used]
        codes = list(map(numbers.__getitem__, zip(*used, strict=True) if len(used) > 1 else used[0]))
        return codes if known >= min(len(numbers), _SMALL_TABLE) else []

    def _number_by_cells(self, source: Iterator[Row], numbers: dict[Any, int]) -> Ints:
        table = self.table
        telltales = self._telltales
        pick = itemgetter(*self._used)
        needed = max(self._used) + 1
        width = len(table.headings or table.columns)
        all_codes = array("I")
        last = deque[Iterator[tuple[int, Row]]](maxlen=2)
        for rows, columns in self._chunks(source, width):
            first = len(all_codes)
            known = len(numbers)
            if first > table.start + _CHUNK and (codes := self._ordinary_codes(columns, numbers)):
                last.append(enumerate(rows, first))
                all_codes.fromlist(codes)
                continue
            chunk = list(rows)
            lengths = set(map(len, chunk))
            if min(lengths) < needed:
                chunk = [row + [""] * (needed - len(row)) for row in chunk]
            codes = list(map(numbers.__getitem__, map(pick, chunk)))
            new = range(known, min(len(numbers), _SMALL_TABLE))
            if self._is_small or first <= table.start + _CHUNK:
                self.whole.update(enumerate(chunk, first))
            elif new or max(lengths) > width or not telltales.isdisjoint(chain.from_iterable(chunk)):
                self.whole.update(
                    (i, row)
                    for i, row, code in zip(count(first), chunk, codes)
                    if code in new or any(row[width:]) or not telltales.isdisjoint(row)
                )
            last.append(enumerate(chunk, first))
            all_codes.fromlist(codes)
        self.whole.update(chain.from_iterable(last))
        return np.frombuffer(all_codes, dtype=np.intc)

    def _number_whole(self, source: Iterator[Row], numbers: dict[Any, int]) -> Ints:
        """No cell is dropped, so the rows that stand out can be picked afterwards, which is quicker."""
        codes = np.fromiter(map(numbers.__getitem__, map(JOINT.join, source)), dtype=np.int32)
        distinct = [key.split(JOINT) for key in numbers]
        is_telltale = np.array([not self._telltales.isdisjoint(row) for row in distinct])
        is_kept = is_telltale[codes] | self._is_small
        is_kept[:_CHUNK] = True
        is_kept[-_CHUNK:] = True
        firsts = np.searchsorted(np.maximum.accumulate(codes), np.arange(min(len(distinct), _SMALL_TABLE)))
        is_kept[firsts] = True
        self.whole = {i: distinct[codes[i]] for i in np.flatnonzero(is_kept).tolist()}
        return codes

    def cells(self, code: int) -> dict[int, str]:
        """Those of a distinct row that are in use, by position."""
        return dict(zip(self._used, self.distinct[code], strict=True))

    def column(self, position: int) -> list[str]:
        """The cell that each distinct row has there."""
        return list(map(itemgetter(self._used.index(position)), self.distinct))

    def is_unique(self, row: int) -> bool:
        """Whether no other row below the headings has the same cells in use."""
        return bool(self._repeats[self.codes[row]] == 1)

    def examined(self) -> dict[int, Row]:
        """In order, the rows that are not blank and that a rule may still leave out."""
        written = [i for i in sorted(self.whole) if "".join(self.whole[i]).strip()]
        return {i: self.whole[i] for i in self.still_in_question(written).tolist()}

    def still_in_question(self, rows: Sequence[int] | Ints) -> Ints:
        """Those of these rows that are still data, and that the user has not ticked."""
        found = np.asarray(rows, dtype=int)
        found = found[found < len(self.codes)]
        is_open = self.is_data[found] & ~np.isin(found, list(self._ticked))
        return found.compress(is_open)

    def leave_out(self, rows: Sequence[int] | Ints, reason: str) -> None:
        found = self.still_in_question(rows)
        if len(found):
            self.is_data[found] = False
            self.left_out[reason] = np.concatenate([self.left_out.get(reason, found[:0]), found])


def rows_text(rows: Sequence[int] | Ints) -> str:
    """As "row 4" or "rows 4, 7", counting from 1."""
    noun = "rows" if len(rows) > 1 else "row"
    return f"{noun} {listed(np.sort(rows) + 1, str)}"

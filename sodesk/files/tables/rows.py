"""Every row of a table, held compactly, and the record of those that are left out."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any

import numpy as np

from sodesk.core.numbers import Ints
from sodesk.files.tables.cells import OUTCOME_WORDS, TOTALS, filled, is_remark
from sodesk.files.tables.layout import Table
from sodesk.files.tables.request import Request
from sodesk.files.tables.sheets import Row

_CHUNK = 100
"""Rows that are checked at once, which saves a Python step for each."""
_SMALL_TABLE = 10_000
"""Rows, up to which every one is examined. No larger table is laid out by hand."""
MOST_NAMED = 5
"""Rows or cells, in one notice."""


class Rows:
    """Rows are numbered by their cells in use as they stream by, so that each distinct row is interpreted only once.

    `used` gives the positions of those cells. If it is empty, all are in use.
    """

    def __init__(self, table: Table, used: Sequence[int], start: int, request: Request) -> None:
        self.table = table
        self.used = used
        self.start = start
        self.is_small = not table.sheet.has_more_lines_than(_SMALL_TABLE)
        self.whole: dict[int, Row] = {}
        """The rows that are examined: those at either end or with a telltale word, and all of a small table."""
        numbers = defaultdict[Any, int](count().__next__)
        source = table.sheet.rows(table.delimiter)
        keys = chain.from_iterable(self._cells_in_use(source)) if used else map(tuple, source)
        self.codes: Ints = np.fromiter(map(numbers.__getitem__, keys), dtype=np.int32)
        """For each row, which of the distinct ones it is."""
        self._distinct = list(numbers)
        if getattr(source, "line_num", 0) > len(self.codes):
            # A cell runs over several lines. This raises csv.Error if that is for want of a quotation mark.
            deque(table.sheet.rows(table.delimiter, strict=True), maxlen=0)
        self.repeats = np.bincount(self.codes[start:], minlength=len(numbers))
        """For each distinct row, how often it comes below the headings."""
        if not used:
            self._examine_bare_rows()
        self.is_data = np.arange(len(self.codes)) >= start
        self.left_out: dict[str, Ints] = {}
        """Rows, by the reason."""
        self._ticked = {row for row, is_ticked in request.ticks.items() if is_ticked}
        self.leave_out([row for row in request.ticks if row not in self._ticked], "unticked")

    def _cells_in_use(self, source: Iterator[Row]) -> Iterator[Iterator[Any]]:
        pick = itemgetter(*self.used)
        needed = max(self.used) + 1
        width = len(self.table.headings or self.table.columns)
        unused = filled(cell for i, cell in enumerate(self.table.headings) if i not in self.used)
        telltales = TOTALS | {
            cell for cell in unused or filled(self.table.headings) if not OUTCOME_WORDS.fullmatch(cell)
        }
        last = deque[Iterable[tuple[int, Row]]](maxlen=2)
        for first in count(0, _CHUNK):
            chunk = list(islice(source, _CHUNK))
            if not chunk:
                break
            lengths = set(map(len, chunk))
            if self.is_small or first <= self.start + MOST_NAMED:
                self.whole.update(enumerate(chunk, first))
            elif max(lengths) > width or not telltales.isdisjoint(chain.from_iterable(chunk)):
                for i, row in enumerate(chunk, first):
                    if any(row[width:]) or not telltales.isdisjoint(row):
                        self.whole[i] = row
            last.append(enumerate(chunk, first))
            if min(lengths) < needed:
                chunk = [row + [""] * (needed - len(row)) for row in chunk]
            yield map(pick, chunk)
        self.whole.update(chain.from_iterable(last))

    def _examine_bare_rows(self) -> None:
        telltale = [
            code
            for code, row in enumerate(self._distinct[:_SMALL_TABLE])
            if not TOTALS.isdisjoint(row) or any(map(is_remark, row[:1]))
        ]
        every = range(len(self.codes))
        chosen = [*every[:_CHUNK], *every[-_CHUNK:], *self.with_codes(telltale).tolist()]
        self.whole = {i: list(self._distinct[self.codes[i]]) for i in chosen}

    def cells(self, code: int) -> dict[int, str]:
        """Those of a distinct row that are in use, by position."""
        key = self._distinct[code]
        return dict(zip(self.used or count(), [key] if isinstance(key, str) else key, strict=False))

    def with_codes(self, codes: Sequence[int]) -> Ints:
        """The rows that are any of these distinct ones."""
        return np.flatnonzero(np.isin(self.codes, codes)) if codes else np.zeros(0, dtype=int)

    def is_unique(self, row: int) -> bool:
        """Whether no other row has the same cells in use."""
        return bool(self.repeats[self.codes[row]] == 1)

    def examined(self) -> list[tuple[int, Row]]:
        """In order, the rows that are not blank and that a rule may still leave out."""
        return [
            (i, row)
            for i, row in sorted(self.whole.items())
            if self.is_data[i] and i not in self._ticked and "".join(row).strip()
        ]

    def left_out_as(self, reason: str) -> set[int]:
        return set(self.left_out[reason].tolist()) if reason in self.left_out else set()

    def leave_out(self, rows: Sequence[int] | Ints, reason: str) -> None:
        found = np.asarray(rows, dtype=int)
        found = found[found < len(self.codes)]
        found = found[self.is_data[found]]
        if self._ticked:
            found = found[~np.isin(found, list(self._ticked))]
        if len(found):
            self.is_data[found] = False
            self.left_out[reason] = np.concatenate([self.left_out.get(reason, found[:0]), found])


def left_out_notice(rows: Sequence[int] | Ints, reason: str) -> str:
    numbers = ", ".join(str(row + 1) for row in np.sort(rows)[:MOST_NAMED])
    if len(rows) > MOST_NAMED:
        numbers += f" and {len(rows) - MOST_NAMED:,} more"
    return f"left out {'rows' if len(rows) > 1 else 'row'} {numbers}: {reason}"

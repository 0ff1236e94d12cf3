"""The rows that the window shows, and its first guess at what each column holds. The user has the last word."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from sodesk.files.tables import cells
from sodesk.files.tables.cells import filled
from sodesk.files.tables.layout import Table
from sodesk.files.tables.sheets import Row, Sheet

IGNORE, TRIALS, COUNTS, TOTALS, GROUPS = ROLES = ("ignore", "trials", "counts", "totals", "groups")
_TALLY = re.compile(r"\b(counts?|tally|freq|frequency|how many|times|votes)\b|^n$")
_TRIES = re.compile(
    r"(total |number of |unique )?(n|of|total|tosses|throws|flips|rolls|trials|tries|attempts|shots|drops|spins"
    r"|visitors|visits|users|sessions|views|impressions|sent|recipients|patients|tested|inspected|sample size)"
)
_SERIAL = re.compile(r"(.* )?id|no|#|number|trial|row|bench|bag|group|team|class|table|student|day|week|year")
_COMPARED = re.compile(r"variant|variation|version|arm|treatment|condition")
_POOLED = re.compile(r"name|who|student|pupil|bench|table|date|day|week|month")
"""Rows with such names repeat one experiment."""
_LARGEST_FACE = 20
"""Larger numbers that never repeat are counts, and not outcomes."""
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
    return next((i for i, sheet in enumerate(sheets) if len(sheets) == 1 or Table(sheet).headings), 0)


def guess_roles(table: Table, outcomes: Sequence[str] = ()) -> list[str]:
    if table.heading is None:
        return [IGNORE] * len(table.columns)
    roles = _Columns(table).guess(outcomes)
    return [roles.get(i, IGNORE) for i in range(len(table.columns))]


class _Columns:
    def __init__(self, table: Table) -> None:
        self.names = list(map(cells.key_of, table.columns))
        rows = [row for row in table.top[table.start :] if len(filled(row)) > 1]
        body = list(takewhile(cells.TOTALS.isdisjoint, rows)) or rows[1:]
        self.values = [
            [cells.key_of(row[i]) for row in body if i < len(row) and not cells.is_missing(row[i])]
            for i in range(len(self.names))
        ]
        serial = {i for i, name in enumerate(self.names) if _SERIAL.fullmatch(name)}
        serial -= {i for i in serial if self.names[i] == "no" and "yes" in self.names}
        serial |= {i for i, heading in enumerate(table.headings[:1]) if not heading.strip()}
        self.numbers = {
            i: numbers
            for i, column in enumerate(self.values)
            if i not in serial and (numbers := _counts(column))
        }
        """The columns of whole numbers, other than those that number the rows."""
        self.texts = [i for i, column in enumerate(self.values) if column and not _counts(column)]

    def guess(self, outcomes: Sequence[str]) -> dict[int, str]:
        """The first shape that fits, from the most telling to the least."""
        names = self.names
        known = set(map(cells.key_of, outcomes))
        tries = [i for i in self.numbers if _TRIES.fullmatch(names[i]) or names[i] in cells.TOTALS]
        figures = [i for i in self.numbers if i not in tries and not cells.speaks_of_shares(names[i])]
        headed = [i for i in figures if names[i] in known or cells.OUTCOME_WORDS.fullmatch(names[i])]
        tallies = [i for i in self.numbers if _TALLY.search(names[i])]
        stems = [re.sub(r"\s*#?\d+$", "", name) for name in names]
        series = [
            i
            for i, stem in enumerate(stems)
            if stems.count(stem) > 1 and stem not in ("", "column") and not _SERIAL.fullmatch(names[i])
        ]
        repeating = [i for i, column in enumerate(self.values) if len(set(column)) < len(column)]
        groups = {i: GROUPS for i, name in enumerate(names) if _COMPARED.fullmatch(name)}
        parts = [i for i in headed or figures if tries and self._is_part(i, tries[-1])]
        if len(headed) > 1 and (known or len(headed) == len(figures)):
            return groups | dict.fromkeys(headed, COUNTS)
        if len(tallies) == 1 and tallies[0] > 0 and not headed and not set(figures) - {0, *tallies}:
            return groups | {tallies[0] - 1: TRIALS, tallies[0]: COUNTS}
        if series:
            return groups | dict.fromkeys(series, TRIALS)
        if parts and not self._add_up(figures, tries[-1]):
            named = [i for i in self.texts[:1] if not headed and self.values[i][0][0].isalpha()]
            groups = groups or {i: GROUPS for i in named if not _POOLED.fullmatch(names[i])}
            return groups | {parts[0]: COUNTS, tries[-1]: TOTALS}
        if len(figures) > 1 and not set(self.texts) - {0} and (groups or 0 not in repeating):
            return groups | dict.fromkeys(figures, COUNTS)
        if self.texts == [0] and figures == [1] and not repeating and max(self.numbers[1]) > _LARGEST_FACE:
            return {0: TRIALS, 1: COUNTS}
        candidates = [i for i, column in enumerate(self.values) if known and column and set(column) <= known]
        everyday = [i for i in repeating if cells.OUTCOME_WORDS.fullmatch(self.values[i][-1])]
        candidates = candidates or everyday or [i for i in repeating if i not in groups] or [len(names) - 1]
        return groups | {candidates[-1]: TRIALS}

    def _is_part(self, part: int, total: int) -> bool:
        return all(a <= b for a, b in zip(self.numbers[part], self.numbers[total], strict=False))

    def _add_up(self, parts: list[int], total: int) -> bool:
        return len(parts) > 1 and sum(sum(self.numbers[i]) for i in parts) == sum(self.numbers[total])


def _counts(column: list[str]) -> list[int]:
    """Empty, unless all are whole numbers."""
    try:
        return [cells.whole_number(cell, decimal_commas=False) for cell in column]
    except ValueError:
        return []

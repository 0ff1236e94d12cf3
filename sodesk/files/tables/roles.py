"""A first guess at what each column of a table holds. The preview shows it, and the user has the last word."""

import re
from collections.abc import Sequence

from sodesk.files.tables import cells
from sodesk.files.tables.layout import Table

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


def guess_roles(table: Table, outcomes: Sequence[str] = ()) -> list[str]:
    if table.heading is None:
        return [IGNORE] * len(table.columns)
    roles = _Columns(table).guess(outcomes)
    return [roles.get(i, IGNORE) for i in range(len(table.columns))]


class _Columns:
    def __init__(self, table: Table) -> None:
        self.names = list(map(cells.key_of, table.columns))
        body: list[list[str]] = []
        for row in table.top[table.start :]:
            if not cells.TOTALS.isdisjoint(row) and body:
                break
            if len(cells.filled(row)) > 1:
                body.append(row)
        self.values = [
            [cells.key_of(row[i]) for row in body if i < len(row) and not cells.is_missing(row[i])]
            for i in range(len(self.names))
        ]
        self.numbers = {i: numbers for i, column in enumerate(self.values) if (numbers := _counts(column))}
        """The columns of whole numbers."""
        for i, name in enumerate(self.names):
            if _SERIAL.fullmatch(name) and not (name == "no" and "yes" in self.names):
                self.numbers.pop(i, None)
        if not cells.filled(table.headings[:1]):
            self.numbers.pop(0, None)  # row numbers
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
            if not groups and not headed and self.texts and not _POOLED.fullmatch(names[self.texts[0]]):
                groups = {self.texts[0]: GROUPS} if self.values[self.texts[0]][0][0].isalpha() else {}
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

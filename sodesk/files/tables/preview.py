"""The rows that the window shows, and its first guess at what each column holds. The user has the last word."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile
from statistics import fmean
from typing import NamedTuple

from sodesk.core import limits
from sodesk.files.tables import cells, forms
from sodesk.files.tables.cells import Names, filled
from sodesk.files.tables.layout import Table
from sodesk.files.tables.sheets import Row, Sheet

IGNORE = "ignore"
TRIALS = "trials"
COUNTS = "counts"
TOTALS = "totals"
GROUPS = "groups"
ROLES = (IGNORE, TRIALS, COUNTS, TOTALS, GROUPS)
_TALLY = re.compile(r".*\b(counts?|tally|freq|frequency|how many|times|votes)\b.*|n")
_TRIES = re.compile(
    r"(total |number of |unique )?(n|of|total|tosses|throws|flips|rolls|trials|tries|attempts|shots|drops|spins"
    r"|visitors|visits|users|sessions|views|impressions|sent|recipients|patients|tested|inspected|sample size)"
    f"|{cells.TOTAL_WORDS}"
)
_SERIAL = re.compile(r"(.* )?id|no|#|number|trial|row|bench|bag|group|team|class|table|student|day|week|year")
COMPARED = re.compile(r"variant|variation|version|arm|treatment|condition")
_POOLED = re.compile(r"name|who|student|pupil|bench|table|date|day|week|month")
"""Rows with such names repeat one experiment."""
_FLIPS = re.compile(r"([ht][ ,]*){3,}")
_LARGEST_FACE = 20
"""Larger numbers that never repeat are counts, and not outcomes."""
_FEWEST_SUMS = 5
"""A column that is the sum of the others in so many rows is not so by chance."""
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
    return next((i for i, sheet in enumerate(sheets) if Table(sheet).headings), 0)


def guess_roles(table: Table, outcomes: Sequence[str] = ()) -> list[str]:
    if not filled(table.headings):
        return [IGNORE] * len(table.columns)
    roles = _Columns(table, Names("outcome", limits.OUTCOMES, outcomes)).guess()
    return [roles.get(i, IGNORE) for i in range(len(table.columns))]


_Roles = dict[int, str]
"""By position."""


class _Columns:
    """Each shape of table is a method, which yields the roles if it fits."""

    def __init__(self, table: Table, outcomes: Names) -> None:
        self.outcomes = outcomes
        self.headings = table.columns
        self.names = list(map(cells.key_of, forms.subjects_of(table.columns)))
        self.values = _without_slips(table)
        self.numbers = {i: numbers for i, column in enumerate(self.values) if (numbers := _counts(column))}
        """The columns of whole numbers, other than those that number the rows."""
        self.texts = [i for i in self._filled() if i not in self.numbers]
        self.labels = {i for each in (forms.STAMP, forms.COMMENTS, *forms.PEOPLE) for i in self._named(each)}
        """The columns that say whose a row is, when it came, or what was remarked."""
        for i in self._serial(table):
            self.numbers.pop(i, None)
        self.tries = sorted(self.numbers.keys() & self._named(_TRIES))
        others = [i for i in self.numbers if i not in self.tries]
        self.figures = [i for i in others if not cells.speaks_of_shares(self.names[i])]
        self.asked = [i for i in self.figures if forms.asks_how_many(self.headings[i])]
        """The columns of figures whose headings ask how many."""
        self.headed = [i for i in self.figures if outcomes.is_likely(self.names[i])]
        """The columns of figures that have an outcome for a heading."""

    def guess(self) -> _Roles:
        """The first shape that fits, from the most telling to the least."""
        shapes = chain(
            self._outcomes_as_headings(),
            self._count_of_stated_tries(),
            self._tally(),
            self._series(),
            self._successes(),
            self._questions(),
            self._count_of_unstated_tries(),
            self._rows_of_counts(),
        )
        return dict.fromkeys(self._named(COMPARED), GROUPS) | next(shapes, self._column_of_trials())

    def _outcomes_as_headings(self) -> Iterator[_Roles]:
        if len(self.headed) > 1:
            named = [i for i in self.headed if self.names[i] in self.outcomes]
            yield dict.fromkeys(named or self._counted, COUNTS)

    @property
    def _counted(self) -> list[int]:
        """Where several questions ask how many, other figures, such as an age, are not counts."""
        if len(self.asked) > 1 and set(self.headed) <= set(self.asked):
            return [i for i in self.asked if not self._asks_for_the_sum(i)]
        return self.figures

    def _asks_for_the_sum(self, total: int) -> bool:
        """As "How many sweets were in your bag?" does, beside a question for each colour."""
        parts = [self.numbers[i] for i in self.asked if i != total]
        if len(parts) < 2:
            return False
        if [i for i in self.asked if forms.IN_ALL.search(self.headings[i])] == [total]:
            return total not in self.headed
        rows = list(zip(self.numbers[total], *parts, strict=False))
        sums = sum(whole == sum(rest) for whole, *rest in rows)
        return sums >= max(_FEWEST_SUMS, len(rows) / 2)

    def _count_of_stated_tries(self) -> Iterator[_Roles]:
        """Such as "How many heads in 20 flips?", unless further questions count the rest of the 20."""
        stated = {i: tries for i in self.figures if (tries := forms.stated_tries(self.headings[i]))}
        if len(stated) == 1:
            [(column, tries)] = stated.items()
            counted = round(sum(fmean(self.numbers[i]) for i in self.asked))
            yield dict.fromkeys(self.asked if counted == tries else [column], COUNTS)

    def _tally(self) -> Iterator[_Roles]:
        """The only figures are under a heading such as "count", and the outcomes are next to them."""
        for i in self.numbers.keys() & self._named(_TALLY):
            if not self.headed and set(self.figures) <= {0, i}:
                yield {abs(i - 1): TRIALS, i: COUNTS}

    def _series(self) -> Iterator[_Roles]:
        """Such as "roll 1", "roll 2"."""
        stems = [re.sub(r"\s*#?\d+$", "", name) for name in self.names]
        repeated = {stem for stem in stems if stems.count(stem) > 1} - {"", "column"}
        if series := {i for i, stem in enumerate(stems) if stem in repeated} - set(self._named(_SERIAL)):
            yield dict.fromkeys(series, TRIALS)

    def _successes(self) -> Iterator[_Roles]:
        """A part of the tries, where the parts do not add up to them. Rows that have names are groups."""
        for total in self.tries[-1:]:
            parts = [i for i in self.headed or self.figures if self._is_part(i, total)]
            if parts and not self._add_up(self.figures, total):
                yield self._groups() | {parts[0]: COUNTS, total: TOTALS}

    def _groups(self) -> _Roles:
        if self.headed or self._named(COMPARED):
            return {}
        named = [i for i in self.texts[:1] if cells.kind_of(self.values[i][0]) == cells.Kind.WORD]
        return {i: GROUPS for i in named if i not in self._named(_POOLED)}

    def _questions(self) -> Iterator[_Roles]:
        """Several ask how many, whatever else the form asks."""
        if len(self.asked) > 1:
            yield dict.fromkeys(self._counted, COUNTS)

    def _count_of_unstated_tries(self) -> Iterator[_Roles]:
        """A lone "How many heads?". The user then says out of how many."""
        if self.asked and self.asked == self.headed:
            yield dict.fromkeys(self.asked, COUNTS)

    def _rows_of_counts(self) -> Iterator[_Roles]:
        """Each row has its own name, and then several figures, or one that is too large to be an outcome."""
        is_form = bool(self._named(forms.STAMP))
        if set(self.texts) - {0} - self.labels or (
            self._repeats(0) and not (is_form or self._named(COMPARED))
        ):
            return
        if len(self.figures) > 1:
            yield dict.fromkeys(self.figures, COUNTS)
        elif (self.texts, self.figures) == ([0], [1]) and max(self.numbers[1]) > _LARGEST_FACE:
            yield {0: TRIALS, 1: COUNTS}

    def _column_of_trials(self) -> _Roles:
        """The last that holds the named outcomes, or else runs of flips, everyday outcomes that repeat, or any that do."""

        def likelihood(i: int) -> tuple[bool, bool, bool, bool, int]:
            values = set(self.values[i])
            are_named = all(value in self.outcomes for value in values)
            are_flips = all(map(_FLIPS.fullmatch, values))
            return are_named, are_flips, self._repeats(i), self.outcomes.is_likely(self.values[i][-1]), i

        candidates = [i for i in self._filled() if i not in self._named(COMPARED)]
        return {max(candidates, key=likelihood, default=len(self.names) - 1): TRIALS}

    def _named(self, pattern: re.Pattern[str]) -> list[int]:
        return [i for i, name in enumerate(self.names) if pattern.fullmatch(name)]

    def _filled(self) -> list[int]:
        return [i for i, column in enumerate(self.values) if column]

    def _serial(self, table: Table) -> set[int]:
        """The columns that number the rows. "No" does, unless there is a "Yes", and "Count of id" does not."""
        named = {i for i in self._named(_SERIAL) if self.names[i] != "no" or "yes" not in self.names}
        unnamed = {i for i, heading in enumerate(table.headings[:1]) if not heading.strip()}
        return (named | unnamed) - set(self._named(_TALLY))

    def _repeats(self, i: int) -> bool:
        return len(set(self.values[i])) < len(self.values[i])

    def _is_part(self, part: int, total: int) -> bool:
        """Where a cell is missing, the rows no longer line up. A question's answer may be a slip, to be reported."""
        parts = self.numbers[part]
        totals = self.numbers[total]
        if len(parts) != len(totals) or part in self.asked:
            return fmean(parts) <= fmean(totals)
        return all(a <= b for a, b in zip(parts, totals, strict=True))

    def _add_up(self, parts: list[int], total: int) -> bool:
        return sum(sum(self.numbers[i]) for i in parts) == sum(self.numbers[total])


def column_values(table: Table) -> list[list[str]]:
    """For each column, the keys of its cells down to the first total, less those that are missing."""
    rows = [row for row in table.top[table.start :] if len(filled(row)) > 1]
    body = list(takewhile(cells.TOTALS.isdisjoint, rows)) or rows[1:]
    return [
        [cells.key_of(cell) for row in body for cell in row[i : i + 1] if not cells.is_missing(cell)]
        for i in range(len(table.columns))
    ]


def _without_slips(table: Table) -> list[list[str]]:
    """`column_values`. Where a heading asks how many, a stray word is a slip to report, and says nothing of its role."""
    return [
        (list(filter(str.isdecimal, column)) or column) if forms.asks_how_many(heading) else column
        for heading, column in zip(table.columns, column_values(table), strict=True)
    ]


def _counts(column: list[str]) -> list[int]:
    """Empty, unless all are whole numbers."""
    try:
        return [cells.whole_number(cell, decimal_commas=False) for cell in column]
    except ValueError:
        return []

"""Rows of figures that are not data: totals, what stands below them, and summaries such as a mean.

The signs of such a row are its label, its place, and figures that follow from those above. Signs that agree decide,
and where they do not, the reader asks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.files.tables import asides, cells
from sodesk.files.tables.asides import Pattern
from sodesk.files.tables.cells import Names, filled, label_of
from sodesk.files.tables.columns import Block
from sodesk.files.tables.layout import SAMPLE_ROWS
from sodesk.files.tables.rows import Rows, rows_text
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

_LONGEST_FOOTER = 12
"""Rows under a total that adds up. More may well be further data, so the reader asks."""
_UNLIKELY = 10
"""A `_Sums.surprise` above this is no chance, in a row that has no name."""
_VERY_UNLIKELY = 150
"""The same, in a row of several figures that is named like the others."""
_ROUNDED = 0.51
"""Just over the half by which a whole mean or percentage may be out."""
_ROUNDING = 1e-12
"""Relative. Sums of decimals are not exact in floating point."""
_PEOPLE = ("max", "min")
"""With no other summary next to them, these are somebody's name."""
_WAY_OUT = "remove what is not data, name the outcomes, or tick and untick rows in the window's preview"


def leave_out_asides(rows: Rows, blocks: Sequence[Block], outcomes: Names) -> list[int]:
    """Leave out every row that is not data. Returns those that are counted, but deserve a notice."""
    headings_again = asides.leave_out_headings_again(rows, outcomes)
    if rows.table.start:
        asides.leave_out_subheadings(rows, blocks, outcomes)
    sample = list(rows.examined().values())[:SAMPLE_ROWS]
    pattern = Pattern(sample[: len(sample) // 2 + 1], blocks, outcomes)  # the second half may be all footer
    _leave_out_table_of_shares(rows, pattern, headings_again)
    asides.leave_out_remarks(rows, pattern, headings_again)
    return _Totals(rows, pattern, headings_again).leave_out()


def _says_total(row: Row, pattern: Pattern) -> bool:
    words = [cell for cell in row if cell.strip() in cells.TOTALS]
    return any(word not in pattern.outcomes for word in words) and not pattern.has_trial_in_words(row)


def _leave_out_table_of_shares(rows: Rows, pattern: Pattern, headings_again: list[int]) -> None:
    """It begins at a title that speaks of shares, below a total or over the headings again."""
    examined = rows.examined()
    first_total = next((i for i, row in examined.items() if _says_total(row, pattern)), len(rows.codes))
    for i, following in pairwise(sorted([*examined, *headings_again])):
        written = filled(rows.whole[i])
        is_title = len(written) == 1 < rows.table.width and (i > first_total or following not in examined)
        if is_title and cells.speaks_of_shares(written[0]):
            rows.leave_out(np.arange(i, len(rows.codes)), "a table of shares or expected counts")
            return


@dataclass(frozen=True)
class _Sums:
    """Of some rows of data."""

    rows: int
    figures: Floats
    """One for each column that is counted."""

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(self.rows + other.rows, self.figures + other.figures)

    def agree_with(self, total: Floats) -> bool:
        """In the columns where there is something to compare."""
        agree = np.isclose(total, self.figures, rtol=_ROUNDING) | (total == 0) | (self.figures == 0)
        return bool(total.any() and agree.all())

    def surprise(self, figures: Floats) -> float:
        """Roughly, the odds against a row of data being these sums, as it is. 0 if it is not, or if they are of one row.

        Each sum s is matched about one time in s + 1, and less often the more rows it adds up.
        """
        return (self.rows - 1) * prod((abs(figures) + 1).tolist(), start=1.0) if self.are(figures) else 0

    def are(self, figures: Floats) -> bool:
        return bool(figures.any() and (self.figures == figures).all())

    def have_means(self, means: Floats) -> bool:
        return bool((abs(means * self.rows - self.figures) < _ROUNDED * self.rows).all())

    def have_percentages(self, percentages: Floats) -> bool:
        whole = self.figures.sum()
        return bool((abs(percentages * whole - 100 * self.figures) < _ROUNDED * whole).all())


class _Totals:
    """Goes down the table, adding up the data as a reader would who checks its totals."""

    def __init__(self, rows: Rows, pattern: Pattern, headings_again: list[int]) -> None:
        self._rows = rows
        self._pattern = pattern
        self._headings_again = set(headings_again)
        examined = rows.examined()
        self._places = sorted([*examined, *headings_again])
        self._totals = {i for i, row in examined.items() if _says_total(row, pattern)}
        self._summaries = self._labelled_as_summaries(examined)
        self._plain = {i for i, row in examined.items() if pattern.to_count(row)}
        self._plain -= self._totals | self._summaries
        """Rows that have something to count, and no such label."""
        self._last_named = max((i for i in self._plain if not pattern.lacks_name(examined[i])), default=0)
        self._nothing = _Sums(0, np.zeros(len(pattern.counted)))
        self._since_top = self._nothing
        self._part = self._nothing
        """The data since the last total or headings."""
        self._end = len(rows.codes)
        """The total at which the data has ended, unless it goes on."""
        self._footer = 0
        """How many rows may stand below that total without a question."""
        self._doubtful: list[int] = []
        self._unclear: list[int] = []
        """Rows to ask about, unless they prove to be below a total."""

    def leave_out(self) -> list[int]:
        """Returns the doubtful rows."""
        rows = self._rows
        for i, between, figures in self._stretches():
            self._add(between)
            self._judge(i, figures)
            if rows.is_data[i]:
                self._add(_Sums(1, figures))
        self._close_part(len(rows.codes))
        if unclear := rows.still_in_question(self._unclear).tolist():
            label = quote(filled(rows.whole[unclear[0]])[0])
            raise ValueError(f"row {unclear[0] + 1}: {label} may be data or a summary; {_WAY_OUT}")
        return self._doubtful

    def _labelled_as_summaries(self, examined: dict[int, Row]) -> set[int]:
        pattern = self._pattern
        labels = {i: pattern.label(row) for i, row in examined.items()}
        found = {i for i in examined if cells.is_summary(labels[i])}
        found -= {i for i in found if pattern.has_trial_in_words(examined[i])}
        alone = {i for i in found if found.isdisjoint([i - 1, i + 1])}
        return found - {i for i in alone if label_of(labels[i]) in _PEOPLE}

    def _stretches(self) -> Iterator[tuple[int, _Sums, Floats]]:
        """Each row that is to be judged, the data between it and the one before, and its own figures."""
        rows = self._rows
        columns = [rows.is_in_use]
        columns += [np.array(list(map(cells.figure_of, rows.column(j)))) for j in self._pattern.counted]
        is_between = rows.is_data.copy()
        is_between[self._places] = False
        starts = [0, *(i + 1 for i in self._places)]
        sums = np.zeros((len(self._places), len(columns)))
        for j, column in enumerate(columns):
            figures = np.zeros(len(rows.codes) + 1)  # a final 0 gives the last stretch a row
            np.take(column.astype(float), rows.codes, out=figures[:-1], mode="clip")
            figures[:-1][~is_between] = 0
            sums[:, j] = np.add.reduceat(figures, starts)[:-1]
        own = np.array(columns[1:]).T[rows.codes[self._places]]
        for i, between, figures in zip(self._places, sums, own, strict=True):
            yield i, _Sums(int(between[0]), between[1:]), figures

    @property
    def _above(self) -> list[_Sums]:
        """What a total may add up."""
        return [self._part, self._since_top]

    def _add(self, data: _Sums) -> None:
        self._since_top += data
        self._part += data

    def _judge(self, i: int, figures: Floats) -> None:
        row = self._rows.whole[i]
        if i in self._headings_again:
            self._close_part(i)
        elif i in self._totals or self._is_sum(i, figures):
            self._end_at_total(i, figures)
        elif i in self._summaries:
            self._judge_summary(i, figures)
        elif figures.any() and (self._pattern.lacks_name(row) or self._is_named_like_a_total(row)):
            if self._pattern.has_unusual_figure(row) or self._since_top.have_percentages(figures):
                self._rows.leave_out([i], "a summary of the rows above")
            else:
                self._doubtful.append(i)

    def _is_sum(self, i: int, figures: Floats) -> bool:
        """Whether it adds up the rows above, and has a total's name, no name, or too many figures for chance."""
        row = self._rows.whole[i]
        if self._is_named_like_a_total(row):
            return any(sums.are(figures) for sums in self._above)
        surprise = max(sums.surprise(figures) for sums in self._above)
        if surprise and self._pattern.tallies:
            self._doubtful.append(i)
        if self._pattern.lacks_name(row):
            return surprise > (0 if i > self._last_named else _UNLIKELY)
        return len(figures) > 1 and surprise > _VERY_UNLIKELY

    def _is_named_like_a_total(self, row: Row) -> bool:
        return cells.may_name_a_total(self._pattern.label(row))

    def _judge_summary(self, i: int, figures: Floats) -> None:
        """A row labelled "Mean" or the like is left out if it breaks the pattern of the data.

        It is also left out if the label can be no outcome, and the row closes the data or follows
        from it. With only one of those two signs, the reader asks.
        """
        pattern = self._pattern
        row = self._rows.whole[i]
        label = pattern.label(row)
        reason = f"{quote(cells.clean(label))} is a summary"
        breaks_pattern = pattern.lacks_name(row) or pattern.has_unusual_figure(row)
        is_no_outcome = row.index(label) not in pattern.trials or pattern.outcomes.are_given
        follows = self._part.have_means(figures) or self._part.have_percentages(figures)
        signs = [is_no_outcome, follows or i + 1 not in self._plain]
        if pattern.to_count(row) == [label]:
            if breaks_pattern:
                self._end_at_total(i, figures)  # its figure may be on the next line
            self._doubtful.append(i)
        elif breaks_pattern or all(signs):
            self._rows.leave_out([i], reason)
        elif any(signs):
            self._unclear.append(i)

    def _end_at_total(self, i: int, figures: Floats) -> None:
        """A total that adds up vouches for the rows above it, even if they follow another.

        It may have a footer too, but only the word "Total" cuts off rows that are named as the data is.
        """
        self._rows.leave_out([i], "a total")
        if any(sums.agree_with(figures) for sums in self._above):
            self._footer = _LONGEST_FOOTER if i in self._totals or i > self._last_named else 0
        else:
            self._footer = 0
            self._close_part(i)
        self._part = self._nothing
        is_final = self._since_top.rows > 0 and "subtotal" not in "".join(self._rows.whole[i]).casefold()
        self._end = i if is_final else len(self._rows.codes)

    def _close_part(self, stop: int) -> None:
        """Leave out what stands between the total at which the data ended and this row."""
        rows = self._rows
        below = rows.still_in_question(np.arange(self._end, stop))
        below = below[rows.is_in_use[rows.codes[below]]]
        if len(below) > self._footer:
            raise ValueError(
                f"row {self._end + 1} is a total, but {rows_text(below)} below it may be more data; {_WAY_OUT}"
            )
        rows.leave_out(below, "below the total")
        self._part = self._nothing
        self._end = len(rows.codes)

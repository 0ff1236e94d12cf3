"""Rows of text that are not data: further headings, titles and remarks. `totals` deals with rows of figures."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile, zip_longest
from statistics import median_high

import numpy as np

from sodesk.files.tables import cells
from sodesk.files.tables.cells import Kind, Names, filled, kind_of, label_of
from sodesk.files.tables.columns import Block
from sodesk.files.tables.layout import SAMPLE_ROWS
from sodesk.files.tables.rows import Rows
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

_MOST_SUBHEADINGS = 3
_MOST_CELLS = 1_000
"""Of a row, that are judged. One line may hold a million trials."""


class Pattern:
    """What the rows of data look like, judged from a sample, and how a row departs from that."""

    def __init__(self, sample: Sequence[Row], blocks: Sequence[Block], outcomes: Names) -> None:
        self.outcomes = outcomes
        self.trials = [i for block in blocks for i in block.trials]
        self.tallies = [i for block in blocks for i in block.tallies]
        self.counted = self.tallies or self.trials
        """The columns that a total would sum."""
        columns = zip_longest(*(row[:_MOST_CELLS] for row in sample), fillvalue="")
        kinds = [median_high(map(kind_of, column)) for column in columns]
        self._usual = defaultdict(lambda: Kind.BLANK, enumerate(kinds))
        self._name_at = next((i for i, kind in enumerate(kinds) if kind), 0)
        """The column that names the rows."""

    def label(self, row: Row) -> str:
        """Its first cell. A named outcome is no label, and so never makes a heading, a remark or a summary."""
        first = filled(row)[0]
        return "" if first in self.outcomes else first

    def to_count(self, row: Row) -> list[str]:
        return filled(row[i] for i in self.counted)

    def has_trial_in_words(self, row: Row) -> bool:
        """Apart from its label. Beside such a trial, "Total" or "Mean" is only a name."""
        return Kind.WORD in map(kind_of, set(self.to_count(row)) - {self.label(row)})

    def lacks_name(self, row: Row) -> bool:
        """It has nothing where the others have names, or a word where they have numbers."""
        name = "".join(row[self._name_at : self._name_at + 1])
        return kind_of(name) < min(self._usual[self._name_at], Kind.FIGURE)

    def has_word_for_figure(self, row: Row) -> bool:
        return any(kind_of(row[i]) == Kind.WORD < self._usual[i] for i in self.counted)

    def has_unusual_figure(self, row: Row) -> bool:
        """It has a fraction under whole numbers, or a figure under words."""
        return any(kind_of(row[i]) > self._usual[i] > Kind.BLANK for i in self.counted)


def leave_out_headings_again(rows: Rows, outcomes: Names) -> list[int]:
    """Returns the rows that repeat the headings."""
    headings = filled(map(label_of, rows.table.headings))
    again = []
    for i, row in rows.examined().items():
        keys = filled(map(label_of, row[:_MOST_CELLS]))
        if keys == headings:
            again.append(i)
        elif sorted(keys) == sorted(headings):
            raise ValueError(f"row {i + 1} has the headings again, but in another order")
    # A lone column "win" may hold the trials "win" and "lose". A heading neither follows one nor ends the table.
    is_misplaced = 1 in np.diff([rows.table.start - 1, *again, len(rows.codes)])
    if len(headings) == 1 and (is_misplaced or outcomes.is_likely(headings[0])):
        return []
    rows.leave_out(again, "the headings again")
    return again


def leave_out_subheadings(rows: Rows, blocks: Sequence[Block], outcomes: Names) -> None:
    """Rows of words right under the headings that come only once, and break the pattern of those below."""
    examined = rows.examined()
    pattern = Pattern(list(examined.values())[1:SAMPLE_ROWS], blocks, outcomes)

    def is_subheading(i: int) -> bool:
        row = examined[i]
        is_text = max(map(kind_of, row)) <= Kind.WORD and bool(pattern.label(row))
        return is_text and rows.is_unique(i) and (pattern.lacks_name(row) or pattern.has_word_for_figure(row))

    found = takewhile(is_subheading, list(examined)[:_MOST_SUBHEADINGS])
    rows.leave_out(list(found), "a second row of headings")


def leave_out_remarks(rows: Rows, pattern: Pattern, headings_again: list[int]) -> None:
    """Rows with nothing to count but their label, if that states a total, or comes once and is a note or a title."""
    examined = rows.examined()
    places = sorted([*examined, *headings_again])
    over_headings = {i for i, following in pairwise(places) if following not in examined}
    for i, row in examined.items():
        label = pattern.label(row)
        if set(pattern.to_count(row)) - {label}:
            continue
        is_title = i in over_headings and len(filled(row)) < rows.table.width
        if cells.states_a_total(label) or (rows.is_unique(i) and (is_title or cells.is_remark(label))):
            rows.leave_out([i], f"{quote(cells.clean(label))} is a remark or a total")

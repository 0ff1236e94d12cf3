"""Rows among the data that are not data: further headings, summaries and remarks. For totals, see `totals`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sodesk.files.tables import cells
from sodesk.files.tables.cells import filled, label_of
from sodesk.files.tables.names import Names
from sodesk.files.tables.rows import Rows
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

HEADINGS_AGAIN = "the headings again"
_FRACTION = re.compile(r"\d+\.\d+|.*%")
_MOST_SUBHEADINGS = 3
_END_ROWS = 8
"""At either end, where a remark may stand."""


def leave_out_headings(rows: Rows, heading_row: Row, outcomes: Names) -> None:
    """The heading row where it comes again, and rows right under it that head the columns too."""
    headings = list(map(label_of, heading_row))
    examined = rows.examined()
    if not any(headings):
        return
    for n, (i, row) in enumerate(examined[:_MOST_SUBHEADINGS] if rows.used else []):
        below = [
            other for _, other in examined[n + 1 : n + 50] if len(filled(other)) > 1 or len(headings) == 1
        ]
        is_outcome = any(cell in outcomes for cell in rows.cells(rows.codes[i]).values())
        if is_outcome or not rows.is_unique(i) or not _heads(row, below, rows.used):
            break
        rows.leave_out([i], "a second row of headings")
    again = []
    for i, row in examined:
        keys = filled(map(label_of, row))
        if keys == filled(headings):
            again.append(i)
        elif sorted(keys) == sorted(filled(headings)):
            raise ValueError(f"row {i + 1} has the headings again, but in another order")
    if again and len(filled(headings)) == 1:
        # A column "win" may hold the trials "win" and "lose". A heading neither follows one nor ends the table.
        word = filled(headings)[0]
        is_misplaced = 1 in np.diff([rows.start - 1, *again, examined[-1][0] + 1])
        if is_misplaced or word in outcomes or cells.OUTCOME_WORDS.fullmatch(word):
            return
    rows.leave_out(again, HEADINGS_AGAIN)


def _heads(row: Row, below: list[Row], used: Sequence[int]) -> bool:
    """It has no figure, and has a word over a column of figures or nothing over the names of the rows."""
    if any(_is_figure(cell) or cells.is_error(cell) for cell in row):
        return False
    for position, cell in enumerate(row):
        if position > 0 and position not in used:
            continue
        column = [other[position] for other in below if position < len(other)]
        if position == 0 and not cell.strip() and column and len(filled(column)) == len(column):
            return True
        figures = sum(map(_is_figure, column))
        if not cells.is_missing(cell) and figures > 1 and figures >= len(filled(column)) - _MOST_SUBHEADINGS:
            return True
    return False


def _is_figure(cell: str) -> bool:
    """A number, a date or a time."""
    return cell.strip().lstrip("-+")[:1].isdecimal()


def leave_out_remarks(rows: Rows, outcomes: Names) -> None:
    """A cell alone on its row that states a total, is a remark near either end, or is a title over more headings."""
    examined = rows.examined()
    ends = {i for i, _ in examined[:_END_ROWS] + examined[-_END_ROWS:]}
    written = [i for i, row in sorted(rows.whole.items()) if filled(row)]
    headings_again = rows.left_out_as(HEADINGS_AGAIN)
    over_headings = {i for i, following in pairwise(written) if following in headings_again}
    for i, row in examined:
        text, *others = filled(row)
        if text in outcomes or (others and filled(rows.cells(rows.codes[i]).values()) != [text]):
            continue
        is_remark = i in ends and rows.is_unique(i) and cells.is_remark(text)
        is_title = i in over_headings and rows.is_unique(i) and rows.table.width > 1 and not others
        if is_remark or is_title or cells.states_a_total(text) or text.startswith("```"):
            rows.leave_out([i], f"{quote(cells.clean(text))} is a remark or a total")


def check_lone_footer(rows: Rows, outcomes: Names) -> None:
    """In a lone column, "Total" or "Mean" may have its figure on the next line."""
    last = [filled(row)[0].strip() for _, row in rows.examined()[-_END_ROWS:]]
    for word, figure in pairwise(last):
        is_label = word in cells.TOTALS or (cells.is_summary(word) and cells.is_number(last[0]))
        if is_label and word != last[0] and word not in outcomes and cells.is_number(figure):
            raise ValueError(f"{quote(figure)}, under {quote(word)}, may not be a trial; remove those lines")


def leave_out_summaries(rows: Rows, trials: Sequence[int], outcomes: Names) -> None:
    """A row of figures that begins with a word such as "Average" or "Percent", outside the columns of outcomes.

    The word is a mere name if data follows it and its figures are whole.
    """
    found = defaultdict[str, list[int]](list)
    for i, row in rows.examined():
        label, *others = filled(row)
        if not others or not cells.is_summary(label) or label in outcomes:
            continue
        figures = [cell for position, cell in enumerate(row) if position in trials] if rows.used else others
        if all(map(_is_figure, filled(figures))):
            found[label_of(label).rstrip(":")].append(i)
    if set(found) in ({"max"}, {"min"}):
        return  # with no other summary beside it, it is somebody's name
    for where in found.values():
        label = cells.clean(filled(rows.whole[where[0]])[0])
        first = rows.cells(rows.codes[where[0]]).values()
        has_fraction = any(_FRACTION.fullmatch(cells.clean(cell)) for cell in first)
        if close_the_data(rows, where) or (has_fraction and len(where) == 1):
            rows.leave_out(where, f"{quote(label)} is a summary")


def close_the_data(rows: Rows, where: list[int]) -> bool:
    """Whether none of these rows, which share a label, has data right under it."""
    own = set(where)

    def is_data(i: int) -> bool:
        if i == len(rows.codes) or not rows.is_data[i] or not filled(rows.cells(rows.codes[i]).values()):
            return False
        label = filled(rows.whole.get(i, []))[:1]
        return i in own or not any(cells.is_summary(cell) or cell.strip() in cells.TOTALS for cell in label)

    return not any(is_data(i + 1) for i in where)

"""Rows among the data that are not data: further headings, summaries and remarks. For totals, see `totals`."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sodesk.files.tables import cells
from sodesk.files.tables.cells import filled, key_of, label_of
from sodesk.files.tables.names import Names
from sodesk.files.tables.rows import Rows
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

HEADINGS_AGAIN = "the headings again"
_MOST_SUBHEADINGS = 3
_END_ROWS = 8
"""At either end, where a remark may stand."""


def leave_out_headings(rows: Rows, outcomes: Names) -> None:
    """The heading row where it comes again, and rows right under it that head the columns too."""
    headings = list(map(key_of, rows.table.headings))
    examined = rows.examined()
    if not any(headings):
        return
    for n, (i, row) in enumerate(examined[:_MOST_SUBHEADINGS]):
        below = [
            other for _, other in examined[n + 1 : n + 50] if len(filled(other)) > 1 or len(headings) == 1
        ]
        is_outcome = any(cell in outcomes for cell in rows.cells(rows.codes[i]).values())
        if is_outcome or not rows.is_unique(i) or not _heads(row, below, rows.used):
            break
        rows.leave_out([i], "a second row of headings")
    again = [i for i, row in examined if filled(map(key_of, row)) == filled(headings)]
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
    headings_again = set(rows.left_out.get(HEADINGS_AGAIN, np.zeros(0)).tolist())
    for i, row in examined:
        text, *others = filled(row)
        if others or text in outcomes:
            continue
        is_remark = i in ends and rows.is_unique(i) and cells.is_remark(text)
        is_title = i + 1 in headings_again and rows.is_unique(i) and rows.table.width > 1
        if is_remark or is_title or cells.states_a_total(text) or text.startswith("```"):
            rows.leave_out([i], f"{quote(cells.clean(text))} is a remark or a total")


def leave_out_summaries(rows: Rows, trials: Sequence[int], outcomes: Names) -> None:
    """A row of figures that begins with a word such as "Average" or "Percent", outside the columns of outcomes."""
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
        if stand_apart(rows, where):
            rows.leave_out(where, f"{quote(cells.clean(filled(rows.whole[where[0]])[0]))} is a summary")


def stand_apart(rows: Rows, where: list[int]) -> bool:
    """Whether a word that labels these rows is no mere name: it comes only once, or never has data right under it."""

    def is_data(i: int) -> bool:
        if i == len(rows.codes) or not rows.is_data[i] or not filled(rows.cells(rows.codes[i]).values()):
            return False
        label = filled(rows.whole.get(i, []))[:1]
        return i in where or not any(cells.is_summary(cell) or cell.strip() in cells.TOTALS for cell in label)

    return len(where) == 1 or not any(is_data(i + 1) for i in where)

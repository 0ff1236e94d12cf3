"""Notices of what a class gets wrong in a table with a row for each person: a second answer, or a mistyped count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from sodesk.files.tables import cells, forms
from sodesk.files.tables.rows import rows_text
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

_USUAL_SHARE = 0.75
"""Of the rows, which must keep a rule before the others are said to break it."""
_FEWEST_USUAL = 5
"""Fewer rows make no rule."""


def _is_rule(keeping: int, rows: int) -> bool:
    return keeping >= max(_FEWEST_USUAL, _USUAL_SHARE * rows)


def _repeats(column: Mapping[int, str]) -> list[tuple[int, ...]]:
    """The rows of each name that comes again, if most come once."""
    rows_of = defaultdict[str, list[int]](list)
    for index, cell in column.items():
        rows_of[cells.key_of(cell)].append(index)
    rows_of.pop("", None)
    repeats = [tuple(rows) for rows in rows_of.values() if len(rows) > 1]
    return repeats if _is_rule(len(rows_of) - len(repeats), len(rows_of)) else []


def second_answers(headings: Mapping[int, str], rows: Mapping[int, Row]) -> Iterator[str]:
    """For the rows that are counted, by their index, and the headings of the columns that are not, by position."""
    whose: dict[tuple[int, ...], str] = {}
    for pattern in (forms.NAME, forms.ADDRESS):
        for position, heading in headings.items():
            if pattern.fullmatch(cells.label_of(heading).rstrip("?:")):
                column = {index: row[position] for index, row in rows.items() if position < len(row)}
                for repeat in _repeats(column):
                    whose.setdefault(repeat, quote(cells.clean(column[repeat[0]])))
    if whose:
        people = cells.listed([f"{name} ({rows_text(repeat)})" for repeat, name in whose.items()], str)
        yield f"counted more than one row for {people}; leave out any that was sent twice or corrected"


def odd_totals(trials: Mapping[int, int]) -> Iterator[str]:
    """From each counted row's number of trials, by its index."""
    usual, rows = Counter(trials.values()).most_common(1)[0]
    odd = [f"{rows_text([index])} has {total:,}" for index, total in trials.items() if total != usual]
    if odd and usual > 1 and _is_rule(rows, len(trials)):
        yield f"most rows have {usual:,} trials, but {cells.listed(odd, str)}; check for a typing slip"

"""Find the columns that a request asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from sodesk.files.tables.cells import key_of
from sodesk.files.tables.layout import BY_POSITION, Table
from sodesk.files.tables.request import Column, Request
from sodesk.scenario.faults import first_repeat, quote, unknown

_MOST_LISTED = 30


class Block(NamedTuple):
    """The positions of columns that are read together. Headings that repeat side by side make a block each."""

    trials: Sequence[int] = ()
    counts: Sequence[int] = ()
    of: int | None = None
    by: int | None = None

    @property
    def tallies(self) -> list[int]:
        return [*self.counts] if self.of is None else [*self.counts, self.of]

    @property
    def used(self) -> list[int]:
        counted = [*self.trials, *self.tallies]
        return counted if self.by is None else [*counted, self.by]


def unclear(table: Table) -> ValueError:
    columns = ", ".join(map(quote, table.columns[:_MOST_LISTED]))
    return ValueError(
        f"it is not clear what to count; choose (--column or --count) among the columns {columns}"
    )


def find_blocks(table: Table, request: Request) -> list[Block]:
    if (repeated := first_repeat(map(key_of, request.names))) is not None:
        raise ValueError(f"{quote(repeated)} is named twice")
    trials = _by_heading(table, request.columns)
    counts = _by_heading(table, request.counts)
    totals = _by_heading(table, [] if request.of is None else [request.of])
    groups = _by_heading(table, [] if request.by is None else [request.by])
    if totals and (trials or len(counts) != 1):
        raise ValueError(
            "a column of totals (--of) goes with exactly one column of counts, and no column of trials"
        )
    if trials and counts and len(trials) + len(counts) > 2:
        raise ValueError("a tally is one column of outcomes with one column of counts")
    if not trials and not counts:
        raise unclear(table)
    if not counts and all(len(positions) == 1 for positions in groups):
        pooled = [position for positions in trials for position in positions]
        return [Block(pooled, by=groups[0][0] if groups else None)]
    # Each block has its own columns of figures. A single column of names serves them all.
    size = max(map(len, [*trials, *counts, *totals, *groups]))
    names = [*trials, *groups] if counts else groups
    for positions in [*trials, *counts, *totals, *groups]:
        if len(positions) == 1 and positions in names:
            positions *= size
        if len(positions) != size:
            heading = quote(table.columns[positions[0]])
            raise ValueError(
                f"some headings repeat more often than {heading}, so its columns cannot be paired"
            )
    return [
        Block(
            trials=[positions[i] for positions in trials],
            counts=[positions[i] for positions in counts],
            of=totals[0][i] if totals else None,
            by=groups[0][i] if groups else None,
        )
        for i in range(size)
    ]


def _by_heading(table: Table, columns: Sequence[Column]) -> list[list[int]]:
    """The positions of these columns, with those that share a heading together."""
    found: dict[str, list[int]] = {}
    for column in columns:
        for position in [column] if isinstance(column, int) else _positions(table, column):
            found.setdefault(key_of(table.columns[position]), []).append(position)
    return list(found.values())


def _positions(table: Table, name: str) -> list[int]:
    if found := [i for i, column in enumerate(table.columns) if key_of(column) == key_of(name)]:
        return [i for i in found if table.columns[i] == name] or found
    match = BY_POSITION.fullmatch(key_of(name))
    if match and int(match[1]) <= len(table.columns):
        return [int(match[1]) - 1]
    raise ValueError(unknown("column", name, table.columns))

"""What the user asks to have counted, and the columns that hold it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from sodesk.files.tables.cells import key_of
from sodesk.files.tables.layout import Table
from sodesk.scenario.faults import first_repeat, quote, unknown

Column = str | int
"""A heading, or a position from 0."""


@dataclass(frozen=True)
class Request:
    """The options of `sodesk observe`, and then what only the window's preview can settle."""

    columns: Sequence[Column] = ()
    counts: Sequence[Column] = ()
    of: Column | None = None
    by: Column | None = None
    outcomes: Sequence[str] = ()
    skip_others: bool = False
    """Leave out what is none of the named outcomes, where that would be an error."""
    heading_row: int | None = None
    """From 1, or 0 if there is none. None has it found."""
    ticks: Mapping[int, bool] = field(default_factory=dict)
    """Whether a row, by its index from 0, is data, whatever the rules say."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Misspellings, and the named outcome that each stands for."""
    by_row: bool = False
    """Each row is a group of its own, named by its number among them."""
    unnamed: str = ""
    """The group of the rows that name none. Without it, they are left out."""
    reads_questions: bool = False
    """A heading such as "How many heads in 20 flips?" names the outcome "heads", and gives the total."""
    tries: int | None = None
    """What each of a lone column of counts is out of, if its heading does not say."""

    def check(self) -> None:
        for names in (self.outcomes, map(key_of, self.names)):
            if (repeated := first_repeat(names)) is not None:
                raise ValueError(f"{quote(repeated)} is named twice")

    @property
    def used(self) -> list[Column]:
        return [column for column in (*self.columns, *self.counts, self.of, self.by) if column is not None]

    @property
    def names(self) -> list[str]:
        """The headings that the table should have."""
        return [column for column in self.used if isinstance(column, str)]


class Block(NamedTuple):
    """The positions of columns that are read together. Headings that repeat side by side make a block each."""

    trials: Sequence[int] = ()
    counts: Sequence[int] = ()
    of: Sequence[int] = ()
    """At most one, as is `by`."""
    by: Sequence[int] = ()

    @property
    def tallies(self) -> list[int]:
        return [*self.counts, *self.of]

    @property
    def used(self) -> list[int]:
        return [*self.trials, *self.tallies, *self.by]


def find_blocks(table: Table, request: Request) -> list[Block]:
    """The n-th column of each heading goes into the n-th block. A single column of names serves them all."""
    trials = _by_heading(table, request.columns)
    counts = _by_heading(table, request.counts)
    totals = _by_heading(table, [request.of])
    groups = _by_heading(table, [request.by])
    if totals and (trials or len(counts) != 1):
        raise ValueError(
            "a column of totals (--of) goes with exactly one column of counts, and no column of trials"
        )
    if len(trials) * len(counts) > 1:
        raise ValueError("a tally is one column of outcomes with one column of counts")
    names = [*groups, *trials] if counts else groups
    return _pair_off(table, [trials, counts, totals, groups], names)


def _pair_off(table: Table, roles: list[list[list[int]]], names: list[list[int]]) -> list[Block]:
    """`roles` has the positions of each heading, for each field of a `Block`. Those in `names` may be shared."""
    headings = list(chain.from_iterable(roles))
    size = max(map(len, headings))
    for positions in headings:
        if len(positions) == 1 and positions in names:
            positions *= size
        if len(positions) != size:
            heading = quote(table.columns[positions[0]])
            raise ValueError(
                f"some headings repeat more often than {heading}, so its columns cannot be paired"
            )
    return [Block(*([positions[n] for positions in role] for role in roles)) for n in range(size)]


def _by_heading(table: Table, columns: Sequence[Column | None]) -> list[list[int]]:
    """The positions of these columns, with those that share a heading together."""
    found: dict[str, list[int]] = {}
    for column in [column for column in columns if column is not None]:
        for position in _positions(table, column):
            found.setdefault(key_of(table.columns[position]), []).append(position)
    return list(found.values())


def _positions(table: Table, column: Column) -> list[int]:
    """By the heading as it is written, or else in any spelling, or else by place."""
    places = range(len(table.columns))
    key = key_of(str(column))
    found = (
        [i for i in places if column in (i, table.columns[i])]
        or [i for i in places if key == key_of(table.columns[i])]
        or [i for i in places if key == f"column {i + 1}"]
    )
    if not found:
        raise ValueError(unknown("column", str(column), table.columns))
    return found

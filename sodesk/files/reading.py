"""What every shape of table shares: numbering its rows, reading an outcome, and telling what was left out."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Ints
from sodesk.files import labels
from sodesk.files.tables import Table
from sodesk.scenario.faults import quote

Item = tuple[int, int, int]
"""A group, an outcome, and how many times."""


@dataclass(frozen=True)
class Request:
    """What to count, as the options of `sodesk observe` say it."""

    columns: Sequence[str] = ()
    counts: Sequence[str] = ()
    of: str | None = None
    by: str | None = None
    outcomes: Sequence[str] = ()
    skip_others: bool = False
    """Leave out what is none of the named outcomes, where that would be an error."""

    @property
    def names(self) -> list[str]:
        return [*self.columns, *self.counts, *filter(None, (self.of, self.by))]


class LeftOut(Exception):
    """Why a row is not counted."""


def unclear(table: Table) -> ValueError:
    columns = ", ".join(map(quote, table.columns[:30]))
    return ValueError(
        f"it is not clear what to count; choose (--column or --count) among the columns {columns}"
    )


def rows_text(numbers: Sequence[int] | Ints) -> str:
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"


class Reading(ABC):
    """Rows are numbered by their content as they stream by, so each distinct row is interpreted only once.

    Bad input raises ValueError, with the cause.
    """

    def __init__(self, table: Table, request: Request, start: int) -> None:
        self.table, self.request, self.start = table, request, start
        self.name = table.sheet.title
        self.outcomes = labels.Names("outcome", limits.OUTCOMES, request.outcomes)
        self.groups = labels.Names("group", limits.GROUPS)
        self.notices = dict.fromkeys(filter(None, [table.sheet.notice]))
        self.skipped: dict[str, None] = {}
        numbers, rows = defaultdict[Any, int](count().__next__), table.sheet.rows(table.delimiter)
        self.codes: Ints = np.fromiter(
            map(numbers.__getitem__, self.keys(islice(rows, start, None))), dtype=np.int32
        )
        """For each row from `start`, which of the distinct ones it is."""
        self.distinct = list(numbers)
        self.repeats = np.bincount(self.codes, minlength=len(numbers))
        if getattr(rows, "line_num", 0) > start + len(
            self.codes
        ):  # a cell runs over several lines: is that meant?
            sum(1 for _ in table.sheet.rows(table.delimiter, strict=True))

    @abstractmethod
    def keys(self, rows: Iterator[list[str]]) -> Iterable[Any]:
        """What matters of each row."""

    @abstractmethod
    def interpret(self, code: int, odd: bool) -> list[Item]:
        """A distinct row's trials. An odd row is one of a kind and near an end, as notes are."""

    def items(self) -> list[list[Item]]:
        """By distinct row."""
        items: list[list[Item]] = []
        ends = {*self.codes[:8].tolist(), *self.codes[-8:].tolist()}
        left_out = defaultdict[str, list[int]](list)
        for code in range(len(self.distinct)):
            try:
                items.append(self.interpret(code, code in ends and self.repeats[code] == 1))
            except LeftOut as why:
                items.append([])
                left_out[str(why)].append(code)
            except ValueError as error:
                raise ValueError(f"row {self.start + np.argmax(self.codes == code) + 1}: {error}") from None
        for reason, codes in left_out.items():
            self.notices[
                f"left out {rows_text(self.start + 1 + np.flatnonzero(np.isin(self.codes, codes)))}: {reason}"
            ] = None
        return items

    def wanted(self, trials: list[str]) -> list[str]:
        if not (self.request.skip_others and self.outcomes.closed):
            return trials
        others = {trial for trial in set(trials) if self.outcomes.find(trial) is None}
        self.skipped.update(dict.fromkeys(sorted(map(labels.clean, others))))
        return [trial for trial in trials if trial not in others]

    def outcome(self, cell: str, odd: bool) -> int:
        if self.outcomes.find(cell) is None:
            if labels.is_missing(cell):
                raise LeftOut("the outcome is missing")
            if (odd or cell.startswith("```")) and labels.is_remark(cell):
                raise LeftOut(f"{quote(labels.clean(cell))} is a remark or a total")
        if "\n" in cell.strip():
            raise ValueError("a cell runs over several lines; is a quotation mark missing?")
        return self.outcomes.number(cell)

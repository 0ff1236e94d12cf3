"""Count the trials in a table. Every row is counted, or is named in a notice or in an error."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, takewhile
from operator import itemgetter
from typing import Any

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Ints
from sodesk.files import labels
from sodesk.files.disk import ScenarioError
from sodesk.files.labels import Names, clean, key_of
from sodesk.files.tables import Sheet, Table, filled
from sodesk.scenario.faults import first_repeat, quote, unknown
from sodesk.scenario.models import Observation

_TOTALS = {
    spell(word) + end
    for word in ("total", "totals", "sum", "grand total", "subtotal")
    for spell in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", " ", ":")
}
_Item = tuple[int, int, int]
"""A group, an outcome, and how many times."""


@dataclass(frozen=True)
class Request:
    """What to count, as the options of `sodesk observe` say it."""

    columns: Sequence[str] = ()
    counts: Sequence[str] = ()
    of: str | None = None
    by: str | None = None
    outcomes: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [*self.columns, *self.counts, *filter(None, (self.of, self.by))]


@dataclass(frozen=True)
class Data:
    outcomes: list[str]
    beliefs: dict[str, list[Observation]]
    notices: list[str]


class _LeftOut(Exception):
    """Why a row is not counted."""


def count_trials(sheet: Sheet, request: Request) -> Data:
    try:
        return _Reading(sheet, request).data()
    except ValueError as error:
        raise ScenarioError(f"{sheet.name}: {error}") from None
    except csv.Error:
        raise ScenarioError(
            f"{sheet.name}: a quotation mark is not closed, so the rows cannot be told apart"
        ) from None


class _Reading:
    """Rows are numbered by their content as they stream by, so each distinct row is interpreted only once."""

    def __init__(self, sheet: Sheet, request: Request) -> None:
        if request.of and (request.columns or len(request.counts) != 1):
            raise ValueError(
                "a column of totals (--of) goes with exactly one column of counts, and no column of trials"
            )
        if request.columns and request.counts and len(request.columns) + len(request.counts) > 2:
            raise ValueError("a tally is one column of outcomes with one column of counts")
        for names in (map(key_of, request.names), request.outcomes):
            if (repeated := first_repeat(names)) is not None:
                raise ValueError(f"{quote(repeated)} is named twice")
        self.request, self.table = request, Table(sheet, request.names)
        self.outcomes = Names("outcome", limits.OUTCOMES, request.outcomes)
        self.groups = Names("group", limits.GROUPS)
        self.notices = [sheet.notice] if sheet.notice else []
        self.name = sheet.title
        self.start = 0

    def data(self) -> Data:
        if not self.table.width:
            raise ValueError("there is nothing in it to count")
        if self.request.by and len(self.request.names) == 1:
            raise self._unclear()
        rows, codes, interpret = self._named_columns() if self.request.names else self._bare_trials()
        items = self._interpreted(rows, codes, interpret)
        if len(self.outcomes.names) < 2:
            seen = (
                f"only {quote(self.outcomes.names[0])} was seen"
                if self.outcomes.names
                else "no trial was found"
            )
            raise ValueError(f"{seen}; name every possible outcome (--outcomes)")
        if merged := [
            f"{quote(spelling)} as {quote(name)}" for spelling, name in self.outcomes.merged.items()
        ]:
            self.notices.append(f"counted {', '.join(merged[:5])}; name the outcomes if they differ")
        sizes = np.array([len(found) for found in items])
        flat = np.array([item for found in items for item in found], dtype=np.int64).reshape(-1, 3)
        each = sizes[codes]
        row = np.repeat(np.arange(len(codes)), each)
        group, outcome, times = flat[
            np.arange(len(row)) + ((np.cumsum(sizes) - sizes)[codes] - np.cumsum(each) + each)[row]
        ].T
        # A row of tallies is one batch, and so is a tally that has a row for each outcome.
        entry = np.arange(len(row)) if not self.request.counts else row * (not self.request.columns)
        beliefs = {}
        for i, name in enumerate(self.groups.names or [self.name]):
            own = (group == i) & (times > 0)
            beliefs[name] = _timeline(entry[own], outcome[own], times[own], self.outcomes.names)
        return Data(self.outcomes.names, beliefs, self.notices)

    def _numbered(self, keys: Callable[[Iterator[list[str]]], Iterable[Any]]) -> tuple[list[Any], Ints]:
        """The distinct keys of the rows from `start`, and which of them each row has."""
        sheet, numbers = self.table.sheet, defaultdict[Any, int](count().__next__)
        rows = sheet.rows(self.table.delimiter)
        codes = np.fromiter(map(numbers.__getitem__, keys(islice(rows, self.start, None))), dtype=np.int32)
        if getattr(rows, "line_num", 0) > self.start + len(codes):  # some cell runs over several lines
            sum(1 for _ in sheet.rows(self.table.delimiter, strict=True))
        return list(numbers), codes

    def _interpreted(
        self, rows: list[Any], codes: Ints, interpret: Callable[[Any, bool], list[_Item]]
    ) -> list[list[_Item]]:
        """Each distinct row's items. `interpret` is also told whether the row is one of a kind, near an end."""
        items: list[list[_Item]] = []
        times, ends = np.bincount(codes, minlength=len(rows)), {*codes[:8].tolist(), *codes[-8:].tolist()}
        left_out = defaultdict[str, list[int]](list)
        for code, row in enumerate(rows):
            try:
                items.append(interpret(row, times[code] == 1 and code in ends))
            except _LeftOut as why:
                items.append([])
                left_out[str(why)].append(code)
            except ValueError as error:
                raise ValueError(f"row {self.start + np.argmax(codes == code) + 1}: {error}") from None
        for reason, which in left_out.items():
            numbers = self.start + 1 + np.flatnonzero(np.isin(codes, which))
            more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
            self.notices.append(
                f"left out row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}: {reason}"
            )
        return items

    def _trial(self, cell: str, odd: bool) -> int:
        if self.outcomes.find(cell) is None:
            if key_of(cell) in labels.MISSING:
                raise _LeftOut("the outcome is missing")
            if odd and labels.is_remark(cell):
                raise _LeftOut(f"{quote(clean(cell))} is a remark or a total")
        if "\n" in cell.strip():
            raise ValueError("a cell runs over several lines; is a quotation mark missing?")
        return self.outcomes.number(cell)

    def _unclear(self) -> ValueError:
        columns = ", ".join(map(quote, self.table.columns[:30]))
        return ValueError(
            f"it is not clear what to count; choose (--column or --count) among the columns {columns}"
        )

    def _bare_trials(self) -> tuple[list[Any], Ints, Callable[[Any, bool], list[_Item]]]:
        table, outcomes = self.table, self.outcomes
        if table.width > 1 and not self._is_grid_of_trials():
            raise self._unclear()
        rows, codes = self._numbered(lambda rows: map(tuple, rows))
        cells = [filled(row) for row in rows]
        if table.width == 1 and any(len(row) > 1 and not labels.is_remark(row[0]) for row in cells[3:]):
            raise self._unclear()
        lines = [";".join(row) for row in cells]
        above = self._above(lines, codes)
        body = [line for code, line in enumerate(lines) if line and code not in above]
        aside = {line for line in body if labels.is_remark(line) or key_of(line) in labels.MISSING}
        trials = [line for line in body if line not in aside]
        split = labels.splitter(trials, outcomes) if table.width == 1 and trials else lambda cell: [cell]

        def interpret(code: int, odd: bool) -> list[_Item]:
            if code in above:
                raise _LeftOut("a title or a heading")
            found = [
                trial for cell in cells[code] for trial in ([cell] if lines[code] in aside else split(cell))
            ]
            numbers = {trial: (0, self._trial(trial, odd), 1) for trial in dict.fromkeys(found)}
            return [numbers[trial] for trial in found]

        return list(range(len(rows))), codes, interpret

    def _above(self, lines: list[str], codes: Ints) -> set[int]:
        """The titles and the heading at the top of a lone column."""
        times = defaultdict[str, int](int)
        for line, repeats in zip(lines[:5000], np.bincount(codes).tolist(), strict=False):
            times[key_of(line)] += repeats
        order = [code for code, line in enumerate(lines[:5000]) if line]
        top = list(takewhile(lambda code: times[key_of(lines[code])] == 1, order[: min(6, len(order) - 1)]))
        for i in reversed(range(len(top) if self.table.width == 1 else 0)):
            others = [lines[code] for code in order[i + 1 :] if not labels.is_remark(lines[code])]
            verdict = labels.is_heading(lines[top[i]], others, self.outcomes)
            if verdict:
                self.name = self.name if labels.is_remark(lines[top[i]]) else clean(lines[top[i]])
                return set(top[: i + 1])
            if verdict is None and i == 0:
                first = quote(clean(lines[top[0]]))
                raise ValueError(
                    f"{first} may be a heading or a trial; name it as the column, or name the outcomes"
                )
        return set()

    def _is_grid_of_trials(self) -> bool:
        """Whether cells side by side are all trials, as in H,T,T or a block typed with commas."""
        rows = [[key_of(cell) for cell in filled(row)] for row in self.table.top if filled(row)]
        if len(rows) == 1:
            return True
        columns = [set(column) for column in zip(*rows, strict=False)]
        numbered = any(
            list(column) == [str(i + 1) for i in range(len(rows))] for column in zip(*rows, strict=False)
        )
        if self.table.heading is not None or (numbered and len(rows) > 2):
            return False
        cells = {cell for row in rows for cell in row}
        if self.outcomes.closed or any(map(labels.is_number, cells)):
            ragged = len(set(map(len, rows))) > 1 and all(map(labels.is_number, cells))
            return (
                all(self.outcomes.find(cell) is not None for cell in cells)
                if self.outcomes.closed
                else ragged
            )
        return len(cells) <= 2 or all(column & columns[0] for column in columns)

    def _column(self, name: str) -> int:
        columns = self.table.columns
        found = [i for i, column in enumerate(columns) if column == name]
        found = found or [i for i, column in enumerate(columns) if key_of(column) == key_of(name)]
        if len(found) != 1:
            raise ValueError(
                f"two columns are headed {quote(name)}" if found else unknown("column", name, columns)
            )
        return found[0]

    def _named_columns(self) -> tuple[list[Any], Ints, Callable[[Any, bool], list[_Item]]]:
        request, table = self.request, self.table
        used = [self._column(name) for name in request.names]
        heading = [] if table.heading is None else table.top[table.heading]
        width, pick, self.start = len(heading) or len(table.columns), itemgetter(*used), table.start
        if above := [str(i + 1) for i, row in enumerate(table.top[: table.heading or 0]) if filled(row)]:
            self.notices.append(
                f"left out row{'s' * (len(above) > 1)} {', '.join(above)}: above the headings"
            )
        names = [table.columns[i] for i in used]
        tallies = names[len(request.columns) :][: len(request.counts)]
        self.name = names[0] if request.columns or request.of else self.name
        heads = (
            []
            if request.columns
            else [self.outcomes.number(name) for name in tallies + [f"not {names[0]}"] * bool(request.of)]
        )
        first, whole = used[0], bool(request.counts)

        def keys(rows: Iterator[list[str]]) -> Iterator[Any]:
            """Only the cells in use, unless the row needs a closer look: then it is wrapped whole."""
            for row in rows:
                yield (
                    pick(row)
                    if len(row) == width and row[first] and row[0] not in _TOTALS and not whole
                    else (tuple(row),)
                )

        def interpret(key: Any, odd: bool) -> list[_Item]:
            cells = [key] if isinstance(key, str) else list(key)
            if isinstance(cells[0], tuple):
                row = cells[0]
                if not filled(row):
                    return []
                if filled(row[width:]) and heading:
                    raise ValueError(f"it has {len(row)} cells under {width} headings")
                if (label := filled(row)[0].strip()) in _TOTALS and self.outcomes.find(label) is None:
                    raise _LeftOut("a total")
                if odd and len(filled(row)) == 1 < width and labels.is_remark(label):
                    raise _LeftOut(f"{quote(clean(label))} is a remark or a total")
                cells = [row[i] if i < len(row) else "" for i in used]
            if (
                heading
                and [*map(key_of, cells)] == [*map(key_of, names)]
                and self.outcomes.find(cells[0]) is None
            ):
                raise _LeftOut("the headings again")
            return self._items(cells, heads, odd)

        return *self._numbered(keys), interpret

    def _items(self, cells: list[str], heads: list[int], odd: bool) -> list[_Item]:
        request = self.request
        group = cells.pop() if request.by else None
        trials, tallies = cells[: len(request.columns)], cells[len(request.columns) :]
        if not filled(cells):
            raise _LeftOut("nothing in the columns that are counted")
        numbers = [labels.whole_number(cell, self.table.delimiter != ";") for cell in tallies]
        if request.of:
            if numbers[0] > numbers[1]:
                raise ValueError(f"the count, {numbers[0]}, is more than the total, {numbers[1]}")
            numbers[1] -= numbers[0]
        if trials and not filled(trials):
            raise ValueError("it has a count but no outcome")
        present = [cell for cell in filled(trials) if key_of(cell) not in labels.MISSING] or filled(trials)
        if len(present) < len(filled(trials)) and "some cells are marked as missing" not in self.notices:
            self.notices.append("some cells are marked as missing")
        outcomes = heads or [self._trial(cell, odd and not filled(tallies)) for cell in present]
        if group is not None and not group.strip():
            raise ValueError(f"it has no {quote(request.by)}, so its group is unknown")
        number = 0 if group is None else self.groups.number(group)
        return [
            (number, outcome, times)
            for outcome, times in zip(outcomes, numbers or [1] * len(outcomes), strict=True)
        ]


def _timeline(entry: Ints, outcome: Ints, times: Ints, names: list[str]) -> list[Observation]:
    """Observations in order. Past a limit, neighbours are joined into batches."""
    rank = np.cumsum(np.diff(entry, prepend=entry[:1]) != 0)
    entries = int(rank[-1]) + 1 if len(rank) else 0
    if entries == len(rank) <= limits.TIMELINE_ENTRIES and (times == 1).all():
        return [names[i] for i in outcome.tolist()]
    size = -(-entries // 500) if entries > limits.TIMELINE_ENTRIES else 1
    counts = np.bincount(rank // size * len(names) + outcome, times, -(-entries // size) * len(names))
    return [
        {name: int(n) for name, n in zip(names, row, strict=True) if n}
        for row in counts.reshape(-1, len(names)).tolist()
    ]

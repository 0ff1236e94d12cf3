"""A table whose columns the user has named: trials, tallies, totals and groups."""

from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from sodesk.files import labels
from sodesk.files.labels import SUMMARIES, TOTALS, clean, key_of
from sodesk.files.reading import Item, LeftOut, Reading, Request, rows_text
from sodesk.files.tables import Table, filled
from sodesk.scenario.faults import quote, unknown

_SPECIAL = TOTALS | SUMMARIES


def _position(name: str, columns: list[str]) -> int:
    found = [i for i, column in enumerate(columns) if column == name]
    found = found or [i for i, column in enumerate(columns) if key_of(column) == key_of(name)]
    if len(found) != 1:
        raise ValueError(
            f"two columns are headed {quote(name)}" if found else unknown("column", name, columns)
        )
    return found[0]


class NamedColumns(Reading):
    def __init__(self, table: Table, request: Request) -> None:
        self._used = [_position(name, table.columns) for name in request.names]
        self._width = len(table.columns if table.heading is None else table.top[table.heading])
        headings = [] if table.heading is None else table.top[table.heading]
        others = filled([cell for i, cell in enumerate(headings) if i not in self._used])
        self._others = set(map(key_of, others))
        """The headings of the columns that are not in use, by which a second row of headings is told from a trial."""
        self._special = _SPECIAL | {
            spell(cell) for cell in others for spell in (str, str.lower, str.upper, str.title, str.strip)
        }
        super().__init__(table, request, table.start)
        if above := [i + 1 for i, row in enumerate(table.top[: table.heading or 0]) if filled(row)]:
            self.notices[f"left out {rows_text(above)}: above the headings"] = None
        names = [table.columns[i] for i in self._used]
        self._heading = list(map(key_of, names))
        self.name = names[0] if request.columns or request.of else self.name
        headed = [] if request.columns else names[: len(request.counts)]
        if request.of:  # where there are just two outcomes, the rest are the other one
            first, both = self.outcomes.find(names[0]), self.outcomes.names
            headed.append(both[1 - first] if first is not None and len(both) == 2 else f"not {names[0]}")
        self._headed = [self.outcomes.number(name) for name in headed]
        """The outcomes, where each has a column."""

    def keys(self, rows: Iterator[list[str]]) -> Iterator[Any]:
        """Only the cells in use, unless the row needs a closer look: then it is wrapped whole."""
        if self.request.counts:
            return ((tuple(row),) for row in rows)
        pick, first = itemgetter(*self._used), itemgetter(self._used[0])

        def keys_of(block: list[list[str]]) -> Iterator[Any]:
            if (
                set(map(len, block)) == {self._width}
                and all(map(first, block))
                and self._special.isdisjoint(chain.from_iterable(block))
            ):
                return map(pick, block)
            return (
                chain.from_iterable(keys_of([row]) for row in block)
                if block[1:]
                else iter([(tuple(block[0]),)])
            )

        # Whole blocks are checked at once, which saves a Python step for each row.
        return chain.from_iterable(map(keys_of, iter(lambda: list(islice(rows, 256)), [])))

    def interpret(self, code: int, odd: bool) -> list[Item]:
        key = self.distinct[code]
        cells = [key] if isinstance(key, str) else list(key)
        if isinstance(cells[0], tuple):
            row = cells[0]
            if not filled(row):
                return []
            if filled(row[self._width :]) and self.table.heading is not None:
                raise ValueError(f"it has {len(row)} cells under {self._width} headings")
            cells = [row[i] if i < len(row) else "" for i in self._used]
            if self._is_heading_row(row, cells):
                raise LeftOut("the headings again")
            # Beside an outcome that is a word, "Total" or "Max" is only a name.
            trials = filled(cells[: len(self.request.columns)])
            may_sum = self.request.counts or all(
                labels.is_number(clean(cell)) or cell.strip() in _SPECIAL for cell in trials
            )
            if may_sum and any(cell.strip() in TOTALS and self.outcomes.find(cell) is None for cell in row):
                raise LeftOut("a total")
            if odd and may_sum and self._is_summary(row):
                raise LeftOut(f"{quote(clean(filled(row)[0]))} is a summary")
            if (
                odd
                and len(filled(row)) == 1
                and labels.is_remark(label := filled(row)[0])
                and self.outcomes.find(label) is None
            ):
                raise LeftOut(f"{quote(clean(label))} is a remark or a total")
        elif self._is_heading(cells) and not self._others and not self._is_among_its_like(code):
            raise LeftOut("the headings again")
        return self._count(cells, odd)

    def _is_heading(self, cells: list[str]) -> bool:
        return list(map(key_of, cells)) == self._heading and bool(
            self._headed or self.outcomes.find(cells[0]) is None
        )

    def _is_heading_row(self, row: tuple[str, ...], cells: list[str]) -> bool:
        if not self._others:
            return self._is_heading(cells)
        return list(map(key_of, cells)) == self._heading and self._others <= set(map(key_of, row))

    def _is_among_its_like(self, code: int) -> bool:
        """A heading that comes again neither follows a heading nor ends the file."""
        here = np.r_[True, self.codes == code, True]
        return bool((here[1:] & here[:-1]).any())

    def _is_summary(self, row: tuple[str, ...]) -> bool:
        """A word such as Average begins this row and no other, in a column that holds no outcomes."""
        label = filled(row)[0]
        column = row.index(label)
        if label.strip() not in SUMMARIES or column in self._used[: len(self.request.columns)]:
            return False
        whole = [key[0] for key in self.distinct if isinstance(key[0], tuple)]
        if (
            key_of(label).rstrip(":") in ("max", "min")
            and sum(not _SPECIAL.isdisjoint(other) for other in whole) < 2
        ):
            return False  # with no other summary beside it, it is somebody's name
        return sum(other[column : column + 1] == (label,) for other in whole) == 1

    def _count(self, cells: list[str], odd: bool) -> list[Item]:
        request = self.request
        group = cells.pop() if request.by else None
        trials, tallies = filled(cells[: len(request.columns)]), cells[len(request.columns) :]
        if not filled(cells):
            raise LeftOut("nothing in the columns that are counted")
        if request.columns and not trials:
            raise ValueError("it has a count but no outcome")
        numbers = [labels.whole_number(cell, self.table.delimiter != ";") for cell in tallies]
        if request.of:
            if numbers[0] > numbers[1]:
                raise ValueError(f"the count, {numbers[0]}, is more than the total, {numbers[1]}")
            numbers[1] -= numbers[0]
        present = [
            cell for cell in trials if self.outcomes.find(cell) is not None or not labels.is_missing(cell)
        ] or trials
        outcomes = self._headed or [
            self.outcome(cell, odd and not filled(tallies)) for cell in self.wanted(present)
        ]
        if len(present) < len(request.columns):
            self.notices["cells that are blank or marked as missing were not counted"] = None
        if not outcomes:
            return []
        if len(filled(tallies)) < len(tallies):
            self.notices["a blank count was taken as 0"] = None
        if group is not None and not group.strip():
            raise ValueError(f"it has no {quote(request.by)}, so its group is unknown")
        number = 0 if group is None else self.groups.number(group)
        return [
            (number, outcome, times)
            for outcome, times in zip(outcomes, numbers or [1] * len(outcomes), strict=True)
        ]

    def items(self) -> list[list[Item]]:
        """Also looks for a last row of totals that is not plainly called one."""
        items = super().items()
        if not self.request.counts or len(self.codes) > 10_000:
            return items
        rows = [(i, code) for i, code in enumerate(self.codes.tolist()) if items[code]]
        if len(rows) < 3:
            return items
        *above, own = np.array([[times for *_, times in items[code]] for _, code in rows])
        if self.repeats[rows[-1][1]] > 1 or own.sum() < 10 or (np.sum(above, axis=0) != own).any():
            return items
        row, last = rows[-1]
        names = [cell for cell in filled(self.distinct[last][0]) if not labels.is_number(clean(cell))]
        # Many sums cannot all agree by chance.
        is_plain = len(own) > 1 and not self.request.by and (not names or len(own) * len(above) > 6)
        is_total = is_plain or any(map(labels.may_name_a_total, names))
        where = f"row {self.start + row + 1} is the sum of those above it"
        if is_total:
            self.notices[f"{where}, so it was left out as a total"] = None
            (group, outcome, _), items[last] = items[last][0], []
            used = [item for _, code in rows[:-1] for item in items[code]]
            if group > max(item[0] for item in used):
                self.groups.names.pop()
            if outcome > max(item[1] for item in used) and not self.outcomes.closed:
                self.outcomes.names.pop()
        elif len(own) > 1:
            self.notices[f"{where}, but has a name of its own, so it was counted"] = None
        return items

"""The data ends at a total. It goes on only under the headings again, or if a further total closes it."""

import math
from collections.abc import Sequence

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.files.tables import cells
from sodesk.files.tables.asides import HEADINGS_AGAIN, stand_apart
from sodesk.files.tables.cells import filled
from sodesk.files.tables.columns import Block
from sodesk.files.tables.names import Names
from sodesk.files.tables.rows import Rows
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

_LONGEST_FOOTER = 12
"""Rows of figures under a total. More may well be further data, so the reader asks."""
_SMALLEST_SUM = 10
"""Small figures add up by chance."""
_TOO_MANY_FOR_CHANCE = 7
"""Figures, in several columns, that all add up to the row below them."""


class _Sums:
    """Of the rows so far, for each column of figures."""

    def __init__(self, size: int) -> None:
        self.rows = 0
        self.figures = 0
        self.sums = np.zeros(size)
        self.largest = np.zeros(size)

    def add(self, figures: Floats) -> None:
        self.rows += 1
        self.figures += int(np.count_nonzero(figures))
        self.sums += figures
        self.largest = np.maximum(self.largest, figures)

    def add_up_to(self, figures: Floats) -> bool:
        return self.figures > len(figures) and bool((self.sums == figures).all())


class Totals:
    """Goes down the rows once, and leaves out each total and what stands below the last."""

    def __init__(self, rows: Rows, blocks: Sequence[Block], outcomes: Names) -> None:
        self._rows = rows
        self._outcomes = outcomes
        self._is_tally = any(block.counts for block in blocks)
        self._trials = [i for block in blocks for i in block.trials]
        self._columns = [i for block in blocks for i in block.tallies] or self._trials
        """Those that a total would sum."""
        self._all = _Sums(len(self._columns))
        self._part = _Sums(len(self._columns))
        """Since the last total."""
        self.notices: list[str] = []

    def leave_out(self) -> None:
        rows = self._rows
        examined = dict(rows.examined())
        named = self._named_totals(examined)
        headings = set(rows.left_out.get(HEADINGS_AGAIN, np.zeros(0)).tolist())
        last = max((i for i, row in examined.items() if self._figures(row).any()), default=0)
        end: int | None = None
        for i, row in sorted(rows.whole.items()):
            if end is not None and len(filled(row)) == 1 and cells.speaks_of_shares(filled(row)[0]):
                self._leave_out_below(end, len(rows.codes), is_certain=True)
                return
            if i in headings:
                self._leave_out_below(end, i)
                self._part = _Sums(len(self._columns))
                end = None
            if i not in examined:
                continue
            figures = self._figures(row)
            if i in named:
                rows.leave_out([i], "a total")
                if not self._can_be_the_sum(i, row, figures):
                    continue
            elif self._is_a_sum(i, row, figures, is_last=i == last):
                rows.leave_out([i], "a total of the rows above")
            else:
                self._all.add(figures)
                self._part.add(figures)
                continue
            self._part = _Sums(len(self._columns))
            end = None if "subtotal" in "".join(row).casefold() else i
        self._leave_out_below(end, len(rows.codes))

    def _figures(self, row: Row) -> Floats:
        return np.array([_figure(row[i]) if i < len(row) else 0 for i in self._columns])

    def _named_totals(self, examined: dict[int, Row]) -> set[int]:
        """The rows with a cell that says "Total" and nothing more, unless that is a name or an outcome."""
        labelled = []
        in_place_of_a_trial = []
        for i, row in examined.items():
            labels = [cell for cell in row if cell.strip() in cells.TOTALS and cell not in self._outcomes]
            if not labels:
                continue
            trials = [row[j] for j in self._trials if j < len(row)] if self._rows.used else row
            words = [word for word in cells.words_in(trials) if not cells.is_missing(word)]
            if self._is_tally or not words:
                labelled.append(i)
            elif words == labels == filled(row)[:1]:
                in_place_of_a_trial.append(i)
        if stand_apart(self._rows, in_place_of_a_trial):
            labelled += in_place_of_a_trial
        return set(labelled)

    def _can_be_the_sum(self, i: int, row: Row, figures: Floats) -> bool:
        """A total ends the data only if there is some above it, and none of that is larger."""
        if len(filled(row)) == 1 and self._rows.table.width == 1:
            below = filled(self._rows.whole.get(i + 1, []))
            if self._all.rows and below and self._rows.is_data[i + 1] and cells.is_number(below[0]):
                raise ValueError(
                    f"{quote(below[0])}, under {quote(filled(row)[0])}, may not be a trial; remove those lines"
                )
            return False
        above = self._part if self._part.rows else self._all
        if not figures.any():
            return above.rows > 0 and filled(row)[0].strip() in cells.TOTALS
        if above.rows == 1:
            return bool((figures == above.sums).all())
        return above.rows > 1 and bool((figures >= above.largest).all())

    def _is_a_sum(self, i: int, row: Row, figures: Floats, is_last: bool) -> bool:
        """A row that adds up those above is a total if its name suggests one, if it has none, or if it cannot be chance."""
        if not self._rows.is_small or not figures.any():
            return False
        words = cells.words_in(row)
        suggests_total = any(cells.may_name_a_total(word) and word not in self._outcomes for word in words)
        lacks_name = not words and not row[0].strip() and bool(filled(self._rows.whole[self._rows.start][:1]))
        above = next((sums for sums in (self._part, self._all) if sums.add_up_to(figures)), None)
        if above is None:
            if not self._is_tally and self._all.rows > 1 and not self._all.figures:
                # A figure under a column of words counts them.
                return (suggests_total or lacks_name) and not self._is_outcome(row)
            if suggests_total and self._part.rows and self._is_tally and (figures == self._part.sums).all():
                return self._all.rows > self._part.rows  # of a part that has one row
            if suggests_total and self._part.rows > 1 and (figures > self._part.largest).all():
                self.notices.append(f"row {i + 1} may be a total, but does not add up, so it was counted")
            return False
        if suggests_total:
            return True
        if figures.sum() < _SMALLEST_SUM:
            return False
        if lacks_name or len(figures) == 1:
            return lacks_name
        has_name = bool(words) or 0 not in self._columns
        if above.figures >= _TOO_MANY_FOR_CHANCE or (not has_name and (is_last or above.rows > 2)):
            return True
        self.notices.append(
            f"row {i + 1} is the sum of those above it, but may be so by chance, so it was counted"
        )
        return False

    def _is_outcome(self, row: Row) -> bool:
        return any(row[i] in self._outcomes for i in self._trials if i < len(row))

    def _leave_out_below(self, total: int | None, stop: int, is_certain: bool = False) -> None:
        if total is None:
            return
        rows = self._rows
        below = total + np.flatnonzero(rows.is_data[total:stop])
        codes = np.unique(rows.codes[below]).tolist()
        in_use = [code for code in codes if filled(rows.cells(code).values())]
        below = below[np.isin(rows.codes[below], in_use)]
        if len(below) > _LONGEST_FOOTER and not is_certain:
            raise ValueError(
                f"row {total + 1} is a total, but {len(below):,} more rows follow it; "
                "leave out either that row or those"
            )
        rows.leave_out(below, "below the total")


def _figure(cell: str) -> float:
    """0 for what is not a number."""
    text = " ".join(cell.split())
    if cells.THOUSANDS.fullmatch(text):
        return float("".join(filter(str.isdecimal, text)))
    figure = float(cells.label_of(cell).replace(",", ".")) if cells.is_number(cell) else 0
    return figure if math.isfinite(figure) else 0

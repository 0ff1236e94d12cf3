"""The data ends at a total. It goes on only under the headings again, or if a further total closes it."""

from collections.abc import Sequence

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.files.tables import cells
from sodesk.files.tables.asides import HEADINGS_AGAIN, close_the_data
from sodesk.files.tables.cells import filled
from sodesk.files.tables.columns import Block
from sodesk.files.tables.names import Names
from sodesk.files.tables.rows import Rows
from sodesk.files.tables.sheets import Row

_LONGEST_FOOTER = 12
"""Rows of figures under a total. More may well be further data, so the reader asks."""
_SMALLEST_SUM = 10
"""Small figures add up by chance."""
_MOST_DIGITS = 30
"""Sums of such figures cannot overflow."""
_ROUNDED_SHARE = 0.0051
"""Just over half of one per cent."""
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
        return bool((self.sums == figures).all())

    def have_shares(self, figures: Floats) -> bool:
        """Whether these are the sums as fractions or as percentages."""
        if len(figures) < 2 or self.sums.sum() <= 0:
            return False
        shares = self.sums / self.sums.sum()
        return any(np.allclose(figures / whole, shares, rtol=0, atol=_ROUNDED_SHARE) for whole in (1, 100))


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
        headings = rows.left_out_as(HEADINGS_AGAIN)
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
                if not self._can_be_the_sum(row, figures):
                    continue
            elif self._is_a_sum(i, row, figures, is_last=i == last):
                rows.leave_out([i], "a total, or shares, of the rows above")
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
        if len(in_place_of_a_trial) == 1 or close_the_data(self._rows, in_place_of_a_trial):
            labelled += in_place_of_a_trial
        return set(labelled)

    def _can_be_the_sum(self, row: Row, figures: Floats) -> bool:
        """A row that says "Total" ends the data only if there is some above it, and that is smaller."""
        above = self._part if self._part.rows else self._all
        if not above.rows or self._rows.table.width == 1:
            return False
        if not figures.any():
            return filled(row)[0].strip() in cells.TOTALS
        return above.add_up_to(figures) or (above.rows > 1 and _exceed(figures, above.largest))

    def _is_a_sum(self, i: int, row: Row, figures: Floats, is_last: bool) -> bool:
        """Whether a row that does not say "Total" is one, by its figures and its name."""
        if not self._rows.is_small or not figures.any():
            return False
        label = filled(row)[0]
        suggests_total = cells.may_name_a_total(label) and label not in self._outcomes
        first_row = self._rows.whole[self._rows.start]
        lacks_name = not row[0].strip() and not cells.words_in(row) and bool(filled(first_row[:1]))
        if not self._is_tally and self._all.rows > 1 and not self._all.figures:
            # A figure under a column of words counts them.
            return (suggests_total or lacks_name) and not self._is_outcome(row)
        if self._is_tally and not row[0].strip() and self._all.rows > 1 and self._all.have_shares(figures):
            return bool(filled(first_row[:1]))
        above = next((sums for sums in (self._part, self._all) if sums.add_up_to(figures)), None)
        if above is None:
            if suggests_total and self._part.rows > 1 and _exceed(figures, self._part.largest):
                self.notices.append(f"row {i + 1} may be a total, but does not add up, so it was counted")
            return False
        if suggests_total:
            return self._is_tally or above.rows > 1
        if figures.sum() < _SMALLEST_SUM or above.figures <= len(figures):
            return False
        if lacks_name or len(figures) == 1:
            return lacks_name
        has_name = bool(cells.words_in(row)) or 0 not in self._columns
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


def _exceed(figures: Floats, largest: Floats) -> bool:
    """None is smaller, blanks aside, and some are larger."""
    return bool(((figures >= largest) | (figures == 0)).all() and (figures > largest).any())


def _figure(cell: str) -> float:
    """0 for what is not a number."""
    text = cells.label_of(cell).removesuffix("%").strip()
    if cells.THOUSANDS.fullmatch(text):
        return float("".join(filter(str.isdecimal, text)))
    return float(text.replace(",", ".")) if cells.is_number(text) and len(text) < _MOST_DIGITS else 0

"""Which rows are not data: further headings, remarks, summaries, totals, and what stands below a total.

A row is judged by its label, and by whether its cells are of the kinds that their columns usually hold.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from statistics import median_high

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.files.tables import cells
from sodesk.files.tables.cells import Kind, Names, filled, kind_of, label_of
from sodesk.files.tables.columns import Block
from sodesk.files.tables.layout import SAMPLE_ROWS
from sodesk.files.tables.rows import Rows, rows_text
from sodesk.files.tables.sheets import Row
from sodesk.scenario.faults import quote

_MOST_SUBHEADINGS = 3
_END_ROWS = 8
"""At either end, where a remark may stand."""
_MOST_CELLS = 1_000
"""Of a row, that are judged. One line may hold a million trials."""
_LONGEST_FOOTER = 12
"""Rows under a total that adds up. More may well be further data, so the reader asks."""
_SMALLEST_SUM = 10
"""Small figures add up by chance."""
_TOO_MANY_FOR_CHANCE = 7
"""Figures, in several columns, that all add up to the row below them."""
_ROUNDED_PERCENT = 0.51
"""Just over half a point."""
_ROUNDING = 1e-12
"""Relative. Sums of decimals are not exact in floating point."""
_WAY_OUT = "remove what is not data, or tick and untick rows in the window's preview"


class Asides:
    def __init__(self, rows: Rows, blocks: Sequence[Block], outcomes: Names) -> None:
        self._rows = rows
        self._outcomes = outcomes
        self._trials = [i for block in blocks for i in block.trials]
        self._tallies = [i for block in blocks for i in block.tallies]
        self._counted = self._tallies or self._trials
        """The columns that a total would sum."""
        self._doubtful: list[int] = []
        """Rows that get a notice if they are counted."""
        self._unclear: list[int] = []
        """Rows that the reader asks about, unless they prove to be below a total."""
        self._headings_again = self._find_headings_again()
        rows.leave_out(self._headings_again, "the headings again")
        self._leave_out_subheadings()
        self._leave_out_titles()
        self._leave_out_remarks()
        sample = list(rows.examined().values())[:SAMPLE_ROWS]
        self._usual = _usual_kinds(sample[: len(sample) // 2 + 1])  # the second half may be all footer
        self._name_at = min((i for i, kind in self._usual.items() if kind), default=0)
        """The column that names the rows."""
        self._leave_out_summaries()
        self._leave_out_totals()
        if unclear := rows.still_in_question(self._unclear).tolist():
            label = quote(filled(rows.whole[unclear[0]])[0])
            raise ValueError(
                f"row {unclear[0] + 1}: {label} may be an outcome or a summary; name the outcomes to say which"
            )

    def notices(self) -> list[str]:
        counted = self._rows.still_in_question(sorted(set(self._doubtful)))
        return [f"counted {rows_text(counted)}, which may be a total or a summary"] if len(counted) else []

    def _find_headings_again(self) -> list[int]:
        headings = filled(map(label_of, self._rows.table.headings))
        examined = self._rows.examined()
        again = []
        for i, row in examined.items():
            keys = filled(map(label_of, row[:_MOST_CELLS]))
            if keys == headings:
                again.append(i)
            elif sorted(keys) == sorted(headings):
                raise ValueError(f"row {i + 1} has the headings again, but in another order")
        # A lone column "win" may hold the trials "win" and "lose". A heading neither follows one nor ends the table.
        is_misplaced = 1 in np.diff([self._rows.table.start - 1, *again, len(self._rows.codes)])
        is_outcome = any(word in self._outcomes or cells.OUTCOME_WORDS.fullmatch(word) for word in headings)
        return [] if len(headings) == 1 and (is_misplaced or is_outcome) else again

    def _leave_out_subheadings(self) -> None:
        """Rows right under the headings that have no figure, and have words over figures or nothing over names."""
        rows = self._rows
        examined = list(rows.examined().items())[:SAMPLE_ROWS]
        usual = _usual_kinds([row for _, row in examined[1:]])
        for i, row in examined[:_MOST_SUBHEADINGS]:
            kinds = _kinds(row)
            lacks_name = not row[0].strip() and usual[0] > Kind.BLANK
            is_over_figures = any(kinds[j] == Kind.WORD < usual[j] for j in (0, *self._counted))
            is_plain = max(kinds.values()) <= Kind.WORD and rows.is_unique(i) and not self._has_outcome(row)
            if not (rows.table.start and is_plain and (lacks_name or is_over_figures)):
                break
            rows.leave_out([i], "a second row of headings")

    def _leave_out_titles(self) -> None:
        """A cell alone over the headings again. If it speaks of shares, there or below a total, so does the rest."""
        rows = self._rows
        examined = rows.examined()
        first_total = next((i for i, row in examined.items() if self._says_total(row)), len(rows.codes))
        for i, following in pairwise(sorted([*examined, *self._headings_again])):
            written = filled(rows.whole[i])
            if len(written) > 1 or rows.table.width == 1 or written[0] in self._outcomes:
                continue
            is_over_headings = following not in examined
            if cells.speaks_of_shares(written[0]) and (is_over_headings or i > first_total):
                rows.leave_out(np.arange(i, len(rows.codes)), "a table of shares or expected counts")
                break
            if is_over_headings and rows.is_unique(i):
                rows.leave_out([i], "a title")

    def _leave_out_remarks(self) -> None:
        """Rows whose first cell is all that they have to count, and states a total or is a note near either end."""
        rows = self._rows
        examined = rows.examined()
        ends = {*list(examined)[:_END_ROWS], *list(examined)[-_END_ROWS:]}
        for i, row in examined.items():
            text = filled(row)[0]
            if text in self._outcomes or [text] not in (filled(row), self._cells_to_count(row)):
                continue
            if cells.states_a_total(text) or (i in ends and rows.is_unique(i) and cells.is_remark(text)):
                rows.leave_out([i], f"{quote(cells.clean(text))} is a remark or a total")

    def _leave_out_summaries(self) -> None:
        """Rows labelled "Mean", "Percent" or the like. The word is a mere name on a usual row that data follows."""
        rows = self._rows
        examined = rows.examined()
        by_label = defaultdict[str, list[int]](list)
        for i in [i for i, row in examined.items() if self._is_summary(row)]:
            by_label[label_of(filled(examined[i])[0])].append(i)
        if set(by_label) in ({"max"}, {"min"}):
            return  # with no other summary beside it, it is somebody's name
        for where in by_label.values():
            first = where[0]
            row = examined[first]
            label, *others = filled(row)
            below = [examined[i + 1] for i in where if i + 1 in examined]
            is_unusual = self._lacks_name(row) or self._has_unusual_figure(row)
            closes_data = not any(map(self._may_be_data, below))
            may_be_trial = row.index(label) in self._trials and not self._outcomes.are_given
            if rows.table.width == 1 and is_unusual and not closes_data:
                figure = quote(filled(below[0])[0])
                raise ValueError(
                    f"row {first + 2}: {figure}, under {quote(label)}, may not be a trial; {_WAY_OUT}"
                )
            is_total = label.strip() in cells.TOTALS and (closes_data or len(where) == 1)
            if is_unusual or is_total or (closes_data and not may_be_trial):
                rows.leave_out(where, f"{quote(cells.clean(label))} is a summary")
            elif closes_data and others:
                self._unclear.append(first)
            elif len(where) == 1 or not may_be_trial:
                self._doubtful += where

    def _leave_out_totals(self) -> None:
        """The data ends at a total. It goes on under the headings again, or if a further total adds it up."""
        rows = self._rows
        examined = rows.examined()
        places = sorted([*examined, *self._headings_again])
        running, own = self._running_sums(places)
        set_aside = np.zeros(running.shape[1])
        before_part = np.zeros(running.shape[1])
        last = max((i for i, figures in zip(places, own, strict=True) if figures[1:].any()), default=0)
        end = len(rows.codes)
        footer = 0
        """How many rows may stand below `end` without a question."""
        for i, with_asides, figures in zip(places, running, own, strict=True):
            row = rows.whole[i]
            since_top = with_asides - set_aside
            above = [since_top - before_part, since_top]
            if i not in examined:
                self._leave_out_below(end, i, footer)
                before_part = since_top
                end = len(rows.codes)
            elif self._says_total(row) or self._is_sum(i, figures[1:], above, is_last=i == last):
                rows.leave_out([i], "a total")
                set_aside += figures
                before_part = since_top
                footer = _LONGEST_FOOTER
                if not any(_agree(figures[1:], sums[1:]) for sums in above):
                    footer = 0
                    self._leave_out_below(end, i, footer)
                ends_data = since_top[0] > 0 and "subtotal" not in "".join(row).casefold()
                end = i if ends_data else len(rows.codes)
            elif self._is_set_apart(row):
                if self._has_unusual_figure(row) or _are_percentages(figures[1:], since_top[1:]):
                    rows.leave_out([i], "a summary of the rows above")
                    set_aside += figures
                elif figures[1:].any():
                    self._doubtful.append(i)
        self._leave_out_below(end, len(rows.codes), footer)

    def _running_sums(self, places: list[int]) -> tuple[Floats, Floats]:
        """The sums of the data above each of these rows, and their own figures.

        Both have the shape (places, 1 + counted columns). The first column counts the rows that are filled in.
        """
        rows = self._rows
        columns = [[float(bool("".join(row).strip())) for row in rows.distinct]]
        columns += [list(map(cells.figure_of, rows.column(j))) for j in self._counted]
        starts = [0, *(i + 1 for i in places)]
        running = np.zeros((len(places), len(columns)))
        for j, column in enumerate(columns):
            figures = np.zeros(len(rows.codes) + 1)  # a leading 0 gives the first stretch a row
            np.take(np.array(column, dtype=float), rows.codes, out=figures[1:], mode="clip")
            figures[1:][~rows.is_data] = 0
            running[:, j] = np.add.reduceat(figures, starts).cumsum()[:-1]
        own = np.array(columns, dtype=float).T[rows.codes[places]] * rows.is_data[places, np.newaxis]
        return running, own

    def _is_sum(self, i: int, figures: Floats, above: list[Floats], is_last: bool) -> bool:
        """Whether it adds up the rows above, and has a total's name, no name, or too many figures for chance."""
        row = self._rows.whole[i]
        added = max((sums[0] for sums in above if (sums[1:] == figures).all()), default=0)
        if added == 0 or not figures.any():
            return False
        if self._is_named_like_a_total(row):
            return True
        if added == 1:
            return False
        if self._tallies:
            self._doubtful.append(i)
        if figures.sum() < _SMALLEST_SUM:
            return is_last and not _kinds(row)[self._name_at]
        has_no_names = self._name_at in self._counted and not cells.words_in(row)
        is_no_chance = added * len(figures) >= _TOO_MANY_FOR_CHANCE or (is_last and has_no_names)
        return self._lacks_name(row) or (len(figures) > 1 and bool(is_no_chance))

    def _leave_out_below(self, total: int, stop: int, most: int) -> None:
        rows = self._rows
        below = rows.still_in_question(np.arange(total, stop))
        codes = np.unique(rows.codes[below]).tolist()
        in_use = [code for code in codes if "".join(rows.distinct[code]).strip()]
        below = below[np.isin(rows.codes[below], in_use)]
        if len(below) > most:
            raise ValueError(
                f"row {total + 1} is a total, but {rows_text(below)} below it may be more data; {_WAY_OUT}"
            )
        rows.leave_out(below, "below the total")

    def _is_summary(self, row: Row) -> bool:
        """It begins with a word such as "Mean", or with "Total" in place of a trial, and has no other word to count."""
        label = filled(row)[0]
        is_total = label.strip() in cells.TOTALS and not self._says_total(row)
        is_label = (is_total or cells.is_summary(label)) and label not in self._outcomes
        return is_label and set(cells.words_in(self._cells_to_count(row))) <= {label}

    def _says_total(self, row: Row) -> bool:
        """Beside a trial that is a word, "Total" is only a name, or is that trial."""
        says_so = any(cell.strip() in cells.TOTALS and cell not in self._outcomes for cell in row)
        return says_so and (bool(self._tallies) or Kind.WORD not in map(kind_of, self._cells_to_count(row)))

    def _may_be_data(self, row: Row) -> bool:
        return bool(self._cells_to_count(row)) and not self._is_summary(row) and not self._says_total(row)

    def _cells_to_count(self, row: Row) -> list[str]:
        return filled(row[i] for i in self._counted)

    def _has_outcome(self, row: Row) -> bool:
        return any(row[i] in self._outcomes for i in self._trials)

    def _is_named_like_a_total(self, row: Row) -> bool:
        return cells.may_name_a_total(filled(row)[0]) and not self._has_outcome(row)

    def _is_set_apart(self, row: Row) -> bool:
        return self._is_named_like_a_total(row) or (self._lacks_name(row) and not self._has_outcome(row))

    def _lacks_name(self, row: Row) -> bool:
        """It has nothing where the others have names, or a word where they have numbers."""
        return _kinds(row)[self._name_at] < min(self._usual[self._name_at], Kind.FIGURE)

    def _has_unusual_figure(self, row: Row) -> bool:
        """It has a fraction under whole numbers, or a figure under words."""
        return any(kind_of(row[i]) > max(self._usual[i], Kind.WORD) and self._usual[i] for i in self._counted)


def _kinds(row: Row) -> defaultdict[int, Kind]:
    return defaultdict(lambda: Kind.BLANK, enumerate(map(kind_of, row[:_MOST_CELLS])))


def _usual_kinds(rows: Sequence[Row]) -> defaultdict[int, Kind]:
    """For each column, the middle one of the kinds of its cells."""
    columns = zip_longest(*(row[:_MOST_CELLS] for row in rows), fillvalue="")
    return defaultdict(lambda: Kind.BLANK, enumerate(median_high(map(kind_of, column)) for column in columns))


def _agree(figures: Floats, sums: Floats) -> bool:
    """Whether a total has these sums, in the columns where there is something to compare."""
    return bool((np.isclose(figures, sums, rtol=_ROUNDING) | (figures == 0) | (sums == 0)).all())


def _are_percentages(figures: Floats, sums: Floats) -> bool:
    whole = sums.sum()
    return len(sums) > 1 and bool((abs(figures * whole - 100 * sums) < _ROUNDED_PERCENT * whole).all())

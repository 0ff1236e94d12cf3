"""Count the rows that are data."""

import csv
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Ints
from sodesk.files.disk import ScenarioError
from sodesk.files.tables import asides, bare, cells, splitting
from sodesk.files.tables.cells import filled
from sodesk.files.tables.columns import Block, find_blocks
from sodesk.files.tables.layout import BY_POSITION, Table
from sodesk.files.tables.lists import TALLY_HEADINGS
from sodesk.files.tables.names import Names, Suggestion, UnknownName
from sodesk.files.tables.request import Request
from sodesk.files.tables.rows import MOST_NAMED, Rows, left_out_notice
from sodesk.files.tables.sheets import Sheet
from sodesk.files.tables.timeline import Item, timelines
from sodesk.files.tables.totals import Totals
from sodesk.scenario.faults import first_repeat, quote
from sodesk.scenario.models import Observation

_NOTHING_IN_USE = "nothing in the columns that are counted"
_SAMPLE = 5_000
"""Distinct rows, from which the way that trials are written is judged."""


@dataclass(frozen=True)
class Data:
    outcomes: list[str]
    beliefs: dict[str, list[Observation]]
    notices: list[str]
    left_out: dict[str, Ints]
    """The indices of rows, by the reason."""
    heading_row: int
    """From 1, or 0 if there is none."""


class TableError(ScenarioError):
    def __init__(self, message: str, suggestion: Suggestion | None = None) -> None:
        super().__init__(message)
        self.suggestion = suggestion
        """What the message asks with "did you mean"."""


class _LeftOut(Exception):
    """Why a row is not counted."""


def count_trials(sheet: Sheet, request: Request) -> Data:
    if sheet.is_tally and not request.used:
        request = replace(request, columns=TALLY_HEADINGS[:1], counts=TALLY_HEADINGS[1:])
    try:
        return _Counting(sheet, request).data()
    except ValueError as error:
        raise TableError(f"{sheet.name}: {error}") from None
    except csv.Error:
        message = f"{sheet.name}: a quotation mark is not closed, so the rows cannot be told apart"
        raise TableError(message) from None


class _Counting:
    def __init__(self, sheet: Sheet, request: Request) -> None:
        if (repeated := first_repeat(request.outcomes)) is not None:
            raise ValueError(f"{quote(repeated)} is named twice")
        self.request = request
        self.table = Table(sheet, request.names, request.heading_row)
        if not self.table.width:
            raise ValueError("there is nothing in it to count")
        self.outcomes = Names("outcome", limits.OUTCOMES, request.outcomes)
        for written, meant in request.spellings.items():
            self.outcomes.allow(written, meant)
        self.groups = Names("group", limits.GROUPS)
        self.notices = filled([sheet.notice])
        self.skipped: dict[str, None] = {}
        self.blocks = find_blocks(self.table, request) if request.used else []
        """None at all, in a file that is nothing but trials."""
        used = sorted({position for block in self.blocks for position in block.used})
        self.rows = Rows(self.table, used, self._first_row(), request)
        self._leave_out_all_but_data()
        self.headed = self._outcomes_in_headings()
        self.split: splitting.Splitter = splitting.whole

    def _first_row(self) -> int:
        """Below any titles and headings."""
        table = self.table
        if self.blocks or self.request.heading_row is not None:
            start = table.start
        elif table.width == 1:
            heading = bare.find_lone_heading(table, self.outcomes)
            start = 0 if heading is None else heading + 1
        else:
            start = 0
        if not self.blocks and table.width > 1:
            bare.check_grid(table, self.outcomes)
        above = [i for i, row in enumerate(table.top[:start]) if filled(row)]
        by_place = self.request.names and all(BY_POSITION.fullmatch(name) for name in self.request.names)
        if above and (by_place or not self.blocks):  # the headings were guessed
            self.notices.append(left_out_notice(above, "a title or a heading"))
        elif above[:-1]:
            self.notices.append(left_out_notice(above[:-1], "above the headings"))
        return start

    def _leave_out_all_but_data(self) -> None:
        rows = self.rows
        asides.leave_out_headings(
            rows, self.table.headings if self.blocks else self._bare_heading(), self.outcomes
        )
        if self.table.width == 1:
            asides.check_lone_footer(rows, self.outcomes)
        asides.leave_out_remarks(rows, self.outcomes)
        asides.leave_out_summaries(rows, [i for block in self.blocks for i in block.trials], self.outcomes)
        totals = Totals(rows, self.blocks, self.outcomes)
        totals.leave_out()
        self.notices += totals.notices
        width = len(self.table.headings)
        unused = []
        for i, row in rows.examined():
            if self.blocks and not filled(rows.cells(rows.codes[i]).values()):
                unused.append(i)
            elif self.blocks and width and filled(row[width:]):
                raise ValueError(f"row {i + 1}: it has {len(row)} cells under {width} headings")
        rows.leave_out(unused, _NOTHING_IN_USE)

    def _bare_heading(self) -> list[str]:
        return filled(self.table.top[self.rows.start - 1]) if self.rows.start else []

    def _outcomes_in_headings(self) -> list[int]:
        """In a table that has a column of counts for each."""
        if not self.blocks or self.blocks[0].trials:
            return []
        names = [self.table.columns[i] for i in self.blocks[0].counts]
        if self.blocks[0].of is not None:
            first = self.outcomes.find(names[0])
            if first is not None and len(self.outcomes.names) == 2:
                names.append(self.outcomes.names[1 - first])
            else:
                names.append(f"not {names[0]}")
        try:
            return [self.outcomes.number(name) for name in names]
        except UnknownName as error:
            raise TableError(f"{self.table.sheet.name}: {error}", error.suggestion) from None

    def _belief_name(self) -> str:
        """After the column of trials, or else the file."""
        if self.blocks:
            block = self.blocks[0]
            is_one_column = block.trials or block.of is not None
            return self.table.columns[block.used[0]] if is_one_column else self.table.sheet.title
        heading = ";".join(self._bare_heading())
        return cells.clean(heading) if heading and not cells.is_remark(heading) else self.table.sheet.title

    def _splitter(self, repeats: Ints) -> splitting.Splitter:
        if self.request.counts or (not self.blocks and self.table.width > 1):
            return splitting.whole
        positions = {i for block in self.blocks for i in block.trials}
        texts = Counter[str]()
        for code in np.flatnonzero(repeats)[:_SAMPLE].tolist():
            for position, cell in self.rows.cells(code).items():
                if (position in positions or not self.blocks) and not cells.is_missing(cell):
                    texts[cell] += int(repeats[code])
        if not texts:
            return splitting.whole
        if self.blocks:
            return splitting.cell_splitter(texts, self.outcomes)
        return splitting.line_splitter(list(texts), self.outcomes)

    def data(self) -> Data:
        rows = self.rows
        codes = rows.codes[rows.is_data] if rows.left_out else rows.codes[rows.start :]
        repeats = np.bincount(codes, minlength=len(rows.repeats))
        self.split = self._splitter(repeats)
        items: list[list[Item]] = [[] for _ in repeats]
        left_out = defaultdict[str, list[int]](list)
        for code in _in_order_of_appearance(codes, repeats):
            try:
                items[code] = self._row_items(rows.cells(code))
            except _LeftOut as reason:
                left_out[str(reason)].append(code)
            except ValueError as error:
                row = np.argmax((rows.codes == code) & rows.is_data) + 1
                suggestion = error.suggestion if isinstance(error, UnknownName) else None
                raise TableError(f"{self.table.sheet.name}: row {row}: {error}", suggestion) from None
        for why, found in left_out.items():
            rows.leave_out(rows.with_codes(found), why)
        notices = self._all_notices()
        names = self.outcomes.names
        if not any(items):
            raise ValueError("; ".join(["no trial was found", *notices]))
        if len(names) < 2:
            raise ValueError(f"only {quote(names[0])} was seen; name every possible outcome (--outcomes)")
        # A row of counts is one batch, and so is a whole tally that has a row for each outcome.
        batches = None
        if self.request.counts:
            batches = np.arange(len(codes)) if self.headed else np.zeros(len(codes), dtype=int)
        beliefs = self.groups.names or [self._belief_name()]
        observations = timelines(items, codes, names, len(beliefs), batches)
        return Data(names, dict(zip(beliefs, observations, strict=True)), notices, rows.left_out, rows.start)

    def _row_items(self, row: dict[int, str]) -> list[Item]:
        if not filled(row.values()):
            if self.blocks and not self.rows.is_small:  # its other cells were not kept, and may be filled
                raise _LeftOut(_NOTHING_IN_USE)
            return []
        if not self.blocks:
            texts = filled(row.values())
            if len(texts) > 1 and self.table.width == 1:
                raise ValueError("it has several cells, where the other rows have one")
            return _once_each(0, self._trials(texts))
        items = []
        reasons = []
        for block in self.blocks:
            try:
                items += self._block_items(row, block)
            except _LeftOut as reason:
                reasons.append(reason)
        if len(reasons) == len(self.blocks):
            raise reasons[0]
        self.notices += [f"some cells were left out: {reason}" for reason in reasons]
        return items

    def _block_items(self, row: dict[int, str], block: Block) -> list[Item]:
        texts = [row[i] for i in block.trials]
        tallies = [row[i] for i in block.tallies]
        if not filled(texts + tallies):
            raise _LeftOut(_NOTHING_IN_USE)
        if block.by is not None and (not row[block.by].strip() or cells.is_error(row[block.by])):
            raise _LeftOut(f"it has no {quote(self.table.columns[block.by])}, so its group is unknown")
        outcomes = self.headed or self._trials(texts)
        if not outcomes:
            return []
        group = 0 if block.by is None else self.groups.number(row[block.by])
        if not tallies:
            return _once_each(group, outcomes)
        times = self._counts(tallies, block)
        return [Item(group, outcome, n) for outcome, n in zip(outcomes, times, strict=True)]

    def _trials(self, texts: Sequence[str]) -> list[int]:
        missing = {text for text in set(texts) if cells.is_missing(text) and text not in self.outcomes}
        present = [text for text in texts if text not in missing]
        if not present:
            raise _LeftOut("the outcome is missing")
        trials = [trial for text in present for trial in self.split(text)]
        if self.blocks and len(trials) > len(present):
            self.notices.append("cells that hold several trials were split")
        numbers = {}
        for trial in dict.fromkeys([*trials, *missing]):
            if trial not in self.outcomes and cells.is_missing(trial):
                self.notices.append("cells that are blank or marked as missing were not counted")
            elif self.request.skip_others and self.outcomes.are_given and trial not in self.outcomes:
                self.skipped[cells.clean(trial)] = None
            elif "\n" in trial.strip() and trial not in self.outcomes:
                raise ValueError("a cell runs over several lines; is a quotation mark missing?")
            else:
                numbers[trial] = self.outcomes.number(trial)
        return [numbers[trial] for trial in trials if trial in numbers]

    def _counts(self, tallies: list[str], block: Block) -> list[int]:
        numbers = [cells.whole_number(cell, decimal_commas=self.table.delimiter == ";") for cell in tallies]
        if len(filled(tallies)) < len(tallies):
            self.notices.append("a blank count was taken as 0")
        if block.of is None:
            return numbers
        successes, total = numbers
        if successes > total:
            raise ValueError(f"the count, {successes}, is more than the total, {total}")
        return [successes, total - successes]

    def _all_notices(self) -> list[str]:
        notices = []
        names = self.outcomes.names
        words = cells.words_in(names)
        numbers = [name for name in names if name not in words]
        remedy = "to leave that out, name the outcomes and skip others (--skip-others)"
        if not self.outcomes.are_given and not self.headed:
            if 0 < len(words) < len(numbers):
                notices.append(f"counted {_few(words)} among outcomes that are numbers; {remedy}")
            elif numbers and len(words) > 1:
                notices.append(f"counted {_few(numbers)} among outcomes that are words; {remedy}")
        notices += dict.fromkeys(self.notices)
        headings = Counter(self.table.columns[i] for i in self.rows.used)
        notices += [f"pooled the {n} columns headed {quote(name)}" for name, n in headings.items() if n > 1]
        for reason, rows in sorted(self.rows.left_out.items(), key=lambda item: item[1].min()):
            notices.append(left_out_notice(rows, reason))
        if self.skipped:
            notices.append(f"left out as none of the outcomes: {_few(list(self.skipped))}")
        if merged := [f"{quote(text)} as {quote(name)}" for text, name in self.outcomes.merged.items()]:
            notices.append(f"counted {', '.join(merged[:MOST_NAMED])}; name the outcomes if they differ")
        return notices


def _once_each(group: int, outcomes: list[int]) -> list[Item]:
    shared = {outcome: Item(group, outcome, 1) for outcome in set(outcomes)}  # one line may hold a million
    return [shared[outcome] for outcome in outcomes]


def _in_order_of_appearance(codes: Ints, repeats: Ints) -> list[int]:
    """The codes that occur. They rise in that order, but for those first met above the data, such as in the headings."""
    early = dict.fromkeys(codes[:_SAMPLE].tolist())
    return [*early, *(code for code in np.flatnonzero(repeats).tolist() if code not in early)]


def _few(texts: list[str]) -> str:
    listed = ", ".join(map(quote, texts[:MOST_NAMED]))
    return f"{listed} and {len(texts) - MOST_NAMED:,} more" if len(texts) > MOST_NAMED else listed

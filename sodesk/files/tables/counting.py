"""Count the rows that are data."""

import csv
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Ints
from sodesk.files.disk import ScenarioError
from sodesk.files.tables import cells, forms, slips, trials
from sodesk.files.tables.cells import Names, Suggestion, filled, listed
from sodesk.files.tables.columns import Block, Request, find_blocks
from sodesk.files.tables.layout import Table
from sodesk.files.tables.lists import TALLY_HEADINGS
from sodesk.files.tables.rows import JOINT, Rows, rows_text
from sodesk.files.tables.sheets import Sheet
from sodesk.files.tables.timeline import Item, timelines
from sodesk.files.tables.totals import leave_out_asides
from sodesk.scenario.faults import quote
from sodesk.scenario.models import Observation

_MOST_COLUMNS_LISTED = 30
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
        suggestion = getattr(error.__cause__ or error, "suggestion", None)
        raise TableError(f"{sheet.name}: {error}", suggestion) from None
    except csv.Error:
        message = f"{sheet.name}: a quotation mark is not closed, so the rows cannot be told apart"
        raise TableError(message) from None


class _Counting:
    def __init__(self, sheet: Sheet, request: Request) -> None:
        request.check()
        self.request = request
        self.table = Table(sheet, request.names, request.heading_row)
        if not self.table.width:
            raise ValueError("there is nothing in it to count")
        self.outcomes = Names("outcome", limits.OUTCOMES, request.outcomes, request.spellings.items())
        self.groups = Names("group", limits.GROUPS)
        self.notices = filled([sheet.notice])
        self.skipped: dict[str, None] = {}
        self.is_bare = not request.used
        """The file is nothing but trials, so that no column need be named."""
        self.is_list = self.is_bare and self.table.width == 1
        """Those trials are in lines, and not in a grid of cells."""
        self.blocks = self._find_blocks()
        self.used = sorted({i for block in self.blocks for i in block.used if not self.is_bare})
        self.rows = Rows(self.table, self.used, request.ticks)
        self.doubtful = leave_out_asides(self.rows, self.blocks, self.outcomes)
        self._check_widths()
        self.stated_total = self._stated_total()
        self.headed = self._outcomes_in_headings()
        self.split: trials.Splitter = trials.whole

    def _find_blocks(self) -> list[Block]:
        table = self.table
        request = self.request
        if request.columns or request.counts:
            return find_blocks(table, request)
        if request.used or (table.width > 1 and not trials.is_grid_of_trials(table, self.outcomes)):
            columns = ", ".join(map(quote, table.columns[:_MOST_COLUMNS_LISTED]))
            raise ValueError(
                f"it is not clear what to count; choose (--column or --count) among the columns {columns}"
            )
        if request.heading_row is None:
            table.start = trials.lone_heading_row(table, self.outcomes) if table.width == 1 else 0
            table.headings = [cell for row in table.top[: table.start][-1:] for cell in row]
        return [Block(trials=[0])]

    def _check_widths(self) -> None:
        """A row with too many cells may have its own in the wrong columns."""
        width = len(self.table.headings)
        for i, row in self.rows.examined().items():
            if self.is_list and len(filled(row)) > 1:
                raise ValueError(f"row {i + 1}: it has several cells, where the other rows have one")
            if width and filled(row[width:]) and filled(row[j] for j in self.used):
                raise ValueError(f"row {i + 1}: it has {len(row)} cells under {width} headings")

    def _stated_total(self) -> int | None:
        """In the heading of a lone column of counts."""
        block = self.blocks[0]
        if not self.request.reads_questions or block.trials or len(block.tallies) != 1:
            return None
        return self.request.tries or forms.stated_tries(self.table.columns[block.counts[0]])

    def _outcomes_in_headings(self) -> list[int]:
        """In a table that has a column of counts for each. The rest of a total is the other outcome."""
        block = self.blocks[0]
        names = [self.table.columns[i] for i in block.counts if not block.trials]
        if self.request.reads_questions and not any(name in self.outcomes for name in names):
            names = forms.subjects_of(names)
        if block.of or self.stated_total is not None:
            first = self.outcomes.find(names[0])
            others = [name for i, name in enumerate(self.outcomes.names) if i != first]
            names.append(others[0] if len(others) == 1 else f"not {names[0]}")
        return list(map(self.outcomes.number, names))

    def _belief_name(self) -> str:
        """After the column of trials or successes, or else the file."""
        block = self.blocks[0]
        if self.is_bare:
            names = [cells.clean(cell) for cell in filled(self.table.headings) if not cells.is_remark(cell)]
        else:
            names = [self.table.columns[i] for i in block.used if block.trials or block.of]
        return next(iter(names), self.table.sheet.title)

    def _splitter(self, repeats: Ints) -> trials.Splitter:
        if self.request.counts:
            return trials.whole
        texts = Counter[str]()
        for code in np.flatnonzero(repeats)[:_SAMPLE].tolist():
            row = self.rows.cells(code)
            for block in self.blocks:
                texts.update(dict.fromkeys(self._present(row, block), int(repeats[code])))
        return trials.choose_splitter(texts, self.outcomes, self.is_list)

    def data(self) -> Data:
        rows = self.rows
        codes = rows.codes[rows.is_data]
        repeats = np.bincount(codes, minlength=len(rows.distinct))
        self.split = cache(self._splitter(repeats))
        items: list[list[Item]] = [[] for _ in repeats]
        left_out = defaultdict[str, list[int]](list)
        for code in _in_order_of_appearance(codes, repeats):
            try:
                items[code] = self._row_items(rows.cells(code))
            except _LeftOut as reason:
                left_out[str(reason)].append(code)
            except ValueError as error:
                row = np.argmax((rows.codes == code) & rows.is_data) + 1
                raise ValueError(f"row {row}: {error}") from error
        blank = [i for i, row in rows.whole.items() if not "".join(row).strip()]
        rows.is_data[blank] = False  # which needs no notice
        for why, found in left_out.items():
            rows.leave_out(np.flatnonzero(np.isin(rows.codes, found)), why)
        notices = self._all_notices()
        names = self.outcomes.names
        if not any(items):
            raise ValueError("; ".join(["no trial was found", *notices]))
        if len(names) < 2:
            raise ValueError(f"only {quote(names[0])} was seen; name every possible outcome (--outcomes)")
        notices = [*self._slips(items), *notices]
        if self.request.by_row:
            items = self._by_row([items[code] for code in codes.tolist() if items[code]])
            codes = np.arange(len(items))
        # A row of counts is one batch, and so is a whole tally that has a row for each outcome.
        batches = None
        if self.request.counts:
            batches = np.arange(len(codes)) if self.headed else np.zeros(len(codes), dtype=int)
        beliefs = self.groups.names or [self._belief_name()]
        observations = dict(zip(beliefs, timelines(items, codes, names, len(beliefs), batches), strict=True))
        return Data(names, observations, notices, rows.left_out, self.table.start)

    def _slips(self, items: list[list[Item]]) -> list[str]:
        """Only a table that could be a group's is looked through, and a tally has no row for each person."""
        rows = self.rows
        block = self.blocks[0]
        is_tally = block.trials and block.counts
        if self.is_bare or is_tally or np.count_nonzero(rows.is_data) > limits.GROUPS:
            return []
        counted = np.flatnonzero(rows.is_data).tolist()
        sizes = {i: sum(item.times for item in items[rows.codes[i]]) for i in counted}
        of_trials = {i for each in self.blocks for i in (*each.trials, *each.tallies)}
        headings = {i: name for i, name in enumerate(self.table.columns) if i not in of_trials}
        whole = {i: rows.whole[i] for i in counted if i in rows.whole}
        return [*slips.second_answers(headings, whole), *slips.odd_totals(sizes)]

    def _by_row(self, rows: list[list[Item]]) -> list[list[Item]]:
        if len(rows) > limits.GROUPS:
            raise ValueError(
                f"it has {len(rows):,} rows, but a group may have at most {limits.GROUPS:,} members"
            )
        groups = [self.groups.number(str(i + 1)) for i in range(len(rows))]
        return [[item._replace(group=group) for item in row] for group, row in zip(groups, rows, strict=True)]

    def _row_items(self, row: dict[int, str]) -> list[Item]:
        """A row is left out if all its blocks are."""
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
        tallies = [row[i] for i in block.tallies]
        texts = self._present(row, block)
        if not (texts if block.trials else filled(tallies)):
            raise _LeftOut("what is to be counted is blank or marked as missing")
        for i in block.by:
            if not (row[i].strip() or self.request.unnamed) or cells.is_error(row[i]):
                raise _LeftOut(f"it has no {quote(self.table.columns[i])}, so its group is unknown")
        outcomes = self.headed or self._trials(texts, block)
        group = next(
            (self.groups.number(row[i].strip() or self.request.unnamed) for i in block.by if outcomes), 0
        )
        if tallies and outcomes:
            return [Item(group, *pair) for pair in zip(outcomes, self._counts(tallies, block), strict=True)]
        return _once_each(group, outcomes)

    def _present(self, row: dict[int, str], block: Block) -> list[str]:
        """The cells of trials that are not missing."""
        texts = [text for i in block.trials for text in row[i].split(JOINT)]
        missing = set(filter(self._is_missing, set(texts)))
        return [text for text in texts if text not in missing]

    def _is_missing(self, text: str) -> bool:
        return cells.is_missing(text) and text not in self.outcomes

    def _trials(self, texts: Sequence[str], block: Block) -> list[int]:
        found = [trial for text in texts for trial in self.split(text)]
        if not self.is_bare and len(found) > len(texts):
            self.notices.append("cells that hold several trials were split")
        distinct = dict.fromkeys(found)
        present = [trial for trial in distinct if not self._is_missing(trial)]
        if len(texts) < len(block.trials) or len(present) < len(distinct):
            self.notices.append("cells that are blank or marked as missing were not counted")
        numbers = self._numbers_of(present)
        return [numbers[trial] for trial in found if trial in numbers]

    def _numbers_of(self, names: list[str]) -> dict[str, int]:
        """The outcome that each one is, unless it is to be skipped."""
        numbers = {}
        for name in names:
            if self.request.skip_others and self.outcomes.are_given and name not in self.outcomes:
                self.skipped[cells.clean(name)] = None
            elif "\n" in name.strip():
                raise ValueError("a cell runs over several lines; is a quotation mark missing?")
            else:
                numbers[name] = self.outcomes.number(name)
        return numbers

    def _counts(self, tallies: list[str], block: Block) -> list[int]:
        numbers = [cells.whole_number(cell, decimal_commas=self.table.delimiter == ";") for cell in tallies]
        if len(filled(tallies)) < len(tallies):
            self.notices.append("a blank count was taken as 0")
        if self.stated_total is not None:
            numbers.append(self.stated_total)
        elif not block.of:
            return numbers
        successes, total = numbers
        if successes > total:
            raise ValueError(f"the count, {successes}, is more than the total, {total}")
        return [successes, total - successes]

    def _strays(self) -> list[str]:
        """Notices of a few words among numbers, or the reverse, where nobody has named the outcomes."""
        if self.outcomes.are_given or self.headed:
            return []
        words = cells.words_in(self.outcomes.names)
        numbers = [name for name in self.outcomes.names if name not in words]
        remedy = "to leave that out, name the outcomes and skip others (--skip-others)"
        return [
            f"counted {listed(few)} among outcomes that are {kind}; {remedy}"
            for few, many, kind in [(words, numbers, "numbers"), (numbers, words, "words")]
            if 0 < len(few) <= len(many) > 1
        ]

    def _all_notices(self) -> list[str]:
        table = self.table
        notices = self._strays()
        notices += dict.fromkeys(self.notices)
        headings = Counter(table.columns[i] for i in self.used)
        notices += [f"pooled the {n} columns headed {quote(name)}" for name, n in headings.items() if n > 1]
        for reason, rows in sorted(self.rows.left_out.items(), key=lambda item: item[1].min()):
            notices.append(f"left out {rows_text(rows)}: {reason}")
        merged = [f"{quote(text)} as {quote(name)}" for text, name in self.outcomes.merged.items()]
        doubtful = self.rows.still_in_question(sorted(set(self.doubtful))).tolist()
        lists = [
            (self.skipped, f"left out as none of the outcomes: {listed(list(self.skipped))}"),
            (merged, f"counted {listed(merged, str)}; name the outcomes if they differ"),
            (doubtful, f"counted {rows_text(doubtful)}, which may be a total or a summary"),
        ]
        return notices + [notice for items, notice in lists if items]


def _once_each(group: int, outcomes: list[int]) -> list[Item]:
    shared = {outcome: Item(group, outcome, 1) for outcome in set(outcomes)}  # one line may hold a million
    return [shared[outcome] for outcome in outcomes]


def _in_order_of_appearance(codes: Ints, repeats: Ints) -> list[int]:
    """The codes that occur. They rise in that order, but for those first met above the data, such as in the headings."""
    early = dict.fromkeys(codes[:_SAMPLE].tolist())
    return [*early, *(code for code in np.flatnonzero(repeats).tolist() if code not in early)]

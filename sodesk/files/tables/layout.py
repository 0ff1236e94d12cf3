"""What parts the cells of a sheet, and which row has the headings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from sodesk.files.disk import ScenarioError
from sodesk.files.tables.cells import filled, key_of, label_of, words_in
from sodesk.files.tables.sheets import Row, Sheet
from sodesk.scenario.faults import unknown

SAMPLE_ROWS = 100
"""From which the layout is judged."""
_NO_DELIMITER = "\x1f"
_DELIMITERS = ("\t", ";", ",", "|", _NO_DELIMITER)
BY_POSITION = re.compile(r"column ([1-9]\d{0,5})")
"""The name of a column that has no heading."""


class Table:
    """A sheet, split into columns.

    `names` are headings that it should have. `heading_row` counts from 1, is 0 for none, and overrules them.
    """

    def __init__(self, sheet: Sheet, names: Sequence[str] = (), heading_row: int | None = None) -> None:
        self.sheet = sheet
        self.heading: int | None = heading_row - 1 if heading_row else None
        """The index of its row."""
        delimiters = _delimiters(sheet, self.heading or 0)
        self.delimiter = delimiters[0]
        if heading_row is None:
            self._find_names(names, delimiters)
        self.top = sheet.top(self.delimiter, self.start + SAMPLE_ROWS)
        if self.start > len(self.top):
            self.heading = None
        sample = _without_preamble(self.top) if self.heading is None else self.top[self.heading :]
        widths = Counter(len(cells) for row in sample if (cells := filled(row)))
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        """How many cells most rows fill."""
        several = [row for row in sample if len(filled(row)) > 1]
        if (
            self.width == 1
            and several[1:]
            and several[0] is sample[0]
            and words_in(sample[0]) == filled(sample[0])
        ):
            self.width = 2  # headings, over a column that is seldom filled in
        if self.heading is None and heading_row is None and self.width > 1:
            self.heading = self._guess_heading()
        self.headings = self._headings()
        """As they are written."""
        self.columns = self._column_names()

    @property
    def start(self) -> int:
        """The first row after the headings."""
        return 0 if self.heading is None else self.heading + 1

    def _find_names(self, names: Sequence[str], delimiters: list[str]) -> None:
        """The headings are in the row that holds the names, however deep it lies and whatever parts its cells."""
        wanted = set(map(key_of, names))
        written = {name for name in wanted if not BY_POSITION.fullmatch(name)}
        content = self.sheet.content
        if isinstance(content, str):
            delimiters = [*delimiters, " "]
        for keys, is_deep in ((wanted, False), (written, False), (written, True)):
            for delimiter in delimiters if keys else ():
                if is_deep and isinstance(content, str) and delimiter not in content + _NO_DELIMITER:
                    continue
                rows = self.sheet.rows(delimiter) if is_deep else self.sheet.top(delimiter, SAMPLE_ROWS)
                self.heading = _row_holding(keys, rows)
                if self.heading is not None:
                    self.delimiter = delimiter
                    return

    def _guess_heading(self) -> int | None:
        """The first full row, if it has words that do not come again right below it."""
        at = next(i for i, row in enumerate(self.top) if len(filled(row)) >= self.width)
        above = self.top[at - 1] if at else []
        if len(filled(above)) == self.width - 1 and not above[0].strip():
            at -= 1  # a column of row names may have no heading
        cells = filled(self.top[at])
        words = set(map(key_of, words_in(cells)))
        below = [row for row in self.top[at + 1 :] if filled(row) and row != self.top[at]]
        # The headings of a two-way table come again too, but down its side and beside figures.
        in_own_column = any(
            key_of(cell) in words and key_of(cell) == key_of(other)
            for row in below
            for cell, other in zip(self.top[at], row, strict=False)
        )
        among_words = {key_of(cell) for row in below if words_in(row) == filled(row) for cell in row}
        comes_again = in_own_column or bool(words & among_words)
        if not below or not words or comes_again:
            return None
        return at if len(words_in(cells)) == len(cells) or len(cells) > 2 else None

    def _headings(self) -> Row:
        if self.heading is None:
            return []
        headings = self.top[self.heading]
        below = [filled(row) for row in self.top[self.start :] if filled(row)]
        is_one_short = all(len(row) == len(filled(headings)) + 1 and row[0].isdecimal() for row in below)
        if self.delimiter == " " and below and is_one_short:
            return ["", *headings]  # R and pandas print no heading over the row numbers
        return headings

    def _column_names(self) -> list[str]:
        rows = [self.headings, *self.top[self.start :]]
        size = max((i + 1 for row in rows for i, cell in enumerate(row) if cell.strip()), default=0)
        headings = [*self.headings, *[""] * size][:size]
        return [" ".join(heading.split()) or f"column {i + 1}" for i, heading in enumerate(headings)]


def _row_holding(keys: set[str], rows: Iterable[Row]) -> int | None:
    """The first such row. But a title or a legend may hold the names too, so a later one with more words wins."""
    clue = max(re.findall("[a-z]*", " ".join(keys)), key=len)  # spares most rows the slower comparison
    numbered = enumerate(rows)

    def holds(row: Row) -> bool:
        return clue in "".join(row).casefold() and keys <= set(map(key_of, row))

    first = next(((i, row) for i, row in numbered if holds(row)), None)
    if first is None:
        return None
    index, row = first
    for later, other in islice(numbered, SAMPLE_ROWS):
        if holds(other):
            is_fuller = len(words_in(other)) == len(filled(other)) > len(filled(row))
            is_under_it = any(
                key_of(a) == key_of(b) in keys for a, b in zip(row[1:], other[1:], strict=False)
            )
            return later if is_fuller and not is_under_it else index
    return index


def _without_preamble(rows: list[Row]) -> list[Row]:
    """The rows that are not blank, less any lines of prose at the top."""
    rows = [row for row in rows if filled(row)]
    for i, row in enumerate(rows[:-1]):
        cells = filled(row)
        if len(cells) > 1:
            return rows[i:]
        if len(set(label_of(cells[0]).split())) < 3 or row in rows[:i]:
            break
    return rows


def _delimiters(sheet: Sheet, first_row: int) -> list[str]:
    """The likeliest first: that which splits the most rows alike, if it splits at least half of them."""
    if not isinstance(sheet.content, str):
        return [_NO_DELIMITER]

    def agreement(delimiter: str) -> float:
        if delimiter == _NO_DELIMITER:
            return 0.5  # better than splitting no row, and worse than splitting one
        rows = _without_preamble(sheet.top(delimiter, first_row + SAMPLE_ROWS)[first_row:])
        split = [row for row in rows if len(row) > 1]
        are_decimals = delimiter == "," and all(re.fullmatch(r"\d+,0+", ",".join(row)) for row in split)
        if are_decimals or 2 * len(split) < len(rows):
            return 0
        return max(Counter(map(len, split)).values(), default=0)

    return sorted(_DELIMITERS, key=agreement, reverse=True)


def pick_sheet(sheets: dict[str, Sheet], name: str | None, headings: Sequence[str]) -> Sheet:
    """The one of this name, or else the first that has the headings and is not hidden."""
    first = next(iter(sheets.values()))
    if name is not None:
        if name not in sheets:
            raise ScenarioError(f"{first.name}: {unknown('sheet', name, filter(None, sheets))}")
        return sheets[name]
    shown = [sheet for sheet in sheets.values() if not sheet.is_hidden]
    if len(shown) > 1:
        for sheet in shown:
            if set(map(key_of, headings)) <= set(map(key_of, Table(sheet, headings).columns)):
                return sheet
    return first

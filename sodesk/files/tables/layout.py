"""What parts the cells of a sheet, and which row has the headings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice, product
from statistics import median_low

from sodesk.files.disk import ScenarioError
from sodesk.files.tables.cells import filled, key_of, label_of, words_in
from sodesk.files.tables.sheets import Row, Sheet
from sodesk.scenario.faults import unknown

SAMPLE_ROWS = 100
"""From which the layout is judged."""
_NO_DELIMITER = "\x1f"
_DELIMITERS = ("\t", ";", ",", "|", _NO_DELIMITER)
_BY_POSITION = re.compile(r"column ([1-9]\d{0,5})")
"""The name of a column that has no heading."""


class Table:
    """A sheet, split into columns.

    `names` are headings that it should have. `heading_row` counts from 1, is 0 for none, and overrules them.
    """

    def __init__(self, sheet: Sheet, names: Sequence[str] = (), heading_row: int | None = None) -> None:
        self.sheet = sheet
        self.start = heading_row or 0
        """The index of the first row after the headings."""
        delimiters = _delimiters(sheet, max(self.start - 1, 0))
        self.delimiter = delimiters[0]
        if heading_row is None:
            self._find_names(names, delimiters)
        self.is_heading_known = heading_row is not None or self.start > 0
        """It was picked or it holds the names, so it is no guess."""
        self.top = sheet.top(self.delimiter, self.start + SAMPLE_ROWS)
        self.width = _width(self.top[self.start - 1 :] if self.start else _without_preamble(self.top))
        """How many cells most rows fill."""
        if not self.is_heading_known and self.width > 1:
            self.start = self._guess_heading_row()
        self.headings = self._headings()
        """As they are written."""
        self.columns = self._column_names()

    @property
    def heading(self) -> int | None:
        """The index of its row."""
        return self.start - 1 if self.headings else None

    def _find_names(self, names: Sequence[str], delimiters: list[str]) -> None:
        """The headings are in the row that holds the names, however deep it lies and whatever parts its cells."""
        wanted = set(map(key_of, names))
        written = {name for name in wanted if not _BY_POSITION.fullmatch(name)}
        searches = [(wanted, SAMPLE_ROWS), (written, SAMPLE_ROWS), (written, None)]
        for (keys, depth), delimiter in product(searches, [*delimiters, " "]):
            if keys and (
                found := _row_holding(
                    keys, self.sheet.top(delimiter, depth) if depth else self.sheet.rows(delimiter)
                )
            ):
                self.start = found
                self.delimiter = delimiter
                return

    def _guess_heading_row(self) -> int:
        """From 1, the first full row, if it has words that do not come again right below it. Otherwise 0."""
        # A column of row names may have no heading.
        at = next(i for i, row in enumerate(self.top) if row and 1 + len(filled(row[1:])) >= self.width)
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
        is_wordy = len(words_in(cells)) == len(cells) or len(cells) > 2
        return at + 1 if below and words and is_wordy and not comes_again else 0

    def _headings(self) -> Row:
        headings = self.top[self.start - 1] if 0 < self.start <= len(self.top) else []
        below = [filled(row) for row in self.top[self.start :] if filled(row)]
        is_one_short = all(len(row) == len(filled(headings)) + 1 and row[0].isdecimal() for row in below)
        if self.delimiter == " " and below and is_one_short:
            return ["", *headings]  # R and pandas print no heading over the row numbers
        return headings

    def _column_names(self) -> list[str]:
        rows = [self.headings, *self.top[self.start :]]
        size = max(map(_extent, rows))
        headings = [*self.headings, *[""] * size][:size]
        return [" ".join(heading.split()) or f"column {i + 1}" for i, heading in enumerate(headings)]


def _width(rows: list[Row]) -> int:
    """How many cells most rows fill. But headings over a column that is seldom filled in still make two columns."""
    sample = [cells for row in rows if (cells := filled(row))]
    widths = Counter(map(len, sample))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    is_headed = len(sample) - widths[1] > 1 and len(words_in(sample[0])) == len(sample[0]) > 1
    return max(usual, 2) if is_headed else usual


def _row_holding(keys: set[str], rows: Iterable[Row]) -> int:
    """From 1, the first such row that is as wide as those below it, as a title or a legend is not. 0 if there is none."""
    clue = max(re.findall("[a-z]*", " ".join(keys)), key=len)  # spares most rows the slower comparison

    def holds(row: Row) -> bool:
        return clue in "".join(row).casefold() and keys <= set(map(key_of, row))

    numbered = dropwhile(lambda each: not holds(each[1]), enumerate(rows, 1))
    sample = {number: row for number, row in islice(numbered, SAMPLE_ROWS) if filled(row)}
    usual = median_low(list(map(_extent, sample.values())) or [0])
    wide = [number for number, row in sample.items() if holds(row) and len(words_in(row)) >= usual]
    first = min(sample, default=0)
    return first if not wide or _extent(sample[first]) >= usual else wide[0]


def _extent(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    return max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0)


def _without_preamble(rows: list[Row]) -> list[Row]:
    """The rows that are not blank, less any lines of prose at the top."""
    rows = [row for row in rows if filled(row)]

    def is_prose(row: Row) -> bool:
        return (
            len(filled(row)) == 1 and len(set(label_of(filled(row)[0]).split())) > 2 and rows.count(row) == 1
        )

    rest = list(dropwhile(is_prose, rows))
    return rest if len(rest) > 1 and len(filled(rest[0])) > 1 else rows


def _delimiters(sheet: Sheet, first_row: int) -> list[str]:
    """The likeliest first: that which splits the most rows alike, if it splits at least half of them."""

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
    if name is not None and name not in sheets:
        raise ScenarioError(f"{first.name}: {unknown('sheet', name, filter(None, sheets))}")
    if name is not None:
        return sheets[name]
    shown = [sheet for sheet in sheets.values() if not sheet.is_hidden and len(sheets) > 1]
    wanted = set(map(key_of, headings))
    return next(
        (sheet for sheet in shown if wanted <= set(map(key_of, Table(sheet, headings).columns))), first
    )

"""What parts the cells of a sheet, and which row has the headings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, dropwhile, islice, product
from statistics import median_low

from sodesk.files.disk import ScenarioError
from sodesk.files.tables.cells import filled, key_of, label_of, words_in
from sodesk.files.tables.sheets import Row, Sheet
from sodesk.scenario.faults import unknown

SAMPLE_ROWS = 100
"""From which the layout is judged."""
_NO_DELIMITER = "\x1f"
_DELIMITERS = (_NO_DELIMITER, "\t", ";", ",", "|")
"""The first wins a tie."""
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

    @property
    def titles(self) -> list[int]:
        """The rows above the data that have any text, and the headings too if they are a guess."""
        above = [i for i, row in enumerate(self.top[: self.start]) if filled(row)]
        return above[:-1] if self.is_heading_known else above

    def _find_names(self, names: Sequence[str], delimiters: list[str]) -> None:
        """The headings are in the row that holds the names, however deep it lies and whatever parts its cells."""
        wanted = set(map(key_of, names))
        written = {name for name in wanted if not _BY_POSITION.fullmatch(name)}
        searches = [(wanted, SAMPLE_ROWS), (written, SAMPLE_ROWS), (written, None)]
        for (keys, depth), delimiter in product([each for each in searches if each[0]], [*delimiters, " "]):
            rows = self.sheet.top(delimiter, depth) if depth else self.sheet.rows(delimiter)
            if found := _row_holding(keys, rows):
                self.start = found
                self.delimiter = delimiter
                return

    def _guess_heading_row(self) -> int:
        """From 1, the first full row, if it has words that do not come again right below it. Otherwise 0."""
        # A column of row names may have no heading.
        at = next(i for i, row in enumerate(self.top) if 1 + len(filled(row[1:])) >= self.width)
        first = self.top[at]
        below = [row for row in self.top[at + 1 :] if row != first]
        words = words_in(first)
        # Beside a word, several numbers may be the faces of a die, but one is a count.
        is_wordy = bool(words) and (len(words), len(filled(first))) != (1, 2)
        return at + 1 if is_wordy and any(map(filled, below)) and not _comes_again(first, below) else 0

    def _headings(self) -> Row:
        headings = list(chain.from_iterable(self.top[self.start - 1 : self.start]))
        lengths = {len(filled(row)) for row in self.top[self.start :]} - {0}
        if self.delimiter == " " and lengths == {len(filled(headings)) + 1}:
            return ["", *headings]  # R and pandas print no heading over the rows' names
        return headings

    def _column_names(self) -> list[str]:
        rows = [self.headings, *self.top[self.start :]]
        size = max(map(_extent, rows))
        headings = [*self.headings, *[""] * size][:size]
        return [" ".join(heading.split()) or f"column {i + 1}" for i, heading in enumerate(headings)]


def _comes_again(first: Row, below: list[Row]) -> bool:
    """Whether a word of it does, in its own column or among words. Down the side of a two-way table is neither."""
    words = set(map(key_of, words_in(first)))
    own_column = (pair for row in below for pair in zip(map(key_of, first), map(key_of, row), strict=False))
    again = {top for top, cell in own_column if top == cell}
    again |= {key_of(cell) for row in below if words_in(row) == filled(row) for cell in row}
    return not words.isdisjoint(again)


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
    holding = [number for number, row in sample.items() if holds(row)]
    wide = (number for number in holding if _extent(sample[number]) >= usual)
    return next(wide, min(holding, default=0))


def _extent(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    return max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0)


def _without_preamble(rows: list[Row]) -> list[Row]:
    """The rows that are not blank, less any lines of prose at the top."""
    rows = [row for row in rows if filled(row)]

    def is_prose(row: Row) -> bool:
        first, *others = filled(row)
        return not others and len(set(label_of(first).split())) > 2 and rows.count(row) == 1

    rest = list(dropwhile(is_prose, rows))
    return rest if len(rest) > 1 and len(filled(rest[0])) > 1 else rows


def _delimiters(sheet: Sheet, first_row: int) -> list[str]:
    """The likeliest first: that which splits the most rows alike, if it splits at least half of them."""

    def agreement(delimiter: str) -> float:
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
    if name in sheets:
        return sheets[name]
    if name is not None:
        raise ScenarioError(f"{first.name}: {unknown('sheet', name, filter(None, sheets))}")
    shown = [sheet for sheet in sheets.values() if not sheet.is_hidden and len(sheets) > 1]
    wanted = set(map(key_of, headings))
    return next(
        (sheet for sheet in shown if wanted <= set(map(key_of, Table(sheet, headings).columns))), first
    )

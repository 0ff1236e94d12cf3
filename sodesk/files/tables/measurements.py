"""Read one column of a table as measurements. Every filled cell is taken, or is named as left out."""

import csv
import math
import re
import unicodedata
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.progress import checkpoint
from sodesk.files.disk import ScenarioError
from sodesk.files.tables import cells
from sodesk.files.tables.layout import SAMPLE_ROWS, Table
from sodesk.files.tables.sheets import Row, Sheet
from sodesk.scenario.faults import quote
from sodesk.scenario.variables.typed import Marks, read_typed

_WHOLE_LINES = "\x1f"
"""A delimiter that no text has."""
_PLAIN = re.compile(r"-?\d{1,15}(\.\d{1,17})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"\d,(?!\d{3}(?!\d))\d+\D*$|\.\d{3},\d|(?<![\d,])0,\d")
"""A comma that cannot group thousands."""
_POINT_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"\((.*)\)|(.*\d)-")
"""As accounts show one: in brackets, or with its minus last."""
_FEWEST_ABOVE_TOTAL = 4
_SAME_SUM = 1e-9
_ROWS_PER_CHECKPOINT = 10_000


class Column(NamedTuple):
    heading: str
    delimiter: str
    position: int
    start: int
    """The index of the first row after the headings."""


class Measured(NamedTuple):
    values: list[float]
    notices: list[str]


def _number(cell: str, decimal_commas: bool, unit: str) -> float | None:
    text = unicodedata.normalize("NFKC", cell).strip()
    if decimal_commas:
        text = _POINT_BETWEEN_THOUSANDS.sub("", text).replace(",", ".")
    if _PLAIN.fullmatch(text):
        return float(text)
    if negative := _NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    # A currency sign settles that 400,520,900 is one number.
    readings = (read_typed(each, Marks(), unit) for each in (text, f"¤{text}"))
    number = next((each for each in readings if not isinstance(each, str)), None)
    return None if number is None or abs(number) > limits.MAGNITUDE else float(number)


def _is_numeric(cell: str, unit: str) -> bool:
    return _number(cell, bool(_DECIMAL_COMMA.search(cell)), unit) is not None


def _numeric_columns(table: Table, unit: str) -> list[Column]:
    """One that only numbers the rows goes last."""
    found: list[Column] = []
    serial: list[Column] = []
    for i, heading in enumerate(table.columns):
        top = [
            row[i].strip() for row in table.top[table.start :] if i < len(row) and _is_numeric(row[i], unit)
        ]
        is_serial = len(top) > 2 and top == [str(n + 1) for n in range(len(top))]
        if top:
            (serial if is_serial else found).append(Column(heading, table.delimiter, i, table.start))
    return found + serial


def columns_of(sheet: Sheet, unit: str) -> list[Column]:
    """Those with numbers in their first rows, the likeliest first.

    Where each line could be one number, its commas may be decimal marks or group thousands, unless the heading has one too.
    """
    try:
        table = Table(sheet)
        first, *rest = [row[0] for row in sheet.top(_WHOLE_LINES, SAMPLE_ROWS) if cells.filled(row)] or [""]
    except (ValueError, csv.Error) as error:
        raise ScenarioError(f"{sheet.name}: {error}") from None
    columns = _numeric_columns(table, unit)
    if table.delimiter == "," and rest and all(_is_numeric(line, unit) for line in rest):
        has_headings = "," in first and not _is_numeric(first, unit)
        columns.insert(len(columns) if has_headings else 0, Column("whole lines", _WHOLE_LINES, 0, 0))
    return columns


def _is_summary(row: Row) -> bool:
    labels = (cell for cell in row if cell[:1].isalpha())
    return any(cell in cells.TOTALS or cells.is_summary(cell) for cell in labels)


def _left_out(rows: dict[int, str], why: str) -> list[str]:
    listed = cells.listed(list(rows.items()), lambda each: f"row {each[0]} ({quote(each[1].strip())})")
    return [f"left out as {why}: {listed}"] if rows else []


def _cells_of(sheet: Sheet, column: Column) -> tuple[dict[int, str], dict[int, str]]:
    """By their rows' numbers, the filled cells of ordinary rows, and those of rows that are labelled as summaries."""
    texts: dict[int, str] = {}
    summaries: dict[int, str] = {}
    try:
        for number, row in islice(enumerate(sheet.rows(column.delimiter), 1), column.start, None):
            if not number % _ROWS_PER_CHECKPOINT:
                checkpoint()
            if column.position < len(row) and row[column.position].strip():
                (summaries if _is_summary(row) else texts)[number] = row[column.position]
    except csv.Error as error:
        raise ScenarioError(f"{sheet.name}: {error}") from None
    return texts, summaries


def _has_decimal_commas(texts: Collection[str], delimiter: str) -> bool:
    """Semicolons part the cells where commas are decimal marks."""
    with_commas = [text for text in texts if "," in text]
    if with_commas and delimiter == ";" and not any("." in text for text in texts):
        return True
    return any(map(_DECIMAL_COMMA.search, with_commas))


def _ends_in_total(values: list[float]) -> bool:
    if len(values) <= _FEWEST_ABOVE_TOTAL:
        return False
    *above, last = values
    return last > max(above) and math.isclose(math.fsum(above), last, rel_tol=_SAME_SUM)


def read_column(sheet: Sheet, column: Column, unit: str) -> Measured:
    """Amounts may be written with their `unit`. The whole column has one decimal mark."""
    texts, summaries = _cells_of(sheet, column)
    decimal_commas = _has_decimal_commas(texts.values(), column.delimiter)
    numbers = {row: _number(text, decimal_commas, unit) for row, text in texts.items()}
    values = {row: number for row, number in numbers.items() if number is not None}
    if _ends_in_total(list(values.values())):
        row_of_total, _ = values.popitem()
        summaries[row_of_total] = texts[row_of_total]
    others = {row: texts[row] for row, number in numbers.items() if number is None}
    notices = [*_left_out(summaries, "a total or a summary"), *_left_out(others, "not a number")]
    if decimal_commas:
        notices.append("commas were read as decimal marks")
    return Measured(list(values.values()), notices)

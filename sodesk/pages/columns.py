"""A table's cells as columns of unrounded numbers, for pandas and for spreadsheets."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.numerals import Numeral
from sodesk.units import Unit

_BLANKS = ("", "–")


class Column(NamedTuple):
    heading: str
    values: Floats | list[str]
    """Numbers, with NaN where there is none, or else texts."""
    unit: str = ""
    """That all its numbers share."""
    is_percent: bool = False
    """Its numbers are shares of 1 that the page shows as percentages."""

    @property
    def titled(self) -> str:
        """The heading, with the unit unless it has that already."""
        return self.heading if f"({self.unit})" in self.heading else Unit(self.unit).titled(self.heading)


def _numbers(heading: str, cells: Sequence[Numeral]) -> dict[str, Floats]:
    """By heading. An error and each end of an interval get a column of their own."""
    parts = dict.fromkeys(part for each in cells for part in each.parts)
    values = np.array([each.value for each in cells])
    columns = {} if parts and np.isnan(values).all() else {heading: values}
    for part in parts:
        columns[f"{heading}, {part}"] = np.array(
            [each.parts.get(part, math.nan) for each in cells], dtype=float
        )
    return columns


def _split(heading: str, cells: Sequence[str]) -> Iterator[Column]:
    """Words among numbers go to a column of notes."""
    numerals = [cell for cell in cells if isinstance(cell, Numeral)]
    if not numerals:
        yield Column(heading, list(map(str, cells)))
        return
    units = {each.unit for each in numerals}
    unit = units.pop() if len(units) == 1 else ""
    is_percent = all(each.is_percent for each in numerals)
    filled = [cell if isinstance(cell, Numeral) else Numeral(cell) for cell in cells]
    for title, values in _numbers(heading, filled).items():
        yield Column(title, values, unit, is_percent)
    notes = ["" if isinstance(cell, Numeral) or cell in _BLANKS else cell for cell in cells]
    if any(notes):
        yield Column(f"{heading}, note", notes)


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether at least half of those that are filled show numbers."""
    filled = [isinstance(cell, Numeral) for cell in cells if cell not in _BLANKS]
    return any(filled) and 2 * sum(filled) >= len(filled)


def columns_of(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    """No two have the same heading."""
    columns: dict[str, Column] = {}
    for j, heading in enumerate(headings):
        for column in _split(heading, [row[j] for row in rows]):
            distinct = column.heading
            while distinct in columns:
                distinct += " (again)"
            columns[distinct] = column._replace(heading=distinct)
    return list(columns.values())

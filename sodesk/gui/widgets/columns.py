"""How a table's columns are aligned, and how they share its width."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.drawing.text import in_two_lines, text_width
from sodesk.gui.widgets.scale import SMALL_TEXT

_NUMBER = re.compile(
    r"((about|under|over|above|below|up to|at least|at most) |[<>≤≥≈±] ?)?[-+−]?(\w{0,3}[$¢-¥₠-₿])?[-−]?\.?\d"
)
"""How an amount begins: "12 days", "-$4.63 bn", "under 0.1%"."""
_BLANKS = ("", "–")
_PADDING = 16
_NARROWEST_TEXT = 72
"""A column of words is cut down to this before the table scrolls sideways."""
_LONGEST_AMONG_NUMBERS = 24
"""Characters. A column of numbers is never cut, so one with a longer text in it counts as words."""
_MEASURED = 3
"""A column is as wide as the widest of this many of its longest texts."""


class Column(NamedTuple):
    heading: str
    is_numeric: bool
    width: float
    """That its cells need."""


def column_of(heading: str, texts: Sequence[str]) -> Column:
    filled = [text for text in texts if text not in _BLANKS]
    numbers = sum(bool(_NUMBER.match(text)) for text in filled)
    longest = sorted(filled, key=len)[-_MEASURED:]
    has_long_words = any(len(text) > _LONGEST_AMONG_NUMBERS and not _NUMBER.match(text) for text in longest)
    has_names = any("_" in text for text in longest)  # in a formula that begins with a number
    is_numeric = any(texts) and 2 * numbers >= len(filled) and not (has_long_words or has_names)
    return Column(heading, is_numeric, max(map(text_width, longest), default=0) + _PADDING)


def _heading_width(heading: str) -> float:
    return max(text_width(line, SMALL_TEXT) for line in heading.split("\n")) + _PADDING


def fitted(columns: Sequence[Column], room: float, wide_first: bool) -> list[Column]:
    """Spare room is shared, or goes to the first. For lack of it headings break in two, and then words are cut."""

    def widths() -> list[float]:
        return [
            max(column.width, _heading_width(heading))
            for column, heading in zip(columns, headings, strict=True)
        ]

    headings = [column.heading for column in columns]
    for i in sorted(range(len(columns)), key=lambda i: columns[i].width - _heading_width(headings[i])):
        if sum(widths()) > room and _heading_width(headings[i]) > columns[i].width:
            headings[i] = in_two_lines(headings[i])
    needed = widths()
    spare = room - sum(needed)
    if spare >= 0:
        shares = [float(i == 0 or not wide_first) for i in range(len(columns))]
        given = [width + spare * share / sum(shares) for width, share in zip(needed, shares, strict=True)]
    else:
        least = [
            width if column.is_numeric else min(width, max(_NARROWEST_TEXT, _heading_width(heading)))
            for column, heading, width in zip(columns, headings, needed, strict=True)
        ]
        given = _cut_to(room, needed, least)
    return [
        Column(heading, column.is_numeric, width)
        for column, heading, width in zip(columns, headings, given, strict=True)
    ]


def _cut_to(room: float, needed: Sequence[float], least: Sequence[float]) -> list[float]:
    """The widest are cut first, so that a long formula leaves the name beside it whole."""
    caps = np.unique([*needed, *least])
    totals = np.clip(caps[:, None], least, needed).sum(axis=1)
    return list(np.clip(np.interp(room, totals, caps), least, needed))

"""Reads a table's cells as a person would, to check the numbers that they carry."""

import math
import re

from sodesk.numerals import Numeral

_NUMBER = re.compile(
    r"(?P<bound>(?:about|under|over) |[<>≈])?(?P<sign>[-+]?)\w{0,3}?[$¢-¥₠-₿]?"
    r"(?P<digits>\d[\d,]*(?:\.(?P<decimals>\d+))?)(?P<power>e[-+]?\d+)?(?![\w/:])"
    r"(?: ± [\d,.e+-]+)?(?: (?P<scale>m|million|bn|tn)\b)?"
)
_SCALES = {None: 1, "m": 1e6, "million": 1e6, "bn": 1e9, "tn": 1e12}
_NAMES = {
    "Outcome",
    "Option",
    "Member",
    "Belief",
    "Policy",
    "Step",
    "Then",
    "Choose",
    "Then choose",
    "Next trial",
}
"""Headings over users' own names, which may be digits."""


def assert_numbers_are_kept(page):
    """Every cell that begins as a number does has a value, and the value rounds to what the cell shows."""
    for title, table in page.tables.items():
        for row in table.rows:
            for heading, cell in zip(table.headings, row, strict=True):
                read = _NUMBER.match(cell)
                if read and heading not in _NAMES:
                    assert isinstance(cell, Numeral), f"{title}, {heading}: {cell} has lost its value"
                    _assert_rounds_to(cell, read)


def _assert_rounds_to(cell, read):
    if read["bound"]:
        return
    value = cell.parts["low"] if math.isnan(cell.value) else cell.value
    if cell.is_percent:
        value *= 100
    scale = float(f"1{read['power'] or ''}") * _SCALES[read["scale"]]
    shown = float(read["sign"] + read["digits"].replace(",", "")) * scale
    last_digit = 10.0 ** -len(read["decimals"] or "") * scale
    allowed = max(last_digit, 0.05 * abs(shown)) + cell.parts.get("error", 0)
    assert abs(value - shown) <= allowed, f"{cell} carries {value}"

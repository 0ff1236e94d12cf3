"""Numbers as people type them: `$2,000,000`, `2 bn`, `15k`, `3.5%`, `1.234,5`."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from sodesk.scenario.faults import Unclear

_POWERS = {
    **dict.fromkeys(("k", "thousand"), 3),
    **dict.fromkeys(("m", "mn", "mm", "million"), 6),
    **dict.fromkeys(("b", "bn", "billion"), 9),
    **dict.fromkeys(("tn", "trillion"), 12),
    "%": -2,
    "": 0,
}
_AMOUNT = re.compile(
    r"""
    (?P<sign>[-+]?) \s*
    (?P<before>[A-Z]{0,2}¤)? \s*
    (?P<inner_sign>[-+]?)
    (?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)
    (?P<exponent>[eE][-+]?\d{1,2})? \s*
    (?P<scale>[A-Za-z]*|%) \s*
    (?P<after>¤)?
    """,
    re.VERBOSE | re.ASCII,
)
"""Every currency sign has been replaced by ¤."""
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "’": "'", "\xa0": " ", "\u202f": " ", "\u2009": " "})
_GROUPED = re.compile(r"[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3}")
"""In thousands, or in lakhs and crores. Each mark has been replaced by _."""
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
"""Its mark may be a decimal mark, or may group thousands."""
_LARGEST_WHOLE = 10**15


class Marks(NamedTuple):
    """A locale's."""

    decimal: str = "."
    group: str = ","


def _decimal_mark(digits: str, marks: Marks, is_money: bool) -> str | None:
    """Which of "." and "," is the decimal mark here: "" if neither is, and None if that is unclear."""
    found = re.findall("[.,]", digits)
    if not found:
        return ""
    last = found[-1]
    if found.count(last) > 1:
        return ""
    if not _EITHER.fullmatch(digits):
        return str(last)
    if last != marks.group:
        return None if is_money and last == "," else str(last)  # $1,000 is hardly one dollar
    # The window itself writes decimals with a point, so where a point groups thousands only money settles it.
    return "" if last == "," or is_money else None


def _plain_digits(digits: str, decimal_mark: str) -> str | None:
    """With a point and no groups, or None if the groups are uneven."""
    whole, _, fraction = digits.partition(decimal_mark) if decimal_mark else (digits, "", "")
    whole = re.sub("[.,' ]", "_", whole)
    if ("_" in whole and not _GROUPED.fullmatch(whole)) or not (fraction == "" or fraction.isdecimal()):
        return None
    return f"{whole.replace('_', '') or 0}.{fraction}"


def _unclear(text: str, digits: str) -> Unclear:
    whole, fraction = re.split("[.,]", digits)
    as_decimal = f"{whole}.{fraction}0"
    return Unclear(
        text,
        f"“{text}” may have a decimal mark or a mark for thousands; type {as_decimal} or {whole}{fraction}",
    )


def _respelt(text: str, unit: str) -> str:
    """With plain signs and spaces, ¤ for any currency, and no other unit at its end."""
    spelt = text.translate(_SPELLINGS)
    if unit and unicodedata.category(unit[-1]) != "Sc":
        spelt = spelt.removesuffix(unit).rstrip()
    return "".join("¤" if unicodedata.category(each) == "Sc" else each for each in spelt)


def currency_of(text: str) -> str:
    """The currency sign that an amount begins with, as "$" or "US$". Empty if there is none."""
    match = _AMOUNT.fullmatch(_respelt(text, ""))
    return text[slice(*match.span("before"))] if match and match["before"] else ""


def read_typed(text: str, marks: Marks, unit: str = "") -> int | float | str:
    """A number, if it plainly is one. Any other text is a formula, or is `Unclear`.

    The amount may end in its `unit`. So "3.5%" is 0.035, but 3.5 where the unit is "%".
    """
    text = text.strip()
    match = _AMOUNT.fullmatch(_respelt(text, unit))
    if not match or match["scale"].lower() not in _POWERS or (match["sign"] and match["inner_sign"]):
        return text
    decimal_mark = _decimal_mark(match["digits"], marks, is_money=bool(match["before"] or match["after"]))
    if decimal_mark is None:
        return _unclear(text, match["digits"])
    digits = _plain_digits(match["digits"], decimal_mark)
    if digits is None:
        return Unclear(text, f"the digits of “{text}” are not in groups of three")
    # Decimal arithmetic keeps 3.5% from becoming 0.035000000000000003.
    value = Decimal(match["sign"] + match["inner_sign"] + digits + (match["exponent"] or ""))
    value = value.scaleb(_POWERS[match["scale"].lower()])
    is_whole = value == value.to_integral_value() and abs(value) < _LARGEST_WHOLE
    is_written_as_float = not match["scale"] and (decimal_mark or match["exponent"])
    return int(value) if is_whole and not is_written_as_float else float(value)

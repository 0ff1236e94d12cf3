"""Numbers as people type them: `$2,000,000`, `2 bn`, `15k`, `3.5%`, `1.234,5`; and ranges of them, such as `400 to 900`."""

import re
import unicodedata
from collections.abc import Iterator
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
_FROM_TO = re.compile(
    r"(?:from )?(?P<low>.+?) to (?P<high>.+?)(?:[,;]? \(?likely (?P<likely>.+?)\)?)?", re.IGNORECASE
)
_BETWEEN_THREE = re.compile(r" ?; ?|, ")
"""A comma with no space after it belongs to a number."""
_THREE_GROUPS = re.compile(r"([1-9]\d\d?),([1-9]\d\d),([1-9]\d\d)", re.ASCII)
"""If they rise, they may be low, likely and high."""
_ENDS_IN_WORD = re.compile(r".*[\dkmn] ([^\W\d_]+)")
_LONGEST_RANGE = 200
_WHERE_RANGES_GO = (
    "a range makes an uncertain amount, which may stand only in a variable, "
    "or in the payoff or probability of a tree's branch; type one number here"
)


class TypedRange(Unclear):
    """Two numbers, or low, likely and high. It is refused wherever no amount is made of it."""

    numbers: tuple[float, ...]
    unit: str
    """A currency or a word, if one was typed."""
    is_percent: bool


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
    text = next(iter(_pieces(text)), text)
    match = _AMOUNT.fullmatch(_respelt(text, ""))
    return text[slice(*match.span("before"))] if match and match["before"] else ""


def read_typed(text: str, marks: Marks, unit: str = "") -> int | float | str:
    """A number, if it plainly is one. Any other text is a formula, a `TypedRange`, or `Unclear`.

    The amount may end in its `unit`. So "3.5%" is 0.035, but 3.5 where the unit is "%".
    """
    text = text.strip()
    groups = _THREE_GROUPS.fullmatch(text)
    if groups and int(groups[1]) <= int(groups[2]) <= int(groups[3]):
        one = text.replace(",", "")
        return Unclear(
            text, f"“{text}” may be one number or three; type {one}, or {', '.join(groups.groups())}"
        )
    return _read_range(text, marks, unit) or _read_number(text, marks, unit)


def _pieces(text: str) -> list[str]:
    """The texts of a range's numbers, in the order low, likely, high. Empty if it has no such shape."""
    if len(text) > _LONGEST_RANGE:
        return []
    text = " ".join(text.split())
    if match := _FROM_TO.fullmatch(text):
        return list(filter(None, match.group("low", "likely", "high")))
    pieces = _BETWEEN_THREE.split(text)
    return pieces if len(pieces) == 3 else []


def _scale_of(text: str, unit: str) -> str:
    match = _AMOUNT.fullmatch(_respelt(text, unit))
    return match["scale"] if match else ""


def _with_last_scale(numbers: list[float], scales: list[str]) -> Iterator[float]:
    """Smaller numbers that have no scale take the last one's, so "2 to 9m" starts at 2m, but "500 to 2k" at 500."""
    for number, scale in zip(numbers, scales, strict=True):
        scaled = _scaled(Decimal(str(number)), scales[-1])
        fits = scales[-1] == "%" or abs(scaled) <= abs(numbers[-1])
        yield scaled if fits and not scale else number


def _read_range(text: str, marks: Marks, unit: str) -> Unclear | None:
    """Where there is no `unit`, a word at its end is taken for one."""
    pieces = _pieces(text)
    if not pieces:
        return None
    word = _ENDS_IN_WORD.fullmatch(pieces[-1])
    typed_unit = word[1] if word and not unit and word[1].lower() not in _POWERS else ""
    unit = unit or typed_unit
    numbers = []
    for piece in pieces:
        reading = _read_number(piece, marks, unit)
        if isinstance(reading, str):
            return reading if isinstance(reading, Unclear) else None
        numbers.append(reading)
    scales = [_scale_of(piece, unit) for piece in pieces]
    typed = TypedRange(text, _WHERE_RANGES_GO)
    typed.numbers = tuple(_with_last_scale(numbers, scales))
    typed.unit = currency_of(pieces[0]) or currency_of(pieces[-1]) or typed_unit
    typed.is_percent = scales[-1] == "%"
    return typed


def _scaled(value: Decimal, scale: str) -> int | float:
    """Decimal arithmetic keeps 3.5% from becoming 0.035000000000000003."""
    value = value.scaleb(_POWERS[scale.lower()])
    return int(value) if value == value.to_integral_value() and abs(value) < _LARGEST_WHOLE else float(value)


def _read_number(text: str, marks: Marks, unit: str) -> int | float | str:
    match = _AMOUNT.fullmatch(_respelt(text, unit))
    if not match or match["scale"].lower() not in _POWERS or (match["sign"] and match["inner_sign"]):
        return text
    decimal_mark = _decimal_mark(match["digits"], marks, is_money=bool(match["before"] or match["after"]))
    if decimal_mark is None:
        return _unclear(text, match["digits"])
    digits = _plain_digits(match["digits"], decimal_mark)
    if digits is None:
        hint = "; for a range, type 400 to 900, or 400, 520, 900 with its spaces" if "," in text else ""
        return Unclear(text, f"the digits of “{text}” are not in groups of three{hint}")
    value = Decimal(match["sign"] + match["inner_sign"] + digits + (match["exponent"] or ""))
    is_written_as_float = not match["scale"] and (decimal_mark or match["exponent"])
    return float(value) if is_written_as_float else _scaled(value, match["scale"])

"""The parts of a SilverDecisions file, and the numbers that are saved in it."""

import json
import math
import re
from fractions import Fraction
from typing import Any

from sodesk.scenario.faults import Fault, quote

_ESCAPED_SURROGATES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
"""Group 1 is a backslash or a whole pair. JSON also allows half a character, which no file of ours could hold."""
_RATIO = re.compile(r"([-+]?)(?:(\d{1,30}) (?=\d+/))?(\d{1,30})[/:](\d{1,30})", re.ASCII)
_REPEATING_DECIMAL = re.compile(r"([-+]?)(\d{0,30})\.(\d{0,30})(?:\((\d{1,30})\)|'(\d{1,30})')", re.ASCII)


def load(text: str) -> Any:
    try:
        return json.loads(_ESCAPED_SURROGATES.sub(lambda match: match[1] or "?", text))
    except RecursionError:
        raise Fault((), "this is not valid JSON: it is nested too deeply") from None
    except ValueError as error:
        raise Fault((), f"this is not valid JSON: {error}") from None


def part(holder: object, key: str, kind: type) -> Any:
    """What an object holds under a key, which must be of that kind. It is empty if it is not there."""
    if not isinstance(holder, dict):
        raise Fault((), f"this is not a SilverDecisions file: {quote(holder)} stands where an object belongs")
    value = holder.get(key)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise Fault((), f"this is not a SilverDecisions file: its {key} is {quote(value)}")
    return value


def one_line(text: object) -> str:
    return "" if text is None else " ".join(str(text).split())


def fraction(text: str) -> Fraction | None:
    """A fraction as Fraction.js reads it: 7/10, 7:10, 1 1/2, or 0.1(6) for 0.1666..."""
    if match := _RATIO.fullmatch(text):
        sign, whole, numerator, denominator = match.groups()
        if int(denominator) == 0:
            return None
        size = int(whole or 0) + Fraction(int(numerator), int(denominator))
    elif match := _REPEATING_DECIMAL.fullmatch(text):
        sign, whole, decimals, bracketed, quoted = match.groups()
        period = bracketed or quoted
        tail = Fraction(int(period), 10 ** len(period) - 1)
        size = int(whole or 0) + (int(decimals or 0) + tail) / 10 ** len(decimals)
    else:
        return None
    return -size if sign == "-" else size


def saved_number(saved: Any) -> float | None:
    """A result that the file holds: a number, a fraction in a string, or a Fraction object of math.js."""
    try:
        if isinstance(saved, dict):
            value = float(saved.get("s", 1)) * float(saved["n"]) / float(saved["d"])
        else:
            value = float(fraction(str(saved)) or saved)
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return None
    return None if math.isnan(value) else value

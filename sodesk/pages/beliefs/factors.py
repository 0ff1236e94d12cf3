"""Bayes factors and p-values as texts."""

import math
import sys

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.numerals import Numeral

MODERATE = math.log(3)
STRONG = math.log(10)
_OVERWHELMING = math.log(100)
"""The usual grades of a Bayes factor, as logarithms."""
_ROUNDING = 1e-9
"""In the logarithm of a factor that is exactly on a grade."""
LARGEST_PLAIN = math.log(1e6)
_LARGEST_FLOAT = math.log(sys.float_info.max)
_LARGEST_LOG = 700
"""Of a factor that is still a float, as its reciprocal is."""
_SMALLEST_P = 1e-4


def grade(log_factor: float) -> str:
    """How strong the evidence is, whichever way it points."""
    size = abs(log_factor) + _ROUNDING
    if size >= _OVERWHELMING:
        return "very strong"
    if size >= STRONG:
        return "strong"
    return "moderate" if size >= MODERATE else "weak"


def times_text(log_factor: float) -> str:
    """The factor, or its reciprocal if that is larger: "1.08", "1,550" or "over a million"."""
    size = abs(log_factor)
    return "over a million" if size > LARGEST_PLAIN else words.precise(math.exp(size), 3)


def factor_text(log_factor: float) -> str:
    """As "1,550" or "1/6.26"."""
    factor = math.exp(log_factor) if log_factor < _LARGEST_FLOAT else math.inf
    if log_factor < -LARGEST_PLAIN:
        return Numeral("under 1/1,000,000", factor)
    times = times_text(log_factor)
    return Numeral(times if log_factor >= 0 or times == "1" else f"1/{times}", factor)


def factor_figure(name: str, log_factor: float) -> dict[str, float]:
    """For a page's figures. It is empty if the factor is beyond a float."""
    return {name: math.exp(log_factor)} if abs(log_factor) < _LARGEST_LOG else {}


def p_text(p: Estimate) -> str:
    if p.value < _SMALLEST_P and not p.sampled:
        return f"under {words.precise(_SMALLEST_P)}"
    if p.value < p.error:
        return f"under {words.precise(p.value + p.error, 1)}"
    text = words.precise(p.value, 2)
    return f"{text} ± {words.precise(p.error, 1)}" if p.sampled else text

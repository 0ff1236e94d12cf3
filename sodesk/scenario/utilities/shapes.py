"""Reading and writing the formulas of the usual utility curves."""

import re
from typing import NamedTuple

from sodesk.scenario import models

LINEAR = "Linear"
LOGARITHMIC = "Logarithmic"
EXPONENTIAL = "Exponential"
POINTS = "Points"
FORMULA = "Formula"
SHAPES = (LINEAR, LOGARITHMIC, EXPONENTIAL, POINTS, FORMULA)

_NUMBER = r"\d+(?:\.\d*)?(?:e[-+]?\d+)?"
_PLUS_NUMBER = rf"( [-+] {_NUMBER})?"
_EXPONENTIAL = r"\(?(.+?)\)? \* \(1 - exp\(-x / \(?\1\)?\)\)"
"""Its group is the risk tolerance."""
_PATTERNS = {LINEAR: "x", LOGARITHMIC: rf"log\(x{_PLUS_NUMBER}\)", EXPONENTIAL: _EXPONENTIAL}


class Offset(NamedTuple):
    """A formula as a constant that is added to the rest, which stands either before it or after it."""

    before: str
    constant: float
    after: str

    @property
    def formula(self) -> str:
        if not self.before:
            return f"{self.constant:.12g}{self.after}"
        if not self.constant:
            return self.before
        return f"{self.before} {'+' if self.constant > 0 else '-'} {abs(self.constant):.12g}"


def _is_bracketed(formula: str) -> bool:
    """Whether it is one bracket or one if(...), perhaps plus a number."""
    if re.fullmatch(rf"\(.*\){_PLUS_NUMBER}", formula) and formula.count("(") == 1:
        return True
    return re.fullmatch(rf"if\([^()]*\){_PLUS_NUMBER}", formula) is not None


def offset_of(formula: str) -> Offset:
    """The constant is 0 if the formula neither begins nor ends with one."""
    if re.search("[<>=]", formula):
        if not _is_bracketed(formula):  # a comparison would swallow what is added
            formula = f"({formula})"
    elif leading := re.fullmatch(rf"\s*(-?{_NUMBER})(\s*[-+].*|\s*)", formula):
        return Offset("", float(leading[1]), leading[2])
    if trailing := re.fullmatch(rf"(.*[\w)]) ([-+]) ({_NUMBER})", formula):
        return Offset(trailing[1], float(trailing[2] + trailing[3]), "")
    return Offset(formula, 0.0, "")


def shape_of(curve: models.Curve | None) -> str:
    """One of `SHAPES`. Adding a constant does not change it."""
    if isinstance(curve, tuple):
        return POINTS
    offset = offset_of(str(curve))
    rest = offset.before or offset.after.strip().removeprefix("+").strip()
    return next((shape for shape, pattern in _PATTERNS.items() if re.fullmatch(pattern, rest)), FORMULA)


def exponential(tolerance: models.Number) -> str:
    """Scaled so that a small amount is worth about itself. A negative tolerance seeks risk."""
    text = str(tolerance) if re.fullmatch(r"[\w.]+", str(tolerance)) else f"({tolerance})"
    return f"{text} * (1 - exp(-x / {text}))"


def tolerance_of(curve: models.Curve | None) -> str:
    """The risk tolerance of an `exponential`, as it is written. Empty for any other curve."""
    match = re.search(_EXPONENTIAL, str(curve))
    return match[1] if match else ""

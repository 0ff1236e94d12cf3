"""A number's text that remembers the number, so that a table can be shown rounded and exported whole."""

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Self

from sodesk.core.numbers import Estimate, Floats

_NO_PARTS: Mapping[str, float] = MappingProxyType({})


class Numeral(str):
    """The functions of `words` and `units` return these. Whatever is joined to one is a plain text again."""

    value: float
    """Unrounded. It is NaN for a text that has only parts, as an interval has."""
    parts: Mapping[str, float]
    """Further numbers in the text, by name: "error", "low" and "high"."""
    unit: str
    is_percent: bool
    """The numbers are shares of 1, which the text gives as percentages."""

    def __new__(
        cls,
        text: str,
        value: float = math.nan,
        parts: Mapping[str, float] = _NO_PARTS,
        *,
        unit: str = "",
        is_percent: bool = False,
    ) -> Self:
        numeral = super().__new__(cls, text)
        numeral.value = float(value)
        numeral.parts = dict(parts)
        numeral.unit = unit
        numeral.is_percent = is_percent
        return numeral

    @classmethod
    def of_estimate(cls, text: str, estimate: Estimate, *, unit: str = "", is_percent: bool = False) -> Self:
        """It keeps an error that comes of sampling, or that the text shows."""
        parts = {"error": estimate.error} if estimate.sampled or "±" in text else {}
        return cls(text, estimate.value, parts, unit=unit, is_percent=is_percent)

    @classmethod
    def of_interval(
        cls, text: str, ends: Floats, centre: float = math.nan, *, unit: str = "", is_percent: bool = False
    ) -> Self:
        parts = {"low": float(ends[0]), "high": float(ends[1])}
        return cls(text, centre, parts, unit=unit, is_percent=is_percent)

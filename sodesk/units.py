"""Amounts in their unit: "$4.63 bn", "-€22.50", "12 days", "3.5%"."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Floats
from sodesk.numerals import Numeral

_SCALES = ((1e12, "tn"), (1e9, "bn"), (1e6, "m"))
_LARGEST_SCALED = 1e15
"""From here on a number has an exponent."""
_MOST_SCALED_DECIMALS = 4
"""Amounts that need more to be told apart are written in full."""
_GIVEN_DIGITS = 12
"""More than anyone types, and fewer than would show the rounding of a formula."""
_NEARLY_CENTS = re.compile(r"-?[\d,]+\.\d(\d0)?")
_SIGN_BEFORE_CURRENCY = re.compile(r"[-−+](?=[A-Z]{0,3}[$¢-¥₠-₿])")
_SPACE_BEFORE_SCALE = re.compile(r"(?<=\d) (?=(m|bn|tn)\b)")
_SPACED_ERROR = " ± "
_ROUNDS_UP = 0.9995
"""With three digits, this share of a million is written as one."""


def scale_of(size: float) -> tuple[float, str]:
    """What to divide an amount of this size by, and the word for that."""
    if size < _LARGEST_SCALED:
        for scale, word in _SCALES:
            if size >= _ROUNDS_UP * scale:
                return scale, word
    return 1.0, ""


def amounts_unbroken(text: str) -> str:
    """For a text that wraps. Broken after its minus or before its scale, "-$4 bn" would read as another amount."""
    text = _SPACE_BEFORE_SCALE.sub("\N{NO-BREAK SPACE}", text)
    text = text.replace(_SPACED_ERROR, _SPACED_ERROR.replace(" ", "\N{NO-BREAK SPACE}"))
    return _SIGN_BEFORE_CURRENCY.sub("\\g<0>\N{WORD JOINER}", text)


def _decimals(text: str) -> int:
    return len(text.partition(".")[2])


@dataclass(frozen=True)
class Unit:
    """A user's name for what values are counted in. With no name, amounts are still scaled."""

    name: str = ""
    error: float = 0.0
    """What sampling may have left in the amounts. Each then has only the digits that this supports, or its ±.

    A sure amount that stands among them is written as ever.
    """

    def within(self, error: float) -> "Unit":
        return replace(self, error=error) if error != self.error else self

    @property
    def is_money(self) -> bool:
        """It ends in a currency sign, as "$" and "US$" do, and so stands before the number."""
        return bool(self.name) and unicodedata.category(self.name[-1]) == "Sc"

    @property
    def is_word(self) -> bool:
        """As "days" is. It is too long to repeat where a title or a heading can say it once."""
        return bool(self.name) and not self.is_money and self.name != "%"

    @property
    def brief(self) -> "Unit":
        """For amounts under a title that names a unit which is a word."""
        return replace(self, name="") if self.is_word else self

    def around(self, digits: str, scale_word: str = "") -> str:
        """A number's text, with its sign, its scale and the unit each in its place."""
        if digits == "–":
            return digits
        if scale_word == "m" and self.name and not self.is_money:
            scale_word = "million"  # "2 m days" would read as metres
        sign = digits[0] if digits[0] in "+-" else ""
        amount = f"{digits.removeprefix(sign)} {scale_word}".rstrip()
        if self.is_money:
            return f"{sign}{self.name}{amount}"
        return f"{sign}{amount}%" if self.name == "%" else f"{sign}{amount} {self.name}".rstrip()

    def _with_cents(self, digits: str, value: float) -> str:
        """Money has two decimals where it would have one, or a third that is 0."""
        return words.fixed(value, 2) if self.is_money and _NEARLY_CENTS.fullmatch(digits) else digits

    def numeral(self, text: str, value: float) -> str:
        return Numeral(text, value, unit=self.name)

    def number(self, value: float) -> str:
        """With the digits of `words.number`."""
        if self.error and not words.is_short(value):
            return self._sampled_number(value)
        scale, word = scale_of(abs(value))
        digits = words.number(value / scale)
        return self.numeral(self.around(digits if word else self._with_cents(digits, value), word), value)

    def given(self, value: float) -> str:
        """An input, such as a start or a threshold, with all the digits that it was typed with."""
        scale, word = scale_of(abs(value))
        digits = words.precise(value / scale, _GIVEN_DIGITS)
        if word and _decimals(digits) <= _MOST_SCALED_DECIMALS:
            return self.numeral(self.around(digits, word), value)
        return self.numeral(self.around(self._with_cents(words.precise(value, _GIVEN_DIGITS), value)), value)

    def threshold(self, value: float) -> str:
        """As it is `given`, unless it has more digits than anyone types, as those of a cusp have."""
        is_typed = float(f"{value:.{_GIVEN_DIGITS}g}") == value
        return self.given(value) if is_typed else self.number(value)

    def signed(self, value: float) -> str:
        """A gain has its plus."""
        return self.numeral(f"+{self.number(value)}", value) if value > 0 else self.number(value)

    def numbers(self, values: Sequence[float] | Floats, *, exact: bool = False) -> list[str]:
        """With the digits that tell them apart, as in `words.numbers`. One far below the largest keeps its own scale."""
        amounts = np.asarray(values, dtype=float)
        if self.error:
            return self._sampled_numbers(amounts.tolist())
        scales = [scale_of(abs(amount)) for amount in amounts.tolist()]
        texts = [
            self.around(self._with_cents(digits, amount))
            for digits, amount in zip(words.numbers(amounts, exact=exact), amounts.tolist(), strict=True)
        ]
        for scale, word in set(scales) - {(1.0, "")}:
            members = [i for i, each in enumerate(scales) if each[0] == scale]
            scaled = words.numbers(amounts[members] / scale, exact=exact)
            if max(map(_decimals, scaled)) <= _MOST_SCALED_DECIMALS:
                for i, digits in zip(members, scaled, strict=True):
                    texts[i] = self.around(digits, word)
        return list(map(self.numeral, texts, amounts))

    def _sampled_number(self, value: float) -> str:
        """Rounded at the last digit that the `error` supports or, if that would leave fewer than three, with its ±."""
        estimate = Estimate(value, self.error, sampled=True)
        decimals = words.decimals_within(self.error)
        if self.is_money and decimals == 1:  # it would be written with cents
            decimals = 0
        if decimals < words.decimals_at(value):
            return self.figure(estimate)
        shown = round(value, decimals) if decimals <= 0 else value
        return Numeral.of_estimate(self.within(0).number(shown), estimate, unit=self.name)

    def _sampled_numbers(self, amounts: list[float]) -> list[str]:
        """If some would read alike, each has its ±, which shows whether they can be told apart."""
        texts = list(map(self.number, amounts))
        if len(set(texts)) == len(set(amounts)):
            return texts
        return [
            self.given(each)
            if words.is_short(each)
            else self.figure(Estimate(each, self.error, sampled=True))
            for each in amounts
        ]

    def figure(self, estimate: Estimate) -> str:
        """With its ± where `words.figure` gives one."""
        return Numeral.of_estimate(self._figure_text(estimate), estimate, unit=self.name)

    def _figure_text(self, estimate: Estimate) -> str:
        scale, word = scale_of(max(abs(estimate.value), estimate.error))
        text = words.figure(estimate * (1 / scale))
        if text.startswith("about"):
            return text
        digits, has_error, error = text.partition(" ± ")
        if not has_error:
            return self.within(0).number(estimate.value)
        if self.is_money and not word and _decimals(error) == 1:
            digits = words.fixed(estimate.value, 2) if digits != "0" else digits
            error += "0"
        return self.around(f"{digits} ± {error}", word)

    def _end_of_span(self, end: float, width: float) -> str:
        """With two digits of its own, as far as any `error` supports them and they matter beside the width."""
        of_width = words.decimals_at(width, 2)
        own = min(words.decimals_at(end, 2), words.decimals_at(width, 4), words.decimals_within(self.error))
        return self.given(round(end, max(of_width, own)) or 0.0)

    def span(self, ends: Floats) -> str:
        """An interval, with two digits of its width. An end that is below the other's scale keeps its own."""
        if ends[0] < ends[1] and scale_of(abs(ends[0])) != scale_of(abs(ends[1])):
            low, high = (self._end_of_span(end, float(ends[1] - ends[0])) for end in ends.tolist())
            return Numeral.of_interval(f"{low} to {high}", ends, unit=self.name)
        if self.error and ends[0] < ends[1]:  # the ends of a sample are less sure than its mean
            rounded = ends.round(words.decimals_at(float(ends[1] - ends[0]), 2))
            return Numeral.of_interval(self.within(0).span(rounded), ends, unit=self.name)
        scale, word = scale_of(float(np.abs(ends).max()))
        low, high = words.span(ends / scale).split(" to ")
        if _decimals(high) > _MOST_SCALED_DECIMALS and word:
            word = ""
            low, high = words.span(ends).split(" to ")
        if not word:
            low = self._with_cents(low, float(ends[0]))
            high = self._with_cents(high, float(ends[1]))
        text = f"{low if self.is_word else self.around(low, word)} to {self.around(high, word)}"
        return Numeral.of_interval(text, ends, unit=self.name)

    def titled(self, title: str) -> str:
        """For an axis or a column."""
        return f"{title} ({self.name})" if self.name else title


NO_UNIT = Unit()

"""Finding the numbers that a step spells out, and that a student's own data would make false."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from sodesk.core.numbers import Estimate
from sodesk.pages.page import Page
from sodesk.scenario.lessons.quotes import QUOTE
from sodesk.scenario.models import LessonStep

_NUMBER = re.compile(
    r"(?<![\w“.,])(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?+)(?P<scale>%|k\b| ?(?:m|bn)\b)?(?![\w”])"
)
_EXPONENTS = {"": 0, "%": -2, "k": 3, "m": 6, "bn": 9}
_FEWEST_DIGITS = 2
"""A number with fewer significant digits is too often a figure's rounding by chance."""


class Spelt(NamedTuple):
    key: str
    """Of the step."""
    text: str
    number: Decimal

    def is_rounding_of(self, figure: float) -> bool:
        _, digits, exponent = self.number.as_tuple()
        is_near = abs(abs(figure) - float(self.number)) <= 10.0 ** int(exponent) / 2
        return is_near and len(digits) >= _FEWEST_DIGITS


def _spelt(step: LessonStep) -> Iterator[Spelt]:
    """In what a student's sheet states: the question, or else the text. A choice states nothing."""
    key = "question" if step.question else "text"
    for found in _NUMBER.finditer(QUOTE.sub("", getattr(step, key))):
        exponent = _EXPONENTS[(found["scale"] or "").strip()]
        yield Spelt(key, found[0], Decimal(found["digits"].replace(",", "")).scaleb(exponent))


def _values(page: Page) -> dict[str, float]:
    return {
        name: each.value if isinstance(each, Estimate) else each for name, each in page.all_figures.items()
    }


def first_false(step: LessonStep, drawn: Collection[float], page: Page, others: list[Page]) -> Spelt | None:
    """`drawn` are the lesson's numbers that students get others for, `page` is the lesson's, and `others` are students'."""
    theirs = list(map(_values, others))
    figures = _values(page)
    for spelt in _spelt(step):
        names = [name for name, value in figures.items() if spelt.is_rounding_of(value)]
        holds = [all(name in each and spelt.is_rounding_of(each[name]) for each in theirs) for name in names]
        if float(spelt.number) in drawn or (names and not any(holds)):
            return spelt
    return None

"""The answers that follow a step's data: a figure of its page, or the choice whose condition holds there."""

import math
import re
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.pages.lessons.texts import figure_text
from sodesk.pages.page import Page
from sodesk.scenario.faults import Fault
from sodesk.scenario.lessons.quotes import QUOTE, figure_of, is_percent
from sodesk.scenario.models import LessonStep
from sodesk.scenario.variables.formulas import Variables

DIGITS_WANTED = 2
"""With no tolerance given, an answer must be as near as rounding to so many significant digits would leave it."""
_SLACK = 1e-9
"""Of the figure, so that an answer which is off by just the tolerance is right."""
_PROBABILITY = re.compile(r"the (\S+ ){0,2}(probability|chance|share) |the (lower|upper) 95% limit for “")
"""How the name of a figure begins if it cannot leave 0 to 1, as a difference or a ratio can."""
_FULL_ROUNDING = 0.005
"""Of a probability of 1: that of 0.99, since 0.96 is no rounding of it."""


class AskedFigure(NamedTuple):
    value: float
    tolerance: float
    """In the figure's own units, so a percentage point is 0.01. It includes the figure's own error."""
    text: str
    is_percent: bool
    is_probability: bool

    @property
    def low(self) -> float:
        low = self.value - self.tolerance
        return max(low, 0.0) if self.is_probability else low

    @property
    def high(self) -> float:
        high = self.value + self.tolerance
        return min(high, 1.0) if self.is_probability else high

    @property
    def range_text(self) -> str:
        ends = np.array([self.low, self.high])
        if not self.tolerance:
            return "nothing else"
        return words.rate_span(ends) if self.is_percent else words.span(ends)

    def right_ranges(self) -> list[tuple[float, float]]:
        """Of the number that is typed. For 86%, both 86 and 0.86 are right."""
        slack = _SLACK * abs(self.value)
        scales = (1, 100) if self.is_percent else (1,)
        return [(scale * (self.low - slack), scale * (self.high + slack)) for scale in scales]

    def accepts(self, number: float) -> bool:
        return any(low <= number <= high for low, high in self.right_ranges())


def _estimate(page: Page, name: str) -> Estimate:
    figure = page.all_figures.get(name)
    if figure is None:
        raise Fault((), f"the page has no figure “{name}” just now, so the question has no answer")
    estimate = figure if isinstance(figure, Estimate) else Estimate(float(figure))
    if not math.isfinite(estimate.value):
        raise Fault((), f"“{name}” is not finite just now, so the question has no answer")
    return estimate


def _rounding_of(value: float) -> float:
    """Half a unit in the last digit that is wanted."""
    if value == 0:
        return 0.0
    return 10.0 ** (math.floor(math.log10(abs(value))) - DIGITS_WANTED + 1) / 2


def asked_figure(step: LessonStep, page: Page) -> AskedFigure | None:
    """None if the step asks for no figure. Raises Fault if the page lacks it."""
    quote = QUOTE.fullmatch(step.figure)
    if quote is None:
        return None
    name = figure_of(quote)
    estimate = _estimate(page, name)
    is_probability = bool(_PROBABILITY.match(name)) and 0 <= estimate.value <= 1 + _SLACK
    rounding = _rounding_of(estimate.value)
    if is_probability:
        rounding = min(rounding, _FULL_ROUNDING)
    tolerance = rounding if step.tolerance is None else step.tolerance
    as_percent = is_percent(step.figure)
    text = figure_text(estimate, page, as_percent)
    return AskedFigure(estimate.value, tolerance + estimate.error, text, as_percent, is_probability)


def precision_wanted(step: LessonStep) -> str:
    """For the student. It tells nothing of the answer."""
    kind = "A percentage" if is_percent(step.figure) else "A number"
    if step.tolerance is None:
        return f"{kind}, to at least {DIGITS_WANTED} significant digits"
    if step.tolerance == 0:
        return f"{kind}, exactly"
    if is_percent(step.figure):
        return f"{kind}, to within {words.precise(100 * step.tolerance)} points"
    return f"{kind}, to within {words.precise(step.tolerance)}"


def _holds(condition: str, page: Page) -> bool:
    formula = QUOTE.sub(lambda quote: f"({float(_estimate(page, figure_of(quote)).value)!r})", condition)
    return bool(Variables({}).number(formula, ()))


def right_choice(step: LessonStep, page: Page | None) -> int | None:
    """The position of the first choice whose condition holds, or else of `answer`, or else of the only one with no condition.

    Raises Fault if that cannot be told.
    """
    for position, choice in enumerate(step.choices):
        if choice in step.answer_if:
            if page is None:
                return None
            if _holds(step.answer_if[choice], page):
                return position
    if step.answer_if and step.answer is None:
        others = [position for position, choice in enumerate(step.choices) if choice not in step.answer_if]
        if len(others) == 1:
            return others[0]
        raise Fault((), "no choice’s condition holds just now, and no answer is marked for that case")
    return None if step.answer is None else step.choices.index(step.answer)

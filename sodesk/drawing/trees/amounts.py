"""How the payoffs and the values of a drawn tree are written."""

import math
from collections.abc import Callable
from typing import NamedTuple

from sodesk.core.numbers import decimals_at
from sodesk.units import NO_UNIT, Unit, scale_of

UTILITY_MARK = "u = "
"""Before an expected utility that stands where amounts do."""


class Amounts(NamedTuple):
    unit: Unit = NO_UNIT
    equivalent: Callable[[float], float | None] | None = None
    """Where the nodes' values are expected utilities: the certainty equivalent of one, if it has one."""
    digits: int = 0
    """Significant digits, where the usual ones would not tell the best option from the next."""

    def amount_of(self, value: float) -> float | None:
        """A node's value in the unit, if there is such an amount."""
        if math.isnan(value):
            return None
        return self.equivalent(value) if self.equivalent else value

    def error_of(self, value: float, error: float) -> float:
        """That in the amount, given that in a node's value."""
        if not (error and self.equivalent):
            return error
        ends = [
            each for each in map(self.equivalent, (value - error, value, value + error)) if each is not None
        ]
        return max((abs(end - ends[len(ends) // 2]) for end in ends), default=0.0)

    def text(self, value: float, error: float = 0.0) -> str:
        """Of a node's value, with no digit that an `error` of sampling leaves in doubt."""
        if math.isnan(value):
            return "–"
        amount = self.amount_of(value)
        if amount is None:
            return UTILITY_MARK + NO_UNIT.within(error).number(value)
        if error or not self.digits:
            return self.unit.within(self.error_of(value, error)).number(amount)
        scale, _ = scale_of(abs(amount))
        return self.unit.given(
            scale * round(amount / scale, max(decimals_at(amount / scale, self.digits), 0))
        )


PLAIN = Amounts()

"""How the payoffs and the values of a drawn tree are written."""

import math
from collections.abc import Callable
from typing import NamedTuple

from sodesk import words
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

    def text(self, value: float) -> str:
        """Of a node's value."""
        if math.isnan(value):
            return "–"
        amount = self.amount_of(value)
        if amount is None:
            return UTILITY_MARK + words.number(value)
        if not self.digits:
            return self.unit.number(amount)
        scale, _ = scale_of(abs(amount))
        return self.unit.given(
            scale * round(amount / scale, max(decimals_at(amount / scale, self.digits), 0))
        )


PLAIN = Amounts()

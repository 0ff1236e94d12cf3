"""A utility's attitude to risk, as one toss-up shows it."""

from typing import NamedTuple

import numpy as np

from sodesk.core.utilities.utility import Standing, Utility

_NEUTRAL_PREMIUM = 1e-6
"""A risk premium below this share of the stakes counts as none."""


class TossUp(NamedTuple):
    """Two positions, each with probability 1/2."""

    low: float
    high: float
    certainty_equivalent: float

    @property
    def risk_premium(self) -> float:
        """The mean position less the certainty equivalent: positive if the utility avoids risk."""
        premium = (self.low + self.high) / 2 - self.certainty_equivalent
        return 0.0 if abs(premium) < _NEUTRAL_PREMIUM * (self.high - self.low) else premium


def toss_up_within(utility: Utility, standing: Standing, low: float, high: float) -> TossUp | None:
    """Between the points a quarter and three quarters along a range. None if it has no one certainty equivalent."""
    first = 0.75 * low + 0.25 * high
    second = 0.25 * low + 0.75 * high
    expected = float(utility(np.array([first, second]), np.zeros(2, bool)).mean())
    equivalent = utility.certainty_equivalent(expected, standing, first, second)
    return None if equivalent is None else TossUp(first, second, equivalent)

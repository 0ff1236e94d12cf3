"""A utility's attitude to risk, as one toss-up shows it."""

from typing import NamedTuple

import numpy as np

from sodesk.core.utilities.utility import Standing, Utility

_NEUTRAL_PREMIUM = 1e-6
"""A risk premium below this share of the stakes counts as none."""
_PLAIN_BEND = 0.1
"""A second difference of this share of the rise is plain to the eye."""
_POWERS_TRIED = 14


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


def reach_of_bend(utility: Utility, least: float) -> float:
    """The first r of least × 10^k at which |u(r) + u(-r) - 2 u(0)| is a plain share of |u(r) - u(-r)|, or else `least`."""
    reaches = least * 10.0 ** np.arange(_POWERS_TRIED)
    positions = np.outer([-1, 0, 1], reaches).ravel()
    with np.errstate(all="ignore"):
        below, middle, above = utility(positions, np.zeros(positions.size, bool)).reshape(3, -1)
        is_bent = np.abs(below + above - 2 * middle) > _PLAIN_BEND * np.abs(above - below)
    return float(reaches[is_bent.argmax()])


def toss_up_within(utility: Utility, standing: Standing, low: float, high: float) -> TossUp | None:
    """Between the points a quarter and three quarters along a range. None if it has no one certainty equivalent."""
    first = 0.75 * low + 0.25 * high
    second = 0.25 * low + 0.75 * high
    expected = float(utility(np.array([first, second]), np.zeros(2, bool)).mean())
    equivalent = utility.certainty_equivalent(expected, standing, first, second)
    return None if equivalent is None else TossUp(first, second, equivalent)

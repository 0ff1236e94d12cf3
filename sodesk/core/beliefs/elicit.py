"""A prior from what someone says: "between 0.2 and 0.5, 90% sure"."""

from collections.abc import Callable

import numpy as np
import scipy

_TAIL_TOLERANCE = 1e-3
"""As a share of a tail's probability. A fit that is further out has run into the limits on the weights."""


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    if rising(low) > 0 or rising(high) < 0:
        return low if rising(low) > 0 else high
    return float(scipy.optimize.brentq(rising, low, high, xtol=1e-12))


def beta_between(low: float, high: float, sure: float) -> tuple[float, float]:
    """The beta weights that put this much mass in the range, and half of the rest on each side.

    A range that starts at 0 has no lower tail: its first weight is 1. One that ends at 1 is the mirror.
    Raises ValueError if the range is too narrow for weights within the limits.
    """
    if low == 0:
        return 1.0, float(np.log1p(-sure) / np.log1p(-high))
    if high == 1:
        return float(np.log1p(-sure) / np.log(low)), 1.0
    tail = (1 - sure) / 2

    def weights(log_total: float) -> tuple[float, float]:
        total = np.exp(log_total)
        beta, expit = scipy.special.betainc, scipy.special.expit
        logit = _root(lambda t: float(tail - beta(total * expit(t), total * expit(-t), low)), -30, 30)
        return float(total * expit(logit)), float(total * expit(-logit))

    def upper_excess(log_total: float) -> float:
        return float(scipy.special.betainc(*weights(log_total), high) - (1 - tail))

    a, b = weights(_root(upper_excess, -12, 27))
    tails = np.array([scipy.special.betainc(a, b, low), scipy.special.betaincc(a, b, high)])
    if np.abs(tails - tail).max() > _TAIL_TOLERANCE * tail:
        raise ValueError(
            "no prior within the limits is that sure of so narrow a range; make the probability known"
        )
    return a, b

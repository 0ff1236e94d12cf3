"""The buying price: the most that can be paid for something without being worse off."""

from collections.abc import Callable
from functools import cache

import scipy

from sodesk.core import limits

_GROWTH = 2.0
"""Of the first step by which a price that is still worth paying is raised. Each later step is twice as steep."""
_MOST_ITERATIONS = 1000
"""Of Brent's method, which halves its bracket where the surplus jumps, as it does at a catastrophe."""


def buying_price(
    surplus: Callable[[float], float], guess: float, resolution: float, precision: float
) -> float | None:
    """The price at which `surplus` turns negative.

    `surplus(price)` is E[u(total - price) with the purchase] - E[u(total) without it], and is positive at 0.
    The search starts at `guess`, which is above 0, and rises until the purchase no longer pays, so a poor guess
    costs only time. The answer holds to `resolution` plus `precision` times itself.

    Returns None if the purchase pays at every price, which needs a utility that does not rise.
    """
    surplus = cache(surplus)
    low = 0.0
    high = guess
    growth = _GROWTH
    while surplus(high) > 0:
        if high > limits.MAGNITUDE:
            return None
        low = high
        high *= growth
        growth *= 2
    return float(
        scipy.optimize.brentq(surplus, low, high, xtol=resolution, rtol=precision, maxiter=_MOST_ITERATIONS)
    )

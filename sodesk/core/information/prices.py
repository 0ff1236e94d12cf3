"""From gains in expected utility to sums of money: buying prices and equivalent gifts, by root finding."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.numbers import ROUNDOFF, Estimate, Floats

_GROWTH = 2.0
"""The factor of the first step by which a price that is still worth paying is raised. It doubles at each step."""
_MOST_ITERATIONS = 1000
"""Of Brent's method, which halves its bracket where the surplus jumps, as it does at a catastrophe."""
_PRECISION = 1e-12
"""Relative, of a price whose gain is exact: a little above what rounding leaves of a difference of utilities."""
_DIGITS = 11
"""The significant digits that such a price keeps, so that a round price comes out round."""
_SLOPE_MARGIN = 1.5
"""A price's relative error is at most this many times its gain's, unless the utility bends very sharply there."""
_SEARCH_SHARE = 0.25
"""The search for a price stops at this share of the error that the gain has anyway."""
_GIFT_PRECISION = 1e-6
"""Relative, of a sum that is shown to three or four digits."""


def buying_price(
    surplus: Callable[[float], float], guess: float, resolution: float, precision: float
) -> float | None:
    """The most that can be paid for something without being worse off: the price at which `surplus` turns negative.

    `surplus(price)` is E[u(total - price) with the purchase] - E[u(total) without it], and is positive at 0.
    The search starts at `guess`, which is above 0, and rises until the purchase no longer pays, so a poor guess
    costs only time. Brent's method then closes in, to `resolution` plus `precision` times the price.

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


def price_of_gain(
    gain: Estimate, surplus: Callable[[float], float], totals: Floats, utilities: Floats
) -> Estimate | None:
    """The `buying_price`, with its error, of something that adds `gain` to the expected utility when it is free.

    `totals` and `utilities` are those of the problem's ends, by end. The ratio of their ranges gives the first
    guess, and the smallest gap between two totals gives the resolution.
    """
    totals = np.unique(totals)
    money_per_utility = float(np.ptp(totals) / (np.ptp(utilities) or 1)) or 1.0
    if gain.value <= 0:
        return replace(gain, value=0.0, error=gain.error * money_per_utility)

    rounding = _PRECISION * gain.value

    def clear_surplus(price: float) -> float:
        """Where the utility is level, a surplus of exactly 0 must count as none. Any other that is well within the
        gain's own error ends the search."""
        if not price:
            return gain.value
        found = surplus(price)
        if rounding < abs(found) <= _SEARCH_SHARE * min(gain.error, gain.value):
            return 0.0
        return found - rounding

    guess = gain.value * money_per_utility
    relative_error = gain.error / gain.value
    resolution = _PRECISION * np.diff(totals).min(initial=guess)
    resolution = max(resolution, ROUNDOFF * np.abs(totals).min())  # a smaller payment changes no total
    price = buying_price(clear_surplus, guess, resolution, max(_PRECISION, _SEARCH_SHARE * relative_error))
    if price is None:
        return None
    if price <= 2 * resolution:  # any payment at all brings a fall
        price = 0.0
    return replace(gain, value=float(f"{price:.{_DIGITS}g}"), error=_SLOPE_MARGIN * price * relative_error)


def equivalent_gift(gain: float, utility_with: Callable[[float], float], guess: float) -> float | None:
    """The sum g that changes the expected utility by `gain`: utility_with(g) = utility_with(0) + gain.

    A loss gives a negative sum. `guess` is a rough size for it, above 0. Returns None if no sum does so much, as
    may happen where the utility is bounded.
    """
    if not gain:
        return 0.0
    sign = 1 if gain > 0 else -1
    target = utility_with(0.0) + gain

    def shortfall(size: float) -> float:
        return sign * (target - utility_with(sign * size))

    size = buying_price(shortfall, guess, _GIFT_PRECISION**2 * guess, _GIFT_PRECISION)
    return None if size is None else sign * size

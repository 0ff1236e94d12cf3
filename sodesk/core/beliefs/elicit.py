"""A prior from what someone says: "between 0.2 and 0.5, 90% sure"."""

from collections.abc import Callable

import numpy as np
import scipy

_TAIL_TOLERANCE = 1e-3
"""As a share of a tail's probability. A fit that is further out has run into the limits on the weights."""
_LOGIT_RANGE = (-30, 30)
"""Of the mean, which can so come within 1e-13 of 0 or 1."""
_LOG_CONCENTRATION_RANGE = (-12, 27)
"""Sums of the weights from 6e-6 to 5e11, which is within `limits.COUNT`."""
_ROOT_TOLERANCE = 1e-12
"""Both roots are logarithms, so this is a share of the weights."""


def _root(increasing: Callable[[float], float], low: float, high: float) -> float:
    """Where the function is 0, by Brent's method, or else the end at which it is nearest to 0."""
    if increasing(low) > 0:
        return low
    if increasing(high) < 0:
        return high
    return float(scipy.optimize.brentq(increasing, low, high, xtol=_ROOT_TOLERANCE))


def beta_between(low: float, high: float, sure: float) -> tuple[float, float]:
    """The weights (a, b) of the beta distribution with the mass `sure` in the range, and half of the rest on each side.

    It solves I_low(a, b) = 1 - I_high(a, b) = (1 - sure) / 2 by two nested searches. The inner one finds the mean that
    gives the lower tail, and the outer one the concentration a + b that then gives the upper tail too.

    A range that starts at 0 has no lower tail: a is 1, and 1 - (1 - high)^b = sure. One that ends at 1 is the mirror.
    Raises ValueError if the range is too narrow for weights within the limits.
    """
    if low == 0:
        return 1.0, float(np.log1p(-sure) / np.log1p(-high))
    if high == 1:
        return float(np.log1p(-sure) / np.log(low)), 1.0
    tail = (1 - sure) / 2
    beta_cdf = scipy.special.betainc

    def fit_lower_tail(log_concentration: float) -> tuple[float, float]:
        concentration = np.exp(log_concentration)

        def weights(logit: float) -> tuple[float, float]:
            expit = scipy.special.expit
            return float(concentration * expit(logit)), float(concentration * expit(-logit))

        return weights(_root(lambda logit: float(tail - beta_cdf(*weights(logit), low)), *_LOGIT_RANGE))

    def upper_tail_shortfall(log_concentration: float) -> float:
        return float(beta_cdf(*fit_lower_tail(log_concentration), high) - (1 - tail))

    a, b = fit_lower_tail(_root(upper_tail_shortfall, *_LOG_CONCENTRATION_RANGE))
    tails = np.array([beta_cdf(a, b, low), scipy.special.betaincc(a, b, high)])
    if np.abs(tails - tail).max() > _TAIL_TOLERANCE * tail:
        raise ValueError(
            "no prior within the limits is that sure of so narrow a range; make the probability known"
        )
    return a, b

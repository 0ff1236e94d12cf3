"""What looks reveal in a simulated world."""

import math

import numpy as np

from sodesk.core.distributions.distribution import Distribution

_DIGITS = 12
"""A look is saved to this many significant digits, so that the same seed gives it again on any machine."""
_DEVIATION_DIGITS = 6
"""It keeps more where it takes more to hold this many digits of the standard deviation."""


def simulated_look(distribution: Distribution, seed: int, alternative: int) -> float:
    """A draw that depends on the seed and the alternative's number alone, and so not on the order of the looks."""
    level = np.random.default_rng([abs(seed), alternative]).random()
    value = float(distribution.quantile(level)[0])
    if value in distribution.atoms:
        return value  # with every digit, so that it still ties with its like
    return round(value, max(_decimals(value, _DIGITS), _decimals(distribution.sd, _DEVIATION_DIGITS)))


def _decimals(size: float, digits: int) -> int:
    """The decimal places that give a number of this size so many significant digits."""
    return digits - 1 - math.floor(math.log10(abs(size))) if size else 0

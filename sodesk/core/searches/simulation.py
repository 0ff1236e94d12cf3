"""What looks reveal in a simulated world."""

import numpy as np

from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import decimals_at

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
    return round(value, max(decimals_at(value, _DIGITS), decimals_at(distribution.sd, _DEVIATION_DIGITS)))

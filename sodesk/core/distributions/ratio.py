"""The ratio of two independent quantities that are never negative."""

from collections.abc import Sequence

import numpy as np

from sodesk.core.cache import by_value
from sodesk.core.distributions.calculus import subtract
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats

_LEFT_OUT = 1e-9
"""A logarithm has no lower end, so it is cut off where this much lies below."""
_SMALLEST = 1e-150
"""Or here, so that any ratio is still a float."""
_MOST_CUT_OFF = 1e-4
"""With more below that, as under a prior weight near 0, no ratio is given."""


class _Logarithm(Distribution):
    """log X. Its moments are rough, and serve only to place the points of its table."""

    def __init__(self, source: Distribution) -> None:
        self._source = source
        table = source.table
        has_mass = table.f > _LEFT_OUT
        floor = max(
            float(table.x[max(int(has_mass.argmax()) - 1, 0)]), table.x[has_mass][0] * _LEFT_OUT, _SMALLEST
        )
        self.breakpoints = np.unique(np.log(np.append(source.breakpoints, floor).clip(floor)))
        is_kept = source.atoms >= floor
        self.atoms = np.log(source.atoms[is_kept])
        self.masses = source.masses[is_kept]
        centres = np.log(((table.x[1:] + table.x[:-1]) / 2).clip(floor))
        masses = np.diff(table.f)
        self.mean = float(masses @ centres)
        self.variance = float(masses @ (centres - self.mean) ** 2)

    def cdf(self, x: Floats) -> Floats:
        return self._source.continuous_cdf(np.exp(x)) + self.atoms_cdf(x)


_logarithm = by_value(64)(_Logarithm)


def ratio_quantiles(x: Distribution, y: Distribution, levels: Sequence[float]) -> Floats | None:
    """Of X / Y, as exp(log X - log Y), which keeps its digits however rare either is. None if either may be 0 or less."""
    if any(each.low < 0 or each.table.cdf(np.array([_SMALLEST]))[0] > _MOST_CUT_OFF for each in (x, y)):
        return None
    return np.asarray(np.exp(subtract(_logarithm(x), _logarithm(y)).quantile(levels)))

"""The distribution of a linear function of constrained probabilities, from the masses of its cells."""

import numpy as np
from numpy.typing import ArrayLike

from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.numbers import Floats


def table_of(edges: Floats, masses: Floats, ends: Floats, mean: float) -> TabulatedDistribution:
    """`masses` is by [part of a sample, cell], and a quadrature has one part. `ends` are those of all that is possible.

    The masses are tilted very slightly to give this mean, so that figures from the table agree with those from the
    belief's mean. For a sample, that is a control variate.
    """
    is_sampled = len(masses) > 1
    edges = edges.clip(*ends)
    x, kept = np.unique(np.concatenate([ends[:1], edges, ends[1:]]), return_index=True)
    centres = (edges[1:] + edges[:-1]) / 2

    def cumulative(cells: Floats) -> Floats:
        shares = cells / cells.sum()
        apart = centres - shares @ centres
        shares *= 1 + (mean - shares @ centres) * apart / (shares @ apart**2)
        return np.concatenate([[0, 0], np.cumsum(shares), [1]])[kept]

    def rough() -> list[TabulatedDistribution]:
        return [TabulatedDistribution(x, cumulative(part), ends, sampled=is_sampled) for part in masses]

    return TabulatedDistribution(x, cumulative(masses.sum(axis=0)), ends, rough, is_sampled)


class Marginal(Distribution):
    """Read from a table. That of a quadrature is too fine to be worked with as one, but that of a sample is its `table`."""

    exact = False

    def __init__(self, fine: TabulatedDistribution, breakpoints: Floats) -> None:
        self._fine = fine
        self.breakpoints = breakpoints
        self.mean = fine.mean
        self.variance = fine.variance
        self.sampled = fine.sampled
        if fine.sampled:
            self.table = fine

    def cdf(self, x: Floats) -> Floats:
        return self._fine.cdf(x)

    def quantile(self, levels: ArrayLike) -> Floats:
        return self._fine.draw(np.atleast_1d(np.asarray(levels, dtype=float)))

    def affine(self, scale: float, shift: float) -> Distribution:
        if scale == 0:
            return point(shift)
        if scale == 1 and shift == 0:
            return self
        return Marginal(self._fine.affine(scale, shift), np.sort(scale * self.breakpoints + shift))

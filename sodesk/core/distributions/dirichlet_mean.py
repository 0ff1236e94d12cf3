"""The distribution of the expected value p.V when the probabilities p have a Dirichlet distribution."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.cache import by_value
from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.distributions.contour import dirichlet_cdf
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import Flags, Floats, mean_of
from sodesk.core.progress import checkpoint

_BETA_EXTRA_DEPTH = 170
"""The incomplete beta function stays accurate down to the smallest floats, and so many steps reach about 1e-270."""
_HEAVIEST_INVERTED_WEIGHT = 1e6
"""Past this, quantiles are searched for in the distribution function, without SciPy's inverse."""
_FEW_VALUES = 16
"""With no more, each is a breakpoint. With more, so is each that has over one such part of the weight."""
_NEAR = 0.05
_SLIGHT = 1e-4
"""A value's own term is slight if it is below the second at a distance of the first, as a share of the range."""
_SMOOTH_WEIGHT = 10
"""With less in all, such terms would spoil the ninth digit of an integral unnoticed, so figures come from tables."""


def _are_corners(weights: Floats) -> Flags:
    """By value, whether tables and integrals must stop at it.

    Near value i the distribution function has a term in |x - V_i|^(A - a_i), which shrinks with a_i / A. Among many
    values it is usually slight, and stopping at each would cost the square of their number.
    """
    if len(weights) <= _FEW_VALUES:
        return np.ones(len(weights), dtype=bool)
    total = weights.sum()
    shares = weights / total
    are_corners = (shares > 1 / _FEW_VALUES) | (shares * _NEAR ** (total - weights) > _SLIGHT)
    are_corners[[0, -1]] = True
    return np.asarray(are_corners)


class DirichletMean(Distribution):
    """p.V for p ~ Dirichlet(a): eq. 9 of Myers (1992). The values V must be strictly increasing.

    With A = sum(a), its mean is m = a.V / A and its variance is a.(V - m)^2 / (A (A + 1)).
    For two values it is a beta distribution, stretched to lie between them.
    """

    def __init__(self, weights: Floats, values: Floats) -> None:
        self.weights = weights
        self.values = values
        self.breakpoints = values[_are_corners(weights)]
        self.extra_depth = _BETA_EXTRA_DEPTH if len(values) == 2 else 0
        total = weights.sum()
        self.exact = bool(total >= _SMOOTH_WEIGHT or len(self.breakpoints) == len(values))
        self.mean = mean_of(values, weights) / float(total)
        self.variance = float(weights @ (values - self.mean) ** 2 / total / (total + 1))

    def cdf(self, x: Floats) -> Floats:
        result = np.asarray(x >= self.high, dtype=float)
        inside = (x > self.low) & (x < self.high)
        if len(self.weights) == 2:
            result[inside] = self._beta_cdf(x[inside])
        elif inside.any():
            result[inside] = dirichlet_cdf(self.weights, self.values, x[inside])
        return result

    def _beta_cdf(self, x: Floats) -> Floats:
        low_weight, high_weight = self.weights
        span = self.high - self.low
        if low_weight < min(1, high_weight):
            # Mass is piled against the top, where only the distance from the top keeps its digits.
            return np.asarray(scipy.special.betaincc(low_weight, high_weight, (self.high - x) / span))
        return np.asarray(scipy.special.betainc(high_weight, low_weight, (x - self.low) / span))

    def quantile(self, levels: ArrayLike) -> Floats:
        if len(self.weights) > 2 or self.weights.max() > _HEAVIEST_INVERTED_WEIGHT:
            return super().quantile(levels)
        share = beta_quantile(self.weights[1], self.weights[0], np.atleast_1d(levels))
        return np.asarray(self.low + (self.high - self.low) * share)

    def affine(self, scale: float, shift: float) -> Distribution:
        return dirichlet_mean(self.weights, scale * self.values + shift)


def dirichlet_mean(weights: Floats, values: Floats) -> Distribution:
    """p.V for p ~ Dirichlet(weights), with the values in any order.

    Outcomes of equal value act as their union, whose weight is the sum of theirs (eq. 5).
    """
    checkpoint()
    distinct, which = np.unique(values, return_inverse=True)
    return _shared(tuple(np.bincount(which, weights).tolist()), tuple(distinct.tolist()))


@by_value(512)
def _shared(weights: tuple[float, ...], values: tuple[float, ...]) -> Distribution:
    """Equal arguments give the same object, so that equal options are tabulated once and are seen to be equal."""
    if len(values) == 1:
        return point(values[0])
    return DirichletMean(np.array(weights), np.array(values))

"""Integrating a product of log-concave factors f_i(a_i) over all the weights a that have a given total.

That integral is the convolution (f_1 * ... * f_K)(total), so it can be built two factors at a time. A convolution of
log-concave functions is log-concave again, and so each step is a one-dimensional integral with a single peak.
Every function is kept as log(a f(a)) against x = log a, where it is smooth enough for a spline on a coarse grid,
however sharp f is. The work grows about as the number of factors, and hardly at all with their sharpness.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core import progress
from sodesk.core.cache import by_identity, by_value
from sodesk.core.numbers import Floats

_DEGREE = 9
"""Of the splines. With a step h, one is off by about (h / 2 pi)^10 of the size of what it follows."""
_FAR_BELOW = 80.0
"""A part of a total is never a smaller share of it than exp(-this)."""
_NEWTON_STEPS = 2
"""They take a peak's place from three digits to twelve."""
_REACH = 9.0
_STRETCH = 4.0
"""Nodes lie at STRETCH sinh(t / STRETCH) standard deviations from a peak, for |t| up to REACH. That is 19 at most,
where even an exponential tail has fallen below 1e-8."""
KEPT_FACTORS = 48
"""So many factors are remembered, and as many convolutions. An observation changes one factor, and only the
convolutions that hold it are done again."""


@by_value(4)
def _taylor_operator(points: int) -> Floats:
    """By [power, cell, point], highest power first: a spline's coefficients in each cell, from its values at 0, 1, 2..."""
    nodes = np.arange(points)
    cardinal = scipy.interpolate.make_interp_spline(nodes, np.eye(points), _DEGREE)
    return np.array([cardinal(nodes[:-1], power) / math.factorial(power) for power in range(_DEGREE, -1, -1)])


def spline(grid: Floats, values: Floats) -> Callable[..., Floats]:
    """Through values by [point, ...] on an even grid. A second argument to the result asks for that derivative.

    As a polynomial in each cell it is several times quicker to make and to evaluate than as a B-spline.
    """
    operator = _taylor_operator(len(grid))
    scales = (grid[1] - grid[0]) ** -np.arange(_DEGREE, -1.0, -1)
    coefficients = (operator @ values.reshape(len(grid), -1)) * scales[:, None, None]
    shape = (*operator.shape[:2], *values.shape[1:])
    curve: Callable[..., Floats] = scipy.interpolate.PPoly.construct_fast(coefficients.reshape(shape), grid)
    return curve


class Shares(NamedTuple):
    """Of each weight's share of the total, by [..., factor]."""

    mean: Floats
    variance: Floats


class Factor:
    """One factor, or the convolution of several, on an even grid of x = log a.

    `log_mass` is log(a f(a)) there. Below the grid it goes on as a line of slope `order`.
    """

    def __init__(self, grid: Floats, log_mass: Floats, order: float, shares: Shares | None = None) -> None:
        self.grid = grid
        self.log_mass = log_mass
        self.order = order
        self._curve = spline(grid, log_mass)
        self._log_shares = None if shares is None else spline(grid, np.log(np.stack(shares, axis=1)))

    def at(self, x: Floats) -> Floats:
        bottom = self.grid[0]
        return np.asarray(self._curve(np.maximum(x, bottom)) + self.order * np.minimum(x - bottom, 0))

    def derivative(self, x: Floats, order: int) -> Floats:
        return self._curve(np.maximum(x, self.grid[0]), order)

    def shares(self, x: Floats) -> Shares:
        """Given that the total is exp(x)."""
        if self._log_shares is None:
            return Shares(np.ones((*x.shape, 1)), np.zeros((*x.shape, 1)))
        both = np.exp(self._log_shares(np.maximum(x, self.grid[0])))
        return Shares(both[..., 0, :], both[..., 1, :])


def _guess_peaks(first: Factor, second: Factor) -> Floats:
    """By total, about where the integrand peaks, as z = log(first part / second part).

    At a peak the two parts have the same rate d log(a f) / da, and each one's rate falls as it grows.
    """
    x = np.append(first.grid[0] - _FAR_BELOW, first.grid)
    falls = [x - np.log(each.derivative(x, 1)) for each in (first, second)]
    levels = np.sort(np.concatenate(falls))
    in_first, in_second = (np.interp(levels, each, x) for each in falls)
    return np.asarray(np.interp(first.grid, np.logaddexp(in_first, in_second), in_first - in_second))


def _peaks(first: Factor, second: Factor) -> tuple[Floats, Floats]:
    """By total, the z of the peak and its standard deviation, by Newton's method on z = log(slope 1 / slope 2)."""
    z = _guess_peaks(first, second)
    for _ in range(_NEWTON_STEPS):
        share = scipy.special.expit(z)
        rest = scipy.special.expit(-z)
        in_first = first.grid + np.log(share)
        in_second = first.grid + np.log(rest)
        first_slope = first.derivative(in_first, 1)
        second_slope = second.derivative(in_second, 1)
        steepness = (
            1
            - rest * first.derivative(in_first, 2) / first_slope
            - share * second.derivative(in_second, 2) / second_slope
        )
        z = z - (z - np.log(first_slope / second_slope)) / steepness
    return z, (steepness * (first_slope + second_slope) * share * rest) ** -0.5


def _shares_of_whole(part: Factor, log_share: Floats, weights: Floats) -> Shares:
    """By [total, factor], from the part's share and the normalised weights, each by [total, node]."""
    within = part.shares(part.grid[:, None] + log_share)
    share = np.exp(log_share)[..., None]
    given_node = share * within.mean
    mean = weights[:, None] @ given_node
    variance = weights[:, None] @ (share**2 * within.variance + (given_node - mean) ** 2)
    return Shares(mean[:, 0], variance[:, 0])


@by_identity(KEPT_FACTORS)
def _convolve_two(first: Factor, second: Factor, node_step: float) -> Factor:
    """a (f * g)(a) = integral of [a u f(a u)] [a (1 - u) g(a (1 - u))] dz, where z = logit u, by the trapezoidal rule."""
    t = np.arange(-_REACH, _REACH + node_step / 2, node_step)
    peak, deviation = _peaks(first, second)
    z = peak[:, None] + deviation[:, None] * _STRETCH * np.sinh(t / _STRETCH)  # by [total, node]
    log_share = scipy.special.log_expit(z)
    log_rest = scipy.special.log_expit(-z)
    total = first.grid[:, None]
    log_terms = first.at(total + log_share) + second.at(total + log_rest)
    highest = log_terms.max(axis=1)
    weights = np.exp(log_terms - highest[:, None]) * np.cosh(t / _STRETCH)
    sums = weights.sum(axis=1)
    weights /= sums[:, None]
    halves = (_shares_of_whole(first, log_share, weights), _shares_of_whole(second, log_rest, weights))
    shares = Shares(np.hstack([half.mean for half in halves]), np.hstack([half.variance for half in halves]))
    return Factor(
        first.grid, highest + np.log(sums * deviation * node_step), first.order + second.order, shares
    )


def convolve(factor: Callable[[int], Factor], count: int, node_step: float) -> Factor:
    """Of `factor(0)` to `factor(count - 1)`, by halves. `node_step` is in standard deviations."""

    def of_range(start: int, end: int) -> Factor:
        if end - start == 1:
            progress.report(start / count)
            return factor(start)
        middle = (start + end) // 2
        return _convolve_two(of_range(start, middle), of_range(middle, end), node_step)

    return of_range(0, count)

"""Mixtures of many beta distributions, held as arrays, so that hundreds of them cost little more than one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import TINY, Floats, mean_of

_MOST_STEPS = 80
"""Halley's method takes about three. Where it fails, so many halvings close any bracket."""
_WIDEST_LOGIT = 700
"""The probabilities at this logit and its negative are 1 and all but the smallest float."""
_EXACT = 1e-4
"""A last step of so many standard deviations leaves an error of about its cube."""
_DIVISORS = (0.5, 2)
"""Halley's divisor is kept between these, since far from the root it may be anything."""
_PICTURE_POINTS = 120
"""Of the density's curve: so many across the whole range, and as many across the heaviest component."""
_ACROSS_RANGE = np.linspace(0, 1, _PICTURE_POINTS)
_ACROSS_PEAK = np.linspace(-6, 6, _PICTURE_POINTS)
"""In standard deviations."""
_LEAST_CONCENTRATION = 1e-9
"""Rounding can leave nothing of one that is smaller."""
_RUN = 16
_FEWEST_TERMS = 2000
"""Points times components. With fewer, integrating the density saves no time."""
_RUN_TOLERANCE = 1e-11
"""As a share of the probability below a run's end. The density's own rounding is a little less."""
_GAUSS_NODES, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(4)


def matched_concentration(most_variance: Floats, variance: Floats) -> Floats:
    """The total weight of the Dirichlet distribution with this variance, where the most is mean (1 - mean)."""
    return np.asarray(most_variance / variance.clip(TINY) - 1).clip(_LEAST_CONCENTRATION)


def _quantiles(
    weights: Floats, a: Floats, b: Floats, levels: Sequence[float] | Floats, tolerance: float = _EXACT
) -> Floats:
    """Quantiles of sum_k weights_k Beta(a_k, b_k), by [mixture, level]. The arrays are by [mixture, component].

    Halley's method solves g = probit(F(x)) - probit(level) = 0 for logit(x), in which g is nearly a straight line:
    Newton's step n = g / g' is divided by 1 - n g" / (2 g'). A step that leaves the bracket gives way to bisection.
    It stops at a step of `tolerance` standard deviations.
    """
    special = scipy.special
    weights, a, b = (np.repeat(each, len(levels), axis=0) for each in (weights, a, b))
    targets = np.resize(special.ndtri(levels), len(a))
    log_betas = special.betaln(a, b)
    centres = np.log(a / b)
    centre = (weights * centres).sum(axis=1)
    spread = np.sqrt((weights * (1 / a + 1 / b + (centres - centre[:, None]) ** 2)).sum(axis=1))
    logits = (centre + spread * targets).clip(-_WIDEST_LOGIT, _WIDEST_LOGIT)
    low = np.full(len(a), -float(_WIDEST_LOGIT))
    high = -low
    rows = np.arange(len(a))
    for _ in range(_MOST_STEPS):
        now = logits[rows]
        log_x = special.log_expit(now)[:, None]
        x = np.exp(log_x)
        below = np.vecdot(weights[rows], special.betainc(a[rows], b[rows], x))
        slopes = weights[rows] * np.exp(a[rows] * log_x + b[rows] * (log_x - now[:, None]) - log_betas[rows])
        slope = slopes.sum(axis=1)
        bend = np.vecdot(slopes, a[rows] * (1 - x) - b[rows] * x)
        probit = special.ndtri(below.clip(0, 1))
        miss = probit - targets[rows]
        low[rows] = np.where(miss < 0, now, low[rows])
        high[rows] = np.where(miss < 0, high[rows], now)
        with np.errstate(all="ignore"):
            newton = miss * np.exp(-(probit**2) / 2) / np.sqrt(2 * np.pi) / slope
            correction = (newton * bend / slope + probit * miss) / 2
            halley = now - newton / (1 - correction).clip(*_DIVISORS)
        is_inside = (halley >= low[rows]) & (halley <= high[rows])
        logits[rows] = np.where(is_inside, halley, (low[rows] + high[rows]) / 2)
        is_straight = np.abs(correction) <= np.sqrt(tolerance)  # unlike the level stretch between two peaks
        rows = rows[~(is_inside & is_straight & (np.abs(miss) <= tolerance))]
        if not len(rows):
            break
    return np.asarray(special.expit(logits).reshape(-1, len(levels)))


class BetaMixture(Distribution):
    """sum_k weights_k Beta(a_k, b_k), stretched to lie from `low` to `high`. The weights add up to 1."""

    def __init__(self, weights: Floats, a: Floats, b: Floats, low: float = 0.0, high: float = 1.0) -> None:
        self._weights = weights
        self._a = a
        self._b = b
        self._span = high - low
        means = a / (a + b)
        variances = means * b / (a + b) / (a + b + 1)
        mean = weights @ means
        self.breakpoints = np.array([low, high])
        self.mean = mean_of(self.breakpoints, np.array([weights @ (b / (a + b)), mean]))
        self.variance = self._span**2 * float(weights @ (variances + (means - mean) ** 2))
        heaviest = weights.argmax()
        self._peak = (means[heaviest] + _ACROSS_PEAK * np.sqrt(variances[heaviest])).clip(0, 1)

    @cached_property
    def landmarks(self) -> Floats:
        """With the heaviest component's peak, which may be far narrower than the whole."""
        peak = self.low + self._span * self._peak[[0, _PICTURE_POINTS // 2, -1]]
        return np.union1d(super().landmarks, peak.clip(self.low, self.high))

    def cdf(self, x: Floats) -> Floats:
        shares = ((x - self.low) / self._span).clip(0, 1)
        is_worth_runs = len(x) >= 2 * _RUN and len(x) * len(self._weights) > _FEWEST_TERMS
        below = self._below_by_runs(shares) if is_worth_runs else self._below(shares)
        return np.where(x >= self.high, 1.0, below)

    def _below(self, shares: Floats) -> Floats:
        return np.asarray(scipy.special.betainc(self._a, self._b, shares[:, None]) @ self._weights)

    def _heights(self, shares: Floats) -> Floats:
        """The density, which is some fifty times as quick as `_below`."""
        logs = np.stack(
            [np.log(shares.clip(TINY)), np.log((1 - shares).clip(TINY)), np.ones_like(shares)], axis=-1
        )
        return np.asarray(np.exp(logs @ self._powers) @ self._weights)

    @cached_property
    def _powers(self) -> Floats:
        return np.array([self._a - 1, self._b - 1, -scipy.special.betaln(self._a, self._b)])

    def _below_by_runs(self, shares: Floats) -> Floats:
        """`_below` at the start of each run of neighbouring points, and Gauss's rule on the density from there on.

        A run that does not arrive at the next one's start is done again by `_below`.
        """
        order = np.argsort(shares)
        runs = -(-len(shares) // _RUN)
        points = shares[order[np.arange(runs * _RUN + 1).clip(max=len(shares) - 1)]]
        starts = self._below(points[::_RUN])
        halves = np.diff(points) / 2
        nodes = (points[:-1] + halves)[:, None] + np.outer(halves, _GAUSS_NODES)
        masses = self._heights(nodes.ravel()).reshape(nodes.shape) @ _GAUSS_WEIGHTS * halves
        ends = starts[:-1, None] + masses.reshape(runs, _RUN).cumsum(axis=1)
        below = np.column_stack([starts[:-1], np.minimum(ends[:, :-1], starts[1:, None])]).ravel()
        has_arrived = np.abs(ends[:, -1] - starts[1:]) <= _RUN_TOLERANCE * starts[1:]
        again = np.flatnonzero(~has_arrived.repeat(_RUN))
        below[again] = self._below(points[again])
        return below[np.argsort(order)]

    def quantile(self, levels: ArrayLike) -> Floats:
        wanted = np.atleast_1d(np.asarray(levels, dtype=float))
        shares = _quantiles(self._weights[None], self._a[None], self._b[None], wanted)
        return np.asarray(self.low + self._span * shares[0])

    def affine(self, scale: float, shift: float) -> Distribution:
        if scale == 0:
            return point(shift)
        low, high = sorted((scale * self.breakpoints + shift).tolist())
        if scale < 0:
            return BetaMixture(self._weights, self._b, self._a, low, high)
        return self if (scale, shift) == (1, 0) else BetaMixture(self._weights, self._a, self._b, low, high)

    @cached_property
    def density(self) -> tuple[Floats, Floats]:
        """At the centres of cells."""
        edges = np.union1d(_ACROSS_RANGE, self._peak)
        x = (edges[1:] + edges[:-1]) / 2
        heights = self._heights(x) / self._span
        shares = np.concatenate([[0], x, [1]])
        return self.low + self._span * shares, np.concatenate([heights[:1], heights, heights[-1:]])


class BetaMixtures(NamedTuple):
    """Several mixtures at once. The arrays are by [mixture, component]."""

    weights: Floats
    a: Floats
    b: Floats

    @classmethod
    def with_moments(cls, weights: Floats, means: Floats, variances: Floats) -> "BetaMixtures":
        total = matched_concentration(means * (1 - means), variances)
        return cls(np.broadcast_to(weights, means.shape), means * total, (1 - means) * total)

    def distribution(self, row: int) -> BetaMixture:
        return BetaMixture(self.weights[row], self.a[row], self.b[row])

    def quantiles(self, levels: Sequence[float], tolerance: float = _EXACT) -> Floats:
        """By [mixture, level]."""
        return _quantiles(self.weights, self.a, self.b, levels, tolerance)

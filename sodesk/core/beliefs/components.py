"""The three kinds of urn that a belief is mixed from: Dirichlet, spike and interval.

Counts are arrays whose last axis runs over the outcomes; any axes before it are a batch.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.distributions.contour import dirichlet_cdf
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import Floats, mean_of


class Component(Protocol):
    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        """The log probability of one particular sequence with these counts."""

    def predictive(self, counts: Floats) -> Floats:
        """Each outcome's probability on the next trial, after these counts."""

    def updated(self, counts: Floats) -> "Component":
        """Eq. 19 of Myers (1992)."""

    def expectation(self, values: Floats) -> Distribution:
        """The distribution of p.V: eq. 9."""

    def grouped(self, members: Floats) -> "Component":
        """Eq. 5: each row of `members` marks the outcomes that become one."""

    def draw(self, uniform: Floats, cells: int) -> Floats:
        """Real probabilities, an outcome a row, from one row fewer of uniform numbers."""


def log_rising(a: ArrayLike, k: ArrayLike) -> Floats:
    """log(a (a + 1) ... (a + k - 1)). For a large a, two log-gammas would cancel: use Stirling's series."""
    a, k = np.asarray(a, dtype=float), np.asarray(k, dtype=float)
    end = a + k
    stirling = (a - 0.5) * np.log1p(k / a) + k * (np.log(end) - 1) - k / (12 * a * end)
    return np.asarray(np.where(a > 1e4, stirling, scipy.special.gammaln(end) - scipy.special.gammaln(a)))


class DirichletMean(Distribution):
    """The distribution of p.V for a Dirichlet p. The values differ and rise."""

    def __init__(self, weights: Floats, values: Floats) -> None:
        self.weights, self.knots, self.deeper = weights, values, 170 * (len(values) == 2)
        total = weights.sum()
        self.mean = mean_of(values, weights) / float(total)
        self.variance = float(weights @ (values - self.mean) ** 2 / total / (total + 1))

    def cdf(self, x: Floats) -> Floats:
        result = np.asarray(x >= self.high, dtype=float)
        inside = (x > self.low) & (x < self.high)
        x, span = x[inside], self.high - self.low
        if len(self.weights) > 2:
            result[inside] = dirichlet_cdf(self.weights, self.knots, x) if len(x) else 0
        elif self.weights[0] < min(1, self.weights[1]):
            # Mass is piled against the top, where only the distance from the top keeps its digits.
            result[inside] = scipy.special.betaincc(*self.weights, (self.high - x) / span)
        else:
            result[inside] = scipy.special.betainc(*self.weights[::-1], (x - self.low) / span)
        return result

    def quantile(self, levels: ArrayLike) -> Floats:
        if len(self.weights) > 2 or self.weights.max() > 1e6:
            return super().quantile(levels)
        share = beta_quantile(self.weights[1], self.weights[0], np.atleast_1d(levels))
        return np.asarray(self.low + (self.high - self.low) * share)

    def affine(self, scale: float, shift: float) -> Distribution:
        return Dirichlet(self.weights).expectation(scale * self.knots + shift)


@lru_cache(maxsize=512)
def _dirichlet_mean(weights: tuple[float, ...], values: tuple[float, ...]) -> Distribution:
    """Shared, so that alike alternatives are tabulated once and are seen to be alike."""
    return DirichletMean(np.array(weights), np.array(values)) if len(values) > 1 else point(values[0])


@lru_cache(maxsize=256)
def _beta_table(a: float, b: float, cells: int) -> TabulatedDistribution:
    return _dirichlet_mean((b, a), (0.0, 1.0)).tabulate(cells)


@dataclass(frozen=True, eq=False)
class Dirichlet:
    weights: Floats

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        top = log_rising(self.weights, counts).sum(axis=-1)
        return np.asarray(top - log_rising(self.weights.sum(), counts.sum(axis=-1)))

    def predictive(self, counts: Floats) -> Floats:
        """(k + 1) / (m + n) under the flat prior: eq. 22."""
        weights = self.weights + counts
        return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

    def updated(self, counts: Floats) -> "Dirichlet":
        return Dirichlet(self.weights + counts)

    def grouped(self, members: Floats) -> "Dirichlet":
        return Dirichlet(members @ self.weights)

    def expectation(self, values: Floats) -> Distribution:
        # Outcomes of equal value act as their union, whose weight is their sum (eq. 5).
        levels, which = np.unique(values, return_inverse=True)
        return _dirichlet_mean(tuple(np.bincount(which, self.weights).tolist()), tuple(levels.tolist()))

    def draw(self, uniform: Floats, cells: int) -> Floats:
        """Each outcome in turn takes a beta-distributed share of what is left."""
        later = np.cumsum(self.weights[::-1])[::-1]
        result = np.ones((len(self.weights), uniform.shape[1]))
        for i, row in enumerate(uniform):
            share = _beta_table(float(self.weights[i]), float(later[i + 1]), cells).draw(row)
            result[i + 1] = result[i] * (1 - share)
            result[i] *= share
        return result

    def log_density(self, p: Iterable[Floats]) -> Floats:
        """Per unit of the first n - 1 probabilities, given an array of probabilities for each outcome."""
        total: Floats | float = float(
            scipy.special.gammaln(self.weights.sum()) - scipy.special.gammaln(self.weights).sum()
        )
        for weight, chances in zip(self.weights.tolist(), p, strict=True):
            term = np.log(chances)
            term *= weight - 1
            term += total
            total = term
        return np.asarray(total)


@dataclass(frozen=True, eq=False)
class PointMass:
    """A first-order probability: no observation moves it."""

    probabilities: Floats

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        return np.asarray(scipy.special.xlogy(counts, self.probabilities).sum(axis=-1))

    def predictive(self, counts: Floats) -> Floats:
        return np.broadcast_to(self.probabilities, counts.shape)

    def updated(self, counts: Floats) -> "PointMass":
        return self

    def grouped(self, members: Floats) -> "PointMass":
        return PointMass(members @ self.probabilities)

    def expectation(self, values: Floats) -> Distribution:
        return point(mean_of(values, self.probabilities))

    def draw(self, uniform: Floats, cells: int) -> Floats:
        return np.repeat(self.probabilities[:, None], uniform.shape[1], axis=1)


@dataclass(frozen=True, eq=False)
class Interval:
    """The first of two probabilities was flat from `low` to `high`, and then `seen` was observed.

    Data far outside the range make incomplete beta functions underflow, so integrals are taken
    directly, relative to the peak, over just the stretch where the density matters.
    """

    low: float
    high: float
    seen: tuple[float, float] = (0.0, 0.0)

    def _peak(self, counts: Floats) -> "_Peak":
        first, second = np.moveaxis(counts + self.seen, -1, 0)[..., None]
        mode = (first / np.maximum(first + second, 1e-300)).clip(self.low, self.high)
        return _Peak(first, second, mode, self.low, self.high)

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        return self._peak(counts).log_mass - self._peak(np.zeros(2)).log_mass

    def predictive(self, counts: Floats) -> Floats:
        distinct, which = np.unique(counts.reshape(-1, 2), axis=0, return_inverse=True)
        p, masses = self._peak(distinct).nodes
        first = ((p * masses).sum(axis=-1) / masses.sum(axis=-1))[which].reshape(counts.shape[:-1])
        return np.stack([first, 1 - first], axis=-1)

    def updated(self, counts: Floats) -> "Interval":
        return replace(self, seen=(self.seen[0] + float(counts[0]), self.seen[1] + float(counts[1])))

    def grouped(self, members: Floats) -> "Interval":
        """Two outcomes can only keep or change their order."""
        return self if members[0, 0] else Interval(1 - self.high, 1 - self.low, self.seen[::-1])

    def expectation(self, values: Floats) -> Distribution:
        first, second = values.tolist()
        return (
            point(first)
            if first == second
            else _IntervalMean(self._peak(np.zeros(2)), first - second, second)
        )

    def draw(self, uniform: Floats, cells: int) -> Floats:
        first = _interval_table(self.low, self.high, self.seen, cells).draw(uniform[0])
        return np.array([first, 1 - first])


@lru_cache(maxsize=64)
def _interval_table(low: float, high: float, seen: tuple[float, float], cells: int) -> TabulatedDistribution:
    return Interval(low, high, seen).expectation(np.array([1.0, 0.0])).tabulate(cells)


@dataclass(frozen=True, eq=False)
class _Peak:
    """p^first (1 - p)^second from `low` to `high`. The arrays end in an axis of length 1."""

    first: Floats
    second: Floats
    mode: Floats
    low: float
    high: float

    def log_height(self, p: Floats) -> Floats:
        """Relative to the mode."""
        up = (p - self.mode) / np.maximum(self.mode, 1e-300)
        down = (self.mode - p) / np.maximum(1 - self.mode, 1e-300)
        return np.asarray(
            scipy.special.xlog1py(self.first, up.clip(-1)) + scipy.special.xlog1py(self.second, down.clip(-1))
        )

    def _reach(self, end: float) -> Floats:
        steps = self.mode + (end - self.mode) * 0.7 ** np.arange(100)
        nearest = ((self.log_height(steps) < -40).sum(axis=-1, keepdims=True) - 1).clip(0)
        return np.take_along_axis(steps, nearest, -1)

    @cached_property
    def window(self) -> tuple[Floats, Floats]:
        return self._reach(self.low), self._reach(self.high)

    def masses(self, start: Floats, end: Floats) -> tuple[Floats, Floats]:
        nodes, weights = gauss(72)
        p = start + (end - start) * nodes
        return p, np.exp(self.log_height(p)) * weights * (end - start)

    @cached_property
    def nodes(self) -> tuple[Floats, Floats]:
        return self.masses(*self.window)

    @property
    def log_mass(self) -> Floats:
        top = scipy.special.xlogy(self.first, self.mode) + scipy.special.xlog1py(self.second, -self.mode)
        return np.asarray(top[..., 0] + np.log(self.nodes[1].sum(axis=-1)))


class _IntervalMean(Distribution):
    def __init__(self, peak: _Peak, scale: float, shift: float) -> None:
        self._peak, self._scale, self._shift = peak, scale, shift
        p, masses = peak.nodes
        mean = np.average(p, weights=masses)
        self.mean = mean_of(np.array([scale, shift]), np.array([mean, 1]))
        self.variance = float(scale**2 * np.average((p - mean) ** 2, weights=masses))
        self.knots = np.sort(scale * np.array([peak.low, peak.high]) + shift)

    def cdf(self, x: Floats) -> Floats:
        start, end = self._peak.window
        p = ((x[:, None] - self._shift) / self._scale).clip(start, end)
        _, masses = self._peak.masses(start, p) if self._scale > 0 else self._peak.masses(p, end)
        share = masses.sum(axis=1) / self._peak.nodes[1].sum()
        return np.where(x >= self.high, 1.0, np.where(x <= self.low, 0.0, share))

    def affine(self, scale: float, shift: float) -> Distribution:
        if scale == 0:
            return point(shift)
        return _IntervalMean(self._peak, scale * self._scale, scale * self._shift + shift)

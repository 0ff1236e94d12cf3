"""Weighted points that stand for one density: a quadrature rule, or the scrambles of a sample one after another."""

from dataclasses import dataclass

import numpy as np
import scipy

from sodesk.core.beliefs.sampling import error_of
from sodesk.core.beliefs.shifts import SCRAMBLES, shifts_of_sum
from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import CENTRAL_95
from sodesk.core.numbers import TINY, Floats

_PARTS = 4
"""Of a sample, whose disagreement shows a marginal's error."""
_BINS = 4096
_CELL_LEVELS = (1 - np.cos(np.linspace(0, np.pi, 200))) / 2
_EVEN_CELLS = 64
"""A sample is counted in equal bins. Those are joined into cells that end at these levels, and at so many even steps."""
_HISTOGRAM_BINS = 56
_HISTOGRAM_REACH = 4.5
"""In standard deviations."""
_HISTOGRAM_BLUR = 1.0
"""In bins."""


def means_and_shifts(sums: Floats) -> Floats:
    """By [row, figure], each outcome's mean and then each one's shifts, from sums of w p by [part, row, outcome].

    A row's weights w add up to 1. A mean m is a ratio, so it errs as the sum of w (p - m) does, which the parts of a
    sample disagree on. A quadrature has one part, and no shifts.
    """
    means: Floats = sums.sum(axis=0)
    if len(sums) == 1:
        return means
    residuals = sums - means * sums.sum(axis=2, keepdims=True)
    return np.hstack([means, shifts_of_sum(residuals.transpose(1, 2, 0)).reshape(len(means), -1)])


@dataclass(frozen=True, eq=False)
class Nodes:
    log_integral: float
    """Of the function that the density is proportional to."""
    probabilities: Floats
    """By [outcome, point]."""
    weights: Floats
    """They add up to 1."""

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.probabilities @ self.weights)

    def tilted(self, tilt: Floats) -> "Nodes":
        """For the function times exp(tilt.p)."""
        logs = np.where(self.weights > 0, tilt @ self.probabilities, -np.inf)
        top = float(logs.max())
        masses = self.weights * np.exp(logs - top)
        total = masses.sum()
        return Nodes(self.log_integral + top + float(np.log(total)), self.probabilities, masses / total)

    @cached_property
    def _logs(self) -> Floats:
        return np.log(self.probabilities)

    def reweighted(self, counts: Floats, least_efficiency: float, parts: int) -> Floats:
        """By [row of counts, figure]: log E[L] for their likelihood L, and then the `means_and_shifts` of p under L.

        A row is not a number if the effective share of the points, E[L]^2 / E[L^2] (Kish), is too small.
        """
        likelihoods = counts @ self._logs
        top = likelihoods.max(axis=1)
        likelihoods -= top[:, None]
        np.exp(likelihoods, out=likelihoods)
        masses = likelihoods * self.weights
        by_part = masses.reshape(len(counts), parts, -1).swapaxes(0, 1)
        sums = by_part @ self.probabilities.T.reshape(parts, -1, len(self.probabilities))
        totals = sums.sum(axis=(0, 2)).clip(TINY)
        is_effective = totals**2 > least_efficiency * np.einsum("rp,rp->r", masses, likelihoods)
        found = np.column_stack([top + np.log(totals), means_and_shifts(sums / totals[:, None])])
        return np.where(is_effective[:, None], found, np.nan)

    # Of a sample

    @cached_property
    def shifts(self) -> Floats:
        """Of the `mean`, by [outcome, scramble]."""
        weights = self.weights.reshape(SCRAMBLES, -1)
        sums = np.einsum("osp,sp->os", self.probabilities.reshape(-1, *weights.shape), weights)
        return shifts_of_sum(sums - np.outer(self.mean, weights.sum(axis=1)))

    def thinned(self, points: int) -> "Nodes":
        """The first points of each scramble, tilted very slightly so that they keep the mean."""
        kept = np.arange(len(self.weights)).reshape(SCRAMBLES, -1)[:, : points // SCRAMBLES].ravel()
        p = self.probabilities[:, kept]
        weights = self.weights[kept] / self.weights[kept].sum()
        free = np.delete(np.arange(len(p)), self.mean.argmax())
        apart = p[free] - (p[free] @ weights)[:, None]
        tilt = np.linalg.solve((apart * weights) @ apart.T, self.mean[free] - p[free] @ weights)
        return Nodes(self.log_integral, p, weights * (1 + tilt @ apart).clip(0))

    def _binned(self, values: Floats, parts: int) -> tuple[Floats, Floats]:
        """The edges of equal bins of p.values, and their masses by [part of the sample, bin]."""
        sums = values @ self.probabilities
        counted = sums[self.weights > 0]
        edges = np.linspace(counted.min(), counted.max(), _BINS + 1)
        bins = ((sums - edges[0]) * (_BINS / np.ptp(edges))).clip(0, _BINS - 1).astype(int)
        by_part = zip(bins.reshape(parts, -1), self.weights.reshape(parts, -1), strict=True)
        return edges, np.array([np.bincount(own, weights, _BINS) for own, weights in by_part])

    def interval_error(self, values: Floats) -> float:
        """A bound on that in either end of the central 95% interval of p.values."""
        edges, masses = self._binned(values, SCRAMBLES)
        ends = [np.interp(CENTRAL_95, np.cumsum(own) / own.sum(), edges[1:]) for own in masses]
        return float(error_of(np.array(ends)).max())

    def cells(self, values: Floats) -> tuple[Floats, Floats]:
        """The edges of some cells of p.values, and their masses by [part of the sample, cell]."""
        edges, masses = self._binned(values, _PARTS)
        at_levels = np.searchsorted(np.cumsum(masses.sum(axis=0)), _CELL_LEVELS[:-1])
        starts = np.union1d(at_levels, np.arange(0, _BINS, _BINS // _EVEN_CELLS))
        return np.append(edges[starts], edges[-1]), np.add.reduceat(masses, starts, axis=1)

    @cached_property
    def _thresholds(self) -> Floats:
        return np.cumsum(self.weights)[:-1]

    def pick(self, uniform: Floats) -> Floats:
        """By [outcome, draw], a point for each uniform number, with the chance of its weight."""
        return self.probabilities[:, np.searchsorted(self._thresholds, uniform, side="right")]

    @cached_property
    def _histogram(self) -> tuple[Floats, Floats]:
        """Of three outcomes: the matrix that turns the first two's offsets from the mean into bins, and the heights."""
        offsets = self.probabilities[:2] - self.mean[:2, None]
        root = np.linalg.cholesky((offsets * self.weights) @ offsets.T)
        to_bins = np.linalg.inv(root) * _HISTOGRAM_BINS / (2 * _HISTOGRAM_REACH)
        edges = np.arange(_HISTOGRAM_BINS + 1) - _HISTOGRAM_BINS / 2
        across, up = to_bins @ offsets
        masses, _, _ = np.histogram2d(across, up, (edges, edges), weights=self.weights)
        return to_bins, scipy.ndimage.gaussian_filter(masses, _HISTOGRAM_BLUR) * np.linalg.det(to_bins)

    def log_histogram(self, p: Floats) -> Floats:
        """The logarithm of a blurred histogram's density, at three probabilities by [outcome, ...]."""
        to_bins, heights = self._histogram
        bins = ((p[:2].T - self.mean[:2]) @ to_bins.T).T + (_HISTOGRAM_BINS - 1) / 2
        return np.asarray(np.log(scipy.ndimage.map_coordinates(heights, bins, order=1) + TINY))

"""Distributions on the real line, with atoms: of an event's probability, an expectation or a best value.

A `Distribution` is given by its distribution function, which may be slow. Its `table` is a quick, piecewise linear
copy. The two classes refer to each other, so they share this file.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from sodesk.core.cache import cached_property
from sodesk.core.distributions import tabulation
from sodesk.core.distributions.quantiles import search_quantiles
from sodesk.core.numbers import Floats, mean_of, subdivide, tied
from sodesk.core.progress import checkpoint

CENTRAL_95 = (0.025, 0.975)
"""The levels of the ends of a central 95% interval."""
NEGLIGIBLE_MASS = 1e-12
"""If the atoms leave less than this, it is the rounding of their sum, and there is no continuous part."""

_NARROW = 25
"""A peak can hide between breakpoints if the range is more than so many standard deviations."""
_LANDMARK_DEVIATIONS = np.array([-1000, -150, -25, -6, 0, 6, 25, 150, 1000])
"""From the mean. They grow geometrically, so that long tails are followed too."""

_TABLE_CELLS = 240
"""Evaluations of the distribution function for `table`. Interpolation then makes them four times as many."""
_COARSE_CELLS = 50
"""A table of no more cells is for a picture, and need not follow mass that is piled against a breakpoint."""
_PILE_WIDTH = 1e-7
_PILE_MASS = 1e-4
"""Mass is piled against a breakpoint if this much lies within so many standard deviations of it."""
_SAMPLED_POINTS = 800
"""In a table that is made from samples."""

_DENSITY_CELLS = 160
_DENSITY_PIECES = 6
"""Cells across the bulk of a density's curve, and the fewest between two landmarks."""
_SAMPLED_DENSITY_CELLS = 64
"""Across the central 95% of a sample."""
_SMOOTHING = np.array([1, 2, 3, 4, 3, 2, 1])
"""The weights of a cell and its neighbours, since so narrow a cell of a sample would show only noise by itself."""
_BULK = 20
"""The width of the bulk, in standard deviations."""

RoughCopies = Callable[[], Sequence["TabulatedDistribution"]]
"""Makes a table's `rough` copies, if they are ever wanted."""


def _smoothed(cells: Floats) -> Floats:
    return np.convolve(np.pad(cells, len(_SMOOTHING) // 2), _SMOOTHING, "valid")


class Distribution(ABC):
    """A distribution on a bounded range. Everything follows from its distribution function."""

    mean: float
    variance: float
    breakpoints: Floats
    """The two ends, and wherever else the distribution function is not smooth, in increasing order."""
    atoms: Floats = np.empty(0)
    """The values that have a probability of their own, in increasing order."""
    masses: Floats = np.empty(0)
    """The probability of each atom."""
    exact = True
    """Whether `cdf` is right to about nine digits."""
    sampled = False
    """Whether it was estimated from samples."""
    extra_depth = 0
    """For how many more steps, each of a factor of 33, `cdf` stays accurate as it nears a breakpoint at 0."""

    @abstractmethod
    def cdf(self, x: Floats) -> Floats:
        """P(X <= x), for a one-dimensional array."""

    @property
    def low(self) -> float:
        return float(self.breakpoints[0])

    @property
    def high(self) -> float:
        return float(self.breakpoints[-1])

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return float(np.sqrt(max(self.variance, 0.0)))

    @cached_property
    def landmarks(self) -> Floats:
        """The breakpoints, and enough points about the mean that no narrow peak hides between two."""
        span = self.high - self.low
        if _NARROW * self.sd > span:
            return self.breakpoints
        offsets = _LANDMARK_DEVIATIONS * self.sd
        near_mean = self.mean + offsets[np.abs(offsets) < span / 4]
        return np.union1d(self.breakpoints, near_mean.clip(self.low, self.high))

    def atoms_cdf(self, x: Floats) -> Floats:
        """The part of P(X <= x) that is in atoms."""
        return np.append(0, np.cumsum(self.masses))[np.searchsorted(self.atoms, x, side="right")]

    def continuous_cdf(self, x: Floats) -> Floats:
        """The part of P(X <= x) that is not in atoms."""
        return self.cdf(x) - self.atoms_cdf(x) if len(self.atoms) else self.cdf(x)

    def quantile(self, levels: ArrayLike) -> Floats:
        """The least x with P(X <= x) >= level, for each of the levels."""
        start = np.union1d(subdivide(self.landmarks, 3), np.nextafter(self.atoms, -np.inf))
        found = search_quantiles(self.cdf, np.atleast_1d(np.asarray(levels, dtype=float)), start, self.sd)
        return found.clip(self.low, self.high)

    def probability_between(self, low: float, high: float) -> float:
        """P(low <= X <= high). An atom that ties with either end is included."""
        up_to_low, up_to_high = self.cdf(np.array([low, high]))
        missed_at_low = tied(self.atoms, low) & (self.atoms <= low)
        missed_at_high = tied(self.atoms, high) & (self.atoms > high)
        missed = self.masses[missed_at_low | missed_at_high].sum()
        return float(np.clip(up_to_high - up_to_low + missed, 0, 1))

    def affine(self, scale: float, shift: float) -> "Distribution":
        """The distribution of scale * X + shift."""
        if scale == 1 and shift == 0:
            return self
        return self.table.affine(scale, shift)

    @cached_property
    def density(self) -> tuple[Floats, Floats]:
        """The continuous part as a curve: positions, and the mean density about each.

        Means over cells stay finite where the density itself does not. The two ends are extrapolated.
        """
        if len(self.landmarks) < 2 or self.masses.sum() > 1 - NEGLIGIBLE_MASS:
            return np.empty(0), np.empty(0)
        edges = self._sampled_edges() if self.sampled else self._density_edges()
        masses = np.diff(self.continuous_cdf(edges)).clip(0)
        heights = _smoothed(masses) / _smoothed(np.diff(edges)) if self.sampled else masses / np.diff(edges)
        if len(heights) < 2:
            return edges, np.repeat(heights, 2)
        centres = (edges[1:] + edges[:-1]) / 2
        outermost = heights[[0, -1]]
        first, last = (1.5 * outermost - 0.5 * heights[[1, -2]]).clip(0, 2 * outermost)
        return np.concatenate([edges[:1], centres, edges[-1:]]), np.concatenate([[first], heights, [last]])

    def _sampled_edges(self) -> Floats:
        """Cells that are nearly even across the central 95%, however long the tails, and grow beyond it."""
        start, median, end = self.table.draw(np.array([0.025, 0.5, 0.975]))
        scale = (end - start or self.high - self.low) / 2
        first, last = np.arcsinh((np.array([self.low, self.high]) - median) / scale)
        cells = int(np.ceil((last - first) * _SAMPLED_DENSITY_CELLS / 2))
        inner = median + scale * np.sinh(np.linspace(first, last, cells + 1)[1:-1])
        return np.unique(np.r_[self.low, inner.clip(self.low, self.high), self.high])

    def _density_edges(self) -> Floats:
        """Cells that are even across the bulk, and grow with the distance from the mean beyond it."""
        cells = _DENSITY_CELLS
        marks = self.landmarks
        if len(marks) > cells // 2:
            marks = marks[np.linspace(0, len(marks) - 1, cells // 2).round().astype(int)]
        gaps = np.diff(marks)
        bulk = min(self.high - self.low, _BULK * self.sd)
        widths = np.maximum(bulk, np.abs(marks[1:] - self.mean)) / cells
        pieces = np.ceil(gaps / widths).clip(_DENSITY_PIECES, cells)
        return subdivide(marks, np.where(gaps > 0, pieces, 1).astype(int))

    @cached_property
    def table(self) -> "TabulatedDistribution":
        return self.tabulate(_TABLE_CELLS)

    def tabulate(self, cells: int) -> "TabulatedDistribution":
        """A table from about this many points of the distribution function, placed where they are needed.

        Its rough copies are made from the odd points alone and from the even ones alone.
        """
        checkpoint()
        x = subdivide(self.landmarks, 3) if self.high > self.low else self.breakpoints
        if cells > _COARSE_CELLS:
            x = np.union1d(x, self._points_near_piles())
        x, f = tabulation.refine(self.continuous_cdf, x, cells, self.sd)
        is_breakpoint = np.isin(x, self.breakpoints)
        is_odd = np.arange(len(x)) % 2 == 1
        halves = (is_breakpoint | is_odd, is_breakpoint | ~is_odd)
        return self._table_through(x, f, lambda: [self._table_through(x[half], f[half]) for half in halves])

    def _points_near_piles(self) -> Floats:
        """Points that close in geometrically on each breakpoint against which a weight below 1 piles up mass."""
        sides = self.breakpoints[:, None] + np.array([-_PILE_WIDTH, _PILE_WIDTH]) * self.sd
        below, above = self.continuous_cdf(sides.ravel()).reshape(-1, 2).T
        piles = self.breakpoints[above - below > _PILE_MASS]
        # The first steps reach 3e-12 standard deviations, and the longer ones go on from there.
        steps = self.sd * np.append(0.4 ** np.arange(1, 30), 0.03 ** np.arange(8, 8 + self.extra_depth))
        return np.ravel(piles[:, None] + np.append(-steps, steps)).clip(self.low, self.high)

    def _table_through(self, x: Floats, f: Floats, rough: RoughCopies = tuple) -> "TabulatedDistribution":
        """A table through the points (x, f) of `continuous_cdf`, with the atoms put back."""
        if len(x) > 2:
            x, f = tabulation.monotone_cubic(x, f, np.isin(x, self.breakpoints))
        if not len(self.atoms):
            return TabulatedDistribution(x, f, self.breakpoints, rough)
        at_atoms = np.searchsorted(x, self.atoms)
        whole = f + self.atoms_cdf(x)
        whole = np.insert(whole, at_atoms, whole[at_atoms] - self.masses)
        return TabulatedDistribution(np.insert(x, at_atoms, self.atoms), whole, self.breakpoints, rough)


class TabulatedDistribution(Distribution):
    """A distribution function that is straight between the points (x, f). A repeated x is an atom.

    So it is a mixture of uniform distributions, one on each cell.
    """

    def __init__(
        self, x: Floats, f: Floats, breakpoints: Floats, rough: RoughCopies = tuple, sampled: bool = False
    ) -> None:
        self.x = x
        self.f: Floats = np.concatenate([[0.0], np.maximum.accumulate(f[1:-1]).clip(0, 1), [1.0]])
        self.sampled = sampled
        self._make_rough = rough
        mass = np.diff(self.f)
        width = np.diff(x)
        is_jump = (width == 0) & (mass > 0)
        self.atoms = x[1:][is_jump]
        self.masses = mass[is_jump]
        self.breakpoints = np.union1d(breakpoints, self.atoms)
        self.exact = not (sampled or (mass * width).any())
        centres = x[1:] - width / 2
        self.mean = float(mass @ centres)
        self.variance = float(mass @ ((centres - self.mean) ** 2 + width**2 / 12))

    @classmethod
    def of_points(cls, values: Floats, weights: Floats) -> "TabulatedDistribution":
        """A discrete distribution. Values may repeat, and the weights need not add up to 1."""
        atoms, which = np.unique(values[weights > 0], return_inverse=True)
        steps = np.append(0, np.cumsum(np.bincount(which, weights[weights > 0]))) / weights.sum()
        return cls(np.repeat(atoms, 2), np.repeat(steps, 2)[1:-1], atoms)

    @classmethod
    def of_samples(cls, samples: Floats, weights: Floats) -> "TabulatedDistribution":
        """From independent sets of weighted samples, by [set, sample]. A value that often repeats becomes an atom.

        Each set gives a rough copy. Those have half the points, so that they also show the error of straight cells.
        """

        def table(values: Floats, shares: Floats, points: int, rough: RoughCopies) -> TabulatedDistribution:
            x, f = tabulation.empirical_cdf(values, shares, points)
            return cls(x, f, x[[0, -1]], rough, sampled=True)

        copies = [
            table(values, shares, _SAMPLED_POINTS // 2, tuple)
            for values, shares in zip(samples, weights, strict=True)
        ]
        return table(samples.ravel(), weights.ravel(), _SAMPLED_POINTS, lambda: copies)

    @property
    def table(self) -> "TabulatedDistribution":
        return self

    @cached_property
    def rough(self) -> Sequence["TabulatedDistribution"]:
        """Worse copies, from fewer points or samples. How far a figure moves with them bounds its error."""
        return self._make_rough() or [self]

    def cdf(self, x: Floats) -> Floats:
        return np.interp(x, self.x, self.f, left=0.0, right=1.0)

    def draw(self, uniform: Floats) -> Floats:
        """Turn numbers that are uniform on (0, 1) into draws, by inverting the distribution function."""
        return np.interp(uniform, self.f, self.x)

    def affine(self, scale: float, shift: float) -> "TabulatedDistribution":
        if scale == 0:
            return point(shift)
        x = self.x if scale > 0 else self.x[::-1]
        f = self.f if scale > 0 else 1 - self.f[::-1]
        return TabulatedDistribution(
            scale * x + shift,
            f,
            scale * self.breakpoints + shift,
            lambda: [copy.affine(scale, shift) for copy in self._make_rough()],
            self.sampled,
        )

    @cached_property
    def _gains(self) -> Floats:
        """E[max(X - x, 0)] at each of the table's points: the integral of 1 - F from there on."""
        by_cell = np.diff(self.x) * (1 - (self.f[1:] + self.f[:-1]) / 2)
        return np.append(np.cumsum(by_cell[::-1])[::-1], 0)

    @property
    def shortfalls(self) -> Floats:
        """E[max(x - X, 0)] at each of the table's points."""
        return np.asarray(self._gains + self.x - self.mean)

    def gain(self, over: float) -> float:
        """E[max(X - over, 0)]: eq. 23 of Myers (1992)."""
        after = int(np.searchsorted(self.x, over, side="right"))
        if after == len(self.x):
            return 0.0
        mean_survival = 1 - (self.f[after] + np.interp(over, self.x, self.f, left=0.0)) / 2
        return float(self._gains[after] + (self.x[after] - over) * mean_survival)

    def break_even(self, cost: float) -> float:
        """The value below which `gain` is more than the cost: the reservation value of a look at that cost."""
        if cost < 0:
            return np.inf
        if cost == 0:
            return self.high
        if cost >= self._gains[0]:
            return self.mean - cost
        return float(np.interp(cost, self._gains[::-1], self.x[::-1]))


def point(value: float) -> TabulatedDistribution:
    """A value known for certain."""
    return TabulatedDistribution(np.full(2, value), np.array([0.0, 1.0]), np.array([value]))


class Mixture(Distribution):
    """One of several distributions, each with a probability: its weight."""

    def __init__(self, weights: Floats, components: Sequence[Distribution]) -> None:
        self.weights = weights
        self.components = components
        means = np.array([each.mean for each in components])
        variances = np.array([each.variance for each in components])
        self.mean = mean_of(means, weights)
        self.variance = float(weights @ (variances + (means - self.mean) ** 2))
        self.breakpoints = np.unique(np.concatenate([each.breakpoints for each in components]))
        self.landmarks = np.unique(np.concatenate([each.landmarks for each in components]))
        self.atoms, which = np.unique(
            np.concatenate([each.atoms for each in components]), return_inverse=True
        )
        masses = [weight * each.masses for weight, each in zip(weights, components, strict=True)]
        self.masses = np.bincount(which, np.concatenate(masses), len(self.atoms)).astype(float)
        self.exact = all(each.exact for each in components)

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(self.weights @ np.array([each.cdf(x) for each in self.components]))


def mix(weights: Floats, components: Sequence[Distribution]) -> Distribution:
    """The mixture of those that have any weight. If only one has, it is returned itself."""
    kept = [each for weight, each in zip(weights, components, strict=True) if weight > 0]
    return kept[0] if len(kept) == 1 else Mixture(weights[weights > 0], kept)

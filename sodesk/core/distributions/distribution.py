"""Distributions on the line, with atoms: an event's probability, an expectation, a best value."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sodesk.core.numbers import TIE, Flags, Floats, mean_of, subdivide, tied
from sodesk.core.progress import checkpoint

_SAMPLED_POINTS = 800
_SPREADS = np.array([-1000, -150, -25, -6, 0, 6, 25, 150, 1000])
_CLOSER = np.concatenate([-(0.1 ** np.arange(1, 8)), [0], 0.1 ** np.arange(1, 8)])


class Distribution(ABC):
    """A distribution on a bounded range. Everything follows from its distribution function."""

    mean: float
    variance: float
    breakpoints: Floats
    """The two ends, and wherever else the distribution function is not smooth, in order."""
    atoms: Floats = np.empty(0)
    """The values that have a probability of their own, in order."""
    masses: Floats = np.empty(0)
    exact = True
    """Whether `cdf` is right to about nine digits."""
    sampled = False
    extra_depth = 0
    """Further steps, of a factor of 33, for which `cdf` stays right as it nears a knot at 0."""

    @abstractmethod
    def cdf(self, x: Floats) -> Floats:
        """P(X <= x)."""

    @property
    def low(self) -> float:
        return float(self.breakpoints[0])

    @property
    def high(self) -> float:
        return float(self.breakpoints[-1])

    @property
    def sd(self) -> float:
        return float(np.sqrt(max(self.variance, 0.0)))

    @cached_property
    def landmarks(self) -> Floats:
        """The breakpoints, and enough points about the mean that no narrow peak hides between two."""
        offsets = _SPREADS * self.sd
        near = (self.mean + offsets)[np.abs(offsets) < (self.high - self.low) / 4]
        if 25 * self.sd > self.high - self.low:
            return self.breakpoints
        return np.union1d(self.breakpoints, near.clip(self.low, self.high))

    def atoms_cdf(self, x: Floats) -> Floats:
        """The part of P(X <= x) that is in atoms."""
        return np.append(0, np.cumsum(self.masses))[np.searchsorted(self.atoms, x, side="right")]

    def quantile(self, levels: ArrayLike) -> Floats:
        """The least x with P(X <= x) >= level, for each of the levels."""
        q = np.atleast_1d(np.asarray(levels, dtype=float))[:, None]
        start = np.union1d(subdivide(self.landmarks, 3), np.nextafter(self.atoms, -np.inf))
        x, f = np.tile(start, (len(q), 1)), np.tile(self.cdf(start), (len(q), 1))
        for _ in range(60):
            above = np.where(f[:, -1] < q[:, 0] - 1e-14, x.shape[1] - 1, (f >= q - 1e-14).argmax(axis=1))
            ends = np.column_stack([(above - 1).clip(0), above])
            x, f = np.take_along_axis(x, ends, 1), np.take_along_axis(f, ends, 1)
            width = np.diff(x)
            if (width <= 1e-11 * self.sd + 1e-15 * np.abs(x[:, 1:])).all():
                break
            guess = (q - f[:, :1]) / np.maximum(np.diff(f), 1e-300)
            shares = np.hstack([guess + _CLOSER, np.tile([0.25, 0.5, 0.75], (len(q), 1))])
            inner = x[:, :1] + width * np.sort(shares.clip(0, 1))
            x = np.hstack([x[:, :1], inner, x[:, 1:]])
            f = np.hstack([f[:, :1], self.cdf(inner.ravel()).reshape(inner.shape), f[:, 1:]])
        return np.asarray(x[:, 1].clip(self.low, self.high))

    def probability_between(self, low: float, high: float) -> float:
        """Both ends included."""
        below, within = self.cdf(np.array([low, high]))
        ends = self.masses[
            (tied(self.atoms, low) & (self.atoms <= low)) | (tied(self.atoms, high) & (self.atoms > high))
        ]
        return float(np.clip(within - below + ends.sum(), 0, 1))

    @cached_property
    def density(self) -> tuple[Floats, Floats]:
        """The continuous part as a curve: positions, and the mean density about each.

        Means over cells stay finite where the density itself does not.
        """
        marks, cells = self.landmarks, 50 if self.sampled else 160
        if len(marks) < 2 or self.masses.sum() > 1 - 1e-12:
            return np.empty(0), np.empty(0)
        marks = marks[np.unique(np.linspace(0, len(marks) - 1, cells // 2).round().astype(int))]
        finest = np.maximum(
            min(self.high - self.low, 20 * self.sd) / cells, np.abs(marks[1:] - self.mean) / cells
        )
        pieces = np.ceil(np.diff(marks) / finest)
        edges = subdivide(
            marks, np.where(np.diff(marks) > 0, pieces.clip(2 if self.sampled else 6, cells), 1).astype(int)
        )
        heights = np.diff(self.cdf(edges) - self.atoms_cdf(edges)).clip(0) / np.diff(edges)
        centres = (edges[1:] + edges[:-1]) / 2
        if len(heights) < 2:
            return edges, np.repeat(heights, 2)
        first, last = (1.5 * heights[[0, -1]] - 0.5 * heights[[1, -2]]).clip(0, 2 * heights[[0, -1]])
        return np.r_[edges[0], centres, edges[-1]], np.r_[first, heights, last]

    def tabulate(self, cells: int) -> "TabulatedDistribution":
        """A table from about this many points of the distribution function, placed where they are needed."""
        checkpoint()
        x = subdivide(self.landmarks, 3) if self.high > self.low else self.breakpoints
        x = np.union1d(x, self._near_piles()) if cells > 50 else x
        f = self.cdf(x) - self.atoms_cdf(x)
        for _ in range(12):
            mass, width = np.diff(f).clip(0), np.diff(x)
            if mass.sum() < 1e-14:
                break
            # A neighbour's mass counts too, so that no wide cell lies beside a heavy one.
            error = np.sqrt(np.convolve(mass, np.ones(3))[1:-1] * width)
            need = cells * (0.3 * mass + 0.7 * error / error.sum())
            need[width < 1e-12 * self.sd + 1e-14 * np.abs(x[1:])] = 0
            if need.max() < 1.5:
                break
            new = np.setdiff1d(subdivide(x, need.round().clip(1, 30).astype(int)), x)
            order = np.argsort(np.append(x, new))
            x, f = np.append(x, new)[order], np.append(f, self.cdf(new) - self.atoms_cdf(new))[order]
        fixed, odd = np.isin(x, self.breakpoints), np.arange(len(x)) % 2 == 1
        halves = (fixed | odd, fixed | ~odd)
        return self._joined(x, f, lambda: [self._joined(x[keep], f[keep]) for keep in halves])

    def _near_piles(self) -> Floats:
        """Points that close in geometrically on each knot against which a weight below 1 piles up mass."""
        sides = self.breakpoints[:, None] + np.array([-1e-7, 1e-7]) * self.sd
        piled = np.diff((self.cdf(sides.ravel()) - self.atoms_cdf(sides.ravel())).reshape(-1, 2))[:, 0] > 1e-4
        steps = self.sd * np.append(0.4 ** np.arange(1, 30), 0.03 ** np.arange(8, 8 + self.extra_depth))
        return np.ravel(self.breakpoints[piled, None] + np.append(-steps, steps)).clip(self.low, self.high)

    def _joined(
        self, x: Floats, f: Floats, rough: Callable[[], Sequence["TabulatedDistribution"]] = tuple
    ) -> "TabulatedDistribution":
        """A table through points of the continuous part, with the atoms put back."""
        x, f = _smoothed(x, f, np.isin(x, self.breakpoints)) if len(x) > 2 else (x, f)
        before = np.searchsorted(x, self.atoms)
        full = f + self.atoms_cdf(x)
        full = np.insert(full, before, full[before] - self.masses)
        return TabulatedDistribution(np.insert(x, before, self.atoms), full, self.breakpoints, rough)

    @cached_property
    def table(self) -> "TabulatedDistribution":
        return self.tabulate(240)

    def affine(self, scale: float, shift: float) -> "Distribution":
        """The distribution of scale * X + shift."""
        return self if (scale, shift) == (1, 0) else self.table.affine(scale, shift)


def _smoothed(x: Floats, f: Floats, corners: Flags) -> tuple[Floats, Floats]:
    """Four times the points, on a rising cubic through the given ones that may bend sharply at the corners."""
    width, rise = np.diff(x), np.diff(f).clip(0)
    secant = rise / width
    slope = (secant[:-1] * width[1:] + secant[1:] * width[:-1]) / (width[1:] + width[:-1])
    slope = np.r_[0, np.minimum(slope, 3 * np.minimum(secant[:-1], secant[1:])), 0]
    start, end = (
        np.where(corners[side], 0, slope[side] * width - rise) for side in (slice(-1), slice(1, None))
    )
    t = np.arange(4)[:, None] / 4
    inner = f[:-1] + t * (rise + (1 - t) * (start * (1 - t) - end * t))
    points, kept = np.unique(np.append((x[:-1] + t * width).T, x[-1]), return_index=True)
    return points, np.append(inner.T, f[-1])[kept]


def _without_rounding(ordered: Floats) -> Floats:
    """Rising values, where those that differ only by rounding are made equal. A vast one blurs no others."""
    sizes = np.maximum(np.abs(ordered), np.median(np.abs(ordered)) or 1e-250)
    grid = 2.0 ** np.floor(np.log2(TIE * sizes))
    opens = np.append(True, np.diff((ordered / grid).round() * grid) != 0)
    return np.asarray(ordered[opens][np.cumsum(opens) - 1])


class TabulatedDistribution(Distribution):
    """A distribution function that is straight between given points. A repeated x is an atom."""

    def __init__(
        self,
        x: Floats,
        f: Floats,
        breakpoints: Floats,
        rough: Callable[[], Sequence["TabulatedDistribution"]] = tuple,
        sampled: bool = False,
    ) -> None:
        self.x, self.f = x, np.r_[0.0, np.maximum.accumulate(f[1:-1]).clip(0, 1), 1.0]
        mass, width = np.diff(self.f), np.diff(x)
        jumps = (width == 0) & (mass > 0)
        self.atoms, self.masses = x[1:][jumps], mass[jumps]
        self.breakpoints = np.union1d(breakpoints, self.atoms)
        self.exact = not (sampled or (mass * width).any())
        self.sampled, self._rough = sampled, rough
        centres = x[1:] - width / 2
        self.mean = float(mass @ centres)
        self.variance = float(mass @ ((centres - self.mean) ** 2 + width**2 / 12))

    @classmethod
    def of_points(cls, values: Floats, weights: Floats) -> "TabulatedDistribution":
        """Atoms alone."""
        atoms, which = np.unique(values[weights > 0], return_inverse=True)
        steps = np.append(0, np.cumsum(np.bincount(which, weights[weights > 0]))) / weights.sum()
        return cls(np.repeat(atoms, 2), np.repeat(steps, 2)[1:-1], atoms)

    @classmethod
    def of_samples(cls, samples: Floats, weights: Floats) -> "TabulatedDistribution":
        """From independent sets of samples, one a row. A value that repeats becomes an atom."""

        def of(
            values: Floats, shares: Floats, points: int, parts: Sequence[TabulatedDistribution] = ()
        ) -> TabulatedDistribution:
            order = np.argsort(values)
            ordered = _without_rounding(values[order])
            below = np.append(0, np.cumsum(shares[order])) / shares.sum()
            x = np.unique(
                ordered[
                    ((len(order) - 1) * (1 - np.cos(np.linspace(0, np.pi, points))) / 2).round().astype(int)
                ]
            )
            ranks = np.column_stack([np.searchsorted(ordered, x, side) for side in ("left", "right")])
            f, single = below[ranks], np.diff(ranks)[:, 0] < 8
            f[single] = f[single].mean(axis=1, keepdims=True)
            keep = np.column_stack([~single, np.ones_like(single)]).ravel()
            return cls(np.repeat(x, 2)[keep], f.ravel()[keep], x[[0, -1]], lambda: parts, sampled=True)

        # The rough copies have half the points, so that they show the error of straight cells in a long tail too.
        rough = [
            of(values, shares, _SAMPLED_POINTS // 2) for values, shares in zip(samples, weights, strict=True)
        ]
        return of(samples.ravel(), weights.ravel(), _SAMPLED_POINTS, rough)

    @property
    def table(self) -> "TabulatedDistribution":
        return self

    def cdf(self, x: Floats) -> Floats:
        return np.interp(x, self.x, self.f, left=0.0, right=1.0)

    def draw(self, uniform: Floats) -> Floats:
        """Turn numbers that are uniform on (0, 1) into draws."""
        return np.interp(uniform, self.f, self.x)

    def affine(self, scale: float, shift: float) -> "TabulatedDistribution":
        if scale == 0:
            return point(shift)
        x, f = (self.x, self.f) if scale > 0 else (self.x[::-1], 1 - self.f[::-1])
        breakpoints = scale * self.breakpoints + shift
        return TabulatedDistribution(
            scale * x + shift,
            f,
            breakpoints,
            lambda: [copy.affine(scale, shift) for copy in self._rough()],
            self.sampled,
        )

    @cached_property
    def rough(self) -> Sequence["TabulatedDistribution"]:
        """Worse copies, from fewer points or samples. How far a figure moves with them bounds its error."""
        return self._rough() or [self]

    @cached_property
    def _gains(self) -> Floats:
        cells = np.diff(self.x) * (1 - (self.f[1:] + self.f[:-1]) / 2)
        return np.append(np.cumsum(cells[::-1])[::-1], 0)

    @property
    def shortfalls(self) -> Floats:
        """E[max(x - X, 0)] at each of the table's points."""
        return np.asarray(self._gains + self.x - self.mean)

    def gain(self, over: float) -> float:
        """E[max(X - over, 0)]: eq. 23 of Myers (1992)."""
        after = int(np.searchsorted(self.x, over, side="right"))
        if after == len(self.x):
            return 0.0
        beyond = 1 - (self.f[after] + np.interp(over, self.x, self.f, left=0.0)) / 2
        return float(self._gains[after] + (self.x[after] - over) * beyond)

    def break_even(self, cost: float) -> float:
        """The value below which `gain` is more than the cost."""
        if cost <= 0:
            return self.high if cost == 0 else np.inf
        if cost >= self._gains[0]:
            return self.mean - cost
        return float(np.interp(cost, self._gains[::-1], self.x[::-1]))


def point(value: float) -> TabulatedDistribution:
    """A value known for certain."""
    return TabulatedDistribution(np.full(2, value), np.array([0.0, 1.0]), np.array([value]))


class Mixture(Distribution):
    """One of several distributions, each with a probability."""

    def __init__(self, weights: Floats, parts: Sequence[Distribution]) -> None:
        self.weights, self.parts = weights, parts
        means = np.array([part.mean for part in parts])
        self.mean = mean_of(means, weights)
        self.variance = float(weights @ ([part.variance for part in parts] + (means - self.mean) ** 2))
        self.breakpoints = np.unique(np.concatenate([part.breakpoints for part in parts]))
        self.landmarks = np.unique(np.concatenate([part.landmarks for part in parts]))
        self.atoms, which = np.unique(np.concatenate([part.atoms for part in parts]), return_inverse=True)
        masses = np.concatenate([weight * part.masses for weight, part in zip(weights, parts, strict=True)])
        self.masses = np.bincount(which, masses, len(self.atoms)).astype(float)
        self.exact = all(part.exact for part in parts)

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(self.weights @ np.array([part.cdf(x) for part in self.parts]))


def mix(weights: Floats, parts: Sequence[Distribution]) -> Distribution:
    kept = [part for weight, part in zip(weights, parts, strict=True) if weight > 0]
    return kept[0] if len(kept) == 1 else Mixture(weights[weights > 0], kept)

"""Several independent distributions together: eqs. 8 and 12 to 16 of Myers (1992)."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from sodesk.core.distributions.distribution import Distribution, Mixture, TabulatedDistribution, mix
from sodesk.core.distributions.quadrature import gauss, integrate
from sodesk.core.numbers import TIE, Estimate, Floats, estimates, subdivide, tied

_TABLE_FLOOR = 1e-6
"""The least error that a figure from tables is given, as a share of it or of their range: rough tables may agree by luck."""


def with_error(
    figures: Callable[[list[TabulatedDistribution]], Floats], lines: Sequence[Distribution]
) -> list[Estimate]:
    """Compute figures from the lines' tables, and bound their errors by trying rougher tables."""
    tables = [line.table for line in lines]
    best = figures(tables)
    if all(table.exact for table in tables):
        return estimates(best)
    copies = max(len(table.rough) for table in tables)
    others = np.array(
        [figures([table.rough[k % len(table.rough)] for table in tables]) for k in range(copies)]
    )
    reach = max(1, float(np.ptp([end for table in tables for end in (table.low, table.high)])))
    errors = 2 * np.abs(others - best).max(axis=0)
    errors += _TABLE_FLOOR * np.abs(best).clip(max=reach) + TIE * np.abs(best)
    return estimates(best, errors, any(table.sampled for table in tables))


def common_grid(tables: Sequence[TabulatedDistribution], size: int, marks: Sequence[float] = ()) -> Floats:
    """Points that resolve all the tables. Values that tie with an atom or an end share one thin cell."""
    points = np.unique(np.concatenate([table.x for table in tables]))
    special = np.unique(np.concatenate([table.breakpoints for table in tables]))
    margin = TIE * np.abs(special) + 1e-290
    apart = np.diff(special) > margin[1:]
    starts = (special - margin / 2)[np.append(True, apart)]
    ends = (special + margin / 2)[np.append(apart, True)]
    points = points[:: 1 + len(points) // size]
    points = points[np.searchsorted(starts, points, side="right") == np.searchsorted(ends, points)]
    return np.unique(np.concatenate([points, starts, ends, marks]))


def grid_size(tables: Sequence[TabulatedDistribution]) -> int:
    """As many points as the largest table has, and more as there are more tables to resolve."""
    return int(max(len(table.x) for table in tables) * min(len(set(tables)), 4))


def chance_best(lines: Sequence[Distribution]) -> list[Estimate]:
    """The probability that each is the highest, with ties shared: eq. 13 for any number of them."""

    def within(tables: list[TabulatedDistribution], grid: Floats) -> Floats:
        f = np.array([table.cdf(grid) for table in tables])
        rise = np.diff(f)
        # Inside a cell each is taken as uniform, which is also the fair way to share a tie.
        claims = np.zeros_like(rise)
        for node, weight in zip(*gauss(min(len(tables) // 2 + 1, 12)), strict=True):
            at = np.maximum(f[:, :-1] + node * rise, 1e-300)
            claims += weight * rise / at * at.prod(axis=0)
        return np.asarray(claims @ (np.diff(f.prod(axis=0)) / np.maximum(claims.sum(axis=0), 1e-300)))

    def shares(tables: list[TabulatedDistribution]) -> Floats:
        grid, held = common_grid(tables, 2 * grid_size(tables)), max(500, 200_000 // len(tables))
        parts = (within(tables, grid[at : at + held + 1]) for at in range(0, len(grid) - 1, held))
        return np.asarray(sum(parts))

    return with_error(shares, lines)


def expected_gain(lines: Sequence[Distribution], over: float) -> Estimate:
    """E[max] - over: the mean of eq. 12. With a certain value among the lines, this is eq. 23."""
    floor = max(line.low for line in lines)
    lines = [line for line in lines if line.high > floor]
    if not lines:
        return Estimate(floor - over)
    centre = float(np.clip(over, floor, max(line.high for line in lines)))

    def from_tables(tables: list[TabulatedDistribution]) -> Floats:
        edges = common_grid(tables, grid_size(tables), [floor, centre])
        edges = edges[edges >= floor]
        nodes, weights = gauss(2)
        x = edges[:-1, None] + np.diff(edges)[:, None] * nodes
        return np.array([np.diff(edges) @ excess(tables, x) @ weights])

    def excess(among: Sequence[Distribution], x: Floats) -> Floats:
        below = np.ones_like(x)
        for line, copies in sorted(Counter(among).items(), key=lambda item: -item[0].mean):
            matters = below > 1e-18
            below[matters] *= line.cdf(x[matters]) ** copies
        return (x > centre) - below

    edges = np.unique(np.concatenate([[floor], *(line.landmarks for line in lines)]).clip(floor))
    if len(edges) > 40 and len({knot for line in lines for knot in line.breakpoints.tolist()}) < 12:
        # No peak can hide in a product of rising functions, so many lines can share a few panels.
        edges = np.union1d(
            edges[:: len(edges) // 4], np.concatenate([line.breakpoints for line in lines]).clip(floor)
        )
    if len(edges) * len(set(lines)) > 2000 or not all(line.exact for line in lines):
        gain = with_error(from_tables, lines)[0]
        return Estimate(gain.value + centre - over, gain.error, gain.sampled)
    spread = max(line.sd for line in lines)
    # Leaving `centre` out of the edges saves a panel, where the range is too short to lose digits.
    if edges[-1] - floor < 100 * spread:
        centre = floor
    edges = np.union1d(edges, [centre])
    value, error = integrate(lambda x: excess(lines, x), edges, max(2e-7 * min(spread, 10), 1e-8 * spread))
    return Estimate(float(value[0]) + centre - over, float(error[0]) + 1e-9 * spread)


class Maximum(Distribution):
    """Eq. 12."""

    def __init__(self, lines: Sequence[Distribution]) -> None:
        self._lines = lines
        floor = max(line.low for line in lines)
        self.breakpoints = np.unique(np.concatenate([line.breakpoints for line in lines]).clip(floor))
        self.landmarks = np.unique(np.concatenate([line.landmarks for line in lines]).clip(floor))
        self.exact = all(line.exact for line in lines)
        atoms = np.unique(np.concatenate([line.atoms for line in lines]))
        just_below = np.nextafter(atoms, -np.inf)
        before = [line.cdf(atoms) - line.atoms_cdf(atoms) + line.atoms_cdf(just_below) for line in lines]
        masses = self.cdf(atoms) - np.prod(before, axis=0)
        self.atoms, self.masses = atoms[masses > 1e-15], masses[masses > 1e-15]
        self.variance = max(line.variance for line in lines)  # a first guess, for the table's resolution
        self.mean = max(line.mean for line in lines)
        self.mean, self.variance = self.mean + expected_gain(lines, self.mean).value, self.table.variance

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(np.prod([line.cdf(x) for line in self._lines], axis=0))


class _Combined(Distribution):
    """X + Y or X * Y for two without atoms: X's distribution function, averaged over the steadier Y."""

    exact = False

    def __init__(self, x: Distribution, y: Distribution, multiply: bool) -> None:
        if (x.sd * abs(y.mean) < y.sd * abs(x.mean)) if multiply else (x.sd < y.sd):
            x, y = y, x
        self._x, self._multiply = x.table, multiply
        steps = y.table.x
        if multiply:
            # Dividing by Y magnifies the cells near 0.
            steps = np.union1d(steps, np.outer([y.low, y.high], 0.8 ** np.arange(40)).clip(y.low, y.high))
        masses = np.diff(y.table.cdf(steps))
        self._y, self._masses = ((steps[1:] + steps[:-1]) / 2)[masses > 0], masses[masses > 0]
        corners = (np.multiply if multiply else np.add).outer([x.low, x.high], [y.low, y.high])
        self.breakpoints = np.array([corners.min(), corners.max()])
        if multiply:
            self.mean = x.mean * y.mean
            self.variance = x.variance * y.variance + x.variance * y.mean**2 + y.variance * x.mean**2
        else:
            self.mean, self.variance = x.mean + y.mean, x.variance + y.variance
        self.landmarks = np.union1d(self.landmarks, subdivide(self.breakpoints, 8))

    def cdf(self, x: Floats) -> Floats:
        if not self._multiply:
            return self._masses @ self._x.cdf(x - self._y[:, None])
        below = self._x.cdf(x / np.where(self._y == 0, 1e-200, self._y)[:, None])
        return self._masses @ np.where(self._y[:, None] < 0, 1 - below, below)


@lru_cache(maxsize=256)
def _combine(x: Distribution, y: Distribution, multiply: bool) -> Distribution:
    for one, other in ((x, y), (y, x)):
        if one.low == one.high:
            return other.affine(one.low, 0) if multiply else other.affine(1, one.low)
    for one, other in ((x, y), (y, x)):
        if len(one.atoms):
            weights, parts = _pieces(one)
            return mix(weights, [_combine(part, other, multiply) for part in parts])
    return _Combined(x, y, multiply)


def _pieces(line: Distribution) -> tuple[Floats, Sequence[Distribution]]:
    """Split a line that has atoms into simpler ones."""
    if isinstance(line, Mixture):
        return line.weights, line.parts
    parts: list[Distribution] = [
        TabulatedDistribution.of_points(np.array([atom]), np.ones(1)) for atom in line.atoms
    ]
    rest = 1 - line.masses.sum()
    if rest < 1e-12:
        return line.masses, parts
    x = np.unique(line.table.x)
    smooth = TabulatedDistribution(x, (line.table.cdf(x) - line.atoms_cdf(x)) / rest, x[[0, -1]])
    return np.append(line.masses, rest), [*parts, smooth]


def add(x: Distribution, y: Distribution) -> Distribution:
    """Eq. 15."""
    return _combine(x, y, False)


def subtract(x: Distribution, y: Distribution) -> Distribution:
    """Eq. 16."""
    return add(x, y.affine(-1, 0))


def multiply(x: Distribution, y: Distribution) -> Distribution:
    """Eq. 8."""
    return _combine(x, y, True)


def chance_at_least(x: Distribution, y: Distribution) -> Estimate:
    """P(X >= Y): eq. 13. Unlike the chance of being best, it counts the whole of a tie."""
    share = chance_best([x, y])[0]
    tie = float(x.masses @ tied(x.atoms[:, None], y.atoms) @ y.masses)
    return Estimate(min(1.0, share.value + tie / 2), share.error)

"""Several independent distributions together: eqs. 8 and 12 to 16 of Myers (1992)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from sodesk.core.cache import by_value
from sodesk.core.distributions.distribution import (
    NEGLIGIBLE_MASS,
    Distribution,
    Mixture,
    TabulatedDistribution,
    mix,
)
from sodesk.core.distributions.quadrature import gauss, integrate
from sodesk.core.numbers import TIE, TINY, Estimate, Floats, estimates, subdivide, tied

# Figures from tables

_TABLE_FLOOR = 1e-6
"""The least error that a figure from tables is given, as a share of it or of their range: rough tables may agree by luck."""
_LEAST_MARGIN = 1e-290
"""The width of the thin cell about 0. Its Gauss nodes are still normal floats."""
_MOST_GRID_GROWTH = 4
"""A common grid has at most so many times the points of the largest table."""


def with_error(
    figures: Callable[[list[TabulatedDistribution]], Floats], distributions: Sequence[Distribution]
) -> list[Estimate]:
    """Compute figures from the distributions' tables. Each error is twice the most that rough tables move its figure."""
    tables = [each.table for each in distributions]
    best = figures(tables)
    if all(table.exact for table in tables):
        return estimates(best)
    copies = max(len(table.rough) for table in tables)
    rough = np.array(
        [figures([table.rough[k % len(table.rough)] for table in tables]) for k in range(copies)]
    )
    span = max(1, max(table.high for table in tables) - min(table.low for table in tables))
    errors = 2 * np.abs(rough - best).max(axis=0)
    errors += _TABLE_FLOOR * np.abs(best).clip(max=span) + TIE * np.abs(best)
    return estimates(best, errors, any(table.sampled for table in tables))


def common_grid(tables: Sequence[TabulatedDistribution], size: int, marks: Sequence[float] = ()) -> Floats:
    """About `size` points that resolve all the tables, and the marks.

    Each breakpoint gets a thin cell with no point inside, which breakpoints that tie share. So does an atom's mass.
    """
    breakpoints = _all_breakpoints(tables)
    margin = TIE * np.abs(breakpoints) + _LEAST_MARGIN
    is_apart = np.diff(breakpoints) > margin[1:]
    starts = (breakpoints - margin / 2)[np.append(True, is_apart)]
    ends = (breakpoints + margin / 2)[np.append(is_apart, True)]
    points = np.unique(np.concatenate([table.x for table in tables]))
    points = points[:: 1 + len(points) // size]
    is_outside = np.searchsorted(starts, points, side="right") == np.searchsorted(ends, points)
    return np.unique(np.concatenate([points[is_outside], starts, ends, marks]))


def grid_size(tables: Sequence[TabulatedDistribution]) -> int:
    """As many points as the largest table has, and more as there are more tables to resolve."""
    return int(max(len(table.x) for table in tables) * min(len(set(tables)), _MOST_GRID_GROWTH))


def _all_breakpoints(distributions: Sequence[Distribution]) -> Floats:
    return np.unique(np.concatenate([each.breakpoints for each in distributions]))


def _all_landmarks(distributions: Sequence[Distribution]) -> Floats:
    return np.unique(np.concatenate([each.landmarks for each in distributions]))


# Which is highest

_MOST_CELL_NODES = 12
"""Gauss nodes in a cell. They are exact for up to 24 distributions."""
_VALUES_AT_ONCE = 200_000
_FEWEST_CELLS_AT_ONCE = 500
"""A grid is taken in stretches, to bound the memory: so many tables times cells, but no fewer cells than this."""
_LEADERS = 32
_CEILING_LEVELS = np.array([1e-10, 1e-7, 1e-5, 1e-3, 0.01, 0.05, 0.2, 0.5])
_HOPELESS = 1e-6
"""In a long list, one with no more chance than this against the leaders alone is given 0, with that chance as its error."""


def probability_best(distributions: Sequence[Distribution]) -> list[Estimate]:
    """The probability that each is the highest, with ties shared: eq. 13 for any number of them.

    P(i is highest) = integral of prod(F_j for j != i) dF_i.
    """

    def from_tables(tables: list[TabulatedDistribution]) -> Floats:
        grid = common_grid(tables, 2 * grid_size(tables))
        cells = max(_FEWEST_CELLS_AT_ONCE, _VALUES_AT_ONCE // len(tables))
        stretches = (grid[start : start + cells + 1] for start in range(0, len(grid) - 1, cells))
        return np.asarray(sum(_probability_best_within(tables, stretch) for stretch in stretches))

    ceilings = _ceilings(distributions)
    is_contender = ceilings > _HOPELESS
    left_out = float(ceilings[~is_contender].sum())
    found = estimates(np.zeros(len(distributions)), ceilings)
    contenders = np.flatnonzero(is_contender).tolist()
    for i, share in zip(
        contenders, with_error(from_tables, [distributions[i] for i in contenders]), strict=True
    ):
        found[i] = replace(share, error=share.error + left_out)
    return found


def _ceilings(distributions: Sequence[Distribution]) -> Floats:
    """For each of many, a bound on its probability of being highest that needs no table of it.

    With M the maximum of a few leaders, P(X >= M) <= P(M <= x_0) + sum over k of P(x_k < M <= x_k+1) P(X > x_k).
    """
    ceilings = np.ones(len(distributions))
    if len(distributions) <= 2 * _LEADERS:
        return ceilings
    order = np.argsort([-each.mean - each.sd for each in distributions]).tolist()
    leaders = [distributions[i].table for i in order[:_LEADERS]]
    grid = np.unique(np.concatenate([table.x for table in leaders]))
    grid = np.append(np.nextafter(grid[0], -np.inf), grid)
    below = np.prod([table.cdf(grid) for table in leaders], axis=0)
    steps = np.unique(np.searchsorted(below, _CEILING_LEVELS, side="right") - 1)
    masses = np.diff(below[steps], append=1)
    x = grid[steps] - TIE * np.abs(grid[steps])
    for i in order[_LEADERS:]:
        each = distributions[i]
        if each.exact and not len(each.atoms):
            ceilings[i] = below[steps[0]] + masses @ (1 - each.cdf(x)).clip(0)
    return ceilings


def _probability_best_within(tables: Sequence[TabulatedDistribution], grid: Floats) -> Floats:
    """By table, the probability that it is highest and lies within the grid.

    Inside a cell each is taken as uniform, which is also the fair way to share a tie. The integrand is then a
    polynomial. The probability that the maximum lies in the cell is known exactly, and is shared in proportion.
    """
    f = np.array([table.cdf(grid) for table in tables])
    rise = np.diff(f)
    wins = np.zeros_like(rise)  # by [table, cell]
    for node, weight in zip(*gauss(min(len(tables) // 2 + 1, _MOST_CELL_NODES)), strict=True):
        at_node = np.maximum(f[:, :-1] + node * rise, TINY)
        wins += weight * rise / at_node * at_node.prod(axis=0)
    holds_maximum = np.diff(f.prod(axis=0))
    return np.asarray(wins @ (holds_maximum / np.maximum(wins.sum(axis=0), TINY)))


def probability_at_least(x: Distribution, y: Distribution) -> Estimate:
    """P(X >= Y): eq. 13. Unlike the probability of being highest, it counts the whole of a tie."""
    highest = probability_best([x, y])[0]
    tie = float(x.masses @ tied(x.atoms[:, None], y.atoms) @ y.masses)
    return Estimate(min(1.0, highest.value + tie / 2), highest.error)


# The maximum

_NEGLIGIBLE_PRODUCT = 1e-18
"""Where a product of distribution functions is already below this, the other factors are not evaluated."""
_MANY_PANELS = 40
_FEW_BREAKPOINTS = 12
"""With more panels than the first and fewer breakpoints than the second, the panels are thinned out."""
_MOST_QUADRATURE_WORK = 2000
"""Panels times distinct distributions. Past this, tables are quicker."""
_SHORT_RANGE = 100
"""In standard deviations. Integrating across no more than this loses no digits that matter."""
_ABSOLUTE_TOLERANCE = 2e-6
_LOOSEST_TOLERANCE = 2e-7
_TIGHTEST_TOLERANCE = 1e-8
"""A panel's error is held to the first, if that lies between the other two times the standard deviation."""
_CDF_ERROR = 1e-9
"""Of a distribution function that counts as exact."""
_LEAST_ATOM = 1e-15
"""A smaller jump in a product of distribution functions is rounding."""


def expected_gain(distributions: Sequence[Distribution], over: float) -> Estimate:
    """E[max] - over: the mean of eq. 12. With a certain value among the distributions, this is eq. 23.

    For any pivot c, E[max] = c + integral of ([x > c] - prod F_i(x)) dx. A pivot near the answer keeps its digits.
    The integral is taken by adaptive quadrature, or from tables where that would be slow or no better.
    """
    floor = max(each.low for each in distributions)
    contenders = [each for each in distributions if each.high > floor]
    if not contenders:
        return Estimate(floor - over)
    pivot = float(np.clip(over, floor, max(each.high for each in contenders)))
    edges = _panel_edges(contenders, floor)
    is_slow = len(edges) * len(set(contenders)) > _MOST_QUADRATURE_WORK
    if is_slow or not all(each.exact for each in contenders):
        (gain,) = with_error(lambda tables: _gain_from_tables(tables, floor, pivot), contenders)
        return Estimate(gain.value + pivot - over, gain.error, gain.sampled)

    sd = max(each.sd for each in contenders)
    if edges[-1] - floor < _SHORT_RANGE * sd:
        pivot = floor  # which saves a panel
    tolerance = max(min(_ABSOLUTE_TOLERANCE, _LOOSEST_TOLERANCE * sd), _TIGHTEST_TOLERANCE * sd)
    value, error = integrate(
        lambda x: _integrand(contenders, pivot, x), np.union1d(edges, [pivot]), tolerance
    )
    return Estimate(float(value[0]) + pivot - over, float(error[0]) + _CDF_ERROR * sd)


def _integrand(distributions: Sequence[Distribution], pivot: float, x: Floats) -> Floats:
    """[x > pivot] - prod F_i(x). The highest mean goes first, since it makes the product negligible soonest."""
    product = np.ones_like(x)
    copies = Counter(distributions)
    for each in sorted(copies, key=lambda each: -each.mean):
        matters = product > _NEGLIGIBLE_PRODUCT
        product[matters] *= each.cdf(x[matters]) ** copies[each]
    return (x > pivot) - product


def _panel_edges(distributions: Sequence[Distribution], floor: float) -> Floats:
    edges = np.union1d([floor], _all_landmarks(distributions).clip(floor))
    if len(edges) <= _MANY_PANELS:
        return edges
    breakpoints = _all_breakpoints(distributions)
    if len(breakpoints) >= _FEW_BREAKPOINTS:
        return edges
    # No peak can hide in a product of increasing functions, so many distributions can share four panels.
    return np.union1d(edges[:: len(edges) // 4], breakpoints.clip(floor))


def _gain_from_tables(tables: Sequence[TabulatedDistribution], floor: float, pivot: float) -> Floats:
    """E[max] - pivot, as an array of one, by two Gauss nodes in each cell."""
    edges = common_grid(tables, grid_size(tables), [floor, pivot])
    edges = edges[edges >= floor]
    widths = np.diff(edges)
    nodes, weights = gauss(2)
    x = edges[:-1, None] + widths[:, None] * nodes
    return np.array([widths @ _integrand(tables, pivot, x) @ weights])


class Maximum(Distribution):
    """The highest of several, whose distribution function is the product of theirs: eq. 12."""

    def __init__(self, distributions: Sequence[Distribution]) -> None:
        self._distributions = distributions
        floor = max(each.low for each in distributions)
        self.breakpoints = np.unique(_all_breakpoints(distributions).clip(floor))
        self.landmarks = np.unique(_all_landmarks(distributions).clip(floor))
        self.exact = all(each.exact for each in distributions)
        self.atoms, self.masses = self._jumps()
        highest_mean = max(each.mean for each in distributions)
        self.mean = highest_mean + expected_gain(distributions, highest_mean).value
        self.variance = max(
            each.variance for each in distributions
        )  # a first guess, for the table's resolution
        self.variance = self.table.variance

    def _jumps(self) -> tuple[Floats, Floats]:
        """The atoms and their masses: P(max = x) = prod P(X_i <= x) - prod P(X_i < x)."""
        atoms = np.unique(np.concatenate([each.atoms for each in self._distributions]))
        just_below = np.nextafter(atoms, -np.inf)
        below = [each.continuous_cdf(atoms) + each.atoms_cdf(just_below) for each in self._distributions]
        masses = self.cdf(atoms) - np.prod(below, axis=0)
        is_atom = masses > _LEAST_ATOM
        return atoms[is_atom], masses[is_atom]

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(np.prod([each.cdf(x) for each in self._distributions], axis=0))


# Sums and products

_TOWARDS_ZERO = 0.8 ** np.arange(40)
"""Shares of a factor's ends at which its cells are cut, since dividing by it magnifies the cells near 0."""
_CELLS_A_RULE = 12
"""Two points with the mean and the variance of so many cells average a smooth function as well as the cells do."""
_LEAST_DIVISOR = 1e-200
"""Stands in for a factor of 0. Any number within the limits can be divided by it."""


def _two_point_rules(points: Floats, masses: Floats) -> tuple[Floats, Floats]:
    """Fewer points, as a column, and their masses. Each run of them gives way to its mean ± its standard deviation."""
    starts = np.arange(0, len(points), _CELLS_A_RULE)
    totals = np.add.reduceat(masses, starts)
    shares = masses / totals.repeat(_CELLS_A_RULE)[: len(points)]
    means = np.add.reduceat(shares * points, starts)
    offsets = points - means.repeat(_CELLS_A_RULE)[: len(points)]
    deviations = np.sqrt(np.add.reduceat(shares * offsets**2, starts))
    return np.column_stack([means - deviations, means + deviations]).reshape(-1, 1), totals.repeat(2) / 2


class _Combination(Distribution):
    """Of two independent distributions without atoms: one's distribution function, averaged over the other's cells.

    The average is over the steadier one, so that what is averaged is smooth across its cells.
    """

    exact = False

    def __init__(self, wider: Distribution, steadier: Distribution, edges: Floats, corners: Floats) -> None:
        self._wider = wider.table
        masses = np.diff(steadier.table.cdf(edges))
        self._centres: Floats = ((edges[1:] + edges[:-1]) / 2)[masses > 0, None]
        self._cell_masses: Floats = masses[masses > 0]
        self.breakpoints = np.array([corners.min(), corners.max()])
        self.landmarks = np.union1d(self.landmarks, subdivide(self.breakpoints, 8))


class _Sum(_Combination):
    """P(X + Y <= z) = E[F_X(z - Y)]."""

    def __init__(self, x: Distribution, y: Distribution) -> None:
        if x.sd < y.sd:
            x, y = y, x
        self.mean = x.mean + y.mean
        self.variance = x.variance + y.variance
        super().__init__(x, y, y.table.x, np.add.outer([x.low, x.high], [y.low, y.high]))
        self._centres, self._cell_masses = _two_point_rules(self._centres[:, 0], self._cell_masses)

    def cdf(self, x: Floats) -> Floats:
        return self._cell_masses @ self._wider.cdf(x - self._centres)


class _Product(_Combination):
    """P(X Y <= z) = E[F_X(z / Y)], with 1 - F_X where Y is negative."""

    def __init__(self, x: Distribution, y: Distribution) -> None:
        if x.sd * abs(y.mean) < y.sd * abs(x.mean):
            x, y = y, x
        self.mean = x.mean * y.mean
        self.variance = x.variance * y.variance + x.variance * y.mean**2 + y.variance * x.mean**2
        edges = np.union1d(y.table.x, np.outer([y.low, y.high], _TOWARDS_ZERO).clip(y.low, y.high))
        super().__init__(x, y, edges, np.outer([x.low, x.high], [y.low, y.high]))

    def cdf(self, x: Floats) -> Floats:
        below = self._wider.cdf(x / np.where(self._centres == 0, _LEAST_DIVISOR, self._centres))
        return self._cell_masses @ np.where(self._centres < 0, 1 - below, below)


@by_value(256)
def _combine(x: Distribution, y: Distribution, is_product: bool) -> Distribution:
    """X + Y or X Y. A constant only moves or scales the other, and one with atoms is taken piece by piece."""
    for one, other in ((x, y), (y, x)):
        if one.low == one.high:
            return other.affine(one.low, 0) if is_product else other.affine(1, one.low)
    for one, other in ((x, y), (y, x)):
        if len(one.atoms):
            weights, pieces = _as_mixture(one)
            return mix(weights, [_combine(piece, other, is_product) for piece in pieces])
    return _Product(x, y) if is_product else _Sum(x, y)


def _as_mixture(whole: Distribution) -> tuple[Floats, Sequence[Distribution]]:
    """Weights and simpler distributions: a mixture's own, or else each atom and the continuous part."""
    if isinstance(whole, Mixture):
        return whole.weights, whole.components
    atoms = [TabulatedDistribution.of_points(np.array([atom]), np.ones(1)) for atom in whole.atoms]
    rest = 1 - whole.masses.sum()
    if rest < NEGLIGIBLE_MASS:
        return whole.masses, atoms
    x = np.unique(whole.table.x)
    continuous = TabulatedDistribution(x, (whole.table.cdf(x) - whole.atoms_cdf(x)) / rest, x[[0, -1]])
    return np.append(whole.masses, rest), [*atoms, continuous]


def add(x: Distribution, y: Distribution) -> Distribution:
    """The distribution of X + Y: eq. 15."""
    return _combine(x, y, is_product=False)


def subtract(x: Distribution, y: Distribution) -> Distribution:
    """The distribution of X - Y: eq. 16."""
    return add(x, y.affine(-1, 0))


def multiply(x: Distribution, y: Distribution) -> Distribution:
    """The distribution of X Y: eq. 8."""
    return _combine(x, y, is_product=True)

"""The best way to search, free in order and in stopping, by backward induction.

Alternatives with the same distribution and mean are of one type. A state is how many of each type are still unseen,
with the best value x revealed so far, on a grid. After k looks, where the next costs c[k],

    V(unseen, x) = max(x, the highest unseen mean, max over types i of E[V(unseen less one i, max(x, X[i]))] - c[k]).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import TIE, Estimate, Floats, Ints, TooBigError, rounding_error, subdivide
from sodesk.core.progress import checkpoint
from sodesk.core.searches.search import Outlook, Policy, Search

NO_LOOK = -1
"""In `Level.successor`, a look that cannot be taken."""
_NET = 2
"""The place of the net value in [best, looks, net]."""
_TABLE_OPERATIONS = 30
"""That a point of a table, or a mean, is taken to have been through."""
_GAIN_ALLOWANCE = 1.001
"""A table's gain may be a little low. Raised by this factor, it rules out no look that could pay."""
_FULL_GRID_MOVES = 3000
"""With more possible looks than this, the grid is thinned in proportion, to keep the work level."""
_MOST_THINNING = 6
"""The grid keeps at least one in this many of a table's points, since fewer would blur the advice."""
_FINE_GRID_MOVES = 100
"""With fewer possible looks than this, there is time to cut each cell of the grid into pieces."""
_MOST_PIECES = 6
_BESIDE_BREAK_EVEN = 3e-4
"""In standard deviations, how near to a break-even value the grid has a point on each side."""
_CACHED_CELLS = 8000
"""States times grid points that are worked on at a time, so that they stay in the processor's cache."""
_MOST_STATE_CELLS = 4
"""States times types, as a multiple of the limit on looks. It is known before any state is listed."""
_MOST_LEVEL_CELLS = 100
"""One level's looks times types, as a multiple of the limit on looks. It bounds the memory for listing them."""


class Level(NamedTuple):
    """The states after some number of looks. Both arrays are by [state, type]."""

    unseen: Ints
    successor: Ints
    """The state of the next level to which a look at that type leads, or `NO_LOOK`."""

    @property
    def open_types(self) -> list[int]:
        """Those that can be looked at in some state."""
        return np.flatnonzero((self.successor != NO_LOOK).any(axis=0)).tolist()


class Solution(NamedTuple):
    outlook: Outlook
    shortfalls: list[Estimate]
    """By type, how far a first look at it falls short of the best first look."""

    @property
    def looks_at_all(self) -> bool:
        """The mean number of looks is 0 or at least 1, but for rounding."""
        return self.outlook.looks.value > 0.5


def optimal(search: Search) -> Policy:
    """The best policy. Raises TooBigError if there are too many looks to weigh."""
    blind = Outlook.without_looking(search.blind_value)
    most_looks = most_useful_looks(search)
    if not most_looks:
        return Policy(blind, [])
    type_of = {i: (search.distributions[i], float(search.means[i])) for i in search.queue}
    counts = Counter(type_of.values())
    levels = _levels(np.array(list(counts.values())), most_looks)
    means = np.array([mean for _, mean in counts])
    induction = BackwardInduction(levels, search.costs, means, search.best_known)
    solution = induction.solve([distribution for distribution, _ in counts])
    net = solution.outlook.net
    if not solution.looks_at_all:
        return Policy(blind._replace(net=Estimate(search.blind_value, net.error)), [])
    best_types = {
        each
        for each, shortfall in zip(counts, solution.shortfalls, strict=True)
        if shortfall.value <= TIE * abs(net.value) + shortfall.error
    }
    return Policy(solution.outlook, sorted(i for i in search.queue if type_of[i] in best_types))


def most_useful_looks(search: Search) -> int:
    """A number of looks that the best policy never passes.

    No look adds more than g, the largest E[max(X - its mean, 0)] of any alternative. So no further looks can repay
    their costs past the n at which the sum of g - c[k] over k < n is highest.
    """
    gains = [search.distributions[i].table.gain(float(search.means[i])) for i in search.queue]
    surplus = _GAIN_ALLOWANCE * max(gains, default=0.0) - search.costs[: len(gains)]
    return int(np.argmax(np.append(0, np.cumsum(surplus))))


def _distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """In order, and the place of each row among them. `np.unique` would hold the GIL, and so pause the window."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    is_new = np.ones(len(rows), dtype=bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    places = np.empty(len(rows), dtype=int)
    places[order] = np.cumsum(is_new) - 1
    return ordered[is_new], places


def _levels(counts: Ints, most_looks: int) -> list[Level]:
    """The states after 0, 1, ... looks, from so many alternatives of each type. Raises TooBigError."""
    too_big = TooBigError(f"it has more than {limits.SEARCH_MOVES:,} possible looks to weigh")
    types = len(counts)
    # The number of states after k looks is the coefficient of z^k in the product of 1 + z + ... + z^count.
    states_by_level = np.ones(1)
    for count in counts:
        states_by_level = np.convolve(states_by_level, np.ones(count + 1))[:most_looks]
    if states_by_level.sum() * types > _MOST_STATE_CELLS * limits.SEARCH_MOVES:
        raise too_big
    levels = []
    unseen = counts[None]
    moves = 0
    for _ in range(most_looks):
        state, looked_at = np.nonzero(unseen)
        moves += len(state)
        if moves > limits.SEARCH_MOVES or len(state) * types > _MOST_LEVEL_CELLS * limits.SEARCH_MOVES:
            raise too_big
        after = unseen[state]
        after[np.arange(len(state)), looked_at] -= 1
        following, numbers = _distinct_rows(after)
        successor = np.full(unseen.shape, NO_LOOK)
        successor[state, looked_at] = numbers
        levels.append(Level(unseen, successor))
        unseen = following
    return [*levels, Level(unseen, np.full(unseen.shape, NO_LOOK))]


@dataclass(frozen=True, eq=False)
class BackwardInduction:
    """The recursion of this module's docstring, over the looks that `levels` allows."""

    levels: Sequence[Level]
    costs: Floats
    """By level."""
    means: Floats
    """By type."""
    best_known: float
    """The best value that can be had apart from these types."""

    def solve(self, distributions: Sequence[Distribution]) -> Solution:
        """`distributions` is by type."""
        best, looks, net, *shortfalls = calculus.with_error(self._solve_on, distributions)
        return Solution(Outlook(best, looks, net), shortfalls)

    def _grid(self, tables: list[TabulatedDistribution]) -> Floats:
        """The values of x. The first is one that any alternative can match, and stands for nothing revealed."""
        moves = sum(int((level.successor != NO_LOOK).sum()) for level in self.levels)
        floor = point(max(self.best_known, min(table.low for table in tables)))
        largest_table = max(len(table.x) for table in tables)
        affordable = largest_table * max(_FULL_GRID_MOVES, moves // _MOST_THINNING) // moves
        size = max(min(calculus.grid_size(tables), affordable), 2)
        # The number of looks jumps where one more just repays its cost, so the grid is fine there.
        offers = {
            (tables[each], max(cost, 0))
            for cost, level in zip(self.costs.tolist(), self.levels, strict=False)
            for each in level.open_types
        }
        beside_jumps = [
            table.break_even(cost) + side * _BESIDE_BREAK_EVEN * table.sd
            for table, cost in offers
            for side in (-1, 1)
        ]
        grid = calculus.common_grid([*tables, floor], size, [floor.low, *self.means, *beside_jumps])
        return subdivide(grid[grid >= floor.low], min(_MOST_PIECES, 1 + _FINE_GRID_MOVES // moves))

    def _solve_on(self, tables: list[TabulatedDistribution]) -> Floats:
        """[best, looks, net], and then the shortfall of a first look at each type.

        `values` and `later` hold those three figures for one level and the next, by [figure, state, x].
        """
        grid = self._grid(tables)
        masses = np.array([_masses_on(grid, table) for table in tables])
        cumulative = np.cumsum(masses, axis=1)
        # The long sums run on distances from the best mean, so that a large start does not swell their rounding.
        origin = float(self.means.max())
        grid = grid - origin
        means = self.means - origin
        noise = rounding_error(np.abs(grid).max(), len(grid)) + rounding_error(abs(origin), _TABLE_OPERATIONS)
        later = np.empty(0)
        first_looks = np.zeros(len(tables))
        for cost, level in reversed(list(zip(self.costs, self.levels, strict=False))):
            best_unseen = np.where(level.unseen, means, -np.inf).max(axis=1, keepdims=True)
            stopping = np.maximum(grid, best_unseen)
            values = np.stack([stopping, np.zeros_like(stopping), stopping])
            one_more_look = np.array([0, 1, -cost])[:, None, None]
            for looked_at, states in _batches(level, 1 + _CACHED_CELLS // len(grid)):
                checkpoint()
                # E[V(max(x, X))] = V(x) P(X <= x) + the sum of V(y) P(X = y) over y > x. It is built in place.
                looking = later[:, level.successor[states, looked_at]]
                partial_sums = np.cumsum(looking * masses[looked_at], axis=2)
                looking *= cumulative[looked_at]
                looking -= partial_sums
                looking += partial_sums[..., -1:] + one_more_look
                first_looks[looked_at] = looking[_NET, 0, 0]  # the first level is the last to write this
                so_far = values[:, states]
                values[:, states] = np.where(looking[_NET] > so_far[_NET] + noise, looking, so_far)
            later = values
        return np.append(later[:, 0, 0] + [origin, 0, origin], first_looks.max() - first_looks)


def _masses_on(grid: Floats, table: TabulatedDistribution) -> Floats:
    """The distribution moved onto the grid in the way that keeps its mean.

    P(X <= a grid point) becomes the mean of the distribution function over the cell that follows that point.
    """
    nodes, weights = gauss(2)
    cell_means = table.cdf(grid[:-1, None] + np.diff(grid)[:, None] * nodes) @ weights
    return np.asarray(np.diff(np.r_[0, cell_means, 1]))


def _batches(level: Level, size: int) -> Iterator[tuple[int, Ints]]:
    """Each type with the states in which it can be looked at, so many at a time."""
    for each in level.open_types:
        states = np.flatnonzero(level.successor[:, each] != NO_LOOK)
        for start in range(0, len(states), size):
            yield each, states[start : start + size]

"""The best way to search, free in order and in stopping, by backward induction.

Alternatives with the same distribution, mean and length of look are of one type. A state is how many of each type are
still unseen, with the best value x revealed so far, on a grid. The state fixes the time, and so the cost c[i] of each look:

    V(unseen, x) = max(x, the highest unseen mean, max over types i of E[V(unseen less one i, max(x, X[i]))] - c[i]).

If an alternative must be looked at to be chosen, the unseen means drop out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import TIE, Estimate, Flags, Floats, Ints, TooBigError, rounding_error, subdivide
from sodesk.core.progress import checkpoint
from sodesk.core.searches import ranking
from sodesk.core.searches.search import Outlook, Policy, Search

NO_LOOK = -1
"""In `Level.successor`, a look that cannot be taken."""
_NET = -1
"""The place of the net value in [best, looks, net], and in [net]."""
_TABLE_OPERATIONS = 30
"""That a point of a table, or a mean, is taken to have been through."""
_GAIN_ALLOWANCE = 1.001
"""A table's gain may be a little low. Raised by this factor, it rules out no look that could pay."""
_MOST_TABULATED = 64
"""Of the distributions that a bound leaves worth a look. Tables of more would seldom bring a search within reach."""
_FEW_MOVES = 300
"""With no more possible looks, finding the states that are never met saves less than it takes."""
_FULL_GRID_MOVES = 3000
"""With more possible looks than this, the grid is thinned in proportion, to keep the work level."""
_MOST_THINNING = 6
"""The grid keeps at least one in this many of a table's points, since fewer would blur the advice."""
_FINE_GRID_MOVES = 100
"""With fewer possible looks than this, there is time to cut each cell of the grid into pieces."""
_MOST_PIECES = 6
_BESIDE_BREAK_EVEN = 3e-4
"""In standard deviations, how near to a break-even value the grid has a point on each side."""
_MOST_BREAK_EVENS = 400
"""Those of the earliest looks, which are the likeliest to be taken."""
_CACHED_CELLS = 24_000
"""Figures times states times grid points that are worked on at a time, so that they stay in the processor's cache."""
_MOST_STATE_CELLS = 4
"""States times types, as a multiple of the limit on looks. It is known before any state is listed."""
_MOST_LEVEL_CELLS = 100
"""One level's looks times types, as a multiple of the limit on looks. It bounds the memory for listing them."""


class Level(NamedTuple):
    """The states after some number of looks. All arrays are by [state, type]."""

    unseen: Ints
    successor: Ints
    """The state of the next level to which a look at that type leads, or `NO_LOOK`."""
    costs: Floats

    @property
    def open_types(self) -> list[int]:
        """Those that can be looked at in some state."""
        return np.flatnonzero((self.successor != NO_LOOK).any(axis=0)).tolist()


class _Type(NamedTuple):
    distribution: Distribution
    mean: float
    length: float


class _Pass(NamedTuple):
    """What one backward pass finds."""

    figures: Floats
    first_looks: Floats
    """By type, the net value of beginning with it."""
    taken: list[Flags]
    """By level and then [state, type]: that look is the best step at some x. Only a pass for the net alone has it."""


class Solution(NamedTuple):
    outlook: Outlook
    shortfalls: dict[int, Estimate]
    """By type that there is time for, how far a first look at it falls short of the best first look."""

    @property
    def looks_at_all(self) -> bool:
        """The mean number of looks is 0 or at least 1, but for rounding."""
        return self.outlook.looks.value > 0.5


def optimal(search: Search) -> Policy:
    """The best policy. Raises TooBigError if there are too many looks to weigh."""
    blind = Outlook.without_looking(search.blind_value)
    contenders = _worth_a_look(search)
    most_looks = min(most_useful_looks(search), len(contenders))
    if not most_looks:
        return Policy(blind, [])
    type_of = {i: _Type(search.distributions[i], search.means[i], search.lengths[i]) for i in contenders}
    counts = Counter(type_of.values())
    one_of_each = list({each: i for i, each in type_of.items()}.values())
    levels = _levels(search, one_of_each, np.array(list(counts.values())), most_looks)
    best_other = np.delete(search.blind_values, contenders).max(initial=-np.inf)
    solution = BackwardInduction(search, one_of_each, levels, best_other).solve()
    net = solution.outlook.net
    if not solution.looks_at_all:
        return Policy(blind._replace(net=Estimate(search.blind_value, net.error)), [])
    types = list(counts)
    best_types = {
        types[number]
        for number, shortfall in solution.shortfalls.items()
        if shortfall.value <= TIE * abs(net.value) + shortfall.error
    }
    return Policy(solution.outlook, sorted(i for i in contenders if type_of[i] in best_types))


def _worth_a_look(search: Search) -> list[int]:
    """The queue, without some alternatives that the best policy never looks at.

    Let r be what the others are sure to give, seen or not. A policy that made up the result X of a look, and took the best
    of the others in its place, would lose at most E[max(X - r, 0)]. It would save the look's time, at the lowest price.
    """
    sure = np.minimum(search.summaries.lows, search.blind_values)
    rivals = best_of_others(sure)
    least_costs = search.prices.min() * search.lengths / _GAIN_ALLOWANCE
    may_pay = ranking.gain_bounds(search, rivals) >= least_costs
    contenders = [i for i in search.queue if may_pay[i]]
    if len({search.distributions[i] for i in contenders}) > _MOST_TABULATED:
        return contenders
    return [i for i in contenders if search.distributions[i].table.gain(rivals[i]) >= least_costs[i]]


def best_of_others(values: Floats) -> Floats:
    """For each of the values, the highest of the rest."""
    leader = int(values.argmax())
    others = np.full(len(values), values[leader])
    others[leader] = np.delete(values, leader).max(initial=-np.inf)
    return others


def least_rivals(search: Search) -> Floats:
    """By alternative, the least that could be had in place of what a look at it reveals.

    That is its own mean, or else the worst that other looks can leave in hand.
    """
    if not search.must_look:
        return search.means
    return np.full(len(search.means), search.least_in_hand(search.summaries.lows[search.queue].min()))


def most_useful_looks(search: Search) -> int:
    """A number of looks that the best policy never passes.

    No look adds more than g, the largest E[max(X - its least rival, 0)] of any alternative. So no further looks can
    repay their least costs c[k] past the n at which the sum of g - c[k] over k < n is highest.
    """
    if not search.queue:
        return 0
    most_gain = next(ranking.by_gain(search, least_rivals(search), np.zeros(len(search.means)))).score
    surplus = np.append(0, np.cumsum(_GAIN_ALLOWANCE * most_gain - search.least_costs))
    fewest = 0 if search.may_stop else 1
    return fewest + int(np.argmax(surplus[fewest:]))


def _distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """In order, and the place of each row among them. `np.unique` would hold the GIL, and so pause the window."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    is_new = np.ones(len(rows), dtype=bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    places = np.empty(len(rows), dtype=int)
    places[order] = np.cumsum(is_new) - 1
    return ordered[is_new], places


def _levels(search: Search, one_of_each: list[int], counts: Ints, most_looks: int) -> list[Level]:
    """The states after 0, 1, ... looks, from so many alternatives of each type. Raises TooBigError."""
    too_big = TooBigError(f"it has more than {limits.SEARCH_MOVES:,} possible looks to weigh")
    types = len(counts)
    # The number of states after k looks is the coefficient of z^k in the product of 1 + z + ... + z^count.
    states_by_level = np.ones(1)
    for count in counts:
        states_by_level = np.convolve(states_by_level, np.ones(count + 1))[:most_looks]
        if states_by_level.sum() * types > _MOST_STATE_CELLS * limits.SEARCH_MOVES:
            raise too_big
    lengths = search.lengths[one_of_each]
    levels = []
    unseen = counts[None]
    moves = 0
    for _ in range(most_looks):
        costs = search.cost((counts - unseen) @ lengths[:, None], lengths)
        state, looked_at = np.nonzero((unseen > 0) & np.isfinite(costs))
        moves += len(state)
        if moves > limits.SEARCH_MOVES or len(state) * types > _MOST_LEVEL_CELLS * limits.SEARCH_MOVES:
            raise too_big
        after = unseen[state]
        after[np.arange(len(state)), looked_at] -= 1
        following, numbers = _distinct_rows(after)
        successor = np.full(unseen.shape, NO_LOOK)
        successor[state, looked_at] = numbers
        levels.append(Level(unseen, successor, costs))
        unseen = following
    return [*levels, Level(unseen, np.full(unseen.shape, NO_LOOK), np.zeros(unseen.shape))]


def _only(levels: Sequence[Level], taken: Sequence[Flags]) -> list[Level]:
    """Every first look, and the states that the looks in `taken` lead to from there."""
    kept_levels = []
    states = np.zeros(1, dtype=int)
    for level, is_taken in zip(levels, [levels[0].successor != NO_LOOK, *taken[1:]], strict=True):
        is_kept = is_taken[states]
        following, numbers = np.unique(level.successor[states][is_kept], return_inverse=True)
        successor = np.full(is_kept.shape, NO_LOOK)
        successor[is_kept] = numbers
        kept_levels.append(Level(level.unseen[states], successor, level.costs[states]))
        states = following
    return kept_levels


@dataclass(frozen=True, eq=False)
class BackwardInduction:
    """The recursion of this module's docstring, over the looks that `levels` allows."""

    search: Search
    one_of_each: list[int]
    """By type, an alternative that is of it."""
    levels: Sequence[Level]
    best_other: float = -np.inf
    """The most that can be had at once from an alternative in the queue that is of none of these types."""

    def solve(self) -> Solution:
        """Most states of a large search are never met. One pass for the net alone finds the others."""
        distributions = [self.search.distributions[i] for i in self.one_of_each]
        levels = self.levels
        if self._moves > _FEW_MOVES:
            tables = [each.table for each in distributions]
            levels = _only(levels, self._backward(tables, levels, net_only=True).taken)

        def figures(tables: list[TabulatedDistribution]) -> Floats:
            found = self._backward(tables, levels, net_only=False)
            is_open = np.isfinite(found.first_looks)
            return np.append(found.figures, found.first_looks.max() - found.first_looks[is_open])

        best, looks, net, *shortfalls = calculus.with_error(figures, distributions)
        return Solution(Outlook(best, looks, net), dict(zip(levels[0].open_types, shortfalls, strict=True)))

    @cached_property
    def _moves(self) -> int:
        return sum(int((level.successor != NO_LOOK).sum()) for level in self.levels)

    @cached_property
    def _offers(self) -> list[tuple[int, float]]:
        """Types, each with a cost at which it can be looked at."""
        offers = (
            (each, max(cost, 0))
            for level in self.levels
            for each in level.open_types
            for cost in np.unique(level.costs[level.successor[:, each] != NO_LOOK, each]).tolist()
        )
        return list(islice(offers, _MOST_BREAK_EVENS))

    def _grid(self, tables: list[TabulatedDistribution], net_only: bool) -> Floats:
        """The values of x. The first is one that any alternative can match, and stands for nothing revealed."""
        moves = self._moves
        floor = point(max(self.best_other, self.search.least_in_hand(min(table.low for table in tables))))
        largest_table = max(len(table.x) for table in tables)
        affordable = largest_table * max(_FULL_GRID_MOVES, moves // _MOST_THINNING) // moves
        size = max(min(calculus.grid_size(tables), affordable), 2)
        # The number of looks jumps where one more just repays its cost, so the grid is fine there. The net does not.
        beside_jumps = [
            tables[each].break_even(cost) + side * _BESIDE_BREAK_EVEN * tables[each].sd
            for each, cost in ([] if net_only else self._offers)
            for side in (-1, 1)
        ]
        means = self.search.means[self.one_of_each]
        grid = calculus.common_grid([*tables, floor], size, [floor.low, *means, *beside_jumps])
        return subdivide(grid[grid >= floor.low], min(_MOST_PIECES, 1 + _FINE_GRID_MOVES // moves))

    def _backward(
        self, tables: list[TabulatedDistribution], levels: Sequence[Level], *, net_only: bool
    ) -> _Pass:
        """The figures are [best, looks, net], or [net].

        `values` and `later` hold them for one level and the next, by [figure, state, x].
        """
        wanted = slice(_NET, None) if net_only else slice(None)
        grid = self._grid(tables, net_only)
        cumulative = _cumulative_on(grid, tables)
        masses = np.diff(cumulative, prepend=0)
        # The long sums run on distances from the best mean, so that a large start does not swell their rounding.
        origin = float(self.search.means[self.one_of_each].max())
        grid = grid - origin
        blind_values = self.search.blind_values[self.one_of_each] - origin
        noise = rounding_error(np.abs(grid).max(), len(grid)) + rounding_error(abs(origin), _TABLE_OPERATIONS)
        later = np.empty(0)
        first_looks = np.full(len(tables), -np.inf)
        taken: list[Flags] = []
        for level in reversed(levels):
            is_first = level is levels[0]
            best_unseen = np.where(level.unseen, blind_values, -np.inf).max(axis=1, keepdims=True)
            stopping = np.maximum(grid, best_unseen)
            if is_first and not self.search.may_stop:
                stopping.fill(-np.inf)
            values = np.stack([stopping, np.zeros_like(stopping), stopping][wanted])
            choices = np.full(stopping.shape, NO_LOOK, dtype=np.int32)
            one_more_look = np.stack(np.broadcast_arrays(0, 1, -level.costs)[wanted])
            for looked_at, states in _batches(level, 1 + _CACHED_CELLS // (len(values) * len(grid))):
                checkpoint()
                # E[V(max(x, X))] = V(x) P(X <= x) + the sum of V(y) P(X = y) over y > x. It is built in place.
                looking = later.take(level.successor[states, looked_at], axis=1)
                partial_sums = np.cumsum(looking * masses[looked_at], axis=2)
                looking *= cumulative[looked_at]
                looking -= partial_sums
                looking += partial_sums[..., -1:] + one_more_look[:, states, looked_at, None]
                if is_first:
                    first_looks[looked_at] = looking[_NET, 0, 0]
                so_far = values.take(states, axis=1)
                is_better = looking[_NET] > so_far[_NET] + noise
                if is_better.any():
                    values[:, states] = np.where(is_better, looking, so_far)
                    if net_only:
                        choices[states] = np.where(is_better, looked_at, choices[states])
            if net_only:
                taken.insert(0, _among(choices, len(tables)))
            later = values
        return _Pass(later[:, 0, 0] + [origin, 0, origin][wanted], first_looks, taken)


def _among(choices: Ints, types: int) -> Flags:
    """By [state, type], whether that type is among the state's choices, which are by [state, x]."""
    is_chosen = np.zeros((len(choices), types + 1), dtype=bool)  # the last column takes NO_LOOK
    np.put_along_axis(is_chosen, choices, True, axis=1)
    return is_chosen[:, :types]


def _cumulative_on(grid: Floats, tables: Sequence[TabulatedDistribution]) -> Floats:
    """P(X <= x) by [table, x], with each distribution moved onto the grid in the way that keeps its mean.

    That is the mean of its distribution function over the cell that follows x.
    """
    nodes, weights = gauss(2)
    points = grid[:-1] + nodes[:, None] * np.diff(grid)
    cumulative = np.ones((len(tables), len(grid)))
    for row, table in zip(cumulative, tables, strict=True):
        row[:-1] = weights @ table.cdf(points)
    return cumulative


def _batches(level: Level, size: int) -> Iterator[tuple[int, Ints]]:
    """Each type with the states in which it can be looked at, so many at a time."""
    for each in level.open_types:
        states = np.flatnonzero(level.successor[:, each] != NO_LOOK)
        for start in range(0, len(states), size):
            yield each, states[start : start + size]

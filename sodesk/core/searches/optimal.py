"""The best way to search, free in order and in stopping, by backward induction.

A state is how many of each sort of alternative are still unseen, with the best value revealed so
far on a grid. Alternatives with the same distribution are one sort.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from sodesk.core import limits
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import TabulatedDistribution, point
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import TIE, Estimate, Floats, Ints, TooBigError, rounding_error, subdivide, tied
from sodesk.core.progress import checkpoint
from sodesk.core.searches.myopic import Outlook, Search

_TABLE_OPERATIONS = 30
"""That a point of a table, or a mean, is taken to have been through."""


def optimal(search: Search) -> tuple[Outlook, list[int]]:
    """What the best policy gives, and its best first looks: none if it stops at once."""
    sort_of = {i: (search.lines[i], float(search.means[i])) for i in search.queue}
    sorts = Counter(sort_of.values())
    blind = float(search.means.max())
    most = _most_looks(search)
    if not most:
        return Outlook(Estimate(blind), Estimate(0.0), Estimate(blind)), []
    levels = _levels(np.array(list(sorts.values())), most)
    means = np.array([mean for _, mean in sorts])
    found = calculus.with_error(
        lambda tables: _solve(search.costs, search.sure, tables, means, levels), [line for line, _ in sorts]
    )
    outlook, firsts = Outlook(*found[:3]), dict(zip(sorts, found[3:], strict=True))
    if outlook.looks.value < 0.5:
        return Outlook(Estimate(blind), Estimate(0.0), Estimate(blind, outlook.net.error)), []
    slack = TIE * abs(outlook.net.value)
    return outlook, sorted(
        i for i, sort in sort_of.items() if firsts[sort].value <= slack + firsts[sort].error
    )


def _most_looks(search: Search) -> int:
    """No look adds more than its gain over its own mean, so past some look they cannot repay their costs."""
    gains = [search.lines[i].table.gain(float(search.means[i])) for i in search.queue]
    surplus = 1.001 * max(gains, default=0.0) - search.costs[: len(gains)]
    return int(np.argmax(np.append(0, np.cumsum(surplus))))


def _levels(sizes: Ints, most: int) -> list[tuple[Ints, Ints]]:
    """After each number of looks: the states, and where a look at each sort leads from each (-1: none left)."""
    ways = np.ones(1)
    for size in sizes:
        ways = np.convolve(ways, np.ones(size + 1))[:most]
    if ways.sum() * len(sizes) > 4 * limits.SEARCH_MOVES:
        raise TooBigError(f"it has more than {limits.SEARCH_MOVES:,} possible looks to weigh")
    levels, states, moves = [], sizes[None], 0
    for _ in range(most):
        state, sort = np.nonzero(states)
        moves += len(state)
        if moves > limits.SEARCH_MOVES or len(state) * len(sizes) > 100 * limits.SEARCH_MOVES:
            raise TooBigError(f"it has more than {limits.SEARCH_MOVES:,} possible looks to weigh")
        after = states[state]
        after[np.arange(len(state)), sort] -= 1
        leads = np.full(states.shape, -1)
        following, leads[state, sort] = np.unique(after, axis=0, return_inverse=True)
        levels.append((states, leads))
        states = following
    return [*levels, (states, np.full(states.shape, -1))]


def _masses(table: TabulatedDistribution, grid: Floats) -> Floats:
    """The distribution moved onto the grid in the way that keeps its mean."""
    nodes, weights = gauss(2)
    return np.asarray(
        np.diff(np.r_[0, table.cdf(grid[:-1, None] + np.diff(grid)[:, None] * nodes) @ weights, 1])
    )


def _blocks(leads: Ints, size: int) -> Iterator[tuple[int, Ints]]:
    """Each sort with the states that can look at it, a few at a time so that they stay in the processor's cache."""
    for sort in np.flatnonzero((leads >= 0).any(axis=0)).tolist():
        able = np.flatnonzero(leads[:, sort] >= 0)
        yield from ((sort, able[first : first + size]) for first in range(0, len(able), size))


def _solve(
    prices: Floats,
    sure: float,
    tables: list[TabulatedDistribution],
    means: Floats,
    levels: list[tuple[Ints, Ints]],
) -> Floats:
    """Best, looks and net; then how far a first look at each sort falls short of the best."""
    moves = sum(int((leads >= 0).sum()) for _, leads in levels)
    floor = point(max(sure, min(table.low for table in tables)))
    size = min(
        calculus.grid_size(tables), max(len(table.x) for table in tables) * max(3000, moves // 6) // moves
    )
    # The number of looks jumps where one more just repays its cost, so the grid is fine there.
    looks = {
        (sort, max(cost, 0))
        for cost, (_, leads) in zip(prices.tolist(), levels, strict=False)
        for sort in np.flatnonzero((leads >= 0).any(axis=0))
    }
    evens = [
        tables[sort].break_even(cost) + side * tables[sort].sd
        for sort, cost in looks
        for side in (-3e-4, 3e-4)
    ]
    grid = calculus.common_grid([*tables, floor], max(size, 2), [floor.low, *means, *evens])
    grid = subdivide(grid[grid >= floor.low], min(6, 1 + 100 // moves))
    masses = [_masses(table, grid) for table in tables]
    below = np.cumsum(masses, axis=1)
    # The long sums run on distances from the best mean, so that a large start does not swell their rounding.
    origin = float(means.max())
    grid = grid - origin
    means = means - origin
    noise = rounding_error(np.abs(grid).max(), len(grid)) + rounding_error(abs(origin), _TABLE_OPERATIONS)
    later, firsts = np.empty(0), np.zeros(len(tables))
    for cost, (states, leads) in reversed(list(zip(prices, levels, strict=False))):
        stop = np.maximum(grid, np.where(states > 0, means, -np.inf).max(axis=1, keepdims=True))
        here = np.stack([stop, np.zeros_like(stop), stop])  # best, looks, net
        for sort, able in _blocks(leads, 1 + 8000 // len(grid)):
            checkpoint()
            # The best revealed stays, unless the look shows something higher.
            look = later[:, leads[able, sort]]
            weighted = np.cumsum(look * masses[sort], axis=2)
            look *= below[sort]
            look -= weighted
            look += weighted[..., -1:] + np.array([0, 1, -cost])[:, None, None]
            firsts[sort] = look[2, 0, 0]
            now = here[:, able]
            here[:, able] = np.where(look[2] > now[2] + noise, look, now)
        later = here
    return np.append(later[:, 0, 0] + [origin, 0, origin], firsts.max() - firsts)


def in_order(search: Search) -> tuple[Outlook, list[int]]:
    """A floor for the best policy: the best that keeps to the order of Weitzman's index."""
    most = _most_looks(search)
    cost = max(
        float(search.costs[: most or 1].clip(max=1e200).mean()),
        1e-3 * max(search.lines[i].sd for i in search.queue),
    )
    order = sorted(search.queue, key=lambda i: -search.lines[i].table.break_even(cost))[:most]
    others = np.delete(search.means, order)
    blind = Outlook(*map(Estimate, (search.means.max(), 0.0, search.means.max())))
    if not most:
        return blind, []
    states = np.triu(np.ones((most + 1, most), dtype=int))
    levels = [(states[[k]], np.where(np.arange(most) == k, 0, -1)[None]) for k in range(most + 1)]
    found = calculus.with_error(
        lambda tables: _solve(search.costs, others.max(initial=-np.inf), tables, search.means[order], levels),
        [search.lines[i] for i in order],
    )
    return (Outlook(*found[:3]), order[:1]) if found[1].value > 0.5 else (blind, [])


def one_look(search: Search) -> tuple[Outlook, list[int]]:
    """Another floor: the best policy that takes at most one look. Unlike the index, it values a look at the leader."""
    blind = float(search.means.max())
    cost = float(search.costs[0])
    rivals = {i: float(np.delete(search.means, i).max(initial=search.lines[i].low)) for i in search.queue}
    chosen = {i: rival + search.lines[i].table.gain(rival) for i, rival in rivals.items()}
    at = max(chosen, key=chosen.__getitem__)
    (best,) = calculus.with_error(
        lambda tables: np.array([rivals[at] + tables[0].gain(rivals[at])]), [search.lines[at]]
    )
    if best.value - best.error - cost <= blind or tied(best.value - cost, blind):
        return Outlook(Estimate(blind), Estimate(0.0), Estimate(blind)), []
    return Outlook(best, Estimate(1.0), best + Estimate(-cost)), [at]


def _ceiling_beside_leader(search: Search) -> float:
    """A ceiling that equals the leader's mean where stopping is plainly right.

    At the lowest cost c, a rival is worth no more than a sure max(its mean, its index). With t the highest of those,
    only the leader X is left to look at, and no policy nets more than max(its mean, t, E[max(X, t)] - c).
    """
    cost = float(search.costs[:-1].min())
    if cost < 0:
        return np.inf
    leader, *rivals = search.queue
    indices = [search.lines[i].table.break_even(cost) for i in rivals]
    rival = max([search.sure, search.lines[leader].low, *search.means[rivals], *indices])
    return float(max(search.means[leader], rival, rival + search.lines[leader].table.gain(rival) - cost))


def ceiling(search: Search) -> float:
    """No policy nets more. At one price for every look, none beats the best of the values that are each cut off
    where a look, or choosing unseen, just breaks even. Any price will do, if what it overcharges is given back.
    """
    tables, costs, means = (
        [search.lines[i].table for i in search.queue],
        search.costs[:-1],
        search.means[search.queue],
    )
    floor = max(search.sure, min(table.low for table in tables))
    x = np.linspace(floor, max(floor, *(table.high for table in tables)), 2001)
    below, bounds = np.array([table.cdf(x[:-1]) for table in tables]), []
    for price in np.unique(np.r_[0, costs[np.isfinite(costs)][:30:2].clip(0)]):
        tops = np.array([table.break_even(price) for table in tables])
        # Below this, a look that is not free is worse than choosing unseen.
        bottoms = [
            np.interp(price + mean - table.mean, table.shortfalls, table.x)
            for table, mean in zip(tables, means, strict=True)
        ]
        low, high = np.where(tops > means, [np.minimum(bottoms, means), tops], means)[..., None]
        cut = np.where(x[:-1] < low, 0, np.where(x[:-1] >= high, 1, below))
        bounds.append(floor + np.diff(x) @ (1 - cut.prod(axis=0)) + np.cumsum(price - costs).max(initial=0))
    return float(min(*bounds, _ceiling_beside_leader(search)))

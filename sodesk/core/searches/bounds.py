"""Floors and a ceiling on what the best policy nets, for a search that is too big to solve.

Weitzman's index of an alternative X, at a cost c for each look, is the z at which E[max(X - z, 0)] = c.
"""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import TabulatedDistribution
from sodesk.core.numbers import Estimate, tied
from sodesk.core.progress import checkpoint
from sodesk.core.searches import ranking
from sodesk.core.searches.optimal import NO_LOOK, BackwardInduction, Level, best_of_others, most_useful_looks
from sodesk.core.searches.search import Outlook, Policy, Search

_LEAST_COST = 1e-3
"""In standard deviations. At no cost an index is just the top of a range, which makes a poor order."""
_CEILING_POINTS = 2001
"""Of the grid on which the ceiling is integrated. A coarser one only raises it."""
_PRICES_TRIED = 15
_LOOKS_A_PRICE = 2
"""Any price gives a ceiling, and the lowest is usually at an early look's cost. So many are tried, so many looks apart."""
_SHORTLIST = 16
"""The looks that an order is first solved for. They are doubled while that adds to the net."""
_NEGLIGIBLE = 1e-9
"""A probability that no bound needs to follow further."""


def floor(search: Search) -> Policy:
    """The best policy that can be found quickly."""
    return max(in_order(search), one_look(search), key=_net)


def _net(policy: Policy) -> float:
    return policy.outlook.net.value


def _blind(search: Search) -> Policy:
    return Policy(Outlook.without_looking(search.blind_value), [])


def in_order(search: Search) -> Policy:
    """The best policy that looks in the order of Weitzman's index, taken at the mean cost of a slot.

    Without a mean to fall back on, few of the useful looks are taken. So the cost at which that policy usually ends is
    tried too, and so is the order of the means.
    """
    most_looks = most_useful_looks(search)
    if not most_looks:
        return _blind(search)
    least_price = _LEAST_COST * search.summaries.deviations.max()
    mean_length = search.lengths[search.queue].mean()

    def by_index(price: float) -> Policy:
        order = (each.alternative for each in ranking.by_index(search, max(price, least_price)))
        return _far_enough_along(search, order, most_looks)

    best = by_index(float(search.prices[: max(round(most_looks * mean_length), 1)].mean()))
    if not search.must_look:
        return best
    last_price = search.prices.take(int(best.outlook.looks.value * mean_length), mode="clip")
    return max(
        best, by_index(float(last_price)), _far_enough_along(search, search.queue, most_looks), key=_net
    )


def _far_enough_along(search: Search, order: Iterable[int], most_looks: int) -> Policy:
    """The best policy that keeps to the order, for as much of it as makes a difference.

    Where costs fall, a long search may repay its first looks though no short one does, so all of the order counts.
    """
    fewest = most_looks if (np.diff(search.prices) < 0).any() else _SHORTLIST
    upcoming = islice(_in_time(search, order), most_looks)
    shortlist: list[int] = []
    best = _blind(search)
    while more := list(islice(upcoming, max(len(shortlist), fewest))):
        shortlist += more
        shorter = best
        best = _along(search, shortlist)
        if _net(best) - _net(shorter) <= best.outlook.net.error:
            break
    return best


def _in_time(search: Search, order: Iterable[int]) -> Iterator[int]:
    """Without the looks that would pass the deadline."""
    start = 0.0
    shortest = search.lengths[search.queue].min()
    for alternative in order:
        if np.isfinite(search.cost(start, search.lengths[alternative])):
            yield alternative
            start += search.lengths[alternative]
        elif np.isinf(search.cost(start, shortest)):
            return


def _along(search: Search, order: list[int]) -> Policy:
    """Each is a type of its own. After k looks there is one state, in which only number k may be looked at."""
    places = np.arange(len(order))[None]
    costs = search.cost(search.starts_in_turn(order)[None, :-1], search.lengths[order])
    levels = [
        Level((places >= k).astype(int), np.where(places == k, 0, NO_LOOK), costs)
        for k in range(len(order) + 1)
    ]
    best_other = np.delete(search.blind_values, order).max(initial=-np.inf)
    solution = BackwardInduction(search, order, levels, best_other).solve()
    return Policy(solution.outlook, order[:1]) if solution.looks_at_all else _blind(search)


def one_look(search: Search) -> Policy:
    """The best policy that takes at most one look. Unlike the index, it values a look at the leader.

    A look at X gives E[max(X, r)] = r + E[max(X - r, 0)], where r is the most that the others give unseen.
    """
    rivals = np.maximum(best_of_others(search.blind_values), search.summaries.lows)
    costs = search.cost(0, search.lengths)
    chosen = next(ranking.by_gain(search, rivals, rivals - costs)).alternative
    if np.isinf(costs[chosen]):
        return _blind(search)
    (best,) = calculus.with_error(
        lambda tables: np.array([rivals[chosen] + tables[0].gain(rivals[chosen])]),
        [search.distributions[chosen]],
    )
    net = best + Estimate(-float(costs[chosen]))
    if search.may_stop and (
        net.value - net.error <= search.blind_value or tied(net.value, search.blind_value)
    ):
        return _blind(search)
    return Policy(Outlook(best, Estimate(1.0), net), [chosen])


def ceiling(search: Search) -> float:
    """No policy nets more than this."""
    step = max(round(_LOOKS_A_PRICE * search.lengths[search.queue].mean()), 1)
    prices = np.union1d([0], search.prices[::step][:_PRICES_TRIED].clip(0))
    return min(_ceiling_beside_leader(search), *(_ceiling_at(search, price) for price in prices.tolist()))


def _ceiling_at(search: Search, price: float) -> float:
    """If every slot had one price, no policy would net more than E[max of the alternatives, each clipped].

    `_clipping` gives the ends. Any price will do, if the most that it can overcharge by any time is given back.
    The mean is `lowest` plus the integral of 1 - P(max <= x), by a left sum, which errs high. Leaving an alternative's
    factor out of P(max <= x) errs low, so where the rest are not worth tabulating they count as their highest index.
    """
    costs = price * search.lengths
    least_clipped = search.summaries.lows - costs if search.must_look else search.summaries.lows
    lowest = max(search.best_known, least_clipped[search.queue].max())
    edges = np.linspace(lowest, max(lowest, search.summaries.highs.max()), _CEILING_POINTS)
    x = edges[:-1]
    at_most = np.ones_like(x)
    left = OrderedDict.fromkeys(search.queue)
    for alternative, index in ranking.by_index(search, price):
        checkpoint()
        is_below_rest = x < max(index, search.blind_values[next(iter(left))])
        if at_most[is_below_rest].max(initial=0) < _NEGLIGIBLE:
            at_most[is_below_rest] = 0
            break
        del left[alternative]
        table = search.distributions[alternative].table
        low, high = _clipping(table, search.blind_values[alternative], index, costs[alternative])
        start, end = np.searchsorted(x, [low, high])
        at_most[:start] = 0
        at_most[start:end] *= table.cdf(x[start:end])
    slot_ends = np.arange(1, len(search.prices) + 1) - search.elapsed % 1
    times = slot_ends.clip(max=search.time_left)
    overcharge = (price * times - search.cost(0, times)).max(initial=0)
    return float(lowest + np.diff(edges) @ (1 - at_most) + overcharge)


def _clipping(table: TabulatedDistribution, unseen: float, index: float, cost: float) -> tuple[float, float]:
    """The best rival values between which a look at this cost is worth taking.

    Above the index, the rival is better than a look. Below the b at which E[max(b, X)] - cost is what the alternative
    gives `unseen`, choosing it unseen is. Where the index is not above that, no look pays, and it is both ends.
    """
    if index <= unseen:
        return unseen, unseen
    backup = float(np.interp(cost + unseen - table.mean, table.shortfalls, table.x))
    return min(backup, unseen), index


def _ceiling_beside_leader(search: Search) -> float:
    """A ceiling that equals the value of stopping where that is plainly right.

    At the lowest cost of a slot, a rival is worth no more than a sure max(what it gives unseen, its index). With t the
    highest of those, only the leader X is left to look at, at a cost c. No policy then nets more than
    max(what X gives unseen, t, E[max(X, t)] - c).
    """
    price = float(search.prices.min())
    if price < 0:
        return np.inf
    leader = search.queue[0]
    distribution = search.distributions[leader]
    indices = (each.score for each in ranking.by_index(search, price) if each.alternative != leader)
    rival = np.delete(search.blind_values, leader).max(initial=next(indices, -np.inf))
    beaten = max(rival, distribution.low)
    after_look = beaten + distribution.table.gain(beaten) - price * search.lengths[leader]
    return float(max(search.blind_values[leader], rival, after_look))

"""Floors and a ceiling on what the best policy nets, for a search that is too big to solve.

Weitzman's index of an alternative X, at a cost c for each look, is the z at which E[max(X - z, 0)] = c.
"""

import numpy as np

from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import TabulatedDistribution
from sodesk.core.numbers import Estimate, Floats, tied
from sodesk.core.progress import checkpoint
from sodesk.core.searches.optimal import NO_LOOK, BackwardInduction, Level, most_useful_looks
from sodesk.core.searches.search import Outlook, Policy, Search

_VAST_COST = 1e200
"""Stands for the infinite cost of a forbidden look, so that the indices stay finite."""
_LEAST_COST = 1e-3
"""In standard deviations. At no cost an index is just the top of a range, which makes a poor order."""
_CEILING_POINTS = 2001
"""Of the grid on which the ceiling is integrated. A coarser one only raises it."""
_PRICES_TRIED = slice(0, 30, 2)
"""Of the looks' costs. Any price gives a ceiling, and the lowest is usually at an early look's cost."""


def floor(search: Search) -> Policy:
    """The best policy that can be found quickly."""
    return max(in_order(search), one_look(search), key=lambda policy: policy.outlook.net.value)


def in_order(search: Search) -> Policy:
    """The best policy that looks in the order of Weitzman's index, taken at the mean cost of a look."""
    blind = Policy(Outlook.without_looking(search.blind_value), [])
    most_looks = most_useful_looks(search)
    if not most_looks:
        return blind
    distributions = search.distributions
    mean_cost = float(search.costs[:most_looks].clip(max=_VAST_COST).mean())
    cost = max(mean_cost, _LEAST_COST * max(distributions[i].sd for i in search.queue))
    order = sorted(search.queue, key=lambda i: -distributions[i].table.break_even(cost))[:most_looks]
    # Each is a type of its own. After k looks there is one state, in which only number k may be looked at.
    places = np.arange(most_looks)[None]
    levels = [
        Level((places >= k).astype(int), np.where(places == k, 0, NO_LOOK)) for k in range(most_looks + 1)
    ]
    best_other = np.delete(search.means, order).max(initial=-np.inf)
    induction = BackwardInduction(levels, search.costs, search.means[order], best_other)
    solution = induction.solve([distributions[i] for i in order])
    return Policy(solution.outlook, order[:1]) if solution.looks_at_all else blind


def one_look(search: Search) -> Policy:
    """The best policy that takes at most one look. Unlike the index, it values a look at the leader.

    A look at X gives E[max(X, r)] = r + E[max(X - r, 0)], where r is the best mean of the others.
    """

    def value_after_look(alternative: int, table: TabulatedDistribution) -> float:
        lowest = search.distributions[alternative].low
        rival = float(np.delete(search.means, alternative).max(initial=lowest))
        return rival + table.gain(rival)

    chosen = max(search.queue, key=lambda i: value_after_look(i, search.distributions[i].table))
    (best,) = calculus.with_error(
        lambda tables: np.array([value_after_look(chosen, tables[0])]), [search.distributions[chosen]]
    )
    net = best + Estimate(-float(search.costs[0]))
    if net.value - net.error <= search.blind_value or tied(net.value, search.blind_value):
        return Policy(Outlook.without_looking(search.blind_value), [])
    return Policy(Outlook(best, Estimate(1.0), net), [chosen])


def ceiling(search: Search) -> float:
    """No policy nets more than this."""
    return min(_ceiling_at_one_price(search), _ceiling_beside_leader(search))


def _ceiling_at_one_price(search: Search) -> float:
    """If every look had one price, no policy would net more than E[max of the alternatives, each clipped].

    `_clipping` gives the ends. Any price will do, if the most that it can overcharge over the first n looks is given
    back, so several are tried. The mean is `lowest` plus the integral of 1 - P(max <= x), by a left sum, which errs high.
    """
    tables = [search.distributions[i].table for i in search.queue]
    means = search.means[search.queue]
    costs = search.costs[:-1]
    lowest = max(search.best_known, min(table.low for table in tables))
    highest = max(lowest, *(table.high for table in tables))
    edges = np.linspace(lowest, highest, _CEILING_POINTS)
    x = edges[:-1]
    cdfs = np.array([table.cdf(x) for table in tables])  # by [alternative, x]
    prices = costs[np.isfinite(costs)][_PRICES_TRIED].clip(0)
    bounds = []
    for price in np.union1d([0], prices):
        checkpoint()
        low, high = _clipping(tables, means, price)[..., None]
        clipped_cdfs = np.where(x < low, 0, np.where(x >= high, 1, cdfs))
        expected_best = lowest + np.diff(edges) @ (1 - clipped_cdfs.prod(axis=0))
        overcharge = np.cumsum(price - costs).max(initial=0)
        bounds.append(expected_best + overcharge)
    return float(min(bounds))


def _clipping(tables: list[TabulatedDistribution], means: Floats, price: float) -> Floats:
    """By [end, alternative], the best rival values between which a look at this price is worth taking.

    Above the index, the rival is better than a look. Below the b at which E[max(b, X)] - price is the alternative's
    mean, choosing it unseen is. Where the index is not above the mean, no look pays, and both ends are the mean.
    """
    indices = np.array([table.break_even(price) for table in tables])
    backups = [
        np.interp(price + mean - table.mean, table.shortfalls, table.x)
        for table, mean in zip(tables, means, strict=True)
    ]
    return np.where(indices > means, [np.minimum(backups, means), indices], means)


def _ceiling_beside_leader(search: Search) -> float:
    """A ceiling that equals the leader's mean where stopping is plainly right.

    At the lowest cost c, a rival is worth no more than a sure max(its mean, its index). With t the highest of those,
    only the leader X is left to look at, and no policy nets more than max(its mean, t, E[max(X, t)] - c).
    """
    cost = float(search.costs[:-1].min())
    if cost < 0:
        return np.inf
    leader, *rivals = search.queue
    distribution = search.distributions[leader]
    indices = [search.distributions[i].table.break_even(cost) for i in rivals]
    rival = max([search.best_known, distribution.low, *search.means[rivals], *indices])
    return float(max(search.means[leader], rival, rival + distribution.table.gain(rival) - cost))

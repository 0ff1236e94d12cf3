"""Rank a search's alternatives without tabulating them all, which is most of the work in a long list.

With mean m and standard deviation s, E[max(X - z, 0)] is at most (sqrt(s^2 + (z - m)^2) - (z - m)) / 2, since
max(y, 0) = (|y| + y) / 2 and E|Y| <= sqrt(E[Y^2]). An alternative is tabulated only once that bound puts it on top.
"""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.searches.search import Search


class Ranked(NamedTuple):
    alternative: int
    score: float


def gain_bounds(search: Search, rivals: Floats) -> Floats:
    """By alternative, no less than E[max(X - its rival, 0)]."""
    known = search.summaries
    excess = rivals - known.means
    by_moments = (np.hypot(known.deviations, excess) - excess) / 2
    return np.asarray(np.minimum(by_moments, (known.highs - rivals).clip(0)))


def by_gain(search: Search, rivals: Floats, offsets: Floats) -> Iterator[Ranked]:
    """The queue by E[max(X - its rival, 0)] + its offset, highest first. Both arrays are by alternative."""
    bounds = gain_bounds(search, rivals)
    return _descending(
        search, bounds + offsets, lambda i: search.distributions[i].table.gain(rivals[i]) + offsets[i]
    )


def by_index(search: Search, price: float) -> Iterator[Ranked]:
    """The queue by Weitzman's index, highest first: the z at which E[max(X - z, 0)] is the cost of a look at X.

    Each slot costs `price`, which is not negative.
    """
    known = search.summaries
    costs = price * search.lengths
    with np.errstate(over="ignore"):
        reach = np.divide(known.deviations**2, 4 * costs, out=np.full(len(costs), np.inf), where=costs > 0)
    bounds = np.minimum(known.highs, known.means + reach - costs)
    return _descending(search, bounds, lambda i: search.distributions[i].table.break_even(costs[i]))


def _descending(search: Search, bounds: Floats, score: Callable[[int], float]) -> Iterator[Ranked]:
    """`bounds` is by alternative, and no score is above its bound. Ties keep the order of the queue."""
    heap = [(-float(bounds[i]), place) for place, i in enumerate(search.queue)]
    heapq.heapify(heap)
    scored = set()
    while heap:
        negated, place = heapq.heappop(heap)
        alternative = search.queue[place]
        if place in scored:
            yield Ranked(alternative, -negated)
        else:
            scored.add(place)
            heapq.heappush(heap, (-float(score(alternative)), place))

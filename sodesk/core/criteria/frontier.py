"""Which alternatives some price on the effect makes best, and what beats each of the others.

An alternative is dominated if another costs no more and does no less, and is better in one of the two. It is
dominated by extension if a mix of two others would dominate it. The rest are the frontier: the lower convex hull in the
plane of effect and cost. Along it, the incremental cost-effectiveness ratio (ICER) is the extra cost over the extra effect.
"""

from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core.numbers import Floats


class Standing(NamedTuple):
    status: Literal["frontier", "dominated", "extended"]
    others: tuple[int, ...]
    """On the frontier, the next cheaper alternative there, if any. Otherwise the one that beats it, or the two."""


class Ranking(NamedTuple):
    order: list[int]
    """The cheapest first and, at one cost, the most effective."""
    standings: list[Standing]
    """By alternative."""

    @property
    def frontier(self) -> list[int]:
        return [each for each in self.order if self.standings[each].status == "frontier"]


def _snapped(values: Floats, rounding: Floats) -> Floats:
    """Values that only rounding tells apart are made equal."""
    snapped = values.copy()
    head, *rest = np.argsort(values, kind="stable")
    for each in rest:
        if values[each] - values[head] <= rounding[each] + rounding[head]:
            snapped[each] = values[head]
        else:
            head = each
    return snapped


def rank(costs: Floats, effects: Floats, cost_rounding: Floats, effect_rounding: Floats) -> Ranking:
    """All by alternative. One that ties for best at a single price, in line with its neighbours, is on the frontier."""
    costs = _snapped(costs, cost_rounding)
    effects = _snapped(effects, effect_rounding)
    order: list[int] = np.lexsort((-effects, costs)).tolist()

    def is_above_chord(left: int, middle: int, right: int) -> bool:
        extra_cost = costs[right] - costs[left]
        extra_effect = effects[right] - effects[left]
        excess = (costs[middle] - costs[left]) * extra_effect - (effects[middle] - effects[left]) * extra_cost
        three = [left, middle, right]
        return bool(
            excess > cost_rounding[three].sum() * extra_effect + effect_rounding[three].sum() * extra_cost
        )

    undominated = order[:1]
    for each in order[1:]:
        if effects[each] > effects[undominated[-1]]:
            undominated.append(each)
    hull: list[int] = []
    for each in undominated:
        while len(hull) > 1 and is_above_chord(hull[-2], hull[-1], each):
            hull.pop()
        hull.append(each)

    standings = {hull[0]: Standing("frontier", ())}
    for left, right in pairwise(hull):
        standings[right] = Standing("frontier", (left,))
        for each in undominated[undominated.index(left) + 1 : undominated.index(right)]:
            standings[each] = Standing("extended", (left, right))
    for each in set(order) - set(undominated):
        better = next(
            other
            for other in (*hull, *undominated)
            if costs[other] <= costs[each] and effects[other] >= effects[each]
        )
        is_twin = costs[better] == costs[each] and effects[better] == effects[each]
        standings[each] = standings[better] if is_twin else Standing("dominated", (better,))
    return Ranking(order, [standings[each] for each in range(len(order))])

"""A search: independent alternatives, each of which may be looked at once, at a cost, before one is chosen.

Time is counted in slots. A slot is as long as a usual look, and costs the value of stopping at its start. A look of
another length pays for the slots that it takes up, and for a part of one in proportion.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import TIE, Estimate, Floats, is_best, tied


class Outlook(NamedTuple):
    """What a way of searching gives, on average."""

    best: Estimate
    """The value of the alternative that is chosen in the end."""
    looks: Estimate
    net: Estimate
    """That value, less the cost of the looks."""

    @classmethod
    def without_looking(cls, value: float) -> "Outlook":
        return cls(Estimate(value), Estimate(0.0), Estimate(value))


class Policy(NamedTuple):
    """A way of searching: what it gives, and how it begins."""

    outlook: Outlook
    first_looks: list[int]
    """The alternatives that are equally good to look at first. It is empty if the policy stops at once."""


def leaders_among(values: Floats) -> list[int]:
    """Those that tie for the highest value. One of -inf cannot be chosen."""
    allowed = np.flatnonzero(np.isfinite(values))
    return [int(i) for i in allowed[is_best(values[allowed])]] if len(allowed) else []


class Summaries(NamedTuple):
    """What is known of each alternative's distribution without a table. All are by alternative."""

    lows: Floats
    highs: Floats
    means: Floats
    deviations: Floats


@dataclass(frozen=True, eq=False)
class Search:
    """Higher values are better throughout: a minimiser's are negated."""

    means: Floats
    """By alternative, its expected value while it is unseen."""
    distributions: Sequence[Distribution]
    """By alternative, what a look may reveal. A later choice inside it can put the mean of this above `means`."""
    seconds_per_look: float
    stop_points: Floats
    """Rows of (time, value of stopping). The curve is straight between them, and level beyond them."""
    own_lengths: Floats | None = None
    """By alternative, the slots that a look at it takes, unless each takes one."""
    must_look: bool = False
    """An alternative that has something to reveal cannot be chosen unseen: section 1.1.3 of Myers (1992)."""
    elapsed: float = 0.0
    """The slots that earlier looks have taken. Every other time is counted from then."""
    deadline: float = math.inf
    """The slots within which all looks must end."""

    @cached_property
    def lengths(self) -> Floats:
        return np.ones(len(self.means)) if self.own_lengths is None else self.own_lengths

    @cached_property
    def summaries(self) -> Summaries:
        return Summaries(
            *np.array([(each.low, each.high, each.mean, each.sd) for each in self.distributions]).T
        )

    @cached_property
    def _slot_costs(self) -> Floats:
        """From the very first slot until after all looks have ended."""
        slots = np.arange(math.ceil(self.elapsed + self.lengths.sum() + self.lengths.max()) + 1)
        times, values = self.stop_points.T
        return np.asarray(np.interp(slots * self.seconds_per_look, times, values))

    @cached_property
    def _costs_before(self) -> Floats:
        """By slot, the cost of all the earlier ones."""
        return np.append(0, np.cumsum(self._slot_costs))

    def cost(self, start: ArrayLike, length: ArrayLike) -> Floats:
        """Of looks that start then and take so many slots. One that would pass the deadline costs infinity."""
        begin = self.elapsed + np.asarray(start, dtype=float)
        end = begin + length
        first = begin.astype(int)
        last = end.astype(int)
        slots = self._slot_costs
        between = self._costs_before[last] - self._costs_before[first + 1]
        across = (first + 1 - begin) * slots[first] + between + (end - last) * slots[last]
        costs = np.where(end <= first + 1, slots[first] * length, across)
        return np.where(np.add(start, length) <= self.deadline * (1 + TIE), costs, np.inf)

    def slots_for(self, alternatives: Iterable[int]) -> float:
        """How long it takes to look at them all."""
        return float(self.lengths[list(alternatives)].sum())

    def starts_in_turn(self, order: Sequence[int]) -> Floats:
        """When each look starts, if they are taken in this order; and then when the last one ends."""
        return np.append(0, np.cumsum(self.lengths[list(order)]))

    @cached_property
    def time_left(self) -> float:
        """The most slots that the search can still take."""
        return min(self.slots_for(self.queue), self.deadline)

    @cached_property
    def prices(self) -> Floats:
        """The cost of each slot that the search can still use, from the present one on."""
        first = int(self.elapsed)
        return self._slot_costs[first : max(math.ceil(self.elapsed + self.time_left), first + 1)]

    @cached_property
    def least_costs(self) -> Floats:
        """Entry k is no more than any look costs after k others. If all take one slot, it is what they cost."""
        if self.own_lengths is None:
            return self.cost(np.arange(len(self.queue)), 1.0)
        lengths = np.sort(self.lengths[self.queue])
        earliest_ends = np.cumsum(lengths)
        earliest_slots = (self.elapsed % 1 + earliest_ends - lengths).astype(int)
        lowest_from_here = np.minimum.accumulate(self.prices[::-1])[::-1]
        prices = lowest_from_here.take(earliest_slots, mode="clip")
        least = np.minimum(prices * lengths[:1], prices * lengths[-1:])
        return np.where(np.isfinite(self.cost(0, earliest_ends)), least, np.inf)

    @cached_property
    def queue(self) -> list[int]:
        """The alternatives that have something to reveal: highest mean first, and ties in their given order."""
        uncertain = np.flatnonzero(~tied(self.summaries.lows, self.summaries.highs))
        by_mean = uncertain[np.argsort(-self.means[uncertain])]
        means = self.means[by_mean]
        ranks = np.cumsum(~tied(means, np.roll(means, 1)))
        return [int(i) for i in by_mean[np.lexsort([by_mean, ranks])]]

    @cached_property
    def best_known(self) -> float:
        """The highest value among the alternatives that have nothing to reveal, or -inf if there are none."""
        return float(np.delete(self.means, self.queue).max(initial=-np.inf))

    @cached_property
    def blind_values(self) -> Floats:
        """By alternative, what choosing it at once gives, or -inf if that is not allowed."""
        values = self.means.copy()
        if self.must_look:
            values[self.queue] = -np.inf
        return values

    @property
    def blind_value(self) -> float:
        """What choosing at once gives."""
        return float(self.blind_values.max())

    @property
    def may_stop(self) -> bool:
        """Whether there is anything to choose before a look."""
        return self.blind_value > -np.inf

    def least_in_hand(self, lowest: float) -> float:
        """A value that can be had whenever one may stop, if no look reveals less than `lowest`."""
        return self.best_known if self.must_look and self.may_stop else max(self.best_known, lowest)

    def values_given(self, revealed: Mapping[int, float]) -> Floats:
        """By alternative, what a look has revealed, or else what choosing it unseen gives."""
        values = self.blind_values.copy()
        values[list(revealed)] = list(revealed.values())
        return values

    def after(self, revealed: Mapping[int, float]) -> "Search":
        """The search that remains after some looks."""
        distributions = [
            point(revealed[i]) if i in revealed else each for i, each in enumerate(self.distributions)
        ]
        means = self.means.copy()
        means[list(revealed)] = list(revealed.values())
        taken = self.slots_for(revealed)
        return replace(
            self,
            means=means,
            distributions=distributions,
            elapsed=self.elapsed + taken,
            deadline=self.deadline - taken,
        )

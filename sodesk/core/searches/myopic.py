"""Look at one more alternative, or stop? The myopic rule of section 10 of Myers (1992).

The leader is the alternative whose value is highest now, and the candidate is the best other one that is unseen.
The rule looks at the candidate X if eq. 23, E[max(X - leader, 0)], is more than the cost of that look.
Where only what has been looked at can be chosen, there may be no leader yet, and the rule then has to look.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.numbers import TIE, Estimate, Floats, is_best
from sodesk.core.progress import checkpoint
from sodesk.core.searches.search import Outlook, Search, leaders_among

_GAIN_ERROR = 1e-9
"""What a look's gain may be off by, as a share of it: a rare outcome's probability is what a table leaves of 1."""
_LEVEL_ERROR = 1e-12
"""What a table's distribution function may be off by. A level this near a flat stretch counts as on it."""
_TIE_AT_ZERO = 1e-290
"""The width of a tie with 0, where a relative tolerance gives none. It is that of `calculus.common_grid`."""
_CLEAR_OF_ZERO = 1e-280
"""Puts a threshold of 0 well outside that tie."""
_SHORTLIST = 32
"""The rule is first followed down so much of the queue. That is doubled while it may get to the end."""
_NEGLIGIBLE = 1e-15
"""A probability of getting there that changes no figure."""


@dataclass(frozen=True)
class Turn:
    """Where a search stands after some looks."""

    leader: int | None
    """None while nothing can be chosen."""
    lead: float
    """The leader's value."""
    candidate: int | None
    gain: Estimate
    """What a look at the candidate is worth, by eq. 23. It is infinite if there is no leader."""
    time: float
    cost: float
    goes_on: bool


class _Offers(NamedTuple):
    """The looks that one group of searches is offered, by the number of looks so far."""

    costs: Floats
    thresholds: list[float]


@dataclass(frozen=True, eq=False)
class MyopicRule:
    search: Search
    constant: float | None = None
    """If only being right counts, the gain G whenever a look changes the choice: eq. 23 is then G P(X > leader)."""
    guesses: Sequence[Distribution] | None = None
    """What the rule takes the distributions to be, if it is not exact. The search's means are then guesses too."""
    leader_bias: float = 0.0
    """By how much the guessed mean of the first in the queue is too high. No other is ever chosen unseen."""

    def guessing(self, guesses: Sequence[Distribution]) -> "MyopicRule":
        """The rule of one who judges by these distributions, while looks reveal draws from the true ones."""
        means = self.search.means.copy()
        means[self.search.queue] = [guesses[i].mean for i in self.search.queue]
        search = replace(self.search, means=means)
        bias = (means - self.search.means)[search.queue[0]] if search.queue and not search.must_look else 0.0
        return replace(self, search=search, guesses=guesses, leader_bias=float(bias))

    def limited_to(self, deadline: float) -> "MyopicRule":
        return replace(self, search=replace(self.search, deadline=deadline))

    def _as_judged(self, alternative: int) -> Distribution:
        return (self.guesses or self.search.distributions)[alternative]

    def _threshold(self, candidate: int, cost: float) -> float:
        """The rule looks at the candidate if the lead is below this. A tie of gain and cost stops it."""
        table = self._as_judged(candidate).table
        if self.constant is None or cost < 0:
            even = table.break_even(cost + _GAIN_ERROR * abs(cost))
        elif cost < self.constant:
            even = float(table.draw(np.array(1 - cost / self.constant - _LEVEL_ERROR)))
        else:
            return -np.inf
        return even - 2 * TIE * abs(even) - _CLEAR_OF_ZERO if np.isfinite(even) else even

    def turn(self, revealed: Mapping[int, float], candidate: int | None = None) -> Turn:
        """The leader, the candidate, and whether the rule looks at it. The candidate may be given instead."""
        search = self.search
        values = search.values_given(revealed)
        leader = next(iter(leaders_among(values)), None)
        lead = -np.inf if leader is None else float(values[leader])
        start = search.slots_for(revealed)
        time = start * search.seconds_per_look
        if candidate is None:
            candidate = next((i for i in search.queue if i != leader and i not in revealed), None)
        cost = float(search.cost(start, 1.0 if candidate is None else search.lengths[candidate]))
        if candidate is None:
            return Turn(leader, lead, None, Estimate(0.0), time, cost, goes_on=False)
        if leader is None:
            return Turn(None, lead, candidate, Estimate(np.inf), time, cost, goes_on=True)
        gain = self._gain(values, leader, candidate)
        goes_on = lead < self._threshold(candidate, cost)
        return Turn(leader, lead, candidate, gain, time, cost, goes_on)

    def _gain(self, values: Floats, leader: int, candidate: int) -> Estimate:
        """Eq. 23, as E[max(X, rival)] - lead. The rival is the leader or, in a look at the leader, the runner-up."""
        distribution = self._as_judged(candidate)
        lead = float(values[leader])
        rival = lead
        if candidate == leader:
            rival = float(np.delete(values, leader).max(initial=distribution.low))
        if self.constant is not None:
            below = float(distribution.cdf(np.array([rival]))[0])
            choice_changes = below if candidate == leader else 1 - below
            return Estimate(self.constant * choice_changes)
        gain = calculus.expected_gain([distribution, point(rival)], lead)
        return replace(gain, value=max(gain.value, 0.0))

    def outlook(self) -> Outlook:
        """What following the rule from the start gives. It is computed on tables, with no sampling."""
        search = self.search
        if not search.queue:
            return Outlook.without_looking(search.best_known)
        count = _SHORTLIST
        while True:
            queue = search.queue[:count]
            distributions = [search.distributions[i] for i in queue]
            best, looks, net, gets_to_end = calculus.with_error(partial(self._follow, queue), distributions)
            if count >= len(search.queue) or gets_to_end.value < _NEGLIGIBLE:
                return Outlook(best, looks, net)
            count *= 2

    def _offers(self, candidates: Sequence[int], starts: Floats) -> _Offers:
        """Of a look at each candidate, which begins at its start."""
        costs = self.search.cost(starts, self.search.lengths[list(candidates)])
        return _Offers(costs, [self._threshold(i, cost) for i, cost in zip(candidates, costs, strict=True)])

    def _follow(self, queue: list[int], queued: list[TabulatedDistribution]) -> Floats:
        """[best, looks, net, P(it nears the end of this queue)], by carrying the best value's distribution along.

        The first in the queue leads, unseen, until a look beats it. It is then the candidate, and from there on the
        queue is followed in order. So after k looks, each search that has not stopped is in one of three groups:

        - `unbeaten`: the first still leads unseen, and the candidate is number k + 1 in the queue, counting from 0;
        - `overtaken`: the last look has beaten the first, which is now the candidate;
        - `in_order`: the first k have been seen, and the candidate is number k.

        `unbeaten` is a probability. The others are G(x) = P(in the group, and best <= x) on a grid of x. The part
        of G that lies below the candidate's threshold t looks, and becomes G(min(x, t)) F(x), where F is the
        candidate's distribution function. The rest stops.
        """
        search = self.search
        floor = point(search.least_in_hand(min(table.low for table in queued)))
        first_mean = float(search.means[queue[0]])
        # A look that ties with the first takes the lead from it only if it comes earlier in the given order.
        margin = TIE * abs(first_mean) + _TIE_AT_ZERO
        bars = [first_mean - margin if i < queue[0] else first_mean + margin for i in queue]
        starts_without_first = search.starts_in_turn(queue[1:])
        rivals = self._offers(queue[1:], starts_without_first[:-1])
        first = self._offers(queue[:1] * len(queue), starts_without_first)
        own = self._offers(queue, search.starts_in_turn(queue)[:-1])
        if not search.may_stop:
            own.thresholds[0] = np.inf
        marks = [*own.thresholds, *first.thresholds, first_mean - margin, first_mean + margin]
        grid = _grid([*queued, floor], marks)
        centres = (grid[1:] + grid[:-1]) / 2

        unbeaten = float(not search.must_look and is_best(search.means).argmax() == queue[0])
        overtaken = np.zeros_like(grid)
        in_order = (1 - unbeaten) * floor.cdf(grid)
        best = looks = spent = gets_to_end = 0.0
        for k in range(len(queue)):
            checkpoint()
            from_overtaken = _below(overtaken, first.thresholds[k], grid)
            from_in_order = _below(in_order, own.thresholds[k], grid)
            best += float(centres @ np.diff(overtaken - from_overtaken))
            best += float(centres @ np.diff(in_order - from_in_order))
            in_order = from_overtaken * queued[0].cdf(grid) + from_in_order * queued[k].cdf(grid)
            looking = [(from_overtaken[-1], first.costs[k]), (from_in_order[-1], own.costs[k])]
            if unbeaten and k + 1 < len(queue) and first_mean < rivals.thresholds[k]:
                looking.append((unbeaten, rivals.costs[k]))
                overtaken = unbeaten * _above(queued[k + 1], bars[k + 1], grid)
                unbeaten -= overtaken[-1]
            else:
                best += unbeaten * (first_mean - self.leader_bias)
                overtaken = np.zeros_like(grid)
                unbeaten = 0.0
            goes_on = sum(probability for probability, _ in looking)
            if not goes_on:
                break
            if k == len(queue) - 2:  # the earliest that the last can be the candidate
                gets_to_end = goes_on
            looks += goes_on
            spent += sum(probability * cost for probability, cost in looking if probability)
        best += float(centres @ np.diff(in_order))
        return np.array([best, looks, best - spent, gets_to_end])


def _grid(tables: Sequence[TabulatedDistribution], marks: Sequence[float]) -> Floats:
    """Points that resolve the tables, with those of the marks that are finite."""
    return calculus.common_grid(tables, calculus.grid_size(tables), [x for x in marks if np.isfinite(x)])


def _below(cumulative: Floats, threshold: float, grid: Floats) -> Floats:
    """G(min(x, threshold)) at each x of the grid: the part of a distribution function that lies below a threshold."""
    return np.asarray(np.minimum(cumulative, np.interp(threshold, grid, cumulative, left=0)))


def _above(table: TabulatedDistribution, bar: float, grid: Floats) -> Floats:
    """P(bar < X <= x) at each x of the grid."""
    return np.asarray((table.cdf(grid) - table.cdf(np.array([bar]))).clip(0))

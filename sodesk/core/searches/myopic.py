"""Look at one more alternative, or stop? The myopic rule of section 10 of Myers (1992).

The leader is the alternative whose value is highest now, and the candidate is the best other one that is unseen.
The rule looks at the candidate X if eq. 23, E[max(X - leader, 0)], is more than the value of stopping.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.numbers import TIE, Estimate, Floats, is_best
from sodesk.core.searches.search import Outlook, Search

_GAIN_ERROR = 1e-9
"""What a look's gain may be off by, as a share of it: a rare outcome's probability is what a table leaves of 1."""
_LEVEL_ERROR = 1e-12
"""What a table's distribution function may be off by. A level this near a flat stretch counts as on it."""
_TIE_AT_ZERO = 1e-290
"""The width of a tie with 0, where a relative tolerance gives none. It is that of `calculus.common_grid`."""
_CLEAR_OF_ZERO = 1e-280
"""Puts a threshold of 0 well outside that tie."""


@dataclass(frozen=True)
class Turn:
    """Where a search stands after some looks."""

    leader: int
    lead: float
    """The leader's value."""
    candidate: int | None
    gain: Estimate
    """What a look at the candidate is worth, by eq. 23."""
    time: float
    cost: float
    goes_on: bool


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
        bias = (means - self.search.means)[search.queue[0]] if search.queue else 0.0
        return replace(self, search=search, guesses=guesses, leader_bias=float(bias))

    def limited_to(self, looks: int) -> "MyopicRule":
        return replace(self, search=replace(self.search, most_looks=looks))

    def _as_judged(self, alternative: int) -> Distribution:
        return (self.guesses or self.search.distributions)[alternative]

    def _threshold(self, table: TabulatedDistribution, cost: float) -> float:
        """The rule looks at a candidate so distributed if the lead is below this. A tie of gain and cost stops it."""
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
        leader = int(is_best(values).argmax())
        lead = float(values[leader])
        time = len(revealed) * search.seconds_per_look
        cost = float(search.costs[len(revealed)])
        if candidate is None:
            candidate = next((i for i in search.queue if i != leader and i not in revealed), None)
        if candidate is None:
            return Turn(leader, lead, None, Estimate(0.0), time, cost, goes_on=False)
        gain = self._gain(values, leader, candidate)
        goes_on = lead < self._threshold(self._as_judged(candidate).table, cost)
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
        return Outlook(*calculus.with_error(self._follow, self.search.distributions))

    def _follow(self, tables: list[TabulatedDistribution]) -> Floats:
        """[best, looks, net], by carrying the distribution of the best value revealed through the looks.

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
        queue = search.queue
        if not queue:
            return np.array([search.best_known, 0, search.best_known])
        queued = [tables[i] for i in queue]
        judged = [self.guesses[i].table for i in queue] if self.guesses else queued
        floor = point(max(search.best_known, min(table.low for table in queued)))
        first_mean = float(search.means[queue[0]])
        # A look that ties with the first takes the lead from it only if it comes earlier in the given order.
        margin = TIE * abs(first_mean) + _TIE_AT_ZERO
        bars = [first_mean - margin if i < queue[0] else first_mean + margin for i in queue]
        first_thresholds = [self._threshold(judged[0], cost) for cost in search.costs]
        own_thresholds = [
            self._threshold(each, cost) for each, cost in zip(judged, search.costs, strict=False)
        ]
        marks = [*own_thresholds, *first_thresholds, first_mean - margin, first_mean + margin]
        grid = _grid([*queued, floor], marks)
        centres = (grid[1:] + grid[:-1]) / 2

        unbeaten = float(is_best(search.means).argmax() == queue[0])
        overtaken = np.zeros_like(grid)
        in_order = (1 - unbeaten) * floor.cdf(grid)
        best = looks = spent = 0.0
        for k, cost in enumerate(search.costs):
            from_overtaken = _below(overtaken, first_thresholds[k], grid)
            from_in_order = _below(in_order, own_thresholds[k] if k < len(queue) else -np.inf, grid)
            best += float(centres @ np.diff(overtaken - from_overtaken))
            best += float(centres @ np.diff(in_order - from_in_order))
            looking = from_overtaken[-1] + from_in_order[-1]
            in_order = from_overtaken * queued[0].cdf(grid)
            if k < len(queue):
                in_order += from_in_order * queued[k].cdf(grid)
            if unbeaten and k + 1 < len(queue) and first_mean < self._threshold(judged[k + 1], cost):
                looking += unbeaten
                overtaken = unbeaten * _above(queued[k + 1], bars[k + 1], grid)
                unbeaten -= overtaken[-1]
            else:
                best += unbeaten * (first_mean - self.leader_bias)
                overtaken = np.zeros_like(grid)
                unbeaten = 0.0
            if not looking:
                break
            looks += looking
            spent += looking * cost
        return np.array([best, looks, best - spent])


def _grid(tables: Sequence[TabulatedDistribution], marks: Sequence[float]) -> Floats:
    """Points that resolve the tables, with those of the marks that are finite."""
    return calculus.common_grid(tables, calculus.grid_size(tables), [x for x in marks if np.isfinite(x)])


def _below(cumulative: Floats, threshold: float, grid: Floats) -> Floats:
    """G(min(x, threshold)) at each x of the grid: the part of a distribution function that lies below a threshold."""
    return np.asarray(np.minimum(cumulative, np.interp(threshold, grid, cumulative, left=0)))


def _above(table: TabulatedDistribution, bar: float, grid: Floats) -> Floats:
    """P(bar < X <= x) at each x of the grid."""
    return np.asarray((table.cdf(grid) - table.cdf(np.array([bar]))).clip(0))

"""Look at one more alternative, or stop? The rule of section 10 of Myers (1992)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.numbers import TIE, Estimate, Floats, is_best, tied

_GAIN_ERROR = 1e-9
"""What a look's gain may be off by, as a share of it: a rare outcome's probability is what a table leaves of 1."""


class Outlook(NamedTuple):
    """What a way of searching gives, on average."""

    best: Estimate
    looks: Estimate
    net: Estimate


@dataclass(frozen=True)
class Turn:
    """Where a search stands after some looks."""

    leader: int
    lead: float
    candidate: int | None
    gain: Estimate
    """The candidate's EVPI over the leader."""
    time: float
    cost: float
    goes_on: bool


@dataclass(frozen=True, eq=False)
class Search:
    means: Floats
    """Each alternative's value if it is chosen unseen."""
    lines: Sequence[Distribution]
    """What a look at each may reveal. A later choice inside it can put this above its mean."""
    seconds_per_look: float
    stop_points: Floats
    """Rows of time and value."""
    most_looks: int | None = None
    guesses: Sequence[Distribution] | None = None
    """What the rule takes the lines to be, if it is not exact. `means` are then its guesses too."""
    constant: float | None = None
    """The gain in eq. 23, if only being right counts."""
    unseen_error: float = 0.0
    """How much too high the guess at the first in the queue is."""

    def stop_value(self, time: Floats | float) -> Floats:
        return np.asarray(np.interp(time, *self.stop_points.T))

    @cached_property
    def costs(self) -> Floats:
        """Of the first look, the second, and so on."""
        looks = np.arange(len(self.lines) + 1)
        allowed = self.most_looks is None or looks < self.most_looks
        return np.where(allowed, self.stop_value(looks * self.seconds_per_look), np.inf)

    def after(self, revealed: Mapping[int, float]) -> "Search":
        """The search that remains."""
        means = self.means.copy()
        means[list(revealed)] = list(revealed.values())
        lines = [point(revealed[i]) if i in revealed else line for i, line in enumerate(self.lines)]
        return Search(
            means, lines, self.seconds_per_look, self.stop_points - [len(revealed) * self.seconds_per_look, 0]
        )

    def _threshold(self, table: TabulatedDistribution, cost: float) -> float:
        """The rule looks if the leader is below this. A tie between gain and cost stops it."""
        if self.constant is None or cost < 0:
            even = table.break_even(cost + _GAIN_ERROR * abs(cost))
        else:
            even = (
                float(table.draw(np.array(1 - cost / self.constant - 1e-12)))
                if cost < self.constant
                else -np.inf
            )
        return even - 2 * TIE * abs(even) - 1e-280 if np.isfinite(even) else even

    @cached_property
    def queue(self) -> list[int]:
        """The alternatives with something to reveal: highest mean first, ties in their given order."""
        left = [i for i, line in enumerate(self.lines) if not tied(line.low, line.high)]
        return [left.pop(int(is_best(self.means[left]).argmax())) for _ in range(len(left))]

    @cached_property
    def sure(self) -> float:
        """The best value that is known without a look."""
        return float(np.delete(self.means, self.queue).max(initial=-np.inf))

    def turn(self, revealed: Mapping[int, float], at: int | None = None) -> Turn:
        """The leader, the candidate, and whether the rule looks at it. `at` takes the candidate's place."""
        current = self.means.copy()
        current[list(revealed)] = list(revealed.values())
        leader = int(is_best(current).argmax())
        lead, cost = float(current[leader]), float(self.costs[len(revealed)])
        candidate = (
            next((i for i in self.queue if i != leader and i not in revealed), None) if at is None else at
        )
        gain, goes_on = Estimate(0.0), False
        if candidate is not None:
            line = (self.guesses or self.lines)[candidate]
            rival = (
                float(np.delete(current, candidate).max(initial=line.low)) if candidate == leader else lead
            )
            gain = calculus.expected_gain([line, point(rival)], lead)
            gain = replace(gain, value=max(gain.value, 0.0))
            if self.constant is not None:
                below = float(line.cdf(np.array([rival]))[0])
                gain = Estimate(self.constant * (below if candidate == leader else 1 - below))
            goes_on = lead < self._threshold(line.table, cost)
        return Turn(leader, lead, candidate, gain, len(revealed) * self.seconds_per_look, cost, goes_on)

    def myopic(self) -> Outlook:
        return Outlook(*calculus.with_error(self._myopic, self.lines))

    def _myopic(self, tables: list[TabulatedDistribution]) -> Floats:
        """Carry the distribution function of the best value revealed through the looks.

        The first in the queue leads, unseen, until a look beats it. It is then the next candidate,
        and from there on the queue is followed in order.
        """
        if not self.queue:
            return np.array([self.sure, 0, self.sure])
        queue, costs = [tables[i] for i in self.queue], self.costs
        unseen = float(self.means[self.queue[0]])
        guides = [self.guesses[i].table for i in self.queue] if self.guesses else queue
        in_order = [self._threshold(table, cost) for table, cost in zip(guides, costs, strict=False)]
        overtaken = [self._threshold(guides[0], cost) for cost in costs]
        margin = TIE * abs(unseen) + 1e-290
        marks = [x for x in (*in_order, *overtaken, unseen - margin, unseen + margin) if np.isfinite(x)]
        tables = [*queue, point(max(self.sure, min(table.low for table in queue)))]
        x = calculus.common_grid(tables, calculus.grid_size(tables), marks)
        centres = (x[1:] + x[:-1]) / 2

        def beating(index: int) -> Floats:
            """What a look at the alternative gives, where that takes the lead from the unseen one."""
            bar = unseen - margin if self.queue[index] < self.queue[0] else unseen + margin
            return np.asarray((queue[index].cdf(x) - queue[index].cdf(np.array([bar]))).clip(0))

        waiting = float(is_best(self.means).argmax() == self.queue[0])
        following, fresh = (1 - waiting) * tables[-1].cdf(x), np.zeros_like(x)
        best = looks = spent = 0.0
        for k, cost in enumerate(costs):
            looked, after = 0.0, np.zeros_like(x)
            groups = [
                (fresh, overtaken[k], 0),
                (following, in_order[k], k) if k < len(queue) else (following, -np.inf, 0),
            ]
            for group, threshold, index in groups:
                going = np.minimum(group, np.interp(threshold, x, group, left=0))
                best += centres @ np.diff(group - going)
                looked += going[-1]
                after += going * queue[index].cdf(x)
            following, fresh = after, np.zeros_like(x)
            if waiting and k + 1 < len(queue) and unseen < self._threshold(guides[k + 1], cost):
                fresh = waiting * beating(k + 1)
                looked, waiting = looked + waiting, waiting - fresh[-1]
            else:
                best, waiting = best + waiting * (unseen - self.unseen_error), 0.0
            if not looked:
                break
            looks, spent = looks + looked, spent + looked * cost
        return np.array([best, looks, best - spent])

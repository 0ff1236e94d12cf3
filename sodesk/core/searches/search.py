"""A search: independent alternatives, each of which may be looked at once, at a cost, before one is chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import Estimate, Floats, is_best, tied
from sodesk.core.progress import checkpoint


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


@dataclass(frozen=True, eq=False)
class Search:
    """Higher values are better throughout: a minimiser's are negated."""

    means: Floats
    """By alternative, its value if it is chosen unseen."""
    distributions: Sequence[Distribution]
    """By alternative, what a look may reveal. A later choice inside it can put the mean of this above `means`."""
    seconds_per_look: float
    stop_points: Floats
    """Rows of (time, value of stopping). The curve is straight between them, and level beyond them."""
    most_looks: int | None = None

    @cached_property
    def costs(self) -> Floats:
        """Entry k is the cost of a look after k others: the value of stopping at that time.

        There is one entry more than there are alternatives. A look that `most_looks` forbids costs infinity.
        """
        earlier_looks = np.arange(len(self.distributions) + 1)
        times, values = self.stop_points.T
        costs = np.interp(earlier_looks * self.seconds_per_look, times, values)
        if self.most_looks is not None:
            costs[self.most_looks :] = np.inf
        return np.asarray(costs)

    @cached_property
    def queue(self) -> list[int]:
        """The alternatives that have something to reveal: highest mean first, and ties in their given order."""
        left = np.flatnonzero([not tied(each.low, each.high) for each in self.distributions])
        queue = []
        while len(left):
            checkpoint()
            place = is_best(self.means[left]).argmax()
            queue.append(int(left[place]))
            left = np.delete(left, place)
        return queue

    @cached_property
    def best_known(self) -> float:
        """The highest value among the alternatives that have nothing to reveal, or -inf if there are none."""
        return float(np.delete(self.means, self.queue).max(initial=-np.inf))

    @property
    def blind_value(self) -> float:
        """What choosing at once gives."""
        return float(self.means.max())

    def values_given(self, revealed: Mapping[int, float]) -> Floats:
        """By alternative, what a look has revealed, or else its mean."""
        values = self.means.copy()
        values[list(revealed)] = list(revealed.values())
        return values

    def after(self, revealed: Mapping[int, float]) -> "Search":
        """The search that remains after some looks, with its clock set back to 0."""
        distributions = [
            point(revealed[i]) if i in revealed else each for i, each in enumerate(self.distributions)
        ]
        elapsed = len(revealed) * self.seconds_per_look
        stop_points = self.stop_points - [elapsed, 0]
        return Search(self.values_given(revealed), distributions, self.seconds_per_look, stop_points)

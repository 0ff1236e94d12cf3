"""How many trials a run has, if nothing ends it early. The agent learns that only at the end (Myers 1993, section 6)."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.numbers import TINY, Floats


@dataclass(frozen=True)
class Length:
    """L = min(N, G), independent of the outcomes. N has the given weights, and P(G > t) = goes_on^t.

    The arrays are by the number of trials t, from 0 to `longest`.
    """

    weights: tuple[tuple[int, float], ...]
    """Numbers of trials, each with a relative weight above 0."""
    goes_on: float = 1.0
    """The probability of continuing after each trial. The first trial is always played."""

    @classmethod
    def fixed(cls, trials: int) -> "Length":
        return cls(((trials, 1.0),))

    @cached_property
    def longest(self) -> int:
        most = max(trials for trials, _ in self.weights)
        return most if self.goes_on else min(most, 1)

    @cached_property
    def possible(self) -> tuple[int, ...]:
        """The lengths that the run can have, in rising order."""
        lengths = {min(trials, self.longest) for trials, _ in self.weights}
        if self.goes_on < 1:
            lengths.update(range(1, self.longest))
        return tuple(sorted(lengths))

    @property
    def is_fixed(self) -> bool:
        return len(self.possible) == 1

    @cached_property
    def _planned(self) -> Floats:
        """P(N = t)."""
        trials, weights = np.transpose(self.weights)
        shares = (weights / weights.sum()).clip(TINY)
        return np.asarray(np.bincount(trials.astype(int).clip(max=self.longest), shares), dtype=float)

    @cached_property
    def _planned_at_least(self) -> Floats:
        """P(N >= t)."""
        return np.cumsum(self._planned[::-1])[::-1].clip(max=1)

    @cached_property
    def at_least(self) -> Floats:
        """P(L >= t): that trial t is played."""
        return np.asarray(self._planned_at_least * self.goes_on ** (np.arange(self.longest + 1) - 1).clip(0))

    @cached_property
    def stops(self) -> Floats:
        """P(L = t | L >= t): that the run ends after t trials, once it has come so far. The last is 1."""
        planned = self._planned / self._planned_at_least
        stops = planned + (1 - planned) * (1 - self.goes_on)
        stops[0] = planned[0]
        stops[-1] = 1
        return np.asarray(stops)

    @cached_property
    def exactly(self) -> Floats:
        """P(L = t)."""
        return np.asarray(self.at_least * self.stops)

    @cached_property
    def mean(self) -> float:
        return float(self.at_least[1:].sum())

    def until(self, probability: float) -> "Length":
        """Cut off at the first trial that `goes_on` leaves less likely than this."""
        if self.goes_on**self.longest >= probability:
            return self
        most = int((self.goes_on ** np.arange(self.longest) >= probability).sum()) + 1
        return Length(tuple((min(trials, most), weight) for trials, weight in self.weights), self.goes_on)

"""What a run is worth: its utility at the end or after every trial, over an unknown length, with a reward for each trial.

The length L is independent of the outcomes. So every route follows a run as if it went on to its longest length, and
weights what it meets after t trials. A run that is alive there ends with P(L = t), and trial t is played with P(L >= t).
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.runs.length import Length


def _at(probabilities: Floats, trials: Ints | int) -> Floats:
    """0 beyond the longest length."""
    return np.asarray(np.append(probabilities, 0).take(trials, mode="clip"))


@dataclass(frozen=True)
class Scoring:
    """The methods take cells by their numbers of trials, and by whether they have ended early."""

    length: Length
    each: bool = False
    """The utilities after every trial played are added up, in place of that at the end."""
    reward: float = 0.0
    """Utility for each trial played."""

    @property
    def needs_path(self) -> bool:
        """Whether more counts than where the run stands after its longest length."""
        return self.each or not self.length.is_fixed

    @property
    def stages(self) -> tuple[int, ...]:
        """The numbers of trials after which a run that is alive counts."""
        if self.each:
            return tuple(range(min(self.length.possible[0], 1), self.length.longest + 1))
        return self.length.possible

    def ending(self, trials: Ints | int, ended: Flags) -> Floats:
        """The probability that the length makes a cell the run's end."""
        if_alive = _at(self.length.exactly, trials)
        return np.where(ended, _at(self.length.at_least, trials), if_alive) if ended.any() else if_alive

    def counting(self, trials: Ints | int, ended: Flags) -> Floats:
        """The probability that the length lets a cell's utility count. The start is no trial, and is never scored as one."""
        if self.each:
            return np.where(np.equal(trials, 0), 0.0, _at(self.length.at_least, trials))
        return self.ending(trials, ended)

    def terms(self, trials: Ints, ended: Flags, utilities: Floats, centre: float) -> Floats:
        """By cell at the `stages`. Weighted by the cells' probabilities, they add up to the expected score less `centre`."""
        ending = self.ending(trials, ended)
        if self.each:
            return np.asarray(
                self.counting(trials, ended) * utilities + ending * (self.reward * trials - centre)
            )
        return np.asarray(ending * (utilities - centre + self.reward * trials))

    def if_steady(self, trials: Ints, utilities: Floats) -> Floats:
        """The score of runs that ended so, if each had kept its last utility all along: a guide to the score's size."""
        return np.asarray((trials * utilities if self.each else utilities) + self.reward * trials)


def stages_of(scorings: Iterable[Scoring]) -> tuple[int, ...]:
    """All that any of them needs, in rising order."""
    return tuple(sorted({stage for scoring in scorings for stage in scoring.stages}))

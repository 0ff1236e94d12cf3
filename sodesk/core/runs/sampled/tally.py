"""The scores of simulated runs, where more counts than the end of the longest length."""

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.capped import CappedUtility
from sodesk.core.runs.sampled.simulate import Runs
from sodesk.core.runs.scoring import Scoring
from sodesk.core.utilities.utility import NotFiniteError


class Tally:
    """Watches runs that are played to their longest length. Each one's score is its exact mean over the lengths.

    A run's end is taken at one length, which is drawn for it. Half the runs draw it evenly from the possible ones,
    so that a rare length is met.
    """

    def __init__(self, utility: CappedUtility, scoring: Scoring, size: int, rng: np.random.Generator) -> None:
        self._utility = utility
        self._scoring = scoring
        self._stages = set(scoring.stages)
        possible = np.array(scoring.length.possible)
        probabilities = scoring.length.exactly[possible]
        shares = (probabilities + 1 / len(possible)) / 2
        picks = rng.choice(len(possible), size, p=shares)
        self._lengths: Ints = possible[picks]
        self.end_weights: Floats = probabilities[picks] / shares[picks]
        """By run, the importance weight of its length."""
        self.utilities = np.zeros(size)
        """By run, the mean of its score without the rewards."""
        self._ends: Runs | None = None

    def watch(self, t: int, runs: Runs) -> None:
        """To be called at the start and after each trial. Raises NotFiniteError."""
        self._ends = self._ends or Runs._make(column.copy() for column in runs)
        has_played = runs.played == t
        ends_now = has_played & runs.over
        if t not in self._stages and not ends_now.any():
            return
        ending = np.flatnonzero((self._lengths == t) | (ends_now & (self._lengths > t)))
        for kept, column in zip(self._ends, runs, strict=True):
            kept[ending] = column[ending]
        shares = self._scoring.counting(t, runs.over) * has_played
        counted = np.flatnonzero(shares)
        positions = self._utility.rules.tidy(runs.position[counted])
        utilities = self._utility(positions, runs.fallen[counted])
        if np.isnan(utilities).any():
            raise NotFiniteError.nearest(positions[np.isnan(utilities)], self._utility.rules.start)
        self.utilities[counted] += shares[counted] * utilities

    @property
    def ends(self) -> Runs:
        assert self._ends is not None
        return self._ends

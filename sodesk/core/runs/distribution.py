"""The distribution of a run's states, and the figures that are read from it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Estimate, Flags, Floats, Ints, rounding_error

LARGEST_TERMS = 3
"""A sum that rests on a few runs has no normal error, so its bound also allows for this many of its largest term."""
FEW_STAGES = 142
"""As many numbers of trials as a picture lists a run at."""
_UNMET_RUNS = 10
"""What no simulated run met is allowed the probability of this many runs."""
_LARGEST_WEIGHT = 1e4
"""The size allowed for the log-gammas of a Dirichlet's weights."""
_LIKELIEST_CELLS = 16
_QUANTILE_SLACK = 1e-12
"""So that a level which a cumulative probability meets exactly is not missed by rounding."""
_LARGEST_DEVIATION = 1e140
"""Its square is still finite."""


def probability_error(trials: int) -> float:
    """A bound on the relative rounding in an exact cell's probability.

    Its logarithm is a sum of log-gammas, of the counts and of the Dirichlet weights, which mostly cancel.
    """
    return float(rounding_error(trials * math.log(trials + 1) + _LARGEST_WEIGHT))


def can_list(states: int, stages: Collection[int], share: float = 1.0) -> bool:
    """Whether so many states may be held, if they are those of more than a few stages."""
    return len(stages) <= FEW_STAGES or states <= share * limits.RUN_STAGE_STATES


class Cells(NamedTuple):
    """States of a run: those in which it ends early, and those in which it is alive after some trials.

    The first four arrays are by cell.
    """

    trials: Ints
    """How many have been played."""
    ended: Flags
    """Whether the run has quit or been halted here."""
    quit: Flags
    fallen: Flags
    position: Floats
    """By [cell, start]."""
    weight: Floats
    """By [cell, column]. The columns are starts, sets of true probabilities, or independent estimates."""
    counts: Floats | None = None
    """By [cell, outcome]. Given where the weight is the share of all the orders of these counts that lead to the cell."""

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """One after another, without their counts."""
        return cls(*(np.concatenate(column) for column in zip(*(part[:-1] for part in parts), strict=True)))

    def at(self, trials: int) -> Flags:
        """The cells that make up the whole state after so many trials."""
        return np.where(self.ended, self.trials <= trials, self.trials == trials)

    def taken(self, which: Flags) -> "Cells":
        return Cells._make(None if column is None else np.asarray(column)[which] for column in self)

    def scaled(self, factor: Floats | float) -> "Cells":
        return self._replace(weight=self.weight * factor)


class Moments(NamedTuple):
    mean: float
    sd: float


class Score(NamedTuple):
    """An expected utility, without any rewards."""

    mean: Estimate
    rounding: float


class ExpectedUtilities(NamedTuple):
    """Of one option from many starts. The last axis of both arrays is by start."""

    value: Floats
    """NaN where the utility is not finite at some possible end."""
    error: Floats


@dataclass(frozen=True, eq=False)
class RunDistribution:
    """Cells from one start, whose weight is their probability, with a column for each independent estimate of it."""

    cells: Cells
    sampled: bool = False
    exact_moments: Moments | None = None
    """Of the final position, where the cells do not give them."""
    is_simulated: bool = False
    """Each cell is one run, drawn by importance sampling."""
    score: Score | None = None
    """Where it is not to be had from these cells, as when every trial is scored."""
    mean_trials: Floats | None = None
    """By cell, where one stands for runs of many lengths that may also end early."""

    @cached_property
    def probability(self) -> Floats:
        """By cell."""
        weight = self.cells.weight
        return weight[:, 0] if weight.shape[1] == 1 else np.asarray(weight.mean(axis=1))

    @property
    def position(self) -> Floats:
        """By cell."""
        return self.cells.position[:, 0]

    @property
    def trials(self) -> Floats:
        """By cell, how many have been played."""
        return self.cells.trials * 1.0 if self.mean_trials is None else self.mean_trials

    @cached_property
    def _mode(self) -> int:
        return int(self.probability.argmax())

    @cached_property
    def likeliest_cells(self) -> Ints:
        first = max(len(self.probability) - _LIKELIEST_CELLS, 0)
        return np.argpartition(self.probability, first)[first:]

    def weighted(self, factors: Floats) -> "RunDistribution":
        """With each cell's probability times its factor. Cells whose factor is 0 are left out."""
        cells = self.cells.scaled(factors[:, None])
        return replace(self, cells=cells if factors.all() else cells.taken(factors > 0))

    def quantiles(self, levels: Floats, trials: int | None = None) -> Floats:
        """Of the final position or, if the cells were listed at several stages, of that after so many trials."""
        present = slice(None) if trials is None else self.cells.at(trials)
        position = self.position[present]
        order = np.argsort(position)
        cumulative = np.cumsum(self.probability[present][order])
        ranks = np.searchsorted(cumulative, levels * cumulative[-1] - _QUANTILE_SLACK)
        return np.asarray(position[order][ranks])

    def rounding(self, figure: Floats) -> float:
        """A bound on the rounding in `average`."""
        centre = figure[self._mode]
        mean_distance = np.abs(figure - centre) @ self.probability
        relative_error = probability_error(int(self.cells.trials.max()))
        return float(rounding_error(abs(centre)) + relative_error * mean_distance)

    def average(self, figure: Floats, reach: float = 0.0) -> Estimate:
        """The mean of a figure that is given by cell, as c + sum(P(cell) (f(cell) - c)), where c is f at the mode.

        Summing about c keeps the rounding in the probabilities from being multiplied by a large start. If every
        simulated run gives the same figure, `reach` is how far from that an unmet one may lie.
        """
        centre = float(figure[self._mode])
        offsets = (figure - centre) @ self.cells.weight  # by independent estimate
        mean = centre + float(offsets.mean())
        if not self.sampled:
            return Estimate(0.0 if abs(mean) <= self.rounding(figure) else mean)
        unit = float(np.abs(offsets).max()) or 1.0  # so that squares stay finite
        error = unit * sampling.error_of(offsets / unit) + self.rounding(figure)
        if self.is_simulated:
            error += LARGEST_TERMS * np.abs((figure - mean) * self.probability).max()
            if not np.ptp(figure):
                error += _UNMET_RUNS * reach / len(figure)
        return Estimate(mean, float(error), error > 0)

    @property
    def mean(self) -> Estimate:
        """Of the position."""
        return Estimate(self.exact_moments.mean) if self.exact_moments else self.average(self.position)

    @property
    def sd(self) -> Estimate:
        """The position's standard deviation. By the delta method, its error is that of the variance over 2 sd."""
        if self.exact_moments:
            return Estimate(self.exact_moments.sd)
        deviations = self.position - self.mean.value
        unit = max(1.0, float(np.abs(deviations).max()) / _LARGEST_DEVIATION)
        variance = self.average((deviations / unit) ** 2)
        sd = math.sqrt(variance.value) if np.ptp(self.position) else 0.0
        return replace(variance, value=sd, error=variance.error / (2 * sd) if sd else 0.0) * unit

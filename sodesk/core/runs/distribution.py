"""The distribution of a run's states, and the figures that are read from it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.numbers import Estimate, Floats, Ints, rounding_error
from sodesk.core.runs.rules import Cells


def weight_error(trials: int) -> float:
    """A bound on the relative rounding in an exact cell's probability.

    Its logarithm is a sum of log-gammas, of the counts and of Dirichlet weights up to 10,000, which mostly cancel.
    """
    return float(rounding_error(trials * math.log(trials + 1) + 1e4))


@dataclass(frozen=True, eq=False)
class RunDistribution:
    """Cells whose weight is their probability, with a column for each independent estimate of it."""

    cells: Cells
    sampled: bool = False
    known: tuple[float, float] | None = None
    """The final position's exact mean and standard deviation, where the cells do not give them."""

    is_played: bool = False
    """Each cell is one simulated run."""

    @cached_property
    def probability(self) -> Floats:
        return np.asarray(self.cells.weight.mean(axis=1))

    @property
    def position(self) -> Floats:
        return self.cells.position[:, 0]

    @cached_property
    def _likeliest(self) -> int:
        return int(self.probability.argmax())

    @cached_property
    def typical(self) -> Ints:
        """A few of the likeliest cells."""
        return np.argsort(self.probability)[-16:]

    def quantiles(self, levels: Floats, trials: int) -> Floats:
        """Of the position after so many trials, which must be one of the distribution's stages."""
        present = self.cells.at(trials)
        order = np.argsort(position := self.position[present])
        below = np.cumsum(self.probability[present][order])
        return np.asarray(position[order][np.searchsorted(below, levels * below[-1] - 1e-12)])

    def rounding(self, of: Floats) -> float:
        """A bound on the rounding in `average`."""
        centre = of[self._likeliest]
        spread = np.abs(of - centre) @ self.probability
        return float(rounding_error(abs(centre)) + weight_error(int(self.cells.trials.max())) * spread)

    def average(self, of: Floats, reach: float = 0.0) -> Estimate:
        """The mean of a figure that is given by cell. `reach` is how far it may lie from a sample that never varies."""
        # Summing about a centre keeps the rounding in the probabilities from being multiplied by a large start.
        centre = float(of[self._likeliest])
        offsets = (of - centre) @ self.cells.weight
        mean = centre + float(offsets.mean())
        if not self.sampled:
            return Estimate(0.0 if abs(mean) <= self.rounding(of) else mean)
        unit = float(np.abs(offsets).max()) or 1.0  # so that squares stay finite
        error = unit * sampling.error_of(offsets / unit) + self.rounding(of)
        if self.is_played:
            # A mean that rests on a few runs has no normal error.
            error += 3 * np.abs((of - mean) * self.probability).max()
            if not np.ptp(of):
                error += 10 * reach / len(of)
        return Estimate(mean, float(error), error > 0)

    @property
    def mean(self) -> Estimate:
        """Of the position."""
        return Estimate(self.known[0]) if self.known else self.average(self.position)

    @property
    def sd(self) -> Estimate:
        if self.known:
            return Estimate(self.known[1])
        apart = self.position - self.mean.value
        unit = max(1.0, float(np.abs(apart).max()) / 1e140)  # so that squares stay finite
        variance = self.average((apart / unit) ** 2)
        sd = math.sqrt(variance.value) if np.ptp(self.position) else 0.0
        return replace(variance, value=sd, error=variance.error / (2 * sd) if sd else 0.0) * unit

"""An uncertain amount, as a rising function of one standard normal score.

The score of x is z = ndtri(P(X <= x)). Unlike a probability near 1, it keeps its digits in both tails.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.numbers import Floats


@dataclass(frozen=True)
class Measurements:
    """The mean of some measurements. Each is the amount plus a normal error, whose standard deviation is `noise`."""

    mean: float
    count: float
    noise: float

    @property
    def standard_error(self) -> float:
        return float(self.noise / np.sqrt(self.count))


class Amount(ABC):
    """A continuous distribution, which need not be bounded."""

    mean: float
    sd: float
    low: float = -np.inf
    high: float = np.inf
    """The bounds that it cannot pass."""

    @abstractmethod
    def at_scores(self, scores: Floats) -> Floats:
        """The quantiles at standard normal scores, in an array of any shape."""

    @abstractmethod
    def scores_of(self, values: Floats) -> Floats:
        """The inverse of `at_scores`. It is infinite at the bounds and beyond them."""

    def cdf(self, values: Floats) -> Floats:
        return np.asarray(scipy.special.ndtr(self.scores_of(values)))

    def quantile(self, levels: ArrayLike) -> Floats:
        return self.at_scores(scipy.special.ndtri(np.asarray(levels, dtype=float)))

    def interval(self, sure: float = 0.95) -> Floats:
        """The two ends of the central interval that holds this much."""
        return self.at_scores(score_of_interval(sure) * np.array([-1.0, 1.0]))

    @property
    def median(self) -> float:
        return float(self.at_scores(np.zeros(1))[0])


def score_of_interval(sure: float) -> float:
    """The score at the upper end of a central interval: 1.645 for 0.9."""
    return float(-scipy.special.ndtri((1 - sure) / 2))

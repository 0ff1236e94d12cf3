"""How near k/m and (k+1)/(m+n) come to the true probability, by the number of trials."""

from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs import estimators
from sodesk.core.cache import by_value
from sodesk.core.numbers import Floats, Ints

_SAME_DISTANCE = 1e-12
"""A smaller gap between two mean distances is rounding."""


class Distances(NamedTuple):
    """Each estimator's mean distance from the true probability, after m = 0, 1, 2, ... trials."""

    frequency: Floats
    """Of k/m."""
    posterior_mean: Floats
    """Of (k+1)/(m+n)."""

    @property
    def gain(self) -> Floats:
        """How much nearer the posterior mean is."""
        return self.frequency - self.posterior_mean

    @property
    def frequency_wins(self) -> Ints:
        """The numbers of trials after which k/m is the nearer."""
        return np.flatnonzero(self.gain < -_SAME_DISTANCE)


@by_value(8)
def exact(outcomes: int) -> Distances:
    return Distances(*estimators.exact_distances(outcomes))


@by_value(8)
def simulated(outcomes: int, seed: int) -> Distances:
    return Distances(*estimators.simulated_distances(outcomes, seed))

"""How often an outcome will come in the next trials, with the doubt about its probability and without it."""

from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.numbers import Floats

_SUM_SLACK = 1e-12
"""A running sum of probabilities that is this close to a level has reached it."""


class Forecast(NamedTuple):
    """Each array has shape (trials + 1,), and holds the probabilities of the counts 0, 1, 2, ..."""

    expected: float
    """The mean count, which the two distributions share."""
    second_order: Floats
    """The binomial distribution, averaged over the belief. Under a Dirichlet it is the beta-binomial."""
    first_order: Floats
    """The binomial distribution at the belief's mean."""


def forecast(belief: Belief, outcome: int, trials: int) -> Forecast:
    certain = Belief.of([PointMass(belief.mean)], belief.size)
    return Forecast(
        expected=float(trials * belief.mean[outcome]),
        second_order=belief.count_distribution(outcome, trials),
        first_order=certain.count_distribution(outcome, trials),
    )


def central_counts(probabilities: Floats, tail: float) -> tuple[int, int]:
    """The quantiles at `tail` and 1 - `tail` of a distribution over the counts 0, 1, 2, ..."""
    low, high = np.searchsorted(np.cumsum(probabilities), [tail, 1 - tail - _SUM_SLACK]).tolist()
    return low, high

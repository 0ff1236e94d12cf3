"""The error that beliefs which are computed from a sample leave in a fold, as the shifts of `beliefs/shifts.py`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats


class FixedShifts(NamedTuple):
    """Of the numbers of a graph that were worked out from beliefs beforehand."""

    probabilities: Floats
    """By [row, scramble]."""
    rewards: Floats
    """By [edge, scramble]."""


def error_of_total(beliefs: Iterable[Belief], draws: int, deviation: float) -> float:
    """A bound that needs no fold, on the error in the mean of a total that has this standard deviation.

    Predictions that are off by the share e move it by at most e sum_t E|d_t|, where d_t is the change that draw t
    makes in the expected total. The d_t are uncorrelated, so over n draws that is at most e sqrt(n) sd.
    """
    error = max((belief.sampling_error for belief in beliefs), default=0.0)
    return error * float(np.sqrt(max(draws, 1))) * deviation

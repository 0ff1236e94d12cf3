"""Where a threshold cuts the layers of a run whose states lie in a line."""

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

_NEAR = np.arange(-1.0, 3)[:, None, None]
"""Division finds a cut to within one state, so the four states about it are tested."""


def cuts_at(rules: Rules, starts: Floats, threshold: Threshold) -> Ints:
    """By [layer, start], how many of its states lie below the threshold. One that is at it counts as having reached it.

    The merged rules must add one of two values, so that state k of layer t is at start + (t - k) low + k high.
    """
    t = np.arange(rules.trials + 1.0)[:, None]
    low, high = rules.values[:2]
    crossing = (threshold.at - starts - t * low) / (high - low)
    near = np.floor(np.minimum(np.maximum(crossing, -2), t + 3)) + _NEAR
    reached = rules.reached(threshold, starts + ((t - near) * low + near * high))
    is_below = reached if threshold.side < 0 else ~reached
    return np.asarray(np.minimum(np.maximum(near[0] + is_below.sum(axis=0), 0), t + 1).astype(int))

"""Certainty equivalents of many expected utilities at once, for pictures."""

import numpy as np

from sodesk.core.numbers import Floats, rounding_error, shortest_decimal
from sodesk.core.utilities.utility import Utility

_HALVINGS = 50
"""They narrow a bracket to the last digits of a float."""
_PROBES = 65
"""Positions at which the curve must be seen to rise."""
_SLACK = 1e-9
"""As a share of the range of the positions or of the utilities: what rounding in the curve's formula can explain."""
_VAGUEST = 1e-4
"""As a share of the range of the positions. A curve that has one utility along a longer stretch is level there."""


@np.errstate(all="ignore")  # the curve need not be finite between the ends
def certainty_equivalents(utility: Utility, levels: Floats, starts: Floats, positions: Floats) -> Floats:
    """The sure sums that, added to the start, have these expected utilities: u(start + CE) = level.

    `levels` and the result are by [figure, world], `starts` is by world, and `positions`, where paths end, is by
    [end, world]. Bisection finds the first and the last position that have the level. The result is NaN where the
    curve falls anywhere, jumps over the level, or is level there.
    """
    catastrophe = utility.catastrophe
    has_fallen = catastrophe.fallen_at(starts, False)

    def height(x: Floats) -> Floats:
        return utility(x, catastrophe.fallen_at(x, has_fallen))

    lowest = np.fmin.reduce(positions)
    highest = np.fmax.reduce(positions)
    heights = height(np.linspace(lowest, highest, _PROBES))
    slack = _SLACK * (heights[-1] - heights[0]) + rounding_error(np.abs(heights).max(axis=0), _PROBES)
    rises = (np.diff(heights, axis=0) >= -slack).all(axis=0)
    within = np.clip(levels, heights[0], heights[-1])  # rounding may leave a mean just outside

    low = np.broadcast_to(lowest, (2, *within.shape))
    high = np.broadcast_to(highest, low.shape)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        first, last = height(middle)
        is_short = np.array([first < within, last <= within])
        low = np.where(is_short, middle, low)
        high = np.where(is_short, high, middle)
    misses = np.abs(height(np.array([high[0], low[1]])) - levels)
    found = np.where(misses[0] <= misses[1], high[0], low[1])
    width = highest - lowest
    is_unique = rises & (misses.min(axis=0) <= slack) & (low[1] - high[0] <= _VAGUEST * width)
    beyond = found if catastrophe.follows_last else found - starts
    error = rounding_error(np.maximum(np.abs(lowest), np.abs(highest)), _PROBES)
    return np.where(is_unique, shortest_decimal(beyond, np.broadcast_to(error, beyond.shape)), np.nan)

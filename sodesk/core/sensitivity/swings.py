"""The bars of a tornado diagram: how far the root's worth swings as one input moves over its range."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sodesk.core.sensitivity.response import Range, Response, scan

_STEPS = np.array([1, 0.75, 0.5, 0.25, 0.1])
"""The shares of the way from today's setting to each end that are tried. The inner ones stand in for a faulty end."""


class Swing(NamedTuple):
    ends: Range
    """Where the worth is lowest and highest, in the input's order: the range's own ends, unless it turns between."""
    worths: Range
    """At those two settings."""
    changes_choice: bool
    """Today's option is not best somewhere in the range."""


def swing_over(
    response: Response, ends: Range, now: float, today: int, alike: Callable[[float, float], bool]
) -> Swing | None:
    """None if the tree has a fault throughout the range.

    `now` is today's setting and `today` is today's option. `alike` tells whether two worths differ only by rounding.
    """
    low, high = ends
    centre = min(max(now, low), high)
    offsets = np.concatenate([(low - centre) * _STEPS, [0], (high - centre) * _STEPS])
    scanned = scan(response, np.unique(centre + offsets))
    x, worths = scanned.at(scanned.is_defined)
    if not len(x):
        return None
    root = worths[-1]
    ends_first = [0, len(x) - 1, *range(len(x))]
    lowest = next(i for i in ends_first if alike(root[i], root.min()))
    highest = next((i for i in ends_first if i != lowest and alike(root[i], root.max())), lowest)
    left, right = sorted([lowest, highest])
    changes_choice = response.decides and not response.best(worths)[today].all()
    return Swing((x[left], x[right]), (root[left], root[right]), changes_choice)

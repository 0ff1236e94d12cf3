"""The bars of a tornado diagram: how far the root's worth swings as one input moves over its range."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.sensitivity.response import Range, Response, Scan, scan

_STEPS = np.array([1, 0.75, 0.5, 0.25, 0.1])
"""The shares of the way from today's setting to each end that are tried. The inner ones stand in for a faulty end."""
SETTINGS_TRIED = 2 * len(_STEPS) + 1


class Swing(NamedTuple):
    ends: Range
    """Where the worth is lowest and highest, in the input's order: the range's own ends, unless it turns between."""
    worths: Range
    """At those two settings."""
    changes_choice: bool
    """Today's option is not best somewhere in the range."""


def scan_range(response: Response, ends: Range, now: float) -> Scan:
    """Outwards from `now`, which is today's setting. Settings at which the tree has a fault are left out."""
    low, high = ends
    centre = min(max(now, low), high)
    offsets = np.concatenate([(low - centre) * _STEPS, [0], (high - centre) * _STEPS])
    scanned = scan(response, np.unique(centre + offsets))
    return scanned.at(scanned.is_defined)


def swing_of(x: Floats, root: Floats, changes_choice: bool, alike: Callable[[float, float], bool]) -> Swing:
    """From the root's worth at each of the settings `x`. `alike` tells whether two differ only by rounding."""
    ends_first = [0, len(x) - 1, *range(len(x))]
    lowest = next(i for i in ends_first if alike(root[i], root.min()))
    highest = next((i for i in ends_first if i != lowest and alike(root[i], root.max())), lowest)
    left, right = sorted([lowest, highest])
    return Swing((x[left], x[right]), (root[left], root[right]), changes_choice)

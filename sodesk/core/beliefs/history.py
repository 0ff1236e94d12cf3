"""The counts part of the way through a list of observations, whose entries are single trials or batches."""

import numpy as np

from sodesk.core.numbers import Floats, Ints


def checkpoints(entries: int, points: int) -> Ints:
    """Increasing numbers of entries, from 0 to all, at which to draw a belief's history.

    There are `points` evenly spaced ones, and half as many again that are evenly spaced on a logarithmic axis.
    """
    if entries == 0:
        return np.zeros(1, dtype=int)
    even = np.linspace(0, entries, points)
    logarithmic = np.geomspace(1, entries, points // 2)
    return np.unique(np.append(even, logarithmic).round().astype(int))


def running_counts(stops: Ints, entry: Ints, outcome: Ints, count: Floats, size: int) -> Floats:
    """Shape (stops, size): each outcome's count in the first `stops[i]` entries. The last stop is after them all.

    `entry`, `outcome` and `count` have one element for each outcome that is named in each entry.
    """
    first_stop_after = np.searchsorted(stops, entry, side="right")
    added = np.zeros((len(stops), size))
    np.add.at(added, (first_stop_after, outcome), count)
    return added.cumsum(axis=0)

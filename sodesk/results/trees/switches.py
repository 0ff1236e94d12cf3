"""Find where the best option changes as one input moves, between the points of a grid too."""

from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Flags, Floats
from sodesk.results.trees.sweep import Input, Sweep

Range = tuple[float, float]

_HALVINGS = 40
"""Of a cell in which another option may be best: down to twelve digits of it."""
_FINEST = 1e-15
"""The share of a cell at which the search for a switch at 0 ends, since that has no twelve digits to find."""
_MOST_SWITCHES = 20


class Switch(NamedTuple):
    """Where the best option changes, from which and to which."""

    at: float
    before: int
    after: int


def _may_catch_up(sweep: Sweep, x: Floats, worths: Floats) -> Flags:
    """By cell between settings: an option that is behind at both ends of it may be ahead inside.

    That is so beside a setting where its lag is least, if the slope on one side, carried on across the other,
    would take most of the lag away. For a lag that is convex there, the slope bounds how far it can fall.
    """
    lag = np.where(sweep.best(worths), 0, worths[-1] - worths[:-1])
    widths = np.diff(x)
    slopes = np.diff(lag) / widths
    falling = -slopes[:, :-1]
    rising = slopes[:, 1:]
    least = lag[:, 1:-1]
    reach = np.maximum(falling * widths[1:], rising * widths[:-1])
    dips = ((falling >= 0) & (rising >= 0) & (least > 0) & (2 * reach > least)).any(axis=0)
    return np.asarray(np.append(dips, False) | np.append(False, dips))


def scan(sweep: Sweep, each: Input, x: Floats) -> tuple[Floats, Floats]:
    """The worths at these settings, and at more between them wherever another option may be best for a moment."""
    worths = sweep.worths({each: x})
    for _ in range(_HALVINGS if sweep.tree.decides and len(x) > 2 else 0):
        middles = np.setdiff1d(((x[:-1] + x[1:]) / 2)[_may_catch_up(sweep, x, worths)], x)
        if not len(middles):
            break
        x, order = np.unique(np.append(x, middles), return_index=True)
        worths = np.hstack([worths, sweep.worths({each: middles})])[:, order]
    return x, worths


def _longest_best(best: Flags) -> tuple[int, int]:
    """Of flags by [option, setting]: the option that stays best the longest from the start, and for how many settings."""
    lengths = np.logical_and.accumulate(best, axis=1).sum(axis=1)
    return int(lengths.argmax()), int(lengths.max())


def _overtaken(sweep: Sweep, each: Input, option: int, low: float, high: float) -> tuple[float, Floats]:
    """The first setting, to twelve digits, at which an option that is best at `low` is not; and the worths there."""
    pieces = 2 if sweep.is_slow(each) else 32
    finest = _FINEST * (high - low)
    there = sweep.worths({each: np.array([high])})[:, 0]
    while high - low > max(finest, 1e-12 * abs(high)):
        inner = np.linspace(low, high, pieces + 1)
        worths = np.column_stack([sweep.worths({each: inner[1:-1]}), there])
        first = int(np.argmax(~sweep.best(worths)[option] & ~np.isnan(worths[-1])))
        low = inner[first]
        high = inner[first + 1]
        there = worths[:, first]
    return float(high), there


def _tidy(sweep: Sweep, each: Input, switch: Switch, ends: Range) -> Switch:
    """With seven digits, and more if it takes them to tell it from an end. What rounding leaves of 0 is 0."""
    at = switch.at
    width = ends[1] - ends[0]
    if abs(at) < 1e-7 * width:
        at_zero = sweep.worths({each: np.zeros(1)})
        if np.isnan(at_zero[-1, 0]) or sweep.best(at_zero)[[switch.before, switch.after]].all():
            return switch._replace(at=0.0)
    to_an_end = min(at - ends[0], ends[1] - at)
    decimals = max(words.decimals_at(at, 7), words.decimals_at(width, 7), words.decimals_at(to_an_end, 2))
    return switch._replace(at=float(f"{round(at, decimals):.11g}"))


def switches_in(sweep: Sweep, each: Input, x: Floats, worths: Floats) -> tuple[int, list[Switch]]:
    """The option that is best at first, and each change. One that merely ties for a while changes nothing."""
    ends = x[0], x[-1]
    fine = ~np.isnan(worths[-1])
    x = x[fine]
    best = sweep.best(worths[:, fine])
    first, length = _longest_best(best)
    leader = first
    switches: list[Switch] = []
    while length < len(x) and len(switches) < _MOST_SWITCHES:
        at, there = _overtaken(sweep, each, leader, x[length - 1], x[length])
        x = np.append(at, x[length:])
        best = np.column_stack([sweep.best(there[:, None]), best[:, length:]])
        after, length = _longest_best(best)
        switch = _tidy(sweep, each, Switch(at, leader, after), ends)
        if switches and switches[-1].at == switch.at:  # several cross at one point
            switch = switch._replace(before=switches.pop().before)
        if switch.before != switch.after:
            switches.append(switch)
        leader = after
    return first, switches


def nearest_beyond(sweep: Sweep, each: Input, end: float, step: float) -> Switch | None:
    """The first switch past an end of a variable's range, going the way of `step`, up to a billion steps."""
    distances = np.geomspace(0.1, 1e9, 16 if sweep.is_slow(each) else 200)
    x, worths = scan(sweep, each, np.unique(end + step * np.append(0, distances)))
    fine = ~np.isnan(worths[-1])
    if fine.sum() < 2:
        return None
    outwards = np.flatnonzero(fine)[:: 1 if step > 0 else -1]
    _, length = _longest_best(sweep.best(worths[:, outwards]))
    if length == len(outwards):
        return None
    cell = np.sort(outwards[length - 1 : length + 1])
    _, switches = switches_in(sweep, each, x[cell], worths[:, cell])
    return switches[0 if step > 0 else -1] if switches else None

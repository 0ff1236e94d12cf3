"""Switch points: the settings of an input at which the best option changes.

A scan brackets each one, and the bracket is then narrowed by testing which option is best. That needs no smoothness,
so it finds a jump of a formula as well as a crossing.
"""

import math
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats
from sodesk.core.sensitivity.response import Range, Response, Scan, scan

_FINEST = 1e-15
"""The share of a cell at which the search for a switch at 0 ends, since that has no twelve digits to find."""
_DIGITS = 7
"""A switch point is given to so many digits, of itself and of the range."""
_MOST_SWITCHES = 20
"""A formula that oscillates may have any number."""
_FARTHEST = 1e9
"""How many times the width of a range a switch is looked for beyond its end."""


class Switch(NamedTuple):
    """Where the best option changes as the input rises, from which and to which."""

    at: float
    before: int
    after: int


def switches_in(response: Response, scanned: Scan) -> tuple[int, list[Switch]]:
    """The option that is best at first, and each change. One that merely ties for a while changes nothing."""
    ends = (scanned.x[0], scanned.x[-1])
    x, worths = scanned.at(scanned.is_defined)
    best = response.best(worths)
    first, length = _longest_best(best)
    leader = first
    switches: list[Switch] = []
    while length < len(x) and len(switches) < _MOST_SWITCHES:
        at, worths_there = _overtaken(response, leader, x[length - 1], x[length])
        x = np.append(at, x[length:])
        best = np.column_stack([response.best(worths_there[:, None]), best[:, length:]])
        successor, length = _longest_best(best)
        switch = _rounded(response, Switch(at, leader, successor), ends)
        if switches and switches[-1].at == switch.at:  # several cross at one point
            switch = switch._replace(before=switches.pop().before)
        if switch.before != switch.after:
            switches.append(switch)
        leader = successor
    return first, switches


def nearest_beyond(response: Response, end: float, step: float) -> Switch | None:
    """The first switch past an end of a range. `step` is the range's width, and is negative to look downwards."""
    distances = np.geomspace(0.1, _FARTHEST, 16 if response.is_slow else 200)
    scanned = scan(response, np.unique(end + step * np.append(0, distances)))
    x, worths = scanned.at(scanned.is_defined)
    if len(x) < 2:
        return None
    outwards = np.arange(len(x)) if step > 0 else np.arange(len(x))[::-1]
    _, length = _longest_best(response.best(worths[:, outwards]))
    if length == len(x):
        return None
    cell = np.sort(outwards[length - 1 : length + 1])
    _, switches = switches_in(response, Scan(x[cell], worths[:, cell]))
    if not switches:
        return None
    return switches[0] if step > 0 else switches[-1]


def _longest_best(best: Flags) -> tuple[int, int]:
    """Of flags by [option, setting]: the option that stays best the longest from the start, and for how many settings."""
    lengths = np.logical_and.accumulate(best, axis=1).sum(axis=1)
    return int(lengths.argmax()), int(lengths.max())


def _overtaken(response: Response, option: int, low: float, high: float) -> tuple[float, Floats]:
    """The first setting at which an option that is best at `low`, but not at `high`, is not; and the worths there."""
    pieces = 2 if response.is_slow else 32
    finest = _FINEST * (high - low)
    worths_at_high = response.worths(np.array([high]))[:, 0]
    while high - low > max(finest, response.precision * abs(high)):
        inner = np.linspace(low, high, pieces + 1)
        worths = np.column_stack([response.worths(inner[1:-1]), worths_at_high])
        first = int(np.argmax(~response.best(worths)[option] & ~np.isnan(worths[-1])))
        low = inner[first]
        high = inner[first + 1]
        worths_at_high = worths[:, first]
    return float(high), worths_at_high


def _rounded(response: Response, switch: Switch, ends: Range) -> Switch:
    """To seven digits, and more if it takes them to tell it from an end. What rounding leaves of 0 is 0."""
    at = switch.at
    width = ends[1] - ends[0]
    if abs(at) < 10.0**-_DIGITS * width:
        at_zero = response.worths(np.zeros(1))
        if np.isnan(at_zero[-1, 0]) or response.best(at_zero)[[switch.before, switch.after]].all():
            return switch._replace(at=0.0)
    to_an_end = min(at - ends[0], ends[1] - at)
    wanted = [(at, _DIGITS), (width, _DIGITS), (to_an_end, 2)]
    decimals = max(digits - 1 - math.floor(math.log10(abs(size))) if size else 0 for size, digits in wanted)
    return switch._replace(at=float(f"{round(at, decimals):.11g}"))  # the bracket supports no more digits

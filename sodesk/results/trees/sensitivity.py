"""How far may an input move before the choice changes? One input, two on a map, or each in turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TIE, Floats, tied
from sodesk.core.progress import report
from sodesk.core.sensitivity.response import Range, grid_over, scan
from sodesk.core.sensitivity.swings import Swing, swing_over
from sodesk.core.sensitivity.switches import Switch, nearest_beyond, switches_in
from sodesk.results.figures import NoFigure
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.results.winners import Winners

_WORK = 1e8
"""The edges times the settings of one grid: about a second."""
_SLOW_WORK = 3e5
"""The same, where each setting may be worked out on its own."""
_SLOW_OVERHEAD = 150
"""What such a setting costs however small the tree, in edges."""
_FEWEST_SETTINGS = 11


def usual_range(each: Input, narrow: bool = False) -> Range:
    """Wide for a curve or a map, and a fifth to each side for a tornado. What may be a probability stays one."""
    is_probability = not each.is_variable or 0 < each.now < 1
    if is_probability and not narrow:
        return 0.0, 1.0
    room = abs(each.now) * (0.2 if narrow else 1)
    if not room:
        room = 0.1 if is_probability else 1
    low = float(f"{each.now - room:.6g}")
    high = float(f"{each.now + room:.6g}")
    if is_probability:
        return max(low, 0.0), min(high, 1.0)
    return low, high


def _check_defined(worths: Floats, least: int) -> None:
    if np.isfinite(worths[-1]).sum() < least:
        raise NoFigure(
            "wherever this moves, a figure is not finite or probabilities stop adding up to 1 (make one of them #)"
        )


def _grid_size(sweep: Sweep, most: int, *inputs: Input) -> int:
    """The number of settings of each input."""
    edges = len(sweep.tree.problem.graph.child)
    settings = _SLOW_WORK / (edges + _SLOW_OVERHEAD) if sweep.is_slow(*inputs) else _WORK / edges
    return int(np.clip(settings ** (1 / len(inputs)), _FEWEST_SETTINGS, most))


class Takeover(NamedTuple):
    """The nearest switch outside a range."""

    option: int
    at: float
    is_above: bool


@dataclass(frozen=True, eq=False)
class OneWay:
    x: Floats
    worths: Floats
    """By [option, setting], with the root's own last, in the tree's own sign. NaN marks a fault."""
    span: Range
    """The part of the range in which the tree has no fault."""
    first: int
    """The option that is best at first, if the root is a decision."""
    switches: list[Switch]
    outside: list[Takeover]

    @property
    def worths_at_span(self) -> Range:
        low, high = self.worths[-1, np.searchsorted(self.x, self.span)]
        return low, high


def one_way(sweep: Sweep, each: Input, ends: Range) -> OneWay:
    response = sweep.response_to(each)
    size = _grid_size(sweep, 41 if response.is_slow else 401, each)
    even, x = grid_over(ends, size, extra=3 if response.is_slow else 9)
    scanned = scan(response, x)
    on_grid = scanned.at(np.isin(scanned.x, even) & scanned.is_defined)
    _check_defined(on_grid.worths, least=2)
    span = (on_grid.x[0], on_grid.x[-1])
    worths = sweep.tree.layout.sense * scanned.worths
    if not response.decides:
        return OneWay(scanned.x, worths, span, 0, [], [])
    first, switches = switches_in(response, scanned)
    outside = []
    if each.is_variable and ends == usual_range(each):  # a range that nobody chose must hide no switch
        outside = _takeovers(sweep, each, ends, bool(switches))
    return OneWay(scanned.x, worths, span, first, switches, outside)


def _takeovers(sweep: Sweep, each: Input, ends: Range, switches_inside: bool) -> list[Takeover]:
    """On each side, the one away from 0 first. A change of sign is tried only if nothing else is found."""
    low, high = ends
    sides = [(high, high - low), (low, low - high)]
    if each.now < 0:
        sides.reverse()
    found: list[Takeover] = []
    for end, step in sides:
        if end == 0 and (found or switches_inside):
            continue
        switch = nearest_beyond(sweep.response_to(each), end, step)
        if switch:
            found.append(Takeover(switch.after if step > 0 else switch.before, switch.at, step > 0))
    return found


class TwoWay(NamedTuple):
    winners: Winners
    today: int
    """The option that is best now."""
    share: float
    """Of the settings that have no fault, those at which it is best."""


def two_way(sweep: Sweep, ranges: Mapping[Input, Range]) -> TwoWay:
    if len(ranges) < 2 or not sweep.tree.decides:
        raise NoFigure("a map needs two different inputs, and a decision at the root")
    across, up = ranges
    size = _grid_size(sweep, 100, across, up)
    x = np.linspace(*ranges[across], size)
    y = np.linspace(*ranges[up], size)
    worths = sweep.worths({across: np.tile(x, size), up: np.repeat(y, size)})
    _check_defined(worths, least=2 * size)
    problem = sweep.tree.problem
    errors = problem.errors_of(worths[:-1])
    winners = Winners(x, y, worths[:-1].reshape(-1, size, size), rounding=errors.reshape(-1, size, size))
    today = int(problem.options.argmax())
    share = winners.best[today].sum() / max(1, winners.best.any(axis=0).sum())
    return TwoWay(winners, today, float(share))


class Tornado(NamedTuple):
    swings: dict[Input, Swing]
    """Widest first, with worths in the tree's own sign."""
    is_level: bool
    """No input moves the worth by more than rounding can."""


def tornado(sweep: Sweep, ranges: Mapping[Input, Range]) -> Tornado:
    """A derived variable is not moved by itself, and a range is narrowed until it has no fault."""
    problem = sweep.tree.problem
    sense = sweep.tree.layout.sense
    today = int(problem.options.argmax())

    def alike(first: float, second: float) -> bool:
        return bool(tied(first, second, 2 * problem.value_error + TIE * abs(first - problem.value)))

    swings: dict[Input, Swing] = {}
    for done, (each, ends) in enumerate(ranges.items()):
        report(done / len(ranges))
        if sweep.is_derived(each):
            continue
        swing = swing_over(sweep.response_to(each), ends, each.now, today, alike)
        if swing:
            swings[each] = swing
    if not swings:
        raise NoFigure("the tree has a fault throughout these ranges")
    widest_first = sorted(swings, key=lambda each: -np.ptp(swings[each].worths))
    signed = {}
    for each in widest_first:
        left, right = swings[each].worths
        signed[each] = swings[each]._replace(worths=(sense * left, sense * right))
    return Tornado(signed, is_level=alike(*swings[widest_first[0]].worths))

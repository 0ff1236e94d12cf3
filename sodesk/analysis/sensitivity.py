"""How far may an input move before the choice changes?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import NoFigure
from sodesk.analysis.preference import Winners
from sodesk.analysis.sweep import Input, Sweep
from sodesk.core.numbers import Flags, Floats
from sodesk.core.progress import report
from sodesk.scenario.expressions import names_used

Range = tuple[float, float]

_HALVINGS = 40
"""Of a cell in which another option may be best: down to twelve digits of it."""
_FINEST = 1e-15
"""The share of a cell at which the search for a switch at 0 ends, since that has no twelve digits to find."""
_MOST_SWITCHES = 20


def usual_range(each: Input, narrow: bool = False) -> Range:
    """Wide for a curve or a map, and a fifth to each side for a tornado. What may be a probability stays one."""
    is_chance = not each.is_variable or 0 < each.now < 1
    if is_chance and not narrow:
        return 0.0, 1.0
    room = abs(each.now) * (0.2 if narrow else 1) or (0.1 if is_chance else 1)
    low, high = (float(f"{end:.6g}") for end in (each.now - room, each.now + room))
    return (max(low, 0.0), min(high, 1.0)) if is_chance else (low, high)


def _check_room(worths: Floats, least: int = 2) -> None:
    if np.isfinite(worths[-1]).sum() < least:
        raise NoFigure(
            "wherever this moves, a figure is not finite or probabilities stop adding up to 1 (make one of them #)"
        )


def _grid_size(sweep: Sweep, most: int, power: float, *inputs: Input) -> int:
    edges = len(sweep.tree.problem.graph.child)
    points = 3e5 / (edges + 150) if sweep.is_slow(*inputs) else 1e8 / edges
    return int(np.clip(points**power, 11, most))


class Switch(NamedTuple):
    """Where the best option changes, from which and to which."""

    at: float
    before: int
    after: int


@dataclass(frozen=True, eq=False)
class OneWay:
    x: Floats
    worths: Floats
    """In the tree's own sign."""
    switches: list[Switch]
    verdict: str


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


def _scan(sweep: Sweep, each: Input, x: Floats) -> tuple[Floats, Floats]:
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


def _switches(sweep: Sweep, each: Input, x: Floats, worths: Floats) -> tuple[int, list[Switch]]:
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


def _nearest_beyond(sweep: Sweep, each: Input, end: float, step: float) -> Switch | None:
    """The first switch past an end of a variable's range, going the way of `step`, up to a billion steps."""
    distances = np.geomspace(0.1, 1e9, 16 if sweep.is_slow(each) else 200)
    x, worths = _scan(sweep, each, np.unique(end + step * np.append(0, distances)))
    fine = ~np.isnan(worths[-1])
    if fine.sum() < 2:
        return None
    outwards = np.flatnonzero(fine)[:: 1 if step > 0 else -1]
    _, length = _longest_best(sweep.best(worths[:, outwards]))
    if length == len(outwards):
        return None
    cell = np.sort(outwards[length - 1 : length + 1])
    _, switches = _switches(sweep, each, x[cell], worths[:, cell])
    return switches[0 if step > 0 else -1] if switches else None


def _setting_text(at: float, ends: Range) -> str:
    short = words.precise(at)
    return words.precise(at, 11) if short in map(words.precise, ends) else short


def _outside_sentence(sweep: Sweep, each: Input, ends: Range, switches_inside: bool) -> str:
    """A range that the user did not choose must hide no switch. A change of sign is tried only if nothing else is found."""
    width = ends[1] - ends[0]
    sides = [(ends[1], width), (ends[0], -width)]
    if each.now < 0:
        sides.reverse()
    found: list[str] = []
    for end, step in sides:
        if end == 0 and (found or switches_inside):
            continue
        if switch := _nearest_beyond(sweep, each, end, step):
            winner = words.named(sweep.tree.labels[switch.after if step > 0 else switch.before])
            found.append(f"{winner} takes over {'above' if step > 0 else 'below'} {words.precise(switch.at)}")
    return f" Outside this range, {' and '.join(found)}." if found else ""


def one_way(sweep: Sweep, each: Input, ends: Range) -> OneWay:
    tree = sweep.tree
    is_slow = sweep.is_slow(each)
    even = np.linspace(*ends, _grid_size(sweep, 41 if is_slow else 401, 1, each))
    near = (even[1] - even[0]) * np.geomspace(1e-9, 0.1, 3 if is_slow else 9)  # for rare events
    x, worths = _scan(sweep, each, np.unique(np.r_[even, ends[0] + near, ends[1] - near]))
    _check_room(worths[:, np.isin(x, even)])
    fine = ~np.isnan(worths[-1])
    low, high = x[fine & np.isin(x, even)][[0, -1]]
    span = f"{each.title} goes from {words.precise(low)} to {words.precise(high)}"
    signed = tree.layout.sense * worths
    if not tree.decides:
        start, finish = (words.number(signed[-1, x == end][0]) for end in (low, high))
        unit = " in utility" if tree.layout.utility else ""
        return OneWay(x, signed, [], f"As {span}, the tree's worth goes from {start} to {finish}{unit}.")
    names = [words.named(label) for label in tree.labels]
    first, switches = _switches(sweep, each, x, worths)
    if switches:
        later = [f"from {_setting_text(at, ends)}, {names[after]}" for at, _, after in switches[:3]]
        if len(switches) > 3:
            later.append("…")
        opening = f"Below {each.title} = {_setting_text(switches[0].at, ends)}, choose {names[first]}"
        verdict = f"{opening}; {'; '.join(later)}. It is now {words.precise(each.now)}."
    else:
        verdict = f"As {span}, {names[first]} stays best."
    if each.is_variable and ends == usual_range(each):
        verdict += _outside_sentence(sweep, each, ends, bool(switches))
    return OneWay(x, signed, switches, verdict)


def two_way(sweep: Sweep, ranges: Mapping[Input, Range]) -> tuple[Winners, str]:
    if len(ranges) < 2 or not sweep.tree.decides:
        raise NoFigure("a map needs two different inputs, and a decision at the root")
    size = _grid_size(sweep, 100, 0.5, *ranges)
    x, y = (np.linspace(*ends, size) for ends in ranges.values())
    worths = sweep.worths(dict(zip(ranges, (np.tile(x, size), np.repeat(y, size)), strict=True)))
    _check_room(worths, 2 * size)
    winners = Winners(x, y, worths[:-1].reshape(-1, size, size))
    today = int(sweep.tree.problem.options.argmax())
    share = winners.best[today].sum() / max(1, winners.best.any(axis=0).sum())
    name = words.named(sweep.tree.labels[today])
    if share == 1:  # a region that is narrower than a cell may have been missed
        return winners, f"Today's choice, {name}, is best at each of this map's {size} by {size} settings."
    return winners, f"Today's choice, {name}, is best on {words.percent(share)} of this map."


@dataclass(frozen=True)
class Swing:
    input: Input
    ends: Range
    """Where the worth is lowest and highest, in the input's order: the range's own ends, unless it turns between."""
    worths: Range
    turns: bool
    """Today's choice is not best somewhere in the range."""


_alike = partial(math.isclose, rel_tol=1e-13)


def tornado(sweep: Sweep, ranges: Mapping[Input, Range]) -> tuple[list[Swing], str]:
    """Widest first. A derived variable is not moved by itself, and a range is narrowed until it has no fault."""
    swings, tree = [], sweep.tree
    today = int(tree.problem.options.argmax())
    for done, (each, (low, high)) in enumerate(ranges.items()):
        report(done / len(ranges))
        if (
            each.is_variable
            and names_used(sweep.scenario.variables[each.title]) & sweep.scenario.variables.keys()
        ):
            continue
        steps, centre = np.array([1, 0.75, 0.5, 0.25, 0.1]), min(max(each.now, low), high)
        x = np.unique(centre + np.r_[(low - centre) * steps, 0, (high - centre) * steps])
        x, worths = _scan(sweep, each, x)
        x, worths = x[~np.isnan(worths[-1])], worths[:, ~np.isnan(worths[-1])]
        if not len(x):
            continue
        own, inwards = tree.layout.sense * worths[-1], [0, len(x) - 1, *range(len(x))]
        lowest = next(i for i in inwards if _alike(own[i], own.min()))
        highest = next((i for i in inwards if _alike(own[i], own.max()) and i != lowest), lowest)
        i, k = sorted([lowest, highest])
        turns = tree.decides and not sweep.best(worths)[today].all()
        swings.append(Swing(each, (x[i], x[k]), (own[i], own[k]), turns))
    if not swings:
        raise NoFigure("the tree has a fault throughout these ranges")
    swings.sort(key=lambda swing: -abs(swing.worths[1] - swing.worths[0]))
    turning = [swing.input.title for swing in swings if swing.turns]
    choice = ""
    if turning:
        choice = f" The choice turns on {words.listed(turning)}."
    elif tree.decides:
        choice = " No one input changes the choice within its range."
    if sweep.unmoved:
        choice += f" Not moved, having no single mean and confidence: {words.listed(map(words.named, sweep.unmoved))}."
    if _alike(*swings[0].worths):
        return swings, f"No one input moves the worth within its range.{choice}"
    return swings, f"The worth depends most on {swings[0].input.title}.{choice}"

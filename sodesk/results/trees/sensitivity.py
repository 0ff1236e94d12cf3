"""How far may an input move before the choice changes?"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sodesk import words
from sodesk.core.numbers import TIE, Floats, tied
from sodesk.core.progress import report
from sodesk.results.figures import NoFigure
from sodesk.results.runs.preference import Winners
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.results.trees.switches import Range, Switch, nearest_beyond, scan, switches_in
from sodesk.scenario.variables.formulas import names_used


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


@dataclass(frozen=True, eq=False)
class OneWay:
    x: Floats
    worths: Floats
    """In the tree's own sign."""
    switches: list[Switch]
    verdict: str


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
        if switch := nearest_beyond(sweep, each, end, step):
            winner = words.named(sweep.tree.labels[switch.after if step > 0 else switch.before])
            found.append(f"{winner} takes over {'above' if step > 0 else 'below'} {words.precise(switch.at)}")
    return f" Outside this range, {' and '.join(found)}." if found else ""


def one_way(sweep: Sweep, each: Input, ends: Range) -> OneWay:
    tree = sweep.tree
    is_slow = sweep.is_slow(each)
    even = np.linspace(*ends, _grid_size(sweep, 41 if is_slow else 401, 1, each))
    near = (even[1] - even[0]) * np.geomspace(1e-9, 0.1, 3 if is_slow else 9)  # for rare events
    x, worths = scan(sweep, each, np.unique(np.r_[even, ends[0] + near, ends[1] - near]))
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
    first, switches = switches_in(sweep, each, x, worths)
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
    errors = sweep.tree.problem.errors_of(worths[:-1])
    winners = Winners(x, y, worths[:-1].reshape(-1, size, size), rounding=errors.reshape(-1, size, size))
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


def _alike(sweep: Sweep, first: float, second: float) -> bool:
    """Whether rounding can explain the difference between two of the tree's worths."""
    problem = sweep.tree.problem
    moved = abs(sweep.tree.layout.sense * first - problem.value)
    return bool(tied(first, second, 2 * problem.value_error + TIE * moved))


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
        x, worths = scan(sweep, each, x)
        x, worths = x[~np.isnan(worths[-1])], worths[:, ~np.isnan(worths[-1])]
        if not len(x):
            continue
        own, inwards = tree.layout.sense * worths[-1], [0, len(x) - 1, *range(len(x))]
        lowest = next(i for i in inwards if _alike(sweep, own[i], own.min()))
        highest = next((i for i in inwards if _alike(sweep, own[i], own.max()) and i != lowest), lowest)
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
    if _alike(sweep, *swings[0].worths):
        return swings, f"No one input moves the worth within its range.{choice}"
    return swings, f"The worth depends most on {swings[0].input.title}.{choice}"

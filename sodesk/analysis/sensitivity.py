"""How far may an input move before the choice changes?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import NoFigure
from sodesk.analysis.preference import Winners
from sodesk.analysis.sweep import Input, Sweep
from sodesk.core.numbers import Floats, Ints, is_best
from sodesk.scenario.expressions import names_used

Range = tuple[float, float]


def usual_range(each: Input, narrow: bool = False) -> Range:
    """Wide for a curve or a map, and a fifth to each side for a tornado. What may be a probability stays one."""
    is_chance = not each.is_variable or 0 < each.now < 1
    if is_chance and not narrow:
        return 0.0, 1.0
    room = abs(each.now) * (0.2 if narrow else 1) or (0.1 if is_chance else 1)
    low, high = (float(f"{end:.6g}") for end in (each.now - room, each.now + room))
    return (max(low, 0.0), min(high, 1.0)) if is_chance else (low, high)


def _leader(worths: Floats) -> Ints:
    """By setting, the first of the best options, or -1."""
    return np.where(np.isnan(worths[-1]), -1, is_best(worths[:-1]).argmax(axis=0))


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
    switches: list[tuple[float, int, int]]
    """Where the best option changes, from which and to which."""
    verdict: str


def one_way(sweep: Sweep, each: Input, ends: Range) -> OneWay:
    x = np.linspace(*ends, _grid_size(sweep, 41 if sweep.is_slow(each) else 401, 1, each))
    worths, tree, ways = sweep.worths({each: x}), sweep.tree, 2 if sweep.is_slow(each) else 32
    _check_room(worths)
    leaders, switches = _leader(worths), list[tuple[float, int, int]]()
    for i, k in pairwise(np.flatnonzero(leaders >= 0).tolist() * tree.decides):
        low, before = x[i], int(leaders[i])
        while before != leaders[k] and len(switches) < 20:
            high, after = x[k], int(leaders[k])
            while high - low > 1e-12 * (ends[1] - ends[0]) + 1e-15 * abs(high):
                inner = np.linspace(low, high, ways + 1)
                found = np.r_[before, _leader(sweep.worths({each: inner[1:-1]})), after]
                j = int(np.argmax((found != before) & (found >= 0)))
                low, high, after = inner[j - 1], inner[j], int(found[j])
            switches.append(
                (round(float(high), words.decimals_at(ends[1] - ends[0], 7)) + 0.0, before, after)
            )
            low, before = high, after
    switches = [switch for switch in switches if ends[0] < switch[0] < ends[1]]
    span, names = (
        f"{each.title} goes from {words.precise(x[leaders >= 0][0])} to {words.precise(x[leaders >= 0][-1])}",
        [*map(words.named, tree.labels)],
    )
    values = tree.layout.sense * worths[-1][leaders >= 0]
    if not tree.decides:
        verdict = (
            f"As {span}, the tree's worth goes from {words.number(values[0])} to {words.number(values[-1])}."
        )
    elif not switches:
        verdict = f"As {span}, {names[np.bincount(leaders[leaders >= 0]).argmax()]} stays best."
    else:
        later = "; ".join(f"from {words.precise(at)}, {names[after]}" for at, _, after in switches[:3])
        verdict = f"Below {each.title} = {words.precise(switches[0][0])}, choose {names[switches[0][1]]}; {later}{'; …' * (len(switches) > 3)}. It is now {words.precise(each.now)}."
    return OneWay(x, tree.layout.sense * worths, switches, verdict)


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
    return (
        winners,
        f"Today's choice, {words.named(sweep.tree.labels[today])}, is best on {words.percent(share)} of this map.",
    )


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
    for each, (low, high) in list(ranges.items())[: max(10, 1_000_000 // len(tree.problem.graph.child))]:
        if (
            each.is_variable
            and names_used(sweep.scenario.variables[each.title]) & sweep.scenario.variables.keys()
        ):
            continue
        steps, centre = np.array([1, 0.75, 0.5, 0.25, 0.1]), min(max(each.now, low), high)
        x = np.unique(centre + np.r_[(low - centre) * steps, 0, (high - centre) * steps])
        worths = sweep.worths({each: x})
        x, worths = x[~np.isnan(worths[-1])], worths[:, ~np.isnan(worths[-1])]
        if not len(x):
            continue
        own, inwards = tree.layout.sense * worths[-1], [0, len(x) - 1, *range(len(x))]
        lowest = next(i for i in inwards if _alike(own[i], own.min()))
        highest = next((i for i in inwards if _alike(own[i], own.max()) and i != lowest), lowest)
        i, k = sorted([lowest, highest])
        turns = tree.decides and not is_best(worths[:-1])[today].all()
        swings.append(Swing(each, (x[i], x[k]), (own[i], own[k]), turns))
    if not swings:
        raise NoFigure("the tree has a fault throughout these ranges")
    swings.sort(key=lambda swing: -abs(swing.worths[1] - swing.worths[0]))
    turning = [swing.input.title for swing in swings if swing.turns]
    choice = (
        f" The choice turns on {words.listed(turning)}."
        if turning
        else " No one input changes the choice." * tree.decides
    )
    if _alike(*swings[0].worths):
        return swings, f"No one input moves the worth within its range.{choice}"
    return swings, f"The worth depends most on {swings[0].input.title}.{choice}"

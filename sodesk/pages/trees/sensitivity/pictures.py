"""The pictures of Sensitivity: curves over one input, a map over two, and the tornado."""

from itertools import islice

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DOTTED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.trees.sensitivity.inputs import title_of
from sodesk.results.trees.sensitivity import OneWay, Tornado, TwoWay
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.scenario.trees.compile import CompiledTree

_MOST_CURVES = 12
_MOST_BARS = 40


def _worth_title(tree: CompiledTree) -> str:
    return "expected utility" if tree.model.utility else "expected value"


def _curves(tree: CompiledTree, worths: Floats) -> dict[str, Floats]:
    """By label. Of many options, those that come nearest to the best somewhere."""
    if not tree.decides:
        return {tree.name: worths[-1]}
    lags = np.abs(worths[:-1] - worths[-1]).min(axis=1)
    nearest = np.sort(np.argsort(lags, kind="stable")[:_MOST_CURVES])
    return {tree.labels[option]: worths[option] for option in nearest}


def one_way_scene(sweep: Sweep, each: Input, found: OneWay) -> Scene:
    tree = sweep.tree
    title = title_of(sweep, each)
    is_defined = ~np.isnan(found.worths[-1])
    x = found.x[is_defined]
    best = found.worths[-1, is_defined]
    curves = _curves(tree, found.worths[:, is_defined])
    heights = np.array(list(curves.values()))
    y = Axis(*rounded_range(float(heights.min()), float(heights.max())), _worth_title(tree))

    marks: list[Mark] = []
    if tree.decides:
        marks.append(Curve(x, best, "accent", 9, opacity=0.18, key="best"))
    marks.append(Curve([each.now, each.now], [y.low, y.high], "ink", 1, DOTTED, key="now"))
    marks.append(Label(each.now, y.high, "now", "ink", (0.5, 1), key="now"))
    for colour, (label, worths) in enumerate(curves.items()):
        marks.append(Curve(x, worths, colour, key=label))
        marks.append(
            Label(x[-1], worths[-1], label, colour, (0, 0.5), (6, 0), bold=True, width=104, key=label)
        )
    for switch in found.switches:
        height = float(np.interp(switch.at, x, best))
        text = words.precise(switch.at)
        marks.append(Dot(switch.at, height))
        marks.append(Label(switch.at, height, text, "ink", (0.5, 1), (0, -8), bold=True, backed=True))

    def read_off(across: float, _: float) -> str:
        nearest = np.abs(x - across).argmin()
        lines = [f"{label}: {words.number(worths[nearest])}" for label, worths in curves.items()]
        return "\n".join([f"{title} = {words.precise(x[nearest], 4)}", *lines])

    across = Axis(found.x[0], found.x[-1], title)
    return Scene(f"{tree.name} {title}", marks, across, y, (8, 20, 112, 0), read_off=read_off)


def two_way_scene(sweep: Sweep, across: Input, up: Input, found: TwoWay) -> Scene:
    tree = sweep.tree
    titles = (title_of(sweep, across), title_of(sweep, up))
    scene = regions_scene(f"{tree.name} map", found.winners, tree.labels, titles, sense=tree.layout.sense)
    return scene.plus(Dot(across.now, up.now, "ink", "ring", 7, key="now"))


def tornado_scene(sweep: Sweep, found: Tornado) -> Scene:
    """The dot marks the end where the input is higher."""
    tree = sweep.tree
    bars = []
    for each, swing in islice(found.swings.items(), _MOST_BARS):
        title = title_of(sweep, each)
        note = "  to  ".join(
            f"{words.number(worth)} at {words.precise(end, 4)}"
            for worth, end in zip(swing.worths, swing.ends, strict=True)
        )
        if swing.changes_choice:
            bars.append(Bar(f"{title} (changes the choice)", note, *swing.worths, "fault"))
        else:
            bars.append(Bar(title, note, *swing.worths, 0))
    today = tree.layout.sense * tree.problem.value + 0.0
    return bars_scene(f"{tree.name} tornado", bars, _worth_title(tree), today)

"""The pictures of Sensitivity: curves over one input, and a map over two."""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DOTTED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.information.amounts import amount_texts
from sodesk.pages.trees.sensitivity.inputs import names_of
from sodesk.pages.trees.sensitivity.sentences import setting_texts, shown_measure
from sodesk.results.trees.sensitivity import OneWay, TwoWay
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.scenario.trees.compile import CompiledTree

_MOST_CURVES = 12
_LABEL_PIXELS = 220
_LETTER_PIXELS = 8
"""The room for the name of a curve: at most, and for each letter."""


def _curves(tree: CompiledTree, worths: Floats) -> dict[str, Floats]:
    """By label. Of many options, those that come nearest to the best somewhere."""
    if not tree.decides:
        return {tree.name: worths[-1]}
    lags = np.abs(worths[:-1] - worths[-1]).min(axis=1)
    nearest = np.sort(np.argsort(lags, kind="stable")[:_MOST_CURVES])
    return {tree.labels[option]: worths[option] for option in nearest}


def one_way_scene(sweep: Sweep, each: Input, found: OneWay, difference: bool) -> Scene:
    """With `difference`, each option is drawn less the one that is best today."""
    tree = sweep.tree
    named = names_of(sweep)[each]
    title, unit = shown_measure(tree, found.are_equivalents, found.errors.max())
    is_defined = ~np.isnan(found.worths[-1])
    x = found.x[is_defined]
    worths = found.worths[:, is_defined]
    legend = "The shaded band follows the best option. Dots mark where that changes." if tree.decides else ""
    if difference and tree.decides:
        today = tree.problem.leader
        worths = worths - worths[today]
        title = f"difference in {title}"
        side = "above" if tree.layout.sense > 0 else "below"
        legend = f"An option is better than {words.named(tree.labels[today])} where its line is {side} zero."
    if each.distribution:
        legend = f"{legend} At each point, {named.phrase} is taken as known.".strip()
    best = worths[-1]
    curves = _curves(tree, worths)
    heights = np.array(list(curves.values()))
    y = Axis(*rounded_range(float(heights.min()), float(heights.max())), title, unit=unit)
    room = min(_LETTER_PIXELS * (max(map(len, curves)) + 2), _LABEL_PIXELS)

    marks: list[Mark] = []
    if tree.decides:
        marks.append(Curve(x, best, "accent", 9, opacity=0.18, key="best"))
    if found.x[0] <= each.now <= found.x[-1]:
        marks.append(Curve([each.now, each.now], [y.low, y.high], "ink", 1, DOTTED, key="now"))
        marks.append(
            Label(each.now, y.high, "mean" if each.distribution else "today", "ink", (0.5, 1), key="now")
        )
    for colour, (label, curve) in enumerate(curves.items()):
        marks.append(Curve(x, curve, colour, key=label))
        marks.append(
            Label(x[-1], curve[-1], label, colour, (0, 0.5), (6, 0), bold=True, width=room, key=label)
        )
    text_of = setting_texts(sweep, each, found)
    for switch in found.switches:
        text = text_of[switch.at]
        height = float(np.interp(switch.at, x, best))
        marks.append(Dot(switch.at, height))
        marks.append(Label(switch.at, height, text, "ink", (0.5, 1), (0, -8), bold=True, backed=True))

    def read_off(across: float, _: float) -> str:
        nearest = np.abs(x - across).argmin()
        amounts = amount_texts(unit, heights[:, nearest].tolist())
        lines = [f"{label}: {amount}" for label, amount in zip(curves, amounts, strict=True)]
        return "\n".join([f"at {named.texts([x[nearest]])[0]}", *lines])

    across = named.axis(found.x[0], found.x[-1])
    margins = (8, 20, room + 8, 0)
    return Scene(f"{tree.name} {named.title}", marks, across, y, margins, read_off=read_off, legend=legend)


def two_way_scene(sweep: Sweep, across: Input, up: Input, found: TwoWay) -> Scene:
    tree = sweep.tree
    names = names_of(sweep)
    measure = shown_measure(tree, found.equivalents is not None, found.error)
    scene = regions_scene(
        f"{tree.name} map",
        found.winners,
        tree.labels,
        (names[across].name, names[up].name),
        sense=tree.layout.sense,
        axes=(names[across].axis(0, 1), names[up].axis(0, 1)),
        measure=measure.name,
        unit=measure.unit,
        equivalents=found.equivalents,
    )
    legend = "Each region is named after the option that is best there. The ring marks today."
    return replace(scene.plus(Dot(across.now, up.now, "ink", "ring", 7, key="now")), legend=legend)

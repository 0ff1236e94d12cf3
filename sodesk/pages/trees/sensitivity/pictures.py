"""The pictures of Sensitivity: curves over one input, and the tornado."""

from collections.abc import Sequence

import numpy as np

from sodesk import words
from sodesk.drawing.marks import DOTTED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.results.trees.sensitivity import OneWay, Swing
from sodesk.results.trees.sweep import Input
from sodesk.results.trees.tree import TreeAnalysis


def worth_title(analysis: TreeAnalysis) -> str:
    return f"expected {'utility' if analysis.tree.model.utility else 'value'}"


def one_way_scene(subject: str, analysis: TreeAnalysis, each: Input, found: OneWay) -> Scene:
    decides, marks = analysis.tree.decides, list[Mark]()
    # Of many options, those that come nearest to the best somewhere.
    lags = np.nanmin(np.abs(found.worths[:-1] - found.worths[-1]), axis=1)
    drawn = np.sort(np.argsort(lags, kind="stable")[:12])
    curves = (
        {analysis.labels[i]: found.worths[i] for i in drawn}
        if decides
        else {analysis.tree.name: found.worths[-1]}
    )
    y = Axis(
        *rounded_range(float(np.nanmin([*curves.values()])), float(np.nanmax([*curves.values()]))),
        worth_title(analysis),
    )
    fine = ~np.isnan(found.worths[-1])
    x = found.x[fine]
    marks += [Curve(x, found.worths[-1, fine], "accent", 9, opacity=0.18, key="best")] * decides
    marks += [
        Curve([each.now] * 2, [y.low, y.high], "ink", 1, DOTTED, key="now"),
        Label(each.now, y.high, "now", "ink", (0.5, 1), key="now"),
    ]
    for i, (label, worths) in enumerate(curves.items()):
        marks += [
            Curve(x, worths[fine], i, key=label),
            Label(x[-1], worths[fine][-1], label, i, (0, 0.5), (6, 0), bold=True, width=104, key=label),
        ]
    for at, *_ in found.switches:
        height = float(np.interp(at, x, found.worths[-1, fine]))
        marks += [
            Dot(at, height),
            Label(at, height, words.precise(at), "ink", (0.5, 1), (0, -8), bold=True, backed=True),
        ]

    def read_off(across: float, _: float) -> str:
        j = np.abs(x - across).argmin()
        return "\n".join(
            [
                f"{each.title} = {words.precise(x[j], 4)}",
                *(f"{label}: {words.number(worths[fine][j])}" for label, worths in curves.items()),
            ]
        )

    return Scene(
        f"{subject} {each.title}",
        marks,
        Axis(found.x[0], found.x[-1], each.title),
        y,
        (8, 20, 112, 0),
        read_off=read_off,
    )


def tornado_scene(subject: str, analysis: TreeAnalysis, swings: Sequence[Swing]) -> Scene:
    """The dot marks the end where the input is higher."""
    bars = [
        Bar(
            swing.input.title + " (changes the choice)" * swing.turns,
            "  to  ".join(
                f"{words.number(worth)} at {words.precise(end, 4)}"
                for worth, end in zip(swing.worths, swing.ends, strict=True)
            ),
            *swing.worths,
            "fault" if swing.turns else 0,
        )
        for swing in swings[:40]
    ]
    return bars_scene(subject, bars, worth_title(analysis), analysis.value)

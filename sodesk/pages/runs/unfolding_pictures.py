"""A run over its trials: the fan of its positions, the chance of having fallen, and the map of preferences."""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.runs.pictures import position_axis
from sodesk.results.runs import unfolding
from sodesk.results.runs.preference import TRIALS, Preference
from sodesk.results.runs.run import RunAnalysis


def _trials_axis(analysis: RunAnalysis) -> Axis:
    return Axis(0, max(analysis.rules.trials, 1), "trials", whole=True)


def fan_scene(subject: str, analysis: RunAnalysis, index: int, seed: int) -> Scene:
    option, x, y = (
        analysis.run.options[index],
        _trials_axis(analysis),
        position_axis(analysis, "position", index),
    )
    fan, rules = unfolding.fan_of(option), option.rules
    up, both = y.place(fan.positions), np.append(fan.trials, fan.trials[::-1])
    marks: list[Mark] = [
        Area(both, np.append(up[:, i], up[::-1, -1 - i]), index, 0.16, key=f"band {i}") for i in range(3)
    ]
    for name, edge, colour in (
        ("fall", rules.cliff.fall, "fault"),
        ("recover", rules.cliff.recover, "accent"),
        ("quit", rules.quit, "soft"),
    ):
        if edge:
            height = float(y.place(edge.at))
            marks += [
                Curve([0, x.high], [height] * 2, colour, 1.2, DASHED, key=name),
                Label(x.high, height, name, colour, (0, 0.5), (4, 0), 12, key=name),
            ]
    for positions, fallen in unfolding.sample_runs(option, seed):
        t, heights = np.arange(len(positions)) * 1.0, y.place(positions)
        marks.append(Curve(t, heights, "ink", 1, opacity=0.65))
        jumps = np.flatnonzero(np.diff(fallen))[:20] + 1
        marks += [
            Dot(t[j], heights[j], "fault" if fallen[j] else "accent", "cross" if fallen[j] else "dot", 3.5)
            for j in jumps
        ]
    marks.append(Curve(fan.trials, up[:, 3], index, 2.5, key="median"))

    def read_off(across: float, _: float) -> str:
        i = int(np.abs(fan.trials - across).argmin())
        low, high = map(words.number, fan.positions[i, [0, -1]])
        return f"after {fan.trials[i]:,.0f}: 95% from {low} to {high}"

    return Scene(
        f"{subject} {y.log}",
        marks,
        x,
        y,
        (4, 10, 56, 0),
        read_off=read_off,
        table=lambda: (
            ["trials", *(f"{level:.1%}" for level in unfolding.LEVELS)],
            np.column_stack([fan.trials, fan.positions]).tolist(),
        ),
    )


def fallen_scene(subject: str, analysis: RunAnalysis) -> Scene | None:
    options, marks = analysis.run.options, list[Mark]()
    if not (analysis.has_cliff or analysis.rules.quit or any(any(option.rules.stops) for option in options)):
        return None
    for i, (label, option) in enumerate(zip(analysis.labels, options, strict=True)):
        chances = unfolding.stopped_by(option)[0] * (bool(option.rules.cliff.fall) == analysis.has_cliff)
        t = np.arange(len(chances))[:: 1 + len(chances) // 500]
        marks.append(Curve(t * 1.0, chances[t], i, 2.5, key=label))
        if option.rules.cliff.recover:
            fan = unfolding.fan_of(option)
            marks.append(Curve(fan.trials, fan.lower, i, 1.6, DOTTED, key=f"{label} now"))
        marks.append(
            Label(
                t[-1],
                chances[-1],
                f"{label} {words.percent(chances[-1])}",
                i,
                (1, 1),
                (0, -4),
                12,
                True,
                200,
                backed=True,
                key=label,
            )
        )
    y = Axis(0, 1, f"chance of having {'fallen' if analysis.has_cliff else 'quit'}")
    return Scene(subject, marks, _trials_axis(analysis), y, (4, 18, 14, 0))


def preference_scene(
    subject: str, analysis: RunAnalysis, found: Preference, axis: str, doubt: float
) -> Scene:
    title = axis if axis == TRIALS else f"{axis} (1 is as believed)"
    scene = regions_scene(subject, found.winners, analysis.labels, ("start position", title), found.fails)
    cliff, marks = analysis.run.cliff, list[Mark]()
    for name, edge in (("fall", cliff.fall), ("recover", cliff.recover)):
        if edge:
            marks += [
                Curve([edge.at] * 2, [scene.y.low, scene.y.high], "ink", 1.2, DASHED),
                Label(edge.at, scene.y.high, name, "ink", (float(edge.side < 0), 1), (3 * edge.side, -6), 12),
            ]
    here = Dot(
        analysis.rules.start, analysis.rules.trials if axis == TRIALS else doubt, "ink", "ring", 7, key="here"
    )
    return replace(scene, y=replace(scene.y, whole=axis == TRIALS)).plus(*marks, here)

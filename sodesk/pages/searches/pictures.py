"""The pictures of a search: the alternatives, and the worth of looking against that of stopping."""

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import point
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Area, Curve, Dot, Dots, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up, rounded_range
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.results.searches.policies import BLIND
from sodesk.results.searches.search import SearchAnalysis


def alternatives_scene(subject: str, analysis: SearchAnalysis) -> Scene:
    turn, revealed, lines = analysis.turns[-1], analysis.compiled.revealed, analysis.tree.revealed_curves
    guesses = analysis.prospects.judged(*analysis.method).guesses
    lead, rows = analysis.sense * turn.lead, []
    for i, (label, line, mean) in enumerate(zip(analysis.labels, lines, analysis.tree.options, strict=True)):
        value = revealed.get(i, mean)
        role = "leader" if i == turn.leader else "candidate" if i == turn.candidate else ""
        known = f"look {list(revealed).index(i) + 1}:" if i in revealed else "mean"
        note = " · ".join(filter(None, (role, f"{known} {words.number(value)}")))
        # The candidate is shaded where it would beat the leader, which is what eq. 23 adds up.
        shade = sorted([lead, analysis.sense * np.inf]) if i == turn.candidate else [value, value]
        ghost = guesses[i].affine(analysis.sense, 0) if guesses and i not in revealed else None
        if ghost and i != turn.candidate:
            shade = []
        rows.append(
            Row(label, note, point(value) if i in revealed else line, i, shade, bool(role), value, ghost)
        )
    marker = Curve([lead] * 2, [-len(rows), 0], "ink", 1, DOTTED, key="lead")
    ghosts = [row.ghost for row in rows if row.ghost]
    ends = view_range([*lines, *ghosts, *map(point, revealed.values())])
    return rows_scene(subject, rows, "real expected value", ends, [marker])


def stopping_axes(analysis: SearchAnalysis, whole: bool) -> tuple[Axis, Axis]:
    """Unless the whole stop curve is wanted, the height is that which shows where the two cross."""
    times, values = analysis.compiled.stop_points.T
    seconds, turns = analysis.compiled.seconds_per_look, analysis.turns
    gain = max(turn.gain.value for turn in turns)
    top = max(values.max() if whole or not gain else min(values.max(), 2 * gain), 1.5 * gain, turns[0].cost)
    end = max(times.max(), seconds * min(len(analysis.labels), max(6, len(turns)))) or 1
    steps = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
    x = Axis(min(0, times.min()), round_up(1.05 * end, steps), "time (seconds)")
    return x, Axis(min(0, values.min()), round_up(1.05 * top, steps), "worth")


def stopping_scene(subject: str, analysis: SearchAnalysis, x: Axis, y: Axis) -> Scene:
    points, turns = analysis.compiled.stop_points, analysis.turns
    times = np.r_[x.low, points[:, 0].clip(x.low, x.high), x.high]
    values = np.r_[points[0, 1], points[:, 1], points[-1, 1]]
    marks: list[Mark] = [
        Area(np.r_[x.low, times, x.high], np.r_[y.low, values, y.low], "fault", 0.08),
        Curve(times, values, "fault", 2.5, key="value of stopping"),
    ]
    shown = [turn for turn in turns if turn.candidate is not None]
    if shown:
        marks.append(
            Curve(
                [turn.time for turn in shown],
                [turn.gain.value for turn in shown],
                "accent",
                2.5,
                key="worth of a look",
            )
        )
    for i, (time, value) in enumerate(points):
        marks.append(Handle(time, min(value, y.high), "fault", key=f"stop {i}"))
        if value > y.high:
            marks.append(Label(time, y.high, f"↑ {words.number(value)}", "fault", (0.5, 1), (0, -7), 12))
    for number, turn in reversed(list(enumerate(shown, start=1))):
        colour, at, latest = turn.candidate or 0, (turn.time, turn.gain.value), turn is turns[-1]
        text = f"{analysis.labels[colour] if latest else f'look {number}'}\n{words.figure(turn.gain)}"
        marks.append(
            Label(
                *at,
                text,
                colour,
                (0.0 if latest or number == 1 else 0.5, 1),
                (7 * (latest or number == 1), -8),
                12,
                latest,
                150,
                backed=True,
            )
        )
        marks.append(Dot(*at, colour, radius=7 if latest else 5))
    now = turns[-1]
    marks.insert(0, Curve([now.time] * 2, [y.low, y.high], "soft", 1, DOTTED, key="now"))
    marks.append(
        Label(
            now.time,
            y.high,
            "now" if now.goes_on else "the rule stops",
            "ink",
            (0.5, 1),
            (0, -7),
            bold=True,
            backed=True,
            key="now",
        )
    )
    low = min(values[-1], y.high)
    is_deep = low - y.low > 0.4 * (y.high - y.low)
    marks += [
        Label(
            x.high,
            (low + y.low) / 2 if is_deep else low,
            "value of\nstopping",
            "fault",
            (1, 1),
            (-4, -6),
            bold=True,
        ),
        Label(
            x.low,
            shown[0].gain.value if shown else y.high,
            "worth of a\nlook (EVPI)",
            "accent",
            (0, 1),
            (0, -44),
            bold=True,
        ),
    ]
    return Scene(subject, marks, x, y, (12, 28, 16, 8))


def time_scenes(
    subject: str, analysis: SearchAnalysis, times: Floats, ways: dict[str, Floats]
) -> list[Scene]:
    """Value, looks and net, against the time allowed."""
    scenes, x = (
        [],
        Axis(
            0,
            float(times[-1]) or 1,
            "seconds allowed" if analysis.compiled.seconds_per_look else "looks allowed",
        ),
    )
    for row, title in enumerate(("value chosen", "looks taken", "net of their cost")):
        curves = {
            **{name: way[row] for name, way in ways.items()},
            BLIND: np.full(len(times), analysis.tree.value * (row != 1)),
        }
        marks: list[Mark] = []
        y = Axis(*rounded_range(float(np.min([*curves.values()])), float(np.max([*curves.values()]))), title)
        for i, (name, heights) in enumerate(curves.items()):
            colour = (0, "accent", "soft")[i]
            # The two curves are often too close for names beside them.
            height = heights[-1] if name == BLIND else 0.3 * curves[BLIND][0] + 0.35 * (y.low + y.high)
            marks += [
                Curve(times, heights, colour, 2, (DASHED, SOLID, DOTTED)[i], key=name),
                Dots(times, heights, colour, 3 * (i < 2), key=name),
                Label(times[-1], height, name, colour, (1, float(i > 0)), (0, -3), 12, True, key=name),
            ]
        scenes.append(Scene(subject, marks, x, y, (6, 22, 12, 4)))
    return scenes

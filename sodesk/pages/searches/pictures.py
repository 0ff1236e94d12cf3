"""The pictures of the page Search: the alternatives, and what a look is worth against what it costs."""

from collections.abc import Sequence

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint
from sodesk.core.searches.myopic import Turn
from sodesk.drawing.marks import DOTTED, Area, Curve, Dot, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.pages.searches.method import measure_of, unit_of
from sodesk.results.searches.search import SearchAnalysis

_ROUND_ENDS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_HEADROOM = 1.05
_LABEL_WIDTH = 0.35
_LABEL_HEIGHT = 0.14
"""About the shares of the axes that a label and a handle beside it take, in the smallest window."""
_LEAST_LOOKS_SHOWN = 6


def alternatives_scene(subject: str, analysis: SearchAnalysis) -> Scene:
    """A row for each: what a look may reveal, or what it has revealed."""
    rows = [_row(analysis, i, mean) for i, mean in enumerate(analysis.tree.options)]
    now = analysis.turns[-1]
    marker = Curve([analysis.sense * now.lead] * 2, [-len(rows), 0], "ink", 1, DOTTED, key="lead")
    markers = [] if now.leader is None else [marker]
    guesses = [row.ghost for row in rows if row.ghost]
    revealed = map(point, analysis.compiled.revealed.values())
    ends = view_range([*analysis.tree.revealed_curves, *guesses, *revealed])
    return rows_scene(subject, rows, f"true {measure_of(analysis)}", ends, markers, unit=unit_of(analysis))


def _row(analysis: SearchAnalysis, alternative: int, mean: float) -> Row:
    checkpoint()
    unit = unit_of(analysis)
    turn = analysis.turns[-1]
    revealed = analysis.compiled.revealed
    guesses = analysis.policies.rule(analysis.method).guesses
    value = revealed.get(alternative, mean)
    guess = None
    if alternative in revealed:
        distribution: Distribution = point(value)
        note = f"look {list(revealed).index(alternative) + 1}: {unit.number(value)}"
    else:
        distribution = analysis.tree.revealed_curves[alternative]
        note = unit.number(value)
        if guesses:
            guess = guesses[alternative].affine(analysis.sense, 0)
    role = {
        turn.candidate: "favourite" if turn.leader is None else "top rival",
        turn.leader: "best so far",
    }.get(alternative)
    if role:
        note = f"{role} · {note}"
    shade = [] if guess else [value, value]
    if alternative == turn.candidate:  # where it would beat the leader, which is what eq. 23 adds up
        shade = sorted([analysis.sense * turn.lead, analysis.sense * np.inf])
    if analysis.compiled.own_lengths is not None and alternative not in revealed:
        note = f"{note} · takes {words.number(_duration(analysis, alternative))}"
    label = analysis.labels[alternative]
    return Row(label, note, distribution, alternative, shade, bold=bool(role), mean=value, ghost=guess)


def _duration(analysis: SearchAnalysis, alternative: int) -> float:
    return float(analysis.policies.search.lengths[alternative] * analysis.compiled.seconds_per_look)


def _weighed_looks(analysis: SearchAnalysis) -> list[Turn]:
    """The looks so far and the next, but for one that had to be taken because nothing could be chosen."""
    return [turn for turn in analysis.turns if turn.candidate is not None and turn.leader is not None]


def stopping_axes(analysis: SearchAnalysis, whole: bool) -> tuple[Axis, Axis]:
    """Unless the whole curve of costs is wanted, the height is that which shows where the two curves cross."""
    times, values = analysis.compiled.stop_points.T
    turns = analysis.turns
    gain = max((turn.gain.value for turn in _weighed_looks(analysis)), default=0)
    curve_top = values.max() if whole or not gain else min(values.max(), 2 * gain)
    top = max(curve_top, 1.5 * gain, turns[0].cost)
    ends = [0.0]
    if analysis.compiled.own_lengths is not None:
        top = max(top, *(turn.cost for turn in turns))
        ends += [
            turn.time + _duration(analysis, turn.candidate) for turn in turns if turn.candidate is not None
        ]
    looks = min(len(analysis.labels), max(_LEAST_LOOKS_SHOWN, len(turns)))
    end = max(times.max(), analysis.compiled.seconds_per_look * looks, *ends) or 1
    x = Axis(min(0, times.min()), round_up(_HEADROOM * end, _ROUND_ENDS), "time spent searching")
    y = Axis(
        min(0, values.min()),
        round_up(_HEADROOM * top, _ROUND_ENDS),
        "value and cost of a look",
        unit=unit_of(analysis),
    )
    return x, y


def stopping_scene(subject: str, analysis: SearchAnalysis, x: Axis, y: Axis) -> Scene:
    """The cost of a look, with a handle on each point, and what each look so far and the next were worth."""
    points = analysis.compiled.stop_points
    now = analysis.turns[-1]
    looks = _weighed_looks(analysis)
    has_own_times = analysis.compiled.own_lengths is not None
    times = np.r_[x.low, points[:, 0].clip(x.low, x.high), x.high]
    values = np.r_[points[0, 1], points[:, 1], points[-1, 1]]
    marks: list[Mark] = [
        Curve([now.time] * 2, [y.low, y.high], "soft", 1, DOTTED, key="now"),
        Area(np.r_[x.low, times, x.high], np.r_[y.low, values, y.low], "fault", 0.08),
        Curve(times, values, "fault", 2.5, key="cost of a look"),
    ]
    gains = [turn.gain.value for turn in looks]
    if looks:
        marks.append(Curve([turn.time for turn in looks], gains, "accent", 2.5, key="worth of a look"))
    if has_own_times:
        marks += _own_cost_marks(analysis, x, y)
    marks += _handles(points, y)
    marks += _look_marks(analysis, looks)
    state = "now" if now.goes_on else "the rule stops"
    marks += [
        Label(now.time, y.high, state, "ink", (0.5, 1), (0, -7), bold=True, backed=True, key="now"),
        _cost_curve_name("cost of a\nusual look" if has_own_times else "cost of\na look", values[-1], x, y),
    ]
    if looks:
        marks.append(
            Label(looks[0].time, gains[0], "value of\na look", "accent", (0, 1), (0, -44), bold=True)
        )
    return Scene(subject, marks, x, y, (12, 28, 16, 8))


def _own_cost_marks(analysis: SearchAnalysis, x: Axis, y: Axis) -> list[Mark]:
    """A bar for each look, as long as it takes and as high as it costs. The last is named."""
    bars = [
        Curve(
            [turn.time, turn.time + _duration(analysis, turn.candidate)], [turn.cost] * 2, turn.candidate, 4
        )
        for turn in analysis.turns
        if turn.candidate is not None
    ]
    names = [
        Label(
            bar.x[1],
            _above_handles(bar.x[1], bar.y[1], analysis.compiled.stop_points, x, y),
            "its time and cost",
            bar.colour,
            (0, 1),
            (4, -9),
            12,
            backed=True,
            crowding="drop",
        )
        for bar in bars[-1:]
    ]
    return [*bars, *names]


def _above_handles(time: float, height: float, points: Floats, x: Axis, y: Axis) -> float:
    """The height for a label that begins at a place, raised over any handles that would cover it."""
    for point_time, value in sorted(points.tolist(), key=lambda point: point[1]):
        is_along = 0 <= point_time - time <= _LABEL_WIDTH * (x.high - x.low)
        if is_along and height < value <= height + _LABEL_HEIGHT * (y.high - y.low):
            height = value
    return height


def _handles(points: Floats, y: Axis) -> list[Mark]:
    """A point that is above the picture has its handle on the top edge, with its height written over it."""
    marks: list[Mark] = []
    for i, (time, value) in enumerate(points):
        marks.append(Handle(time, min(value, y.high), "fault", key=f"stop {i}"))
        if value > y.high:
            marks.append(Label(time, y.high, f"↑ {y.unit.number(value)}", "fault", (0.5, 1), (0, -7), 12))
    return marks


def _look_marks(analysis: SearchAnalysis, looks: Sequence[Turn]) -> list[Mark]:
    """The latest comes first, so that its label is the one that keeps its place."""
    marks: list[Mark] = []
    first_number = 2 if analysis.turns[0].leader is None else 1
    for number, turn in reversed(list(enumerate(looks, start=first_number))):
        assert turn.candidate is not None
        is_next = turn is analysis.turns[-1]
        name = analysis.labels[turn.candidate] if is_next else f"look {number}"
        to_the_right = is_next or number == 1
        label = Label(
            turn.time,
            turn.gain.value,
            f"{name}\n{unit_of(analysis).figure(turn.gain)}",
            turn.candidate,
            anchor=(0, 1) if to_the_right else (0.5, 1),
            offset=(7, -8) if to_the_right else (0, -8),
            pixels=12,
            bold=is_next,
            width=150,
            backed=True,
        )
        marks += [label, Dot(turn.time, turn.gain.value, turn.candidate, radius=7 if is_next else 5)]
    return marks


def _cost_curve_name(name: str, last_value: float, x: Axis, y: Axis) -> Label:
    """Inside the shaded area if that is deep enough, and otherwise above it."""
    height = min(last_value, y.high)
    if height - y.low > 0.4 * (y.high - y.low):
        height = (height + y.low) / 2
    return Label(x.high, height, name, "fault", (1, 1), (-4, -6), bold=True)

"""The picture of what a trial has been worth, observation by observation, against its cost."""

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, SOLID, Area, Curve, Dot, Dots, Label, LineStyle, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.drawing.theme import Colour
from sodesk.results.information.stopping import History
from sodesk.units import Unit

_LABEL_ROOM = 0.05
"""The share of the vertical axis that one label takes."""
_MOST_RATIO = 100
"""Earlier prices that are so many times today's, and the cost, run off the top."""
_ROOM_AHEAD = 0.35
"""The share of the horizontal range that is added after the latest observation, for its labels."""


def _apart(heights: list[float], y: Axis) -> list[float]:
    """Heights for labels, in the order of their curves, raised until none covers another."""
    room = _LABEL_ROOM * (y.high - y.low)
    placed = list(heights)
    floor = y.low
    for i in np.argsort(heights, kind="stable").tolist():
        placed[i] = max(heights[i], floor)
        floor = placed[i] + room
    return placed


def _highest_shown(found: History) -> float:
    """Before a large batch of data a trial may have been worth vastly more, which must not flatten today's figures."""
    today = max(found.break_even[-1], found.cost)
    if not today:
        return float(found.break_even.max()) or 1.0
    is_near = found.break_even <= _MOST_RATIO * today
    return float(max(found.break_even[is_near].max(), today if is_near.all() else 2 * today))


def history_scene(subject: str, unit: Unit, found: History) -> Scene:
    trials = found.trials
    first = trials[0] if len(trials) > 1 else 0
    last = max(trials[-1] + _ROOM_AHEAD * (trials[-1] - first), first + 10)
    x = Axis(*rounded_range(first, last), "observations so far", whole=True)
    y = Axis(*rounded_range(0, 1.1 * _highest_shown(found)), "the most to pay for a trial", unit=unit)
    marks: list[Mark] = [
        Area([x.low, x.high, x.high, x.low], [0, 0, found.cost, found.cost], "fault", 0.08, key="cost"),
        Curve([x.low, x.high], [found.cost] * 2, "fault", 2.5, key="cost"),
        Label(
            x.high,
            found.cost,
            f"a trial costs {unit.number(found.cost)}",
            "fault",
            (1, 1),
            (-4, -5),
            bold=True,
            key="cost",
        ),
    ]
    ahead = f"if up to {found.horizon:,} may follow" if found.horizon else "if more trials may follow"
    alone_at, ahead_at = _apart([found.one_trial[-1], found.break_even[-1]], y)

    def curve(name: str, heights: Floats, colour: Colour, style: LineStyle, label_at: float) -> list[Mark]:
        text = f"{name}: {unit.number(heights[-1])}"
        return [
            Curve(trials, heights, colour, 2, style, key=name),
            Dots(trials, heights, colour, 3),
            Dot(trials[-1], heights[-1], colour, radius=6, key=name),
            Label(trials[-1], label_at, text, colour, (0, 1), (9, -3), bold=True, backed=True, key=name),
        ]

    marks += curve("if no more may follow", found.one_trial, 0, DASHED, alone_at)
    marks += curve(ahead, found.break_even, "accent", SOLID, ahead_at)
    price = "the solid line" if len(trials) > 1 else f"the price “{ahead}”"
    legend = f"Testing pays while {price} is above the cost of a trial."
    return Scene(subject, marks, x, y, (12, 16, 18, 8), legend=legend)

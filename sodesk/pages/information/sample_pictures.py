"""The pictures of how many trials to buy, and of when to stop testing."""

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, SOLID, Area, Curve, Dot, Dots, Label, LineStyle, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.drawing.theme import Colour
from sodesk.results.information.samples import Purchase
from sodesk.results.information.testing import Testing

_LABEL_ROOM = 0.05
"""The share of the vertical axis that one label takes."""
_MOST_DOTS = 60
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


def purchase_scene(subject: str, found: Purchase) -> Scene:
    sizes = found.sizes
    most = sizes[-1]
    gains = np.array([gain.value for gain in found.gains])
    errors = np.array([gain.error for gain in found.gains])
    top = max(gains.max(), found.ceiling.value if found.ceiling else 0) or 1
    bottom = max(min(found.net.min(), 0), -top / 3)
    y = Axis(*rounded_range(bottom, 1.04 * top), "gain in utility" if found.in_utility else "gain in value")
    curves: dict[str, tuple[Floats, Colour]] = {"worth (EVSI)": (gains, "accent")}
    if found.costs.any():
        curves["cost"] = (found.costs, "fault")
        curves["net gain"] = (found.net, 2)
    marks: list[Mark] = [
        Curve([0, most], [0, 0], "rule", 1),
        Area(np.r_[sizes, sizes[::-1]], np.r_[gains + errors, (gains - errors)[::-1]], "accent"),
    ]
    if found.ceiling:
        text = f"knowing the true probabilities: {words.figure(found.ceiling)}"
        marks += [
            Curve([0, most], [found.ceiling.value] * 2, "soft", 1.2, DASHED, key="ceiling"),
            Label(0, found.ceiling.value, text, "soft", (0, 1), (4, -2), backed=True, key="ceiling"),
        ]
    for name, (heights, colour) in curves.items():
        last = np.flatnonzero((heights <= y.high) & (heights >= y.low))[-1]
        marks += [
            Curve(sizes, heights, colour, 2.2, key=name),
            Label(sizes[last], heights[last], name, colour, (0, 0.5), (6, 0), bold=True, key=name),
        ]
    if len(sizes) < _MOST_DOTS:
        marks.append(Dots(sizes, gains, "accent"))
    advice = found.advice
    if advice and advice.search.pays and advice.trials <= most:
        text = f"best: {advice.trials:,}"
        marks += [
            Dot(advice.trials, advice.net.value, 2, key="best"),
            Label(
                advice.trials,
                advice.net.value,
                text,
                2,
                (0.5, 1),
                (0, -7),
                bold=True,
                backed=True,
                key="best",
            ),
        ]

    def read_off(across: float, _: float) -> str:
        i = int(np.abs(sizes - across).argmin())
        lines = [f"{name} {words.number(heights[i])}" for name, (heights, _) in curves.items()]
        return "\n".join([words.counted(sizes[i], "trial"), *lines])

    x = Axis(0, most, "trials", whole=True)
    return Scene(f"{subject} {most}", marks, x, y, (8, 18, 112, 0), read_off=read_off)


def _highest_shown(found: Testing) -> float:
    """Before a large batch of data a trial may have been worth vastly more, which must not flatten today's figures."""
    today = max(found.break_even[-1], found.cost)
    if not today:
        return float(found.break_even.max()) or 1.0
    is_near = found.break_even <= _MOST_RATIO * today
    return float(max(found.break_even[is_near].max(), today if is_near.all() else 2 * today))


def testing_scene(subject: str, found: Testing) -> Scene:
    trials = found.trials
    first = trials[0] if len(trials) > 1 else 0
    last = max(trials[-1] + _ROOM_AHEAD * (trials[-1] - first), first + 10)
    x = Axis(*rounded_range(first, last), "observations so far", whole=True)
    y = Axis(*rounded_range(0, 1.1 * _highest_shown(found)), "worth of each trial")
    marks: list[Mark] = [
        Area([x.low, x.high, x.high, x.low], [0, 0, found.cost, found.cost], "fault", 0.08, key="cost"),
        Curve([x.low, x.high], [found.cost] * 2, "fault", 2.5, key="cost"),
        Label(x.low, found.cost, "its cost", "fault", (0, 1), (10, -5), bold=True, key="cost"),
    ]
    ahead = f"looking {found.horizon:,} ahead" if found.horizon else "looking ahead"
    curves: list[tuple[str, Floats, Colour, LineStyle]] = [
        ("one trial alone (eq. 24)", found.one_trial, 0, DASHED),
        (ahead, found.break_even, "accent", SOLID),
    ]
    places = _apart([found.one_trial[-1], found.break_even[-1]], y)
    for (name, heights, colour, style), place in zip(curves, places, strict=True):
        text = f"{name}: {words.number(heights[-1])}"
        marks += [
            Curve(trials, heights, colour, 2, style, key=name),
            Dots(trials, heights, colour, 3),
            Dot(trials[-1], heights[-1], colour, radius=6, key=name),
            Label(trials[-1], place, text, colour, (0, 1), (9, -3), bold=True, backed=True, key=name),
        ]
    return Scene(subject, marks, x, y, (12, 16, 18, 8))

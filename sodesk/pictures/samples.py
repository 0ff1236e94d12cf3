"""The pictures of how many trials to buy, and of when to stop testing."""

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.samples import Purchase
from sodesk.analysis.testing import Testing
from sodesk.core.numbers import Floats
from sodesk.pictures.scene import (
    DASHED,
    SOLID,
    Area,
    Axis,
    Curve,
    Dot,
    Dots,
    Label,
    Mark,
    Scene,
    rounded_range,
)
from sodesk.pictures.theme import Colour


def purchase_scene(subject: str, found: Purchase, most: int) -> Scene:
    sizes, (gains, errors) = found.sizes, np.array([(gain.value, gain.error) for gain in found.gains]).T
    top = max(gains.max(), found.ceiling.value if found.ceiling else 0) or 1
    y = Axis(
        *rounded_range(max(min(found.net.min(), 0), -top / 3), 1.04 * top),
        f"gain in {'utility' if found.in_utility else 'value'}",
    )
    curves: dict[str, tuple[Floats, Colour]] = {
        "worth (EVSI)": (gains, "accent"),
        **({"cost": (found.costs, "fault"), "net gain": (found.net, 2)} if found.costs.any() else {}),
    }
    marks: list[Mark] = [
        Curve([0, most], [0, 0], "rule", 1),
        Area(np.r_[sizes, sizes[::-1]], np.r_[gains + errors, (gains - errors)[::-1]], "accent"),
    ]
    if found.ceiling:
        text = f"knowing the real odds: {words.figure(found.ceiling)}"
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
    marks += [Dots(sizes, gains, "accent")] * (len(sizes) < 60)
    if found.costs.any() and found.best:
        at = sizes[found.best], found.net[found.best]
        marks += [
            Dot(at[0], at[1], 2, key="best"),
            Label(
                at[0], at[1], f"best: {at[0]:,.0f}", 2, (0.5, 1), (0, -7), bold=True, backed=True, key="best"
            ),
        ]

    def read_off(across: float, _: float) -> str:
        i = int(np.abs(sizes - across).argmin())
        return "\n".join(
            [
                words.counted(sizes[i], "trial"),
                *(f"{name} {words.number(heights[i])}" for name, (heights, _) in curves.items()),
            ]
        )

    return Scene(subject, marks, Axis(0, most, "trials", whole=True), y, (8, 18, 112, 0), read_off=read_off)


def testing_scene(subject: str, found: Testing) -> Scene:
    trials = found.trials
    x = Axis(
        trials[0], max(10 * np.ceil((trials[-1] + 1) / 10), trials[0] + 10), "observations so far", whole=True
    )
    y = Axis(*rounded_range(0, 1.1 * max(found.break_even.max(), found.cost) or 1), "worth of each trial")
    marks: list[Mark] = [
        Area([x.low, x.high, x.high, x.low], [0, 0, found.cost, found.cost], "fault", 0.08, key="cost"),
        Curve([x.low, x.high], [found.cost] * 2, "fault", 2.5, key="cost"),
        Label(x.low, found.cost, "its cost", "fault", (0, 1), (10, -5), bold=True, key="cost"),
    ]
    for name, heights, colour, style in (
        ("looking ahead", found.break_even, "accent", SOLID),
        ("one trial alone (eq. 24)", found.one_trial, 0, DASHED),
    ):
        marks += [
            Curve(trials, heights, colour, 2, style, key=name),
            Dots(trials, heights, colour, 3),
            Dot(trials[-1], heights[-1], colour, radius=6, key=name),
            Label(
                trials[-1],
                heights[-1],
                f"{name}: {words.number(heights[-1])}",
                colour,
                (0, 1),
                (9, -3),
                bold=True,
                backed=True,
                key=name,
            ),
        ]
    return Scene(subject, marks, x, y, (12, 16, 18, 8))

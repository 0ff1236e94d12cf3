"""Three outcomes: the hill on the triangle, and its shadow on each edge (eq. 2 of Myers 1992)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.beliefs import BeliefAnalysis
from sodesk.core.numbers import Floats
from sodesk.core.partition import Partition
from sodesk.pictures.curves import Profile, bulk
from sodesk.pictures.hill import CORNERS, OUTLINE, Hill, shares_at
from sodesk.pictures.scene import DOTTED, Area, Axis, Curve, Dot, Label, Mark, Scene, round_up

_REACH = 0.2
"""How far the tallest event curve stands from its edge, in sides of the triangle."""
_CORNER_LABELS = (((0, 0), (6, 4)), ((0.5, 1), (14, -8)), ((1, 0.5), (-8, -6)))


@dataclass(frozen=True, eq=False)
class Frame:
    """The part of the simplex in view: each probability runs from its floor to its floor + size."""

    floor: Floats
    size: float

    @classmethod
    def around(cls, analyses: list[BeliefAnalysis], zoom: bool) -> "Frame":
        lows = np.min([[bulk(event, 3.3)[0] for event in analysis.events] for analysis in analyses], axis=0)
        needed = 1 - lows.sum()
        if not zoom or not 1e-13 < needed < 0.3:
            return cls(np.zeros(3), 1.0)
        step = round_up(needed / 6)
        floor = np.floor(lows / step + 1e-9) * step
        return cls(floor, float(1 - floor.sum()))

    def place(self, p: Floats) -> tuple[float, float]:
        x, y = CORNERS @ (p - self.floor) / self.size
        return x, y

    def probabilities(self, x: float, y: float) -> Floats:
        return self.floor + self.size * shares_at(x, y)

    def on_edge(self, outcome: int, p: Floats, height: Floats) -> tuple[Floats, Floats]:
        """An outcome's axis is the edge that ends at its corner. Heights run along its grid lines."""
        start, end, other = (CORNERS[:, (outcome + turn) % 3, None] for turn in (-1, 0, 1))
        x, y = (
            start + (end - start) * (p - self.floor[outcome]) / self.size + (start - other) * _REACH * height
        )
        return x, y


def _axis_marks(frame: Frame, outcome: int, name: str, colour: int) -> tuple[list[Mark], list[Mark]]:
    """The grid lines, which lie under the hill, and the labels, which lie over it."""
    low, step = frame.floor[outcome], round_up(frame.size / 6)
    ticks = np.arange(np.floor(low / step + 1e-6) + 1, (low + frame.size) / step - 1e-6) * step
    under: list[Mark] = []
    anchor, offset = _CORNER_LABELS[outcome]
    corner = f"always\n{name}" if frame.size == 1 else f"more\n{name}"
    over: list[Mark] = [
        Label(CORNERS[0, outcome], CORNERS[1, outcome], corner, colour, anchor, offset, bold=True, width=84)
    ]
    for tick in ticks:
        across = 1 - (tick - low) / frame.size
        x, y = frame.on_edge(outcome, np.full(3, tick), np.array([0, -across, -0.055]) / _REACH)
        under.append(Curve(x[:2], y[:2], colour, 1, opacity=0.2))
        over.append(Label(x[2], y[2], f"{tick:.12g}", colour, pixels=11, crowding="drop"))
    return under, over


def triangle_scene(
    subject: str, analysis: BeliefAnalysis, frame: Frame, other: tuple[str, BeliefAnalysis] | None = None
) -> Scene:
    belief = analysis.belief
    profiles = [
        Profile(event, low, low + frame.size) for event, low in zip(analysis.events, frame.floor, strict=True)
    ]
    top = round_up(max(3 / frame.size, *(profile.peak for profile in profiles)), (1, 1.5, 2, 3, 4, 5, 7, 10))
    centre = frame.place(belief.mean)
    under: list[Mark] = [Area(*OUTLINE, "accent", 0.04)]
    curves: list[Mark] = [Curve(*OUTLINE, "ink", 1.2)]
    labels: list[Mark] = []
    ticks: list[Mark] = []
    for i, (name, profile) in enumerate(zip(analysis.outcomes, profiles, strict=True)):
        grid, texts = _axis_marks(frame, i, name, i)
        under, labels, ticks = under + grid, labels + texts[:1], ticks + texts[1:]
        curves += profile.marks(name, i, partial(frame.on_edge, i), top, analysis.intervals[i])
        reach = min(1.0, profile.peak / top) if profile.peak else 0.85
        (x,), (y,) = frame.on_edge(i, belief.mean[[i]], np.array([reach + 0.1]))
        curves.append(Curve([centre[0], x], [centre[1], y], i, 1.3, DOTTED, key=f"{name} mean"))
        anchor = ((0.5, 0), (0, 0.5), (1, 0.8))[i]
        labels.append(Label(x, y, f"{name}\n{analysis.mean_texts[i]}", i, anchor, width=84, key=name))
    for i, (weight, p) in enumerate(Partition(belief).spikes):
        curves.append(Dot(*frame.place(p), "accent", "diamond", 4 + 6 * weight**0.5, key=f"spike {i}"))
        labels.append(
            Label(*frame.place(p), f"{weight:.0%}", "accent", (0, 1), (8, -6), bold=True, backed=True)
        )
    hill = Hill(analysis.prior, analysis.counts, frame.floor, frame.size, key="hill")

    def read_off(x: float, y: float) -> str:
        if shares_at(x, y).min() < 0:
            return ""
        texts = words.probabilities(frame.probabilities(x, y), words.decimals_for(frame.size / 2))
        return "\n".join(f"{name} {text}" for name, text in zip(analysis.outcomes, texts, strict=True))

    marks = [*under, hill, *curves, Dot(*centre, key="mean"), *labels, *ticks]
    return Scene(subject, marks, Axis(-0.04, 1.06), Axis(-0.19, 1.0), (50, 10, 50, 36), True, read_off)

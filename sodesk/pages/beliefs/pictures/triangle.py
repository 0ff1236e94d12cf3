"""Three outcomes: the density on the triangle, and each outcome's marginal on an edge (eq. 2 of Myers 1992)."""

from functools import partial

import numpy as np

from sodesk.core.cache import by_value
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DOTTED, Area, Backdrop, Curve, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.drawing.triangle import CORNERS, OUTLINE, TriangleDensity, shares_at
from sodesk.pages.beliefs.pictures.frame import Frame, Other, estimate_marks, trail_curve
from sodesk.pages.beliefs.pictures.labels import mean_text, tick_text
from sodesk.pages.charts.curves import STEM_HEIGHT, Profile
from sodesk.results.beliefs.belief import BeliefAnalysis

_REACH = 0.2
"""How far the tallest marginal stands from its edge, in sides of the triangle."""
_TICK_INSET = 0.055
"""How far inside its edge a tick's label stands, likewise."""
_NAME_WIDTH = 110
_HEIGHT_STEPS = (1, 1.5, 2, 3, 4, 5, 7, 10)
_CORNER_ANCHORS = ((0, 0), (0.5, 1), (1, 0.5))
_CORNER_OFFSETS = ((6, 4), (14, -8), (-8, -6))
_MEAN_ANCHORS = ((0.5, 0), (0, 0.5), (1, 0.8))


def _place(frame: Frame, probabilities: Floats) -> tuple[float, float]:
    x, y = CORNERS @ frame.shares(probabilities)
    return x, y


def _on_edge(frame: Frame, outcome: int, probability: Floats, height: Floats) -> tuple[Floats, Floats]:
    """An outcome's axis is the edge that ends at its corner. Heights run outwards along its grid lines."""
    start, end, opposite = (CORNERS[:, (outcome + turn) % 3, None] for turn in (-1, 0, 1))
    along = (end - start) * (probability - frame.floor[outcome]) / frame.size
    x, y = start + along + (start - opposite) * _REACH * height
    return x, y


@by_value(4)
def _axes(
    floor: tuple[float, ...], size: float, names: tuple[str, ...], colours: tuple[int, ...]
) -> Backdrop:
    """The outline, the grid and their labels. While it is the same object, its pixels are reused."""
    frame = Frame(np.array(floor), size)
    step = round_up(size / 6)
    width = _NAME_WIDTH if size > 1e-5 else 140
    lines: list[Mark] = [Area(*OUTLINE, "accent", 0.04), Curve(*OUTLINE, "ink", 1.2)]
    corners: list[Mark] = []
    ticks: list[Mark] = []
    for i, (low, name, colour) in enumerate(zip(floor, names, colours, strict=True)):
        x, y = CORNERS[:, i]
        text = frame.corner_name(i, name)
        corners.append(
            Label(x, y, text, colour, _CORNER_ANCHORS[i], _CORNER_OFFSETS[i], bold=True, width=width)
        )
        for tick in np.arange(np.floor(low / step + 1e-6) + 1, (low + size) / step - 1e-6) * step:
            # Its grid line's two ends, and then its label.
            depths = np.array([0, 1 - (tick - low) / size, _TICK_INSET])
            x, y = _on_edge(frame, i, np.full(3, tick), -depths / _REACH)
            lines.append(Curve(x[:2], y[:2], colour, 1, opacity=0.2))
            ticks.append(Label(x[2], y[2], tick_text(tick), colour, pixels=11, crowding="drop"))
    return Backdrop([*lines, *corners, *ticks])


def _density(analysis: BeliefAnalysis, frame: Frame, colour: str, filled: bool) -> TriangleDensity:
    return TriangleDensity(
        *analysis.drawn, analysis.members, frame.floor, frame.size, colour, filled, key=colour
    )


def _profiles(analysis: BeliefAnalysis, frame: Frame) -> list[Profile]:
    return [
        Profile(event, low, low + frame.size) for event, low in zip(analysis.events, frame.floor, strict=True)
    ]


def _marginals(analysis: BeliefAnalysis, frame: Frame, other: Other | None) -> list[Mark]:
    """Each outcome's curve on its edge, with a dotted line from the mean to its label."""
    own = _profiles(analysis, frame)
    dashed = _profiles(other.analysis, frame) if other else []
    top = round_up(max(3 / frame.size, *(profile.peak for profile in own + dashed)), _HEIGHT_STEPS)
    mean_x, mean_y = _place(frame, analysis.belief.mean)
    marks: list[Mark] = []
    for i, (name, colour) in enumerate(zip(analysis.outcomes, analysis.colours, strict=True)):
        place = partial(_on_edge, frame, i)
        marks += own[i].marks(name, colour, place, top, analysis.intervals[i])
        if dashed:
            marks += dashed[i].dashed(name, colour, place, top)
        height = min(1.0, own[i].peak / top) if own[i].peak else STEM_HEIGHT
        (x,), (y,) = place(analysis.belief.mean[[i]], np.array([height + 0.1]))
        marks.append(Curve([mean_x, x], [mean_y, y], colour, 1, DOTTED, key=f"{name} mean"))
        text = f"{name}\n{mean_text(analysis, i)}"
        marks.append(Label(x, y, text, colour, _MEAN_ANCHORS[i], width=_NAME_WIDTH, key=name))
    return marks


def triangle_scene(
    subject: str, analysis: BeliefAnalysis, frame: Frame, other: Other | None, trail: Floats | None
) -> Scene:
    marks: list[Mark] = [
        _axes(tuple(frame.floor), frame.size, analysis.outcomes, tuple(analysis.colours)),
        _density(analysis, frame, "accent", filled=True),
    ]
    if other:
        marks.append(_density(other.analysis, frame, "soft", filled=False))
    marks += _marginals(analysis, frame, other)
    if trail is not None:
        x, y = CORNERS @ frame.shares(trail).T
        marks.append(trail_curve(x, y))
    marks += estimate_marks(analysis, other, partial(_place, frame))
    return Scene(
        subject,
        marks,
        Axis(-0.04, 1.06),
        Axis(-0.19, 1.0),
        margins=(50, 10, 50, 36),
        square=True,
        read_off=lambda x, y: frame.reading(analysis.outcomes, shares_at(x, y)),
        zoomed=frame.is_zoomed,
    )

"""Three outcomes: the hill on the triangle, and its shadow on each edge (eq. 2 of Myers 1992)."""

from functools import lru_cache, partial

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DOTTED, Area, Backdrop, Curve, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.drawing.triangle import CORNERS, OUTLINE, TriangleDensity, shares_at
from sodesk.pages.beliefs.pictures.frame import Frame, Other, estimate_marks
from sodesk.pages.beliefs.pictures.labels import mean_texts
from sodesk.pages.charts.curves import Profile
from sodesk.results.beliefs.belief import BeliefAnalysis

_REACH = 0.2
"""How far the tallest event curve stands from its edge, in sides of the triangle."""
_CORNER_LABELS = (((0, 0), (6, 4)), ((0.5, 1), (14, -8)), ((1, 0.5), (-8, -6)))


def place_on(frame: Frame, p: Floats) -> tuple[float, float]:
    x, y = CORNERS @ frame.shares(p)
    return x, y


def _on_edge(frame: Frame, outcome: int, p: Floats, height: Floats) -> tuple[Floats, Floats]:
    """An outcome's axis is the edge that ends at its corner. Heights run along its grid lines."""
    start, end, other = (CORNERS[:, (outcome + turn) % 3, None] for turn in (-1, 0, 1))
    x, y = start + (end - start) * (p - frame.floor[outcome]) / frame.size + (start - other) * _REACH * height
    return x, y


@lru_cache(maxsize=4)
def _axes(
    floor: tuple[float, ...], size: float, names: tuple[str, ...], colours: tuple[int, ...]
) -> Backdrop:
    frame, step = Frame(np.array(floor), size), round_up(size / 6)
    lines: list[Mark] = [Area(*OUTLINE, "accent", 0.04), Curve(*OUTLINE, "ink", 1.2)]
    corners: list[Mark] = []
    ticks: list[Mark] = []
    for i, (low, name, colour) in enumerate(zip(floor, names, colours, strict=True)):
        anchor, offset = _CORNER_LABELS[i]
        corners.append(
            Label(
                CORNERS[0, i],
                CORNERS[1, i],
                frame.corner_name(i, name),
                colour,
                anchor,
                offset,
                bold=True,
                width=84 if size > 1e-5 else 140,
            )
        )
        for tick in np.arange(np.floor(low / step + 1e-6) + 1, (low + size) / step - 1e-6) * step:
            x, y = _on_edge(
                frame, i, np.full(3, tick), np.array([0, (tick - low) / size - 1, -0.055]) / _REACH
            )
            lines.append(Curve(x[:2], y[:2], colour, 1, opacity=0.2))
            ticks.append(Label(x[2], y[2], f"{tick:.12g}", colour, pixels=11, crowding="drop"))
    return Backdrop([*lines, *corners, *ticks])


def triangle_scene(
    subject: str,
    analysis: BeliefAnalysis,
    frame: Frame,
    other: Other | None = None,
    trail: Floats | None = None,
) -> Scene:
    def profiles(of: BeliefAnalysis) -> list[Profile]:
        return [
            Profile(event, low, low + frame.size) for event, low in zip(of.events, frame.floor, strict=True)
        ]

    def hill(of: BeliefAnalysis, colour: str) -> TriangleDensity:
        return TriangleDensity(
            of.prior, of.seen, of.members, frame.floor, frame.size, colour, of is analysis, key=colour
        )

    own, ghosts = profiles(analysis), profiles(other[1]) if other else []
    top = round_up(
        max(3 / frame.size, *(profile.peak for profile in own + ghosts)), (1, 1.5, 2, 3, 4, 5, 7, 10)
    )
    means = mean_texts(analysis)
    centre = place_on(frame, analysis.belief.mean)
    marks: list[Mark] = [
        _axes(tuple(frame.floor), frame.size, analysis.outcomes, tuple(analysis.colours)),
        hill(analysis, "accent"),
    ]
    marks += [hill(other[1], "soft")] if other else []
    for i, (name, colour) in enumerate(zip(analysis.outcomes, analysis.colours, strict=True)):
        place = partial(_on_edge, frame, i)
        marks += own[i].marks(name, colour, place, top, analysis.intervals[i])
        marks += ghosts[i].dashed(name, colour, place, top) if ghosts else []
        reach = min(1.0, own[i].peak / top) if own[i].peak else 0.85
        (x,), (y,) = place(analysis.belief.mean[[i]], np.array([reach + 0.1]))
        marks.append(Curve([centre[0], x], [centre[1], y], colour, 1, DOTTED, key=f"{name} mean"))
        marks.append(
            Label(
                x,
                y,
                f"{name}\n{means[i]}",
                colour,
                ((0.5, 0), (0, 0.5), (1, 0.8))[i],
                width=84,
                key=name,
            )
        )
    if trail is not None:
        across, up = CORNERS @ frame.shares(trail).T
        marks.append(Curve(across, up, "ink", 1, opacity=0.7))
    marks += estimate_marks(analysis, other, partial(place_on, frame))

    def read_off(x: float, y: float) -> str:
        return frame.reading(analysis.outcomes, shares_at(x, y))

    return Scene(
        subject, marks, Axis(-0.04, 1.06), Axis(-0.19, 1.0), (50, 10, 50, 36), True, read_off, frame.size < 1
    )

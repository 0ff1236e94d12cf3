"""Four outcomes: the density inside a tetrahedron, seen through it from any side."""

from itertools import combinations

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.solid import rotation
from sodesk.drawing.tetrahedron import TetrahedronDensity
from sodesk.pages.beliefs.pictures.frame import Frame, Other, estimate_marks, trail_curve
from sodesk.results.beliefs.belief import BeliefAnalysis

FIRST_VIEW = (25.0, 15.0)
"""Yaw and pitch, in degrees."""
_BASE_ANGLES = np.array([0, 2, 4]) * np.pi / 3
_BASE = np.array([np.sin(_BASE_ANGLES), np.full(3, -(8**-0.5)), np.cos(_BASE_ANGLES)]) * np.sqrt(8 / 9)
_CORNERS = np.column_stack([[0, 1, 0], _BASE])
"""Shape (3, 4): a regular tetrahedron in the unit sphere. The rows are across, up, and towards the viewer."""


def _edges(corners: Floats) -> tuple[list[Mark], list[Mark]]:
    """Those behind the density, and those in front of it."""
    behind: list[Mark] = []
    front: list[Mark] = []
    for ends in combinations(range(4), 2):
        x, y, _ = corners[:, ends]
        # A face looks away from its opposite corner, so an edge is hidden if both of the other corners are nearer.
        if (np.delete(corners[2], ends) > 0).all():
            behind.append(Curve(x, y, "soft", 1.2, DASHED))
        else:
            front.append(Curve(x, y, "ink", 1.2))
    return behind, front


def _corner_label(x: float, y: float, text: str, colour: int) -> Label:
    """On the side away from the centre."""
    right, down = np.array([x, -y]) / max(np.hypot(x, y), 0.2)
    anchor = (0.5 - right / 2, 0.5 - down / 2)
    return Label(x, y, text, colour, anchor, (8 * right, 8 * down), bold=True, width=90, backed=True)


def tetrahedron_scene(
    subject: str,
    analysis: BeliefAnalysis,
    frame: Frame,
    other: Other | None,
    view: tuple[float, float],
    trail: Floats | None,
) -> Scene:
    corners = rotation(*view) @ _CORNERS
    mean_x, mean_y, mean_depth = corners @ frame.shares(analysis.belief.mean)

    def place(probabilities: Floats) -> tuple[float, float]:
        x, y, _ = corners @ frame.shares(probabilities)
        return x, y

    def density(of: BeliefAnalysis, colour: str) -> TetrahedronDensity:
        return TetrahedronDensity(*of.drawn, of.members, frame.floor, frame.size, corners, colour, key=colour)

    def read_off(x: float, y: float) -> str:
        shares = np.linalg.solve(np.vstack([corners, np.ones(4)]), [x, y, mean_depth, 1])
        return frame.reading(analysis.outcomes, shares)

    marks, front = _edges(corners)
    if other:
        marks.append(density(other.analysis, "soft"))
    marks += [density(analysis, "accent"), *front]
    for i, (name, colour) in enumerate(zip(analysis.outcomes, analysis.colours, strict=True)):
        x, y, _ = corners[:, i]
        marks += [
            Curve([mean_x, x], [mean_y, y], colour, 1.2, DOTTED, key=name),
            Dot(x, y, colour, radius=4),
            _corner_label(x, y, frame.corner_name(i, name), colour),
        ]
    if trail is not None:
        x, y, _ = corners @ frame.shares(trail).T
        marks.append(trail_curve(x, y))
    marks += estimate_marks(analysis, other, place)
    return Scene(
        subject,
        marks,
        Axis(-1, 1),
        Axis(-1, 1),
        margins=(44, 34, 44, 20),
        square=True,
        read_off=read_off,
        zoomed=frame.is_zoomed,
    )

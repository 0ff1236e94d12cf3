"""Four outcomes: the density inside a tetrahedron, seen through it from any side."""

from itertools import combinations

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.tetrahedron import TetrahedronDensity
from sodesk.pages.beliefs.pictures.frame import Frame, Other, estimate_marks
from sodesk.results.beliefs.belief import BeliefAnalysis

_TURNS = np.array([0, 2, 4]) * np.pi / 3
_CORNERS = np.column_stack(
    [[0, 1, 0], np.array([np.sin(_TURNS), np.full(3, -(8**-0.5)), np.cos(_TURNS)]) * np.sqrt(8 / 9)]
)
FIRST_VIEW = (25.0, 15.0)


def _turned(yaw: float, pitch: float) -> Floats:
    """The corners, as columns of across, up, and towards the viewer."""
    (cy, cp), (sy, sp) = np.cos(np.radians([yaw, pitch])), np.sin(np.radians([yaw, pitch]))
    return np.asarray(
        np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        @ _CORNERS
    )


def tetrahedron_scene(
    subject: str,
    analysis: BeliefAnalysis,
    frame: Frame,
    other: Other | None,
    view: tuple[float, float],
    trail: Floats | None,
) -> Scene:
    corners = _turned(*view)
    mean = corners @ frame.shares(analysis.belief.mean)

    def place(p: Floats) -> tuple[float, float]:
        x, y, _ = corners @ frame.shares(p)
        return x, y

    def cloud(of: BeliefAnalysis, colour: str) -> TetrahedronDensity:
        return TetrahedronDensity(
            of.prior, of.seen, of.members, frame.floor, frame.size, corners, colour, key=colour
        )

    behind: list[Mark] = []
    front: list[Mark] = []
    for ends in map(list, combinations(range(4), 2)):
        # A face looks away from its opposite corner, so an edge is hidden if both of the other corners are nearer.
        hidden = (np.delete(corners[2], ends) > 0).all()
        edge = Curve(
            corners[0, ends], corners[1, ends], "soft" if hidden else "ink", 1.2, DASHED if hidden else SOLID
        )
        (behind if hidden else front).append(edge)
    for i, (name, colour) in enumerate(zip(analysis.outcomes, analysis.colours, strict=True)):
        x, y = corners[:2, i]
        away = np.array([x, -y]) / max(np.hypot(x, y), 0.2)
        front += [
            Curve([mean[0], x], [mean[1], y], colour, 1.2, DOTTED, key=name),
            Dot(x, y, colour, radius=4),
            Label(
                x,
                y,
                frame.corner_name(i, name),
                colour,
                (0.5 - away[0] / 2, 0.5 - away[1] / 2),
                (8 * away[0], 8 * away[1]),
                bold=True,
                width=90,
                backed=True,
            ),
        ]

    def read_off(x: float, y: float) -> str:
        """At the depth of the mean."""
        return frame.reading(
            analysis.outcomes, np.linalg.solve(np.vstack([corners, np.ones(4)]), [x, y, mean[2], 1])
        )

    clouds = [*([cloud(other[1], "soft")] if other else []), cloud(analysis, "accent")]
    if trail is not None:
        across, up, _ = corners @ frame.shares(trail).T
        front.append(Curve(across, up, "ink", 1, opacity=0.7))
    marks = [*behind, *clouds, *front, *estimate_marks(analysis, other, place)]
    return Scene(subject, marks, Axis(-1, 1), Axis(-1, 1), (44, 34, 44, 20), True, read_off, frame.size < 1)

"""Four outcomes: the density inside a tetrahedron, seen through it from any side."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.partition import Partition
from sodesk.core.numbers import Floats
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.scene import DASHED, DOTTED, SOLID, Axis, Curve, Dot, Label, Mark, Scene
from sodesk.drawing.theme import Colour
from sodesk.drawing.triangle import paint_shades
from sodesk.pages.beliefs.pictures.frame import Frame, Other, estimate_marks
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.cache import by_identity

_TURNS = np.array([0, 2, 4]) * np.pi / 3
_CORNERS = np.column_stack(
    [[0, 1, 0], np.array([np.sin(_TURNS), np.full(3, -(8**-0.5)), np.cos(_TURNS)]) * np.sqrt(8 / 9)]
)
_POINTS = 20_000
_BINS = 96
FIRST_VIEW = [25.0, 15.0]


def _turned(yaw: float, pitch: float) -> Floats:
    """The corners, as columns of across, up, and towards the viewer."""
    (cy, cp), (sy, sp) = np.cos(np.radians([yaw, pitch])), np.sin(np.radians([yaw, pitch]))
    return np.asarray(
        np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        @ _CORNERS
    )


@by_identity(4)
def _points(prior: Belief, seen: Floats, members: tuple[tuple[float, ...], ...]) -> tuple[Floats, float]:
    """Kept while the tetrahedron turns."""
    partition = Partition(prior.updated(seen).grouped(np.array(members)))
    return partition.points(_POINTS) if partition.hill_mass else np.empty((4, 0)), partition.hill_mass


@dataclass(frozen=True, eq=False)
class TetrahedronDensity(Mark):
    """The density summed along each line of sight, and coloured by enclosed mass."""

    prior: Belief
    seen: Floats
    members: Floats
    floor: Floats
    size: float
    corners: Floats
    colour: Colour
    moving = ("seen", "floor", "size")

    @cached_property
    def _image(self) -> tuple[Floats, tuple[float, float, float, float]] | None:
        points, mass = _points(self.prior, self.seen, tuple(map(tuple, self.members.tolist())))
        if not mass:
            return None
        places = self.corners[:2] @ (points - self.floor[:, None]) / self.size
        low, span = places.min(axis=1), np.ptp(places, axis=1) + 1e-3
        low, span = low - span * 0.04, span * 1.08
        x, y = ((places - low[:, None]) * (_BINS / span[:, None])).astype(np.intp)
        counts = np.bincount((_BINS - 1 - y) * _BINS + x, minlength=_BINS**2).reshape(_BINS, _BINS)
        blur = np.exp(-0.5 * (np.subtract.outer(np.arange(_BINS), np.arange(_BINS)) / 1.6) ** 2)
        smooth = blur @ counts @ blur
        ordered = np.sort(smooth.ravel())
        below = np.interp(smooth, ordered, np.cumsum(ordered) / ordered.sum())
        return 215 * mass**0.5 * below**0.7, (low[0], low[1], low[0] + span[0], low[1] + span[1])

    def paint(self, ink: Painter) -> None:
        if self._image:
            paint_shades(ink, self._image[0], self.colour, self._image[1])


def tetrahedron_scene(
    subject: str,
    analysis: BeliefAnalysis,
    frame: Frame,
    other: Other | None,
    view: list[float],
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

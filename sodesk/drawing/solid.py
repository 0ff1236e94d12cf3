"""Pictures in three dimensions, whose coordinates are across, up, and towards the viewer."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.drawing.marks import Mark
from sodesk.drawing.theme import Colour

_DEGREES_PER_PIXEL = 0.5
_LIGHT = np.array([-0.36, 0.8, 0.48])
"""Its direction: from above the viewer's left shoulder."""


def rotation(yaw: float, pitch: float) -> Floats:
    """The matrix that turns about the upright axis, and then tips towards the viewer. The angles are in degrees."""
    cos_yaw, cos_pitch = np.cos(np.radians([yaw, pitch]))
    sin_yaw, sin_pitch = np.sin(np.radians([yaw, pitch]))
    turn = np.array([[cos_yaw, 0, sin_yaw], [0, 1, 0], [-sin_yaw, 0, cos_yaw]])
    tip = np.array([[1, 0, 0], [0, cos_pitch, -sin_pitch], [0, sin_pitch, cos_pitch]])
    return np.asarray(tip @ turn)


def pulled(turned: tuple[float, float], across: float, down: float) -> list[float]:
    """The yaw and the pitch after a drag of so many pixels."""
    yaw, pitch = turned
    return [
        (yaw + across * _DEGREES_PER_PIXEL) % 360,
        min(max(pitch + down * _DEGREES_PER_PIXEL, -90.0), 90.0),
    ]


@dataclass(frozen=True, eq=False)
class Mesh(Mark):
    """A surface of four-sided facets. They are painted from the back, so that the near ones hide the far."""

    x: Floats
    """By vertex."""
    y: Floats
    facets: Ints
    """By [facet, corner], the vertices."""
    blend: Floats
    """By facet, from 0 for the first colour to 1 for the second."""
    light: Floats
    """By facet, from 0 if the light only grazes it to 1 if it falls straight on it."""
    colours: tuple[Colour, Colour]

    @classmethod
    def of(cls, grid: Floats, blend: Floats, colours: tuple[Colour, Colour]) -> "Mesh":
        """From points by [coordinate, row, column], and a blend for each, by [row, column]."""
        points = grid.reshape(3, -1)
        index = np.arange(points.shape[1]).reshape(grid.shape[1:])
        corners = (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1])
        facets = np.stack(corners, axis=-1).reshape(-1, 4)
        around = points.T[facets]  # [facet, corner, coordinate]
        normals = np.cross(around[:, 2] - around[:, 0], around[:, 3] - around[:, 1])
        areas = np.linalg.norm(normals, axis=1)
        kept = np.flatnonzero(areas > 0)
        order = kept[np.argsort(around[kept, :, 2].sum(axis=1))]
        light = np.abs(normals[order] @ _LIGHT) / areas[order]
        return cls(
            points[0], points[1], facets[order], blend.ravel()[facets[order]].mean(axis=1), light, colours
        )

"""A tree or a plan as a mark, and the scene that holds it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import Colour
from sodesk.drawing.trees.arrangement import (
    Arrangement,
)
from sodesk.drawing.trees.nodes import DrawnNode

LEAST_ZOOM, MOST_ZOOM = 1e-5, 3.0
Sparks = Callable[[str, tuple[int, ...]], list[Floats]]
"""For a belief and its outcomes earlier on a path, the heights of some of its outcomes' curves, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class TreeDrawing(Mark):
    plan: Arrangement
    selected: DrawnNode | None = None
    sparks: Sparks | None = None
    unknown: Collection[int] = ()
    """The identities of the spots whose values are not to be shown yet."""
    tints: Mapping[int, Colour] = field(default_factory=dict)
    """By identity, spots that are lit up."""

    def unselected(self) -> Self:
        return replace(self, selected=None)


def branches_scene(subject: str, drawing: TreeDrawing, zoom: float | None = None) -> Scene:
    """With no zoom it fills the view, but stays large enough to read."""
    plan = drawing.plan
    across, down = (
        Axis(0, float(plan.x.max()) or 1, least_pixels=0.84, most_pixels=1.7),
        Axis(0.5 - plan.rows, 0.5, least_pixels=plan.row * 0.8, most_pixels=64),
    )
    if zoom is not None:
        across = replace(across, least_pixels=zoom * (zoom > 0.45), most_pixels=max(zoom, 0.6))
        down = replace(
            down, least_pixels=plan.row * zoom, most_pixels=max(plan.row * zoom, min(64 * zoom, plan.row))
        )
    left, top, right, bottom = (margin * max(1, zoom or 1) for margin in plan.margins)
    return Scene(subject, [drawing], across, down, (left, top, right, bottom), table=plan.table)

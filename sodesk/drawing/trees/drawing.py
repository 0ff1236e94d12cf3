"""A tree or a plan as a mark, and the scene that holds it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import Colour
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.nodes import DrawnNode, TreeSource

LEAST_ZOOM = 1e-5
MOST_ZOOM = 3.0
LEGIBLE_ZOOM = 0.45
"""Below it no text is drawn, and the tree is squeezed to the width of the view."""
LEAST_WIDTH = 0.84
LEAST_HEIGHT = 0.8
"""Of reading size: with no zoom, a tree shrinks this far to fill the view, and then scrolls."""
_NARROWEST = 0.68
"""Of reading size, for a tree that then fits its room."""
_SPARE_MARGIN = 0.85
"""The share of its margins that such a tree needs, since they allow for text that has grown."""
_MOST_WIDTH = 1.7
_TALLEST_ROW = 64
_NEARBY = 40
"""Nodes on each side of the selection that are likely to be in view."""

Sparks = Callable[[str, tuple[int, ...]], list[Floats]]
"""For a belief and its outcomes earlier on a path, the heights of some of its outcomes' curves, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class TreeDrawing(Mark):
    arrangement: Arrangement
    selected: DrawnNode | None = None
    sparks: Sparks | None = None
    unknown: Collection[DrawnNode] = ()
    """The nodes whose values are not to be shown yet."""
    tints: Mapping[DrawnNode, Colour] = field(default_factory=dict)
    """The nodes that are lit up."""
    source: TreeSource | None = None
    """What it was grown from, in which a search finds what is folded away too."""

    def unselected(self) -> Self:
        return replace(self, selected=None)

    def sparks_of(self, node: DrawnNode) -> list[Floats] | None:
        """The small curves above a node that draws from a belief."""
        if node.belief and self.sparks and len(node.children) > 1:
            return self.sparks(node.belief, node.drawn_before(node.belief))
        return None

    def prepare(self) -> None:
        """Curves and certainty equivalents are remembered. Those far from the selection can wait until they are scrolled to."""
        middle = self.arrangement.number_of(self.selected) if self.selected else 0
        for node in self.arrangement.nodes[max(middle - _NEARBY, 0) : middle + _NEARBY]:
            self.sparks_of(node)
            self.arrangement.amounts.amount_of(node.value)


def fits_across(arrangement: Arrangement, room: float) -> bool:
    """Whether it can be read in a width of so many pixels."""
    left, _, right, _ = arrangement.margins
    return bool(arrangement.x.max() * LEAST_WIDTH + left + right <= room)


def branches_scene(subject: str, drawing: TreeDrawing, zoom: float | None = None, room: float = 0.0) -> Scene:
    """With no zoom it fills the view, but stays large enough to read. It shrinks a little more to fit a width of `room`."""
    arrangement = drawing.arrangement
    row = arrangement.row_pixels
    across = Axis(0, float(arrangement.x.max()) or 1, least_pixels=LEAST_WIDTH, most_pixels=_MOST_WIDTH)
    down = Axis(0.5 - arrangement.rows, 0.5, least_pixels=row * LEAST_HEIGHT, most_pixels=_TALLEST_ROW)
    if zoom is not None:
        across = replace(across, least_pixels=zoom if zoom > LEGIBLE_ZOOM else 0, most_pixels=max(zoom, 0.6))
        tallest = max(row * zoom, min(_TALLEST_ROW * zoom, row))
        down = replace(down, least_pixels=row * zoom, most_pixels=tallest)
    left, top, right, bottom = (margin * max(1, zoom or 1) for margin in arrangement.margins)
    squeeze = room / (arrangement.x.max() + _SPARE_MARGIN * (left + right))
    if zoom is None and squeeze >= _NARROWEST and not fits_across(arrangement, room):
        across = replace(across, least_pixels=min(squeeze, LEAST_WIDTH))
        left *= _SPARE_MARGIN * squeeze
        right *= _SPARE_MARGIN * squeeze
    return Scene(subject, [drawing], across, down, (left, top, right, bottom), table=arrangement.table)

"""Where a dragged branch would land, and the marks that show it."""

from typing import NamedTuple

import numpy as np

from sodesk.drawing.marks import DASHED, Curve, Dot, Mark
from sodesk.drawing.theme import Colour
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.drawing.trees.texts import BEND

_REACH = 1.0
"""In rows: how far above or below a branch a drop still counts as beside it."""


class Drop(NamedTuple):
    node: DrawnNode
    side: int = 0
    """-1 is just above the node's branch, 1 just below it, and 0 on the node or the end itself."""


def drop_beside(arrangement: Arrangement, dragged: DrawnNode, x: float, y: float) -> Drop | None:
    """Next to the branch that is nearest to a place in the scene. A sibling gives up its place, from either side."""
    starts = arrangement.x[arrangement.parent]
    distances = np.where((starts < x) & (x <= arrangement.x), np.abs(arrangement.y - y), np.inf)
    nearest = int(distances.argmin())
    node = arrangement.nodes[nearest]
    if distances[nearest] > _REACH or node is dragged:
        return None
    if node.parent is dragged.parent:
        return Drop(node, 1 if node.index > dragged.index else -1)
    return Drop(node, -1 if y > arrangement.y[nearest] else 1)


def drop_marks(arrangement: Arrangement, drop: Drop, colour: Colour) -> list[Mark]:
    """The branch as it would be drawn, clear of its neighbour's subtree. A drop on a node is shown by a tint."""
    if not drop.side or drop.node.parent is None:
        return []
    outermost = drop.node
    while outermost.children:
        outermost = outermost.children[0 if drop.side < 0 else -1]
    start, fork = arrangement.place_of(drop.node.parent)
    end, _ = arrangement.place_of(drop.node)
    height = arrangement.place_of(outermost)[1] - 0.5 * drop.side
    return [
        Curve([start, start + BEND, end], [fork, height, height], colour, 2.5, DASHED),
        Dot(end, height, colour, radius=4),
    ]

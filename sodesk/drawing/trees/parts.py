"""A tree that is too large for one sheet, cut into parts that refer to each other by number."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sodesk.core.cache import by_identity
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint
from sodesk.drawing.marks import Label
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.drawing import TreeDrawing, branches_scene
from sodesk.drawing.trees.nodes import OPEN_UP_TO, DrawnNode, grow
from sodesk.drawing.trees.texts import PIXELS

_MOST_BRANCHES = 2000
"""About 40 pages. What lies beyond is left folded."""
_ROW_ROOM = 1.1
"""Of a row's least height. The rest allows for the half rows that part a fork's figures from the next label."""
_STRETCH = 1.2
"""A tree that is only this much too wide is kept whole."""
_ROOMY = 1.4
"""Rows are this much taller than their least in a small part, and where they end in nodes."""
_REFERENCE_WIDTH = 80
"""Pixels for "→ part 12"."""


class Part(NamedTuple):
    where: str
    scene: Scene
    width: int
    height: int
    """The pixels that it takes at reading size."""


class _Start(NamedTuple):
    """A node, and those of its branches that one part shows."""

    node: DrawnNode
    branches: Sequence[DrawnNode]


def _whole(drawing: TreeDrawing) -> Arrangement:
    """With what the window leaves folded for its size alone. A state that is met again stays folded."""
    shown = drawing.arrangement
    if drawing.source is None or len(shown.nodes) < OPEN_UP_TO:
        return Arrangement(shown.root, shown.names, shown.amounts, wraps=True)
    met: set[object] = set()

    def is_new(node: DrawnNode) -> bool:
        count = len(met)
        met.add(node.state)
        return len(met) > count

    root = grow(drawing.source, most=_MOST_BRANCHES, wanted=is_new)
    return Arrangement(root, shown.names, shown.amounts, wraps=True)


class _Cutter:
    """Cuts are made as near to the root as they can be, so that each part holds whole subtrees."""

    def __init__(self, drawing: TreeDrawing, width: float, height: float) -> None:
        self._drawing = drawing
        self._height = height
        self._whole = whole = _whole(drawing)
        left, top, right, bottom = whole.margins
        self._width = width - left - max(right, _REFERENCE_WIDTH)
        self._rows = int((height - top - bottom) / (whole.row_pixels * _ROW_ROOM))
        self._x = dict(zip(whole.nodes, whole.x.tolist(), strict=True))
        self._leaves: dict[DrawnNode, int] = {}
        self._reach: dict[DrawnNode, float] = {}
        """The x of the rightmost node below each."""
        for node in reversed(whole.nodes):
            self._leaves[node] = sum(self._leaves[child] for child in node.children) or 1
            self._reach[node] = max((self._reach[child] for child in node.children), default=self._x[node])
        if self._leaves[whole.root] <= self._rows and self._reach[whole.root] <= self._width * _STRETCH:
            self._width *= _STRETCH
        self._starts = self._starts_at(whole.root)

    def _starts_at(self, node: DrawnNode) -> list[_Start]:
        """Several, if it has many branches: each with as many as it has rows for, their small subtrees included."""
        if len(node.children) <= self._rows / 2:
            return [_Start(node, node.children)]
        runs: list[list[DrawnNode]] = [[]]
        taken = 0
        for child in node.children:
            rows = self._leaves[child] if self._leaves[child] <= self._rows / 2 else 1
            if taken + rows > self._rows:
                runs.append([])
                taken = 0
            runs[-1].append(child)
            taken += rows
        return [_Start(node, run) for run in runs]

    def _fits_alone(self, node: DrawnNode) -> bool:
        return self._leaves[node] <= self._rows and self._reach[node] - self._x[node] <= self._width

    def _opened(self, start: _Start) -> set[DrawnNode]:
        """First the nodes that no part could hold whole, and then whole subtrees, the best and the smallest first."""
        right = self._x[start.node] + self._width
        spare = self._rows - len(start.branches)
        opened = set()
        left_over = []
        queue = deque(node for node in start.branches if node.children)
        while queue:
            node = queue.popleft()
            has_room = len(node.children) - 1 <= spare and self._x[node.children[0]] <= right
            if has_room and not self._fits_alone(node):
                opened.add(node)
                spare -= len(node.children) - 1
                queue += (child for child in node.children if child.children)
            else:
                left_over.append(node)
        for node in sorted(left_over, key=lambda node: (not node.followed, self._leaves[node])):
            if self._leaves[node] - 1 <= spare and self._reach[node] <= right:
                opened.update(node.in_order())
                spare -= self._leaves[node] - 1
        return opened

    def _sparks(self, start: DrawnNode, belief: str, drawn: tuple[int, ...]) -> list[Floats]:
        """A part's nodes have also learned from the path to its start."""
        assert self._drawing.sparks
        return self._drawing.sparks(belief, tuple(sorted((*start.drawn_before(belief), *drawn))))

    def _part(self, start: _Start) -> Part:
        """The parts that it refers to join the list."""
        opened = self._opened(start)
        root = replace(start.node, parent=None, children=[])
        copies = {start.node: root}
        references = {}
        stack = list(reversed(start.branches))
        while stack:
            node = stack.pop()
            assert node.parent
            parent = copies[node.parent]
            copies[node] = copy = replace(node, parent=parent, children=[])
            parent.children.append(copy)
            if node in opened:
                stack += reversed(node.children)
            elif node.children:
                references[copy] = len(self._starts) + 1
                self._starts += self._starts_at(node)
        drawing = self._drawing
        arrangement = Arrangement(root, self._whole.names, self._whole.amounts, wraps=True)
        sparks = partial(self._sparks, start.node) if drawing.sparks else None
        unknown = {copies[node] for node in drawing.unknown if node in copies}
        tints = {copies[node]: tint for node, tint in drawing.tints.items() if node in copies}
        scene = branches_scene("", TreeDrawing(arrangement, None, sparks, unknown, tints))
        left, top, right, bottom = scene.margins
        if references:
            right = max(right, _REFERENCE_WIDTH)
        labels = [
            Label(*arrangement.place_of(node), f"→ part {number}", "accent", (0, 0.5), (14, 0), PIXELS)
            for node, number in references.items()
        ]
        width = left + scene.x.high + right
        rows = arrangement.rows * arrangement.row_pixels
        room = _ROOMY if references or arrangement.rows < self._rows / 3 else _ROW_ROOM
        height = max(top + rows + bottom, min(top + rows * room + bottom, self._height))
        scene = replace(scene.plus(*labels), margins=(left, top, right, bottom))
        is_sequel = bool(start.branches) and start.branches[0] is not start.node.children[0]
        return Part(
            f"{start.node.where}, continued" if is_sequel else start.node.where,
            scene,
            round(width),
            round(height),
        )

    def parts(self) -> list[Part]:
        parts = []
        for start in self._starts:
            checkpoint()
            parts.append(self._part(start))
        return parts


@by_identity(16)
def parts_of(drawing: TreeDrawing, width: float, height: float) -> list[Part]:
    """Each fits in about so many pixels at reading size. Every branch is in exactly one."""
    return _Cutter(drawing, width, height).parts()

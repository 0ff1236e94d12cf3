"""Dragging a branch of the tree editor to another place."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QObject, QPointF, Qt, QTimer

from sodesk import words
from sodesk.drawing.marks import Label
from sodesk.drawing.qt.deletion import delete_later
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.drops import Drop, drop_beside, drop_marks
from sodesk.drawing.trees.nodes import path_of
from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.moves import Move

_EDGE = QMarginsF(16, 16, 16, 16)
"""With the pointer this near the edge of the view, or beyond it, the tree scrolls."""
_FASTEST_SCROLL = 24
"""Pixels in one tick."""
_TICK_MILLISECONDS = 30
_LINE_LETTERS = 56
_BELOW_POINTER = (16, 24)
_NOWHERE = "Drop it beside a branch, or on a node or an end. Esc cancels."


class _Landing(NamedTuple):
    drop: Drop
    move: Move


def _promise(landing: _Landing) -> str:
    """What letting go would do."""
    drop, move = landing
    assert move.source.branch
    branch = words.named(move.source.branch.label)
    if move.refusal:
        return textwrap.fill(Fault((), move.refusal).sentence, _LINE_LETTERS)
    if drop.side:
        return f"Move {branch} {'above' if drop.side < 0 else 'below'} {words.named(drop.node.label)}"
    if move.subtree_only:
        return f"Move what follows {branch} to this end"
    return f"Move {branch} to this {'node' if move.target.node else 'end'}"


class BranchDrag(QObject):
    """One drag, of the canvas's selected branch. Nothing is edited until it ends."""

    def __init__(self, canvas: TreeCanvas, source: Place, show: Callable[[], None]) -> None:
        super().__init__(canvas)
        self.source = source
        self._canvas = canvas
        self._show = show
        self._holds_node = canvas.clicked_part == "node" and source.node is not None
        """It was taken by its node, and not by a text of its branch."""
        self._pointer = QPointF()
        self._landing: _Landing | None = None
        self._scroller = QTimer(self, interval=_TICK_MILLISECONDS)
        self._scroller.timeout.connect(self._scroll_at_the_edge)
        self._scroller.start()

    def end(self) -> Move | None:
        """The move that the pointer shows, which may be one that is refused."""
        self._scroller.stop()
        delete_later(self)
        return self._landing.move if self._landing else None

    def follow(self, pointer: QPointF) -> None:
        self._pointer = pointer
        drop = self._drop_at(pointer)
        move = self._move_for(drop) if drop else None
        self._landing = _Landing(drop, move) if drop and move and not move.changes_nothing else None
        is_refused = self._landing and self._landing.move.refusal
        self._canvas.setCursor(
            Qt.CursorShape.ForbiddenCursor if is_refused else Qt.CursorShape.ClosedHandCursor
        )
        self._show()

    def _drop_at(self, pointer: QPointF) -> Drop | None:
        canvas = self._canvas
        if not canvas.plot_area.contains(pointer):
            return None
        part, _, key = (canvas.key_at(pointer) or "").partition(" ")
        if part == "node":
            return Drop(canvas.arrangement.root.at(path_of(key)))
        return drop_beside(canvas.arrangement, canvas.node, *canvas.place_at(pointer))

    def _move_for(self, drop: Drop) -> Move | None:
        source = self.source
        if drop.node.path == source.steps:
            return None
        place = Place(source.scenario, source.name, drop.node.path)
        target = place.up if drop.side else place
        if target.node is None:
            return Move(source, target, subtree_only=self._holds_node)
        position = drop.node.index + max(drop.side, 0) if drop.side else len(target.node.branches)
        if target.key == source.up.key and position > source.steps[-1]:
            position -= 1  # it leaves a place above
        return Move(source, target, position)

    def _scroll_at_the_edge(self) -> None:
        inside = self._canvas.plot_area.marginsRemoved(_EDGE)
        across = min(max(self._pointer.x(), inside.left()), inside.right()) - self._pointer.x()
        down = min(max(self._pointer.y(), inside.top()), inside.bottom()) - self._pointer.y()
        if across or down:
            self._canvas.pan(*(min(max(each, -_FASTEST_SCROLL), _FASTEST_SCROLL) for each in (across, down)))
            self.follow(self._pointer)

    def marked(self, scene: Scene) -> Scene:
        """The canvas's scene, with where the branch would go, and that in words at the pointer."""
        canvas = self._canvas
        landing = self._landing
        x, y = canvas.place_at(self._pointer)
        if landing is None:
            return scene.plus(Label(x, y, _NOWHERE, "soft", (0, 0), _BELOW_POINTER, backed=True))
        colour = "fault" if landing.move.refusal else "accent"
        drop = landing.drop
        lit = drop.node.parent if drop.side else drop.node
        tints = {} if lit is None or (drop.side and landing.move.reorders) else {lit: colour}
        marks = [
            replace(canvas.drawing, tints=tints),
            *drop_marks(canvas.arrangement, drop, colour),
            Label(x, y, _promise(landing), colour, (0, 0), _BELOW_POINTER, bold=True, backed=True),
        ]
        return replace(scene, marks=marks)

"""The canvas on which a tree is edited.

Every edit acts on a `Place` of the document's own scenario, never on the picture, which may be older.
"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode, key_of, path_of
from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.gui.trees.dragging import BranchDrag
from sodesk.gui.trees.in_place import InPlaceField, criteria_by_part, name_of, text_after, texts_of
from sodesk.gui.trees.waiting import computed_aside
from sodesk.gui.widgets.actions import Action
from sodesk.gui.widgets.inputs import offered_key, typed_character, typed_number
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.trees.event_text import shared_edit_text
from sodesk.pages.trees.tree import THE_TREE
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Number
from sodesk.scenario.trees import subtrees
from sodesk.scenario.trees.criteria import set_payoff
from sodesk.scenario.trees.edits import CHANCE, DECISION, Place, Step
from sodesk.scenario.trees.moves import Move
from sodesk.scenario.variables.typed import currency_of

MakeEdits = Callable[[Place], list[Edit]]
_NOT_TYPED = "This probability is worked out from others or from a belief, so it cannot be typed."
_NO_TEXT = "To type a number, click a payoff or a probability first. To observe by key, press Esc first."


def _end_path(place: Place) -> list[Edit]:
    return place.lead_to(None)


def typed_payoff(place: Place, criterion: str | None, text: str) -> list[Edit]:
    """The edits for what was typed as a branch's payoff. A currency sign becomes the unit of a tree that has none."""
    edits = set_payoff(place, criterion, typed_number(text, place.tree.unit) if text else None)
    if not place.tree.unit and (currency := currency_of(text)):
        edits.append(put(("trees", place.name, "unit"), currency))
    return edits


class TreeEditor(TreeCanvas):
    """With a `prefix` it shows the tree as the decider sees it, which cannot be edited."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, THE_TREE)
        self.field = InPlaceField(self, self._end_typing)
        self._typing: tuple[Place, str] | None = None
        """The branch and the text that the field stands for."""
        self._grip: QPointF | None = None
        """Where a branch was pressed, until it is let go or its drag begins."""
        self._drag: BranchDrag | None = None
        self._unmarked: Scene | None = None
        """The scene without the marks of a drag."""
        self._document.changed.connect(self._cancel_gestures_if_outdated)
        self.entered.connect(self.begin_typing)
        viewing = self.menu.actions()
        self._offer_edits()
        self.menu.addActions(viewing)  # which moves them to the end

    def _offer_edits(self) -> None:
        def action(
            title: str, run: Callable[[], object], *keys: str, when: Callable[[], object] = lambda: True
        ) -> Action:
            return Action(title, title, run, keys, lambda: self._is_editable and bool(when()))

        def on_branch() -> object:
            return self.place.steps

        def on_subtree() -> object:
            return self.place.steps and self.place.node

        def has_probability() -> bool:
            return "chance" in texts_of(self.place)

        self.offer(
            action("Decision", partial(self._become, DECISION), "D"),
            action("Chance", partial(self._become, CHANCE), "C"),
            action("End", partial(self.change, "end a path", _end_path), "E", when=on_subtree),
            action("Add branch", self._add, "A", "Ins"),
            action("Delete branch", self._delete, "Del", "Backspace", when=on_branch),
            action("Move up", partial(self._move_by, -1), "Ctrl+Up", when=on_branch),
            action("Move down", partial(self._move_by, 1), "Ctrl+Down", when=on_branch),
            action("Insert a decision before", partial(self._insert, DECISION), "Shift+D"),
            action("Insert a chance node before", partial(self._insert, CHANCE), "Shift+C"),
            None,
            action(
                "Type the label", partial(self.begin_typing, "label"), "Return", "F2", "Enter", when=on_branch
            ),
            action("Type the probability", partial(self.begin_typing, "chance"), "P", when=has_probability),
            action("Type the payoff", partial(self.begin_typing, "value"), "V", when=on_branch),
            None,
            action("Copy subtree", self._copy, "Ctrl+C", when=lambda: self.place.node),
            action("Cut subtree", self._cut, "Ctrl+X", when=on_subtree),
            action("Paste a copy", partial(self._paste, subtrees.paste), "Ctrl+V"),
            action("Paste as shared", partial(self._paste, subtrees.share), "Ctrl+Shift+V"),
            action(
                "Stop sharing",
                partial(self.change, "stop sharing", subtrees.stop_sharing),
                when=lambda: self.node.shared and self.node.name == self.place.key,
            ),
            None,
        )

    @property
    def _is_editable(self) -> bool:
        return not self.prefix and self._document.section == "trees"

    @property
    def place(self) -> Place:
        return Place(self._document.scenario, self._document.name, self.path)

    def edits_aside(self, place: Place, make: MakeEdits) -> list[Edit]:
        """Some edits read or compile the whole tree, so they are made on another thread. Raises their Fault."""
        edits = computed_aside(self._own_worker, partial(make, place))
        if place.scenario is not self._document.scenario:
            raise Fault((), "the scenario has changed meanwhile; try again")
        return edits

    def change(self, text: str, make: MakeEdits) -> bool:
        """Make one undoable change at the selection, or say why it is refused."""
        return self._document.edit(text, partial(self.edits_aside, self.place, make))

    def set_probability(self, p: Number | None, place: Place | None = None) -> list[Edit]:
        """The edits for a typed probability. If they reach linked nodes, that is said once they are made."""
        place = place or self.place
        edits = self.edits_aside(place, lambda place: place.set_probability(p))
        if text := shared_edit_text(place):
            QTimer.singleShot(0, self, partial(self._document.refused.emit, text))
        return edits

    # While the picture is stale, the scenario itself answers what it can.

    def _selected_steps(self) -> list[int]:
        if self.is_stale and self._is_editable:
            return self.place.steps
        return super()._selected_steps()

    def _go_beside(self, by: int) -> None:
        """A node's branches are all drawn, or none is. Which other branches are drawn, only the picture knows."""
        sibling = self.place.sibling(by) if self.is_stale and self._is_editable else None
        if sibling is None:
            super()._go_beside(by)
        else:
            self.go(sibling)

    def path_now(self, drawn: DrawnNode) -> list[int] | None:
        if self._drawn_scenario is self._document.scenario or not self._is_editable:
            return drawn.path
        route = [
            Step(each.parent.name, each.index, each.label, len(each.parent.children))
            for each in drawn.lineage()
            if each.parent
        ]
        return self.place.path_like(route[::-1])

    # Changes of shape.

    def _become(self, key: str) -> None:
        was_end = self.place.node is None
        if self.change(f"make a {key} node", lambda place: place.become(key)) and was_end:
            self.go([*self.place.steps, 0])
            self.begin_typing("label")

    def _insert(self, key: str) -> None:
        self.change("insert a node", lambda place: place.insert_before(key))

    def _add(self) -> None:
        """Add a branch to the selected node or, at an end, beside it."""
        place = self.place if self.place.node else self.place.up
        if place.node and self._document.edit("add a branch", place.add_branch):
            self.go([*place.steps, len(place.node.branches)])
            self.begin_typing("label")

    def _delete(self) -> None:
        *above, last = self.place.steps
        depth = len(above)

        def path_after(path: list[int]) -> list[int] | None:
            if len(path) <= depth or path[:depth] != above or path[depth] < last:
                return path
            return None if path[depth] == last else [*above, path[depth] - 1, *path[depth + 1 :]]

        if self.change("delete a branch", Place.delete):
            self._renumber(path_after, [*above, max(last - 1, 0)])

    def _move_by(self, by: int) -> None:
        place = self.place
        if place.sibling(by):
            self._move(Move(place, place.up, place.steps[-1] + by))

    def _move(self, move: Move) -> None:
        if self._document.edit(
            "move a branch", partial(self.edits_aside, move.source, lambda _: move.edits())
        ):
            self._renumber(move.path_after, move.path_after(move.source.steps))

    def _renumber(self, path_after: Callable[[list[int]], list[int] | None], selected: list[int]) -> None:
        """The folds follow their branches to their new places."""

        def moved(keys: Sequence[str]) -> list[str] | None:
            paths = (path_after(path_of(key)) for key in keys)
            return [key_of(path) for path in paths if path is not None] or None

        settings = self.settings
        self._clicked = None
        self._set(opened=moved(settings.opened), closed=moved(settings.closed), at=key_of(selected))

    def _copy(self) -> None:
        text = computed_aside(self._own_worker, partial(subtrees.copied, self.place, self._document.token))
        QApplication.clipboard().setText(text)

    def _cut(self) -> None:
        self._copy()
        self.change("cut a subtree", _end_path)

    def _paste(self, paste: Callable[[Place, str, str], list[Edit]]) -> None:
        text = QApplication.clipboard().text()
        origin = self._document.token
        self.change("paste a subtree", lambda place: paste(place, text, origin))

    # Dragging a branch. The background pans, as in any canvas.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_drag()
        super().mousePressEvent(event)
        part = (self.key_at(event.position()) or "").partition(" ")[0]
        is_on_branch = bool(part and part == self.clicked_part and self.path)
        if event.button() == Qt.MouseButton.LeftButton and is_on_branch and self._is_editable:
            self._pressed = None  # which would pan
            self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():  # a dialog may have taken the release
            self._end_drag()
        if self._grip is not None:
            if (event.position() - self._grip).manhattanLength() < QApplication.startDragDistance():
                return
            self._begin_drag()
        if self._drag:
            self._drag.follow(event.position())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if move := self._end_drag():
            self._move(move)

    def _begin_drag(self) -> None:
        """Places are read off the picture, so it must be of the document's tree."""
        self._grip = None
        if self._drawn_scenario is not self._document.scenario:
            self.catch_up()
        if self._drawn_scenario is self._document.scenario and self.place.steps:
            self._drag = BranchDrag(self, self.place, self._show_drag)

    def _show_drag(self) -> None:
        if self._unmarked:
            Canvas.show_scene(self, self._drag.marked(self._unmarked) if self._drag else self._unmarked)

    def _end_drag(self) -> Move | None:
        self._grip = None
        drag = self._drag
        if drag is None:
            return None
        self._drag = None
        self.unsetCursor()
        self._show_drag()
        return drag.end()

    def _let_go(self) -> None:
        if self._drag:
            self._end_drag()
        else:
            super()._let_go()

    # Typing over a text.

    def _text_typed_by(self, event: QKeyEvent) -> str:
        """Which of the branch's texts a key begins to replace, if any. Other keys are commands."""
        character = typed_character(event)
        if not character or self.prefix:
            return ""
        if self.clicked_part in texts_of(self.place):
            return self.clicked_part
        is_at_an_end = self.clicked_part == "node" and self.place.node is None
        return "value" if is_at_an_end and (character.isdecimal() or character in "-+.,$€£¥") else ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and offered_key(event) and self._text_typed_by(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if part := self._text_typed_by(event):
            self.begin_typing(part)
            self.field.insert(event.text())
        elif typed_character(event).isdecimal() and self.has_selection:
            self._document.refused.emit(_NOT_TYPED if self.clicked_part == "chance" else _NO_TEXT)
        else:
            super().keyPressEvent(event)

    def begin_typing(self, part: str) -> None:
        """Open the field over the selected branch's "label", "chance" or "value"."""
        place = self.place
        texts = texts_of(place)
        if part not in texts or self.prefix:
            return
        self._typing = place, part
        self._clicked = None  # once it is typed, letters are commands again
        self._reveal_selection()
        self._place_field()
        self.field.begin(part, name_of(place, part), texts[part])

    def _place_field(self) -> None:
        """Over its text as last painted. A branch that is not drawn yet borrows the place of the nearest that is."""
        if self._typing is None:
            return
        key = key_of(self.node.path)
        painted = {target: box for box, target in reversed(self.targets())}
        for part in (self._typing[1], "label", "node"):  # an empty text is not painted
            if box := painted.get(f"{part} {key}"):
                self.field.cover(box)
                return

    def _paint_marks(self, qt: QPainter) -> None:
        super()._paint_marks(qt)
        if self._typing:
            QTimer.singleShot(0, self, self._place_field)

    def show_scene(self, scene: Scene, glide: bool = False) -> None:
        super().show_scene(scene, glide)
        self._unmarked = self.scene
        if self._drag:
            self._show_drag()
        if self._typing:
            self._reveal_selection()

    def _cancel_gestures_if_outdated(self) -> None:
        """After a reload, another branch may be in its place."""
        drag = self._drag
        if drag and (drag.source.scenario is not self._document.scenario or drag.source.steps != self.path):
            self._end_drag()
        if self._typing and self._typing[0].scenario is not self._document.scenario:
            self._end_typing(None)

    def _typed_edits(self, place: Place, part: str) -> list[Edit]:
        text = self.field.text().strip()
        if part == "label":
            return place.relabel(text)
        if part == "chance":
            return self.set_probability(typed_number(text) if text else None, place)
        return typed_payoff(place, criteria_by_part(place).get(part), text)

    def _end_typing(self, step: int | None) -> None:
        """Accept the text, and go on by `step` texts. None cancels."""
        if self._typing is None:
            return
        place, part = self._typing
        self._typing = None
        if self.window().focusWidget() is self.field:
            self.setFocus()
        self.field.hide()
        if step is None:
            return
        edits = partial(self._typed_edits, place, part)
        if self.field.isModified() and not self._document.edit(f"change a {name_of(place, part)}", edits):
            return
        following = text_after(place, part, step) if step else None
        if following:
            path, next_part = following
            self.go(path)
            self.begin_typing(next_part)

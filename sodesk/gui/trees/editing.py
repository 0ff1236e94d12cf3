"""The commands that edit a tree on its canvas, and the field that opens over a branch's text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from sodesk.drawing.trees.nodes import key_of
from sodesk.gui.trees.view import TreeView
from sodesk.gui.widgets.actions import Action
from sodesk.gui.widgets.inputs import is_a_glance_away, offered_key, typed_character, typed_number
from sodesk.gui.workspace.document import Document
from sodesk.pages.trees.event_text import shared_edit_text
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.models import Number
from sodesk.scenario.trees import subtrees
from sodesk.scenario.trees.edits import CHANCE, DECISION, Place


def texts_of(place: Place) -> dict[str, object]:
    """What can be typed on the branch, in the order that Tab visits it."""
    branch, parent = place.branch, place.parent
    if branch is None or parent is None:
        return {}
    is_fixed = parent.key == CHANCE and parent.belief is None
    return {
        "label": branch.label,
        **({"chance": branch.p} if is_fixed or branch.p is not None else {}),
        "value": branch.value,
    }


class _InPlace(QLineEdit):
    """Enter and Tab accept, Escape cancels, and leaving it accepts."""

    def __init__(self, view: TreeView, ended: Callable[[int | None], None]) -> None:
        super().__init__(view)
        self._ended = ended
        self.hide()

    def event(self, event: QEvent) -> bool:
        steps = {
            Qt.Key.Key_Tab: 1,
            Qt.Key.Key_Backtab: -1,
            Qt.Key.Key_Return: 0,
            Qt.Key.Key_Enter: 0,
            Qt.Key.Key_Escape: None,
        }
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in steps:
            self._ended(steps[Qt.Key(event.key())])
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not is_a_glance_away(event):
            self._ended(0)


class TreeEditor(TreeView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "The tree")
        self.field = _InPlace(self, self._end_typing)
        self._typing: tuple[Place, str] | None = None
        """The branch and the text that the field stands for."""
        document.changed.connect(self._drop_if_stale)
        self.entered.connect(self.begin_typing)
        views = self.menu.actions()

        def action(
            title: str, run: Callable[[], object], *keys: str, when: Callable[[], object] = lambda: True
        ) -> Action:
            return Action(
                title,
                title,
                run,
                keys,
                lambda: not self.prefix and document.section == "trees" and bool(when()),
            )

        def on_branch() -> object:
            return self.place.steps

        self.offer(
            action("Decision", partial(self._become, DECISION), "D"),
            action("Chance", partial(self._become, CHANCE), "C"),
            action(
                "End",
                lambda: self.change("end a path", lambda place: place.lead_to(None)),
                "E",
                when=lambda: on_branch() and self.place.node,
            ),
            action("Add branch", self._add, "A", "Ins"),
            action("Delete branch", self._delete, "Del", "Backspace", when=on_branch),
            action("Move up", partial(self._move, -1), "Ctrl+Up", when=on_branch),
            action("Move down", partial(self._move, 1), "Ctrl+Down", when=on_branch),
            action(
                "Insert a decision before",
                lambda: self.change("insert a node", lambda place: place.insert_before(DECISION)),
                "Shift+D",
            ),
            action(
                "Insert chance before",
                lambda: self.change("insert a node", lambda place: place.insert_before(CHANCE)),
                "Shift+C",
            ),
            None,
            action(
                "Type the label", partial(self.begin_typing, "label"), "Return", "F2", "Enter", when=on_branch
            ),
            action(
                "Type the probability",
                partial(self.begin_typing, "chance"),
                "P",
                when=lambda: "chance" in texts_of(self.place),
            ),
            action("Type the value", partial(self.begin_typing, "value"), "V", when=on_branch),
            None,
            action("Copy subtree", self._copy, "Ctrl+C", when=lambda: self.place.node),
            action(
                "Cut subtree",
                self._cut,
                "Ctrl+X",
                when=lambda: on_branch() and self.place.node,
            ),
            action("Paste a copy", partial(self._paste, False), "Ctrl+V"),
            action("Paste as shared", partial(self._paste, True), "Ctrl+Shift+V"),
            action(
                "Stop sharing",
                lambda: self.change(
                    "stop sharing", lambda place: subtrees.paste(place, subtrees.copied(place, ""), "")
                ),
                when=lambda: self.spot.shared,
            ),
            None,
        )
        self.menu.addActions(views)  # which moves them to the end

    @property
    def place(self) -> Place:
        return Place(self._document.scenario, self._document.name, self.path)

    def change(self, text: str, make: Callable[[Place], list[Edit]]) -> bool:
        return self._document.edit(text, lambda: make(self.place))

    def set_chance(self, p: Number | None, place: Place | None = None) -> list[Edit]:
        """The edits for a typed probability. If they reach linked nodes, that is said once they are made."""
        place = place or self.place
        edits = place.set_chance(p)
        if text := shared_edit_text(place):
            QTimer.singleShot(0, self, partial(self._document.refused.emit, text))
        return edits

    def _set_text(self, what: str, text: str, place: Place) -> list[Edit]:
        if what == "label":
            return place.relabel(text)
        number = typed_number(text) if text else None
        return (
            self.set_chance(number, place)
            if what == "chance"
            else [put((*place.branch_path, "value"), number)]
        )

    def _become(self, key: str) -> None:
        was_end = self.place.node is None
        if self.change(f"make a {key} node", lambda place: place.become(key)) and was_end:
            self.go([*self.place.steps, 0])
            self.begin_typing("label")

    def _add(self) -> None:
        """To the selected node or, at an end, beside it."""
        place = self.place if self.place.node else self.place.up
        if place.node and self._document.edit("add a branch", place.add_branch):
            self.go([*place.steps, len(place.node.branches)])
            self.begin_typing("label")

    def _delete(self) -> None:
        *above, last = self.place.steps
        if self.change("delete a branch", Place.delete):
            self.renumber(above, lambda i: None if i == last else i - (i > last))
            self.go([*above, max(last - 1, 0)])

    def _move(self, by: int) -> None:
        *above, last = self.place.steps
        if self.place.move(by) and self.change("move a branch", lambda place: place.move(by)):
            self.renumber(above, lambda i: {last: last + by, last + by: last}.get(i, i))
            self.go([*above, last + by])

    def _copy(self) -> None:
        QApplication.clipboard().setText(subtrees.copied(self.place, self._document.token))

    def _cut(self) -> None:
        self._copy()
        self.change("cut a subtree", lambda place: place.lead_to(None))

    def _paste(self, share: bool) -> None:
        self.change(
            "paste a subtree",
            lambda place: (subtrees.share if share else subtrees.paste)(
                place, QApplication.clipboard().text(), self._document.token
            ),
        )

    def _text_typed_by(self, event: QKeyEvent) -> str:
        """Which of the branch's texts a key begins to replace, if any. Other keys are commands."""
        character = typed_character(event)
        if not character or self.prefix:
            return ""
        if self.clicked_part in texts_of(self.place):
            return self.clicked_part
        is_at_an_end = self.clicked_part == "node" and self.place.node is None
        return "value" if is_at_an_end and (character.isdecimal() or character in "-.,") else ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and offered_key(event) and self._text_typed_by(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if what := self._text_typed_by(event):
            self.begin_typing(what)
            self.field.insert(event.text())
        elif typed_character(event).isdecimal() and self.clicked_part == "chance":
            self._document.refused.emit(
                "This probability is worked out from others or from a belief, so it cannot be typed."
            )
        elif typed_character(event).isdecimal() and self.has_selection:
            self._document.refused.emit(
                "To type a number, click a payoff or a probability first. To observe by key, press Esc first."
            )
        else:
            super().keyPressEvent(event)

    def begin_typing(self, what: str) -> None:
        place = self.place
        texts, key = texts_of(place), key_of(place.steps)
        if what not in texts or self.prefix:
            return
        self._typing = place, what
        self._clicked = None  # once it is typed, letters are commands again
        self._reveal()
        box = (
            self.box_of(f"{what} {key}")
            or self.box_of(f"label {key}")
            or self.box_of(f"node {key}")
            or QRectF()
        )
        self.field.setGeometry(
            min(max(round(box.left()) - 4, 0), self.width() - 150),
            max(round(box.center().y()) - 12, 0),
            150,
            24,
        )
        self.field.setPlaceholderText({"chance": "probability, or #"}.get(what, what))
        self.field.setAccessibleName(what)
        self.field.setText("" if texts[what] is None else str(texts[what]))
        self.field.selectAll()
        self.field.show()
        self.field.setFocus()

    def _drop_if_stale(self) -> None:
        """After a reload, another branch may be in its place."""
        if self._typing and self._typing[0].scenario is not self._document.scenario:
            self._end_typing(None)

    def _end_typing(self, step: int | None) -> None:
        """Tab goes on to the branch's next text, and then to the next branch."""
        typing, self._typing = self._typing, None
        if typing is None:
            return
        (place, what), document = typing, self._document
        steps = place.steps
        self.setFocus() if self.window().focusWidget() is self.field else None
        self.field.hide()
        if step is None:
            return
        if self.field.isModified() and not document.edit(
            f"change a {what}", lambda: self._set_text(what, self.field.text().strip(), place)
        ):
            return
        stops = [
            (i, each)
            for i in range(len(place.parent.branches) if place.parent else 0)
            for each in texts_of(place)
        ]
        if step and 0 <= (following := stops.index((steps[-1], what)) + step) < len(stops):
            self.go([*steps[:-1], stops[following][0]])
            self.begin_typing(stops[following][1])

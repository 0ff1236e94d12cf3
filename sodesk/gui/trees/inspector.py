"""The settings of the selected branch and node."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from sodesk import words
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.gui.trees.add_test import AddTestDialog
from sodesk.gui.trees.editing import TreeEditor, texts_of
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Field, MenuButton, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.pages.trees.event_text import link_text, offer_text
from sodesk.pages.trees.outline import Outline, routes_to
from sodesk.scenario.trees.edits import CHANCE, Place
from sodesk.scenario.trees.events import belief_edits as link_edits
from sodesk.scenario.trees.events import edits as event_edits

_MOST_OFFERS = 40
"""In the menu of nodes to link to, nearest the root first."""


class Inspector(QWidget):
    def __init__(self, document: Document, editor: TreeEditor) -> None:
        super().__init__()
        self._document, self._editor = document, editor
        self.branch = branch = Form(document, lambda: editor.place.branch_path)
        branch.text("Branch", "label", setter=lambda text: editor.place.relabel(text))
        branch.field("Probability", "p", "A number, a formula, or # for the rest", setter=editor.set_chance)
        branch.field("Value", "value", "Added to the path's total", "none")
        self.name = Field(
            "Node", lambda text: editor.change("rename a node", lambda place: place.rename(text))
        )
        self.node = node = Form(document, lambda: editor.place.node_path)
        node.choice(
            "Odds",
            "belief",
            self._beliefs,
            "Fixed probabilities, or a belief's",
            lambda name: link_edits.link(editor.place, name),
        )
        node.toggle("Hidden: drawn, but not seen", "hidden")
        self.trials = QLineEdit("10")
        self.trials.returnPressed.connect(self._doubt)
        self.doubt = button(
            "Turn into a belief", self._doubt, "Make a belief with these probabilities as its mean"
        )
        self._doubting = holding(column(self.doubt, row("as sure as", self.trials, "trials")))
        self.link_note = text_label(soft=True)
        self.unlink = button("Unlink", self._unlink, "Make this node an event of its own")
        self.link_again = button("Link again", self._link_again, "Make it one event with its copies again")
        self.link_to = MenuButton("Link to", self._link_offers)
        self.link_to.setToolTip(
            "Make it one event with a node that has the same outcomes, and take its probabilities"
        )
        self.add_test = button(
            "Add a test…", self._add_test, "Offer a test of this event, and find its price"
        )
        self._event = holding(
            column(self.link_note, row(self.unlink, self.link_again, self.link_to, self.add_test))
        )
        self._named = holding(row("Node", self.name))
        self.routes = Grid("The paths to this shared node", 4, True)
        self.routes.chosen.connect(lambda i: editor.go(self._routes[i].path))
        self._routes: list[DrawnNode] = []
        self.heading = text_label("Selected", bold=True)
        self.setLayout(
            column(self.heading, branch, self._named, node, self._event, self._doubting, self.routes)
        )

    def _beliefs(self) -> dict[str | None, str]:
        return {None: "fixed", **{name: name for name in self._document.scenario.beliefs}}

    def _unlink(self) -> None:
        self._editor.change("unlink a node", event_edits.unlink)
        self._editor.setFocus()

    def _link_again(self) -> None:
        self._editor.change("link a node", event_edits.link_again)
        self._editor.setFocus()

    def _link_offers(self) -> Iterator[tuple[str, Callable[[], object]]]:
        place = self._editor.place
        for key in event_edits.linkable(place)[:_MOST_OFFERS]:
            link = partial(event_edits.link_to, other=key)
            yield offer_text(place, key), partial(self._editor.change, "link a node", link)

    def _add_test(self) -> None:
        AddTestDialog(self, self._document, self._editor).open()

    def _show_links(self, place: Place) -> None:
        text = link_text(place)
        can_link_again = not text and bool(event_edits.link_again(place))
        self.link_note.setText(text)
        self.link_note.setVisible(bool(text))
        self.unlink.setVisible(bool(text))
        self.link_again.setVisible(can_link_again)
        self.link_to.setVisible(not text and not can_link_again and bool(event_edits.linkable(place)))

    def _doubt(self) -> None:
        def hides() -> bool:
            return any(node.hidden for node in self._editor.place.tree.nodes.values())

        hid = hides()
        self._editor.change(
            "make a belief", lambda place: link_edits.make_uncertain(place, typed_number(self.trials.text()))
        )
        if hides() and not hid:
            self._document.refused.emit(
                "A test hints at this event, so it is now drawn first, hidden, with the test's odds given each outcome."
                " “As the decider sees it” shows the tree as it was."
            )

    def refresh(self, outline: Outline) -> None:
        place, spot = self._editor.place, self._editor.spot
        node, texts = place.node, texts_of(place)
        is_chance = node is not None and node.key == CHANCE
        self._routes = routes_to(outline, spot.name) if spot.shared else []
        shown = {
            self.branch: texts,
            self._named: node,
            self.node: is_chance,
            self._event: is_chance,
            self._doubting: is_chance and node and not node.belief,
            self.routes: self._routes,
        }
        for widget, wanted in shown.items():
            widget.setVisible(bool(wanted))
        if is_chance:
            self._show_links(place)
        self.branch.refresh(p="chance" in texts)
        self.node.refresh()
        self.name.show_value(place.trail[-1])
        rows = [
            (
                each.route,
                words.number(each.value),
                words.listed((child.label for child in each.children if child.best), "or"),
            )
            for each in self._routes
        ]
        self.routes.show_rows(
            ["Reached by", "Worth", "Choose"][: 3 - is_chance], [cells[: 3 - is_chance] for cells in rows]
        )
        self.routes.show_current(
            next((i for i, each in enumerate(self._routes) if each.path == place.steps), -1)
        )

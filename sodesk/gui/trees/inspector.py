"""The settings of the selected branch and node."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from sodesk.gui.trees.add_test import AddTestDialog
from sodesk.gui.trees.editor import MakeEdits, TreeEditor, typed_payoff
from sodesk.gui.trees.in_place import criteria_by_part, texts_of
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Field, MenuButton, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.pages.trees.event_text import TURNED_ROUND, Links
from sodesk.pages.trees.tree import ROUTES, TreePage
from sodesk.scenario.edits import Edit
from sodesk.scenario.trees.edits import CHANCE
from sodesk.scenario.trees.events import belief_edits
from sodesk.scenario.trees.events import edits as event_edits
from sodesk.scenario.trees.names import is_made_up


class Inspector(QWidget):
    """Its fields follow the document at once. What must be computed, a node's links and routes, comes with the page."""

    def __init__(self, document: Document, editor: TreeEditor) -> None:
        super().__init__()
        self._document = document
        self._editor = editor
        self._page: TreePage | None = None

        self.branch = Form(document, lambda: editor.place.branch_path)
        self.branch.text("Label", "label", setter=lambda text: editor.place.relabel(text))
        self.branch.field(
            "Probability",
            "p",
            "Such as 0.3, 30% or a formula. # takes whatever is left.",
            setter=editor.set_probability,
        )
        self.branch.field(
            "Payoff", "value", "Added to the path's total. A cost is negative.", "none", is_amount=True
        )
        self.payoffs = Grid("Payoffs", 6)
        self.payoffs.setToolTip("What the branch adds to each criterion")
        self.payoffs.edited.connect(self._set_payoff)

        self.name = Field("Node's name", self._rename, "none")
        self.name.setToolTip("Results call a node by this name, or else by the path that leads to it")
        self.node = Form(document, lambda: editor.place.node_path)
        self.node.choice(
            "Probabilities",
            "belief",
            self._beliefs,
            "Typed on the branches, or learned by a belief",
            self._draw_from,
        )
        self.node.toggle(
            "Hidden from later decisions", "hidden", "It happens here, but the decider does not see how"
        )

        self.link_note = text_label(soft=True)
        unlink = partial(self._relink, "unlink a node", event_edits.unlink)
        self.unlink = button("Unlink", unlink, "Make this node an event of its own")
        link_again = partial(self._relink, "link a node", event_edits.link_again)
        self.link_again = button("Link again", link_again, "Make it one event with its copies again")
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

        self.trials = QLineEdit("10")
        self.trials.setAccessibleName("As sure as this many trials")
        self.trials.returnPressed.connect(self._make_belief)
        self.doubt = button(
            "Turn into a belief",
            self._make_belief,
            "Treat these probabilities as estimates, which observations can change",
        )
        self._to_belief = Section(
            "Unsure of the probabilities?", row("As sure as", self.trials, "trials"), self.doubt
        )

        self.routes = Grid(ROUTES, 4, True)
        self.routes.chosen.connect(self._go_by_route)
        self._rest_note = text_label(soft=True)
        self._rest_note.setText("# stands for the rest of 100%.")
        self._branch_section = Section(
            "Selected branch", self.branch, self._rest_note, self.payoffs, is_open=True
        )
        self._chance_section = Section("Chance node", self.node, self._event, is_open=True)
        self._named = Section("The node's name", self.name)
        self.setLayout(
            column(self._branch_section, self._chance_section, self._to_belief, self._named, self.routes)
        )
        self._show_computed(None)

    def _set_payoff(self, index: int, _: int, text: str) -> None:
        place = self._editor.place
        criterion = list(place.tree.criteria)[index]
        self._document.edit(f"change a {criterion}", partial(typed_payoff, place, criterion, text))

    def _rename(self, name: str) -> None:
        self._editor.change("rename a node", lambda place: place.rename(name or place.made_up_name))

    def _beliefs(self) -> dict[str | None, str]:
        return {None: "fixed", **{name: name for name in self._document.scenario.beliefs}}

    def _draw_from(self, belief: str | None) -> list[Edit]:
        return self._editor.edits_aside(self._editor.place, partial(belief_edits.link, belief=belief))

    def _relink(self, text: str, make: MakeEdits) -> None:
        self._editor.change(text, make)
        self._editor.setFocus()

    def _link_offers(self) -> Iterator[tuple[str, Callable[[], object]]]:
        self._editor.catch_up()
        offers = self._page.links().offers if self._page else {}
        for key, text in offers.items():
            yield text, partial(self._editor.change, "link a node", partial(event_edits.link_to, other=key))

    def _add_test(self) -> None:
        AddTestDialog(self, self._document, self._editor).open()

    def _hides(self) -> bool:
        return any(node.hidden for node in self._editor.place.tree.nodes.values())

    def _make_belief(self) -> None:
        hid = self._hides()
        trials = self.trials.text()
        self._editor.change(
            "make a belief", lambda place: belief_edits.make_uncertain(place, typed_number(trials))
        )
        if self._hides() and not hid:
            self._document.refused.emit(TURNED_ROUND)

    def _go_by_route(self, row: int) -> None:
        path = self._editor.path_now(self._page.routes[row]) if self._page else None
        if path is not None:
            self._editor.go(path)

    def show_selection(self) -> None:
        place = self._editor.place
        node = place.node
        texts = texts_of(place)
        is_chance = node is not None and node.key == CHANCE
        self._branch_section.setVisible(bool(texts))
        self._chance_section.setVisible(is_chance)
        self._named.setVisible(node is not None)
        self._to_belief.setVisible(is_chance and node is not None and not node.belief)
        criteria = criteria_by_part(place)
        self.branch.refresh(p="chance" in texts, value=not criteria)
        self.payoffs.setVisible(bool(criteria))
        payoffs = [(criterion, texts.get(part)) for part, criterion in criteria.items()]
        self.payoffs.show_rows(["Criterion", "Payoff"], payoffs, [1])
        self._rest_note.setVisible(texts.get("chance") == "#")
        self.node.refresh()
        self.name.show_value("" if is_made_up(place.key) else place.key)
        if self._page and (self._page.place.name, self._page.place.key) != (place.name, place.key):
            self._show_computed(None)  # it is about another node

    def show_page(self, page: TreePage) -> None:
        self._show_computed(page)
        if page.routes:
            table = page.tables[ROUTES]
            paths = [route.path for route in page.routes]
            self.routes.show_rows(table.headings, table.rows)
            self.routes.show_current(paths.index(page.place.steps) if page.place.steps in paths else -1)

    def _show_computed(self, page: TreePage | None) -> None:
        self._page = page
        links = page.links() if page else Links()
        self.link_note.setText(links.text)
        self.link_note.setVisible(bool(links.text))
        self.unlink.setVisible(bool(links.text))
        self.link_again.setVisible(links.can_link_again)
        self.link_to.setVisible(bool(links.offers))
        self.routes.setVisible(bool(page and page.routes))

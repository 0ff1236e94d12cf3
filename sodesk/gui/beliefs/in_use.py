"""Observe the beliefs that a tree draws from, without leaving it."""

from collections.abc import Collection
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.pages.beliefs.sentences import summary
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.compile import beliefs_drawn


class BeliefsInUse(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.choice = Choice(
            "Belief to observe", lambda _: document.adjust(observed=self.choice.currentText())
        )
        self.open = button(
            "Open", lambda: document.select(f"beliefs.{self.choice.currentText()}"), "Go to this belief"
        )
        self.verdict = text_label(soft=True)
        self.observe = ObserveBar(document, 2, 256)
        self.heading = text_label("Observe", bold=True)
        self.setLayout(column(self.heading, row((self.choice, 1), self.open), self.observe, self.verdict))

    def show_tree(self, tree: str) -> None:
        trees = self._document.scenario.trees
        self.show_beliefs(beliefs_drawn(trees[tree]) if tree in trees else ())

    def show_beliefs(self, drawn: Collection[str | None]) -> None:
        scenario = self._document.scenario
        names = [name for name in scenario.beliefs if name in drawn]
        self.setVisible(bool(names))
        if names:
            self.choice.show_text(names, self._document.view.setting("observed", ""))
            name = self.choice.currentText()
            self.observe.show_belief(name)
            self.verdict.clear()
            with suppress(Fault):
                self.verdict.setText(summary(scenario, name))

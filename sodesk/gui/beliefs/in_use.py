"""Observe the beliefs that an item draws from, without leaving it."""

from collections.abc import Collection
from concurrent.futures import Future
from functools import partial

from PySide6.QtWidgets import QWidget

from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.beliefs.sentences import summary
from sodesk.pages.settings import Settings
from sodesk.pages.types import OBSTACLES
from sodesk.scenario.trees.compile import beliefs_drawn


class ObservedSettings(Settings):
    observed: str = ""
    """The belief whose buttons are shown."""


class BeliefsInUse(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._worker = Worker(self)
        self._name = ""
        self.choice = Choice(
            "Belief to observe", lambda _: document.adjust(observed=self.choice.currentText())
        )
        self.open = button(
            "Open", lambda: document.select(f"beliefs.{self.choice.currentText()}"), "Go to this belief"
        )
        self.verdict = text_label(soft=True)
        self.observe = ObserveBar(document, columns=2, pixels=256)
        self.heading = text_label("Add an observation", bold=True)
        self.setLayout(column(self.heading, row((self.choice, 1), self.open), self.observe, self.verdict))

    def show_tree(self, tree: str) -> None:
        trees = self._document.scenario.trees
        self.show_beliefs(beliefs_drawn(trees[tree]) if tree in trees else ())

    def show_beliefs(self, drawn: Collection[str | None]) -> None:
        scenario = self._document.scenario
        names = [name for name in scenario.beliefs if name in drawn]
        self.setVisible(bool(names))
        if not names:
            self._worker.cancel()
            return
        self.choice.show_text(names, ObservedSettings.saved(self._document.view.settings).observed)
        name = self.choice.currentText()
        self.observe.show_belief(name)
        if name != self._name:
            self._name = name
            self.verdict.clear()
        self._worker.request(partial(summary, scenario, name), self._show_summary)

    def _show_summary(self, outcome: Future[str]) -> None:
        try:
            self.verdict.setText(outcome.result())
        except OBSTACLES:  # the page says what is wrong
            self.verdict.clear()

"""The document behind a slide."""

from PySide6.QtCore import QObject

from sodesk.files.scenarios import Source
from sodesk.gui.workspace.document import Document
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState


class SlideDocument(Document):
    """It holds a copy that may be played with, or else it is live: it holds the scenario of `home`, and its edits are made there."""

    def __init__(self, parent: QObject, home: Document) -> None:
        super().__init__(parent)
        self.home = home
        self.is_live = False
        self._first_step = home.history.index()
        """Of `home`'s history. What was done before is out of sight, and so is not undone from here."""

    def look_at(self, scenario: Scenario, view: ViewState, is_live: bool) -> None:
        self.is_live = is_live
        self.open(Source(self.home.committed if is_live else scenario, view))

    def undo(self) -> None:
        if not self.is_live:
            self.history.undo()
        elif self.home.history.index() > self._first_step:
            self.home.history.undo()

    def redo(self) -> None:
        (self.home if self.is_live else self).history.redo()

    def follow(self) -> None:
        """Catch up with `home`. If the item has gone from there, what is left here is a copy."""
        scenario = self.home.committed
        self.is_live &= bool(scenario.section_of(self.view.selected))
        if self.is_live and scenario is not self.committed:
            self.show(scenario, self.view.selected)

    def _take_step(self, text: str, after: Scenario, address: str) -> None:
        if self.is_live:
            self.home.replace(text, after)
        else:
            super()._take_step(text, after, address)

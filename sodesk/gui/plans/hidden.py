"""The controls for what is hidden at a plan's start."""

from PySide6.QtWidgets import QWidget

from sodesk.files.labels import names_in, names_text
from sodesk.gui.plans.outcomes import Outcomes
from sodesk.gui.widgets.layout import column, row
from sodesk.gui.widgets.scale import WIDE
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.records import Derived, Records
from sodesk.pages.plans.describe import DescribeSettings
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.models import Hidden
from sodesk.scenario.plans import describing


class HiddenStart(QWidget):
    """The hidden draws, beside the outcomes of the selected one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.draws = Records(document, "Hidden at the start", {}, self._name, 5)
        self.draws.setToolTip(
            "Something that is already settled, but that you cannot see. Type a belief's name, or a new fact."
        )
        self.draws.chosen.connect(self._choose)
        self.outcomes = Outcomes(document, "It may be", {"Makes true": Derived(self._facts, self._set_facts)})
        layout = row((column(self.draws, None), 1), (column(self.outcomes, None), 3))
        layout.setSpacing(WIDE)
        self.setLayout(layout)

    @property
    def _all(self) -> tuple[Hidden, ...]:
        return self._document.scenario.plans[self._document.name].hidden

    @property
    def _index(self) -> int:
        return min(abs(DescribeSettings.saved(self._document.view.settings).hidden), len(self._all) - 1)

    def _outcome(self, index: int) -> str:
        return self._document.scenario.beliefs[self.outcomes.beliefs[0]].outcomes[index]

    def _facts(self, index: int) -> str:
        return names_text(self._all[self._index].outcomes.get(self._outcome(index), ()))

    def _set_facts(self, index: int, text: str) -> list[Edit]:
        given = {**self._all[self._index].outcomes, self._outcome(index): names_in(text)}
        path = (*self._document.path, "hidden", self._index, "outcomes")
        return [put(path, {outcome: facts for outcome, facts in given.items() if facts})]

    def _name(self, index: int, text: str) -> list[Edit]:
        document = self._document
        document.view = document.view.with_settings(hidden=index or None)
        return describing.name_hidden(document.scenario, document.name, index, text)

    def _choose(self, index: int) -> None:
        if index < len(self._all):
            self._document.adjust(hidden=index or None)

    def refresh(self) -> None:
        beliefs = self._document.scenario.beliefs
        self.draws.show_records([(each.belief or "", (), each) for each in self._all])
        belief = self._all[self._index].belief if self._all else None
        self.outcomes.setVisible(belief in beliefs)
        if belief and belief in beliefs:
            self.outcomes.beliefs = [belief]
            self.outcomes.show_records([(outcome, (), None) for outcome in beliefs[belief].outcomes])

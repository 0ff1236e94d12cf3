"""The controls for the candidates for what another agent believes."""

from PySide6.QtWidgets import QWidget

from sodesk import words
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.layout import column, holding
from sodesk.gui.widgets.numbers import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.records import Records
from sodesk.pages.plans.other_agent import OtherAgentSettings
from sodesk.scenario.action_types import beliefs_used
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Plan
from sodesk.scenario.plans import describing


class Candidates(QWidget):
    """Their labels, above the probabilities of the selected one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.labels = Records(document, "They may think that", {}, self._name, 5)
        self.labels.setToolTip(
            "Type each candidate, such as “the bridge is up”. Rows of one name are held together."
        )
        self.labels.chosen.connect(self._choose)
        self.form = Form(document, self._path)
        self.form.choice("About", "belief", self._beliefs, setter=self._set_belief)
        self.form.field(
            "Trials", "trials", "They are as sure as after so many trials, and go on learning", "certain"
        )
        self.form.field("Weight", "weight", "How likely this candidate is at first, beside the others")
        self.probabilities = Grid("Their probabilities", 4, wide_first=True)
        self.probabilities.edited.connect(self._set_probability)
        self._selected = holding(column(self.form, self.probabilities))
        self.setLayout(column(self.labels, self._selected))

    @property
    def _plan(self) -> Plan:
        return self._document.scenario.plans[self._document.name]

    @property
    def _index(self) -> int:
        wanted = OtherAgentSettings.saved(self._document.view.settings).candidate
        return min(abs(wanted), len(self._plan.thinks) - 1)

    def _path(self) -> Path:
        return (*self._document.path, "thinks", self._index)

    def _beliefs(self) -> dict[str | None, str]:
        used = [name for _, name in beliefs_used(self._plan) if name in self._document.scenario.beliefs]
        return {**dict(zip(used, used, strict=True)), None: "as you do"}

    def _set_belief(self, belief: str | None) -> list[Edit]:
        return describing.set_opinion_belief(self._document.scenario, self._path(), belief)

    def _set_probability(self, index: int, _: int, text: str) -> None:
        document = self._document
        document.edit(
            "change their probability",
            lambda: describing.set_opinion_probability(
                document.scenario, self._path(), index, typed_number(text or "0")
            ),
        )

    def _choose(self, index: int) -> None:
        if index < len(self._plan.thinks):
            self._document.adjust(candidate=index or None)

    def _name(self, index: int, text: str) -> list[Edit]:
        document = self._document
        path = (*document.path, "thinks")
        thinks = self._plan.thinks
        if not text:
            return [put(path, [*thinks[:index], *thinks[index + 1 :]] or None)]
        if index < len(thinks):
            return [put((*path, index, "label"), text)]
        document.view = document.view.with_settings(candidate=index or None)
        return describing.add_opinion(document.scenario, document.name, text)

    def refresh(self) -> None:
        thinks = self._plan.thinks
        beliefs = self._document.scenario.beliefs
        self.labels.show_records([(each.label, (), each) for each in thinks])
        self._selected.setVisible(bool(thinks))
        if not thinks:
            return
        opinion = thinks[self._index]
        self.labels.show_current(self._index)
        self.form.refresh(trials=opinion.belief)
        outcomes = beliefs[opinion.belief].outcomes if opinion.belief and opinion.belief in beliefs else ()
        given = [each if isinstance(each, str) else words.percent(each) for each in opinion.probabilities]
        self.probabilities.setVisible(bool(outcomes))
        rows = list(zip(outcomes, [*given, *[""] * len(outcomes)], strict=False))
        self.probabilities.show_rows(["Outcome", "To them"], rows, editable=[1])

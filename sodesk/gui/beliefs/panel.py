"""A belief's settings: its outcomes and their payoffs."""

from contextlib import suppress

import numpy as np

from sodesk import words
from sodesk.gui.beliefs.change import ChangeSection
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import button, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.beliefs.estimate import ESTIMATE
from sodesk.pages.beliefs.kind import KIND
from sodesk.pages.beliefs.predict import PREDICT
from sodesk.pages.beliefs.shared import GroupSettings
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.beliefs.compile import record_of
from sodesk.scenario.faults import Fault

_FEW_OBSERVATIONS = 1000
_PAGES_WITH_ROOM = (ESTIMATE, PREDICT)
"""On the others, the outcomes start folded, since the page's own controls matter more."""


def _share_text(count: float, total: float) -> str:
    """To a hundredth of a point, or a tenth where the observations are too few for that to mean anything."""
    if not total:
        return ""
    interval = np.array([0, 0.005 if total > _FEW_OBSERVATIONS else 0.05])
    return words.rate(count / total, interval)


class BeliefPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.outcomes = Grid("Outcomes", 6, wide_first=True)
        self.outcomes.edited.connect(self._rename_outcome)
        self.add = button("Add outcome", self._add)
        self.remove = button("Remove", self._remove, "Remove the selected outcome")
        self.payoffs = Grid("Payoffs", 6)
        self.payoffs.edited.connect(self._set_payoff)
        self._outcomes_section = Section("Outcomes", self.outcomes, row(self.add, self.remove))
        self._page: object = None
        self._change: object = None
        advice = text_label("Give each outcome an amount, to see the expected payoff of a trial.", soft=True)
        self.change = ChangeSection(self.document)
        payoffs = Section("Payoffs", advice, self.payoffs)
        self.lay_out(self._outcomes_section, workspace.controls, payoffs, self.change)

    def refresh(self) -> None:
        super().refresh()
        document = self.document
        belief = document.scenario.beliefs[document.name]
        page = KIND.left_on(document.view.settings)
        if page is not self._page:
            self._page = page
            self._outcomes_section.set_open(page in _PAGES_WITH_ROOM)
        if belief.change != self._change:
            self._change = belief.change
            self.change.set_open(belief.change is not None or self.change.header.isChecked())
        self.change.form.refresh()
        blanks = [""] * len(belief.outcomes)
        seen = [("", "")] * len(belief.outcomes)
        with suppress(Fault):
            counts = record_of(document.name, belief).counts
            total = float(counts.sum())
            seen = [(f"{count:,.0f}", _share_text(count, total)) for count in counts.tolist()]
        rows = [(outcome, *texts) for outcome, texts in zip(belief.outcomes, seen, strict=True)]
        self.outcomes.show_rows(["Outcome", "Seen", "Share"], rows, editable=[0], coloured=True)
        payoffs = list(zip(belief.outcomes, [*(belief.values or ()), *blanks], strict=False))
        self.payoffs.show_rows(["Outcome", "Payoff"], payoffs, editable=[1], coloured=True)

    def _set_payoff(self, index: int, column: int, text: str) -> None:
        document = self.document
        if text:
            document.edit(
                "set a payoff",
                lambda: belief_edits.set_value(document.scenario, document.name, index, typed_number(text)),
            )
        else:
            document.edit("clear a payoff", belief_edits.clear_value(document.scenario, document.name, index))

    def _rename_outcome(self, index: int, column: int, new: str) -> None:
        """It stays in its group."""
        document = self.document
        outcomes = document.scenario.beliefs[document.name].outcomes
        groups = GroupSettings.saved(document.view.settings).groups
        if outcomes[index] in groups and new not in outcomes:
            document.adjust(groups={**groups, new: groups[outcomes[index]]})
        document.edit(
            "rename an outcome",
            lambda: belief_edits.rename_outcome(document.scenario, document.name, index, new),
        )

    def _add(self) -> None:
        document = self.document
        document.edit("add an outcome", lambda: belief_edits.add_outcome(document.scenario, document.name))

    def _remove(self) -> None:
        """The selected outcome, or else the last."""
        document = self.document
        index = self.outcomes.currentRow()
        if index < 0:
            index = self.outcomes.rowCount() - 1
        if index >= 0:
            document.edit(
                "remove an outcome",
                lambda: belief_edits.remove_outcome(document.scenario, document.name, index),
            )

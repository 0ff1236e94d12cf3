"""A belief's settings: its outcomes and their values."""

from contextlib import suppress

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import button, column, holding, row
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.beliefs.kind import KIND
from sodesk.pages.beliefs.prior import PRIOR
from sodesk.pages.beliefs.shared import GroupSettings
from sodesk.pages.beliefs.timeline import TIMELINE
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.faults import Fault


class BeliefPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.outcomes = Grid("Outcomes", 6)
        self.outcomes.edited.connect(self._edit)
        self.add = button("Add outcome", self._add)
        self.remove = button("Remove", self._remove, "Remove the selected outcome")
        self._own = holding(column(self.outcomes, row(self.add, self.remove)))
        self.lay_out(self._own)

    def refresh(self) -> None:
        super().refresh()
        document = self.document
        belief = document.scenario.beliefs[document.name]
        needs_the_room = KIND.left_on(document.view.settings) in (PRIOR, TIMELINE)
        self._own.setVisible(not needs_the_room)
        blanks = [""] * len(belief.outcomes)
        counts = blanks
        with suppress(Fault):
            counts = [f"{count:,.0f}" for count in compile_belief(document.scenario, document.name).counts]
        values = [*(belief.values or ()), *blanks]
        rows = list(zip(belief.outcomes, counts, values, strict=False))
        self.outcomes.show_rows(["Outcome", "Seen", "Value"], rows, editable=[0, 2], coloured=True)

    def _edit(self, index: int, column: int, text: str) -> None:
        document = self.document
        if column == 0:
            self._rename_outcome(index, text)
        elif text:
            document.edit(
                "set a value",
                belief_edits.set_value(document.scenario, document.name, index, typed_number(text)),
            )
        else:
            document.edit("clear a value", belief_edits.clear_value(document.scenario, document.name, index))

    def _rename_outcome(self, index: int, new: str) -> None:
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

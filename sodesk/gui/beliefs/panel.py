"""A belief's settings: its outcomes and their values."""

from contextlib import suppress

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import button, column, holding, row
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import put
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
        scenario, name = self.document.scenario, self.document.name
        belief = scenario.beliefs[name]
        self._own.setVisible(
            self.document.view.setting("page", "") not in ("Prior", "Timeline")
        )  # they need the room
        blanks = [""] * len(belief.outcomes)
        counts = blanks
        with suppress(Fault):
            counts = [f"{count:,.0f}" for count in compile_belief(scenario, name).counts]
        rows = list(zip(belief.outcomes, counts, [*(belief.values or ()), *blanks], strict=False))
        self.outcomes.show_rows(["Outcome", "Seen", "Value"], rows, [0, 2], coloured=True)

    def _edit(self, index: int, column: int, text: str) -> None:
        document, name = self.document, self.document.name
        belief, path = document.scenario.beliefs[name], ("beliefs", name, "values")
        if column == 0:
            groups: dict[str, object] = document.view.setting("groups", {})
            if belief.outcomes[index] in groups and text not in belief.outcomes:
                document.adjust(groups={**groups, text: groups[belief.outcomes[index]]})
            document.edit(
                "rename an outcome", lambda: belief_edits.rename_outcome(document.scenario, name, index, text)
            )
        elif text:
            document.edit(
                "set a value",
                belief_edits.set_number(
                    path, belief.values, len(belief.outcomes), index, typed_number(text), 0
                ),
            )
        else:
            others = any(value for i, value in enumerate(belief.values or ()) if i != index)
            document.edit("clear a value", [put((*path, index), 0) if others else put(path, None)])

    def _add(self) -> None:
        document = self.document
        document.edit("add an outcome", lambda: belief_edits.add_outcome(document.scenario, document.name))

    def _remove(self) -> None:
        document, index = self.document, self.outcomes.currentRow()
        index = index if index >= 0 else self.outcomes.rowCount() - 1
        if index >= 0:
            document.edit(
                "remove an outcome",
                lambda: belief_edits.remove_outcome(document.scenario, document.name, index),
            )

"""The scenario's title and variables."""

from sodesk.analysis import words
from sodesk.gui.widgets import Field, Grid, column, row, typed_number
from sodesk.gui.workspace import Panel, Workspace
from sodesk.scenario.edits import put
from sodesk.scenario.expressions import variables_of
from sodesk.scenario.faults import Fault


class OverviewPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.title = Field(
            "Title", lambda text: document.edit("change the title", [put(("title",), text or None)])
        )
        self.variables = Grid("Variables", 20)
        self.variables.edited.connect(self._set)
        layout = column(row("Title", self.title), self.variables, None)
        layout.setContentsMargins(10, 10, 10, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        scenario = self.document.scenario
        self.title.show_value(scenario.title)
        rows = [(name, given, self._value(name)) for name, given in scenario.variables.items()]
        self.variables.show_rows(["Variable", "Formula", "Value"], rows, [1])
        self.variables.setVisible(bool(rows))

    def _value(self, name: str) -> str:
        try:
            return words.number(variables_of(self.document.scenario.variables)[name])
        except Fault:
            return "⚠"

    def _set(self, index: int, column: int, text: str) -> None:
        name = list(self.document.scenario.variables)[index]
        self.document.edit(f"set {name}", [put(("variables", name), typed_number(text))])

"""The scenario's title and variables."""

from sodesk.gui.variables import VariablesGrid
from sodesk.gui.widgets import Field, column, row
from sodesk.gui.workspace import Panel, Workspace
from sodesk.scenario.edits import put


class OverviewPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.title = Field(
            "Title", lambda text: document.edit("change the title", [put(("title",), text or None)])
        )
        self.variables = VariablesGrid(document, 20)
        layout = column(row("Title", self.title), self.variables, None)
        layout.setContentsMargins(10, 10, 10, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.title.show_value(self.document.scenario.title)
        self.variables.refresh()

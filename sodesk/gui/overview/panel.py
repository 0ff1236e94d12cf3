"""The scenario's title and variables."""

from sodesk.gui.widgets.inputs import Field, Paragraph
from sodesk.gui.widgets.layout import column, row
from sodesk.gui.workspace.variables import VariablesGrid
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.edits import put


class OverviewPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.title = Field(
            "Title", lambda text: document.edit("change the title", [put(("title",), text or None)])
        )
        self.variables = VariablesGrid(document, 20)
        self.notes = Paragraph(
            "Notes, in Markdown",
            lambda text: document.edit("change the notes", [put(("notes",), text or None)]),
        )
        layout = column(row("Title", self.title), self.notes, self.variables, None)
        layout.setContentsMargins(10, 10, 10, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.title.show_value(self.document.scenario.title)
        self.notes.show_text(self.document.scenario.notes)
        self.variables.refresh()

"""The scenario's title, notes and variables."""

from sodesk.drawing.fonts import font
from sodesk.gui.widgets.inputs import Field, Paragraph
from sodesk.gui.widgets.layout import column, text_label
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, TIGHT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.variables import VariablesGrid
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.edits import put

_ABOUT_VARIABLES = "Name a number here, and type that name in any field."


class OverviewPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.title = Field(
            "Title",
            lambda text: document.edit("change the title", [put(("title",), text or None)]),
            "Add a title",
        )
        self.title.setObjectName("title")
        self.title.setFont(font(LARGE_TEXT, bold=True))
        self.variables = VariablesGrid(document, 20)
        self.notes = Paragraph(
            "Notes, in Markdown",
            lambda text: document.edit("change the notes", [put(("notes",), text or None)]),
        )
        layout = column(
            self.title,
            Section("Notes", self.notes, is_open=True),
            Section(
                "Variables",
                text_label(_ABOUT_VARIABLES, soft=True),
                self.variables,
                self.variables.in_full,
                is_open=True,
            ),
            None,
        )
        layout.setContentsMargins(GAP + TIGHT, GAP, GAP + TIGHT, GAP)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.title.show_value(self.document.scenario.title)
        self.notes.show_text(self.document.scenario.notes)
        self.variables.refresh()

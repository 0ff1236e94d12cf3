"""The scenario's own page: its notes, its faults, and what to do if it is empty."""

from PySide6.QtGui import QPalette

from sodesk.drawing.qt.fonts import font
from sodesk.gui.beliefs.create import NewBeliefDialog
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.jobs import Worker
from sodesk.gui.workspace.workspace import Workspace
from sodesk.scenario.check import faults

_ADVICE = (
    "Begin with a belief: something uncertain that has a few possible outcomes, such as a coin or a die."
)


class OverviewWorkspace(Workspace):
    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.faults = text_label(pixels=14)
        self.faults.setForegroundRole(QPalette.ColorRole.BrightText)
        self.advice, self.notes = text_label(pixels=15), Notes()
        self.notes.setFont(font(15))
        self.new_belief = button("New belief…", lambda: NewBeliefDialog(self, document).open())
        self.body.setLayout(column(self.faults, self.advice, row(self.new_belief, None), (self.notes, 1)))

    def draw(self, glide: bool) -> None:
        scenario = self.document.scenario
        found = list(dict.fromkeys(f"⚠ {fault}" for fault in faults(scenario)))
        self.verdict.setText(scenario.title or "Untitled scenario")
        self.faults.setText("\n".join(found[:12]))
        self.faults.setVisible(bool(found))
        self.advice.setText(
            "Pick something on the left, or add to it." if scenario.beliefs or scenario.trees else _ADVICE
        )
        self.notes.show_markdown(scenario.notes)

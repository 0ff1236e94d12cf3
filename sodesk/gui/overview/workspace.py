"""The scenario's own page: its notes, its faults, and what to do if it is empty."""

from PySide6.QtGui import QPalette

from sodesk.drawing.fonts import font
from sodesk.gui.beliefs.create import NewBeliefDialog
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Workspace
from sodesk.scenario.check import faults
from sodesk.scenario.faults import Fault

_MOST_FAULTS = 12
_ADVICE = (
    "Begin with a belief: something uncertain that has a few possible outcomes, such as a coin or a die."
)


class OverviewWorkspace(Workspace):
    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.faults = text_label(pixels=14)
        self.faults.setForegroundRole(QPalette.ColorRole.BrightText)
        self.advice = text_label(pixels=15)
        self.notes = Notes()
        self.notes.setFont(font(15))
        self.new_belief = button("New belief…", lambda: NewBeliefDialog(self, document).open())
        self.body.setLayout(column(self.faults, self.advice, row(self.new_belief, None), (self.notes, 1)))

    def draw(self, glide: bool) -> None:
        scenario = self.document.scenario
        self.verdict.setText(scenario.title or "Untitled scenario")
        self.advice.setText(
            "Pick something on the left, or add to it." if scenario.beliefs or scenario.trees else _ADVICE
        )
        self.notes.show_markdown(scenario.notes)
        self._show_faults([])
        self.later(lambda: list(faults(scenario)), self._show_faults)

    def _show_faults(self, found: list[Fault]) -> None:
        lines = list(dict.fromkeys(f"⚠ {fault}" for fault in found))
        self.faults.setText("\n".join(lines[:_MOST_FAULTS]))
        self.faults.setVisible(bool(lines))

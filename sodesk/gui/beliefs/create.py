"""Ask for a new belief's name and outcomes."""

from PySide6.QtWidgets import QLineEdit, QWidget

from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import row
from sodesk.gui.workspace.document import Document
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import free_name

_PRESETS = {
    "A coin": ("coin", "heads, tails"),
    "A success rate": ("rate", "success, failure"),
    "Three outcomes": ("match", "win, draw, lose"),
    "A die": ("die", "1, 2, 3, 4, 5, 6"),
}


class NewBeliefDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "New belief")
        self._document = document
        self.name = QLineEdit()
        self.outcomes = QLineEdit()
        self.preset = Choice("Start from", self._fill)
        self.preset.show_options(list(_PRESETS), 0)
        self._fill(0)
        self.lay_out(
            row("Start from", (self.preset, 1)),
            row("Name", self.name),
            "Every possible outcome, separated by commas",
            self.outcomes,
        )
        self.name.selectAll()
        self.name.setFocus()

    def _fill(self, preset: int) -> None:
        name, outcomes = list(_PRESETS.values())[preset]
        self.name.setText(free_name(name, self._document.scenario.beliefs))
        self.outcomes.setText(outcomes)

    def finish(self) -> None:
        name = self.name.text().strip()
        outcomes = [text.strip() for text in self.outcomes.text().split(",") if text.strip()]
        edits = belief_edits.create(self._document.scenario, name, outcomes)
        self._document.edit(f"add {name}", edits, f"beliefs.{name}")

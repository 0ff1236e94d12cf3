"""Ask for a new group's name and members."""

from PySide6.QtWidgets import QLineEdit, QWidget

from sodesk.core import limits
from sodesk.files.labels import names_in
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, Count, Ticks
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import free_name
from sodesk.scenario.groups import edits as group_edits
from sodesk.scenario.trees.rivals import rivals_of
from sodesk.scenario.uses import newest

_SOURCES = ("beliefs that are here", "new beliefs, to fill in")
_USUAL_SIZE = 8
_ADVICE = "To make a group from a table with a row for each member, choose Add > Data from a File."


def _first_ticked(document: Document) -> list[str]:
    """The beliefs that are like the one on show, or else like the newest, and that are in no group yet."""
    scenario = document.scenario
    model = document.name if document.section == "beliefs" else newest(scenario, "beliefs")
    grouped = {member for group in scenario.groups.values() for member in group.members}
    return [] if model is None else [name for name in rivals_of(scenario, model) if name not in grouped]


class NewGroupDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "New group")
        self._document = document
        self._beliefs = list(document.scenario.beliefs)
        self.name = QLineEdit(free_name("group", document.scenario.groups))
        self.source = Choice("Made of", self._show_source)
        self.members = Ticks("Members", self._tick)
        ticked = set(_first_ticked(document))
        self._tick([i for i, name in enumerate(self._beliefs) if name in ticked])
        self.size_of = Count("How many", 1, limits.GROUPS, lambda count: self.size_of.show_value(count))
        self.size_of.show_value(_USUAL_SIZE)
        self.stem = QLineEdit("student")
        self.outcomes = QLineEdit("heads, tails")
        self._new = holding(
            column(
                row("How many", (self.size_of, 1)),
                row("Each is a", self.stem),
                "Every possible outcome, separated by commas",
                self.outcomes,
            )
        )
        self.lay_out(
            row("Name", self.name),
            row("Made of", (self.source, 1)),
            self.members,
            self._new,
            None,
            text_label(_ADVICE, soft=True),
        )
        self.source.show_options(_SOURCES, 0 if len(ticked) > 1 else 1)
        self._show_source(self.source.currentIndex())
        self.name.selectAll()
        self.name.setFocus()

    def _tick(self, chosen: list[int]) -> None:
        self.members.show_ticks(self._beliefs, set(chosen))

    def _show_source(self, index: int) -> None:
        self.members.setVisible(index == 0 and bool(self._beliefs))
        self._new.setVisible(index == 1)

    def finish(self) -> None:
        scenario = self._document.scenario
        name = self.name.text().strip()
        if self.source.currentIndex() == 0:
            edits = group_edits.create(scenario, name, [self._beliefs[i] for i in self.members.chosen])
        else:
            self.size_of.field.interpretText()  # it may still be being typed
            stem = self.stem.text().strip()
            blank = {f"{stem} {i + 1}".strip(): () for i in range(self.size_of.field.value())}
            edits = group_edits.create_from_data(scenario, name, names_in(self.outcomes.text()), blank)
        self._document.edit(f"add {name}", edits, f"groups.{name}")

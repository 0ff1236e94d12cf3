"""The controls of a prior's constraints: a line to type one in, their list, and their handles."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLineEdit

from sodesk.drawing.triangle import shares_at
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.layout import button, column, holding, row
from sodesk.gui.widgets.numbers import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.scenario.beliefs.constraint_edits import ConstraintEditor
from sodesk.scenario.beliefs.constraints.reading import examples
from sodesk.scenario.beliefs.constraints.sentences import sentence_of
from sodesk.scenario.beliefs.prior_edits import ComponentEditor


class ConstraintControls:
    """`component` gives the component that is being edited, as it was before any drag that is under way."""

    def __init__(self, document: Document, component: Callable[[], ComponentEditor]) -> None:
        self._document = document
        self._component = component
        self.typed = QLineEdit()
        self.typed.setAccessibleName("A constraint, in words")
        self.typed.returnPressed.connect(self._add)
        self.add = button(
            "Add constraint",
            self._add,
            "Assume nothing more than this: the prior becomes the one of greatest entropy that meets its constraints",
        )
        self.sentence = holding(row("Or say what you know:", (self.typed, 1), self.add))
        self.grid = Grid("Constraints", 8, wide_first=True)
        self.grid.edited.connect(self._rewrite)
        self.remove = button(
            "Remove constraint", self._remove, "Remove the selected constraint, or else the last"
        )
        self.listing = holding(column(self.grid, row(self.remove, None)))

    @property
    def _editor(self) -> ConstraintEditor:
        return ConstraintEditor(self._component())

    def show(self, component: ComponentEditor) -> None:
        belief = component.belief
        constraints = component.model.constraints or ()
        self.sentence.setVisible(component.can_be_constrained)
        if component.can_be_constrained:
            self.typed.setPlaceholderText("   or   ".join(examples(belief)))
        self.listing.setVisible(bool(constraints))
        self.grid.show_rows(
            ["Constraint"], [[sentence_of(each, belief)] for each in constraints], editable=[0]
        )

    def _add(self) -> None:
        editor = self._editor
        text = self.typed.text()
        if self._document.edit(
            "add a constraint", lambda: editor.say(len(editor.constraints), text, typed_number)
        ):
            self.typed.clear()

    def _rewrite(self, index: int, column: int, text: str) -> None:
        """An empty text removes it."""
        editor = self._editor
        self._document.edit(
            "change a constraint",
            lambda: editor.say(index, text, typed_number) if text else editor.remove(index),
        )

    def _remove(self) -> None:
        editor = self._editor
        chosen = self.grid.currentRow()
        self._document.edit("remove a constraint", editor.remove(chosen % len(editor.constraints)))

    def drag(self, key: str, x: float, y: float) -> None:
        """For the keys of `constraint_marks`."""
        what, which, level = key.split()
        index = int(which)
        editor = self._editor
        size = len(editor.component.belief.outcomes)
        if size == 3:
            through = shares_at(x, y)
        else:
            own = index if what == "new" else 0
            if what == "level" and size > 3:
                own = editor.numbers[index].coefficients.index(1)
            through = np.where(np.arange(size) == own, x, (1 - x) / (size - 1))
        edits = (
            editor.bound(index, level, through[index])
            if what == "new"
            else editor.move(index, level, through)
        )
        self._document.preview(edits)

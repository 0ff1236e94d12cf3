"""A utility's settings: its kind, its curves and its thresholds."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sodesk.gui.utilities.workspace import shown_range
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.utilities import edits as utility_edits
from sodesk.scenario.utilities.edits import KINDS, SHAPES, SURFACES, Editor


def _editor(document: Document) -> Editor:
    return Editor(document.scenario, document.name, shown_range(document))


class CurveEditor(QWidget):
    def __init__(self, document: Document, surface: str) -> None:
        super().__init__()
        self._document, self._surface = document, surface
        self.shape = Choice(
            f"Shape of the {surface}", lambda i: self._edit(lambda e: e.reshape(surface, SHAPES[i]))
        )
        self.formula = Field("Formula in x", lambda text: self._put(typed_number(text) if text else "x"))
        self.tolerance = Field(
            "Risk tolerance", lambda text: self._edit(lambda e: e.set_tolerance(surface, typed_number(text)))
        )
        self.tolerance.setToolTip(
            "You would just accept a toss-up between winning this and losing half of it"
        )
        self.points = Grid("Points", 5)
        self.points.edited.connect(lambda i, j, text: self._put(typed_number(text), i, j))
        self.add = button("Add point", lambda: self._edit(lambda e: e.add_point(surface)))
        self.remove = button(
            "Remove", lambda: self._put(None, min(self.points.currentRow(), self.points.rowCount() - 1))
        )
        self._pointed = holding(column(self.points, row(self.add, self.remove)))
        self._tolerant = holding(row("Risk tolerance", self.tolerance))
        heading = row(text_label(surface.title(), bold=True), (self.shape, 1))
        self.setLayout(column(heading, self.formula, self._tolerant, self._pointed))

    def _edit(self, make: Callable[[Editor], list[Edit]]) -> None:
        self._document.edit("change the curve", lambda: make(_editor(self._document)))

    def _put(self, value: object, *steps: int) -> None:
        self._edit(lambda _: [put((*self._document.path, self._surface, *steps), value)])

    def refresh(self) -> None:
        curve = getattr(self._document.scenario.utilities[self._document.name], self._surface)
        shape = utility_edits.shape_of(curve)
        self.shape.show_text(SHAPES, shape)
        self._pointed.setVisible(isinstance(curve, tuple))
        self.formula.setVisible(not isinstance(curve, tuple))
        self._tolerant.setVisible(shape == utility_edits.EXPONENTIAL)
        if isinstance(curve, tuple):
            self.points.show_rows(["Position", "Utility"], curve, [0, 1])
            self.remove.setEnabled(len(curve) > 2)
        else:
            self.formula.show_value(curve)
            self.tolerance.show_value(utility_edits.tolerance_of(curve))


class UtilityPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.kind = Choice(
            "Kind", lambda i: document.edit("change the kind", lambda: _editor(document).become(KINDS[i]))
        )
        self.curves = {surface: CurveEditor(document, surface) for surface in SURFACES}
        self.form = form = Form(document)
        form.field("Fall at", "fall_at")
        form.field("Recover at", "recover_at", hint="never")
        sides = {"below": "by going too low", "above": "by going too high"}
        form.choice("You fall", "falls", sides, setter=lambda side: _editor(document).set_side(side))
        form.choice("Position is", "follows", {"total": "the total so far", "last": "the latest value"})
        form.toggle("Falling ends it (ruin)", "halts")
        self.lay_out(self.kind, *self.curves.values(), form)

    def refresh(self) -> None:
        super().refresh()
        model = self.document.scenario.utilities[self.document.name]
        folds = model.curve is None
        self.kind.show_text(KINDS, utility_edits.kind_of(model))
        for surface, editor in self.curves.items():
            editor.setVisible(folds == (surface != "curve"))
            editor.refresh()
        self.form.refresh(fall_at=folds, recover_at=folds, falls=folds, halts=folds)

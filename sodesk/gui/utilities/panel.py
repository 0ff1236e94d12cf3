"""A utility's settings: its kind, its curves and its thresholds."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel, QWidget

from sodesk.gui.utilities.curve import range_on_show
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.results.utilities.utility import lowest_end
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.utilities import edits as utility_edits
from sodesk.scenario.utilities.edits import KINDS, SURFACES, Editor
from sodesk.scenario.utilities.shapes import EXPONENTIAL, SHAPES, shape_of, tolerance_of


def _editor(workspace: Workspace) -> Editor:
    document = workspace.document
    return Editor(
        document.scenario,
        document.name,
        range_on_show(workspace),
        lowest_end(document.scenario, document.name),
    )


class CurveEditor(QWidget):
    def __init__(self, workspace: Workspace, surface: str) -> None:
        super().__init__()
        self._workspace = workspace
        self._document = workspace.document
        self._surface = surface
        self.shape = Choice(
            f"Shape of the curve: {surface}",
            lambda i: self._edit(lambda editor: editor.reshape(surface, SHAPES[i])),
        )
        self.formula = Field("Formula in x", lambda text: self._put(typed_number(text) if text else "x"))
        self.formula.setToolTip("The utility of a total x")
        self.tolerance = Field(
            "Risk tolerance",
            lambda text: self._edit(lambda editor: editor.set_tolerance(surface, typed_number(text))),
        )
        self.tolerance.setToolTip(
            "You would just accept a coin toss between winning this and losing half of it"
        )
        self.points = Grid("Points", 5)
        self.points.edited.connect(lambda i, j, text: self._put(typed_number(text), i, j))
        self.add = button("Add a point", lambda: self._edit(lambda editor: editor.add_point(surface)))
        self.remove = button(
            "Remove", lambda: self._put(None, min(self.points.currentRow(), self.points.rowCount() - 1))
        )
        self._points_box = holding(column(self.points, row(self.add, self.remove)))
        self._tolerance_box = holding(row("Risk tolerance", self.tolerance))
        self._formula_box = holding(row("u(x) =", self.formula))
        self._caption = QLabel()
        heading = row(self._caption, (self.shape, 1))
        self.setLayout(column(heading, self._tolerance_box, self._formula_box, self._points_box))

    def _edit(self, make: Callable[[Editor], list[Edit]]) -> None:
        self._document.edit("change the curve", lambda: make(_editor(self._workspace)))

    def _put(self, value: object, *steps: int) -> None:
        self._edit(lambda _: [put((*self._document.path, self._surface, *steps), value)])

    def refresh(self) -> None:
        model = self._document.scenario.utilities[self._document.name]
        captions = {
            "curve": "Shape",
            "upper": "Normally",
            "lower": "In ruin" if model.halts else "In catastrophe",
        }
        self._caption.setText(captions[self._surface])
        curve = getattr(model, self._surface)
        shape = shape_of(curve)
        self.shape.show_text(SHAPES, shape)
        self._points_box.setVisible(isinstance(curve, tuple))
        self._formula_box.setVisible(not isinstance(curve, tuple))
        self._tolerance_box.setVisible(shape == EXPONENTIAL)
        if isinstance(curve, tuple):
            self.points.show_rows(["Total", "Utility"], curve, [0, 1])
            self.remove.setEnabled(len(curve) > 2)
        else:
            self.formula.show_value(curve)
            tolerance = tolerance_of(curve)
            self.tolerance.show_value(int(tolerance) if tolerance.isdecimal() else tolerance)


class UtilityPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.kind = Choice(
            "Kind", lambda i: document.edit("change the kind", lambda: _editor(workspace).become(KINDS[i]))
        )
        self.curves = {surface: CurveEditor(workspace, surface) for surface in SURFACES}
        form = Form(document)
        self.form = form
        form.field("Strikes at", "fall_at", "The total at which ruin or the catastrophe strikes")
        form.field("Recovery at", "recover_at", "The total that undoes the catastrophe", "never")
        self.cusp = Form(document, lambda: (*document.path, "cusp"))
        self.cusp.field("Split", "split", "Above 0 the curve folds over itself, and the more so the wider")
        self.cusp.field("Centre", "centre", "The total at the middle of the fold")
        self.cusp.field("Width", "width", "At a split of 3, each threshold is two widths from the centre")
        self.cusp.field("Height", "height", "At a split of 3, a fall costs three times this much utility")
        self.rules = Form(document)
        sides = {"below": "too low", "above": "too high"}
        self.rules.choice(
            "Strikes when", "falls", sides, setter=lambda side: _editor(workspace).set_side(side)
        )
        self.rules.choice(
            "What counts", "follows", {"total": "the total so far", "last": "the latest payoff"}
        )
        self.rules.toggle("A fall ends play", "halts")
        self.lay_out(
            Section("Kind", self.kind, form, is_open=True),
            Section("What a total is worth", *self.curves.values(), self.cusp, is_open=True),
            Section("More rules", self.rules),
        )

    def refresh(self) -> None:
        super().refresh()
        model = self.document.scenario.utilities[self.document.name]
        is_cusp = model.cusp is not None
        is_catastrophe = model.curve is None and not is_cusp
        self.kind.show_text(KINDS, utility_edits.kind_of(model))
        for surface, editor in self.curves.items():
            editor.setVisible(not is_cusp and is_catastrophe == (surface != "curve"))
            editor.refresh()
        self.form.refresh(fall_at=is_catastrophe, recover_at=is_catastrophe and model.recover_at is not None)
        self.cusp.setVisible(is_cusp)
        self.cusp.refresh()
        self.rules.refresh(falls=is_catastrophe or is_cusp, halts=is_cusp)

"""The page of the calculus: unions, negations, refinements, and two expectations together."""

from collections.abc import Callable
from functools import partial

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.inputs import Choice, Field, Ticks, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.pictures.calculus import derived_scene, first_range
from sodesk.results.beliefs import calculus
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.results.beliefs.calculus import OPERATIONS, Derived, Operand
from sodesk.results.figures import NoFigure
from sodesk.scenario.edits import dragged_to

EVENT, REFINED, EXPECTATION, TWO = MODES = (
    "An event",
    "An event, then another",
    "The expectation",
    "Two expectations",
)


class CalculusPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        ask = self._ask
        self.canvas = Canvas("The derived distribution")
        self.canvas.dragged.connect(self._drag)
        self.formulas = text_label(pixels=13)
        self.formulas.setMinimumHeight(76)
        self.formulas.setFrameShape(self.formulas.Shape.StyledPanel)
        self.formulas.setMargin(6)
        self.setLayout(column((self.canvas, 1), self.formulas))
        self._range = [0.0, 1.0]

        self.mode = Choice("The curve of", lambda i: ask(mode=MODES[i]))
        self.ticks = Ticks("Outcomes in the event", lambda chosen: ask(chosen=chosen))
        self.negated = Toggle("Not these", lambda on: ask(negated=on or None))
        self.other = Choice("The other belief", lambda _: ask(other=self.other.currentText()))
        self.outcome = Choice("Its outcome", lambda i: ask(then=i))
        self.ours = Choice("What of this belief", lambda _: ask(x=self.ours.currentText(), y=None))
        self.theirs = Choice("What of the other", lambda _: ask(y=self.theirs.currentText()))
        self.operation = Choice("Operation", lambda i: ask(operation=OPERATIONS[i]))
        self.heuristic = Toggle(
            "Lay eq. 10's heuristic over it", lambda on: self.document.adjust(heuristic=on or None)
        )
        self.low, self.high = (
            Field(name, partial(self._type, end)) for end, name in enumerate(("From", "To"))
        )
        self._parts = {
            self.ticks: (EVENT, REFINED),
            self.negated: (EVENT, REFINED),
            holding(row("Compare its", (self.ours, 1))): (TWO,),
            holding(row("With", (self.other, 1))): (REFINED, TWO),
            holding(row("Then", (self.outcome, 1))): (REFINED,),
            holding(row("And that one's", (self.theirs, 1))): (TWO,),
            holding(row("Show the", (self.operation, 1))): (TWO,),
            self.heuristic: (EXPECTATION,),
        }
        self.controls.setLayout(
            column(row("Curve of", (self.mode, 1)), *self._parts, row("Range", self.low, "to", self.high))
        )

    def _ask(self, **settings: object) -> None:
        """Another question starts with a range of its own."""
        self.document.adjust(True, range=None, **settings)

    def _move(self, end: int, to: float, glide: bool) -> None:
        ends = list(self._range)
        ends[end] = to
        self.document.adjust(glide, range=sorted(ends))

    def _type(self, end: int, text: str) -> None:
        if (number := self.document.number(text)) is not None:
            self._move(end, number, True)

    def _drag(self, key: str, x: float, y: float) -> None:
        if scene := self.canvas.scene:
            end, axis = int(key == "high"), scene.x
            low, high = (self._range[0], axis.high) if end else (axis.low, self._range[1])
            self._move(end, dragged_to(x, low, high, (axis.high - axis.low) / 2), False)

    def show_controls(self) -> None:
        view, beliefs, name = self.document.view, self.document.scenario.beliefs, self.document.name
        self.mode.show_text(MODES, view.setting("mode", ""))
        for part, modes in self._parts.items():
            part.setVisible(self.mode.currentText() in modes)
        self.ticks.show_ticks(beliefs[name].outcomes, view.setting("chosen", [0]))
        self.negated.setChecked(view.setting("negated", False))
        self.heuristic.setChecked(view.setting("heuristic", False))
        self.operation.show_text(OPERATIONS, view.setting("operation", ""))
        self.other.show_text([other for other in beliefs if other != name], view.setting("other", ""))
        outcomes = beliefs[self.other.currentText()].outcomes if self.other.count() else ()
        self.outcome.show_options(outcomes, min(abs(view.setting("then", 0)), len(outcomes) - 1))

    def _question(self) -> Callable[[], Derived]:
        scenario, name, mode = self.document.scenario, self.document.name, self.mode.currentText()
        analysis, event = analyse_belief(scenario, name), (tuple(self.ticks.chosen), self.negated.isChecked())
        if mode == EVENT:
            return partial(calculus.event, analysis, *event)
        if mode == EXPECTATION:
            return partial(calculus.expectation, analysis, self.heuristic.isChecked())
        if not self.other.count():
            raise NoFigure("this needs a second belief; make one with New belief")
        other = analyse_belief(scenario, self.other.currentText())
        if mode == REFINED:
            return partial(calculus.refinement, analysis, *event, other, self.outcome.currentIndex())
        ours = calculus.quantities(analysis)
        theirs = calculus.quantities(other)
        view = self.document.view
        x, y = calculus.compared(ours, theirs, view.setting("x", ""), view.setting("y", ""))
        self.ours.show_text([each.label for each in ours], x.label)
        self.theirs.show_text([each.label for each in theirs], y.label)
        first = Operand(name, analysis, x)
        second = Operand(self.other.currentText(), other, y)
        return partial(calculus.combination, first, second, self.operation.currentText())

    def draw(self, glide: bool) -> None:
        question, subject = self._question(), f"{self.document.name} {self.mode.currentText()}"
        given = sorted(self.document.view.setting("range", [0.0]))

        def compute() -> tuple[Derived, Scene, list[float]]:
            derived = question()
            low, high = given if len(given) == 2 else first_range(derived)
            return derived, derived_scene(subject, derived, low, high), [low, high]

        def show(found: tuple[Derived, Scene, list[float]]) -> None:
            derived, scene, self._range = found
            self.canvas.show_scene(scene, glide)
            self.workspace.verdict.setText(derived.verdict(*self._range))
            self.formulas.setText("\n".join([*derived.formulas, derived.range_formula(*self._range)]))
            for field, end in zip((self.low, self.high), self._range, strict=True):
                field.show_value(f"{end:.14g}")

        self.workspace.later(compute, show, self.canvas)

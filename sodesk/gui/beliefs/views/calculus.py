"""The view of the calculus: choose a question, and drag or type a range."""

from collections.abc import Sequence
from functools import partial

from sodesk.gui.widgets.inputs import Choice, Field, Ticks, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.calculus import (
    CALCULUS,
    COMBINATION,
    EVENT,
    EXPECTATION,
    MODES,
    OPERATIONS,
    PICTURE,
    REFINEMENT,
    CalculusPage,
    CalculusSettings,
    other_beliefs,
)
from sodesk.scenario.edits import dragged_to

_SHOWN: dict[str, str] = {
    EXPECTATION: "The expected payoff",
    COMBINATION: "Two beliefs compared",
    "average value": "expected payoff",
}
"""The words for the settings that are saved under others."""


def _offer(choice: Choice, saved: Sequence[str], current: str) -> None:
    choice.show_text([_SHOWN.get(each, each) for each in saved], _SHOWN.get(current, current))


class CalculusView(PageView[CalculusSettings, CalculusPage]):
    TYPE = CALCULUS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(PICTURE)
        self.canvas.dragged.connect(self._drag)
        self.formulas = self.add_remark("formulas", text_label())
        self.formulas.setMinimumHeight(76)
        self.formulas.setFrameShape(self.formulas.Shape.StyledPanel)
        self.formulas.setMargin(6)
        self.setLayout(column((self.canvas, 1), self.formulas))

        ask = self._ask
        self.mode = Choice("What to show", lambda i: ask(mode=MODES[i]))
        self.ticks = Ticks("Outcomes in the event", lambda chosen: ask(chosen=chosen))
        self.negated = Toggle("None of these", lambda on: ask(negated=on or None))
        self.other = Choice("The other belief", lambda _: ask(other=self.other.currentText()))
        self.outcome = Choice("Its outcome", lambda i: ask(then=i))
        self.ours = Choice("What of this belief", self._choose_x)
        self.theirs = Choice("What of the other", self._choose_y)
        self.operation = Choice("Operation", lambda i: ask(operation=OPERATIONS[i]))
        self.heuristic = Toggle(
            "Show a quick approximation", lambda on: self.document.adjust(heuristic=on or None)
        )
        self.low = Field("From", partial(self._type, 0))
        self.high = Field("To", partial(self._type, 1))
        self._modes_of = {
            self.ticks: (EVENT, REFINEMENT),
            self.negated: (EVENT, REFINEMENT),
            holding(row("Compare its", (self.ours, 1))): (COMBINATION,),
            holding(row("With", (self.other, 1))): (REFINEMENT, COMBINATION),
            holding(row("Then", (self.outcome, 1))): (REFINEMENT,),
            holding(row("And that one's", (self.theirs, 1))): (COMBINATION,),
            holding(row("Show the", (self.operation, 1))): (COMBINATION,),
            self.heuristic: (EXPECTATION,),
        }
        ends = row("Range", self.low, "to", self.high)
        self.controls.setLayout(
            column(Section("What to show", self.mode, *self._modes_of, ends, is_open=True))
        )

    def show_controls(self) -> None:
        settings = self.settings
        scenario = self.document.scenario
        _offer(self.mode, MODES, settings.mode)
        for control, modes in self._modes_of.items():
            control.setVisible(settings.mode in modes)
        self.ticks.show_ticks(scenario.beliefs[self.document.name].outcomes, set(settings.chosen))
        self.negated.setChecked(settings.negated)
        self.heuristic.setChecked(settings.heuristic)
        self.operation.show_text(OPERATIONS, settings.operation)
        others = other_beliefs(scenario, self.document.name)
        self.other.show_text(others, settings.other)
        outcomes = scenario.beliefs[self.other.currentText()].outcomes if others else ()
        self.outcome.show_options(outcomes, min(settings.then, len(outcomes) - 1))

    def show_page(self, page: CalculusPage, glide: bool) -> None:
        super().show_page(page, glide)
        _offer(self.ours, page.x.labels, page.x.chosen)
        _offer(self.theirs, page.y.labels, page.y.chosen)
        for field, end in zip((self.low, self.high), page.range, strict=True):
            field.show_value(f"{100 * end:.12g}%" if page.is_percent else f"{end:.14g}")

    def _choose_x(self, index: int) -> None:
        if self.shown:
            self._ask(x=self.shown.x.labels[index], y=None)

    def _choose_y(self, index: int) -> None:
        if self.shown:
            self._ask(y=self.shown.y.labels[index])

    def _ask(self, **settings: object) -> None:
        """Another question starts with a range of its own."""
        self.document.adjust(True, range=None, **settings)

    @property
    def _range(self) -> tuple[float, float]:
        return self.shown.range if self.shown else (0.0, 1.0)

    def _move(self, end: int, to: float, glide: bool) -> None:
        """`end` is 0 for the lower end of the range, and 1 for the upper."""
        change = self.document.adjust if glide else self.document.slide
        change(range=sorted([to, self._range[1 - end]]))

    def _type(self, end: int, text: str) -> None:
        number = self.document.number(text)
        if number is not None:
            self._move(end, number, glide=True)

    def _drag(self, key: str, x: float, y: float) -> None:
        if self.canvas.scene is None:
            return
        axis = self.canvas.scene.x
        scale = (axis.high - axis.low) / 2
        low, high = self._range
        if key == "low":
            self._move(0, dragged_to(x, axis.low, high, scale), glide=False)
        else:
            self._move(1, dragged_to(x, low, axis.high, scale), glide=False)

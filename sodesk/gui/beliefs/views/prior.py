"""The view that sets the prior: by its numbers, by dragging, or by saying a range or a constraint."""

import math
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QLayout, QLineEdit

from sodesk.drawing.triangle import shares_at
from sodesk.gui.beliefs.views.constraints import ConstraintControls
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, Slider, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.components import component_name
from sodesk.pages.beliefs.prior import PICTURE, PRIOR, PriorSettings
from sodesk.pages.page import Page
from sodesk.scenario.beliefs.prior_edits import ComponentEditor
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault

_KINDS = {
    "flat": "Flat: no idea",
    "prior": "Weights",
    "known": "Known probability",
    "constraints": "Constraints",
    "interval": "Interval",
}
_NOTCHES = 40
"""Of the confidence slider, for each factor of ten."""


class PriorView(PageView[PriorSettings, Page]):
    TYPE = PRIOR

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = self.add_canvas(PICTURE)
        self.canvas.dragged.connect(self._drag)
        self.canvas.dropped.connect(lambda _: document.commit("drag the prior"))
        self.after = self.add_remark("posterior", text_label(soft=True))
        self.after.setMinimumHeight(
            2 * self.after.fontMetrics().lineSpacing()
        )  # or the picture jumps in a drag
        self.constraints = ConstraintControls(document, lambda: self._component)
        self._range = holding(self._range_sentence())
        self.setLayout(column((self.canvas, 1), self.after, self._range, self.constraints.sentence))

        self.components = Grid("Components", 4, wide_first=True)
        self.components.edited.connect(self._edit_component)
        self.components.chosen.connect(lambda i: document.adjust(urn=i))
        self.add = button(
            "Add component",
            self._add_component,
            "Mix several priors: the coin is probably fair, say, but may be anything",
        )
        self.remove = button(
            "Remove", lambda: self._edit(ComponentEditor.remove_component), "Remove the selected component"
        )
        self.kind = Choice("Kind of prior", self._become)
        self.numbers = Grid("The prior's numbers", 6)
        self.numbers.edited.connect(self._set_number)
        self.confidence = Field("Strength of the prior, in trials", self._set_confidence)
        self.slider = Slider(
            "Strength of the prior", self._slide, lambda: document.commit("set the prior's strength")
        )
        self.slider.setRange(-_NOTCHES, 4 * _NOTCHES)
        self._confident = holding(column(row("Counts as", self.confidence, "trials"), self.slider))
        self.controls.setLayout(
            column(
                Section(
                    "Prior",
                    self.components,
                    self.kind,
                    self.numbers,
                    self.constraints.listing,
                    self._confident,
                    row(self.add, self.remove),
                    is_open=True,
                )
            )
        )

    def _range_sentence(self) -> QLayout:
        self.outcome = Choice("Outcome", lambda _: None)
        self.low = QLineEdit("20%")
        self.high = QLineEdit("50%")
        self.sure = QLineEdit("90")
        names = {
            self.low: "Lowest probability",
            self.high: "Highest probability",
            self.sure: "How sure, in percent",
        }
        for field, name in names.items():
            field.setAccessibleName(name)
            field.setFixedWidth(66)
            field.returnPressed.connect(self._say)
        self.say = button("Set the prior", self._say)
        between = ("is between", self.low, "and", self.high)
        return row("Or say: I am", self.sure, "% sure that", self.outcome, *between, self.say, None)

    def show_controls(self) -> None:
        component = ComponentEditor(self.document.scenario, self.document.name, self.settings.urn)
        outcomes = component.belief.outcomes
        self._show_mixture(component)
        self._show_numbers(component)
        offered = list(_KINDS.values())
        if len(outcomes) != 2 and component.kind != "interval":
            offered.remove(_KINDS["interval"])
        if not component.can_be_constrained and component.kind != "constraints":
            offered.remove(_KINDS["constraints"])
        self.constraints.show(component)
        self._range.setVisible(component.kind != "constraints")
        self.numbers.setVisible(component.kind != "constraints")
        self.kind.show_text(offered, _KINDS[component.kind])
        self._confident.setVisible(component.kind in ("flat", "prior"))
        with suppress(Fault):
            total = float(component.numbers.sum())
            self.confidence.show_value(f"{total:.5g}")
            self.slider.show_value(round(_NOTCHES * math.log10(max(total, 1e-9))))
        self.outcome.show_options(outcomes, min(max(self.outcome.currentIndex(), 0), len(outcomes) - 1))

    def _show_mixture(self, component: ComponentEditor) -> None:
        mixture = component.belief.mixture
        self.components.setVisible(bool(mixture))
        self.remove.setEnabled(mixture is not None)
        if mixture:
            rows = [(component_name(each), each.weight) for each in mixture]
            self.components.show_rows(["Component", "Weight"], rows, editable=[0, 1])
            self.components.show_current(component.position)

    def _show_numbers(self, component: ComponentEditor) -> None:
        if component.kind == "interval":
            rows = list(zip(("lowest", "highest"), component.given, strict=True))
            self.numbers.show_rows(["End", "Probability"], rows, editable=[1])
        else:
            rows = list(zip(component.belief.outcomes, component.given, strict=True))
            heading = "Probability" if component.kind == "known" else "Weight"
            self.numbers.show_rows(["Outcome", heading], rows, editable=[1], coloured=True)

    @property
    def _component(self) -> ComponentEditor:
        """As it was before any drag that is under way."""
        return ComponentEditor(self.document.committed, self.document.name, self.settings.urn)

    def _edit(self, make: Callable[[ComponentEditor], list[Edit]]) -> None:
        self.document.edit("change the prior", lambda: make(self._component))

    def _become(self, index: int) -> None:
        kind = next(kind for kind, text in _KINDS.items() if text == self.kind.itemText(index))
        self._edit(lambda component: component.become(kind))

    def _edit_component(self, index: int, column: int, text: str) -> None:
        """Its name, or its weight."""
        path = (*self.document.path, "mixture", index)
        if column:
            self._edit(lambda _: [put((*path, "weight"), typed_number(text))])
        else:
            self._edit(lambda _: [put((*path, "name"), text or None)])

    def _set_number(self, index: int, column: int, text: str) -> None:
        self._edit(lambda component: component.set_number(index, typed_number(text)))

    def _set_confidence(self, text: str) -> None:
        self._edit(lambda component: component.set_confidence(typed_number(text)))

    def _add_component(self) -> None:
        self._edit(ComponentEditor.add_component)
        self.document.adjust(urn=len(self._component.belief.mixture or ()) - 1)

    def _slide(self, notch: int) -> None:
        trials = float(f"{10 ** (notch / _NOTCHES):.3g}")
        with suppress(Fault):
            self.document.preview(self._component.set_confidence(trials))

    def _drag(self, key: str, x: float, y: float) -> None:
        if self._component.kind == "constraints":
            self.constraints.drag(key, x, y)
            return
        what, which = key.split()
        if what == "end":
            edits = self._component.move_end(int(which), x)
        elif which == "all":
            edits = self._component.move_mean(shares_at(x, y))
        else:
            edits = self._component.move_probability(int(which), x)
        self.document.preview(edits)

    def _say(self) -> None:
        low = typed_number(self.low.text())
        high = typed_number(self.high.text())
        sure = typed_number(self.sure.text(), "%")
        self._edit(lambda component: component.say(self.outcome.currentIndex(), low, high, sure))

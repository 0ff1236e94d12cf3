"""The page that sets the prior: by its numbers, by dragging, or by saying a range."""

import math
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QLineEdit

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, Slider, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.pictures.prior import prior_dragged, prior_scene
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.scenario.beliefs.prior_edits import Urn
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault

_KINDS = {"flat": "Flat: no idea", "prior": "Weights", "known": "Known (a spike)", "interval": "Interval"}
_NOTCHES = 40
"""Of the confidence slider, for each factor of ten."""


class PriorPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas, self.after = Canvas("The prior"), text_label(soft=True)
        self.canvas.dragged.connect(lambda key, x, y: document.preview(prior_dragged(self._urn(), key, x, y)))
        self.canvas.dropped.connect(lambda _: document.commit("drag the prior"))
        self.outcome = Choice("Outcome", lambda _: None)
        self.low, self.high, self.sure = (QLineEdit(text) for text in ("0.2", "0.5", "90"))
        for field in (self.low, self.high, self.sure):
            field.setFixedWidth(58)
            field.returnPressed.connect(self._say)
        self.say = button("Set", self._say)
        sentence = row(
            "Or say:",
            self.outcome,
            "is between",
            self.low,
            "and",
            self.high,
            ",",
            self.sure,
            "% sure",
            self.say,
            None,
        )
        self.setLayout(column((self.canvas, 1), self.after, sentence))

        self.urns = Grid("Urns", 4)
        self.urns.edited.connect(
            lambda i, _, text: self._edit(
                lambda _: [put(("beliefs", document.name, "mixture", i, "weight"), typed_number(text))]
            )
        )
        self.urns.chosen.connect(lambda i: document.adjust(urn=i))
        self.add = button("Mix in an urn", self._add_urn, "The real odds come from one of several urns")
        self.remove = button("Remove urn", lambda: self._edit(Urn.remove_urn))
        self.kind = Choice("Kind of prior", lambda i: self._edit(lambda urn: urn.become(list(_KINDS)[i])))
        self.numbers = Grid("The prior's numbers", 6)
        self.numbers.edited.connect(
            lambda i, _, text: self._edit(lambda urn: urn.set_number(i, typed_number(text)))
        )
        self.confidence = Field(
            "Confidence", lambda text: self._edit(lambda urn: urn.set_confidence(typed_number(text)))
        )
        self.slider = Slider("Confidence", self._slide, lambda: document.commit("set the confidence"))
        self.slider.setRange(-_NOTCHES, 4 * _NOTCHES)
        self._confident = holding(column(row("As sure as", self.confidence, "trials"), self.slider))
        heading = text_label("Before any observation", bold=True)
        self.controls.setLayout(
            column(heading, self.urns, self.kind, self.numbers, self._confident, row(self.add, self.remove))
        )

    def _urn(self, previewed: bool = False) -> Urn:
        document = self.document
        return Urn(
            document.scenario if previewed else document.committed,
            document.name,
            document.view.setting("urn", 0),
        )

    def _edit(self, make: Callable[[Urn], list[Edit]]) -> None:
        self.document.edit("change the prior", lambda: make(self._urn()))

    def _add_urn(self) -> None:
        self._edit(Urn.add_urn)
        self.document.adjust(urn=len(self._urn().belief.mixture or ()) - 1)

    def _slide(self, notch: int) -> None:
        with suppress(Fault):
            self.document.preview(self._urn().set_confidence(float(f"{10 ** (notch / _NOTCHES):.3g}")))

    def _say(self) -> None:
        low, high, sure = (
            typed_number(field.text().removesuffix("%")) for field in (self.low, self.high, self.sure)
        )
        self._edit(lambda urn: urn.say(self.outcome.currentIndex(), low, high, sure))

    def show_controls(self) -> None:
        urn = self._urn(previewed=True)
        belief, mixture = urn.belief, urn.belief.mixture or ()
        self.urns.setVisible(bool(mixture))
        self.remove.setEnabled(belief.mixture is not None)
        if mixture:
            kinds = [_KINDS[Urn(urn.scenario, urn.name, i).kind] for i in range(len(mixture))]
            self.urns.show_rows(
                ["Urn", "Its weight"],
                [(kind, each.weight) for kind, each in zip(kinds, mixture, strict=True)],
                [1],
            )
            self.urns.show_current(int(urn.path[-1]))
        self.kind.show_options(
            list(_KINDS.values())[: 4 if len(belief.outcomes) == 2 or urn.kind == "interval" else 3],
            list(_KINDS).index(urn.kind),
        )
        names = ("lowest", "highest") if urn.kind == "interval" else belief.outcomes
        headings = {"interval": ["End", "Probability"], "known": ["Outcome", "Probability"]}.get(
            urn.kind, ["Outcome", "Weight"]
        )
        self.numbers.show_rows(
            headings, list(zip(names, urn.given, strict=True)), [1], urn.kind != "interval"
        )
        self._confident.setVisible(urn.kind in ("flat", "prior"))
        with suppress(Fault):
            total = float(urn.numbers.sum())
            self.confidence.show_value(f"{total:.5g}")
            self.slider.show_value(round(_NOTCHES * math.log10(max(total, 1e-9))))
        self.outcome.show_options(
            belief.outcomes, min(max(self.outcome.currentIndex(), 0), len(belief.outcomes) - 1)
        )

    def draw(self, glide: bool) -> None:
        analysis, urn = analyse_belief(self.document.scenario, self.document.name), self._urn(previewed=True)
        prior = analysis.after(0 * analysis.seen)

        def compute() -> tuple[Scene, str, str]:
            hint = f"Drag the ring{'s' * (len(analysis.outcomes) > 3 or urn.kind == 'interval')}."
            after = f"{hint} {analysis.verdict()}" if analysis.seen.any() else hint
            return prior_scene(urn.name, prior, urn), prior.verdict("Before any observation"), after

        def show(found: tuple[Scene, str, str]) -> None:
            self.canvas.show_scene(found[0], glide)
            self.workspace.verdict.setText(found[1])
            self.after.setText(found[2])

        self.workspace.later(compute, show, self.canvas)

"""The page of the estimator experiment."""

from sodesk.core import limits
from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.widgets.inputs import Count, Toggle
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.pictures.history import estimators_scene
from sodesk.results.beliefs import estimators

_ABOUT = (
    "Draw a die with n faces at random, throw it m times, and estimate one face's probability from its count k. "
    "The curves are each estimate's exact mean error. This is appendix B of Myers (1992), which takes k/m as 0 at m = 0."
)


class EstimatorsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = Canvas("The two estimators")
        self.size_of = Count("Outcomes", 2, limits.OUTCOMES, lambda n: document.adjust(False, faces=n))
        self.simulate = Toggle(
            "The paper's 2,000 simulations", lambda on: document.adjust(simulation=1 if on else None)
        )
        self.again = button(
            "Again", lambda: document.adjust(simulation=document.view.setting("simulation", 0) + 1)
        )
        self.setLayout(
            column((self.canvas, 1), row("Outcomes, n", (self.size_of, 1), self.simulate, self.again))
        )
        self.controls.setLayout(column(text_label(_ABOUT, soft=True)))

    def draw(self, glide: bool) -> None:
        view = self.document.view
        n = self.size_of.show_value(
            view.setting("faces", len(self.document.scenario.beliefs[self.document.name].outcomes))
        )
        seed = view.setting("simulation", 0) or None
        self.simulate.setChecked(seed is not None)
        self.again.setEnabled(seed is not None)
        self.workspace.picture(self.canvas, lambda: (estimators_scene(n, seed), estimators.verdict(n)), glide)

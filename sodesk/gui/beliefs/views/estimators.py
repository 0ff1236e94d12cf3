"""The view of the estimator experiment."""

from sodesk.core import limits
from sodesk.gui.widgets.inputs import Count, Toggle
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.estimators import ESTIMATORS, EXPLANATION, PICTURE, EstimatorsSettings
from sodesk.pages.page import Page


class EstimatorsView(PageView[EstimatorsSettings, Page]):
    TYPE = ESTIMATORS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = self.add_canvas(PICTURE)
        self.faces = Count("Outcomes", 2, limits.OUTCOMES, lambda n: document.slide(faces=n))
        self.simulate = Toggle(
            "Check by simulation", lambda on: document.adjust(simulation=1 if on else None)
        )
        self.again = button(
            "Simulate again", lambda: document.adjust(simulation=self.settings.simulation + 1)
        )
        self.setLayout(
            column((self.canvas, 1), row("Outcomes, n", (self.faces, 1), self.simulate, self.again))
        )
        self.controls.setLayout(
            column(Section("The experiment", text_label(EXPLANATION, soft=True), is_open=True))
        )

    def show_controls(self) -> None:
        settings = self.settings
        self.faces.show_value(settings.faces_for(self.document.scenario, self.document.name))
        self.simulate.setChecked(settings.simulation > 0)
        self.again.setEnabled(settings.simulation > 0)

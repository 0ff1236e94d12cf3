"""The view of the next trials."""

from sodesk.core import limits
from sodesk.gui.widgets.inputs import Choice, Count
from sodesk.gui.widgets.layout import column, row
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.predict import PICTURE, PREDICT, PredictSettings
from sodesk.pages.beliefs.shared import BeliefPage


class PredictView(PageView[PredictSettings, BeliefPage]):
    TYPE = PREDICT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = self.add_canvas(PICTURE)
        self.outcome = Choice("Outcome", lambda i: document.adjust(counted=i))
        self.trials = Count("Trials", 1, limits.NEXT_TRIALS, lambda n: document.slide(trials=n))
        self.setLayout(
            column((self.canvas, 1), row("Count", self.outcome, "in this many trials", (self.trials, 1)))
        )

    def show_controls(self) -> None:
        self.trials.show_value(self.settings.trials)

    def show_page(self, page: BeliefPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.outcome.show_options(page.outcomes, min(self.settings.counted, len(page.outcomes) - 1))

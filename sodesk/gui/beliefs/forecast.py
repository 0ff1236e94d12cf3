"""The page that asks what the next trials will show."""

from sodesk.core import limits
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.beliefs.odds import shown_analysis
from sodesk.gui.widgets.inputs import Choice, Count
from sodesk.gui.widgets.layout import column, row
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.pictures.history import forecast_scene
from sodesk.results.beliefs.history import Forecast


class ForecastPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = Canvas("The next trials")
        self.outcome = Choice("Outcome", lambda i: document.adjust(counted=i))
        self.trials = Count("Trials", 1, limits.NEXT_TRIALS, lambda n: document.adjust(False, trials=n))
        self.setLayout(column((self.canvas, 1), row("Count", self.outcome, "in the next", (self.trials, 1))))

    def draw(self, glide: bool) -> None:
        analysis, view, name = shown_analysis(self.document), self.document.view, self.document.name
        outcome = min(abs(view.setting("counted", 0)), len(analysis.outcomes) - 1)
        trials = self.trials.show_value(view.setting("trials", 20))
        self.outcome.show_options(analysis.outcomes, outcome)

        def compute() -> tuple[Scene, str]:
            forecast = Forecast(analysis, outcome, trials)
            return forecast_scene(name, forecast), forecast.verdict()

        self.workspace.picture(self.canvas, compute, glide)

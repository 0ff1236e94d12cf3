"""The page of how a run unfolds."""

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.runs.panel import chosen_option
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.runs.unfolding_pictures import fallen_scene, fan_scene
from sodesk.results.runs import unfolding
from sodesk.results.runs.run import analyse_run


class UnfoldingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.fan, self.fallen = Canvas("Positions over the trials"), Canvas("The chance of having fallen")
        self.option = Choice("Option", lambda i: document.adjust(option=i or None))
        self.again = button(
            "Other runs", lambda: document.adjust(samples=document.view.setting("samples", 0) + 1)
        )
        self.key = text_label(pixels=12, soft=True)
        self.setLayout(
            column((row((self.fan, 3), (self.fallen, 2)), 1), row(self.option, self.again, (self.key, 1)))
        )

    def draw(self, glide: bool) -> None:
        name, index, seed = (
            self.document.name,
            chosen_option(self.document),
            self.document.view.setting("samples", 0),
        )
        analysis = analyse_run(self.document.scenario, name)
        self.option.show_options(analysis.labels, index)
        recovers = any(option.rules.cliff.recover for option in analysis.run.options)
        key = "Bands hold 50, 80 and 95%. Thin lines are sample runs."
        self.key.setText(
            key + " × falls." * analysis.has_cliff + " Dotted: on the lower curve at that trial." * recovers
        )

        def compute() -> tuple[Scene, Scene | None, str]:
            verdict = unfolding.verdict(analysis.labels[index], analysis.run.options[index])
            return fan_scene(name, analysis, index, seed), fallen_scene(name, analysis), verdict

        def show(found: tuple[Scene, Scene | None, str]) -> None:
            self.fan.show_scene(found[0], glide)
            self.fallen.show_if_any(found[1], glide)
            self.workspace.verdict.setText(found[2])

        self.workspace.later(compute, show, self.fan, self.fallen)

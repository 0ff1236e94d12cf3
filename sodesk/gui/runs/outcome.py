"""The page of where each option ends, under the utility that judges it."""

from dataclasses import replace

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.runs.panel import chosen_option
from sodesk.gui.utilities.curve import UtilityCanvas
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Toggle
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.runs.pictures import endings_scene, position_axis
from sodesk.pages.utilities.pictures import height_axis, standing_marks, utility_scene
from sodesk.results.runs.run import analyse_run

_Found = tuple[Scene, Scene, str, tuple[list[str], list[list[str]]]]


class OutcomePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.utility, self.endings = UtilityCanvas(document), Canvas("Where each option ends")
        self.table, self.key = Grid("The options", 3), text_label(pixels=12, soft=True)
        self.table.setToolTip("Sure value: the certain position that is as good (the certainty equivalent)")
        self.simulate = Toggle(
            "Simulate 10,000 runs", lambda on: document.adjust(simulation=1 if on else None)
        )
        self.again = button(
            "Again", lambda: document.adjust(simulation=document.view.setting("simulation", 0) + 1)
        )
        self.setLayout(
            column(
                (self.utility, 2),
                (self.endings, 3),
                row((self.key, 1), self.simulate, self.again),
                tools(self.table),
            )
        )

    def draw(self, glide: bool) -> None:
        document, index = self.document, chosen_option(self.document)
        scenario, name, seed = (
            document.scenario,
            document.name,
            document.view.setting("simulation", 0) or None,
        )
        analysis = analyse_run(scenario, name)
        option, utility = analysis.run.options[index], analysis.run.utility_names[index]
        held = (self.endings.scene, self.utility.scene) if document.is_previewing else (None, None)
        self.simulate.setChecked(seed is not None)
        self.again.setVisible(seed is not None)
        hanging = " Ends on the lower curve hang below." * analysis.has_cliff
        self.key.setText(
            f"Bars: one urn a run (UDP). Dashed: first order (NDP).{hanging}{' Dots: simulated.' * bool(seed)}"
        )

        def compute() -> _Found:
            x = held[0].x if held[0] else position_axis(analysis)
            y = held[1].y if held[1] else height_axis(option.utility, x)
            start = standing_marks(option.utility, option.rules.standing, x, y, "start", "start")
            curve = utility_scene(scenario, utility, option.utility, replace(x, title=""), y).plus(*start)
            return curve, endings_scene(name, analysis, x, seed), analysis.verdict(), analysis.table()

        def show(found: _Found) -> None:
            self.utility.show_utility(found[0], utility, ("runs", name), glide)
            self.endings.show_scene(found[1], glide)
            self.workspace.verdict.setText(found[2])
            self.table.show_rows(*found[3], coloured=True)

        self.workspace.later(compute, show, self.utility, self.endings)

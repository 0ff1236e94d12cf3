"""The page of the preference map."""

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene, round_up
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.runs.pictures import position_axis
from sodesk.pages.runs.unfolding_pictures import preference_scene
from sodesk.results.runs.preference import AXES, SIZE, TRIALS, Winners, preference_map
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.edits import moved
from sodesk.scenario.variables.formulas import variables_of


def _first_range(analysis: RunAnalysis) -> list[float]:
    """The lowest and the highest start, and the most trials."""
    rules = analysis.rules
    if rules.multiply:
        return [*sorted([0.0, rules.quit.at if rules.quit else 4 * rules.start or 1.0]), float(rules.trials)]
    axis = position_axis(analysis)
    edges = [
        rules.start,
        *(edge.at for edge in (analysis.run.cliff.fall, analysis.run.cliff.recover) if edge),
    ]
    room = (axis.high - axis.low) / 3
    return [float(min(edges) - room), float(max(edges) + room), float(rules.trials)]


def _starts(low: float, high: float) -> Floats:
    """Round numbers."""
    step = round_up((high - low) / (1.4 * SIZE), (1, 2, 2.5, 5, 10))
    return (np.arange(np.floor(low / step) + (low == 0), np.ceil(high / step) + 1) * step).round(
        12 - int(np.log10(step) + 3)
    )


class PreferencePage(Page):
    """A click holds the map's range, or each would shrink the map to the number of trials that it chose."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.map, self.key = Canvas("Which option wins"), text_label(pixels=12, soft=True)
        self.map.pointed.connect(self._move)
        self.axis = Choice("By start and", lambda i: document.adjust(axis=AXES[i]))
        self.axis.setMinimumContentsLength(16)
        self.fit = button("Fit", lambda: document.adjust(map=None), "Centre the map on the run as it is now")
        self._shown: tuple[Winners, list[float]] | None = None
        self.setLayout(column((self.map, 1), row("By start and", self.axis, self.fit, (self.key, 1))))

    def _move(self, x: float, y: float) -> None:
        document, scene = self.document, self.map.scene
        if self._shown and scene and scene.read_off and scene.read_off(x, y):
            winners, held = self._shown
            i, j = winners.nearest(x, y)
            places = {
                "start": winners.x[j],
                "trials" if self.axis.currentText() == TRIALS else "doubt": round(winners.y[i], 3),
            }
            document.view = document.view.with_settings(map=held)
            document.edit(
                "move on the map",
                [moved(document.scenario, (*document.path, key), float(to)) for key, to in places.items()],
            )

    def draw(self, glide: bool) -> None:
        scenario, name, given = (
            self.document.scenario,
            self.document.name,
            self.document.view.setting("map", [0.0]),
        )
        analysis = analyse_run(scenario, name)
        self.axis.show_text(AXES, self.document.view.setting("axis", ""))
        axis, doubt = (
            self.axis.currentText(),
            variables_of(scenario.variables).number(analysis.run.model.doubt, ()),
        )

        def compute() -> tuple[Scene, str, bool, Winners, list[float]]:
            low, high, trials = given if len(given) == 3 and given[0] < given[1] else _first_range(analysis)
            found = preference_map(analysis.run, _starts(low, high), axis, int(trials))
            scene = preference_scene(f"{name} {axis}", analysis, found, axis, doubt)
            return scene, found.verdict, found.fails is not None, found.winners, [low, high, trials]

        def show(found: tuple[Scene, str, bool, Winners, list[float]]) -> None:
            self.map.show_scene(found[0], glide)
            self.workspace.verdict.setText(found[1])
            self.key.setText("Hatched: the paper's claim fails. " * found[2] + "Click to move the run there.")
            self._shown = found[3:]

        self.workspace.later(compute, show, self.map)

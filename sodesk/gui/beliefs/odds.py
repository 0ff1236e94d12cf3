"""The page of the odds, and the picture of them that other pages share."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sodesk.core.numbers import Floats
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.pictures.density import events_scene, expectation_scene, key_of, odds_scene
from sodesk.pages.beliefs.pictures.frame import Other
from sodesk.pages.beliefs.pictures.tetrahedron import FIRST_VIEW
from sodesk.results.beliefs import belief as beliefs
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief

_PRIOR = "its prior"


def _group_names(document: Document) -> list[str]:
    groups: dict[str, object] = document.view.setting("groups", {})
    return [str(groups.get(outcome, "")) for outcome in document.scenario.beliefs[document.name].outcomes]


def shown_analysis(document: Document) -> BeliefAnalysis:
    """The selected belief, grouped as the user has asked."""
    analysis = analyse_belief(document.scenario, document.name)
    names = tuple(_group_names(document))
    return beliefs.grouped(analysis, names) if any(names) and len(analysis.outcomes) > 2 else analysis


class OddsView(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.canvas, self.key = Canvas("The real odds"), text_label(pixels=12, soft=True)
        self.canvas.pulled.connect(self._turn)
        self._turns = False
        self.setLayout(column((self.canvas, 1), self.key))

    @property
    def _angles(self) -> list[float]:
        return [*self._document.view.setting("turned", FIRST_VIEW), *FIRST_VIEW][:2]

    def maker(self) -> Callable[..., Scene]:
        """A function that draws the odds as they are viewed now. The worker may call it."""
        name, zoom, angles = self._document.name, self._document.view.setting("zoom", True), self._angles

        def make(analysis: BeliefAnalysis, other: Other | None = None, trail: Floats | None = None) -> Scene:
            return odds_scene(name, analysis, zoom, other, angles, trail)

        return make

    def show_odds(self, analysis: BeliefAnalysis, scene: Scene, glide: bool) -> None:
        self._turns = len(analysis.outcomes) == 4
        self.canvas.show_scene(scene, glide)
        self.key.setText(key_of(analysis, scene))

    def _turn(self, across: float, down: float) -> None:
        if self._turns:
            yaw, pitch = self._angles
            self._document.adjust(
                False, turned=[(yaw + across / 2) % 360, min(max(pitch + down / 2, -90.0), 90.0)]
            )


class OddsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.odds = OddsView(document)
        self.events, self.expectation = Canvas("The event curves"), Canvas("The real average value")
        self.expectation.setMaximumHeight(340)
        self.worth = text_label()
        self._side = holding(column((self.events, 30), None, self.worth, (self.expectation, 20), None))
        self.setLayout(row((self.odds, 7), (self._side, 3)))
        self.compare = Choice(
            "Compare with", lambda i: document.adjust(compare=self.compare.currentText() if i else None)
        )
        self.zoom = Toggle("Zoom in on a narrow hill", lambda on: document.adjust(zoom=None if on else False))
        self.grouping = Toggle(
            "Group the outcomes", self._group, "Two to four groups give a line, a triangle or a tetrahedron"
        )
        self.groups = Grid("Groups", 6)
        self.groups.edited.connect(self._name_group)
        self.controls.setLayout(
            column(row("Compare with", (self.compare, 1)), self.zoom, self.grouping, self.groups)
        )

    def _comparable(self) -> list[str]:
        name, others = self.document.name, self.document.scenario.beliefs
        return [
            other
            for other in others
            if other != name and len(others[other].outcomes) == len(others[name].outcomes)
        ]

    def show_controls(self) -> None:
        view, outcomes = self.document.view, self.document.scenario.beliefs[self.document.name].outcomes
        options, wanted = ["nothing", _PRIOR, *self._comparable()], view.setting("compare", "")
        self.compare.show_options(options, options.index(wanted, 1) if wanted in options[1:] else 0)
        self.zoom.setChecked(view.setting("zoom", True))
        names = _group_names(self.document)
        self.grouping.setVisible(len(outcomes) > 2)
        self.grouping.setChecked(any(names))
        self.groups.setVisible(any(names) and len(outcomes) > 2)
        if any(names):
            self.groups.show_rows(
                ["Outcome", "Group"],
                [(a, b or "other") for a, b in zip(outcomes, names, strict=True)],
                [1],
                True,
            )

    def _group(self, on: bool) -> None:
        outcomes = self.document.scenario.beliefs[self.document.name].outcomes
        self.document.adjust(
            groups={name: name for name in outcomes[: 1 + (len(outcomes) > 3)]} if on else None
        )

    def _name_group(self, index: int, column: int, text: str) -> None:
        outcome = self.document.scenario.beliefs[self.document.name].outcomes[index]
        self.document.adjust(groups={**self.document.view.setting("groups", {}), outcome: text})

    def _other(self, analysis: BeliefAnalysis) -> Other | None:
        scenario, wanted = self.document.scenario, self.document.view.setting("compare", "")
        if wanted in self._comparable():
            return wanted, analyse_belief(scenario, wanted).like(
                analysis, scenario.beliefs[self.document.name].outcomes
            )
        return ("prior", analysis.after(0 * analysis.seen)) if wanted == _PRIOR else None

    def draw(self, glide: bool) -> None:
        analysis, make = shown_analysis(self.document), self.odds.maker()
        other, name, zoom = (
            self._other(analysis),
            self.document.name,
            self.document.view.setting("zoom", True),
        )

        def compute() -> tuple[Scene, Scene | None, Scene | None]:
            events = events_scene(name, analysis, zoom, other) if len(analysis.outcomes) == 4 else None
            return make(analysis, other), events, expectation_scene(name, analysis, zoom, other)

        def show(scenes: tuple[Scene, Scene | None, Scene | None]) -> None:
            self.workspace.verdict.setText(analysis.verdict())
            self.odds.show_odds(analysis, scenes[0], glide)
            self._side.setVisible(any(scenes[1:]))
            self.worth.setVisible(scenes[2] is not None)
            self.worth.setText(analysis.expectation_verdict())
            for canvas, scene in zip((self.events, self.expectation), scenes[1:], strict=True):
                canvas.show_if_any(scene, glide)

        self.workspace.later(compute, show, self.odds.canvas, self.events, self.expectation)

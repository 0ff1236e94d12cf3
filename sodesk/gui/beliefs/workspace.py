"""The Belief workspace."""

from sodesk.analysis.beliefs import analyse_belief
from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.document import Document
from sodesk.gui.jobs import Jobs
from sodesk.gui.widgets import column, holding, row, text_label
from sodesk.gui.workspace import Workspace
from sodesk.pictures.beliefs import expectation_scene, odds_scene
from sodesk.pictures.canvas import Canvas


class BeliefWorkspace(Workspace):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.odds, self.expectation = Canvas("The real odds"), Canvas("The real average value")
        self.worth = text_label()
        self.expectation.setMaximumHeight(340)
        self._side = holding(column(None, self.worth, (self.expectation, 20), None))
        self.observe = ObserveBar(document, 7)
        self.body.setLayout(column((row((self.odds, 7), (self._side, 3)), 1), self.observe))

    def draw(self, glide: bool) -> None:
        document = self.document
        analysis = analyse_belief(document.scenario, document.name)
        subject = f"{document.name} {analysis.outcomes}"
        self.verdict.setText(analysis.verdict())
        self.odds.show_scene(odds_scene(subject, analysis), glide)
        scene = expectation_scene(subject, analysis)
        self._side.setVisible(scene is not None)
        if scene:
            self.worth.setText(analysis.expectation_verdict())
            self.expectation.show_scene(scene, glide)
        self.observe.show_belief(document.name)

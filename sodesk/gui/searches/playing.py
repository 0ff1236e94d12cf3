"""The page on which a search is played: by the best policy, by the 1992 rule, or by hand."""

from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut

from sodesk.core.progress import report
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, Toggle, typed_number
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.searches.pictures import alternatives_scene, stopping_axes, stopping_scene
from sodesk.results.searches.policies import Method
from sodesk.results.searches.search import SearchAnalysis, analyse_search
from sodesk.scenario.edits import Edit
from sodesk.scenario.models import Number
from sodesk.scenario.searches import edits as search_edits

_SECONDS_A_STEP = 1.1


_BY = ("by the best policy", "by the 1992 rule")


def selected_search(document: Document) -> SearchAnalysis:
    method = Method(
        document.view.setting("approximate", False), document.view.setting("constant", 0.0) or None
    )
    return analyse_search(document.scenario, document.name, method)


class _Found(NamedTuple):
    scenes: tuple[Scene, Scene]
    rule: str
    verdict: str = "Working out the best policy…"
    next_look: int | None = None
    may_replay: bool = False
    rows: list[tuple[str, ...]] | None = None


class PlayingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.alternatives, self.stopping = Canvas("The alternatives"), Canvas("Looking against stopping")
        self.stopping.dragged.connect(self._drag)
        self.stopping.dropped.connect(lambda _: document.commit("move a point of the stop curve"))
        self.step = button("Step", self._step, "Take the next look (key S)")
        self.play = button("Play", self._play, "Look until it is time to stop (key P)")
        self.play.setCheckable(True)
        self.again = button("Start again", lambda: self._restart(False), "Forget the looks")
        self.new = button("New world", lambda: self._restart(True), "Start again with other real odds")
        for key, target in (("S", self.step), ("P", self.play)):
            QShortcut(QKeySequence(key), target, target.click)
        self.whole = Toggle("Whole stop curve", lambda on: document.adjust(whole=on or None))
        self.outlook = Grid("On average", wide_first=True)
        self.timer = QTimer(self, interval=round(1000 * _SECONDS_A_STEP))
        self.timer.timeout.connect(self._step)
        self.by = Choice("Step", lambda i: document.adjust(by_rule=bool(i) or None))
        self.by.setMinimumContentsLength(14)
        self.rule, self.at, self.found = (
            text_label(),
            Choice("Look at", lambda _: None),
            Field("What was found", lambda _: None, "a random value"),
        )
        self.found.returnPressed.connect(self._look)
        self.look = button("Look", self._look, "Type what a real look revealed, or leave it to chance")
        self.alternatives.pointed.connect(
            lambda _, y: (
                self.at.setCurrentText(self._labels[int(-y)]) if 0 <= -y < len(self._labels) else None
            )
        )
        self._labels: list[str] = []
        self._next: int | None = None
        right = column(self.rule, (self.stopping, 1), self.outlook)
        controls = row(self.step, self.play, self.by, self.again, self.new, None, self.whole)
        by_hand = row("Or look at", (self.at, 1), "and find", (self.found, 1), self.look, None)
        self.setLayout(column((row((self.alternatives, 4), (right, 5)), 1), tools(column(controls, by_hand))))

    def draw(self, glide: bool) -> None:
        document, analysis = self.document, selected_search(self.document)
        name, whole, by_rule = (
            document.name,
            document.view.setting("whole", False),
            document.view.setting("by_rule", False),
        )
        held = self.stopping.scene if document.is_previewing else None
        self._labels, unseen = (
            analysis.labels,
            [label for i, label in enumerate(analysis.labels) if i not in analysis.compiled.revealed],
        )
        self.at.show_text(unseen, self.at.currentText())
        self.look.setEnabled(bool(unseen))
        self.by.show_options(_BY, by_rule)
        self.again.setEnabled(bool(analysis.compiled.revealed))
        self.whole.setChecked(whole)
        self._next = None

        def compute() -> _Found:
            axes = (held.x, held.y) if held else stopping_axes(analysis, whole)
            found = _Found(
                (alternatives_scene(name, analysis), stopping_scene(name, analysis, *axes)),
                analysis.rule_verdict(),
            )
            if held:  # the best policy waits until the drag ends
                return found
            report(0.3, found)
            return found._replace(
                verdict=analysis.verdict(),
                next_look=analysis.next_look(by_rule),
                may_replay=analysis.is_simulated,
                rows=analysis.prospects.rows(analysis.method),
            )

        def show(found: _Found) -> None:
            for canvas, scene in zip((self.alternatives, self.stopping), found.scenes, strict=True):
                canvas.show_scene(scene, glide) if canvas.scene is not scene else None
            self.rule.setText(found.rule)
            self.workspace.verdict.setText(found.verdict)
            self.outlook.setEnabled(found.rows is not None)
            if found.rows is not None:
                self.outlook.show_rows(["On average", "Chosen", "Looks", "Net of cost"], found.rows)
                self._next = found.next_look
                self.step.setEnabled(self._next is not None)
                self.play.setEnabled(self._next is not None or found.may_replay)
                self._pause() if self._next is None else None

        self.workspace.later(compute, show, self.alternatives, self.stopping)

    def _take_look(self, at: int, found: Number | None = None) -> bool:
        """With what was really found there, or else what the seed's world shows. False if it is refused."""
        document = self.document

        def edits() -> list[Edit]:
            value = selected_search(document).simulated_look(at) if found is None else found
            return search_edits.look(document.scenario, document.name, self._labels[at], value)

        return document.edit("look", edits)

    def _step(self) -> None:
        if self._next is not None and self.step.isVisible():
            self._take_look(self._next)

    def _look(self) -> None:
        text = self.found.text().strip()
        if not self.at.count() or (text and self.document.number(text) is None):
            return
        if self._take_look(self._labels.index(self.at.currentText()), typed_number(text) if text else None):
            self.found.setText("")

    def _play(self) -> None:
        if self.timer.isActive():
            self._pause()
            return
        if not self.step.isEnabled():
            self._restart(True)
        self.timer.start()
        self.play.setChecked(True)
        self._step()

    def _pause(self) -> None:
        self.timer.stop()
        self.play.setChecked(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _restart(self, new_world: bool) -> None:
        self._pause()
        self.document.edit(
            "start again", search_edits.restart(self.document.scenario, self.document.name, new_world)
        )

    def _drag(self, key: str, time: float, value: float) -> None:
        if scene := self.stopping.scene:
            ranges = (scene.x.low, scene.x.high), (scene.y.low, scene.y.high)
            index = int(key.split()[1])
            self.document.preview(
                search_edits.move_point(
                    self.document.committed, self.document.name, index, (time, value), ranges
                )
            )

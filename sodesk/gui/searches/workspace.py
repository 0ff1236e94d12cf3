"""The Search workspace."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut

from sodesk.analysis.searches import SearchAnalysis, analyse_search
from sodesk.gui.document import Document
from sodesk.gui.jobs import Jobs
from sodesk.gui.widgets import Grid, Toggle, button, column, row
from sodesk.gui.workspace import Workspace
from sodesk.pictures.canvas import Canvas
from sodesk.pictures.searches import alternatives_scene, stopping_axes, stopping_scene
from sodesk.scenario import search_edits

_SECONDS_A_STEP = 1.1


class SearchWorkspace(Workspace):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.alternatives, self.stopping = Canvas("The alternatives"), Canvas("Looking against stopping")
        self.stopping.dragged.connect(self._drag)
        self.stopping.dropped.connect(lambda _: document.commit("move a point of the stop curve"))
        self.step = button("Step", self._step, "Take the next look (key S)")
        self.play = button("Play", self._play, "Look until the rule stops (key P)")
        self.play.setCheckable(True)
        self.again = button("Start again", lambda: self._restart(False), "Forget the looks")
        self.new = button("New world", lambda: self._restart(True), "Start again with other real odds")
        for key, target in (("S", self.step), ("P", self.play)):
            QShortcut(QKeySequence(key), target, target.click)
        self.whole = Toggle("Whole stop curve", lambda on: document.adjust(whole=on or None))
        self.outlook = Grid("On average")
        self.timer = QTimer(self, interval=round(1000 * _SECONDS_A_STEP))
        self.timer.timeout.connect(self._step)
        right = column((self.stopping, 1), self.outlook)
        controls = row(self.step, self.play, self.again, self.new, None, self.whole)
        self.body.setLayout(column((row((self.alternatives, 4), (right, 5)), 1), controls))

    def _analysis(self) -> SearchAnalysis:
        return analyse_search(self.document.scenario, self.document.name)

    def draw(self, glide: bool) -> None:
        analysis = self._analysis()
        if analysis.is_ready:
            self._show(analysis, glide)
        else:
            self.verdict.setText("Working out what each look might reveal…")
            self.step.setEnabled(False)
            self.later(
                analysis.prepare, lambda _: self._show(analysis, glide), self.alternatives, self.stopping
            )

    def _show(self, analysis: SearchAnalysis, glide: bool) -> None:
        document, whole = self.document, self.document.view.setting("whole", False)
        self.verdict.setText(analysis.verdict())
        self.alternatives.show_scene(alternatives_scene(document.name, analysis), glide)
        held = self.stopping.scene if document.is_previewing else None
        axes = (held.x, held.y) if held else stopping_axes(analysis, whole)
        self.stopping.show_scene(stopping_scene(document.name, analysis, *axes), glide)
        goes_on = analysis.turns[-1].goes_on
        self.step.setEnabled(goes_on)
        self.again.setEnabled(bool(analysis.compiled.revealed))
        self.whole.setChecked(whole)
        if not goes_on:
            self._pause()
        self.outlook.setEnabled(False)
        if not document.is_previewing:
            self.later(analysis.prospects.rows, self._show_outlook)

    def _show_outlook(self, rows: list[tuple[str, str, str, str]]) -> None:
        self.outlook.show_rows(["On average", "Chosen", "Looks", "Net of cost"], rows)
        self.outlook.setEnabled(True)

    def _step(self) -> None:
        if self.step.isEnabled() and self.step.isVisible() and not self.document.is_previewing:
            self.document.edit("look", lambda: self._analysis().look())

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

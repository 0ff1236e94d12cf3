"""The view on which a search is played: by the best policy, by the one-step rule, or by hand."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, Toggle, typed_number
from sodesk.gui.widgets.layout import button, column, primary, row, text_label
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.searches.search import (
    ALTERNATIVES,
    OUTLOOK,
    RULE_REMARK,
    SEARCH,
    STOPPING,
    SearchPage,
    SearchSettings,
)
from sodesk.scenario.models import Number
from sodesk.scenario.searches import edits as search_edits

_MILLISECONDS_A_STEP = 1100
_STEPPERS = ("by the best policy", "by the one-step rule")


class SearchView(PageView[SearchSettings, SearchPage]):
    TYPE = SEARCH

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._current: SearchPage | None = None
        """The page of the scenario as it now is, once the worker has made it. A look is taken only from this."""
        self.alternatives = self.add_canvas(ALTERNATIVES)
        self.alternatives.pointed.connect(self._point_at)
        self.stopping = self.add_canvas(STOPPING)
        self.stopping.dragged.connect(self._drag)
        self.stopping.dropped.connect(lambda _: self.document.commit("change the cost of a look"))
        self.rule = self.add_remark(RULE_REMARK, text_label(soft=True))
        # It keeps its old rows, greyed, while the best policy is worked out, so that the pictures hold still.
        self.outlook = Grid(OUTLOOK, wide_first=True)
        self.timer = QTimer(self, interval=_MILLISECONDS_A_STEP)
        self.timer.timeout.connect(self._step)
        right = column(self.rule, (self.stopping, 1), self.outlook)
        pictures = row((self.alternatives, 4), (right, 5))
        self.setLayout(column((pictures, 1), tools(column(self._playing_row(), self._by_hand_row()))))

    def _playing_row(self) -> QLayout:
        document = self.document
        self.step = primary(button("Step", self._step, "Simulate the next look (key S)"))
        self.play = button("Play", self._play, "Simulate looks until it is time to stop (key P)")
        self.play.setCheckable(True)
        for key, target in (("S", self.step), ("P", self.play)):
            QShortcut(QKeySequence(key), target, target.click)
        self.by = Choice("How the next look is chosen", lambda i: document.adjust(by_rule=bool(i) or None))
        self.by.setMinimumContentsLength(15)
        self.again = button(
            "Start again",
            lambda: self._restart(new_world=False),
            "Forget the looks. The same true values will be revealed.",
        )
        self.new = button(
            "New simulation",
            lambda: self._restart(new_world=True),
            "Start again, with other true values to reveal",
        )
        self.whole = Toggle(
            "Show all costs",
            lambda on: document.adjust(whole=on or None),
            "Make the picture high enough for the highest cost of a look",
        )
        return row(self.step, self.play, self.by, self.again, self.new, None, self.whole)

    def _by_hand_row(self) -> QLayout:
        self.at = Choice("Look at", lambda _: None)
        self.found = Field("What was found", lambda _: None, "a simulated value")
        self.found.returnPressed.connect(self._look)
        self.look = button(
            "Look", self._look, "Type what a real look revealed, or leave it blank to simulate one"
        )
        return row("Or look at", (self.at, 3), "and find", (self.found, 2), self.look, None)

    @property
    def settings(self) -> SearchSettings:
        scene = self.stopping.scene
        if scene and self.document.is_previewing:
            return super().settings.model_copy(update={"held_axes": (scene.x, scene.y)})
        return super().settings

    def show_controls(self) -> None:
        self._current = None
        settings = self.settings
        self.by.show_options(_STEPPERS, settings.by_rule)
        self.whole.setChecked(settings.whole)
        self.again.setEnabled(bool(self.document.scenario.searches[self.document.name].looks))

    def show_page(self, page: SearchPage, glide: bool) -> None:
        self._current = page
        if self.stopping.scene is not page.pictures[STOPPING].scene:  # an interim page has the same pictures
            super().show_page(page, glide)
        self.at.show_text(page.unseen, self.at.currentText())
        self.look.setEnabled(bool(page.unseen))
        self.outlook.setEnabled(OUTLOOK in page.tables)
        if OUTLOOK not in page.tables:
            return
        self.outlook.show_rows(page.tables[OUTLOOK].headings, page.tables[OUTLOOK].rows)
        self.step.setEnabled(page.next_look is not None)
        self.play.setEnabled(page.next_look is not None or page.may_replay)
        if page.next_look is None:
            self._pause()

    def _point_at(self, x: float, y: float) -> None:
        """Alternative i lies between the heights -i and -i - 1."""
        if self.shown and 0 <= -y < len(self.shown.analysis.labels):
            self.at.setCurrentText(self.shown.analysis.labels[int(-y)])

    def _record(self, label: str, value: Number) -> bool:
        """False if the look is refused."""
        document = self.document
        return document.edit(
            f"look at {label}", lambda: search_edits.look(document.scenario, document.name, label, value)
        )

    def _simulate(self, page: SearchPage, alternative: int) -> None:
        self._record(page.analysis.labels[alternative], page.analysis.simulated_look(alternative))

    def _step(self) -> None:
        page = self._current
        if page and page.next_look is not None and self.step.isVisible():
            self._simulate(page, page.next_look)

    def _look(self) -> None:
        """With what was really found, if that is typed, or else with what the seed's world shows."""
        if not self.at.count():
            return
        label = self.at.currentText()
        text = self.found.text().strip()
        if text:
            unit = self.document.unit
            if self.document.number(text, unit) is not None and self._record(label, typed_number(text, unit)):
                self.found.setText("")
        elif self._current:
            self._simulate(self._current, self._current.analysis.labels.index(label))

    def _play(self) -> None:
        if self.timer.isActive():
            self._pause()
            return
        if not self.step.isEnabled():
            self._restart(new_world=True)
        self.timer.start()
        self.play.setChecked(True)
        self._step()

    def _pause(self) -> None:
        self.timer.stop()
        self.play.setChecked(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _restart(self, *, new_world: bool) -> None:
        self._pause()
        document = self.document
        document.edit("start again", search_edits.restart(document.scenario, document.name, new_world))

    def _drag(self, key: str, time: float, value: float) -> None:
        scene = self.stopping.scene
        if scene is None:
            return
        document = self.document
        ranges = ((scene.x.low, scene.x.high), (scene.y.low, scene.y.high))
        index = int(key.removeprefix("stop "))
        document.preview(
            search_edits.move_point(document.committed, document.name, index, (time, value), ranges)
        )

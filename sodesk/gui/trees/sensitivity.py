"""The page that moves one or two inputs over a range, or each in turn."""

from functools import partial

from sodesk.drawing.marks import Dot
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.trees.sensitivity.pictures import one_way_scene, tornado_scene
from sodesk.results.figures import NoFigure
from sodesk.results.trees import sensitivity
from sodesk.results.trees.sweep import Input, sweep_of
from sodesk.results.trees.switches import Range
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.faults import Fault

ONE_WAY, TWO_WAY, TORNADO = MODES = ("One input", "Two inputs: a map", "Tornado: each in turn")


class SensitivityPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = Canvas("Sensitivity")
        self.setLayout(column(self.canvas))
        self.mode = Choice("Move", lambda i: document.adjust(sweep=MODES[i]))
        self.inputs = [Choice(name, partial(self._choose, i)) for i, name in enumerate(("Across", "Up"))]
        self._rows = [holding(row(choice.accessibleName(), (choice, 1))) for choice in self.inputs]
        self.ranges = Grid("Ranges", 6, True)
        self.ranges.edited.connect(self._set_range)
        self._shown: dict[Input, Range] = {}
        self._titles: dict[Input, list[str]] = {}
        self.controls.setLayout(
            column(text_label("Sensitivity", bold=True), self.mode, *self._rows, self.ranges)
        )

    def _choose(self, which: int, index: int) -> None:
        self.document.adjust(True, **{f"input {which + 1}": self.inputs[which].currentText()})

    def _set_range(self, index: int, column: int, text: str) -> None:
        each, ends = list(self._shown.items())[index]
        ranges: dict[str, object] = {**self.document.view.setting("ranges", {})}
        for title in self._titles[each]:
            ranges.pop(title, None)
        if (number := self.document.number(text) if text else 0.0) is not None:
            own = sorted([number, ends[2 - column]])
            self.document.adjust(
                ranges={**ranges, **({each.title: own} if text and own[0] < own[1] else {})} or None
            )

    def _range(self, each: Input, narrow: bool) -> Range:
        typed: dict[str, object] = self.document.view.setting("ranges", {})
        for title in self._titles[each]:
            match typed.get(title):
                case [float(low) | int(low), float(high) | int(high)] if -1e100 < low < high < 1e100:
                    return low, high
        return sensitivity.usual_range(each, narrow)

    def show_controls(self) -> None:
        view = self.document.view
        self.mode.show_text(MODES, view.setting("sweep", ""))
        try:
            sweep = sweep_of(self.document.scenario, self.document.name)
            self._titles = {each: sweep.titles_for(each) for each in sweep.inputs}
        except Fault:
            self._titles = {}
        inputs = {each.title: each for each in self._titles}
        count = {ONE_WAY: 1, TWO_WAY: 2, TORNADO: 0}[self.mode.currentText()]
        for i, (choice, holder) in enumerate(zip(self.inputs, self._rows, strict=True)):
            saved = view.setting(f"input {i + 1}", "")
            meant = (each.title for each, titles in self._titles.items() if saved in titles)
            unused = (title for title in inputs if i and title != self.inputs[0].currentText())
            choice.show_text(list(inputs), next(meant, None) or next(unused, ""))
            holder.setVisible(i < count)
        chosen = (
            [inputs[choice.currentText()] for choice in self.inputs[:count] if inputs]
            if count
            else inputs.values()
        )
        self._shown = {each: self._range(each, not count) for each in chosen}
        self.ranges.show_rows(
            ["Input", "From", "To"],
            [(each.title, f"{low:.12g}", f"{high:.12g}") for each, (low, high) in self._shown.items()],
            [1, 2],
        )

    def draw(self, glide: bool) -> None:
        scenario, name, mode, ranges = (
            self.document.scenario,
            self.document.name,
            self.mode.currentText(),
            self._shown,
        )
        analysis, sweep = analyse_tree(scenario, name), sweep_of(scenario, name)
        if not ranges:
            raise NoFigure("this tree has no variable or probability to move")

        def compute() -> tuple[Scene, str]:
            first, *others = ranges
            if mode == ONE_WAY:
                found = sensitivity.one_way(sweep, first, ranges[first])
                return one_way_scene(name, analysis, first, found), found.verdict
            if mode == TORNADO:
                swings, verdict = sensitivity.tornado(sweep, ranges)
                return tornado_scene(f"{name} tornado", analysis, swings), verdict
            winners, verdict = sensitivity.two_way(sweep, ranges)
            scene = regions_scene(
                f"{name} map", winners, analysis.labels, (first.title, others[0].title), sense=analysis.sense
            )
            return scene.plus(Dot(first.now, others[0].now, "ink", "ring", 7, key="now")), verdict

        self.workspace.picture(self.canvas, compute, glide)

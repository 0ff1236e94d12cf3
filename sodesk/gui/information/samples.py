"""The pages of how many trials to buy, and of when to stop testing."""

from sodesk.core import limits
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.files.labels import names_in, names_text
from sodesk.gui.information.worth import Subject, selected_analysis
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Count
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information.sample_pictures import purchase_scene, testing_scene
from sodesk.results.information import samples, testing
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Fault, unknown
from sodesk.scenario.trees.compile import beliefs_drawn


class _BuyingPage(Page):
    def __init__(self, workspace: Workspace, setting: str) -> None:
        super().__init__(workspace)
        self.canvas, self.subject, self.costs = (
            Canvas("Worth against cost"),
            Subject(self.document),
            Form(self.document),
        )
        self._setting = setting
        self.most = Count(
            "Most trials",
            0,
            limits.SAMPLE_TRIALS,
            lambda n: self.document.adjust(False, **{setting: n or None}),
        )
        self.most.field.setSpecialValueText("automatic")
        self.most.field.setGroupSeparatorShown(True)
        self.most.setToolTip(
            "How far the picture goes; 0 for automatic. The advice covers every number of trials."
        )
        self.costs.field("Fixed cost", "fixed_cost", "Paid once, for a study of any size")
        self.costs.field("Cost a trial", "trial_cost", "In a study of several beliefs, for each of them")
        self.costs.field(
            "Decisions", "decisions", "How many decisions like this one will benefit, and share the costs"
        )

    def show_range(self) -> int | None:
        """Returns the most trials to draw, or None to let the data decide."""
        return self.most.show_value(self.document.view.setting(self._setting, 0)) or None


class SamplePage(_BuyingPage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "sample")
        self.one, self.studies = Grid("One trial", 3), Grid("Studies", 3)
        self.studies.setToolTip(
            "Beliefs that are sampled together. Type a name in the last row to add a study."
        )
        self.studies.edited.connect(
            lambda *cell: self.document.edit("change a study", lambda: self._study(*cell))
        )
        self.setLayout(
            column(row("Trials of", self.subject, "drawn up to", (self.most, 1)), (self.canvas, 1), self.one)
        )
        self.controls.setLayout(column(text_label("The study", bold=True), self.costs, self.studies))

    def _study(self, index: int, column: int, text: str) -> list[Edit]:
        scenario, path = self.document.scenario, (*self.document.path, "studies")
        tree = scenario.trees[self.document.name]
        name = [*tree.studies, None][index]
        if column and name is not None:
            for belief in (each for each in names_in(text) if each not in scenario.beliefs):
                raise Fault(path, unknown("belief", belief, scenario.beliefs))
            return [put((*path, name), names_in(text))]
        if name is not None and not text:
            return [put((*path, name), None)]
        check_new_name("" if column else text, [*tree.studies, *scenario.beliefs], path)
        return [
            put((*path, text), list(beliefs_drawn(tree)))
            if name is None
            else Edit("rename", (*path, name), text)
        ]

    def show_controls(self) -> None:
        self.costs.refresh()
        rows = [
            (name, names_text(members))
            for name, members in self.document.scenario.trees[self.document.name].studies.items()
        ]
        self.studies.show_rows(["Study", "Its beliefs"], [*rows, ("", "")], [0, 1])

    def draw(self, glide: bool) -> None:
        analysis, name = selected_analysis(self.document), self.document.name
        names, subject = self.subject.needed(analysis), self.subject.currentText()
        most = self.show_range()
        self.one.show_rows(*samples.one_trial(analysis, names))

        def present(found: samples.Purchase) -> tuple[Scene, str]:
            return purchase_scene(name, found), found.verdict(subject, len(names) > 1)

        self.workspace.picture(self.canvas, lambda: samples.purchase(analysis, names, most, present), glide)


class TestingPage(_BuyingPage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "ahead")
        self.setLayout(
            column(row("Testing", self.subject, "drawn looking ahead", (self.most, 1)), (self.canvas, 1))
        )
        self.controls.setLayout(column(self.costs))

    def show_controls(self) -> None:
        self.costs.refresh(fixed_cost=False)

    def draw(self, glide: bool) -> None:
        analysis, name = selected_analysis(self.document), self.document.name
        (belief,) = self.subject.needed(analysis, single=True)
        most = self.show_range()

        def present(found: testing.Testing) -> tuple[Scene, str]:
            return testing_scene(f"{name} {belief}", found), found.verdict

        self.workspace.picture(
            self.canvas, lambda: testing.testing_on(analysis, belief, most, present), glide
        )

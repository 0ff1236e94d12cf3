"""The controls of the pages Plan a study and Test or decide."""

from sodesk.core import limits
from sodesk.files.labels import names_in, names_text
from sodesk.gui.information.subject import SubjectChoice
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Count
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information.sample_size import CURVES, ONE_TRIAL, SAMPLE_SIZE, SampleSizeSettings
from sodesk.pages.information.stopping import StoppingSettings
from sodesk.pages.information.subjects import SubjectPage
from sodesk.pages.trees.kind import STOPPING
from sodesk.pages.types import S
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.scenario.trees.compile import beliefs_drawn


class _BuyingView(PageView[S, SubjectPage]):
    """What both pages have: a picture, its subject and its range, which is saved under `setting`, and the costs."""

    def __init__(self, workspace: Workspace, setting: str) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(CURVES)
        self.subject = SubjectChoice(self.document, "What to test")
        self.most = Count(
            "Most trials drawn",
            0,
            limits.SAMPLE_TRIALS,
            lambda trials: self.document.adjust(False, **{setting: trials or None}),
        )
        self.most.field.setSpecialValueText("automatic")
        self.most.field.setGroupSeparatorShown(True)
        self.most.setToolTip(
            "How far the picture goes, or 0 for automatic. The advice always covers every number of trials."
        )
        self.costs = Form(self.document)
        self.costs.field(
            "Cost per trial",
            "trial_cost",
            "What one trial costs. A study of several beliefs pays this for each of them.",
            is_amount=True,
        )
        self.costs.field("Fixed cost", "fixed_cost", "Paid once, for a study of any size", is_amount=True)
        self.costs.field(
            "Times used",
            "decisions",
            "How many decisions like this one, such as one for each customer, will use the result and share its cost",
        )

    def show_page(self, page: SubjectPage, glide: bool) -> None:
        self.subject.show_subject(page.subject)
        super().show_page(page, glide)


class SampleSizeView(_BuyingView[SampleSizeSettings]):
    TYPE = SAMPLE_SIZE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "sample")
        self.one = self.add_grid(ONE_TRIAL, 3)
        self.studies = Grid("Studies", 3)
        self.studies.setWordWrap(True)
        self.studies.setToolTip(
            "Beliefs that are sampled together. Type a name in the last row to add a study."
        )
        self.studies.edited.connect(
            lambda *cell: self.document.edit("change a study", lambda: [self._study_edit(*cell)])
        )
        self.setLayout(column((self.canvas, 1), self.one))
        self.controls.setLayout(
            column(
                Section("The study", row("Trials of", (self.subject, 1)), self.costs, is_open=True),
                Section("Range of the picture", column("Most trials", self.most)),
                Section("Beliefs tested together", self.studies),
            )
        )

    def _study_edit(self, index: int, column: int, text: str) -> Edit:
        """The grid has a row for each study and an empty one. Its columns are the name and the beliefs."""
        scenario = self.document.scenario
        tree = scenario.trees[self.document.name]
        path = (*self.document.path, "studies")
        name = [*tree.studies, None][index]
        if name is not None and column:
            return put((*path, name), self._beliefs_in(text, path))
        if name is not None and not text:
            return put((*path, name), None)
        check_new_name("" if column else text, [*tree.studies, *scenario.beliefs], path)
        if name is None:
            return put((*path, text), list(beliefs_drawn(tree)))
        return Edit("rename", (*path, name), text)

    def _beliefs_in(self, text: str, path: Path) -> list[str]:
        beliefs = self.document.scenario.beliefs
        names = names_in(text)
        for name in names:
            if name not in beliefs:
                raise Fault(path, unknown("belief", name, beliefs))
        return names

    def show_controls(self) -> None:
        self.most.show_value(self.settings.sample)
        self.costs.refresh()
        studies = self.document.scenario.trees[self.document.name].studies
        rows = [(name, names_text(members)) for name, members in studies.items()]
        self.studies.show_rows(["Study", "Its beliefs"], [*rows, ("", "")], [0, 1])


class StoppingView(_BuyingView[StoppingSettings]):
    TYPE = STOPPING

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "ahead")
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self.setLayout(column((self.canvas, 1), self.legend))
        self.controls.setLayout(
            column(
                Section("The test", row("Trials of", (self.subject, 1)), self.costs, is_open=True),
                Section("Picture's look-ahead", column("Most trials", self.most)),
            )
        )

    def show_page(self, page: SubjectPage, glide: bool) -> None:
        super().show_page(page, glide)
        if CURVES in page.pictures:
            self.legend.setText(page.pictures[CURVES].scene.legend)

    def show_controls(self) -> None:
        self.most.show_value(self.settings.ahead)
        self.costs.refresh(fixed_cost=False)

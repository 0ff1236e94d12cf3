"""The controls of the pages Plan a study and Test or decide."""

from typing import TypeVar

from sodesk.core import limits
from sodesk.gui.information.studies import NoiseGrid, StudiesEditor
from sodesk.gui.information.subject import SubjectChoice
from sodesk.gui.widgets.inputs import Count
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information.sample_size import (
    CURVES,
    ONE_TRIAL,
    SAMPLE_SIZE,
    SIZES,
    SampleSizePage,
    SampleSizeSettings,
)
from sodesk.pages.information.stopping import StoppingSettings
from sodesk.pages.information.subjects import SubjectPage
from sodesk.pages.trees.kind import STOPPING
from sodesk.pages.types import S

P = TypeVar("P", bound=SubjectPage)


class _BuyingView(PageView[S, P]):
    """What both pages have: a picture, its subject and its range, which is saved under `setting`, and the costs."""

    def __init__(self, workspace: Workspace, setting: str) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(CURVES)
        self.subject = SubjectChoice(self.document, "What to test", with_costs=True)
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
            "What one trial or measurement costs. A study of several things pays this for each of them.",
            is_amount=True,
        )
        self.costs.field("Fixed cost", "fixed_cost", "Paid once, for a study of any size", is_amount=True)
        self.costs.field(
            "Times used",
            "decisions",
            "How many decisions like this one, such as one for each customer, will use the result and share its cost",
        )
        self.costs["trial_cost"].editingFinished.connect(self.subject.keep)
        self.costs["fixed_cost"].editingFinished.connect(self.subject.keep)

    def show_page(self, page: P, glide: bool) -> None:
        self.subject.show_subject(page.subject)
        super().show_page(page, glide)


class SampleSizeView(_BuyingView[SampleSizeSettings, SampleSizePage]):
    TYPE = SAMPLE_SIZE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "sample")
        self.one = self.add_grid(ONE_TRIAL, 3)
        self.sizes = self.add_grid(SIZES, 5)
        self.noises = NoiseGrid(self.document)
        self.editor = StudiesEditor(self.document)
        self.studies = self.editor.grid
        self.setLayout(column((self.canvas, 1), self.one, self.sizes))
        self.controls.setLayout(
            column(
                Section(
                    "The study", row("Trials of", (self.subject, 1)), self.noises, self.costs, is_open=True
                ),
                Section("Range of the picture", column("Most trials", self.most)),
                Section("Studies of several things", self.editor),
            )
        )

    def show_page(self, page: SampleSizePage, glide: bool) -> None:
        self.noises.show_amounts(page.amounts)
        self.editor.offer(page.members, page.subject)
        super().show_page(page, glide)

    def show_controls(self) -> None:
        self.most.show_value(self.settings.sample)
        self.costs.refresh()
        self.noises.refresh()
        self.editor.refresh()


class StoppingView(_BuyingView[StoppingSettings, SubjectPage]):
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

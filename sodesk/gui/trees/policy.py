"""The view of the best policy, and of how each option may turn out."""

from PySide6.QtWidgets import QListWidget

from sodesk.gui.widgets.inputs import Toggle
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Page
from sodesk.pages.trees.policy import CRITERIA, OPTIONS, POLICY, PROFILES, STEPS, PolicySettings


class PolicyView(PageView[PolicySettings, Page]):
    TYPE = POLICY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.steps = QListWidget()
        self.steps.setAccessibleName(STEPS)
        self.steps.setFixedWidth(220)
        self.steps.setWordWrap(True)
        self.risk = self.add_canvas(PROFILES)
        self.table = self.add_grid(OPTIONS, 4)
        self.criteria = self.add_grid(CRITERIA, 4)
        self.dominance = self.add_remark("dominance")
        self.cumulative = Toggle(
            "Cumulative",
            lambda on: self.document.adjust(cumulative=on or None),
            "The probability of each total or less",
        )
        left = column(text_label(STEPS, bold=True), self.steps)
        right = column(
            row(
                (text_label("Risk profiles: the probability of each final total", bold=True), 1),
                self.cumulative,
            ),
            (self.risk, 1),
            self.dominance,
            self.add_remark("start"),
        )
        self.setLayout(column((row(left, (right, 1)), 1), self.table, self.criteria))

    def show_controls(self) -> None:
        self.cumulative.setChecked(self.settings.cumulative)

    def show_page(self, page: Page, glide: bool) -> None:
        super().show_page(page, glide)
        self.steps.clear()
        self.steps.addItems([text for (text,) in page.tables[STEPS].rows])

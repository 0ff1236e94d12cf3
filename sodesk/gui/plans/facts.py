"""The view that shows where a fact holds, and why."""

from PySide6.QtWidgets import QListWidget

from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.facts import (
    ALL_FACTS,
    CURVE,
    FACTS,
    LABEL,
    LABEL_HEADING,
    REASON,
    TREE,
    TREE_PREFIX,
    FactsPage,
    FactsSettings,
)
from sodesk.scenario.check import fault_of


class FactsView(PageView[FactsSettings, FactsPage]):
    TYPE = FACTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tree = TreeCanvas(workspace, TREE, TREE_PREFIX)
        self.add_canvas(TREE, self.tree)
        self.curve = self.add_canvas(CURVE)
        self.why = self.add_remark(REASON)
        self.facts = self.add_grid(ALL_FACTS, most_rows=7, wide_first=True)
        self.facts.chosen.connect(self._choose)
        self.label = QListWidget()
        self.label.setWordWrap(True)
        self.label.setAccessibleName(LABEL)
        lower = holding(row((column(text_label(LABEL_HEADING, soft=True), self.label), 3), (self.curve, 2)))
        lower.setFixedHeight(170)
        self.setLayout(column((self.tree, 1), row((self.why, 1), self.tree.tools), lower))
        self.controls.setLayout(column(self.facts))

    def _choose(self, index: int) -> None:
        if self.shown:
            self.document.adjust(fact=self.shown.facts[index])

    def show_controls(self) -> None:
        self.facts.setVisible(not fault_of(self.document.scenario, *self.document.path))

    def show_page(self, page: FactsPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.facts.show_current(page.facts.index(page.fact))
        self.label.clear()
        self.label.addItems([line for (line,) in page.tables[LABEL].rows])

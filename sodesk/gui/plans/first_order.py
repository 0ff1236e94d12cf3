"""The view of the best plan above the first-order plan."""

from sodesk.gui.plans.fitted import FittedView
from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Page
from sodesk.pages.plans import first_order as page


class FirstOrderView(FittedView[page.FirstOrderSettings, Page]):
    TYPE = page.FIRST_ORDER

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.trees = [
            TreeCanvas(workspace, page.LEARNING_TREE, page.LEARNING_PREFIX),
            TreeCanvas(workspace, page.FIRST_ORDER_TREE, page.FIRST_ORDER_PREFIX),
        ]
        layout = column()
        for tree in self.trees:
            title = tree.accessibleName()
            heading = row((text_label(title, bold=True), 1), tree.tools)
            layout.addLayout(column(heading, (self.add_canvas(title, tree), 1)), 1)
        self.setLayout(layout)
        self.fit_to(self.trees[0])

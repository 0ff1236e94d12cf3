"""The views of the two pages about switching between options."""

from sodesk.gui.widgets.layout import column
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Page
from sodesk.pages.runs.bandit import BANDIT, NEXT_TRIAL_TABLE, POLICIES_PICTURE
from sodesk.pages.runs.switching import AGENTS_PICTURE, SWITCHING
from sodesk.pages.settings import Settings


class SwitchingView(PageView[Settings, Page]):
    TYPE = SWITCHING

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(AGENTS_PICTURE)
        self.setLayout(column((self.canvas, 1)))


class BanditView(PageView[Settings, Page]):
    TYPE = BANDIT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(POLICIES_PICTURE)
        self.table = self.add_grid(NEXT_TRIAL_TABLE, 5)
        self.setLayout(column((self.canvas, 1), self.table))

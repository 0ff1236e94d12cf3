"""The Search workspace."""

from sodesk.gui.searches.search import SearchView
from sodesk.gui.widgets.layout import row
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Page
from sodesk.pages.searches.kind import KIND
from sodesk.pages.searches.method import MethodSettings
from sodesk.pages.searches.time_allowed import PICTURES, TIME_ALLOWED


class TimeAllowedView(PageView[MethodSettings, Page]):
    TYPE = TIME_ALLOWED

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setLayout(row(*map(self.add_canvas, PICTURES)))


class SearchWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (SearchView, TimeAllowedView)

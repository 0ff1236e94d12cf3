"""The Utility workspace."""

from sodesk.gui.utilities.curve import CurveView
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.pages.utilities.kind import KIND


class UtilityWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (CurveView,)

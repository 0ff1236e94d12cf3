"""The Run workspace."""

from sodesk.gui.runs.outcome import OutcomeView
from sodesk.gui.runs.over_time import OverTimeView
from sodesk.gui.runs.policy import PlayView, PolicyView
from sodesk.gui.runs.preference_map import PreferenceView
from sodesk.gui.runs.switching import BanditView, SwitchingView
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.pages.runs.kind import KIND


class RunWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (OutcomeView, OverTimeView, PreferenceView, SwitchingView, PolicyView, PlayView, BanditView)

"""The Run workspace."""

from sodesk.gui.runs.outcome import OutcomeView
from sodesk.gui.runs.over_time import OverTimeView
from sodesk.gui.runs.preference_map import PreferenceView
from sodesk.gui.runs.switching import BanditView, SwitchingView
from sodesk.gui.workspace.tabs import PagedWorkspace


class RunWorkspace(PagedWorkspace):
    PAGES = {  # noqa: RUF012
        "Outcome": OutcomeView,
        "Unfolding": OverTimeView,
        "Preference map": PreferenceView,
        "Living with it": SwitchingView,
        "Bandit": BanditView,
    }

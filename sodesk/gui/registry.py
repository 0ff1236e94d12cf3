"""From the section of an address, such as "beliefs" in "beliefs.coin", to the widgets that show it."""

from collections.abc import Callable
from typing import NamedTuple

from sodesk.analysis.beliefs import analyse_belief
from sodesk.analysis.searches import analyse_search
from sodesk.analysis.trees import analyse_tree
from sodesk.gui.beliefs.panel import BeliefPanel
from sodesk.gui.beliefs.workspace import BeliefWorkspace
from sodesk.gui.overview.panel import OverviewPanel
from sodesk.gui.overview.workspace import OverviewWorkspace
from sodesk.gui.searches.panel import SearchPanel
from sodesk.gui.searches.workspace import SearchWorkspace
from sodesk.gui.trees.panel import TreePanel
from sodesk.gui.trees.workspace import TreeWorkspace
from sodesk.gui.workspace import Panel, Workspace
from sodesk.pictures.beliefs import odds_scene
from sodesk.pictures.scene import Scene
from sodesk.pictures.searches import alternatives_scene
from sodesk.pictures.trees import tree_scene
from sodesk.scenario.models import Scenario


class Entry(NamedTuple):
    heading: str
    question: str
    workspace: type[Workspace]
    panel: type[Panel]
    picture: Callable[[Scenario, str], Scene] | None = None
    """The one that stands for an item."""


OVERVIEW = Entry("Scenario", "", OverviewWorkspace, OverviewPanel)
SECTIONS = {
    "beliefs": Entry(
        "Beliefs",
        "What are the odds, and how sure am I?",
        BeliefWorkspace,
        BeliefPanel,
        lambda scenario, name: odds_scene(name, analyse_belief(scenario, name)),
    ),
    "trees": Entry(
        "Trees",
        "What should I choose? Is it worth finding out first?",
        TreeWorkspace,
        TreePanel,
        lambda scenario, name: tree_scene(name, analyse_tree(scenario, name)),
    ),
    "searches": Entry(
        "Searches",
        "Look at one more, or stop?",
        SearchWorkspace,
        SearchPanel,
        lambda scenario, name: alternatives_scene(name, analyse_search(scenario, name)),
    ),
}

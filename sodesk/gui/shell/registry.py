"""From the section of an address, such as "beliefs" in "beliefs.coin", to the widgets that show it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from sodesk.drawing.scene import Scene
from sodesk.gui.beliefs.create import NewBeliefDialog
from sodesk.gui.beliefs.panel import BeliefPanel
from sodesk.gui.beliefs.workspace import BeliefWorkspace
from sodesk.gui.lessons.workspace import LessonPanel, LessonWorkspace
from sodesk.gui.overview.panel import OverviewPanel
from sodesk.gui.overview.workspace import OverviewWorkspace
from sodesk.gui.plans.workspace import PlanPanel, PlanWorkspace, new_plan
from sodesk.gui.runs.panel import RunPanel
from sodesk.gui.runs.workspace import RunWorkspace
from sodesk.gui.searches.create import NewSearchDialog
from sodesk.gui.searches.panel import SearchPanel
from sodesk.gui.searches.workspace import SearchWorkspace
from sodesk.gui.trees.panel import TreePanel
from sodesk.gui.trees.workspace import TreeWorkspace
from sodesk.gui.utilities.panel import UtilityPanel
from sodesk.gui.utilities.workspace import UtilityWorkspace
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages import catalogue
from sodesk.scenario.lessons import steps as lessons
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs import edits as run_edits
from sodesk.scenario.trees import edits as tree_edits
from sodesk.scenario.utilities import edits as utility_edits


class Entry(NamedTuple):
    heading: str
    question: str
    workspace: type[Workspace]
    panel: type[Panel]
    picture: Callable[[Scenario, str], Scene] | None = None
    """The one that stands for an item."""
    noun: str = ""
    create: Callable[[QWidget, Document], object] | None = None


OVERVIEW = Entry("Scenario", "", OverviewWorkspace, OverviewPanel)


def _lesson_picture(scenario: Scenario, name: str) -> Scene:
    section, _, shown = scenario.lessons[name].steps[-1].show.partition(".")
    picture = SECTIONS[section].picture
    assert picture
    return picture(lessons.compile_lesson(scenario, name)[-1], shown)


SECTIONS: dict[str, Entry] = {
    "lessons": Entry(
        "Lessons",
        "Lessons: a few minutes each",
        LessonWorkspace,
        LessonPanel,
        _lesson_picture,
        "lesson",
        lambda _, document: document.create("lessons", lessons.create),
    ),
    "beliefs": Entry(
        *catalogue.SECTIONS["beliefs"],
        BeliefWorkspace,
        BeliefPanel,
        catalogue.kind_of("beliefs").thumbnail,
        "belief",
        lambda parent, document: NewBeliefDialog(parent, document).open(),
    ),
    "trees": Entry(
        *catalogue.SECTIONS["trees"],
        TreeWorkspace,
        TreePanel,
        catalogue.kind_of("trees").thumbnail,
        "tree",
        lambda _, document: document.create("trees", tree_edits.create),
    ),
    "searches": Entry(
        *catalogue.SECTIONS["searches"],
        SearchWorkspace,
        SearchPanel,
        catalogue.kind_of("searches").thumbnail,
        "search",
        lambda parent, document: NewSearchDialog(parent, document).open(),
    ),
    "runs": Entry(
        *catalogue.SECTIONS["runs"],
        RunWorkspace,
        RunPanel,
        catalogue.kind_of("runs").thumbnail,
        "run",
        lambda _, document: document.create("runs", run_edits.create),
    ),
    "plans": Entry(
        *catalogue.SECTIONS["plans"],
        PlanWorkspace,
        PlanPanel,
        catalogue.kind_of("plans").thumbnail,
        "plan",
        new_plan,
    ),
    "utilities": Entry(
        *catalogue.SECTIONS["utilities"],
        UtilityWorkspace,
        UtilityPanel,
        None,
        "utility",
        lambda _, document: document.create("utilities", utility_edits.create),
    ),
}

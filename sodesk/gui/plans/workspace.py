"""The Plan workspace and its settings."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.document import Document
from sodesk.gui.form import Form
from sodesk.gui.pages import PagedWorkspace
from sodesk.gui.plans.describing import DescribingPage
from sodesk.gui.plans.doing import DoingPage, FirstOrderPage
from sodesk.gui.plans.facts import FactsPage
from sodesk.gui.plans.watching import WatchingPage
from sodesk.gui.trees.information import InformationPage
from sodesk.gui.workspace import Panel, Workspace
from sodesk.scenario import plan_edits


class PlanWorkspace(PagedWorkspace):
    PAGES = {  # noqa: RUF012
        "Plan": DoingPage,
        "Describe": DescribingPage,
        "First order": FirstOrderPage,
        "Facts": FactsPage,
        "Information": InformationPage,
        "Another agent": WatchingPage,
    }


class PlanPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form, self.beliefs = Form(self.document), BeliefsInUse(self.document)
        self.form.field("Horizon", "horizon", "The most actions, with those that are done")
        self.lay_out(self.form, self._controls, self.beliefs)

    def refresh(self) -> None:
        super().refresh()
        self.form.refresh()
        self.beliefs.show_beliefs(
            {action.belief for action in self.document.scenario.plans[self.document.name].actions.values()}
        )


def new_plan(_: object, document: Document) -> None:
    document.create("plans", plan_edits.create)
    document.adjust(page="Describe")

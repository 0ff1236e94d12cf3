"""The Plan workspace and its settings."""

from functools import partial

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.information.worth import InformationPage
from sodesk.gui.plans.describing import DescribingPage
from sodesk.gui.plans.doing import DoingPage, FirstOrderPage
from sodesk.gui.plans.facts import FactsPage
from sodesk.gui.plans.watching import WatchingPage
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.check import fault_of
from sodesk.scenario.plans import edits as plan_edits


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
        scenario, name = self.document.scenario, self.document.name
        plan = scenario.plans[name]
        # While an action is under way, the buttons end it, so that its outcome cannot be counted twice.
        going = plan.started and plan.actions.get(plan.started.action)
        ends = going.belief if going and not fault_of(scenario, "plans", name) else None
        self.beliefs.observe.instead = partial(plan_edits.record, scenario, name) if ends else None
        self.beliefs.heading.setText("How it ended" if ends else "Observe")
        self.beliefs.show_beliefs({ends} if ends else {action.belief for action in plan.actions.values()})
        if ends and plan.started and (plan.started.seen or plan.started.absent):
            # The belief's own forecast knows nothing of the reports. The drawn plan has the chances that do.
            self.beliefs.verdict.clear()


def new_plan(_: object, document: Document) -> None:
    document.create("plans", plan_edits.create)
    document.adjust(page="Describe")

"""The Plan workspace and its settings."""

from functools import partial

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.information.worth import PlanInformationView
from sodesk.gui.plans.describe import DescribeView
from sodesk.gui.plans.facts import FactsView
from sodesk.gui.plans.first_order import FirstOrderView
from sodesk.gui.plans.other_agent import OtherAgentView
from sodesk.gui.plans.plan import PlanView
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.plans.kind import KIND
from sodesk.scenario.check import fault_of
from sodesk.scenario.plans import edits as plan_edits


class PlanWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (PlanView, DescribeView, FirstOrderView, FactsView, PlanInformationView, OtherAgentView)


class PlanPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form = Form(self.document)
        self.form.field("Horizon", "horizon", "The most actions, with those that are done")
        self.beliefs = BeliefsInUse(self.document)
        self.lay_out(self.form, self._controls, self.beliefs)

    def refresh(self) -> None:
        super().refresh()
        self.form.refresh()
        scenario = self.document.scenario
        name = self.document.name
        plan = scenario.plans[name]
        started = plan.started
        awaited = None
        if started and not fault_of(scenario, "plans", name):
            awaited = plan.actions[started.action].belief
        if started and awaited:
            # While an action is under way, the buttons end it, so that its outcome cannot be counted twice.
            self.beliefs.observe.instead = partial(plan_edits.record, scenario, name)
            self.beliefs.heading.setText("How it ended")
            self.beliefs.show_beliefs({awaited})
            if started.seen or started.absent:
                # The belief's own forecast knows nothing of the reports. The drawn plan's probabilities do.
                self.beliefs.verdict.clear()
        else:
            self.beliefs.observe.instead = None
            self.beliefs.heading.setText("Observe")
            self.beliefs.show_beliefs({action.belief for action in plan.actions.values()})


def new_plan(_: object, document: Document) -> None:
    document.create("plans", plan_edits.create)
    document.adjust(page="describe")

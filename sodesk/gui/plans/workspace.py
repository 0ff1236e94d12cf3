"""The Plan workspace and its settings."""

from functools import partial

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.plans.describe import DescribeView
from sodesk.gui.plans.facts import FactsView
from sodesk.gui.plans.first_order import FirstOrderView
from sodesk.gui.plans.information import PlanInformationView
from sodesk.gui.plans.other_agent import OtherAgentView
from sodesk.gui.plans.plan import PlanView
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.plans.kind import KIND
from sodesk.scenario.action_types import beliefs_used
from sodesk.scenario.check import fault_of
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.compile import compile_plan

_OBSERVE = "Add an observation"


class PlanWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (PlanView, DescribeView, PlanInformationView, FirstOrderView, FactsView, OtherAgentView)


class PlanPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form = Form(self.document)
        self.form.unit()
        self.form.field("Horizon", "horizon", "Actions that are already done count too")
        self.beliefs = BeliefsInUse(self.document)
        self.beliefs.heading.hide()
        self.observing = Section(_OBSERVE, self.beliefs, is_open=True)
        about_horizon = text_label("The horizon is the most actions that you may take.", soft=True)
        self.lay_out(
            Section("The plan", self.form, about_horizon, is_open=True), self._controls, self.observing
        )

    def refresh(self) -> None:
        super().refresh()
        self.form.refresh()
        scenario = self.document.scenario
        name = self.document.name
        plan = scenario.plans[name]
        used = {belief for _, belief in beliefs_used(plan)}
        if plan.hidden and plan.started:
            used = set()  # its outcome is evidence, and no observation of any one belief
        self.observing.setVisible(not used.isdisjoint(scenario.beliefs))
        started = plan.started
        awaited = None
        if started and not fault_of(scenario, "plans", name):
            awaited = compile_plan(scenario, name).awaited_belief
        if started and awaited:
            # While an action is under way, the buttons end it, so that its outcome cannot be counted twice.
            self.beliefs.observe.instead = partial(plan_edits.record, scenario, name)
            self.observing.set_title("Record the outcome")
            self.beliefs.show_beliefs({awaited})
            if started.seen or started.absent:
                # The belief's own forecast knows nothing of the reports. The drawn plan's probabilities do.
                self.beliefs.verdict.clear()
        else:
            self.beliefs.observe.instead = None
            self.observing.set_title(_OBSERVE)
            self.beliefs.show_beliefs(used)


def new_plan(_: object, document: Document) -> None:
    document.create("plans", plan_edits.create)
    document.adjust(page="describe")

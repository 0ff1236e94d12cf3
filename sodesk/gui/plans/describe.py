"""The view on which a problem is described: its facts, actions, goals and rules."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QScrollArea

from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.scale import WIDE
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.records import Column, Records
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Page
from sodesk.pages.plans.describe import DESCRIBE, WARNINGS, DescribeSettings
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Plan
from sodesk.scenario.plans import edits as plan_edits

_HELP = (
    "A fact is any short phrase, such as “permit granted”; put commas between facts. "
    "Type in a table's last row to add to it, and clear a name to delete its row."
)
_PAYOFF = Column("value", is_amount=True)
_ACTION_COLUMNS = {
    "Needs these facts": Column("needs"),
    "Is blocked by": Column("unless"),
    "Cost": Column("cost", is_amount=True),
}
_OUTCOME_COLUMNS = {"Makes true": Column("add"), "Makes false": Column("remove"), "Payoff": _PAYOFF}
_GOAL_COLUMNS = {"Is reached when": Column("when"), "Payoff": _PAYOFF}
_RULE_COLUMNS = {"Whenever": Column("when")}


class DescribeView(PageView[DescribeSettings, Page]):
    TYPE = DESCRIBE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.warnings = self.add_remark(WARNINGS)
        self.warnings.setForegroundRole(QPalette.ColorRole.BrightText)
        self.form = Form(document)
        self.form.names("Facts at the start", "start", "What is true before any action, with commas between")
        self.actions_grid = Records(document, "Action", _ACTION_COLUMNS, self._name_action, 8)
        self.actions_grid.chosen.connect(self._choose_action)
        self.heading = text_label(bold=True)
        self.own = Form(document, self._action_path)
        self.own.choice("The outcome is", "belief", self._beliefs, setter=self._set_belief)
        self.effects = Records(document, "Outcome", _OUTCOME_COLUMNS, self._name_outcome, 7)
        self.goals = Records(document, "Goal", _GOAL_COLUMNS, partial(self._name_item, "goals", "label"), 4)
        self.rules = Records(
            document, "Rule: this is true", _RULE_COLUMNS, partial(self._name_item, "rules", "then"), 4
        )
        self._selected = holding(column(row((self.heading, 1), (self.own, 1)), self.effects))
        lower = row((column(self.goals, None), 3), (column(self.rules, None), 2))
        lower.setSpacing(WIDE)
        hint = text_label(_HELP, soft=True)
        content = column(self.warnings, hint, self.form, self.actions_grid, self._selected, lower, None)
        content.setSpacing(WIDE)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(scroller.Shape.NoFrame)
        scroller.setWidget(holding(content))
        scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.setLayout(column(scroller))
        self.setFocusProxy(self.form["start"])

    @property
    def _plan(self) -> Plan:
        return self.document.scenario.plans[self.document.name]

    @property
    def _action(self) -> str:
        """The name of the selected action."""
        names = list(self._plan.actions) or [""]
        return names[min(abs(self.settings.action), len(names) - 1)]

    def _action_path(self) -> Path:
        return (*self.document.path, "actions", self._action)

    def show_controls(self) -> None:
        plan = self._plan
        path = self.document.path
        self.form.refresh()
        self.actions_grid.show_records(
            [(name, (*path, "actions", name), action) for name, action in plan.actions.items()]
        )
        self.goals.show_records(
            [(goal.label, (*path, "goals", i), goal) for i, goal in enumerate(plan.goals)]
        )
        self.rules.show_records([(rule.then, (*path, "rules", i), rule) for i, rule in enumerate(plan.rules)])
        self._selected.setVisible(bool(plan.actions))
        if plan.actions:
            self._show_action()

    def _show_action(self) -> None:
        beliefs = self.document.scenario.beliefs
        action = self._plan.actions[self._action]
        path = self._action_path()
        outcomes = beliefs[action.belief].outcomes if action.belief in beliefs else ()
        self.heading.setText(f"What “{self._action}” does")
        self.own.refresh()
        if outcomes:
            self.effects.show_records(
                [(name, (*path, "outcomes", name), action.outcomes.get(name)) for name in outcomes]
            )
        else:
            self.effects.show_records([("always", path, action)], can_add=False)

    def _choose_action(self, index: int) -> None:
        if index < len(self._plan.actions):
            self.document.adjust(action=index or None)

    def _beliefs(self) -> dict[object, str]:
        return {
            None: "certain",
            **{name: f"uncertain: {name}" for name in self.document.scenario.beliefs},
            plan_edits.NEW: "uncertain: a new belief",
        }

    def _set_belief(self, belief: object) -> list[Edit]:
        return plan_edits.set_belief(self.document.scenario, self.document.name, self._action, belief)

    # The first cell of a row names it. A name in the last row adds a row, and clearing a name deletes one.

    def _name_action(self, index: int, text: str) -> list[Edit]:
        document = self.document
        path = (*document.path, "actions")
        names = list(self._plan.actions)
        if index == len(names):
            check_new_name(text, names, path)
            document.view = document.view.with_settings(action=index)
            return [put((*path, text), {})]
        if text:
            return plan_edits.rename_action(document.scenario, document.name, names[index], text)
        return [put((*path, names[index]), None)]

    def _name_outcome(self, index: int, text: str) -> list[Edit]:
        scenario = self.document.scenario
        belief = self._plan.actions[self._action].belief
        if belief not in scenario.beliefs:
            raise Fault((), "a certain action has just one outcome; make its outcome uncertain for more")
        outcomes = scenario.beliefs[belief].outcomes
        if index == len(outcomes):
            check_new_name(text, outcomes, ())
            return belief_edits.add_outcome(scenario, belief, text)
        if text:
            return belief_edits.rename_outcome(scenario, belief, index, text)
        return belief_edits.remove_outcome(scenario, belief, index)

    def _name_item(self, section: str, key: str, index: int, text: str) -> list[Edit]:
        """Of a goal or a rule, whose name is under `key`."""
        path = (*self.document.path, section, index)
        if index == len(getattr(self._plan, section)):
            return [Edit("insert", path, {key: text})] if text else []
        return [put((*path, key), text) if text else put(path, None)]

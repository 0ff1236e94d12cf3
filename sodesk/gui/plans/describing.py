"""The page on which a problem is described: its facts, actions, goals and rules."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QScrollArea

from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.records import NAMES, NUMBER, Records
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Plan
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.compile import compile_plan

_ADVICE = "Facts are any short phrases, with commas between. Type in a table's last row to add to it; clear a name to delete its row."


class DescribingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.form, self.own = Form(document), Form(document, self._action_path)
        self.form.names("True at the start", "start")
        self.actions_grid = Records(
            document,
            "Action",
            {"Needs": ("needs", NAMES), "Unless": ("unless", NAMES), "Cost": ("cost", NUMBER)},
            self._name_action,
            5,
        )
        self.actions_grid.chosen.connect(
            lambda i: document.adjust(action=i or None) if i < len(self._plan.actions) else None
        )
        self.own.choice(
            "Its outcome is",
            "belief",
            self._beliefs,
            setter=lambda belief: plan_edits.set_belief(
                document.scenario, document.name, self._action, belief
            ),
        )
        self.effects = Records(
            document,
            "Outcome",
            {"Adds": ("add", NAMES), "Removes": ("remove", NAMES), "Value": ("value", NUMBER)},
            self._name_outcome,
            4,
        )
        self.goals = Records(
            document,
            "Goal",
            {"When": ("when", NAMES), "Value": ("value", NUMBER)},
            partial(self._name_item, "goals", "label"),
            4,
        )
        self.rules = Records(
            document,
            "Rule: this holds",
            {"When": ("when", NAMES)},
            partial(self._name_item, "rules", "then"),
            4,
        )
        self.heading, self.warnings = text_label(bold=True), text_label()
        self.warnings.setForegroundRole(QPalette.ColorRole.BrightText)
        self._selected = holding(column(row((self.heading, 1), (self.own, 1)), self.effects))
        lower = row((column(self.goals, None), 3), (column(self.rules, None), 2))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(scroller.Shape.NoFrame)
        scroller.setWidget(
            holding(
                column(
                    self.warnings,
                    self.form,
                    self.actions_grid,
                    self._selected,
                    lower,
                    text_label(_ADVICE, 12, soft=True),
                    None,
                )
            )
        )
        scroller.setBackgroundRole(QPalette.ColorRole.Window)  # against which fields show in dark colours too
        self.setLayout(column(scroller))
        self.setFocusProxy(self.form["start"])

    @property
    def _plan(self) -> Plan:
        return self.document.scenario.plans[self.document.name]

    @property
    def _action(self) -> str:
        names = list(self._plan.actions) or [""]
        return names[min(abs(self.document.view.setting("action", 0)), len(names) - 1)]

    def _action_path(self) -> Path:
        return (*self.document.path, "actions", self._action)

    def _beliefs(self) -> dict[object, str]:
        return {
            None: "certain",
            **{name: f"drawn from {name}" for name in self.document.scenario.beliefs},
            plan_edits.NEW: "uncertain: a new belief",
        }

    def _name_action(self, index: int, text: str) -> list[Edit]:
        document, path, old = (
            self.document,
            (*self.document.path, "actions"),
            [*self._plan.actions, None][index],
        )
        if old is None:
            check_new_name(text, self._plan.actions, path)
            document.view = document.view.with_settings(action=index)
            return [put((*path, text), {})]
        return (
            plan_edits.rename_action(document.scenario, document.name, old, text)
            if text
            else [put((*path, old), None)]
        )

    def _name_outcome(self, index: int, text: str) -> list[Edit]:
        scenario, belief = self.document.scenario, self._plan.actions[self._action].belief
        if belief not in scenario.beliefs:
            raise Fault((), "a certain action has just one outcome; give it a belief for more")
        if index == len(outcomes := scenario.beliefs[belief].outcomes):
            check_new_name(text, outcomes, ())
            return belief_edits.add_outcome(scenario, belief, text)
        return (
            belief_edits.rename_outcome(scenario, belief, index, text)
            if text
            else belief_edits.remove_outcome(scenario, belief, index)
        )

    def _name_item(self, key: str, name: str, index: int, text: str) -> list[Edit]:
        path = (*self.document.path, key, index)
        if index == len(getattr(self._plan, key)):
            return [Edit("insert", path, {name: text})] * bool(text)
        return [put((*path, name), text) if text else put(path, None)]

    def draw(self, glide: bool) -> None:
        scenario, plan, path = self.document.scenario, self._plan, self.document.path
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
            action, at = plan.actions[self._action], self._action_path()
            outcomes = scenario.beliefs[action.belief].outcomes if action.belief in scenario.beliefs else ()
            rows: list[tuple[str, Path, object]] = [
                (name, (*at, "outcomes", name), action.outcomes.get(name)) for name in outcomes
            ]
            self.heading.setText(f"What “{self._action}” does")
            self.own.refresh()
            self.effects.show_records(rows or [("always", at, action)], bool(rows))
        try:
            slips = [Fault((), text).sentence for text in plan_warnings(compile_plan(scenario, path[1]))]
            verdict = (
                "Some of this may be a slip." if slips else "All is in order: the page Plan has what to do."
            )
        except Fault as fault:
            slips, verdict = [], f"⚠ {fault}"
        self.workspace.verdict.setText(
            verdict
            if plan.actions and plan.goals
            else "Say what is true at the start, what can be done, and what you want."
        )
        self.warnings.setText("\n".join(f"⚠ {text}" for text in slips[:5]))
        self.warnings.setVisible(bool(slips))

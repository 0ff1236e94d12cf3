"""The view on which a problem is described: its facts, actions, goals and rules."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QScrollArea, QWidget

from sodesk.gui.plans.action import ActionEditor
from sodesk.gui.plans.diagnosis import DiagnosisDialog
from sodesk.gui.plans.hidden import HiddenStart
from sodesk.gui.widgets.layout import button, column, escaped, row, text_label
from sodesk.gui.widgets.scale import WIDE
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.records import Column, Records
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.describe import DESCRIBE, WARNINGS, DescribePage, DescribeSettings
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.models import Plan
from sodesk.scenario.plans import describing

_HELP = (
    "A fact is any short phrase, such as “permit granted”; put commas between facts. "
    "Type in a table's last row to add to it, and clear a name to delete its row. "
    "Name an action “swap {part}” to describe it once for several parts."
)
_PAYOFF = Column("value", is_amount=True)
_ACTION_COLUMNS = {
    "Needs these facts": Column("needs"),
    "Is blocked by": Column("unless"),
    "Cost": Column("cost", is_amount=True),
}
_GOAL_COLUMNS = {"Is reached when": Column("when"), "Payoff": _PAYOFF}
_RULE_COLUMNS = {"Whenever": Column("when")}


class DescribeView(PageView[DescribeSettings, DescribePage]):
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
        self.hidden = HiddenStart(document)
        self.action = ActionEditor(document)
        self.short_form = button(
            "Find a fault: list the faults, repairs and tests…",
            lambda: DiagnosisDialog(self, document, document.name).open(),
        )
        self.mend = button("", self._make_hidden, "Draw it once, unseen, before the first action")
        self.mend.hide()
        self.goals = Records(document, "Goal", _GOAL_COLUMNS, partial(self._name_item, "goals", "label"), 4)
        self.rules = Records(
            document, "Rule: this is true", _RULE_COLUMNS, partial(self._name_item, "rules", "then"), 4
        )
        lower = row((column(self.goals, None), 3), (column(self.rules, None), 2))
        lower.setSpacing(WIDE)
        hint = text_label(_HELP, soft=True)
        content = column(
            self.warnings,
            row(self.short_form, self.mend, None),
            hint,
            self.form,
            self.hidden,
            self.actions_grid,
            self.action,
            lower,
            None,
        )
        content.setSpacing(WIDE)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(scroller.Shape.NoFrame)
        scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.setLayout(column(scroller))
        holder = QWidget(
            scroller.viewport()
        )  # in place before it is filled, since each change of parent styles all again
        holder.setLayout(content)
        scroller.setWidget(holder)
        self.setFocusProxy(self.form["start"])

    @property
    def _plan(self) -> Plan:
        return self.document.scenario.plans[self.document.name]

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
        self.short_form.setVisible(
            not (plan.actions or plan.goals or plan.hidden or plan.start or plan.rules)
        )
        self.action.setVisible(bool(plan.actions))
        self._show_outcomes()

    def _show_outcomes(self) -> None:
        self.hidden.refresh()
        if self._plan.actions:
            self.action.refresh()

    def show_page(self, page: DescribePage, glide: bool) -> None:
        super().show_page(page, glide)
        self.hidden.outcomes.probabilities = page.probabilities
        self.action.effects.probabilities = page.probabilities
        self._show_outcomes()
        self.mend.setVisible(page.drawn_afresh is not None)
        self.mend.setText(escaped(f"Make “{page.drawn_afresh}” hidden"))

    def _make_hidden(self) -> None:
        document = self.document
        if self.shown and self.shown.drawn_afresh in document.scenario.beliefs:
            belief = str(self.shown.drawn_afresh)
            document.edit(
                "make a belief hidden",
                lambda: describing.make_hidden(document.scenario, document.name, belief),
            )

    def _choose_action(self, index: int) -> None:
        if index < len(self._plan.actions) and index != self.settings.action:
            self.document.adjust(action=index or None, case=None, object=None)

    # The first cell of a row names it. A name in the last row adds a row, and clearing a name deletes one.

    def _name_action(self, index: int, text: str) -> list[Edit]:
        document = self.document
        path = (*document.path, "actions")
        names = list(self._plan.actions)
        if index == len(names):
            check_new_name(text, names, path)
            document.view = document.view.with_settings(action=index, case=None)
            return [put((*path, text), {})]
        if text:
            return describing.rename_action(document.scenario, document.name, names[index], text)
        return [put((*path, names[index]), None)]

    def _name_item(self, section: str, key: str, index: int, text: str) -> list[Edit]:
        """Of a goal or a rule, whose name is under `key`."""
        path = (*self.document.path, section, index)
        if index == len(getattr(self._plan, section)):
            return [Edit("insert", path, {key: text})] if text else []
        return [put((*path, key), text) if text else put(path, None)]

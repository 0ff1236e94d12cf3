"""A tree's settings: its rule and utility, the variables, and the beliefs that it draws from."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.trees.criteria import CriteriaEditor
from sodesk.gui.utilities.choice import add_utility_choice
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.variables import VariablesGrid
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.cost_names import named_as_costs
from sodesk.scenario.edits import Edit, apply
from sodesk.scenario.trees.criteria import ONLY_COSTS, done_with_utility, ready_for_utility, set_rule

_RULES = {
    "max-expected": "highest expected value",
    "min-expected": "lowest expected cost",
    "maximin": "best worst case (maximin)",
    "maximax": "highest possible (maximax)",
    "minimax": "least worst cost (minimax)",
    "minimin": "lowest possible (minimin)",
}
_COSTS_NOTE = "Payoffs are costs, and are taken from the total. So the highest value is the lowest cost."


class TreePanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.form = form = Form(document)
        form.unit()
        form.choice(
            "Goal",
            "rule",
            _RULES,
            "What a decision seeks. The last four ignore the probabilities.",
            self._set_goal,
        )
        add_utility_choice(
            form,
            document,
            lambda: document.path,
            "none (neutral to risk)",
            lambda: ready_for_utility(document.scenario, document.name),
            lambda: done_with_utility(document.scenario, document.name),
        )
        form.field(
            "Start",
            "start",
            "What you have before the first payoff, such as your cash. It matters to a utility.",
            is_amount=True,
        )
        self.costs_note = text_label(_COSTS_NOTE, soft=True)
        self.variables = VariablesGrid(document, 5)
        self.criteria = CriteriaEditor(document)
        self.beliefs = BeliefsInUse(document)
        self.lay_out(
            self._controls,
            self.beliefs,
            Section("The whole tree", form, self.costs_note, is_open=True),
            Section("Criteria", self.criteria),
            Section("Variables", self.variables, self.variables.in_full),
        )

    def _set_goal(self, rule: str) -> list[Edit]:
        document = self.document
        edits = set_rule(document.scenario, document.name, rule)
        # A view follows only the renaming of the selected item, so the amounts that it names keep their names.
        in_view = [value for settings in document.view.items.values() for value in settings.values()]
        return [*edits, *named_as_costs(apply(document.scenario, edits), document.name, in_view)]

    def refresh(self) -> None:
        super().refresh()
        self.form.refresh()
        self.costs_note.setVisible(self.document.scenario.trees[self.document.name].criteria == ONLY_COSTS)
        self.criteria.refresh()
        self.variables.refresh()
        self.beliefs.show_tree(self.document.name)

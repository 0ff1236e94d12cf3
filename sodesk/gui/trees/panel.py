"""A tree's settings: its rule and utility, the variables, and the beliefs that it draws from."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.utilities.choice import add_utility_choice
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.variables import VariablesGrid
from sodesk.gui.workspace.workspace import Panel, Workspace

_RULES = {
    "max-expected": "highest mean",
    "min-expected": "lowest mean (costs)",
    "maximin": "maximin: best worst case",
    "maximax": "maximax: best best case",
    "minimax": "minimax: least worst cost",
    "minimin": "minimin: least best cost",
}


class TreePanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.form = form = Form(document)
        form.choice("Rule", "rule", _RULES)
        add_utility_choice(form, document, lambda: document.path, "the total")
        form.field("Start", "start", "The position before the root")
        self.variables = VariablesGrid(document, 5)
        self.beliefs = BeliefsInUse(document)
        self.lay_out(
            self._controls, self.beliefs, text_label("The whole tree", bold=True), form, self.variables
        )

    def refresh(self) -> None:
        super().refresh()
        self.form.refresh()
        self.variables.refresh()
        self.beliefs.show_tree(self.document.name)

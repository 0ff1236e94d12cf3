"""A tree's settings: the beliefs that it draws from."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.widgets import text_label
from sodesk.gui.workspace import Panel, Workspace


class TreePanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.rule = text_label(soft=True)
        self.beliefs = BeliefsInUse(document)
        self.lay_out(self.rule, self.beliefs)

    def refresh(self) -> None:
        super().refresh()
        tree = self.document.scenario.trees[self.document.name]
        facts = {"Rule": tree.rule, "Utility": tree.utility, "Start": tree.start}
        self.rule.setText("\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact))
        self.beliefs.show_tree(self.document.name)

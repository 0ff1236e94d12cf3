"""The widgets of a belief."""

from sodesk.gui.beliefs.create import NewBeliefDialog
from sodesk.gui.beliefs.panel import BeliefPanel
from sodesk.gui.beliefs.workspace import BeliefWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets

WIDGETS = ItemWidgets(
    BeliefWorkspace, BeliefPanel, lambda parent, document: NewBeliefDialog(parent, document).open()
)

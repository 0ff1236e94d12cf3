"""The widgets of a utility."""

from sodesk.gui.utilities.panel import UtilityPanel
from sodesk.gui.utilities.workspace import UtilityWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets
from sodesk.scenario.utilities import edits

WIDGETS = ItemWidgets(
    UtilityWorkspace, UtilityPanel, lambda _, document: document.create("utilities", edits.create)
)

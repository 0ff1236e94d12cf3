"""The widgets of the scenario as a whole."""

from sodesk.gui.overview.panel import OverviewPanel
from sodesk.gui.overview.workspace import OverviewWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets

WIDGETS = ItemWidgets(OverviewWorkspace, OverviewPanel)

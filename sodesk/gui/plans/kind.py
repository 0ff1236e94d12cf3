"""The widgets of a plan."""

from sodesk.gui.plans.workspace import PlanPanel, PlanWorkspace, new_plan
from sodesk.gui.workspace.workspace import ItemWidgets

WIDGETS = ItemWidgets(PlanWorkspace, PlanPanel, new_plan)

"""The widgets of a tree."""

from sodesk.gui.trees.panel import TreePanel
from sodesk.gui.trees.workspace import TreeWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets
from sodesk.scenario.trees import edits

WIDGETS = ItemWidgets(TreeWorkspace, TreePanel, lambda _, document: document.create("trees", edits.create))

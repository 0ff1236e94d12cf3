"""The widgets of a run."""

from sodesk.gui.runs.panel import RunPanel
from sodesk.gui.runs.workspace import RunWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets
from sodesk.scenario.runs import edits

WIDGETS = ItemWidgets(RunWorkspace, RunPanel, lambda _, document: document.create("runs", edits.create))

"""The widgets of a group."""

from sodesk.gui.groups.create import NewGroupDialog
from sodesk.gui.groups.panel import GroupPanel
from sodesk.gui.groups.workspace import GroupWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets

WIDGETS = ItemWidgets(
    GroupWorkspace, GroupPanel, lambda parent, document: NewGroupDialog(parent, document).open()
)

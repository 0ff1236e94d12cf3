"""The widgets of a search."""

from sodesk.gui.searches.create import NewSearchDialog
from sodesk.gui.searches.panel import SearchPanel
from sodesk.gui.searches.workspace import SearchWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets

WIDGETS = ItemWidgets(
    SearchWorkspace, SearchPanel, lambda parent, document: NewSearchDialog(parent, document).open()
)

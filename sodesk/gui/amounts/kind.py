"""The widgets of an amount."""

from sodesk.gui.amounts.create import NewAmountDialog
from sodesk.gui.amounts.estimate import EstimateView
from sodesk.gui.amounts.panel import AmountPanel
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets
from sodesk.pages.amounts.kind import KIND


class AmountWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (EstimateView,)


WIDGETS = ItemWidgets(
    AmountWorkspace, AmountPanel, lambda parent, document: NewAmountDialog(parent, document).open()
)

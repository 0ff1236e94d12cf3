"""The Tree workspace."""

from sodesk.gui.information.regions import RegionsView
from sodesk.gui.information.samples import SampleSizeView, StoppingView
from sodesk.gui.information.worth import InformationView
from sodesk.gui.trees.cost_effect import CostEffectView
from sodesk.gui.trees.fold_back import FoldBackView
from sodesk.gui.trees.policy import PolicyView
from sodesk.gui.trees.sensitivity import SensitivityView
from sodesk.gui.trees.tree import TreeView
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.pages.trees.kind import KIND


class TreeWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (
        TreeView,
        PolicyView,
        SensitivityView,
        InformationView,
        SampleSizeView,
        CostEffectView,
        StoppingView,
        FoldBackView,
        RegionsView,
    )

"""The Tree workspace."""

from sodesk.gui.information.samples import SamplePage, TestingPage
from sodesk.gui.information.worth import InformationPage, RegionsPage
from sodesk.gui.trees.building import BuildingPage
from sodesk.gui.trees.folding import FoldingPage
from sodesk.gui.trees.policy import PolicyPage
from sodesk.gui.trees.sensitivity import SensitivityView
from sodesk.gui.workspace.tabs import PagedWorkspace


class TreeWorkspace(PagedWorkspace):
    PAGES = {  # noqa: RUF012
        "Tree": BuildingPage,
        "Fold back": FoldingPage,
        "Policy": PolicyPage,
        "Sensitivity": SensitivityView,
        "Information": InformationPage,
        "Regions": RegionsPage,
        "Trials to buy": SamplePage,
        "Test or decide": TestingPage,
    }

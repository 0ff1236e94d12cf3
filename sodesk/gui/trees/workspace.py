"""The Tree workspace."""

from sodesk.gui.pages import PagedWorkspace
from sodesk.gui.trees.building import BuildingPage
from sodesk.gui.trees.folding import FoldingPage
from sodesk.gui.trees.information import InformationPage, RegionsPage
from sodesk.gui.trees.policy import PolicyPage
from sodesk.gui.trees.samples import SamplePage, TestingPage
from sodesk.gui.trees.sensitivity import SensitivityPage


class TreeWorkspace(PagedWorkspace):
    PAGES = {  # noqa: RUF012
        "Tree": BuildingPage,
        "Fold back": FoldingPage,
        "Policy": PolicyPage,
        "Sensitivity": SensitivityPage,
        "Information": InformationPage,
        "Regions": RegionsPage,
        "Trials to buy": SamplePage,
        "Test or decide": TestingPage,
    }

"""The Belief workspace."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication

from sodesk.gui.beliefs.data import DataDialog
from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.beliefs.views.calculus import CalculusView
from sodesk.gui.beliefs.views.compare import CompareView
from sodesk.gui.beliefs.views.estimate import EstimateView
from sodesk.gui.beliefs.views.estimators import EstimatorsView
from sodesk.gui.beliefs.views.fair import FairView
from sodesk.gui.beliefs.views.hidden_die import HiddenDieView
from sodesk.gui.beliefs.views.how_many import HowManyView
from sodesk.gui.beliefs.views.predict import PredictView
from sodesk.gui.beliefs.views.prior import PriorView
from sodesk.gui.beliefs.views.priors import PriorsView
from sodesk.gui.beliefs.views.rivals import RivalsView
from sodesk.gui.beliefs.views.timeline import TimelineView
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import tools
from sodesk.pages.beliefs.kind import KIND


class BeliefWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (
        EstimateView,
        PriorView,
        FairView,
        CompareView,
        PriorsView,
        HowManyView,
        TimelineView,
        PredictView,
        HiddenDieView,
        CalculusView,
        EstimatorsView,
        RivalsView,
    )

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.observe = ObserveBar(document, columns=6, pixels=630, is_own_page=True)
        self.data = button(
            "Import…", self._add_data, "Paste observations, or read them from a spreadsheet or a text file"
        )
        self.data.setMinimumHeight(30)
        QShortcut(
            QKeySequence.StandardKey.Paste, self, lambda: self._add_data(QApplication.clipboard().text())
        )
        self.below.addWidget(tools(row((self.observe, 1), self.observe.batch, self.data)))

    def draw(self, glide: bool) -> None:
        self.observe.show_belief(self.document.name)
        super().draw(glide)

    def _add_data(self, text: str = "") -> None:
        DataDialog(self, self.document, text=text).open()

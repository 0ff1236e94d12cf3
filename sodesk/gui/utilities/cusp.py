"""The controls under a cusp's surface: the slider that opens its fold, and whose runs are drawn on it."""

from PySide6.QtWidgets import QWidget

from sodesk.gui.widgets.inputs import Choice, Slider
from sodesk.gui.widgets.layout import button, holding, row
from sodesk.gui.workspace.document import Document
from sodesk.pages.utilities.curve import CurvePage, CurveSettings
from sodesk.results.utilities.utility import splits_of
from sodesk.scenario.edits import dragged_to, moved

_NOTCHES = 120


class CuspControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._splits = (0.0, 1.0)
        """The ends of the slider."""
        self._samples = 0
        self.split = Slider("Open the fold", self._slide, lambda: document.commit("change the split"))
        self.split.setSingleStep(5)
        self.paths = Choice("Sample runs", lambda i: document.adjust(paths=i or None))
        self.paths.setMinimumContentsLength(18)
        self.again = button("Others", lambda: document.adjust(samples=self._samples + 1), "Other sample runs")
        self._runs = holding(row("   Sample runs", self.paths, self.again))
        self.setLayout(row("Open the fold", (self.split, 1), self._runs))

    def _slide(self, notch: int) -> None:
        document = self._document
        low, high = self._splits
        split = dragged_to(low + (high - low) * notch / _NOTCHES, low, high, high - low)
        document.preview([moved(document.committed, (*document.path, "cusp", "split"), split)])

    def show_page(self, page: CurvePage, settings: CurveSettings) -> None:
        self.setVisible(page.cusp is not None)
        if page.cusp is None:
            return
        if not self.split.isSliderDown():
            self._splits = splits_of(page.cusp)
        low, high = self._splits
        self.split.show_value(round(_NOTCHES * (page.cusp.split - low) / (high - low)), _NOTCHES)
        self._samples = settings.samples
        self.paths.show_options([*page.options, "none"], min(settings.paths, len(page.options)))
        self._runs.setVisible(bool(page.options))

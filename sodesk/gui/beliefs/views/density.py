"""The picture of the posterior with its legend, which three pages show."""

from PySide6.QtWidgets import QWidget

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.solid import pulled
from sodesk.gui.widgets.layout import column, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.document import Document
from sodesk.pages.beliefs.shared import DENSITY, LEGEND_GAP, BeliefPage, DensitySettings


class DensityBox(QWidget):
    """Dragging it turns a tetrahedron."""

    def __init__(self, document: Document, canvas: Canvas) -> None:
        super().__init__()
        self._document = document
        self._is_tetrahedron = False
        self.canvas = canvas
        self.canvas.pulled.connect(self._turn)
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self.setLayout(column((self.canvas, 1), self.legend))

    def show_page(self, page: BeliefPage) -> None:
        self._is_tetrahedron = len(page.outcomes) == 4
        entries = page.pictures[DENSITY].scene.legend.split(LEGEND_GAP)
        self.legend.setText(LEGEND_GAP.join(entry.replace(" ", "\N{NO-BREAK SPACE}") for entry in entries))

    def _turn(self, across: float, down: float) -> None:
        if not self._is_tetrahedron:
            return
        turned = DensitySettings.saved(self._document.view.settings).turned
        self._document.adjust(False, turned=pulled(turned, across, down))

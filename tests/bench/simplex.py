"""A frame of the triangle after an observation."""

import contourpy
import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from sodesk.drawing.triangle import GRID
from sodesk.scenario.edits import put
from tests.bench import Row, frame, median_time

PEER = "a bare pyqtgraph image with three contours"


def with_pyqtgraph(width, height):
    """On as large a grid, with the logarithms taken beforehand. It has no labels, verdict, panel or event curves."""
    x, y = np.mgrid[0 : 1 : GRID * 1j, 0 : 1 : GRID * 1j]
    log_p = np.log(np.array([1 - x - y / 2, x - y / 2, y]).clip(1e-9)).reshape(3, -1).astype(np.float32)
    window = pg.PlotWidget()
    window.resize(width, height)
    image = pg.ImageItem(lut=pg.colormap.get("viridis").getLookupTable(nPts=256))
    window.addItem(image)
    curve = window.plot()
    window.show()

    def draw(repeat):
        logs = np.float32([7 + repeat, 3, 2]) @ log_p
        density = np.exp(logs - logs.max()).reshape(GRID, GRID)
        ordered = np.sort(density, axis=None)
        mass = np.cumsum(ordered)
        contours = contourpy.contour_generator(z=density.T, line_type="ChunkCombinedNan")
        levels = ordered[np.searchsorted(mass, mass[-1] * np.array([0.05, 0.2, 0.5]))]
        lines = [np.vstack([contours.lines(level)[0][0], [np.nan, np.nan]]) for level in levels]
        curve.setData(*np.vstack(lines).T, connect="finite")
        image.setImage(density, levels=(0, 1))
        QApplication.processEvents()

    seconds = median_time(draw)
    window.close()
    return seconds


def rows(user):
    workspace = user.open("deliveries")

    def observe(repeat):
        workspace.observe.buttons[repeat % 3].click()

    yield Row("Observe: the triangle and the expectation curve", frame(user, observe))
    user.open("deliveries")
    user.document.edit("", [put(("beliefs", "deliveries", "values"), None)])
    user.settle()
    canvas = workspace.page.density.canvas
    theirs = with_pyqtgraph(canvas.width(), canvas.height())
    yield Row(
        f"Observe: a full simplex frame, {GRID}×{GRID}",
        frame(user, observe),
        0.016,
        PEER,
        theirs,
        2,
    )

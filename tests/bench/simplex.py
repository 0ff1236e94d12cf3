"""A frame of the triangle after an observation."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation

from sodesk.drawing.triangle import CORNERS, GRID
from sodesk.scenario.edits import put
from tests.bench import Row, frame, median_time


def with_matplotlib(width, height):
    """As many points as our grid has in the triangle, triangulated beforehand; no event curves or labels."""
    i, j = np.triu_indices(GRID)
    p = (np.array([i, j - i, GRID - 1 - j]) + 1e-3) / (GRID - 1)
    mesh, log_p = Triangulation(*(CORNERS @ p)), np.log(p)
    figure = Figure(figsize=(width / 100, height / 100), dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()

    def draw(repeat):
        density = np.exp(np.array([7 + repeat, 3, 2]) @ log_p)
        drawn = axes.tricontourf(mesh, density, levels=225), axes.tricontour(mesh, density, levels=3)
        canvas.draw()
        for artist in drawn:
            artist.remove()

    return median_time(draw, 5)


def rows(user):
    workspace = user.open("deliveries")

    def observe(repeat):
        workspace.observe.buttons[repeat % 3].click()

    yield Row("Observe: the triangle and the expectation curve", frame(user, observe))
    user.open("deliveries")
    user.document.edit("", [put(("beliefs", "deliveries", "values"), None)])
    user.settle()
    canvas = workspace.page.density.canvas
    theirs = with_matplotlib(canvas.width(), canvas.height())
    yield Row(
        f"Observe: a full simplex frame, {GRID}×{GRID}",
        frame(user, observe),
        0.016,
        "tricontourf, as many shades",
        theirs,
        10,
    )

"""A map whose columns are unevenly spaced is painted where its cells are."""

import numpy as np

from sodesk.drawing.qt.canvas import Canvas
from sodesk.pages.charts.regions import regions_scene
from sodesk.results.winners import Winners


def test_a_narrow_column_is_painted_narrow(user):
    first_leads = np.array([[1.0, 1, 1, -1]] * 2)
    winners = Winners(np.array([0, 5, 9.8, 10]), np.arange(2.0), np.array([first_leads, -first_leads]))
    canvas = Canvas("map")
    canvas.resize(800, 400)
    canvas.show_scene(regions_scene("map", winners, ["a", "b"], ("x", "y")), False)
    image = canvas.grab().toImage()
    left, near_the_edge, right = (image.pixel(canvas.point_of(x, -0.4)) for x in (0, 9.6, 10))
    assert left == near_the_edge != right

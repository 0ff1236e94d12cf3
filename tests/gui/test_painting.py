"""The shortcuts of painting change no picture, and a file's widgets are built before it shows."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from sodesk.drawing.qt.painter import thinned


def distances_to_line(points, line):
    starts = line[:-1]
    steps = np.diff(line)
    along = ((points[:, None] - starts) * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-300)
    return np.abs(points[:, None] - starts - along.clip(0, 1) * steps).min(axis=1)


@pytest.mark.parametrize("shape", ["bell", "stem", "noise"])
def test_a_thinned_line_stays_within_a_fifth_of_a_pixel(shape):
    x = np.linspace(0, 700, 203)
    y = 300 * np.exp(-(((x - 200) / 30) ** 2))
    if shape == "stem":
        x = np.full(203, 50.0)
    if shape == "noise":
        y = y + np.random.default_rng(0).normal(0, 0.05, 203)
    kept_x, kept_y = thinned(x, y)
    assert len(kept_x) < 150
    assert distances_to_line(x + 1j * y, kept_x + 1j * kept_y).max() < 0.2


def pixels_of(canvas):
    image = canvas.grab().toImage()
    return np.array(image.constBits(), dtype=int)


def test_axes_that_hold_still_look_as_when_first_painted(user):
    canvas = user.open("coin").page.density.canvas
    canvas.resize(canvas.width() - 7, canvas.height())
    first = pixels_of(canvas)
    texts = canvas.axis_texts
    for _ in range(2):
        assert np.abs(pixels_of(canvas) - first).mean() < 0.2
        assert canvas.axis_texts == texts
    assert len(texts) > 5


def test_a_file_shows_only_once_its_kinds_have_their_widgets(user):
    stack = user.window.scenario_view.item_view
    built_when_opened = []
    user.document.opening.connect(lambda: built_when_opened.append(stack.count()))
    user.window.filing.open("rule-sets")
    while user.is_busy():
        QApplication.processEvents()
    scenario = user.document.scenario
    assert scenario.runs and scenario.beliefs and scenario.utilities
    assert built_when_opened[0] >= 3

"""A figure as sheets that each fit a printed page at a size that can be read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from sodesk.drawing.qt.export import Sheet
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.drawing import TreeDrawing
from sodesk.drawing.trees.parts import parts_of
from sodesk.publish.blocks import Figure

_WIDTH = 780
_TALLEST = 1000
"""In a picture's own pixels. They are printed at seven eighths of their size, so that its texts have 7 to 9 points."""
_WIDEST_TREE = 850
_MOST_BANDS = 4
"""Pages of one picture's rows."""
_AXIS = 48
"""Pixels that the bottom axis takes."""


def _tree_sheets(figure: Figure, drawing: TreeDrawing) -> Iterator[Sheet]:
    parts = parts_of(drawing, _WIDEST_TREE, _TALLEST)
    for number, part in enumerate(parts, 1):
        title = figure.title
        if len(parts) > 1:
            title += f", part {number} of {len(parts)}: {part.where}"
        yield Sheet(title, part.scene, (max(part.width, _WIDTH), part.height), is_fixed=True)


def _bands(scene: Scene, count: int) -> Iterator[Scene]:
    """Rows that are too many for one page, from the top down."""
    edges = np.linspace(scene.y.high, scene.y.low, count + 1)
    edges[1:-1] = scene.y.high - (scene.y.high - edges[1:-1]).round()
    for high, low in pairwise(edges):
        yield replace(scene, y=replace(scene.y, low=float(low), high=float(high)))


def _sheets(figure: Figure) -> Iterator[Sheet]:
    scene = figure.scene
    if drawing := next((mark for mark in scene.marks if isinstance(mark, TreeDrawing)), None):
        yield from _tree_sheets(figure, drawing)
        return
    span = scene.y.high - scene.y.low
    frame = scene.margins[1] + scene.margins[3] + _AXIS
    least = span * scene.y.least_pixels
    if least + frame <= _TALLEST:
        height = max(min(figure.height, span * scene.y.most_pixels + frame), least + frame)
        yield Sheet(figure.title, scene, (_WIDTH, round(height)), is_fixed=True)
        return
    count = int(np.ceil(least / (_TALLEST - frame - scene.y.least_pixels)))
    for number, band in enumerate(islice(_bands(scene, count), _MOST_BANDS), 1):
        height = (band.y.high - band.y.low) * scene.y.least_pixels + frame
        title = f"{figure.title}, part {number} of {count}"
        if number == _MOST_BANDS < count:
            title += " (the rest are left out)"
        yield Sheet(title, band, (_WIDTH, round(height)), is_fixed=True)


def sheets_of(figure: Figure) -> list[Sheet]:
    return list(_sheets(figure))[figure.first : figure.end]

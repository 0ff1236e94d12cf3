"""Keeping the labels at the ends of curves apart, and in order."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeGuard

import numpy as np

from sodesk.drawing.fonts import metrics
from sodesk.drawing.marks import Label, Mark
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.text import in_two_lines, text_width


def _height(label: Label) -> float:
    return metrics(label.pixels, label.bold).height() * len(label.text.split("\n"))


def _stands_in_a_column(mark: Mark) -> TypeGuard[Label]:
    return isinstance(mark, Label) and mark.anchor == (0, 0.5) and mark.crowding == "move"


def _wrapped(marks: Sequence[Mark], painter: Painter) -> Sequence[Mark]:
    """The marks, with labels at the ends of curves in two lines where one would be cut short and two have room."""
    labels = list(filter(_stands_in_a_column, marks))
    if 2 * sum(map(_height, labels)) > painter.area.height():
        return marks
    broken: dict[Mark, Mark] = {
        label: replace(label, text=in_two_lines(label.text))
        for label in labels
        if text_width(label.text, label.pixels, label.bold) > label.width
    }
    return [broken.get(mark, mark) for mark in marks] if broken else marks


def spaced(marks: Sequence[Mark], painter: Painter) -> list[Mark]:
    """The marks, with labels that stand to the right of one x, as at the ends of curves, moved apart in order.

    Where there is no room for them all, the lowest are left out.
    """
    marks = _wrapped(marks, painter)
    columns: dict[float, list[Label]] = {}
    for mark in marks:
        if _stands_in_a_column(mark):
            columns.setdefault(mark.x, []).append(mark)
    moved: dict[Mark, Mark | None] = {}
    for labels in columns.values():
        labels.sort(key=lambda label: -label.y)
        wanted = [painter.at(label.x, label.y).y() + label.offset[1] for label in labels]
        # Those of curves that end far out of view are not drawn, and need no room.
        shown = [
            i for i, y in enumerate(wanted) if painter.area.top() - 20 <= y <= painter.area.bottom() + 20
        ]
        if len(shown) < 2:
            continue
        height = max(_height(label) for label in labels)
        places = _apart([wanted[i] for i in shown], height, painter.area.top(), painter.area.bottom())
        moved.update(dict.fromkeys(labels))
        for i, place in zip(shown, places, strict=False):
            across, down = labels[i].offset
            moved[labels[i]] = replace(labels[i], offset=(across, down + place - wanted[i]))
    return [placed for mark in marks if (placed := moved.get(mark, mark))]


def _apart(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """Centres for as many boxes of size `gap` as fit from `low` to `high`, in order and near the rising `wanted`.

    Less i gaps, the centres need only rise, so the least-squares places come from pooling adjacent violators.
    """
    count = min(len(wanted), int((high - low) // gap))
    steps = gap * np.arange(count)
    pools: list[list[float]] = []
    for place in (np.array(wanted[:count]) - steps).tolist():
        pools.append([place])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            last = pools.pop()
            pools[-1] += last
    rising = np.array([fmean(pool) for pool in pools for _ in pool])
    margin = gap / 2 + 0.01
    return list((rising.clip(low + margin, high - margin - gap * (count - 1)) + steps).tolist())

"""The picture of a sample's worth, cost and net gain against its size."""

from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Floats
from sodesk.drawing.marks import DASHED, Area, Curve, Dot, Dots, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.drawing.theme import Colour
from sodesk.results.information.sample_size import Advice, Purchase
from sodesk.units import Unit

_MOST_DOTS = 60
_NET_COLOUR = 2


class Terms(NamedTuple):
    """The words for a study, which depend on what it is of."""

    observation: str = "observation"
    trial: str = "trial"
    truth: str = "the true probabilities"
    """What an endless study would reveal, or more."""


class _Series(NamedTuple):
    name: str
    heights: Floats
    colour: Colour


def _ceiling_marks(ceiling: Estimate, most: float, unit: Unit, terms: Terms) -> list[Mark]:
    name = f"knowing {terms.truth}"
    text = f"{name}: {unit.figure(ceiling)}"
    return [
        Curve([0, most], [ceiling.value] * 2, "soft", 1.2, DASHED, key=name),
        Label(0, ceiling.value, text, "soft", (0, 1), (4, -2), backed=True, key=name),
    ]


def _series_marks(series: _Series, sizes: Floats, y: Axis) -> list[Mark]:
    """The label stands at the last point that is in view."""
    name, heights, colour = series
    last = np.flatnonzero((heights <= y.high) & (heights >= y.low))[-1]
    return [
        Curve(sizes, heights, colour, 2.2, key=name),
        Label(sizes[last], heights[last], name, colour, (0, 0.5), (6, 0), bold=True, key=name),
    ]


def _best_marks(advice: Advice, terms: Terms) -> list[Mark]:
    net = advice.net.value
    text = f"best: {words.counted(advice.trials, terms.trial)}"
    return [
        Dot(advice.trials, net, _NET_COLOUR, key="best"),
        Label(advice.trials, net, text, _NET_COLOUR, (0.5, 1), (0, -7), bold=True, backed=True, key="best"),
    ]


def purchase_scene(subject: str, found: Purchase, unit: Unit, terms: Terms) -> Scene:
    sizes = found.sizes
    most = sizes[-1]
    gains = np.array([gain.value for gain in found.gains])
    errors = np.array([gain.error for gain in found.gains])
    top = max(gains.max(), found.ceiling.value) or found.costs.max() or 1
    bottom = max(min(found.net.min(), 0), -top / 3)
    x = Axis(0, most, f"{terms.trial}s in the study", whole=True)
    y = Axis(
        *rounded_range(bottom, 1.04 * top),
        "gain in utility" if found.in_utility else "gain or cost",
        unit=unit,
    )
    curves = [_Series("value of sample", gains, "accent")]
    if found.costs.any():
        curves += [_Series("cost", found.costs, "fault"), _Series("net gain", found.net, _NET_COLOUR)]

    marks: list[Mark] = [
        Curve([0, most], [0, 0], "rule", 1),
        Area(np.r_[sizes, sizes[::-1]], np.r_[gains + errors, (gains - errors)[::-1]], "accent"),
        *_ceiling_marks(found.ceiling, most, unit, terms),
    ]
    for series in curves:
        marks += _series_marks(series, sizes, y)
    if len(sizes) < _MOST_DOTS:
        marks.append(Dots(sizes, gains, "accent"))
    if found.advice and found.advice.search.pays and found.advice.trials <= most:
        marks += _best_marks(found.advice, terms)

    def read_off(across: float, _: float) -> str:
        nearest = int(np.abs(sizes - across).argmin())
        lines = [f"{series.name}: {unit.number(series.heights[nearest])}" for series in curves]
        return "\n".join([words.counted(sizes[nearest], terms.trial), *lines])

    return Scene(f"{subject} {most}", marks, x, y, (8, 18, 136, 0), read_off=read_off)

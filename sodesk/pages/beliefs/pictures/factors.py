"""The pictures of a Bayes factor: as the observations came in, and by the strength of the prior."""

import math
from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DOTTED, Area, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.drawing.text import SMALL_PIXELS
from sodesk.pages.beliefs.factors import MODERATE, factor_text
from sodesk.pages.charts.curves import HEIGHT_STEPS
from sodesk.results.beliefs.evidence import Fairness, LogFactors

_LEAST_DECADES = 2
_MOST_DECADES = 100
"""On each side of 1. A factor beyond that runs along the edge."""
_LEAST_SIDE = 0.1
"""Of the longer side."""
_FEWEST_TRIALS = 10


def _decades(logs: Floats | float) -> Floats:
    return np.nan_to_num(np.divide(logs, math.log(10))).clip(-_MOST_DECADES, _MOST_DECADES)


def _range_holding(decades: Floats) -> tuple[float, float]:
    """Each side of 1 has the room that it needs, and at least enough for its label."""
    least = max(np.abs(decades).max() * _LEAST_SIDE, _LEAST_DECADES)
    below, above = (
        round_up(max(side, least), (1, 2, 3, 4, 6, 8, 10)) for side in (-decades.min(), decades.max())
    )
    return -below, above


def _factor_scene(subject: str, x: Axis, factors: LogFactors, held: Floats, noun: str) -> Scene:
    """The curve, over the band in which evidence is weak. It has room for the decades `held`, and x counts `noun`s."""
    low, high = _range_holding(held)
    places = x.place(factors.trials)
    weak = float(_decades(MODERATE))
    across = [x.low, x.high, x.high, x.low]
    marks: list[Mark] = [
        Area(across, [weak, weak, -weak, -weak], "soft", 0.13, key="weak"),
        Curve(across[:2], [0, 0], "soft", 1, DOTTED),
        Curve(places, _decades(factors.logs).clip(low, high), "accent", key="Bayes factor"),
        Label(x.low, high, "↑ favours not fair", "accent", (0, 0), (8, 0), SMALL_PIXELS, bold=True),
        Label(x.low, low, "↓ favours fair", "ink", (0, 1), (8, -3), SMALL_PIXELS, bold=True),
    ]

    def read_off(place: float, _: float) -> str:
        nearest = np.abs(places - place).argmin()
        return f"{words.counted(factors.trials[nearest], noun)}\n{factor_text(factors.logs[nearest])}"

    y = Axis(low, high, "Bayes factor (shaded: too weak to say)", log=True)
    return Scene(subject, marks, x, y, (10, 14, 16, 0), read_off=read_off)


def running_scene(name: str, fairness: Fairness) -> Scene:
    running = fairness.running
    last = round_up(max(fairness.trials, _FEWEST_TRIALS), HEIGHT_STEPS)
    heights = _decades(running.logs)
    x = Axis(0, last, "observations so far", whole=True)
    scene = _factor_scene(f"{name} running", x, running, heights, "observation")
    return scene.plus(Dot(fairness.trials, heights[-1], "accent", key="now"))


def strength_scene(name: str, fairness: Fairness) -> Scene:
    """The belief's own prior is a dot if it is centred on fair, and otherwise a level."""
    factors = fairness.by_strength
    low, high = np.log10(factors.trials[[0, -1]])
    own = float(_decades(fairness.log_factor))
    x = Axis(math.floor(low), math.ceil(high), "trials that a prior centred on fair counts as", log=True)
    scene = _factor_scene(
        f"{name} strength", x, factors, np.array([own, _decades(factors.logs).max()]), "trial"
    )
    label = Label(x.high, own, "your prior", "ink", (1, 1), (0, -5), SMALL_PIXELS, backed=True)
    if fairness.centred_strength is None:
        return scene.plus(Curve([x.low, x.high], [own, own], "ink", 1, "dashed"), label)
    place = math.log10(fairness.centred_strength)
    return scene.plus(Dot(place, own, key="own"), replace(label, x=place, anchor=(0, 0), offset=(8, 2)))

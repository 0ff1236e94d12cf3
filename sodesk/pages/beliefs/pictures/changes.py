"""The chance of a change at each point of a belief's history."""

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Backdrop, Curve
from sodesk.drawing.scene import Axis, Data, Scene, round_up

_MOST_STEMS = 400
"""With more entries, each stem is the highest of some neighbours."""
_THICK_STEMS = 40
_LEAST_TOP = 0.1


def changes_scene(above: Scene, places: Floats, trials: Floats, changed: Floats) -> Scene:
    """It lines up with the scene `above`. The arrays are by entry: its end on that axis and in trials, and the chance."""
    firsts = np.unique(np.searchsorted(places, np.linspace(places[0], places[-1], _MOST_STEMS)))
    if len(places) <= _MOST_STEMS:
        firsts = np.arange(len(places))
    heights = np.maximum.reduceat(changed, firsts)
    width = 4 if len(firsts) <= _THICK_STEMS else 1
    stems = Curve(places[firsts].repeat(3), np.outer(heights, [0, 1, 0]).ravel(), "accent", width)

    def read_off(x: float, _: float) -> str:
        nearest = np.abs(places - x).argmin()
        return f"after {words.counted(trials[nearest], 'observation')}: {words.percent(changed[nearest])}"

    def table() -> Data:
        return ["observations", "chance of a change just after"], zip(trials, changed, strict=True)

    y = Axis(0, round_up(max(changed.max(), _LEAST_TOP)), "chance of a change", percent=True)
    return Scene(
        f"{above.subject} changes",
        [Backdrop([stems])],
        above.x,
        y,
        above.margins,
        read_off=read_off,
        table=table,
    )

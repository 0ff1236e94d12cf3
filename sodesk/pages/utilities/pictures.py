"""A utility as a curve or, for a catastrophe, as two that fold over each other."""

from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.utilities.cusp import Cusp, fold_height
from sodesk.core.utilities.utility import Catastrophe, Standing, Threshold, Utility
from sodesk.drawing.marks import DASHED, DOTTED, Area, Arrow, Curve, Dot, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities.compile import cusp_of
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import NO_UNIT

UTILITY_PICTURE = "The utility"
UTILITY_KEY = "The higher the curve, the more a total is worth to you. ● the total that is named below it."
_CURVE_POINTS = 120
_MIDDLE_POINTS = 20
_MOST_HANDLES = 60
"""A curve of more points than this has no handles on them."""
_ROOM_FOR_LABEL = 0.25
"""The share of the picture's width that the label of a threshold or of the start needs."""


class _Surface(NamedTuple):
    """One curve, over the positions at which one can be on it."""

    name: str
    """The file's key: "curve", "upper" or "lower"."""
    across: Floats
    """In the axis's coordinates."""
    up: Floats

    @property
    def colour(self) -> str:
        return "fault" if self.name == "lower" else "accent"


def threshold_names(catastrophe: Catastrophe) -> dict[str, str]:
    """What to call each of `Catastrophe.thresholds`."""
    return {"fall": "ruin" if catastrophe.halts else "catastrophe", "recover": "recovery"}


def surface_names(catastrophe: Catastrophe) -> dict[str, str]:
    """What to call each curve, by its key in a file."""
    return {"curve": "utility", "upper": "normally", "lower": f"in {threshold_names(catastrophe)['fall']}"}


def _heights(utility: Utility, surface: str, positions: Floats) -> Floats:
    return utility(positions, np.array(surface == "lower"))


def _surface(utility: Utility, name: str, end: Threshold | None, x: Axis) -> _Surface:
    edge = float(np.clip(x.place(end.at), x.low, x.high)) if end else x.low
    if end and end.side > 0:
        across = np.linspace(x.low, edge, _CURVE_POINTS)
    else:
        across = np.linspace(edge, x.high, _CURVE_POINTS)
    up = _heights(utility, name, x.value(across))
    finite = ~np.isnan(up)
    return _Surface(name, across[finite], up[finite])


def _surfaces(utility: Utility, x: Axis) -> list[_Surface]:
    catastrophe = utility.catastrophe
    if catastrophe.fall is None:
        return [_surface(utility, "curve", None, x)]
    # If a fall halts, nothing leads back along the lower curve.
    lower_end = (
        Threshold(catastrophe.fall.at, -catastrophe.fall.side) if catastrophe.halts else catastrophe.recover
    )
    return [_surface(utility, "upper", catastrophe.fall, x), _surface(utility, "lower", lower_end, x)]


def height_axis(utility: Utility, x: Axis) -> Axis:
    heights = np.concatenate([surface.up for surface in _surfaces(utility, x)])
    low = heights.min() if len(heights) else 0
    high = heights.max() if len(heights) else 1
    margin = 0.04 * (high - low)
    return Axis(*rounded_range(low - margin, high + margin), "utility")


def standing_marks(utility: Utility, standing: Standing, x: Axis, y: Axis, key: str, text: str) -> list[Mark]:
    """A ring on the axis that can be dragged, and a dot on the curve above it."""
    across = float(np.clip(x.place(standing.position), x.low, x.high))
    up = float(np.nan_to_num(utility.at(standing), nan=y.low))
    label = f"{text} {x.unit.brief.given(standing.position)}"
    side = 1 if (x.high - across) / (x.high - x.low) > _ROOM_FOR_LABEL else -1
    anchor = (0 if side > 0 else 1, 1)
    return [
        Curve([across, across], [y.low, up], "ink", 1, DOTTED, key=key),
        Dot(across, up, key=key),
        Handle(across, y.low, "ink", key=key),
        Label(across, y.low, label, anchor=anchor, offset=(7 * side, -5), pixels=12, backed=True, key=key),
    ]


def _given_points(scenario: Scenario, name: str | None, surface: str) -> Floats:
    """By [point, position or utility]. There are none if the curve is a formula."""
    given = getattr(scenario.utilities[name], surface) if name else None
    if not isinstance(given, tuple):
        return np.empty((0, 2))
    return variables_of(scenario).points(given, ())


def _surface_marks(utility: Utility, surface: _Surface, points: Floats, x: Axis, movable: bool) -> list[Mark]:
    name, across, up = surface
    colour = surface.colour
    places = x.place(points[:, 0])
    marks: list[Mark] = []
    if len(points) <= _MOST_HANDLES:
        for i, (place, height) in enumerate(zip(places, points[:, 1], strict=True)):
            if x.low <= place <= x.high:
                marks.append(Handle(place, height, colour, radius=5, key=f"{name} {i}"))
    if len(across) < 2:
        return marks
    corners = np.union1d(across, places[(places > across[0]) & (places < across[-1])])
    marks.append(Curve(corners, _heights(utility, name, x.value(corners)), colour, 2.5, key=name))
    # The grip and the name go on the side that is away from the fold.
    fall = utility.catastrophe.fall
    is_right = fall is None or (name == "upper") == (fall.side < 0)
    i = round((0.8 if is_right else 0.2) * (len(across) - 1))
    if movable:
        marks.append(Handle(across[i], up[i], colour, "square", 5, key=f"{name} all"))
    if fall:
        # The name runs from the grip towards the fold, on the side that the curve leaves free.
        towards_fold = up[0 if is_right else -1]
        is_above = towards_fold <= up[i] or utility.catastrophe.halts
        across_anchor = 0.5 if utility.catastrophe.halts and name == "lower" else float(is_right)
        anchor = (across_anchor, 1 if is_above else 0)
        text = surface_names(utility.catastrophe)[name]
        marks.append(
            Label(
                across[i],
                up[i],
                text,
                colour,
                anchor,
                (0, -7 if is_above else 7),
                pixels=12,
                bold=True,
                key=name,
            )
        )
    return marks


def _jump_marks(
    utility: Utility, verb: str, threshold: Threshold, x: Axis, y: Axis, is_narrow: bool
) -> list[Mark]:
    """An arrow from one surface to the other, with its handle. `verb` is "fall" or "recover"."""
    key = f"{verb}_at"
    colour = "fault" if verb == "fall" else "accent"
    at = float(x.place(threshold.at))
    heights = utility(np.full(2, threshold.at), np.array([False, True]))
    heights = np.nan_to_num(heights, nan=y.low).clip(y.low, y.high)
    start, tip = heights if verb == "fall" else heights[::-1]
    room = x.high - at if threshold.side > 0 else at - x.low
    towards = threshold.side if room / (x.high - x.low) > _ROOM_FOR_LABEL else -threshold.side
    gap = "\n" if is_narrow else " "
    text = f"{threshold_names(utility.catastrophe)[verb]}{gap}at {x.unit.brief.threshold(threshold.at)}"
    anchor = (1.0 if towards < 0 else 0.0, 0.5)
    return [
        Arrow(at, start, tip, colour, key=key),
        Label(at, heights.mean(), text, colour, anchor, (10 * towards, 0), pixels=12, key=key),
        Handle(at, heights.mean(), colour, key=key),
    ]


def _cusp_marks(cusp: Cusp, x: Axis) -> list[Mark]:
    """A handle at its centre. Through that runs the middle of the fold; a smooth cusp has a handle for its width instead."""
    marks: list[Mark] = [Handle(float(x.place(cusp.centre)), 0, "ink", radius=5, key="centre")]
    if cusp.is_folded:
        y = fold_height(cusp.split) * np.linspace(-1, 1, _MIDDLE_POINTS)
        marks.append(Curve(x.place(cusp.position_of(y)), cusp.height * y, "soft", 1.2, DASHED, key="middle"))
    else:
        across = float(x.place(cusp.position_of(np.array(-1.0))))
        marks.append(Handle(across, -cusp.height, "accent", radius=5, key="width"))
    return marks


def _read_off(utility: Utility, surfaces: list[_Surface], x: Axis, across: float, _: float) -> str:
    position = x.value(np.array([across]))
    lines = [
        f"{surface_names(utility.catastrophe)[surface.name]}: {NO_UNIT.number(_heights(utility, surface.name, position)[0])}"
        for surface in surfaces
        if len(surface.across) and surface.across[0] <= across <= surface.across[-1]
    ]
    return "\n".join([f"at {x.unit.number(position[0])}", *lines]) if lines else ""


def utility_scene(scenario: Scenario, name: str | None, utility: Utility, x: Axis, y: Axis) -> Scene:
    """With no name, the utility is the position itself, and has no handles."""
    catastrophe = utility.catastrophe
    cusp = cusp_of(scenario, name) if name else None
    surfaces = _surfaces(utility, x)
    marks: list[Mark] = []
    if catastrophe.fall and catastrophe.recover:
        ends = np.repeat(x.place(np.array([catastrophe.fall.at, catastrophe.recover.at])), 2)
        marks.append(Area(ends, [y.low, y.high, y.high, y.low], "soft", 0.08, key="memory"))
    for surface in surfaces:
        points = _given_points(scenario, name, surface.name)
        marks += _surface_marks(utility, surface, points, x, movable=bool(name))
    for verb, threshold in catastrophe.thresholds.items():
        marks += _jump_marks(utility, verb, threshold, x, y, is_narrow=cusp is not None)
    if cusp:
        marks += _cusp_marks(cusp, x)
    marks.sort(key=lambda mark: isinstance(mark, Handle))  # handles are painted last
    read_off = partial(_read_off, utility, surfaces, x)
    return Scene(f"utility {name} {x.log}", marks, x, y, (10, 10, 18, 8), read_off=read_off)

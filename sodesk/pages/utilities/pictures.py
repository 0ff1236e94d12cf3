"""A utility as a curve or, for a catastrophe, as two that fold over each other."""

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.core.utilities.utility import Standing, Threshold, Utility
from sodesk.drawing.marks import DOTTED, Area, Arrow, Curve, Dot, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.formulas import variables_of


def _surfaces(utility: Utility, x: Axis) -> dict[str, tuple[Floats, Floats]]:
    """Each one over the positions at which one can be on it, in the axis's coordinates."""
    cliff, found = utility.cliff, dict[str, tuple[Floats, Floats]]()
    for name, end in (
        {"upper": cliff.fall, "lower": cliff.recover}.items() if cliff.fall else [("curve", None)]
    ):
        if name == "lower" and cliff.halts and cliff.fall:  # nothing leads along it
            end = Threshold(cliff.fall.at, -cliff.fall.side)
        edge = float(np.clip(x.place(end.at), x.low, x.high)) if end else x.low
        across = np.linspace(x.low, edge, 120) if end and end.side > 0 else np.linspace(edge, x.high, 120)
        up = utility(x.value(across), np.array(name == "lower"))
        found[name] = across[~np.isnan(up)], up[~np.isnan(up)]
    return found


def height_axis(utility: Utility, x: Axis) -> Axis:
    heights = np.concatenate([up for _, up in _surfaces(utility, x).values()])
    low, high = (heights.min(), heights.max()) if len(heights) else (0, 1)
    return Axis(*rounded_range(low - 0.04 * (high - low), high + 0.04 * (high - low)), "utility")


def standing_marks(utility: Utility, standing: Standing, x: Axis, y: Axis, key: str, text: str) -> list[Mark]:
    """A ring on the axis that can be dragged, and a dot on the curve above it."""
    across = float(np.clip(x.place(standing.position), x.low, x.high))
    up = float(
        np.nan_to_num(utility(np.array([standing.position]), np.array([standing.fallen]))[0], nan=y.low)
    )
    return [
        Curve([across] * 2, [y.low, up], "ink", 1, DOTTED, key=key),
        Dot(across, up, key=key),
        Handle(across, y.low, "ink", key=key),
        Label(
            across,
            y.low,
            f"{text} {words.number(standing.position)}",
            "ink",
            (0, 1),
            (7, -5),
            12,
            backed=True,
            key=key,
        ),
    ]


def utility_scene(scenario: Scenario, name: str | None, utility: Utility, x: Axis, y: Axis) -> Scene:
    """With no name, the utility is the position itself, and has no handles."""
    marks: list[Mark] = []
    handles: list[Mark] = []
    cliff, surfaces = utility.cliff, _surfaces(utility, x)
    for surface, (across, up) in surfaces.items():
        colour = "fault" if surface == "lower" else "accent"
        given = getattr(scenario.utilities[name], surface) if name else None
        points = (
            variables_of(scenario.variables).points(given, ())
            if isinstance(given, tuple)
            else np.empty((0, 2))
        )
        places = x.place(points[:, 0])
        handles += [
            Handle(at, height, colour, radius=5, key=f"{surface} {i}")
            for i, (at, height) in enumerate(zip(places, points[:, 1], strict=True))
            if x.low <= at <= x.high and len(points) <= 60
        ]
        if len(across) < 2:
            continue
        corners = np.union1d(across, places[(places > across[0]) & (places < across[-1])])
        marks.append(
            Curve(corners, utility(x.value(corners), np.array(surface == "lower")), colour, 2.5, key=surface)
        )
        is_right = (surface == "upper") == bool(cliff.fall and cliff.fall.side < 0) or not cliff.fall
        i = round((0.8 if is_right else 0.2) * (len(across) - 1))
        if name:
            handles.append(Handle(across[i], up[i], colour, "square", 5, key=f"{surface} all"))
        if cliff.fall:
            marks.append(Label(across[i], up[i], surface, colour, (0.5, 1), (0, -8), 12, True, key=surface))
    jumps = {"fall_at": cliff.fall, "recover_at": cliff.recover}
    ends = [float(x.place(jump.at)) for jump in jumps.values() if jump]
    if len(ends) == 2:
        marks.insert(0, Area(np.repeat(ends, 2), [y.low, y.high, y.high, y.low], "soft", 0.08, key="memory"))
    for at, (key, jump) in zip(ends, jumps.items(), strict=False):
        assert jump
        both = np.nan_to_num(utility(np.full(2, jump.at), np.array([False, True])), nan=y.low).clip(
            y.low, y.high
        )
        (start, tip), colour = (
            both if key == "fall_at" else both[::-1],
            "fault" if key == "fall_at" else "accent",
        )
        text = f"{'fall' if key == 'fall_at' else 'recover'} at {words.number(jump.at)}"
        room = (x.high - at if jump.side > 0 else at - x.low) / (x.high - x.low)
        towards = jump.side if room > 0.15 else -jump.side
        side = (float(towards < 0), 0.5), (10 * towards, 0)
        marks += [
            Arrow(at, start, tip, colour, key=key),
            Label(at, both.mean(), text, colour, *side, 12, key=key),
        ]
        handles.append(Handle(at, both.mean(), colour, key=key))

    def read_off(across: float, _: float) -> str:
        inside = {
            key: curve
            for key, curve in surfaces.items()
            if len(curve[0]) and curve[0][0] <= across <= curve[0][-1]
        }
        at = x.value(np.array([across]))
        worths = (f"{key} {words.number(utility(at, np.array(key == 'lower'))[0])}" for key in inside)
        return "\n".join([f"at {words.number(at[0])}", *worths]) if inside else ""

    return Scene(f"utility {name} {x.log}", marks + handles, x, y, (10, 10, 18, 8), read_off=read_off)

"""A prior's constraints as lines and handles.

A handle's key is "level I KEY" for a level of constraint I, or "new I KEY" for a bound that outcome I may be given.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.constrained.entropy import Constraint
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, Curve, Handle, Mark
from sodesk.drawing.triangle import CORNERS
from sodesk.scenario.beliefs.constraints.sentences import LEVELS

_EDGES = ((0, 1), (1, 2), (2, 0))
_NEW_BOUNDS = (("at_least", "at_most", 0.03), ("at_most", "at_least", 0.97))
"""Each kind of bound, its opposite, and where its handle waits until it is set: just inside the simplex."""
_ON_FACE = 1e-9
"""Allows for the rounding with which a bound's own line meets it."""
_ALONG = {"at_least": 0.5, "at_most": 0.5, "mean": 0.25}
"""Where a handle stands on its line. A mean's keeps clear of the dot that marks the belief's own mean."""


class _Level(NamedTuple):
    key: str
    """Of its handle."""
    name: str
    """One of `LEVELS`."""
    coefficients: Floats
    value: float

    @property
    def outcome(self) -> int | None:
        """The one whose probability it is about, if it is."""
        is_single = sorted(self.coefficients.tolist()) == [0] * (len(self.coefficients) - 1) + [1]
        return int(self.coefficients.argmax()) if is_single else None


def _levels(constraints: list[Constraint]) -> Iterator[_Level]:
    for i, constraint in enumerate(constraints):
        for name in LEVELS:
            if (value := getattr(constraint, name)) is not None:
                yield _Level(f"level {i} {name}", name, np.array(constraint.coefficients), value)


def _crossing(level: _Level, first: int, second: int) -> Floats | None:
    """The probabilities at which it crosses the edge between two outcomes' corners, if it does."""
    start, end = level.coefficients[[first, second]] - level.value
    if start == end or start * end > 0:
        return None
    unit = np.eye(len(level.coefficients))
    return np.asarray((end * unit[first] - start * unit[second]) / (end - start))


def _handle(x: float, y: float, level: _Level) -> Handle:
    if level.key.startswith("new"):
        return Handle(x, y, "soft", radius=5, key=level.key)
    return Handle(x, y, "accent", radius=7, key=level.key)


def _part_within(start: Floats, end: Floats, faces: Floats) -> tuple[float, float]:
    """As shares of the way between two probabilities, the stretch that meets the bounds; or the whole, if none does."""
    first = faces @ start + _ON_FACE
    slope = faces @ (end - start)
    crossings = -first / np.where(slope == 0, 1, slope)
    low = float(crossings[slope > 0].max(initial=0))
    high = float(crossings[slope < 0].min(initial=1))
    return (low, high) if low < high and (first[slope == 0] >= 0).all() else (0.0, 1.0)


def _on_triangle(level: _Level, faces: Floats) -> list[Mark]:
    """Its handle stands where it bounds the density, if it does."""
    crossings = [p for edge in _EDGES if (p := _crossing(level, *edge)) is not None]
    if not crossings:
        return []
    start = crossings[0]
    end = max(crossings, key=lambda p: float(np.abs(p - start).sum()))
    low, high = _part_within(start, end, faces)
    across, up = CORNERS @ (start + (low + _ALONG[level.name] * (high - low)) * (end - start))
    if level.key.startswith("new"):
        return [_handle(across, up, level)]
    x, y = CORNERS @ np.column_stack([start, end])
    line = Curve(x, y, "ink", 1.3, DOTTED if level.name == "mean" else DASHED, key=f"line of {level.key}")
    return [line, _handle(across, up, level)]


def _on_line(level: _Level) -> list[Mark]:
    p = _crossing(level, 0, 1)
    return [] if p is None else [_handle(p[0], 0, level)]


def _on_row(level: _Level) -> list[Mark]:
    """Each of four or more outcomes has a row, on which only a constraint about it alone can be shown."""
    return [] if level.outcome is None else [_handle(level.value, -(level.outcome + 1), level)]


def _unset(levels: list[_Level], size: int) -> Iterator[_Level]:
    """The bounds on single outcomes that could be added. Of two outcomes, one's bound is the other's opposite one."""
    taken = {(level.outcome, level.name) for level in levels}
    for outcome in range(1 if size == 2 else size):
        for name, opposite, value in _NEW_BOUNDS:
            if (outcome, name) not in taken and not (size == 2 and (1, opposite) in taken):
                yield _Level(f"new {outcome} {name}", name, np.eye(size)[outcome], value)


def constraint_marks(constraints: list[Constraint], size: int) -> list[Mark]:
    given = list(_levels(constraints))
    levels = [*_unset(given, size), *given]
    if size == 3:
        faces = np.reshape([face for each in constraints for face in each.faces], (-1, size))
        return [mark for level in levels for mark in _on_triangle(level, faces)]
    draw = _on_line if size == 2 else _on_row
    return [mark for level in levels for mark in draw(level)]

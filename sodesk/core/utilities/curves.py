"""Curves of one variable: through given points, and inverted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TIE, Floats, rounding_error, shortest_decimal, tied

Curve = Callable[[Floats], Floats]
_GRID_POINTS = 400
"""On which crossings are looked for."""
_MOST_CROSSINGS = 4
"""That are examined. One on a point of the grid shows in two cells, and each jump shows in one."""
_EVEN_SHARES = np.linspace(0, 1, 1000)
_ABOUT_A_GUESS = np.outer([-1, 1], 0.1 ** np.arange(4, 17)).ravel()
"""A bracket is cut evenly, and ever more closely about where a straight line would cross. As shares of its width."""
_NARROWEST = 1e-200
"""A bracket about 0 is narrowed no further than this."""
_SLOPE_STEPS = 1000
"""The slope at a crossing is taken over one of so many parts of its distance from 0."""
_CURVE_OPERATIONS = 10
"""What is allowed for the rounding in a curve's formula."""
_JUMP = 1e-3
"""A curve that makes this share of a cell's rise between neighbouring floats has a jump there."""
_VAGUEST = 0.01
"""As a share of the range. If rounding leaves a crossing vaguer than this, the curve is level."""


def through_points(x: Floats, y: Floats) -> Curve:
    """Straight lines between the points, with the first and the last extended. `x` must rise."""
    slopes = np.diff(y) / np.diff(x)

    def curve(at: Floats) -> Floats:
        piece = np.searchsorted(x[1:-1], at, side="right")
        return np.asarray(y[piece] + slopes[piece] * (at - x[piece]))

    return curve


class _Crossing(NamedTuple):
    position: float
    error: float
    """From the rounding of the position, and from that of the level over the slope."""


def _bracket(curve: Curve, level: float, cell: Floats, jumps: Sequence[float]) -> Floats:
    """Two positions within rounding of each other, between which the curve passes the level."""
    bracket = cell
    guess = next(((at - cell[0]) / (cell[1] - cell[0]) for at in jumps if cell[0] < at < cell[1]), 0.5)
    while bracket[1] - bracket[0] > rounding_error(np.abs(bracket).max()) + _NARROWEST:
        shares = np.sort(np.concatenate([_EVEN_SHARES, (guess + _ABOUT_A_GUESS).clip(0, 1)]))
        points = bracket[0] + shares * (bracket[1] - bracket[0])
        points[shares == 1] = bracket[1]
        misses = curve(points) - level
        sides = np.sign(misses)
        first = np.argmax(sides[:-1] * sides[1:] <= 0)
        bracket = points[first : first + 2]
        before, after = np.abs(misses[first : first + 2]).tolist()
        guess = before / (before + after) if 0 < before + after < np.inf else 0.5
    return bracket


def _crossing(
    curve: Curve, level: float, cell: Floats, bracket: Floats, width: float, rise: float
) -> _Crossing | None:
    """Within a cell, given as its two ends, over which the curve moves by `rise`. None if it jumps over the level."""
    # A logarithm is far steeper at a small crossing than over the whole cell.
    step = min(width, abs(bracket[0]) / _SLOPE_STEPS) or width
    slope = np.fmax(rise / width, np.ptp(curve(bracket[0] + np.array([0, step]))) / step)
    if cell[0] <= 0 <= cell[1] and tied(curve(np.zeros(1))[0], level, TIE * rise):
        bracket = np.zeros(2)  # a fair bet
    error = rounding_error(abs(bracket[0]) + abs(level) / slope, _CURVE_OPERATIONS)
    if np.ptp(curve(bracket)) <= _JUMP * rise + slope * error:
        return _Crossing(bracket.mean(), error)
    return None


def invert(curve: Curve, level: float, low: float, high: float, jumps: Sequence[float] = ()) -> float | None:
    """The one position from `low` to `high` at which the curve has this level, as a short decimal if rounding allows.

    The curve need not be monotone or continuous: each change of sign on a grid is narrowed down. None if the curve
    jumps over the level, or has it at several positions or along a level stretch. Knowing where it `jumps` only
    saves time.
    """
    if low == high:
        about = curve(low * (1 + np.array([-TIE, 0, TIE])))
        return low if about.min() <= level <= about.max() or tied(about[1], level) else None
    grid = np.linspace(low, high, _GRID_POINTS)
    width = (high - low) / (_GRID_POINTS - 1)
    heights = curve(grid)
    signs = np.sign(heights - level)
    crossings = []
    for i in np.flatnonzero(signs[:-1] * signs[1:] <= 0)[:_MOST_CROSSINGS]:
        rise = abs(heights[i + 1] - heights[i])
        if not rise:
            return None
        cell = grid[i : i + 2]
        if crossing := _crossing(curve, level, cell, _bracket(curve, level, cell, jumps), width, rise):
            crossings.append(crossing)
    if not crossings:
        return None
    positions, errors = np.transpose(crossings)
    error = errors.max()
    vaguest = _VAGUEST * (high - low) + TIE * max(abs(low), abs(high))
    if np.ptp(positions) > 2 * error or error > vaguest:
        return None
    return float(shortest_decimal(positions[0], error))

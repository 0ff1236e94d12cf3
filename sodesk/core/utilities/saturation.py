"""Where floating point cannot tell different positions apart under a utility.

1 - exp(-x / 50) rises for ever, but from about 1,900 on it is 1 in floating point. That is a loss of information, which the
user should hear of. min(x, 100) is as level beyond 100, but by intent, and its ties are true. The two differ in how they
leave the level stretch: the first by a few roundings at a time, the second at a kink or a jump.
"""

import numpy as np

from sodesk.core.numbers import TIE, Flags, Floats, rounding_error
from sodesk.core.utilities.curves import Curve
from sodesk.core.utilities.utility import Utility

_RISES = np.array([1, 1e3, 1e6])
"""In units of rounding. The distances at which a curve has moved this far show how it leaves a level stretch."""
_MOST_SLOWING = 3
"""The second thousandfold rise takes as long as the first on an exponential, but 32 times as long on a parabola."""
_DOUBLINGS = 2.0 ** np.arange(-8, 120)
"""Of the gap between two positions: the distances at which the end of a level stretch is looked for."""
_NARROWING_POINTS = 64
_NARROWINGS = 10
"""The first tries the doublings. Each of the rest leaves one part in 63, and 63^9 is more than 2^53."""
_LEVEL_SHARE = 1 / 16
"""A curve that moves within this share of the gap is not level: the two heights are equal by coincidence."""
_MOST_PAIRS = 6
"""That are examined, spread over all that look alike."""


def _resolution(heights: Floats) -> Floats:
    """The least difference in utility that no comparison takes for rounding."""
    return np.asarray(4 * (rounding_error(np.abs(heights)) + np.finfo(float).tiny))


def _distances(curve: Curve, position: float, gap: float) -> Floats | None:
    """How far one must go, in the direction of `gap`, for the curve to move by each of the `_RISES`. None if it never does."""
    height = curve(np.array([position]))
    wanted = _RISES[:, None] * _resolution(height)
    tried = np.tile(np.append(0, gap * _DOUBLINGS), (len(_RISES), 1))  # [rise, distance]
    for _ in range(_NARROWINGS):
        has_moved = np.abs(curve(position + tried) - height) > wanted
        if not has_moved.any(axis=1).all():
            return None
        first = has_moved.argmax(axis=1)
        rows = np.arange(len(_RISES))
        tried = np.linspace(tried[rows, first - 1], tried[rows, first], _NARROWING_POINTS, axis=1)
    return np.asarray(np.abs(tried[:, -1]))


def _fades(curve: Curve, position: float, gap: float) -> bool:
    """Whether the curve, going from `position` in the direction of `gap`, starts to move gradually."""
    distances = _distances(curve, position, gap)
    if distances is None:
        return False
    near, middle, far = map(float, distances)
    if near < _LEVEL_SHARE * abs(gap):
        return False
    if middle > 2 * near:  # the slope is steady, but small beside the height
        return True
    return middle - near > TIE * (abs(position) + middle) and far - middle < _MOST_SLOWING * (middle - near)


def blurred_pair(utility: Utility, positions: Floats, fallen: Flags) -> tuple[float, float] | None:
    """Two of these positions, on one surface, whose utilities differ by less than floating point can show."""
    for curve, own in utility.curves(fallen):
        x = np.unique(positions[own])
        with np.errstate(all="ignore"):
            heights = curve(x)
            are_different = np.diff(x) > TIE * np.abs(x[1:])
            alike = np.flatnonzero(are_different & (np.abs(np.diff(heights)) <= _resolution(heights[1:])))
            for i in alike[np.linspace(0, len(alike) - 1, min(len(alike), _MOST_PAIRS)).astype(int)]:
                low, high = x[i : i + 2].tolist()
                if _fades(curve, high, low - high) or _fades(curve, low, high - low):
                    return low, high
    return None

"""The cusp catastrophe as a utility: the surface whose cross-sections section 8 of Myers (1993) uses.

The utility at a position x is `height` times y, where y^3 - split y = (x - centre) / width. For a split above 0 the
cubic has three roots near the centre. The largest is the upper curve, the smallest is the lower, and nobody stays on the
one between. For any other split there is one root, and so one smooth curve.
"""

import math
from dataclasses import dataclass

import numpy as np

from sodesk.core.numbers import TINY, Floats
from sodesk.core.utilities.utility import Catastrophe, Threshold, Utility


def fold_height(split: float) -> float:
    """The y at which the upper curve ends. The lower ends at minus this."""
    return math.sqrt(max(split, 0) / 3)


def fold_reach(split: float) -> float:
    """How far each threshold is from the centre, in widths: 2 (split / 3)^1.5."""
    return 2 * fold_height(split) ** 3


def _only_root(split: float, drive: Floats) -> Floats:
    """The real root of y^3 - split y = drive, where there is just one.

    Cardano's is u + v, with u^3 + v^3 = drive and u v = split / 3. As (u^3 + v^3) / (u^2 - u v + v^2) it cannot cancel.
    """
    half = np.abs(drive) / 2
    scale = (abs(split) / 3) ** 1.5
    if split > 0:
        radical = np.sqrt(np.maximum(half - scale, 0)) * np.sqrt(half + scale)
    else:
        radical = np.hypot(half, scale)
    u = np.cbrt(np.maximum(half + radical, max(scale, TINY)))
    v = split / (3 * u)
    return np.asarray(drive / (u * u - split / 3 + v * v))


def _largest_of_three_roots(split: float, drive: Floats) -> Floats:
    """By Viete's trigonometric formula."""
    angle = np.arccos(np.clip(drive / fold_reach(split), -1, 1))
    return np.asarray(2 * fold_height(split) * np.cos(angle / 3))


@dataclass(frozen=True)
class Cusp:
    split: float
    centre: float
    width: float
    height: float
    safe_side: int = 1
    """-1 mirrors it about its centre, so that one falls by going too high."""

    @property
    def fall_at(self) -> float:
        return self.centre - self.safe_side * self.width * fold_reach(self.split)

    @property
    def recover_at(self) -> float:
        return self.centre + self.safe_side * self.width * fold_reach(self.split)

    @property
    def is_folded(self) -> bool:
        return self.fall_at != self.recover_at

    def position_of(self, y: Floats) -> Floats:
        """Where y is a root."""
        return np.asarray(self.centre + self.safe_side * self.width * y * (y * y - self.split))

    @np.errstate(over="ignore", invalid="ignore")  # as for any curve, the caller checks that it is finite
    def root(self, position: Floats, sheet: int) -> Floats:
        """The largest root if `sheet` is 1, and the smallest if it is -1, which is the same turned about the centre."""
        drive = sheet * self.safe_side * (np.asarray(position) - self.centre) / self.width
        roots = _only_root(self.split, drive)
        # By the thresholds themselves, so that rounding cannot end a curve before its threshold.
        low, high = sorted((self.fall_at, self.recover_at))
        is_inside = (low <= position) & (position <= high)
        if low < high and is_inside.any():
            roots = np.where(is_inside, _largest_of_three_roots(self.split, drive), roots)
        return sheet * roots + 0.0

    def upper(self, position: Floats) -> Floats:
        return self.height * self.root(position, 1)

    def lower(self, position: Floats) -> Floats:
        return self.height * self.root(position, -1)

    def utility(self, halts: bool = False, follows_last: bool = False) -> Utility:
        if not self.is_folded:
            return Utility(self.upper, catastrophe=Catastrophe(follows_last=follows_last))
        fall = Threshold(self.fall_at, -self.safe_side)
        recover = Threshold(self.recover_at, self.safe_side)
        return Utility(self.upper, self.lower, Catastrophe(fall, recover, halts, follows_last))

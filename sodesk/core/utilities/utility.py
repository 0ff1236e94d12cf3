"""Utility curves, and catastrophes: two curves with a memory of which one applies (Myers 1993)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TIE, Flags, Floats, rounding_error, shortest_decimal, tied

Curve = Callable[[Floats], Floats]
_UNCOUNTED = 250
"""The operations that are allowed for in a position whose own have not been counted."""
_PROBE_STEP = 1e-7
"""As a share of the distance between positions: so short that a smooth curve's third differences are all noise."""
_JUMP = 1e-3
"""A curve that makes this share of a cell's rise between neighbouring floats has a jump there."""
_VAGUEST_EQUIVALENT = 0.01
"""As a share of the range of positions. If rounding leaves an equivalent vaguer than this, the curve is level."""
_MOST_CANCELLATION = 1e-10
"""The most noise that a curve is credited with, as a share of its height. More than that is a singularity."""


def through_points(x: Floats, y: Floats) -> Curve:
    """Straight lines between the points, with the first and the last extended."""
    slopes = np.diff(y) / np.diff(x)

    def curve(at: Floats) -> Floats:
        piece = np.searchsorted(x[1:-1], at, side="right")
        return np.asarray(y[piece] + slopes[piece] * (at - x[piece]))

    return curve


class Standing(NamedTuple):
    position: float
    fallen: bool
    size: float = 0.0
    """The total of the absolute values that were added up to give the position."""
    operations: int = 0
    """The number of those additions."""


class Threshold(NamedTuple):
    """A position that counts as reached from one side: 1 at or above it, -1 at or below."""

    at: float
    side: int

    def bound(self, size: Any, operations: Any = _UNCOUNTED) -> Any:
        """Moved so that a sum such as 0.1 + 0.2 reaches it in spite of rounding, and no further.

        The position came from so many operations, on terms whose absolute values add up to `size`. If the terms
        cannot cancel, or are factors, `size` may be 0: the threshold's own size then stands in.
        """
        return self.at - self.side * rounding_error(abs(self.at) + size, operations)

    def reached(self, position: Floats | float, size: Any, operations: Any = _UNCOUNTED) -> Flags:
        bound = self.bound(size, operations)
        return np.asarray(position >= bound if self.side > 0 else position <= bound)


@dataclass(frozen=True)
class Cliff:
    """All that decides which surface one is on. The default is no catastrophe."""

    fall: Threshold | None = None
    recover: Threshold | None = None
    halts: bool = False
    follows_last: bool = False

    @property
    def thresholds(self) -> dict[str, Threshold]:
        """Those that there are of "fall" and "recover"."""
        both = {"fall": self.fall, "recover": self.recover}
        return {name: threshold for name, threshold in both.items() if threshold}

    def fallen_at(
        self, position: Floats | float, fallen: Flags | bool, size: float = 0.0, operations: int = _UNCOUNTED
    ) -> Flags:
        """Whether one is on the lower surface after arriving here. The last two are as for `Threshold.bound`."""
        if self.fall is None:
            return np.zeros(np.shape(position), dtype=bool)
        stays = fallen if self.recover is None else fallen & ~self.recover.reached(position, size, operations)
        return np.asarray(stays | self.fall.reached(position, size, operations))

    def arrive(
        self, position: float, fallen: bool = False, size: float = 0.0, operations: int = 0
    ) -> Standing:
        size = size or abs(position)
        fallen = self.fall is not None and bool(self.fallen_at(position, fallen, size, operations))
        return Standing(position, fallen, size, operations)

    def step(self, standing: Standing, value: float) -> Standing:
        if self.follows_last:
            return self.arrive(value, standing.fallen)
        size = standing.size + abs(value)
        return self.arrive(standing.position + value, standing.fallen, size, standing.operations + 1)

    def halted(self, standing: Standing) -> bool:
        return self.halts and standing.fallen


@dataclass(frozen=True, eq=False)
class Utility:
    upper: Curve = np.asarray
    lower: Curve | None = None
    cliff: Cliff = Cliff()

    @property
    def is_position(self) -> bool:
        return self.upper is np.asarray and self.lower is None

    def __call__(self, positions: Floats, fallen: Flags) -> Floats:
        """NaN where the curve is not finite."""
        found = (
            self.upper(positions)
            if self.lower is None
            else np.where(fallen, self.lower(positions), self.upper(positions))
        )
        return np.where(np.abs(found) < limits.MAGNITUDE, found, np.nan)

    def at(self, standing: Standing) -> float:
        """Of one position, on its surface. NaN if the curve is not finite there."""
        return float(self(np.array([standing.position]), np.array([standing.fallen]))[0])

    def error_at(self, positions: Floats, fallen: Flags, errors: Floats) -> Floats:
        """A bound on the rounding in the utility of positions that have these errors themselves.

        It is the slope times the position's error, plus the noise from cancellation inside the curve's formula.
        That is read off third differences (More and Wild, Estimating Computational Noise, 2011). Each is measured
        on both sides and the smaller is kept, so that a kink or a jump at the position counts for nothing.
        """
        distinct, which = np.unique(positions, return_inverse=True)
        gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
        room = np.minimum(np.minimum(gaps[:-1], gaps[1:])[which], np.abs(positions))
        step = np.maximum(_PROBE_STEP * room, errors)
        with np.errstate(all="ignore"):
            offsets = np.array([-1, 1])[:, None, None] * np.arange(6)[:, None] * step
            heights = self(positions + offsets, fallen)  # [side, probe, position]
            size = np.abs(heights[0, 0])
            from_position = np.fmin(*np.abs(heights[:, -1] - heights[:, 0])) * errors / (5 * step)
            noise = np.fmin(*np.abs(np.diff(heights, 3, axis=1)).max(axis=1))
        return np.asarray(
            np.nan_to_num(from_position) + np.nan_to_num(np.fmin(noise, _MOST_CANCELLATION * size))
        )

    def equivalent(self, utility: float, start: Standing, low: float, high: float) -> float | None:
        """The certainty equivalent: the one position from `low` to `high` that is worth this, if reached in one step.

        None if the curve jumps over this utility, or has it at several positions or along a level stretch.
        """

        def height(x: Floats) -> Floats:
            return self(x, self.cliff.fallen_at(x, start.fallen))

        if low == high:
            about = height(low * (1 + np.array([-TIE, 0, TIE])))
            return low if about.min() <= utility <= about.max() or tied(about[1], utility) else None
        x = np.linspace(low, high, 400)
        heights = height(x)
        signs = np.sign(heights - utility)
        found = []
        doubt = 0.0
        for i in np.flatnonzero(signs[:-1] * signs[1:] <= 0)[:4]:
            rise = abs(heights[i + 1] - heights[i])
            if not rise:
                return None
            near = _crossing(height, utility, x[i], x[i + 1])
            cell = (high - low) / (len(x) - 1)
            # A logarithm is far steeper at a small crossing than over the whole cell.
            step = min(cell, abs(near[0]) / 1000) or cell
            slope = np.fmax(rise / cell, np.ptp(height(near[0] + np.array([0, step]))) / step)
            if x[i] <= 0 <= x[i + 1] and tied(height(np.zeros(1))[0], utility, TIE * rise):
                near = np.zeros(2)  # a fair bet
            # How far the position may be off, from its own rounding and from that of the utility.
            blur = rounding_error(abs(near[0]) + abs(utility) / slope, 10)
            if np.ptp(height(near)) <= _JUMP * rise + slope * blur:  # or it is a jump
                found.append(near.mean())
                doubt = max(doubt, blur)
        vaguest = _VAGUEST_EQUIVALENT * (high - low) + TIE * max(abs(low), abs(high))
        if not found or np.ptp(found) > 2 * doubt or doubt > vaguest:
            return None
        return float(shortest_decimal(found[0], doubt))


def _crossing(curve: Curve, level: float, low: float, high: float) -> Floats:
    """Two positions within rounding of each other, between which the curve passes the level."""
    near = np.array([low, high])
    while near[1] - near[0] > rounding_error(np.abs(near).max()) + 1e-200:
        fine = np.linspace(near[0], near[1], 200)
        sides = np.sign(curve(fine) - level)
        near = fine[np.argmax(sides[:-1] * sides[1:] <= 0) :][:2]
    return near


class NotFiniteError(Exception):
    """The utility is not finite at a position where a run can end."""

    def __init__(self, position: float) -> None:
        super().__init__(position)
        self.position = position

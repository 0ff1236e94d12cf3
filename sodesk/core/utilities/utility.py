"""Utility curves, and catastrophes: two curves with a memory of which one applies (Myers 1993)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Flags, Floats, rounding_error
from sodesk.core.utilities.curves import Curve, invert

_UNCOUNTED = 250
"""The operations that are allowed for in a position whose own have not been counted."""
_PROBE_STEP = 1e-7
"""As a share of the distance between positions: so short that a smooth curve's third differences are all noise."""
_PROBES = 5
"""Steps on each side of a position, which give three third differences."""
_MOST_CANCELLATION = 1e-10
"""The most noise that a curve is credited with, as a share of its height. More than that is a singularity."""


class Standing(NamedTuple):
    """A position, and whether it is on the lower surface."""

    position: float
    fallen: bool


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
        """Whether each position is at or beyond the `bound`."""
        bound = self.bound(size, operations)
        return np.asarray(position >= bound if self.side > 0 else position <= bound)


@dataclass(frozen=True)
class Catastrophe:
    """All that decides which surface one is on. The default is no catastrophe."""

    fall: Threshold | None = None
    recover: Threshold | None = None
    """Without it, a fall is for good. Between the two thresholds one stays on the surface that one came by."""
    halts: bool = False
    """A fall ends the run or the tree (ruin)."""
    follows_last: bool = False
    """The position is the latest value, and not the total."""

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

    def arrive(self, position: float, fallen: bool = False) -> Standing:
        """The standing at a position that was given and not computed, for one who comes from the lower surface if `fallen`."""
        if self.fall is None:
            return Standing(position, False)
        return Standing(position, bool(self.fallen_at(position, fallen, abs(position), 0)))

    def halted(self, standing: Standing) -> bool:
        return self.halts and standing.fallen


@dataclass(frozen=True, eq=False)
class Utility:
    """What a final position is worth. The default is the position itself, and only a catastrophe has a lower curve."""

    upper: Curve = np.asarray
    lower: Curve | None = None
    catastrophe: Catastrophe = Catastrophe()

    @property
    def is_position(self) -> bool:
        return self.upper is np.asarray and self.lower is None

    def curves(self, fallen: Flags) -> list[tuple[Curve, Flags]]:
        """The curve of each surface, with the flags of the positions that are on it."""
        return [(self.upper, ~fallen), (self.lower or self.upper, fallen)]

    def unchecked(self, positions: Floats, fallen: Flags) -> Floats:
        """Whatever the curves give, which may be infinite. The arguments broadcast against each other."""
        if self.lower is None:
            return self.upper(positions)
        count = np.count_nonzero(fallen)
        if np.shape(fallen) == np.shape(positions) and count in (0, np.size(fallen)):
            return self.lower(positions) if count else self.upper(positions)
        return np.where(fallen, self.lower(positions), self.upper(positions))

    def __call__(self, positions: Floats, fallen: Flags) -> Floats:
        """The utility of each position on its surface. NaN where that is not finite, or is beyond the limit."""
        utilities = self.unchecked(positions, fallen)
        return np.where(np.abs(utilities) < limits.MAGNITUDE, utilities, np.nan)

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
        to_nearest = np.minimum(gaps[:-1], gaps[1:])[which]
        step = np.maximum(_PROBE_STEP * np.minimum(to_nearest, np.abs(positions)), errors)
        with np.errstate(all="ignore"):
            offsets = np.array([-1, 1])[:, None, None] * np.arange(_PROBES + 1)[:, None] * step
            heights = self(positions + offsets, fallen)  # [side, probe, position]
            rise = np.fmin(*np.abs(heights[:, -1] - heights[:, 0]))
            from_position = rise * errors / (_PROBES * step)
            noise = np.fmin(*np.abs(np.diff(heights, 3, axis=1)).max(axis=1))
            noise = np.fmin(noise, _MOST_CANCELLATION * np.abs(heights[0, 0]))
        return np.asarray(np.nan_to_num(from_position) + np.nan_to_num(noise))

    def certainty_equivalent(self, utility: float, start: Standing, low: float, high: float) -> float | None:
        """The certainty equivalent: the one position from `low` to `high` that is worth this, if reached in one step.

        None if the curve jumps over this utility, or has it at several positions or along a level stretch.
        """

        def height(x: Floats) -> Floats:
            return self(x, self.catastrophe.fallen_at(x, start.fallen))

        return invert(height, utility, low, high, [each.at for each in self.catastrophe.thresholds.values()])


class NotFiniteError(Exception):
    """The utility is not finite at a position where a run can end."""

    def __init__(self, position: float) -> None:
        super().__init__(position)
        self.position = position

    @classmethod
    def nearest(cls, positions: Floats, start: float) -> "NotFiniteError":
        """For the one of several such positions that is nearest to the start."""
        return cls(float(positions[np.abs(positions - start).argmin()]))

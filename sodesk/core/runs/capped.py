"""A utility at positions where it is finite but too large for a float, as an exponential is far into its tail."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.curves import Curve
from sodesk.core.utilities.utility import Utility

CAP = 1e250
"""Utilities are capped at this size. A probability that underflows then loses nothing that could be seen."""
_PROBES = 256
_NARROWINGS = 4
"""Each cuts the bracket of an overflow into so many probes, which leaves one part in 4e9 of it."""
_SLOPE_STEPS = 1000
"""The slope is taken over the last of so many equal steps from the start."""


class _Overflow(NamedTuple):
    """Where a curve leaves the floats. Beyond, the logarithm of its size is taken to go on in a straight line."""

    at: float
    """On the scale of `CappedUtility._scaled`."""
    log_size: float
    slope: float


@dataclass(frozen=True, eq=False)
class CappedUtility:
    """A utility that is cut off at `CAP` in size. Positions and surfaces broadcast against each other.

    It tells an overflow from a pole, such as that of log(0). Both methods give NaN at a pole, and outside the domain.
    """

    utility: Utility
    rules: Rules
    _overflows: dict[tuple[Curve, int], _Overflow | None] = field(default_factory=dict)
    """By curve, and by the side of the start that it lies on."""

    def __call__(self, positions: Floats, fallen: Flags) -> Floats:
        values = self.utility.unchecked(positions, fallen)
        if values.min(initial=0) >= -CAP and values.max(initial=0) <= CAP:
            return values
        return np.where(np.isnan(self.log_size(positions, fallen)), np.nan, values.clip(-CAP, CAP))

    def log_size(self, positions: Floats, fallen: Flags) -> Floats:
        """The logarithm of the size, with no cap."""
        values = self.utility.unchecked(positions, fallen)
        positions, fallen = np.broadcast_arrays(positions, fallen)
        with np.errstate(divide="ignore"):
            sizes = np.log(np.abs(values))
        for curve, on_it in self.utility.curves(fallen):
            for side in (-1, 1):
                infinite = np.isinf(values) & on_it & ((positions < self.rules.start) == (side < 0))
                if infinite.any():
                    sizes[infinite] = self._extrapolated(curve, side, positions[infinite])
        return np.where(sizes < np.inf, sizes, np.nan)

    def _scaled(self, positions: Floats) -> Floats:
        """On the scale where a trial is a step: powers are to factors what exponentials are to sums."""
        with np.errstate(divide="ignore"):
            return np.log(np.abs(positions)) if self.rules.multiply else positions

    def _extrapolated(self, curve: Curve, side: int, positions: Floats) -> Floats:
        """log |u| where the curve is infinite, by extrapolation from its overflow."""
        if (curve, side) not in self._overflows:
            nearest = positions[np.abs(positions - self.rules.start).argmin()]
            self._overflows[curve, side] = self._find_overflow(curve, float(nearest))
        overflow = self._overflows[curve, side]
        if overflow is None:
            return np.full(len(positions), np.nan)
        return overflow.log_size + overflow.slope * (self._scaled(positions) - overflow.at)

    def _find_overflow(self, curve: Curve, infinite_at: float) -> _Overflow | None:
        """Close in on where the curve turns infinite, and take the slope of log |u| just before.

        None if the curve is still below the cap there, which makes it a pole.
        """
        start = self.rules.start
        spaced = np.geomspace if self.rules.multiply and start * infinite_at > 0 else np.linspace
        last_finite = start
        for _ in range(_NARROWINGS):
            points = spaced(last_finite, infinite_at, _PROBES)
            first_infinite = max(1, int(np.isinf(curve(points)).argmax()))
            last_finite, infinite_at = points[first_infinite - 1 : first_infinite + 1]
        pair = spaced(start, last_finite, _SLOPE_STEPS)[-2:]
        sizes = np.abs(curve(pair))
        if not (sizes > 0).all() or not CAP < sizes[1] < np.inf:
            return None
        at = self._scaled(pair)
        log_sizes = np.log(sizes)
        slope = (log_sizes[1] - log_sizes[0]) / (at[1] - at[0])
        return _Overflow(float(at[1]), float(log_sizes[1]), float(slope))

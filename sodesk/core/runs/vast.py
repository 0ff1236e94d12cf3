"""A utility at positions where it is finite but too large for a float, as an exponential is far into its tail."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Curve, Utility

VAST = 1e250
"""Utilities are capped at this size. A probability that underflows then loses nothing that could be seen."""


class _Overflow(NamedTuple):
    """Where a curve leaves the floats. Beyond, the logarithm of its size is taken to go on in a straight line."""

    at: float
    log_size: float
    slope: float


@dataclass(frozen=True, eq=False)
class CappedUtility:
    """Tells an overflow from a pole, such as that of log(0). Both methods give NaN at a pole, and outside the domain."""

    utility: Utility
    rules: Rules
    _overflows: dict[tuple[Curve, int], _Overflow | None] = field(default_factory=dict)

    def __call__(self, positions: Floats, fallen: Flags) -> Floats:
        values = self._values(positions, fallen)
        if values.min(initial=0) >= -VAST and values.max(initial=0) <= VAST:
            return values
        return np.where(np.isnan(self.log_size(positions, fallen)), np.nan, values.clip(-VAST, VAST))

    def log_size(self, positions: Floats, fallen: Flags) -> Floats:
        """The logarithm of the size, with no cap."""
        values = self._values(positions, fallen)
        positions, fallen = np.broadcast_arrays(positions, fallen)
        with np.errstate(divide="ignore"):
            sizes = np.log(np.abs(values))
        for curve, on_it in (
            (self.utility.upper, ~fallen),
            (self.utility.lower or self.utility.upper, fallen),
        ):
            for side in (-1, 1):
                infinite = np.isinf(values) & on_it & ((positions < self.rules.start) == (side < 0))
                if infinite.any():
                    sizes[infinite] = self._beyond(curve, side, positions[infinite])
        return np.where(sizes < np.inf, sizes, np.nan)

    def _values(self, positions: Floats, fallen: Flags) -> Floats:
        upper = self.utility.upper(positions)
        return upper if self.utility.lower is None else np.where(fallen, self.utility.lower(positions), upper)

    def _scaled(self, positions: Floats) -> Floats:
        """On the scale where a trial is a step: powers are to factors what exponentials are to sums."""
        with np.errstate(divide="ignore"):
            return np.log(np.abs(positions)) if self.rules.multiply else positions

    def _beyond(self, curve: Curve, side: int, positions: Floats) -> Floats:
        if (curve, side) not in self._overflows:
            nearest = positions[np.abs(positions - self.rules.start).argmin()]
            self._overflows[curve, side] = self._find_overflow(curve, float(nearest))
        overflow = self._overflows[curve, side]
        if overflow is None:
            return np.full(len(positions), np.nan)
        return overflow.log_size + overflow.slope * (self._scaled(positions) - overflow.at)

    def _find_overflow(self, curve: Curve, infinite_at: float) -> _Overflow | None:
        """None if the curve is still modest just before it is infinite."""
        start = self.rules.start
        spaced = np.geomspace if self.rules.multiply and start * infinite_at > 0 else np.linspace
        bracket = np.array([start, infinite_at])
        for _ in range(4):
            points = spaced(bracket[0], bracket[1], 256)
            first_infinite = max(1, int(np.isinf(curve(points)).argmax()))
            bracket = points[first_infinite - 1 : first_infinite + 1]
        pair = spaced(start, bracket[0], 1000)[-2:]
        sizes = np.abs(curve(pair))
        if not (sizes > 0).all() or not VAST < sizes[1] < np.inf:
            return None
        at = self._scaled(pair)
        return _Overflow(
            float(at[1]), float(np.log(sizes[1])), float(np.diff(np.log(sizes))[0] / np.diff(at)[0])
        )

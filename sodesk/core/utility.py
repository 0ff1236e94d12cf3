"""Utility curves, and catastrophes: two curves with a memory of which one applies (Myers 1993)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TIE, Flags, Floats

Curve = Callable[[Floats], Floats]


def through_points(x: Floats, y: Floats) -> Curve:
    """Straight lines between the points, with the first and the last extended."""
    slopes = np.diff(y) / np.diff(x)

    def curve(at: Floats) -> Floats:
        piece = (np.searchsorted(x, at, side="right") - 1).clip(0, len(slopes) - 1)
        return np.asarray(y[piece] + slopes[piece] * (at - x[piece]))

    return curve


class Standing(NamedTuple):
    position: float
    fallen: bool


@dataclass(frozen=True, eq=False)
class Utility:
    upper: Curve
    lower: Curve | None = None
    fall_at: float | None = None
    recover_at: float | None = None
    direction: int = 1
    """1 if one falls by going down, -1 if by going up."""
    halts: bool = False
    follows_last: bool = False

    def __call__(self, positions: Floats, fallen: Flags) -> Floats:
        return (
            self.upper(positions)
            if self.lower is None
            else np.where(fallen, self.lower(positions), self.upper(positions))
        )

    def arrive(self, position: float, fallen: bool = False, size: float = 0.0) -> Standing:
        """Test the surface at a position that was summed from numbers of this size."""
        for threshold, sign, result in ((self.fall_at, 1, True), (self.recover_at, -1, False)):
            if threshold is not None:
                slack = TIE * abs(threshold) + 1e-12 * size
                if sign * self.direction * (position - threshold) <= slack:
                    return Standing(position, result)
        return Standing(position, fallen)

    def step(self, standing: Standing, value: float) -> Standing:
        position = value if self.follows_last else standing.position + value
        if abs(position) < 1e-12 * abs(value):
            position = 0.0
        return self.arrive(position, standing.fallen, abs(value))

    def halted(self, standing: Standing) -> bool:
        return self.halts and standing.fallen

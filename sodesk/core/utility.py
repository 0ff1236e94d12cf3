"""Utility curves, and catastrophes: two curves with a memory of which one applies (Myers 1993)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TIE, Flags, Floats, tied

Curve = Callable[[Floats], Floats]
ROUNDING = 1e-12
"""What a long sum may be off by, as a share of its terms' size."""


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


class Threshold(NamedTuple):
    """A position that counts as reached from one side: 1 at or above it, -1 at or below."""

    at: float
    side: int

    def bound(self, size: float) -> float:
        """Moved so that a sum of numbers of this size, such as 0.1 + 0.2, reaches it in spite of rounding."""
        return self.at - self.side * (TIE * abs(self.at) + ROUNDING * size)

    def reached(self, position: Floats | float, size: float) -> Flags:
        return np.asarray(position >= self.bound(size) if self.side > 0 else position <= self.bound(size))


@dataclass(frozen=True)
class Cliff:
    """All that decides which surface one is on. The default is no catastrophe."""

    fall: Threshold | None = None
    recover: Threshold | None = None
    halts: bool = False
    follows_last: bool = False

    def fallen_at(self, position: Floats | float, fallen: Flags | bool, size: float = 0.0) -> Flags:
        if self.fall is None:
            return np.zeros(np.shape(position), dtype=bool)
        stays = fallen if self.recover is None else fallen & ~self.recover.reached(position, size)
        return np.asarray(stays | self.fall.reached(position, size))

    def arrive(self, position: float, fallen: bool = False, size: float = 0.0) -> Standing:
        return Standing(position, self.fall is not None and bool(self.fallen_at(position, fallen, size)))

    def step(self, standing: Standing, value: float) -> Standing:
        position = value if self.follows_last else standing.position + value
        return self.arrive(
            0.0 if abs(position) < 1e-12 * abs(value) else position, standing.fallen, abs(value)
        )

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

    def equivalent(self, utility: float, start: Standing, low: float, high: float) -> float | None:
        """The one position between `low` and `high` that would be worth this, if reached for certain in one step."""

        def excess(x: Floats) -> Floats:
            return self(x, self.cliff.fallen_at(x, start.fallen)) - utility

        found, x = list[float](), np.linspace(low, high, 400)
        signs = np.sign(gaps := excess(x))
        for i in np.flatnonzero(signs[:-1] * signs[1:] <= 0)[:4] if low < high else ():
            near = x[i : i + 2]
            if near[0] <= 0 <= near[1] and abs(excess(np.zeros(1))[0]) <= 1e-13 * (
                np.abs(gaps[i : i + 2]).max() + abs(utility)
            ):
                near = np.zeros(2)
            while near[1] - near[0] > 1e-13 * np.abs(near).max() + 1e-200:
                sides = np.sign(excess(fine := np.linspace(near[0], near[1], 200)))
                near = fine[np.argmax(sides[:-1] * sides[1:] <= 0) :][:2]
            if np.ptp(excess(near)) <= 1e-3 * np.ptp(gaps[i : i + 2]):  # or it is a jump
                found.append(float(f"{near.mean():.12g}"))
        if low == high:
            about = excess(low * (1 + np.array([-2, 0, 2]) * ROUNDING))
            return low if about.min() <= 0 <= about.max() or tied(gaps[0] + utility, utility) else None
        return found[0] if found and tied(found, found[0]).all() else None


class NotFiniteError(Exception):
    """The utility is not finite at a position where a run can end."""

    def __init__(self, position: float) -> None:
        super().__init__(position)
        self.position = position

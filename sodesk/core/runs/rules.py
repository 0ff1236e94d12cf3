"""How a run moves and when it ends, and the cells in which its possible states are listed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats, Ints, rounded
from sodesk.core.utility import Cliff, Standing, Threshold


@dataclass(frozen=True)
class Rules:
    """Everything but the probabilities and the utility's curves. Equal rules share their tables."""

    trials: int
    values: tuple[float, ...]
    stops: tuple[bool, ...]
    """By outcome, whether it ends the run."""
    start: float = 0.0
    starts_lower: bool = False
    multiply: bool = False
    quit: Threshold | None = None
    cliff: Cliff = Cliff()

    @property
    def standing(self) -> Standing:
        return self.cliff.arrive(self.start, self.starts_lower)

    @property
    def is_over(self) -> bool:
        """Before its first trial."""
        quits = self.quit is not None and bool(self.quit.reached(self.start, self.size(0)))
        return quits or not self.trials or self.cliff.halted(self.standing)

    @property
    def is_orderless(self) -> bool:
        """Whether only the final counts matter."""
        return (
            self.cliff.fall is None
            and self.quit is None
            and not self.cliff.follows_last
            and not any(self.stops)
        )

    @cached_property
    def _cancelling(self) -> float:
        """What a trial can add that others can take away again. One vast loss must not blur the small sums."""
        return max(0.0, min(max(self.values), -min(self.values)))

    @property
    def _adds(self) -> bool:
        return not (self.multiply or self.cliff.follows_last)

    def size(self, trials: Any) -> Any:
        """Of the numbers that may cancel in a position's sum, and so of its rounding."""
        return (2 * trials * self._cancelling + abs(self.start)) * self._adds

    def moved(self, position: Floats, value: Floats | float) -> Floats:
        if self.cliff.follows_last:
            return np.zeros_like(position) + value
        return position * value if self.multiply else position + value

    def after(self, starts: Floats, counts: Floats) -> Floats:
        """The position for each row of counts, and each start."""
        if self.multiply:
            return np.asarray(np.prod(np.array(self.values) ** counts, axis=1)[:, None] * starts)
        return np.asarray((counts @ self.values)[:, None] + starts)

    def tidy(self, positions: Floats) -> Floats:
        """Without the rounding of the sum, so that equal positions are equal and log(0) is noticed."""
        if not self._adds:
            return positions
        size, largest = self.size(self.trials), float(np.abs(positions).max(initial=0))
        return rounded(positions, size + (largest if largest < 10 * size else np.abs(positions).clip(1e-280)))

    def merged(self) -> tuple["Rules", Floats]:
        """With outcomes that act alike as one, those that go on first; and which outcomes each one stands for."""
        kinds = sorted(set(zip(self.stops, self.values, strict=True)))
        members = np.array(
            [[own == kind for own in zip(self.stops, self.values, strict=True)] for kind in kinds],
            dtype=float,
        )
        return replace(
            self, stops=tuple(stop for stop, _ in kinds), values=tuple(value for _, value in kinds)
        ), members


class Cells(NamedTuple):
    """States of a run: those in which it ends early, and those in which it is alive after some trials."""

    trials: Ints
    ended: Flags
    quit: Flags
    fallen: Flags
    position: Floats
    """By [cell, start]."""
    weight: Floats
    """By [cell, start or set of probabilities]."""
    counts: Floats | None = None
    """Given where the weight is the share of all the orders of these counts that lead to the cell."""

    def at(self, trials: int) -> Flags:
        """The cells that make up the whole state after so many trials."""
        return np.where(self.ended, self.trials <= trials, self.trials == trials)

    def taken(self, which: Flags) -> "Cells":
        return Cells._make(None if column is None else np.asarray(column)[which] for column in self)

"""How a run moves and when it ends, and the cells in which its possible states are listed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Flags, Floats, Ints, rounding_error, shortest_decimal
from sodesk.core.utilities.utility import Cliff, Standing, Threshold

_LOG_RANGE = 340.0
"""A float holds the square of a number whose logarithm is smaller than this."""


def _largest_log(factors: Floats) -> float:
    return float(np.abs(np.log(np.abs(factors[factors != 0]))).max(initial=0))


def products(factors: Floats, counts: Floats, trials: int) -> Floats:
    """prod(factors^counts) for each row of counts: through logarithms, if a single power might overflow."""
    if _largest_log(factors) * trials <= 2 * _LOG_RANGE:
        return np.asarray(np.prod(factors**counts, axis=1))
    signs = np.prod(np.sign(factors) ** counts, axis=1)
    logs = counts @ np.log(np.where(factors == 0, 1, np.abs(factors)))
    return np.asarray(signs * np.exp(logs.clip(max=np.log(np.finfo(float).max) - 1)))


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
        return bool(self.quits_at(self.start)) or not self.trials or self.cliff.halted(self.standing)

    @property
    def may_quit(self) -> bool:
        """Whether reaching a position, or meeting an outcome, can end the run without a fall."""
        return self.quit is not None or any(self.stops)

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
    def adds(self) -> bool:
        return not (self.multiply or self.cliff.follows_last)

    def _size_near(self, *edges: Threshold | None) -> float:
        """For a position at one of these thresholds, a bound on the total size of the partial results on the way.

        Each is rounded once. The start is added only at the end, so it counts once.
        """
        farthest = max((abs(edge.at) for edge in edges if edge), default=0.0)
        if self.cliff.follows_last:
            return 0.0
        if self.multiply:
            return self.trials * farthest
        travelled = min(farthest + abs(self.start), self.trials * max(map(abs, self.values)))
        return abs(self.start) + self.trials * (self.trials * self._cancelling + travelled) / 2

    @cached_property
    def _cliff_size(self) -> float:
        return self._size_near(self.cliff.fall, self.cliff.recover)

    @cached_property
    def _quit_size(self) -> float:
        return self._size_near(self.quit)

    def reached(self, edge: Threshold, positions: Floats | float) -> Flags:
        """Whether the positions have reached one of the run's thresholds, or miss it only by rounding."""
        return edge.reached(positions, self._quit_size if edge == self.quit else self._cliff_size, 0)

    def fallen_at(self, positions: Floats, fallen: Flags | bool) -> Flags:
        return self.cliff.fallen_at(positions, fallen, self._cliff_size, 0)

    def quits_at(self, positions: Floats | float) -> Flags:
        return self.reached(self.quit, positions) if self.quit else np.zeros(np.shape(positions), dtype=bool)

    def position_error(self, positions: Floats) -> Floats:
        """A bound on the rounding in positions that are computed from their counts."""
        if not self.adds:
            return np.asarray(rounding_error(np.abs(positions), self.trials if self.multiply else 0))
        terms = 2 * self.trials * self._cancelling + np.abs(positions - self.start)
        return np.asarray(rounding_error(abs(self.start)) + rounding_error(terms, len(self.values)))

    def moved(self, position: Floats, value: Floats | float) -> Floats:
        if self.cliff.follows_last:
            return np.zeros_like(position) + value
        return position * value if self.multiply else position + value

    def after(self, starts: Floats, counts: Floats) -> Floats:
        """The position for each row of counts, and each start."""
        if self.multiply:
            with np.errstate(over="ignore", invalid="ignore"):  # `tidy` brings an overflow back into range
                return np.nan_to_num(products(np.array(self.values), counts, self.trials)[:, None] * starts)
        return np.asarray((counts @ self.values)[:, None] + starts)

    def tidy(self, positions: Floats) -> Floats:
        """Sums without their rounding, so that equal positions are equal and log(0) is noticed. Products kept in range."""
        if self.adds:
            ends = np.array(
                [self.start, positions.min(initial=self.start), positions.max(initial=self.start)]
            )
            errors = self.position_error(ends)
            # One bound for all is much quicker, and does as well unless a vast value would blur the small sums.
            is_even = errors.max() <= 10 * errors[0]
            return shortest_decimal(positions, errors.max() if is_even else self.position_error(positions))
        if not self.may_leave_range:
            return positions
        smallest = 1 / limits.POSITION if all(self.values) and self.start else 0.0
        sizes = np.abs(np.nan_to_num(positions)).clip(smallest, limits.POSITION)
        return np.asarray(np.copysign(sizes, positions))

    @cached_property
    def may_leave_range(self) -> bool:
        """Whether the position is a product that can grow, or shrink, until a float no longer holds its square."""
        if not self.multiply or self.cliff.follows_last:
            return False
        largest = _largest_log(np.array(self.values)) * self.trials + _largest_log(np.array([self.start]))
        return largest > _LOG_RANGE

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

"""Running totals along paths, which a utility needs: it is a function of a path's whole total, and not a sum."""

import math
from typing import Any, NamedTuple

from sodesk.core.numbers import rounding_error
from sodesk.core.utilities.utility import Catastrophe


class Tally(NamedTuple):
    """What a path has gathered so far. The fields are numbers for one path, or arrays for many in many worlds."""

    total: Any
    """It leaves out the start, so that a change of the start never changes which totals are equal."""
    size: Any
    """The sum of the absolute values of its terms."""
    operations: Any
    """The number of additions."""
    fallen: Any
    """The path is on the utility's lower surface."""

    @property
    def error(self) -> Any:
        """A bound on the rounding in the total."""
        return rounding_error(self.size, self.operations)

    def key(self) -> tuple[float, bool]:
        """What two paths must share to be one state. The total is without the digits that rounding has spoilt."""
        error = rounding_error(self.size, self.operations)
        total = round(self.total, math.ceil(-math.log10(2 * error))) if error else self.total
        return total, bool(self.fallen)


class Ledger:
    """The rules of a running total, from a start and under a catastrophe. `start` is a number, or an array by world."""

    def __init__(self, catastrophe: Catastrophe, start: Any) -> None:
        self.catastrophe = catastrophe
        if catastrophe.follows_last:  # the start is only the value before the first
            self._base = 0.0
            self.opening = self._arrive(start, abs(start), 0, False)
        else:
            self._base = start
            self.opening = self._arrive(0.0, 0.0, 0, False)

    def add(self, tally: Tally, value: Any) -> Tally:
        if self.catastrophe.follows_last:
            return self._arrive(value, abs(value), 0, tally.fallen)
        return self._arrive(tally.total + value, tally.size + abs(value), tally.operations + 1, tally.fallen)

    def _arrive(self, total: Any, size: Any, operations: Any, fallen: Any) -> Tally:
        if self.catastrophe.fall is not None:
            fallen = self.catastrophe.fallen_at(
                self._base + total, fallen, abs(self._base) + size, operations
            )
        return Tally(total, size, operations, fallen)

    def has_halted(self, tally: Tally) -> Any:
        """Whether a fall has ended the path, whatever nodes lie ahead."""
        return self.catastrophe.halts and tally.fallen

    def position(self, tally: Tally) -> Any:
        """The argument of the utility."""
        return self._base + tally.total

    def position_error(self, tally: Tally) -> Any:
        return rounding_error(abs(self._base) + tally.size, tally.operations)

"""The positions of a run whose values are small multiples of one measure, as evenly spaced states in a rising line.

A move then shifts a whole layer, which is several times quicker than scattering it over a `Lattice`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.lattice import common_measure
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

_AT_ONCE = 32_768
"""States times columns. Their arrays stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Line:
    """State s of layer t has moved by t `low` + s `stride` measures. Some states may never be reached."""

    trials: int
    measure: float
    low: int
    stride: int
    shifts: tuple[int, ...]
    """By move, how many states it goes up."""

    @classmethod
    def of(cls, values: Sequence[float], trials: int) -> "Line | None":
        """For rising values. None if the line is too big, or if their sums may be too few to fill it."""
        measure = common_measure(values)
        if measure is None:
            return None
        low = round(values[0] / measure)
        above = [round(value / measure) - low for value in values]
        stride = math.gcd(*above)
        line = cls(trials, measure, low, stride, tuple(each // stride for each in above))
        is_filled = line.shifts[-1] <= trials * (len(values) - 2)
        fits = line.work <= limits.RUN_WORK and line.sizes[-1] * len(values) <= limits.RUN_CELLS
        return line if is_filled and fits else None

    @cached_property
    def sizes(self) -> list[int]:
        """How many states there are after each number of moves."""
        return list(range(1, self.shifts[-1] * self.trials + 2, self.shifts[-1]))

    @cached_property
    def work(self) -> int:
        """States times moves, in one pass over all the layers."""
        return sum(self.sizes) * len(self.shifts)

    def child(self, move: int, trials: int) -> slice:
        """Where the move takes the states of a layer."""
        return slice(self.shifts[move], self.shifts[move] + self.sizes[trials])

    def moved(self, layers: Ints | int, states: Ints) -> Floats:
        """The sum of the values that lead to these states."""
        return np.asarray(self.measure * (self.low * layers + self.stride * states))

    def cuts(self, rules: Rules, threshold: Threshold) -> Ints:
        """By layer, how many of its states lie below the threshold. One that is at it counts as having reached it."""
        nearest = np.rint((threshold.at - rules.start) / self.measure)
        is_reached = rules.reached(threshold, rules.start + self.measure * nearest)
        first_above = nearest + int(is_reached == (threshold.side < 0))
        cuts = np.ceil((first_above - self.low * np.arange(self.trials + 1.0)) / self.stride)
        return np.asarray(cuts.clip(0, self.sizes).astype(int))

    def following(self, weight: Floats, live: Sequence[slice], probabilities: Floats) -> Floats:
        """The next layer, by [surface, state, column] as `weight` is. The probabilities are by [move, column].

        Each surface has weight only in its `live` states. In memory, each column's states lie together.
        """
        surfaces, size, columns = weight.shape
        following = np.zeros((surfaces, columns, size + self.shifts[-1]))
        for own, after, states in zip(weight, following, live, strict=False):
            first, end, _ = states.indices(size)
            at_once = 1 + _AT_ONCE // max(end - first, 1)
            for column in range(0, columns, at_once):
                batch = slice(column, column + at_once)
                before = own[first:end, batch].T
                for shift, probability in zip(self.shifts, probabilities[:, batch, None], strict=False):
                    after[batch, first + shift : end + shift] += before * probability
        return following.transpose(0, 2, 1)

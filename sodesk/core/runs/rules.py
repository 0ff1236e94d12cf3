"""How a run moves and when it ends."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Flags, Floats, rounding_error, shortest_decimal
from sodesk.core.utilities.utility import Catastrophe, Standing, Threshold

_LOG_RANGE = 340.0
"""A float holds the square of a number whose logarithm is smaller than this."""
_LOG_LARGEST = float(np.log(np.finfo(float).max)) - 1
"""Its exponential is still finite."""
_LEAST_FACTOR = 1e-9
"""It stands in for a factor of 0, which has no logarithm."""
_EVEN_ERRORS = 10
"""Rounding bounds within this factor of the start's are replaced by their largest."""


def _largest_log(factors: Floats) -> float:
    """max |log |f||, over the factors that are not 0."""
    return float(np.abs(np.log(np.abs(factors[factors != 0]))).max(initial=0))


def products(factors: Floats, counts: Floats, trials: int) -> Floats:
    """prod(factors^counts) for each row of `counts`, which is by [row, outcome] and sums to at most `trials`.

    It goes through logarithms if a single power might overflow.
    """
    if _largest_log(factors) * trials <= 2 * _LOG_RANGE:
        product = np.ones(len(counts))
        for factor, column in zip(factors, counts.T, strict=True):
            product *= factor**column
        return product
    signs = np.prod(np.sign(factors) ** counts, axis=1)
    logs = counts @ np.log(np.where(factors == 0, 1, np.abs(factors)))
    return np.asarray(signs * np.exp(logs.clip(max=_LOG_LARGEST)))


class Merged(NamedTuple):
    rules: "Rules"
    """Their outcomes are distinct. Those that go on come before those that stop, and each group's values rise."""
    members: Floats
    """By [merged outcome, original outcome], 1 where the first stands for the second."""


@dataclass(frozen=True)
class Rules:
    """Everything about a run but the probabilities and the utility's curves. Equal rules share their tables.

    Each trial's value is added to the position, multiplies it, or (if `cliff.follows_last`) replaces it.
    """

    trials: int
    values: tuple[float, ...]
    """By outcome."""
    stops: tuple[bool, ...]
    """By outcome, whether it ends the run."""
    start: float = 0.0
    starts_lower: bool = False
    """Whether a start between the two thresholds is on the lower surface."""
    multiply: bool = False
    quit: Threshold | None = None
    """The run ends on reaching it."""
    catastrophe: Catastrophe = Catastrophe()

    @cached_property
    def standing(self) -> Standing:
        """The start, and the surface that it is on."""
        return self.catastrophe.arrive(self.start, self.starts_lower)

    @property
    def adds(self) -> bool:
        """Whether the position is the start plus the sum of the values."""
        return not (self.multiply or self.catastrophe.follows_last)

    @property
    def steps(self) -> Floats:
        """By outcome, the value on the scale where trials add up: a factor's logarithm."""
        values = np.array(self.values)
        return np.log(np.abs(values) + _LEAST_FACTOR) if self.multiply else values

    @property
    def continuing(self) -> int:
        """How many outcomes do not end the run."""
        return self.stops.count(False)

    @property
    def surfaces(self) -> int:
        return 1 if self.catastrophe.fall is None else 2

    @property
    def is_over(self) -> bool:
        """Whether the run ends before its first trial."""
        return bool(self.quits_at(self.start)) or not self.trials or self.catastrophe.halted(self.standing)

    @property
    def may_quit(self) -> bool:
        """Whether reaching a position, or meeting an outcome, can end the run without a fall."""
        return self.quit is not None or any(self.stops)

    @property
    def may_end_early(self) -> bool:
        return self.may_quit or self.catastrophe.halts

    @property
    def is_orderless(self) -> bool:
        """Whether only the final counts matter, and not the order of the outcomes."""
        return self.catastrophe.fall is None and not self.catastrophe.follows_last and not self.may_quit

    @property
    def ignores_position(self) -> bool:
        """Whether the position is a sum or a product, and nothing but an outcome can end the run early."""
        return self.quit is None and not self.catastrophe.halts and not self.catastrophe.follows_last

    @property
    def plays_every_trial(self) -> bool:
        """Whether the position is a sum or a product over all the trials. Its moments then have closed forms."""
        return self.ignores_position and not any(self.stops)

    @cached_property
    def may_leave_range(self) -> bool:
        """Whether the position is a product that can grow, or shrink, until a float no longer holds its square."""
        if not self.multiply or self.catastrophe.follows_last:
            return False
        largest = _largest_log(np.array(self.values)) * self.trials + _largest_log(np.array([self.start]))
        return largest > _LOG_RANGE

    def merged(self) -> Merged:
        """The same run, with outcomes that act alike counted as one."""
        effects = list(zip(self.stops, self.values, strict=True))
        distinct = sorted(set(effects))
        members = np.array([[effect == each for effect in effects] for each in distinct], dtype=float)
        stops, values = zip(*distinct, strict=True)
        return Merged(replace(self, stops=stops, values=values), members)

    def moved(self, position: Floats, value: Floats | float) -> Floats:
        """The position after one more trial."""
        if self.catastrophe.follows_last:
            return np.zeros_like(position) + value
        return position * value if self.multiply else position + value

    def after(self, starts: Floats, counts: Floats) -> Floats:
        """The position by [row, start], for counts by [row, outcome]."""
        if self.multiply:
            with np.errstate(over="ignore", invalid="ignore"):  # `tidy` brings an overflow back into range
                return np.nan_to_num(products(np.array(self.values), counts, self.trials)[:, None] * starts)
        return np.asarray((counts @ self.values)[:, None] + starts)

    def reached(self, threshold: Threshold, positions: Floats | float) -> Flags:
        """Whether the positions have reached one of the run's thresholds, or miss it only by rounding."""
        size = self._quit_size if threshold == self.quit else self._catastrophe_size
        return threshold.reached(positions, size, 0)

    def fallen_at(self, positions: Floats, fallen: Flags | bool) -> Flags:
        """Whether one is on the lower surface after arriving at the positions, given whether one was before."""
        return self.catastrophe.fallen_at(positions, fallen, self._catastrophe_size, 0)

    def quits_at(self, positions: Floats | float) -> Flags:
        return self.reached(self.quit, positions) if self.quit else np.zeros(np.shape(positions), dtype=bool)

    def plays_at(self, positions: Floats, fallen: Flags | bool) -> Flags:
        """Whether one who arrives at the positions on this surface stays on it, and does not quit."""
        return np.asarray((self.fallen_at(positions, fallen) == fallen) & ~self.quits_at(positions))

    @cached_property
    def _cancelling(self) -> float:
        """The most that a trial can add and others can take away again. One vast loss must not blur the small sums."""
        return max(0.0, min(max(self.values), -min(self.values)))

    def _size_near(self, *thresholds: Threshold | None) -> float:
        """For a position at one of these thresholds, a bound on the total size of the partial results on the way.

        Each is rounded once. The start is added only at the end, so it counts once.
        """
        if self.catastrophe.follows_last:
            return 0.0
        farthest = max((abs(threshold.at) for threshold in thresholds if threshold), default=0.0)
        if self.multiply:
            return self.trials * farthest
        travelled = min(farthest + abs(self.start), self.trials * max(map(abs, self.values)))
        return abs(self.start) + self.trials * (self.trials * self._cancelling + travelled) / 2

    @cached_property
    def _catastrophe_size(self) -> float:
        return self._size_near(self.catastrophe.fall, self.catastrophe.recover)

    @cached_property
    def _quit_size(self) -> float:
        return self._size_near(self.quit)

    def position_error(self, positions: Floats) -> Floats:
        """A bound on the rounding in positions that are computed from their counts."""
        if not self.adds:
            return np.asarray(rounding_error(np.abs(positions), self.trials if self.multiply else 0))
        terms = 2 * self.trials * self._cancelling + np.abs(positions - self.start)
        return np.asarray(rounding_error(abs(self.start)) + rounding_error(terms, len(self.values)))

    def tidy(self, positions: Floats) -> Floats:
        """Sums without their rounding, so that equal positions are equal and log(0) is noticed. Products kept in range."""
        if self.adds:
            ends = np.array(
                [self.start, positions.min(initial=self.start), positions.max(initial=self.start)]
            )
            errors = self.position_error(ends)
            # One bound for all is much quicker, and does as well unless a vast value would blur the small sums.
            is_even = errors.max() <= _EVEN_ERRORS * errors[0]
            return shortest_decimal(positions, errors.max() if is_even else self.position_error(positions))
        if not self.may_leave_range:
            return positions
        smallest = 1 / limits.POSITION if all(self.values) and self.start else 0.0
        sizes = np.abs(np.nan_to_num(positions)).clip(smallest, limits.POSITION)
        return np.asarray(np.copysign(sizes, positions))

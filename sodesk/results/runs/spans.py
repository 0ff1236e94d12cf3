"""How far an input of a run is moved, and at which values it is tried."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core.numbers import Floats, decimals_at
from sodesk.results.runs.sweep import Line
from sodesk.scenario.runs.inputs import RunInput

_STEPS = (1, 2, 2.5, 5, 10)
_WHOLE_STEPS = (1, 2, 5, 10)
_EXTRA_VALUES = 1.4
"""Round steps give from half to this many times the values that are asked for."""
_END_DIGITS = 3
"""Of a span's width, that its ends are rounded to."""
_STEP_DIGITS = 6
"""Values are rounded to so many digits of a step, which takes off the rounding of their products."""


@dataclass(frozen=True)
class Span:
    input: RunInput
    low: float
    high: float
    is_whole: bool = False
    """Only whole numbers are tried."""
    landmarks: tuple[float, ...] = ()
    """The values on either side of each flip that is known."""

    def reaching(self, low: float, high: float) -> "Span":
        """Made longer, to round numbers, as far as the input can go."""
        low = min(self.low, low)
        high = max(self.high, high)
        decimals = 0 if self.is_whole else decimals_at(high - low, _END_DIGITS)
        low = min(round(low, decimals), self.input.now)
        high = max(round(high, decimals), self.input.now)
        return replace(self, low=max(low, self.input.least), high=min(high, self.input.most))

    def within(self, low: float, high: float) -> "Span":
        """Made shorter, to round numbers."""
        point = replace(self, low=self.input.now, high=self.input.now)
        return point.reaching(max(self.low, low), min(self.high, high))

    def _step(self, count: int) -> float:
        rough = (self.high - self.low) / (_EXTRA_VALUES * count)
        if self.is_whole:
            rough = max(rough, 1)
        power = 10.0 ** math.floor(math.log10(rough))
        return next(
            power * step for step in (_WHOLE_STEPS if self.is_whole else _STEPS) if power * step >= rough
        )

    def line(self, count: int) -> Line:
        """About so many round numbers, evenly spaced, that cover it as far as the input can go."""
        if self.low == self.high:
            return Line(self.input, np.array([self.low]))
        step = self._step(count)
        multiples = np.arange(
            math.floor(round(self.low / step, _STEP_DIGITS)),
            math.ceil(round(self.high / step, _STEP_DIGITS)) + 1,
        )
        values: Floats = (multiples * step).round(_STEP_DIGITS - math.floor(math.log10(step)))
        return Line(self.input, np.unique(values.clip(self.input.least, self.input.most)))

    def coarse_line(self, count: int) -> Line:
        """With the present value and the landmarks too, where they lie within.

        A coarse map then changes colour where the choice flips, and not halfway to the next round number.
        """
        values = self.line(count).values
        inside = [each for each in (self.input.now, *self.landmarks) if values[0] < each < values[-1]]
        return Line(self.input, np.union1d(values, inside))

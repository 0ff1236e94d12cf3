"""The table over counts for the commonest run, which adds one of two values: Pascal's triangle, over both surfaces.

The number of orders in which one outcome comes k times in t trials is N(t, k) = N(t - 1, k) + N(t - 1, k - 1). That is
one addition of arrays for each trial, after which only the few states that have just crossed a threshold need moving.
`Walk` gives the same table for any run, at several times the cost.

Within a band, k counts the rarer outcome, and so stays small.
"""

import math
from itertools import cycle

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.exact.band import Band
from sodesk.core.runs.exact.counts_probability import log_orders
from sodesk.core.runs.exact.layers import Early, Layers
from sodesk.core.runs.rules import Rules

_LOG_RANGE = 690.0
"""A float holds the exponential of this, and its reciprocal. Orders that would pass it are counted in smaller units."""


class Triangle:
    """For merged rules."""

    def __init__(self, rules: Rules, band: Band | None) -> None:
        self._rules = rules
        self._band = band
        most = band.most[-1].tolist() if band else [rules.trials] * 2
        self.counted = int(most[1] <= most[0])
        """The outcome whose count is k."""
        self.width: int = most[self.counted] + 1
        k = min(self.width - 1, rules.trials // 2)
        log_largest = math.lgamma(rules.trials + 1) - math.lgamma(k + 1) - math.lgamma(rules.trials - k + 1)
        self.log_unit = min(_LOG_RANGE - log_largest, 0.0)
        """The logarithm of what one order counts for."""

    @property
    def suits(self) -> bool:
        """Where order does not matter, a table needs no triangle."""
        rules = self._rules
        fits = rules.adds and rules.stops == (False, False) and self.log_unit > -_LOG_RANGE
        return fits and not rules.is_orderless

    def _orders(self, stages: tuple[int, ...], starts: Floats) -> tuple[Floats, Early]:
        """The numbers of orders by [stage, slot], and those that end early."""
        unit = math.exp(self.log_unit)
        layers = Layers(self._rules, starts, self.counted, self.width, rows=2, margin=1, unit=unit)
        even, odd = layers.rows[:, 2 * len(starts) :]
        even_shifted, odd_shifted = layers.rows[:, : -2 * len(starts)]  # N(t, k - 1)
        steps = cycle([(even, even_shifted, odd), (odd, odd_shifted, even)])
        alive = np.zeros((len(stages), len(even)))
        rows = dict(zip(stages, alive, strict=True))
        if 0 in rows:
            alive[0] = even
        for t, (before, shifted, layer) in zip(range(1, self._rules.trials + 1), steps, strict=False):
            np.add(before, shifted, layer)
            layers.settle(t)
            if t in rows:
                rows[t][:] = layer
        return alive, layers.early

    def _gathered(self, early: Early, starts: int) -> tuple[Ints, Ints, Ints, Floats]:
        """By cell: the trials, whether it quits, 2 k + the surface, and the orders by start."""
        shape = (self._rules.trials + 1, 2, 2 * self.width)
        keys = np.ravel_multi_index((early.trials, early.quit, early.place), shape)
        is_met = early.weight > 0
        distinct, cell = np.unique(keys[is_met], return_inverse=True)
        gathered = np.zeros((len(distinct), starts))
        gathered[cell, early.start[is_met]] = early.weight[is_met]
        return *np.unravel_index(distinct, shape), gathered  # type: ignore[return-value]

    def table(self, stages: tuple[int, ...], starts: Floats) -> Cells:
        """As `Walk.over_counts`, for rising stages."""
        checkpoint()
        rules = self._rules
        alive, early = self._orders(stages, starts)
        alive = alive.reshape(len(stages), -1, len(starts))
        is_listed = alive[..., 0] != 0 if len(starts) == 1 else alive.any(axis=2)
        if self._band:
            k = np.arange(2 * self.width) >> 1
            most = self._band.most[list(stages)]
            is_listed &= k <= most[:, self.counted, None]
            is_listed &= k >= (stages - most[:, 1 - self.counted])[:, None]
        places = np.flatnonzero(is_listed)
        row = places // is_listed.shape[1]
        place = places - row * is_listed.shape[1]
        trials: Ints = np.array(stages)[row]
        orders = alive.reshape(-1, len(starts)).take(places, axis=0)
        quit = np.zeros(len(places), dtype=bool)
        if rules.may_end_early:
            columns = zip((trials, quit, place, orders), self._gathered(early, len(starts)), strict=True)
            trials, quit, place, orders = (np.concatenate(both) for both in columns)  # type: ignore[assignment]
        counts = np.empty((2, len(trials)))
        counts[self.counted] = place >> 1
        counts[1 - self.counted] = trials - counts[self.counted]
        orders *= np.exp(-self.log_unit - log_orders(counts.T, trials))[:, None]
        return Cells(
            trials=trials,
            ended=np.arange(len(trials)) >= len(places),
            quit=quit > 0,
            fallen=place & 1 > 0,
            position=rules.tidy(rules.after(starts, counts.T)),
            weight=orders,
            counts=counts.T,
        )

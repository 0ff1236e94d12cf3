"""The table over counts for the commonest run, which adds one of two values: Pascal's triangle, over both surfaces.

The number of orders in which one outcome comes k times in t trials is N(t, k) = N(t - 1, k) + N(t - 1, k - 1). That is
one addition of arrays for each trial, after which only the few states that have just crossed a threshold need moving.
`Walk` gives the same table for any run, at several times the cost.

A layer is a flat array by [k, surface, start]. Within a band, k counts the rarer outcome, and so stays small.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.exact.band import Band
from sodesk.core.runs.exact.counts_probability import log_orders
from sodesk.core.runs.exact.cuts import cuts_at
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

_LOG_RANGE = 690.0
"""A float holds the exponential of this, and its reciprocal. Orders that would pass it are counted in smaller units."""


class _Layer(NamedTuple):
    """Three views of one buffer. Two such take turns."""

    orders: Floats
    shifted: Floats
    """N(t, k - 1), which is 0 for k = 0."""
    slots: Any
    """`orders` again. For one start it is a memoryview, which reads and writes single numbers several times faster."""


_Early = tuple[int, bool, Any, Any]
"""Runs that end early: their trials, whether they quit, and their slots and orders, as numbers or as arrays."""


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

    def crossings(self, threshold: Threshold | None, starts: Floats) -> list[Sequence[Any]]:
        """By trial, the upper surface's slots that have reached the threshold from a state that had not.

        Each is a number or, for several starts, all are one array.
        """
        trials = self._rules.trials
        if threshold is None:
            return [()] * trials
        cuts = cuts_at(self._rules, starts, threshold)
        is_below = threshold.side < 0
        if not self.counted:
            cuts = np.arange(1, trials + 2)[:, None] - cuts
            is_below = not is_below
        firsts, ends = (cuts[:-1], cuts[1:]) if is_below else (cuts[1:], cuts[:-1] + 1)
        ends = np.minimum(ends, self.width)
        if len(starts) == 1:
            ranges = zip((2 * firsts).ravel().tolist(), (2 * ends).ravel().tolist(), strict=True)
            return [range(first, end, 2) if first < end else () for first, end in ranges]
        sizes = np.maximum(ends - firsts, 0).ravel()
        before = np.append(0, np.cumsum(sizes))
        owner = np.repeat(np.arange(len(sizes)), sizes)
        k = firsts.ravel()[owner] + np.arange(len(owner)) - before[owner]
        slots = 2 * len(starts) * k + owner % len(starts)
        bounds = pairwise(before[:: len(starts)].tolist())
        return [(slots[first:end],) if first < end else () for first, end in bounds]

    def _begin(self, layer: Floats, starts: Floats) -> list[_Early]:
        """Fill in the first layer. Returns the runs that are over before their first trial."""
        rules = self._rules
        fallen = rules.fallen_at(starts, rules.starts_lower)
        slots = fallen * len(starts) + np.arange(len(starts))
        layer[slots] = math.exp(self.log_unit)
        early = []
        if rules.may_end_early:
            halted = fallen & rules.catastrophe.halts
            for quit, over in ((False, slots[halted]), (True, slots[rules.quits_at(starts) & ~halted])):
                early.append((0, quit, over, layer[over]))
                layer[over] = 0
        return early

    def _orders(self, stages: tuple[int, ...], starts: Floats) -> tuple[Floats, list[_Early]]:
        """The numbers of orders by [stage, slot], and those that end early."""
        rules = self._rules
        lower = len(starts)  # from a slot of the upper surface to its twin
        halts = rules.catastrophe.halts
        layers = [
            _Layer(row[2 * lower :], row[: -2 * lower], row[2:].data if lower == 1 else row[2 * lower :])
            for row in np.zeros((2, 2 * lower * (self.width + 1)))
        ]
        early = self._begin(layers[0].orders, starts)
        alive = np.zeros((len(stages), 2 * lower * self.width))
        rows = dict(zip(stages, alive, strict=True))
        if 0 in rows:
            alive[0] = layers[0].orders
        thresholds = (rules.catastrophe.fall, rules.catastrophe.recover, rules.quit)
        crossings = zip(*(self.crossings(threshold, starts) for threshold in thresholds), strict=True)
        for t, (falls, recoveries, quits) in enumerate(crossings, start=1):
            before, shifted, _ = layers[1 - t % 2]
            layer, _, slots = layers[t % 2]
            np.add(before, shifted, layer)
            for upper in falls:
                if halts:
                    early.append((t, False, upper + lower, slots[upper]))
                else:
                    slots[upper + lower] += slots[upper]
                slots[upper] = 0.0
            for upper in recoveries:
                slots[upper] += slots[upper + lower]
                slots[upper + lower] = 0.0
            for upper in quits:
                for slot in (upper, upper + lower):
                    early.append((t, True, slot, slots[slot]))
                    slots[slot] = 0.0
            if t in rows:
                rows[t][:] = layer
        return alive, early

    def _gathered(self, early: list[_Early], starts: int) -> tuple[Ints, Ints, Ints, Floats]:
        """By cell: the trials, whether it quits, 2 k + the surface, and the orders by start."""
        trials, quit, slots, orders = zip(*early, strict=True)
        sizes = [*map(len, slots)] if starts > 1 else [*map(len, slots[:2]), *[1] * (len(slots) - 2)]
        if starts == 1:  # only the two from before the first trial are arrays
            slots, orders = ((*each[:2], each[2:]) for each in (slots, orders))
        place, start = np.divmod(np.concatenate(slots).astype(int), starts)
        shape = (self._rules.trials + 1, 2, 2 * self.width)
        keys = np.ravel_multi_index((np.repeat(trials, sizes), np.repeat(quit, sizes), place), shape)
        weights = np.concatenate(orders)
        is_met = weights > 0
        distinct, cell = np.unique(keys[is_met], return_inverse=True)
        gathered = np.zeros((len(distinct), starts))
        gathered[cell, start[is_met]] = weights[is_met]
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
        if early:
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

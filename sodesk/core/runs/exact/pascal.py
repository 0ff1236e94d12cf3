"""The table over counts for the commonest run, which adds one of two values: Pascal's triangle, over both surfaces.

The number of orders that lead to k high values in t trials is N(t, k) = N(t - 1, k) + N(t - 1, k - 1). That is one
addition of arrays for each trial, after which only the few states that have just crossed a threshold need moving.
`Walk` gives the same table for any run, at several times the cost.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.exact.counts_probability import log_orders
from sodesk.core.runs.exact.cuts import cuts_at
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

_MOST_TRIALS = 1020
"""A float holds 2 to this power, and so any number of orders."""


class _Layer(NamedTuple):
    """Three views of one buffer. Two such take turns."""

    orders: Floats
    shifted: Floats
    """N(t, k - 1), which is 0 for k = 0."""
    slots: Any
    """A memoryview of `orders`, which reads and writes single numbers several times faster."""


def suits_pascal(rules: Rules) -> bool:
    """For merged rules."""
    has_two_steps = rules.adds and rules.stops == (False, False)
    return has_two_steps and rules.trials <= _MOST_TRIALS and not (rules.is_orderless or rules.is_over)


def _crossings(rules: Rules, threshold: Threshold | None) -> list[Sequence[int]]:
    """By trial, the states that have reached the threshold from a state that had not, each as twice its k."""
    if threshold is None:
        return [()] * rules.trials
    cuts = 2 * cuts_at(rules, rules.start, threshold)
    firsts, ends = (cuts[:-1], cuts[1:]) if threshold.side < 0 else (cuts[1:], cuts[:-1] + 2)
    return [
        range(first, end, 2) if first < end else ()
        for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)
    ]


def _orders(rules: Rules, stages: tuple[int, ...]) -> tuple[Floats, list[tuple[int, int, bool, float]]]:
    """The numbers of orders by [stage, slot], where slot 2 k is on the upper surface and 2 k + 1 on the lower.

    With them come the cells that end early, each as its trials, its slot, whether it quits, and its orders.
    """
    width = 2 * rules.trials + 2
    halts = rules.catastrophe.halts
    layers = [_Layer(row[2:], row[:-2], row[2:].data) for row in np.zeros((2, width + 2))]
    layers[0].orders[int(rules.standing.fallen)] = 1
    alive = np.zeros((len(stages), width))
    rows = dict(zip(stages, range(len(stages)), strict=True))
    if 0 in rows:
        alive[0] = layers[0].orders
    ended = []
    thresholds = (rules.catastrophe.fall, rules.catastrophe.recover, rules.quit)
    crossings = zip(*(_crossings(rules, threshold) for threshold in thresholds), strict=True)
    for t, (falls, recoveries, quits) in enumerate(crossings, start=1):
        before, shifted, _ = layers[1 - t % 2]
        layer, _, slots = layers[t % 2]
        np.add(before, shifted, layer)
        for upper in falls:
            if halts:
                ended.append((t, upper + 1, False, slots[upper]))
            else:
                slots[upper + 1] += slots[upper]
            slots[upper] = 0.0
        for upper in recoveries:
            slots[upper] += slots[upper + 1]
            slots[upper + 1] = 0.0
        for upper in quits:
            for slot in (upper, upper + 1):
                ended.append((t, slot, True, slots[slot]))
                slots[slot] = 0.0
        if t in rows:
            alive[rows[t]] = layer
    return alive, ended


def pascal_table(rules: Rules, stages: tuple[int, ...]) -> Cells:
    """As `Walk.over_counts`, for rules that suit and for rising stages."""
    alive, early = _orders(rules, stages)
    places = np.flatnonzero(alive != 0)
    row = places // alive.shape[1]
    slot = places - row * alive.shape[1]
    trials: Ints = np.array(stages)[row]
    orders = alive.take(places)
    quit = np.zeros(len(places), dtype=bool)
    if early := [cell for cell in early if cell[-1]]:
        columns = zip((trials, slot, quit, orders), zip(*early, strict=True), strict=True)
        trials, slot, quit, orders = (np.append(*both) for both in columns)
    highs = slot >> 1
    counts = np.array([trials - highs, highs], dtype=float).T
    return Cells(
        trials=trials,
        ended=np.arange(len(trials)) >= len(places),
        quit=quit,
        fallen=slot & 1 > 0,
        position=rules.tidy(rules.after(np.array([rules.start]), counts)),
        weight=(orders * np.exp(-log_orders(counts, trials)))[:, None],
        counts=counts,
    )

"""The layers of a run that adds one of two values, and the moves by which its thresholds act on them.

After each trial, only the few states that have just crossed a threshold change surface or end. Which they are does not
depend on their weights, so all the moves are listed beforehand.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.runs.exact.cuts import cuts_at
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

_UPPER, _LOWER, _HALTED, _QUIT = range(4)
"""Where weight can be: on a surface, or out of the run."""


class Early(NamedTuple):
    """States in which a run ends early, each for one start. Some have no weight."""

    trials: Ints
    quit: Flags
    place: Ints
    """2 k + the surface."""
    start: Ints
    weight: Floats


class Layers:
    """A ring of `rows`, of which layer t has row t modulo their number. The rules must be merged.

    A row is flat, by [k, surface, start], where k counts the outcome `counted` and stays below `width`. `margin` more
    values of k stand before it, and hold 0. The first layer has the weight `unit` at each start, and is settled.
    """

    def __init__(
        self, rules: Rules, starts: Floats, counted: int, width: int, rows: int, margin: int, unit: float
    ) -> None:
        self._rules = rules
        self._starts = starts
        self._counted = counted
        self._width = width
        count = len(starts)
        fallen = rules.fallen_at(starts, rules.starts_lower)
        kinds, crossed = self._crossings(fallen)
        sizes = np.maximum(crossed[1] - crossed[0], 0).ravel()
        before = np.append(0, sizes.cumsum())
        owner = np.arange(len(sizes)).repeat(sizes)
        k = crossed[0].take(owner) + np.arange(len(owner)) - before[owner]
        t, kind, start = np.unravel_index(owner, crossed.shape[1:])
        source, target = kinds.take(kind, axis=0).T

        length = 2 * count * (margin + width)
        upper = t % rows * length + 2 * count * (margin + k) + start
        ends = np.flatnonzero(target > _LOWER)
        targets = upper + count * target
        targets[ends] = rows * length + np.arange(len(ends))  # each has a slot of its own, after the ring
        memory = np.zeros(rows * length + len(ends))
        self.rows: Floats = memory[: rows * length].reshape(rows, length)
        """With their margins."""
        self.early = Early(
            t[ends], target[ends] == _QUIT, (2 * k + source)[ends], start[ends], memory[rows * length :]
        )
        """Their weights are filled in as the layers are settled."""
        self._list_moves(memory, upper + count * source, targets, before[::count].tolist(), len(kinds))
        memory[(2 * margin + fallen) * count + np.arange(count)] = unit
        self.settle(0)

    def _crossings(self, fallen: Flags) -> tuple[Ints, Ints]:
        """By [kind of move, from or to], where weight goes. By [first or end, trial, kind, start], the k that it takes."""
        rules = self._rules
        catastrophe = rules.catastrophe
        kinds = {}
        if catastrophe.fall:
            kinds[_UPPER, _LOWER] = self._crossed(catastrophe.fall, fallen)
            if catastrophe.halts:
                kinds[_LOWER, _HALTED] = kinds[_UPPER, _LOWER]
        if catastrophe.recover and not catastrophe.halts:
            kinds[_LOWER, _UPPER] = self._crossed(catastrophe.recover, ~fallen)
        if rules.quit:
            kinds[_UPPER, _QUIT] = self._crossed(rules.quit, rules.quits_at(self._starts))
            if catastrophe.fall and not catastrophe.halts:
                kinds[_LOWER, _QUIT] = kinds[_UPPER, _QUIT]
        crossed = np.empty((2, rules.trials + 1, len(kinds), len(self._starts)), dtype=int)
        for kind, ranges in enumerate(kinds.values()):
            crossed[:, :, kind] = ranges
        return np.array(list(kinds), dtype=int).reshape(-1, 2), crossed

    def _crossed(self, threshold: Threshold, at_first: Flags) -> Ints:
        """By [first or end, trial, start], the range of k that has reached the threshold from a state that had not."""
        cuts = cuts_at(self._rules, self._starts, threshold)
        is_below = threshold.side < 0
        if not self._counted:
            cuts = np.arange(1, len(cuts) + 1)[:, None] - cuts
            is_below = not is_below
        ranges = np.zeros((2, *cuts.shape), dtype=int)
        ranges[0, 1:] = cuts[:-1] if is_below else cuts[1:]
        ranges[1, 1:] = np.minimum(cuts[1:] if is_below else cuts[:-1] + 1, self._width)
        ranges[1, 0] = at_first
        return ranges

    def _list_moves(
        self, memory: Floats, sources: Ints, targets: Ints, bounds: list[int], kinds: int
    ) -> None:
        """`bounds` are where the moves of each trial and kind begin. Those of several starts are made as one array."""
        self._slots: Any = memory
        self._moves: list[tuple[Any, Any]]
        if len(self._starts) == 1:
            self._slots = memory.data  # a memoryview reads and writes single numbers several times faster
            self._moves = list(zip(sources.tolist(), targets.tolist(), strict=True))
        else:
            self._moves = [(sources[a:b], targets[a:b]) for a, b in pairwise(bounds) if a < b]
            bounds = np.append(0, np.sign(np.diff(bounds)).cumsum()).tolist()
        self._firsts = bounds[::kinds] if kinds else [0] * (self._rules.trials + 2)

    def settle(self, t: int) -> None:
        """Once layer t has been filled in, move what has reached a threshold."""
        slots = self._slots
        for source, target in self._moves[self._firsts[t] : self._firsts[t + 1]]:
            slots[target] += slots[source]
            slots[source] = 0.0

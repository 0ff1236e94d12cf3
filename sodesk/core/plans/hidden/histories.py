"""Numbers for the counts of a belief's earlier draws, so that arrays can hold them."""

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats, Ints
from sodesk.core.plans.hidden.knowledge import Counts, with_one_more

_HISTORY_SIZE = 400
"""Beside its counts, in the units of `limits.HIDDEN_WORK`. It is a Python object, and takes as long as so many of those."""


class Histories:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._numbers: dict[Counts, int] = {}
        self._counts: list[Counts] = []
        self._table: Floats = np.empty((0, belief.size))
        """By [history, outcome], the next draw's probability. It has room to grow."""
        self._tabled = 0

    @property
    def size(self) -> int:
        return len(self._counts) * (_HISTORY_SIZE + 4 * self._belief.size)

    def number(self, counts: Counts) -> int:
        if counts not in self._numbers:
            self._numbers[counts] = len(self._counts)
            self._counts.append(counts)
        return self._numbers[counts]

    def after(self, histories: Ints, outcome: int) -> Ints:
        following = np.zeros(len(self._counts), dtype=np.int32)
        for history in np.flatnonzero(np.bincount(histories)).tolist():
            following[history] = self.number(with_one_more(self._counts[history], outcome))
        return np.asarray(following[histories])

    def predictive(self, outcome: int) -> Floats:
        """By history."""
        known = len(self._counts)
        if known > len(self._table):
            self._table = np.resize(self._table, (2 * known, self._belief.size))
        if known > self._tabled:
            counts = np.array(self._counts[self._tabled :], dtype=float)
            self._table[self._tabled : known] = self._belief.predictive(counts)
            self._tabled = known
        return self._table[:, outcome]

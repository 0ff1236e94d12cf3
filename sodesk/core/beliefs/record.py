"""Observations in their order. An entry is one trial, or a batch of them."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats, Ints


@dataclass(frozen=True, eq=False)
class Record:
    """`entry`, `outcome` and `count` have one row for each outcome that is named in each entry."""

    entry: Ints
    outcome: Ints
    count: Floats
    size: int
    """The number of outcomes."""

    @property
    def entries(self) -> int:
        return int(self.entry[-1]) + 1 if len(self.entry) else 0

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.outcome, self.count, self.size).astype(float)

    @cached_property
    def trials(self) -> Floats:
        """Shape (entries + 1,): the number of trials in the first 0, 1, 2, ... entries."""
        return np.append(0.0, np.cumsum(np.bincount(self.entry, self.count)))

    @cached_property
    def earlier(self) -> Floats:
        """By row, how often its outcome has occurred in the rows before it."""
        order = np.argsort(self.outcome.astype(np.int16), kind="stable")
        ordered = self.count[order]
        of_lower_outcomes = np.cumsum(self.counts) - self.counts
        earlier = np.empty(len(order))
        earlier[order] = np.cumsum(ordered) - ordered
        return earlier - of_lower_outcomes[self.outcome]

    @property
    def is_sorted(self) -> bool:
        """Whether the entries take the outcomes one after another, never coming back to one."""
        seen = self.count > 0
        entry = self.entry[seen]
        _, firsts = np.unique(self.outcome[seen], return_index=True)
        _, from_end = np.unique(self.outcome[seen][::-1], return_index=True)
        lasts = len(entry) - 1 - from_end
        return bool((entry[np.sort(lasts)[:-1]] <= entry[np.sort(firsts)[1:]]).all())

    @property
    def tally_stops(self) -> Ints:
        """For `batched`, joining the lines of a tally: entries of one outcome each, where "heads: 30" meets "tails: 20"."""
        is_one_outcome = np.bincount(self.entry, self.count > 0) == 1
        is_batch = np.diff(self.trials) > 1
        is_within = is_one_outcome[:-1] & is_one_outcome[1:] & (is_batch[:-1] | is_batch[1:])
        return np.flatnonzero(np.r_[True, ~is_within, True])

    def summed_by_entry(self, terms: Floats) -> Floats:
        """From terms by [row, ...], their running sum at the end of each entry."""
        running = np.cumsum(terms, axis=0)
        if len(self.entry) == self.entries:
            return running
        return running[np.searchsorted(self.entry, np.arange(self.entries), side="right") - 1]

    def between(self, start: int, stop: int) -> "Record":
        """The entries from `start` up to but not including `stop`."""
        rows = slice(*np.searchsorted(self.entry, [start, stop]))
        return Record(self.entry[rows] - start, self.outcome[rows], self.count[rows], self.size)

    def backwards(self) -> "Record":
        return Record(self.entries - 1 - self.entry[::-1], self.outcome[::-1], self.count[::-1], self.size)

    def counts_after(self, stops: Ints) -> Floats:
        """Shape (stops, size): each outcome's count in the first `stops[i]` entries. The last stop is after them all."""
        first_stop_after = np.searchsorted(stops, self.entry, side="right")
        added = np.bincount(first_stop_after * self.size + self.outcome, self.count, len(stops) * self.size)
        return added.reshape(len(stops), self.size).cumsum(axis=0, dtype=float)

    def counts_at(self, trials: Floats) -> Floats:
        """Shape (trials, size): the counts after so many trials. A batch's outcomes are taken to come evenly."""
        ends = np.searchsorted(self.trials, trials)
        starts = (ends - 1).clip(0)
        stops = np.unique([*starts, *ends, self.entries])
        counts = self.counts_after(stops)
        before = counts[np.searchsorted(stops, starts)]
        added = counts[np.searchsorted(stops, ends)] - before
        shares = (trials - self.trials[starts]) / added.sum(axis=1).clip(1)
        return np.asarray(before + shares[:, None] * added)

    def batched(self, stops: Ints) -> "Record":
        """With the entries between each two `stops` made one. The stops run from 0 to `entries`."""
        counts = np.diff(self.counts_after(stops), axis=0)
        entry, outcome = np.indices(counts.shape)
        return Record(entry.ravel(), outcome.ravel(), counts.ravel(), self.size)


def checkpoints(entries: int, points: int) -> Ints:
    """Increasing numbers of entries, from 0 to all, at which to draw a belief's history.

    There are `points` evenly spaced ones, and half as many again that are evenly spaced on a logarithmic axis.
    """
    if entries == 0:
        return np.zeros(1, dtype=int)
    even = np.linspace(0, entries, points)
    logarithmic = np.geomspace(1, entries, points // 2)
    return np.unique(np.append(even, logarithmic).round().astype(int))


def steady_checkpoints(entries: int, points: int) -> Ints:
    """Like `checkpoints`, but they stay where they are as entries are added: multiples of a power of 2, and the lower powers."""
    doublings = (max(entries - 1, 0) // points).bit_length()
    return np.unique(np.r_[0 : entries : 2**doublings, 2 ** np.arange(doublings), entries])

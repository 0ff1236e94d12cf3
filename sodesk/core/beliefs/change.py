"""Have the true probabilities changed? At a change they are drawn afresh from the prior."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.record import Record
from sodesk.core.beliefs.stretches import Stretches
from sodesk.core.cache import cached_property
from sodesk.core.numbers import TINY, Floats, is_best, rounding_error
from sodesk.core.progress import checkpoint

_BLOCK = 80
"""Entries that are taken in at once. More would waste work on the half of the block's square that is empty."""
_SLOW_BLOCK = 8
"""The same where each likelihood takes a quadrature."""
_TERMS = 1_200_000
"""Stretches times entries that a Dirichlet prior is allowed. Up to 1,095 entries, no stretches are merged."""
_WORK = 100_000_000
"""The same for any other prior, in steps of the fold."""
_FEWEST_STRETCHES = 48
_SAFE_LOG = 300
"""The product of two numbers with a smaller logarithm is still a float."""


class OneChange(NamedTuple):
    log_bayes_factor: float
    """Of exactly one change, equally likely in each gap between entries, against none."""
    gaps: Floats
    """Given one change, the probability that it came just after the first, the second, ... entry."""
    after: int
    """The number of entries before the likeliest gap, the earliest of any that tie."""


def one_change(prior: Belief, record: Record) -> OneChange | None:
    """The mean over the gaps g of P(entries up to g) P(entries after g) / P(all entries).

    None if there is no gap, or if one change cannot explain the observations.
    """
    if record.entries < 2:
        return None
    nothing = np.zeros((1, prior.size))
    before = prior.log_running_likelihoods(record, nothing)[:, 0]
    after = prior.log_running_likelihoods(record.backwards(), nothing)[:, 0]
    split = before[:-1] + after[-2::-1]
    top = split.max()
    if top == -np.inf:
        return None
    gaps = np.exp(split - top)
    slack = rounding_error(abs(top) + record.trials[-1], np.sqrt(len(record.entry)) + prior.size)
    likeliest = int(is_best(split, slack).argmax())
    return OneChange(float(top + np.log(gaps.mean()) - before[-1]), gaps / gaps.sum(), likeliest + 1)


class _Block(NamedTuple):
    """Some consecutive entries. Its stretches are the older ones, and then one that starts after each entry but the last."""

    first: int
    """The number of entries before it."""
    running: Floats
    """By [entry, outcome], the block's own counts so far."""
    older: Floats
    """By [older stretch, outcome], the counts before the block."""
    log_posterior: Floats
    """By [entry, stretch], the log probability that the entry belongs to the stretch, given the entries up to it."""
    log_evidence: Floats
    """By entry, the log probability of all the entries up to it."""


def _solve_evidence(from_older: Floats, from_newer: Floats) -> Floats:
    """Solve f_t = older_t + sum over s < t of newer_ts f_s, where all are logarithms.

    It is a triangular system. Only large batches that differ sharply overflow it, and are added up one at a time.
    """
    scaled = from_newer + from_older[:-1] - from_older[:, None] if from_older.min() > -np.inf else None
    if scaled is not None and scaled.max(axis=1, initial=0).sum() < _SAFE_LOG:
        system = np.zeros((len(from_older), len(from_older)))
        system[:, :-1] = -np.exp(scaled)
        ones = np.ones(len(system))
        ratios = scipy.linalg.solve_triangular(
            system, ones, lower=True, unit_diagonal=True, check_finite=False
        )
        return np.asarray(from_older + np.log(ratios))
    log_evidence = from_older.copy()
    for entry in range(1, len(log_evidence)):
        terms = from_newer[entry, :entry] + log_evidence[:entry]
        log_evidence[entry] = np.logaddexp.reduce(terms, initial=from_older[entry])
    return log_evidence


def _log_row_sums(logs: Floats) -> Floats:
    top = logs.max(axis=1).clip(-1 / TINY)
    return np.asarray(top + np.log(np.exp(logs - top[:, None]).sum(axis=1)))


@dataclass(frozen=True, eq=False)
class ChangeFilter:
    """After each entry there is a change with probability h = `chance`, which is above 0.

    With L(s, t) the prior's marginal likelihood of the entries after s and up to t, the probability of the first
    t entries is f_t = sum over s < t of f_s h (1 - h)^(t - s - 1) L(s, t), with no h for s = 0. Each term is a stretch
    since the last change. To keep the time linear in the entries, a long record has neighbouring stretches merged.
    """

    prior: Belief
    record: Record
    chance: float

    @cached_property
    def _blocks(self) -> list[_Block]:
        entries = self.record.entries
        length = _BLOCK if self.prior.has_closed_form else _SLOW_BLOCK
        terms = _TERMS if self.prior.dirichlet else min(_WORK // self.prior.cost, _TERMS)
        most = max(terms // max(entries, 1), _FEWEST_STRETCHES)
        older = self._unobserved
        blocks: list[_Block] = []
        for first in range(0, entries, length):
            checkpoint()
            record = self.record.between(first, first + length)
            running = record.counts_after(np.arange(1, record.entries + 1))
            log_posterior, log_evidence = self._take_in(older, record, running)
            if blocks:
                log_evidence += blocks[-1].log_evidence[-1]
            blocks.append(_Block(first, running, older.counts, log_posterior, log_evidence))
            after = self._stretches(older.counts, running, log_posterior[-1])
            older = after.merged(after.groups(most))
        return blocks

    @property
    def _unobserved(self) -> Stretches:
        return Stretches(self.prior, np.ones(1), np.zeros((1, self.prior.size)))

    def _take_in(self, older: Stretches, record: Record, running: Floats) -> tuple[Floats, Floats]:
        """A block's `log_posterior`, and its `log_evidence` given the blocks before it."""
        count = len(older.weights)
        logs = self.prior.log_running_likelihoods(record, np.vstack([older.counts, -running[:-1]]))
        from_older = logs[:, :count]
        from_newer = logs[:, count:]
        entries = np.arange(record.entries)
        log_unchanged = scipy.special.xlog1py(entries, -self.chance)
        quiet_gaps = entries[:, None] - entries[1:]
        from_newer += np.append(np.log(self.chance) + log_unchanged, -np.inf)[quiet_gaps.clip(-1)]
        with np.errstate(divide="ignore"):
            from_older += np.log(older.weights)
            from_older += log_unchanged[:, None]
            log_evidence = _solve_evidence(_log_row_sums(from_older), from_newer)
        from_newer += log_evidence[:-1]
        logs -= log_evidence[:, None]
        return logs, log_evidence

    def _stretches(self, older: Floats, running: Floats, log_posterior: Floats) -> Stretches:
        """After the last entry in `running` and the change that may follow it."""
        counts = np.vstack([older + running[-1], running[-1] - running])
        weights = np.exp(log_posterior[: len(counts) - 1])
        return Stretches(
            self.prior, np.append(weights * ((1 - self.chance) / weights.sum()), self.chance), counts
        )

    def after(self, entries: int) -> Stretches:
        """The belief when so many entries had been seen."""
        if not entries:
            return self._unobserved
        block = self._blocks[bisect_left(self._blocks, entries, key=lambda each: each.first) - 1]
        own = entries - block.first
        return self._stretches(block.older, block.running[:own], block.log_posterior[own - 1])

    @cached_property
    def now(self) -> Stretches:
        return self.after(self.record.entries)

    @cached_property
    def changed(self) -> Floats:
        """By entry, the probability of a change just after it, given all n entries: h f_t g_(n - t) / f_n.

        The model reads the same backwards, so g, the probability of the last entries, is f of the reversed record.
        """
        if not self.record.entries:
            return np.empty(0)
        before = self._log_evidence
        after = replace(self, record=self.record.backwards())._log_evidence
        return np.asarray(self.chance * np.exp(before + np.append(after[-2::-1], 0) - before[-1])).clip(max=1)

    @property
    def _log_evidence(self) -> Floats:
        return np.concatenate([block.log_evidence for block in self._blocks])

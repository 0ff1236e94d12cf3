"""Have the true probabilities changed? At a change they are drawn afresh from the prior."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.beliefs.record import Record
from sodesk.core.beliefs.stretches import Stretches
from sodesk.core.cache import cached_property
from sodesk.core.numbers import TINY, Floats, is_best, rounding_error
from sodesk.core.progress import checkpoint

_URN_BLOCK = 100
_BLOCK = 50
_SLOW_BLOCK = 8
"""Entries that are taken in at once: single trials under a Dirichlet prior, other closed forms, and quadratures.
More would waste work on the half of the block's square that is empty."""
_NOT_YET_BEGUN = ~np.tri(_URN_BLOCK, k=-1, dtype=bool)
"""By [entry t, entry s] of a block, whether t comes before the stretch that starts after s."""
_URN_TERMS = 2_500_000
"""Stretches times entries that single trials under a Dirichlet prior are allowed."""
_TERMS = 800_000
_WORK = 50_000_000
"""The same for any other record, which must keep to both: as terms, and in steps of the fold."""
_THOROUGH = 25
"""With this effort, no stretches of 10,000 single trials are merged."""
_MOST_COUNTS = 10_000_000
"""That all the blocks together may keep."""
_FEWEST_STRETCHES = 48
_GROWTH = 2
"""Stretches are merged when they have become so many times too many, since merging takes as long as a block."""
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
    """Some consecutive entries. Its stretches are the older ones, and then one that starts after each entry."""

    first: int
    """The number of entries before it."""
    older: Stretches
    running: Floats
    """By [entry, outcome], the block's own counts so far."""
    log_evidence: Floats
    """By entry, the log probability of the block's entries up to it, given those before the block."""


def _solve(from_older: Floats, from_newer: Floats) -> Floats:
    """Solve the triangular system f_t = older_t + sum over s < t of newer_ts f_s."""
    return np.asarray(scipy.linalg.blas.dtrsv(-from_newer.T, from_older, trans=1, diag=1))


def _multiply_down(rows: Floats) -> None:
    """`cumprod` along the first axis, in place and several times as quick."""
    for above, row in pairwise(rows):
        row *= above


def _urn_likelihoods(prior: Dirichlet, record: Record, seen: Floats) -> Floats:
    """`log_running_likelihoods` without the logarithms, for a few single trials. Products are far quicker."""
    weights = np.ascontiguousarray(seen.T) + prior.weights[:, None]
    likelihoods = weights[record.outcome]
    newer = slice(-record.entries, None)
    steps = np.arange(record.entries)
    so_far = -seen[newer][steps, record.outcome]  # by entry, its outcome's count in the block, with itself
    likelihoods += (so_far - 1)[:, None]
    totals = np.add.outer(steps.astype(float), weights.sum(axis=0))
    is_left_out = _NOT_YET_BEGUN[: record.entries, : record.entries]
    np.copyto(likelihoods[:, newer], 1, where=is_left_out)
    np.copyto(totals[:, newer], 1, where=is_left_out)
    likelihoods /= totals
    _multiply_down(likelihoods)
    return likelihoods


def _solve_in_logs(from_older: Floats, from_newer: Floats) -> Floats:
    """`_solve`, where all are logarithms. Large batches that differ sharply would overflow it, and are added one at a time."""
    scaled = from_newer + from_older - from_older[:, None] if from_older.min() > -np.inf else None
    if scaled is not None and scaled.max(axis=1, initial=0).sum() < _SAFE_LOG:
        return np.asarray(from_older + np.log(_solve(np.ones(len(scaled)), np.exp(scaled))))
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
    effort: int = 1
    """It multiplies the work that is allowed before stretches are merged."""

    def thorough(self) -> "ChangeFilter":
        """The same, for when nobody waits for a picture."""
        is_exact = self.record.entries < _GROWTH * self._most_stretches
        return self if is_exact or not self.prior.has_closed_form else replace(self, effort=_THOROUGH)

    @cached_property
    def _urn(self) -> Dirichlet | None:
        """The prior, if it is a Dirichlet distribution, each entry is one trial, and no block's probability can underflow."""
        dirichlet = self.prior.dirichlet
        record = self.record
        if dirichlet is None or len(record.entry) != record.entries or (record.count != 1).any():
            return None
        least = dirichlet.weights.min() / (dirichlet.concentration + np.arange(_URN_BLOCK))
        return dirichlet if np.log(least).sum() + np.log(self.chance) > -2 * _SAFE_LOG else None

    @cached_property
    def _length(self) -> int:
        """Of a block."""
        if self._urn:
            return _URN_BLOCK
        return _BLOCK if self.prior.has_closed_form else _SLOW_BLOCK

    @cached_property
    def _log_unchanged(self) -> Floats:
        """The log probability of no change in 0, 1, 2, ... gaps of a block."""
        return np.asarray(scipy.special.xlog1py(np.arange(self._length), -self.chance))

    @cached_property
    def _log_begun(self) -> Floats:
        """By [entry t, entry s] of a block, the log probability that the last change before t came just after s."""
        first_column = np.append(-np.inf, np.log(self.chance) + self._log_unchanged[:-1])
        return np.asarray(scipy.linalg.toeplitz(first_column, np.full(self._length, -np.inf)))

    @property
    def _most_stretches(self) -> int:
        terms = _URN_TERMS if self._urn else min(_WORK // self.prior.cost, _TERMS)
        terms = min(terms * self.effort, _MOST_COUNTS * self._length // self.prior.size)
        return max(terms // max(self.record.entries, 1), _FEWEST_STRETCHES)

    @cached_property
    def _blocks(self) -> list[_Block]:
        most = self._most_stretches
        older = self._unobserved
        blocks = []
        for first in range(0, self.record.entries, self._length):
            checkpoint()
            record = self.record.between(first, first + self._length)
            running = record.counts_after(np.arange(1, record.entries + 1))
            seen = np.vstack([older.counts, -running])
            take_in = self._take_in_trials if self._urn else self._take_in
            log_evidence, weights = take_in(older.weights, seen, record)
            blocks.append(_Block(first, older, running, log_evidence))
            older = self._stretches(weights, seen + running[-1])
            if len(weights) > _GROWTH * most:
                older = older.merged(most)
        return blocks

    @property
    def _unobserved(self) -> Stretches:
        return Stretches(self.prior, np.ones(1), np.zeros((1, self.prior.size)))

    def _take_in(self, older: Floats, seen: Floats, record: Record) -> tuple[Floats, Floats]:
        """A block's `log_evidence`, and by stretch the probability that its last entry belongs to it.

        `older` has the older stretches' weights, and `seen` all the stretches' counts before the block.
        """
        logs = self.prior.log_running_likelihoods(record, seen)
        from_older = logs[:, : len(older)]
        from_newer = logs[:, len(older) :]
        from_newer += self._log_begun[: len(logs), : len(logs)]
        with np.errstate(divide="ignore"):
            from_older += np.log(older)
            from_older += self._log_unchanged[: len(logs), None]
            log_evidence = _solve_in_logs(_log_row_sums(from_older), from_newer)
        from_newer[-1] += log_evidence
        return log_evidence, np.exp(logs[-1] - log_evidence[-1])

    def _take_in_trials(self, older: Floats, seen: Floats, record: Record) -> tuple[Floats, Floats]:
        """The same for an `_urn`."""
        assert self._urn is not None
        likelihoods = _urn_likelihoods(self._urn, record, seen)
        entries = len(likelihoods)
        unchanged = np.exp(self._log_unchanged[:entries])
        from_older = likelihoods[:, : len(older)]
        from_newer = likelihoods[:, len(older) :] * self._begun[:entries, :entries]
        evidence = _solve(from_older @ older * unchanged, from_newer)
        weights = np.append(from_older[-1] * older * unchanged[-1], from_newer[-1] * evidence)
        return np.log(evidence), weights / evidence[-1]

    @cached_property
    def _begun(self) -> Floats:
        return np.exp(self._log_begun)

    def _stretches(self, weights: Floats, counts: Floats) -> Stretches:
        """After an entry and the change that may follow it, which begins the last stretch."""
        weights = weights[:-1] * ((1 - self.chance) / weights.sum())
        return Stretches(self.prior, np.append(weights, self.chance), counts)

    def after(self, entries: int) -> Stretches:
        """The belief when so many entries had been seen. Its weights are the terms of f_t."""
        if not entries:
            return self._unobserved
        block = self._blocks[(entries - 1) // self._length]
        last = entries - 1 - block.first
        older = block.older
        counts = np.vstack([older.counts, -block.running[: last + 1]]) + block.running[last]
        with np.errstate(divide="ignore", invalid="ignore"):
            of_older = np.log(older.weights) - older.log_likelihoods + self._log_unchanged[last]
        of_newer = (block.log_evidence + self._log_begun[last, : len(block.running)])[: last + 1]
        logs = np.append(of_older, of_newer) + self.prior.log_marginal_likelihood(counts)
        return self._stretches(np.exp(np.fmax(logs - block.log_evidence[last], -np.inf)), counts)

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
        logs = [block.log_evidence for block in self._blocks]
        before = np.cumsum([0, *(each[-1] for each in logs[:-1])])
        return np.concatenate([each + earlier for each, earlier in zip(logs, before, strict=True)])

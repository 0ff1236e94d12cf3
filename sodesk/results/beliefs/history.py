"""A belief over time."""

import hashlib
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.change import ChangeFilter
from sodesk.core.beliefs.record import checkpoints, steady_checkpoints
from sodesk.core.beliefs.stretches import Stretches
from sodesk.core.cache import by_identity, by_value
from sodesk.core.distributions.beta_mixture import BetaMixtures
from sodesk.core.distributions.distribution import CENTRAL_95
from sodesk.core.numbers import Floats, Ints
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.beliefs.compile import CompiledBelief

_MOST_BANDS = 6
_POINTS = 130
_MIXTURE_POINTS = 40
"""Fewer, since each of a mixture's quantiles is found by a search, and each of a sampled belief's by a sample."""
_CHANGING_POINTS = 48
"""At most, where the probabilities may change. Each is a mixture of its own, and is kept from one observation to the next."""
_BAND_COMPONENTS = 6
_BAND_TOLERANCE = 0.05
"""With these two, the band of a belief that may have changed is right to a few pixels."""


@dataclass(frozen=True, eq=False)
class History:
    """The belief at some checkpoints, from before the first entry to after the last."""

    entries: Ints
    """By checkpoint, the number of entries so far."""
    trials: Floats
    """By checkpoint, the number of trials so far."""
    means: Floats
    """By [checkpoint, outcome]."""
    shown: list[int]
    """The outcomes that have a band: the first of two, or else the most probable few."""
    bands: Floats
    """The 95% credible intervals, by [checkpoint, shown outcome, end]."""


@dataclass(frozen=True)
class _Checkpoint:
    """Two are equal if they follow the same entries, whatever came later."""

    prior: Belief
    chance: float
    digest: bytes
    entries: int
    changes: weakref.ref[ChangeFilter] = field(compare=False)
    """Weak, so that the cache keeps no long record alive."""

    @property
    def stretches(self) -> Stretches:
        changes = self.changes()
        assert changes is not None
        return changes.after(self.entries)


def _checkpoints_of(changes: ChangeFilter, entries: Ints) -> Iterator[_Checkpoint]:
    record = changes.record
    rows = np.column_stack([record.entry, record.outcome, record.count])
    ends = np.append(0, np.searchsorted(record.entry, entries))
    digest = hashlib.blake2b()
    for entry, (start, end) in zip(entries.tolist(), pairwise(ends), strict=True):
        digest.update(rows[start:end].tobytes())
        yield _Checkpoint(changes.prior, changes.chance, digest.digest(), entry, weakref.ref(changes))


@by_value(2 * _CHANGING_POINTS)
def _few_stretches(checkpoint: _Checkpoint) -> Stretches:
    return checkpoint.stretches.fewer(_BAND_COMPONENTS)


@by_value(2 * _CHANGING_POINTS)
def _mixture(checkpoint: _Checkpoint) -> Belief:
    return checkpoint.stretches.mixture(_BAND_COMPONENTS)


@by_value(2 * _CHANGING_POINTS * _MOST_BANDS)
def _band(belief: Belief, union: tuple[float, ...]) -> Floats:
    return belief.expectation(np.array(union)).quantile(CENTRAL_95)


@by_value(8)
def _dirichlet_history(
    points: tuple[_Checkpoint, ...], shown: tuple[tuple[float, ...], ...]
) -> tuple[Floats, Floats]:
    """Under a Dirichlet prior: the means, by [checkpoint, outcome], and the bands of the unions that are `shown`."""
    dirichlet = points[0].prior.dirichlet
    assert dirichlet is not None
    unions = np.array(shown)
    shares = np.zeros((len(points), _BAND_COMPONENTS))
    weights = np.tile(dirichlet.weights, (len(points), _BAND_COMPONENTS, 1))
    for row, few in enumerate(map(_few_stretches, points)):
        shares[row, : len(few.weights)] = few.weights
        weights[row, : len(few.weights)] += few.counts
    means = np.einsum("ck,cko->co", shares / weights.sum(axis=2), weights)
    inside = (unions @ weights.mT).reshape(-1, _BAND_COMPONENTS)
    outside = ((1 - unions) @ weights.mT).reshape(-1, _BAND_COMPONENTS)
    mixtures = BetaMixtures(shares.repeat(len(unions), axis=0), inside, outside)
    return means, mixtures.quantiles(CENTRAL_95, _BAND_TOLERANCE).reshape(len(points), len(unions), -1)


def _changing(
    changes: ChangeFilter, entries: Ints, members: Floats, shown: list[int]
) -> tuple[Floats, Floats]:
    """`History`'s means and bands, each from the entries up to its checkpoint, where there may have been changes."""
    unions = tuple(map(tuple, members[shown].tolist()))
    points = tuple(_checkpoints_of(changes, entries))
    if changes.prior.dirichlet is None:
        beliefs = list(map(_mixture, points))
        bands = [[_band(belief, union) for union in unions] for belief in beliefs]
        return np.array([members @ belief.mean for belief in beliefs]), np.array(bands)
    # Most observations move only the last checkpoint, so the others are remembered together.
    parts = [_dirichlet_history(part, unions) for part in (points[:-1], points[-1:]) if part]
    return np.vstack([means for means, _ in parts]) @ members.T, np.vstack([ends for _, ends in parts])


@by_identity(8)
def history_of(compiled: CompiledBelief, analysis: BeliefAnalysis) -> History:
    """`analysis` says how the outcomes are grouped."""
    prior = compiled.prior
    changes = compiled.changes
    most_probable = np.argsort(-analysis.belief.mean, kind="stable")[:_MOST_BANDS]
    shown = [0] if len(analysis.outcomes) == 2 else sorted(most_probable.tolist())
    if changes:
        entries = steady_checkpoints(compiled.entries, _CHANGING_POINTS)
        means, bands = _changing(changes, entries, analysis.members, shown)
    else:
        entries = checkpoints(
            compiled.entries, _MIXTURE_POINTS if prior.is_mixture or prior.is_sampled else _POINTS
        )
        counts = compiled.record.counts_after(entries)
        means = prior.predictive(counts) @ analysis.members.T
        bands = prior.intervals_after(counts, analysis.members[shown], CENTRAL_95)
    return History(entries, compiled.record.trials[entries], means, shown, bands)

"""A belief over time."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.history import checkpoints, running_counts
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Floats, Ints
from sodesk.results.beliefs.belief import CENTRAL_95, BeliefAnalysis
from sodesk.scenario.beliefs.compile import CompiledBelief

_MOST_BANDS = 6
_POINTS = 130
_MIXTURE_POINTS = 40
"""Fewer, since each of a mixture's quantiles is found by a search."""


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


@by_identity(8)
def history_of(compiled: CompiledBelief, analysis: BeliefAnalysis) -> History:
    """`analysis` says how the outcomes are grouped."""
    prior = compiled.prior
    entries = checkpoints(compiled.entries, _MIXTURE_POINTS if prior.is_mixture else _POINTS)
    counts = running_counts(entries, compiled.entry, compiled.outcome, compiled.count, prior.size)
    most_probable = np.argsort(-analysis.belief.mean, kind="stable")[:_MOST_BANDS]
    shown = [0] if len(analysis.outcomes) == 2 else sorted(most_probable.tolist())
    return History(
        entries=entries,
        trials=counts.sum(axis=1),
        means=prior.predictive(counts) @ analysis.members.T,
        shown=shown,
        bands=prior.intervals_after(counts, analysis.members[shown], CENTRAL_95),
    )


@by_identity(2)
def trials_by_entry(compiled: CompiledBelief) -> Floats:
    """Shape (entries + 1,): the number of trials in the first 0, 1, 2, ... entries."""
    return np.append(0.0, np.cumsum(np.bincount(compiled.entry, compiled.count)))

"""A belief over time."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.change import ChangeFilter
from sodesk.core.beliefs.record import checkpoints
from sodesk.core.cache import by_identity
from sodesk.core.distributions.beta_mixture import BetaMixtures
from sodesk.core.numbers import Floats, Ints
from sodesk.results.beliefs.belief import CENTRAL_95, BeliefAnalysis
from sodesk.scenario.beliefs.compile import CompiledBelief

_MOST_BANDS = 6
_POINTS = 130
_MIXTURE_POINTS = 40
"""Fewer, since each of a mixture's quantiles is found by a search."""
_CHANGING_POINTS = 26
"""Fewer still where the probabilities may change, since each is a mixture of its own."""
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


def _changing(
    changes: ChangeFilter, entries: Ints, members: Floats, shown: list[int]
) -> tuple[Floats, Floats]:
    """`History`'s means and bands, each from the entries up to its checkpoint, where there may have been changes."""
    dirichlet = changes.prior.dirichlet
    unions = members[shown]
    stretches = [changes.after(entry) for entry in entries.tolist()]
    if dirichlet is None:
        beliefs = [each.mixture(_BAND_COMPONENTS) for each in stretches]
        bands = [[belief.expectation(union).quantile(CENTRAL_95) for union in unions] for belief in beliefs]
        return np.array([members @ belief.mean for belief in beliefs]), np.array(bands)
    shares = np.zeros((len(entries), _BAND_COMPONENTS))
    weights = np.tile(dirichlet.weights, (len(entries), _BAND_COMPONENTS, 1))
    for row, each in enumerate(stretches):
        few = each.fewer(_BAND_COMPONENTS)
        shares[row, : len(few.weights)] = few.weights
        weights[row, : len(few.weights)] += few.counts
    means = np.einsum("ck,cko->co", shares / weights.sum(axis=2), weights) @ members.T
    inside = (unions @ weights.mT).reshape(-1, _BAND_COMPONENTS)
    outside = ((1 - unions) @ weights.mT).reshape(-1, _BAND_COMPONENTS)
    mixtures = BetaMixtures(shares.repeat(len(unions), axis=0), inside, outside)
    return means, mixtures.quantiles(CENTRAL_95, _BAND_TOLERANCE).reshape(len(entries), len(unions), -1)


@by_identity(8)
def history_of(compiled: CompiledBelief, analysis: BeliefAnalysis) -> History:
    """`analysis` says how the outcomes are grouped."""
    prior = compiled.prior
    changes = compiled.changes
    still_points = _MIXTURE_POINTS if prior.is_mixture else _POINTS
    entries = checkpoints(compiled.entries, _CHANGING_POINTS if changes else still_points)
    most_probable = np.argsort(-analysis.belief.mean, kind="stable")[:_MOST_BANDS]
    shown = [0] if len(analysis.outcomes) == 2 else sorted(most_probable.tolist())
    if changes:
        means, bands = _changing(changes, entries, analysis.members, shown)
    else:
        counts = compiled.record.counts_after(entries)
        means = prior.predictive(counts) @ analysis.members.T
        bands = prior.intervals_after(counts, analysis.members[shown], CENTRAL_95)
    return History(entries, compiled.record.trials[entries], means, shown, bands)

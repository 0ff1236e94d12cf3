"""A run's distribution by importance sampling: of its true probabilities alone if a lattice fits, or else of whole runs.

Every sample comes in `SCRAMBLES` independent sets, whose scatter gives the errors. Each set's weights are scaled to
sum to 1.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.runs.capped import CAP, CappedUtility
from sodesk.core.runs.distribution import LARGEST_TERMS, Cells, RunDistribution, Score
from sodesk.core.runs.exact.line import Line
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import Lattice
from sodesk.core.runs.length import Length
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.mixture import Draws, Mixture, log_mixed
from sodesk.core.runs.sampled.simulate import simulated_distribution
from sodesk.core.runs.sampled.tally import Tally
from sodesk.core.runs.sampled.tilted_runs import counted_runs, played_runs
from sodesk.core.runs.scoring import Scoring

_FEWEST_WALKS = 16
"""In each set of sampled probabilities, for exact walks from them to beat simulated runs."""
_FEWEST_TILTED_WALKS = 256
"""The same where a tail matters, which a few sets of probabilities cover badly."""
_MOST_WALKS = 1024
_STAGES_COST = 4
"""How much dearer a walk is if it lists many stages."""
_DRAWS_TO_THIN = 2**14
"""From which each set of probabilities is picked."""
_MOST_PLAYED_RUNS = 2**14
_MOST_COUNTED_RUNS = 2**12
"""In one set."""
_FEWEST_SHARED_RUNS = 128
"""In one set, however many options share the work."""
_LONGEST_BUDGETED = 4000
"""Longer runs are budgeted as if they had this many trials, so that their sample stays large enough."""
_SCORING_COST = 4
"""Of finding one run's utility."""
_RUNS_AT_STAGES = 3200
"""Plain runs, for a picture of the run over time."""


def distribution_by_walks(
    rules: Rules, proposal: Mixture, lattice: Lattice | Line, stages: tuple[int, ...], effort: float = 1.0
) -> RunDistribution | None:
    """Only the true probabilities are sampled. Given each draw, the walk is exact. None if too few walks can be had."""
    cost = lattice.work * sampling.SCRAMBLES * (_STAGES_COST if len(stages) > 1 else 1)
    walks = min(_MOST_WALKS, int(2 * effort * limits.RUN_WORK / cost))
    if walks < (_FEWEST_WALKS if proposal.is_plain else _FEWEST_TILTED_WALKS):
        return None
    probabilities, weights = _stratified_probabilities(rules, proposal, walks)
    pool = _column_a_set(weights)
    walk = Walk(rules, lattice, np.array([rules.start]), stages, pool / pool.sum(axis=0))
    return RunDistribution(walk.with_probabilities(probabilities), sampled=True)


def simulated_stages(rules: Rules, belief: Belief, stages: tuple[int, ...]) -> RunDistribution:
    """From a few plain runs, which is enough for a picture."""
    return simulated_distribution(rules, belief, _RUNS_AT_STAGES, 0, stages, sampling.SCRAMBLES)


def _stratified_probabilities(rules: Rules, proposal: Mixture, most: int) -> tuple[Floats, Floats]:
    """Independent sets of at most `most` true probabilities, by [outcome, draw], and their weights by draw.

    Many draws are sorted by their mean step, which matters most, and one is picked from each equal stratum.
    """
    stratum = _DRAWS_TO_THIN >> int(np.log2(most))
    firsts = np.arange(0, _DRAWS_TO_THIN, stratum)
    rng = np.random.default_rng(0)
    probabilities = []
    weights = []
    for uniform in sampling.uniforms(proposal.dimensions)(_DRAWS_TO_THIN):
        draws = proposal.draw(uniform)
        picks = np.argsort(rules.steps @ draws.probabilities)[
            firsts + rng.integers(stratum, size=len(firsts))
        ]
        picked = Draws(draws.tilt[picks], draws.probabilities[:, picks])
        probabilities.append(picked.probabilities)
        weights.append(np.exp(proposal.log_weights(picked)))
    return np.hstack(probabilities), np.hstack(weights)


def _column_a_set(weights: Floats) -> Floats:
    """From weights by draw, set after set, weights by [draw, set] that are 0 outside each draw's own set."""
    sets = sampling.SCRAMBLES
    return np.asarray(np.eye(sets).repeat(len(weights) // sets, axis=0) * weights[:, None])


class _WeightedRuns(NamedTuple):
    ends: Cells
    log_weights: Floats
    """By [set, run]."""
    tally: Tally | None
    """Where the scoring needs the path."""


def _weighted_runs(
    utility: CappedUtility, proposal: Mixture, scoring: Scoring, effort: float = 1.0
) -> _WeightedRuns:
    """As many as can be afforded with this share of the usual work."""
    rules = utility.rules
    sets = sampling.SCRAMBLES
    rng = np.random.default_rng(0)
    outcomes = proposal.belief.size
    # The costs are of one run, in rough units of `limits.FOLD_WORK`.
    weighing = (20 + outcomes) * len(proposal.tilts) // len(proposal.belief.components)
    # Stratified trials serve a gentle utility better than more runs would. In a tail it is the other way round.
    by_counts = rules.is_orderless and not (proposal.is_plain or scoring.needs_path)
    if by_counts:
        set_size = sampling.affordable(100 * outcomes + weighing, _MOST_COUNTED_RUNS)
    else:
        playing = min(rules.trials, _LONGEST_BUDGETED) * (4 + outcomes)
        if scoring.needs_path:
            playing += min(len(scoring.stages), _LONGEST_BUDGETED) * _SCORING_COST
        set_size = sampling.affordable(playing + weighing, _MOST_PLAYED_RUNS)
    set_size = max(set_size >> round(-math.log2(effort)), min(set_size, _FEWEST_SHARED_RUNS))
    if proposal.dimensions > 1:
        uniform = np.hstack([*sampling.uniforms(proposal.dimensions)(set_size)])
    else:
        uniform = ((np.arange(set_size) + rng.random((sets, set_size))) / set_size).reshape(1, -1)
    draws = proposal.draw(uniform)
    tally = Tally(utility, scoring, sets * set_size, rng) if scoring.needs_path else None
    if by_counts:
        sample = counted_runs(rules, proposal, draws, rng)
    else:
        sample = played_runs(rules, proposal, draws, sets, rng, tally)
    log_weights = proposal.log_weights(draws, sample.counts).reshape(sets, set_size)
    log_totals = log_mixed(log_weights.T, np.ones(set_size))
    return _WeightedRuns(sample.ends, log_weights - log_totals[:, None], tally)


def distribution_by_runs(
    utility: CappedUtility, proposal: Mixture, scoring: Scoring, effort: float = 1.0
) -> RunDistribution:
    """A cell for the end of each simulated run."""
    ends, log_weights, tally = _weighted_runs(utility, proposal, scoring, effort)
    cells = ends._replace(weight=_column_a_set(np.exp(log_weights).ravel()))
    runs = RunDistribution(cells, sampled=True, is_simulated=True)
    if tally is None:
        return runs
    score = Score(runs.average(tally.utilities), runs.rounding(tally.utilities))
    weight = cells.weight * tally.end_weights[:, None]
    return replace(runs, cells=cells._replace(weight=weight / weight.sum(axis=0)), score=score)


def beyond_the_cap(utility: CappedUtility, proposal: Mixture) -> Estimate:
    """E[sign(u) max(|u| - CAP, 0)]: what capping the utility u takes from its mean.

    It is summed in units of its largest term, and is infinite if no float holds it.
    """
    ends, log_weights, _ = _weighted_runs(utility, proposal, Scoring(Length.fixed(utility.rules.trials)))
    position = ends.position[:, 0]
    log_sizes = utility.log_size(position, ends.fallen)
    capped = log_sizes > np.log(CAP)
    if not capped.any():
        return Estimate(0.0)
    log_sizes = log_sizes[capped]
    log_terms = log_weights.ravel()[capped] + log_sizes + np.log1p(-np.exp(np.log(CAP) - log_sizes))
    terms = np.zeros(len(position))
    terms[capped] = np.sign(utility(position, ends.fallen))[capped] * np.exp(log_terms - log_terms.max())
    means = terms.reshape(log_weights.shape).sum(axis=1)
    error = sampling.error_of(means) + LARGEST_TERMS / len(means)
    with np.errstate(over="ignore"):
        return Estimate(float(means.mean()), float(error), sampled=True) * float(np.exp(log_terms.max()))

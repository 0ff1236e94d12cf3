"""An option's expected utility from many starts at once, by importance sampling.

All the starts share the outcomes, so no tilt may depend on where a run is. Luck after a fall then adds noise to the
run's weight. So the utility is estimated in two ways, and the one with the smaller error is kept: as sum(w_T u_T), and
as the sum over times t of sum(w_t (u_t - u_(t-1))), where each change has the weight of its own time (per-decision
importance sampling).
"""

from collections.abc import Sequence

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import TIE, TINY, Floats, Ints
from sodesk.core.runs.capped import CappedUtility
from sodesk.core.runs.distribution import LARGEST_TERMS, ExpectedUtilities
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.mixture import Mixture, log_mixed
from sodesk.core.runs.sampled.simulate import draw_outcomes, outcome_edges, play
from sodesk.core.runs.sampled.tilts import ladders, tilted
from sodesk.core.runs.scoring import Scoring

_WORK = 1e8
"""Trials times starts, for one option's map."""
_DEPTH_MARGIN = 3.0
"""Standard deviations beyond the last at which an end could matter."""
_HORIZON_DIVISORS = (1, 4, 16)
"""Where order matters, ladders last for the run's trials over each of these."""
_WEIGHINGS = 25
"""The fewest times in a long run that its weights are brought up to date."""
_MOST_TILTS = 160
_MOST_RUNS = 8000
_FEWEST_RUNS = 4 * _MOST_TILTS
"""So that every tilt is played twice or more."""
_STANDARD_ERRORS = 2.6
"""The normal distribution's 99% bound."""


def _useful_depth(utility: CappedUtility, rules: Rules, starts: Floats) -> float:
    """In standard deviations, how rare an end must be to count for little beside one trial, whatever its utility.

    At depth d the probability is about exp(-d^2 / 2). That is set against the largest utility over one trial's effect.
    """
    values = np.array(rules.values)[:, None]
    with np.errstate(all="ignore"):
        farthest = rules.tidy(rules.after(starts, rules.trials * np.eye(len(values))))
        on_each_surface = [utility(farthest, np.array(fallen)) for fallen in (False, True)]
        largest = np.nanmax(np.abs(on_each_surface), initial=0)
        one_trial = np.ptp(utility(rules.moved(starts, values), np.array(False)), axis=0)
        ratio = largest / one_trial[one_trial > 0].min(initial=np.inf)
    return float(np.sqrt(2 * np.log(max(ratio, 1))) + _DEPTH_MARGIN) if ratio else np.inf


def _proposal(rules: Rules, belief: Belief, depth: float) -> tuple[Mixture, Ints]:
    """Ladders that last for the whole run or for a first part of it, and by tilt the trial at which it ends."""
    lengths = [rules.trials] if rules.is_orderless else {max(rules.trials // n, 1) for n in _HORIZON_DIVISORS}
    tilts = []
    horizons = []
    for length in sorted(lengths):
        found = ladders(rules, belief, length, depth)
        tilts += found
        horizons += [length] * len(found)
    thinned = slice(None, None, 1 + len(tilts) // _MOST_TILTS)
    mixture = Mixture.half_plain(belief, tilts[thinned], np.ones(len(tilts[thinned])))
    return mixture, np.array([0] * len(belief.components) + horizons[thinned])


class _TiltedOutcomes:
    """Draws each trial's outcomes for many runs, and keeps their importance weights."""

    def __init__(self, mixture: Mixture, horizons: Ints, size: int) -> None:
        self._rng = np.random.default_rng(0)
        uniform = self._rng.random((mixture.dimensions, size))
        uniform[0] = (np.arange(size) + uniform[0]) / size  # stratified over the tilts
        draws = mixture.draw(uniform)
        self._shares = mixture.shares
        self._scores = mixture.scores
        self._horizons = horizons
        self._own_horizons = horizons[draws.tilt]
        self._log_normalisers = np.log(np.exp(self._scores) @ draws.probabilities)
        self._log_ratios = np.full((len(horizons), size), -np.inf)
        """These two are by [tilt, run]."""
        for each in mixture.densities(draws):
            self._log_ratios[np.ix_(each.tilts, each.draws)] = each.log_ratios
        self._plain_edges = outcome_edges(draws.probabilities)
        self._edges = outcome_edges(tilted(draws.probabilities, self._scores.T.take(draws.tilt, axis=1)))
        self._counts = np.zeros((mixture.belief.size, size))
        """By [outcome, run], since the last weighing."""
        self._runs = np.arange(size)

    def draw(self) -> Ints:
        outcomes = draw_outcomes(self._edges, self._rng)
        self._counts[outcomes, self._runs] += 1
        return outcomes

    def weigh(self, t: int) -> Floats:
        """The runs' weights after t trials, which sum to 1. It must be called at every horizon, to end those tilts."""
        active = self._horizons >= t
        trials = self._counts.sum(axis=0)
        self._log_ratios[active] += (
            self._scores[active] @ self._counts - trials * self._log_normalisers[active]
        )
        self._counts[:] = 0
        self._edges = np.where(self._own_horizons > t, self._edges, self._plain_edges)
        weights = np.exp(-log_mixed(self._log_ratios, self._shares))
        return np.asarray(weights / weights.sum())


def _error(deviations: Floats) -> Floats:
    """By start, the error of a sum of independent terms whose deviations are by [start, run]."""
    largest = np.abs(deviations).max(axis=1).clip(TINY)
    standard_error = np.linalg.norm(deviations / largest[:, None], axis=1)
    return np.asarray(largest * (_STANDARD_ERRORS * standard_error + LARGEST_TERMS))


def _for_one_belief(
    utility: CappedUtility,
    rules: Rules,
    starts: Floats,
    scorings: Sequence[Scoring],
    belief: Belief,
    size: int,
) -> ExpectedUtilities:
    """By [scoring, start], from `size` runs. An unknown length mixes the figures of the fixed ones that it can be."""
    stages = sorted({trials for scoring in scorings for trials in scoring.length.possible})
    scoring = scorings[0]
    summed = np.zeros((len(starts), size))
    mixture, horizons = _proposal(rules, belief, _useful_depth(utility, rules, starts))
    outcomes = _TiltedOutcomes(mixture, horizons, size)
    weigh_at = {*stages, *horizons.tolist(), *range(0, rules.trials, 1 + rules.trials // _WEIGHINGS)}
    earlier: Floats = np.zeros((len(starts), size))
    stepwise_mean = np.zeros(len(starts))
    stepwise_deviations = np.zeros((len(starts), size))
    means = []
    errors = []
    for t, runs in enumerate(play(rules, outcomes.draw, size, starts)):
        if scoring.each and t:
            summed += np.where(runs.played == t, utility(rules.tidy(runs.position), runs.fallen), 0)
        if t not in weigh_at:
            continue
        weights = outcomes.weigh(t)
        utilities = summed if scoring.each else utility(rules.tidy(runs.position), runs.fallen)
        utilities = utilities + scoring.reward * runs.played
        changes = utilities - earlier
        mean_change = changes @ weights
        stepwise_mean += mean_change
        stepwise_deviations += (changes - mean_change[:, None]) * weights
        earlier = utilities
        if t in stages:
            direct_mean = utilities @ weights
            direct_error = _error((utilities - direct_mean[:, None]) * weights)
            stepwise_error = _error(stepwise_deviations)
            is_stepwise = stepwise_error < direct_error
            means.append(np.where(is_stepwise, stepwise_mean, direct_mean))
            errors.append(np.where(is_stepwise, stepwise_error, direct_error) + TIE * np.abs(means[-1]))
    rows = [np.searchsorted(stages, each.length.possible) for each in scorings]
    shares = [each.length.exactly[list(each.length.possible)] for each in scorings]
    return ExpectedUtilities._make(
        np.array([share @ by_stage[row] for share, row in zip(shares, rows, strict=True)])
        for by_stage in (np.array(means), np.array(errors))
    )


def utilities_by_sampling(
    utility: CappedUtility,
    rules: Rules,
    starts: Floats,
    scorings: Sequence[Scoring],
    beliefs: Sequence[Belief],
) -> ExpectedUtilities:
    """By [belief, scoring, start]. The scorings differ only in length. A belief that is given twice is simulated once."""
    distinct = list(dict.fromkeys(beliefs))
    affordable = _WORK / (len(starts) * len(distinct) * max(rules.trials, 1))
    size = int(np.clip(affordable, _FEWEST_RUNS, _MOST_RUNS))
    found = {belief: _for_one_belief(utility, rules, starts, scorings, belief, size) for belief in distinct}
    return ExpectedUtilities(
        np.array([found[belief].value for belief in beliefs]),
        np.array([found[belief].error for belief in beliefs]),
    )

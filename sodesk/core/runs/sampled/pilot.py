"""Choosing the mixture that a run is sampled from.

A pilot plays every tilt of the ladders a few times, and so meets each end that the run can have, however rare. The
draws are then shared among the tilts so as to estimate best the figures that a plain sample would miss.
"""

from dataclasses import replace

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats
from sodesk.core.runs.capped import CAP, CappedUtility
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.mixture import Densities, Mixture
from sodesk.core.runs.sampled.tally import Tally
from sodesk.core.runs.sampled.tilted_runs import counted_runs, played_runs
from sodesk.core.runs.sampled.tilts import Tilt, ladders, plain_tilts
from sodesk.core.runs.scoring import Scoring

_PLAIN_ENOUGH = 16.0
"""A figure f needs no tilts if E[f^2] / E[f]^2 is below this: if, say, one plain run in 16 meets it."""
_UTILITY_PRIORITY = 4.0
"""The utility decides the advice, so its variance counts so many times as much as another figure's."""
_PILOT_TRIALS = 3_000_000
_PILOT_RUNS = 6000
"""About the most that a pilot plays in all."""
_FEWEST_REPEATS = 2
_MOST_REPEATS = 64
"""Of one tilt in a pilot."""
_PLAIN_RUNS = 200
"""The fewest of a pilot's runs that follow the belief."""
_EARLY = 8
"""An early fall or quit is one in the first of so many equal parts of the run."""
_UPDATES = 12
_LEAST_DENSITY = 1e-100
"""The reciprocal of its square is still finite."""
_SMALLEST_SHARE = 0.002
"""Of the tilted draws, for a tilt to be worth the cost of its densities."""


def _candidates(rules: Rules, belief: Belief) -> list[Tilt]:
    """The ladders, and for a catastrophe the same again with the tilt eased or dropped once the surface has changed."""
    whole_run = ladders(rules, belief, rules.trials)
    if rules.is_orderless or rules.catastrophe.follows_last:
        return whole_run
    # The probabilities that bring an early fall or quit are more extreme than those that bring a late one.
    early = [] if belief.is_discrete else ladders(rules, belief, rules.trials // _EARLY)
    if rules.catastrophe.fall is None or rules.catastrophe.halts:
        return whole_run + early
    until_change = [replace(tilt, later_factor=0.0) for tilt in whole_run + early]
    eased = [replace(tilt, later_factor=0.5) for tilt in whole_run] if rules.catastrophe.recover else []
    return whole_run + until_change + eased


def _repeats(rules: Rules, belief: Belief, candidates: int, by_counts: bool, effort: float) -> Floats:
    """How often the pilot plays each plain tilt, and then each of so many candidates."""
    cost = belief.size if by_counts else max(rules.trials, belief.size)
    runs = int(effort * min(_PILOT_TRIALS // cost, _PILOT_RUNS))
    each = int(np.clip(runs // (len(belief.components) + candidates), _FEWEST_REPEATS, _MOST_REPEATS))
    plain = np.maximum(each, (_PLAIN_RUNS * belief.weights).astype(int))
    return np.concatenate([plain, np.full(candidates, each)])


def _log_distance(values: Floats, weights: Floats) -> Floats:
    """Of each value from the weighted median."""
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    median = values[order][np.searchsorted(cumulative, cumulative[-1] / 2)]
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.abs(values - median)))


def _log_figures(utility: CappedUtility, ends: Cells, weights: Floats) -> list[Floats]:
    """For each figure, and by run, the logarithm of how far the run moves it.

    The figures are the utility, falling, quitting and, if they have no closed form, the position's two moments.
    """
    position = ends.position[:, 0]
    utilities = np.nan_to_num(utility(position, ends.fallen))
    is_capped = np.abs(utilities) >= CAP
    figures = [
        np.where(is_capped, utility.log_size(position, ends.fallen), _log_distance(utilities, weights)),
        _log_distance(ends.fallen * 1.0, weights),
        _log_distance(ends.quit * 1.0, weights),
    ]
    if not utility.rules.plays_every_trial:
        log_distance = _log_distance(position, weights)
        figures += [log_distance, 2 * log_distance]
    return figures


def _importance(log_figures: list[Floats], log_weights: Floats) -> Floats:
    """By run, the sum of (w f / sum(w f))^2 over the figures f that a plain sample would estimate badly."""
    importance = np.zeros(len(log_weights))
    for i, log_figure in enumerate(log_figures):
        log_terms = log_weights + log_figure
        if not (log_terms > -np.inf).any():
            continue
        log_total = scipy.special.logsumexp(log_terms)
        log_square = scipy.special.logsumexp(log_terms + log_figure) + np.log(len(log_terms))
        if log_square - 2 * log_total > np.log(_PLAIN_ENOUGH):
            priority = _UTILITY_PRIORITY if i == 0 else 1
            importance += np.exp(2 * (log_terms - log_total)) * priority
    return importance


def _best_shares(
    belief: Belief,
    candidates: list[Tilt],
    densities: list[Densities],
    log_weights: Floats,
    importance: Floats,
) -> Floats:
    """The shares a of the candidates that minimise the sum over figures f of E[f^2 / (a.r)] / E[f]^2.

    Here r is a run's density under each tilt over its true one. That sum is convex in a (He and Owen 2014). Each
    update multiplies a share by the square root of the sum's rate of descent along it, as the pilot's runs estimate it.
    """
    plain = len(belief.components)
    relative = [
        np.exp(each.log_ratios + log_weights[each.draws]) for each in densities
    ]  # to the pilot's density
    shares = np.ones(len(candidates))
    for _ in range(_UPDATES):
        every = Mixture.half_plain(belief, candidates, shares).shares
        descents = np.zeros(len(every))
        for each, density in zip(densities, relative, strict=True):
            mixed = (every[each.tilts] @ density).clip(_LEAST_DENSITY)
            descents[each.tilts] = density @ (importance[each.draws] / mixed**2)
        shares = every[plain:] * np.sqrt(descents[plain:] / descents.max())
    return shares


def choose_proposal(utility: CappedUtility, belief: Belief, scoring: Scoring, effort: float = 1.0) -> Mixture:
    """The mixture to draw runs from, under the utility's rules. It is plain if a plain sample misses nothing."""
    rules = utility.rules
    rng = np.random.default_rng(1)
    candidates = _candidates(rules, belief)
    by_counts = rules.is_orderless and not scoring.needs_path
    repeats = _repeats(rules, belief, len(candidates), by_counts, effort)
    size = int(repeats.sum())
    pilot = Mixture(belief, plain_tilts(belief) + candidates, repeats / size)
    uniform = rng.random((pilot.dimensions, size))
    uniform[0] = (np.arange(size) + 0.5) / size  # so that each tilt gets exactly its repeats
    draws = pilot.draw(uniform)
    tally = Tally(utility, scoring, size, rng) if scoring.needs_path else None
    if by_counts:
        sample = counted_runs(rules, pilot, draws, rng)
    else:
        sample = played_runs(rules, pilot, draws, 1, rng, tally)
    log_weights = pilot.log_weights(draws, sample.counts)
    log_figures = _log_figures(utility, sample.ends, np.exp(log_weights))
    if tally:
        log_figures[0] = _log_distance(tally.utilities, np.exp(log_weights))
    importance = _importance(log_figures, log_weights)
    if not importance.any():
        return Mixture.half_plain(belief, [], np.zeros(0))
    densities = list(pilot.densities(draws, sample.counts))
    shares = _best_shares(belief, candidates, densities, log_weights, importance)
    kept = np.flatnonzero(shares > _SMALLEST_SHARE * shares.sum())
    return Mixture.half_plain(belief, [candidates[i] for i in kept], shares[kept])

"""Importance sampling of whole runs, for when no lattice fits.

A pilot plays every tilt of the ladders a few times, and so meets each end that the run can have, however rare. The
draws are then shared among the tilts so as to estimate best the figures that a plain sample would miss.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Estimate, Floats, Ints
from sodesk.core.runs import moments
from sodesk.core.runs.rules import Cells, Rules
from sodesk.core.runs.simulate import play
from sodesk.core.runs.tilts import Draws, Mixture, Tilt, half_plain, ladders, log_mixed, plain_tilts, tilted
from sodesk.core.runs.vast import VAST, CappedUtility

PLAIN_ENOUGH = 16.0
"""A figure f needs no aim if E[f^2] / E[f]^2 is below this: if, say, one plain run in 16 meets it."""
UTILITY_PRIORITY = 4.0
"""The utility decides the advice, so its variance counts so many times as much as another figure's."""
PILOT_TRIALS = 3_000_000
"""Trials that a pilot aims to play in all."""
SMALLEST_SHARE = 0.002
"""Of the aimed draws, for a tilt to be worth the cost of its densities."""
_LEVELS = 2**32
"""Outcomes are drawn by comparing whole numbers below this, which wrap round by themselves."""


class Sample(NamedTuple):
    draws: Draws
    ends: Cells
    """A cell for each run. Their weights are not yet set."""
    counts: tuple[Floats, Floats]
    """The outcomes before and after the first change of curve, each by [outcome, run]."""


class _Strata:
    """For each trial, a Latin hypercube's column: in every set of runs, levels that are evenly spread and in random order."""

    def __init__(self, sets: int, each: int, rng: np.random.Generator) -> None:
        self._each = each
        self._rng = rng
        # Shuffling costs more than the rest of a trial, so a few orders are reused, rotated and shifted.
        orders = int(np.clip(2**19 // (sets * each), 4, 64))
        levels = (np.arange(each) * (_LEVELS // each) | 1).astype(np.uint32)
        self._orders = np.tile(rng.permuted(np.tile(levels, (orders, sets, 1)), axis=2), 2)

    def next(self) -> Ints:
        """Odd, so that none lies on the edge of an impossible outcome."""
        order, rotation = divmod(int(self._rng.integers(len(self._orders) * self._each)), self._each)
        shifts = 2 * self._rng.integers(_LEVELS // 2, size=(self._orders.shape[1], 1), dtype=np.uint32)
        return np.asarray((self._orders[order, :, rotation : rotation + self._each] + shifts).ravel())


def _edges(p: Floats) -> Ints:
    edges = (np.cumsum(p, axis=0)[:-1] * _LEVELS).round().clip(0, _LEVELS - 1)
    return np.ascontiguousarray(edges, dtype=np.uint32)


def _played(rules: Rules, mixture: Mixture, draws: Draws, sets: int, rng: np.random.Generator) -> Sample:
    """Trial by trial."""
    size = len(draws.tilt)
    scores = np.array([tilt.scores for tilt in mixture.tilts])[draws.tilt].T
    later = np.array([tilt.later for tilt in mixture.tilts])[draws.tilt]
    edges = _edges(tilted(draws.p, scores))
    later_edges = _edges(tilted(draws.p, later * scores))
    strata = _Strata(sets, size // sets, rng)
    # Row i counts the trials whose outcome is i or a later one.
    at_least = np.zeros((len(rules.values) + 1, size), dtype=np.int16)
    at_change = at_least.copy()
    unchanged = np.ones(size, dtype=bool)

    def outcomes() -> Ints:
        above = strata.next() > edges
        above &= ~now.over
        at_least[1:-1] += above
        return np.asarray(above.sum(axis=0, dtype=np.int16))

    starts_fallen = rules.standing.fallen
    for now in play(rules, outcomes, size):
        if rules.cliff.fall and len(changed := np.flatnonzero(unchanged & (now.fallen != starts_fallen))):
            unchanged[changed] = False
            at_change[:, changed] = at_least[:, changed]
            at_change[0, changed] = now.played[changed]
            edges[:, changed] = later_edges[:, changed]
        if now.over.all():
            break
    at_least[0] = now.played
    counts = -np.diff(at_least, axis=0) * 1.0
    before = np.where(unchanged, counts, -np.diff(at_change, axis=0))
    ends = Cells(
        now.played, now.over, now.quit, now.fallen, rules.tidy(now.position)[:, None], np.ones((size, 1))
    )
    return Sample(draws, ends, (before, counts - before))


def _counted(rules: Rules, mixture: Mixture, draws: Draws, rng: np.random.Generator) -> Sample:
    """Where order does not matter, the final counts are drawn at once."""
    scores = np.array([tilt.scores for tilt in mixture.tilts])[draws.tilt].T
    counts = rng.multinomial(rules.trials, tilted(draws.p, scores).T) * 1.0
    never = np.zeros(len(counts), dtype=bool)
    position = rules.tidy(rules.after(np.array([rules.start]), counts))
    ends = Cells(np.full(len(counts), rules.trials), never, never, never, position, np.ones((len(counts), 1)))
    return Sample(draws, ends, (counts.T, np.zeros_like(counts.T)))


def _candidates(rules: Rules, belief: Belief) -> list[Tilt]:
    """The ladders, and for a catastrophe the same again with the tilt eased or dropped once the curve has changed."""
    whole_run = ladders(rules, belief, rules.trials)
    if rules.is_orderless or rules.cliff.follows_last:
        return whole_run
    # The probabilities that bring an early fall or quit are more extreme than those that bring a late one.
    early = [] if belief.is_discrete else ladders(rules, belief, rules.trials // 8)
    if rules.cliff.fall is None or rules.cliff.halts:
        return whole_run + early
    until_change = [replace(tilt, later=0.0) for tilt in whole_run + early]
    eased = [replace(tilt, later=0.5) for tilt in whole_run] if rules.cliff.recover else []
    return whole_run + until_change + eased


def _log_distance(values: Floats, weights: Floats) -> Floats:
    """Of each value from the weighted median."""
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.abs(values - values[order][np.searchsorted(below, below[-1] / 2)])))


def _log_figures(utility: CappedUtility, ends: Cells, weights: Floats) -> list[Floats]:
    """By run, the logarithm of how far it moves each figure. The utility is the first."""
    position = ends.position[:, 0]
    worth = np.nan_to_num(utility(position, ends.fallen))
    vast = np.abs(worth) >= VAST
    figures = [np.where(vast, utility.log_size(position, ends.fallen), _log_distance(worth, weights))]
    figures += [_log_distance(flags * 1.0, weights) for flags in (ends.fallen, ends.quit)]
    if not moments.plays_every_trial(utility.rules):
        figures += [power * _log_distance(position, weights) for power in (1, 2)]
    return figures


def aim(utility: CappedUtility, belief: Belief) -> Mixture:
    """The mixture to draw from. The utility's rules must be `merged`.

    Its shares a minimise the sum over figures f of E[f^2 / (a.r)] / E[f]^2, where r is a run's density under each tilt
    over its true one. That is convex in a (He and Owen 2014), and multiplicative updates on the pilot's runs descend it.
    """
    rules = utility.rules
    rng = np.random.default_rng(1)
    tilts = plain_tilts(belief) + _candidates(rules, belief)
    plain = len(belief.parts)
    cost = belief.size if rules.is_orderless else max(rules.trials, belief.size)
    each = int(np.clip(min(PILOT_TRIALS // cost, 6000) // len(tilts), 2, 64))
    repeats = np.r_[np.maximum(each, (200 * belief.weights).astype(int)), np.full(len(tilts) - plain, each)]
    pilot = Mixture(belief, tilts, repeats / repeats.sum())
    uniform = rng.random((pilot.dimensions, repeats.sum()))
    uniform[0] = (np.arange(repeats.sum()) + 0.5) / repeats.sum()
    draws = pilot.draw(uniform)
    sample = (
        _counted(rules, pilot, draws, rng) if rules.is_orderless else _played(rules, pilot, draws, 1, rng)
    )
    log_weights = pilot.log_weights(draws, sample.counts)

    importance = np.zeros(len(log_weights))
    for i, log_figure in enumerate(_log_figures(utility, sample.ends, np.exp(log_weights))):
        log_terms = log_weights + log_figure
        if not (log_terms > -np.inf).any():
            continue
        log_total = scipy.special.logsumexp(log_terms)
        log_square = scipy.special.logsumexp(log_terms + log_figure) + np.log(len(log_terms))
        if log_square - 2 * log_total > np.log(PLAIN_ENOUGH):
            importance += np.exp(2 * (log_terms - log_total)) * (1 if i else UTILITY_PRIORITY)
    if not importance.any():
        return half_plain(belief, [], np.zeros(0))

    blocks = list(pilot.blocks(draws, sample.counts))
    densities = [np.exp(block.log_ratios + log_weights[block.draws]) for block in blocks]
    shares = np.ones(len(tilts) - plain)
    for _ in range(12):
        every = half_plain(belief, tilts[plain:], shares).shares
        gains = np.zeros(len(tilts))
        for block, density in zip(blocks, densities, strict=True):
            mixed = (every[block.tilts] @ density).clip(1e-100)
            gains[block.tilts] = density @ (importance[block.draws] / mixed**2)
        shares = every[plain:] * np.sqrt(gains[plain:] / gains.max())
    kept = np.flatnonzero(shares > SMALLEST_SHARE * shares.sum())
    return half_plain(belief, [tilts[plain + i] for i in kept], shares[kept])


def _sample(rules: Rules, mixture: Mixture) -> tuple[Sample, Floats]:
    """As many runs as can be afforded, and their log weights by [independent set, run]. Each set's weights sum to 1."""
    sets = sampling.SCRAMBLES
    rng = np.random.default_rng(0)
    size = mixture.belief.size
    # Stratified trials serve a gentle utility better than more runs would. In a tail it is the other way round.
    at_once = rules.is_orderless and not mixture.is_plain
    playing = 100 * size if at_once else min(rules.trials, 4000) * (4 + size)
    weighing = (20 + size) * len(mixture.tilts) // len(mixture.belief.parts)
    each = sampling.affordable(playing + weighing, 2**12 if at_once else 2**14)
    if mixture.dimensions > 1:
        uniform = np.hstack([*sampling.uniforms(mixture.dimensions)(each)])
    else:
        uniform = ((np.arange(each) + rng.random((sets, each))) / each).reshape(1, -1)
    draws = mixture.draw(uniform)
    sample = _counted(rules, mixture, draws, rng) if at_once else _played(rules, mixture, draws, sets, rng)
    log_weights = mixture.log_weights(draws, sample.counts).reshape(sets, each)
    return sample, log_weights - log_mixed(log_weights.T, np.ones(each))[:, None]


def aimed_cells(rules: Rules, mixture: Mixture) -> Cells:
    """The ends of simulated runs, with a column of weights for each independent set of them."""
    sample, log_weights = _sample(rules, mixture)
    sets, each = log_weights.shape
    weights = np.exp(log_weights).reshape(-1, 1)
    return sample.ends._replace(weight=np.eye(sets).repeat(each, axis=0) * weights)


def beyond_the_cap(utility: CappedUtility, mixture: Mixture) -> Estimate:
    """What capping the utility takes from its mean. It is summed in logarithms, and is infinite if no float holds it."""
    sample, log_weights = _sample(utility.rules, mixture)
    position = sample.ends.position[:, 0]
    signs = np.sign(utility(position, sample.ends.fallen))
    log_sizes = utility.log_size(position, sample.ends.fallen)
    vast = log_sizes > np.log(VAST)
    log_terms = (
        log_weights.ravel()[vast] + log_sizes[vast] + np.log1p(-np.exp(np.log(VAST) - log_sizes[vast]))
    )
    if not vast.any():
        return Estimate(0.0)
    terms = np.zeros(len(position))
    terms[vast] = signs[vast] * np.exp(log_terms - log_terms.max())
    means = terms.reshape(log_weights.shape).sum(axis=1)
    # With the largest term, which is 1, in case the sum rests on a few runs.
    error = sampling.error_of(means) + 3 / len(means)
    with np.errstate(over="ignore"):
        return Estimate(float(means.mean()), float(error), True) * float(np.exp(log_terms.max()))

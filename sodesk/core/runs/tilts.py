"""Ways to play a run that make its rare ends common, and the weights that undo them.

A tilt draws each trial's outcome i in proportion to p_i exp(s_i), for some scores s (Siegmund's exponential
tilting). Under a Dirichlet it also moves the true probabilities p, since bad luck and bad probabilities share the
blame for a bad run. A ladder is a series of tilts, close enough to overlap, from the usual run to the most extreme one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, Dirichlet
from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.rules import Rules

SPACING = 2.0
"""Between a ladder's tilts, in standard deviations. An end halfway between two is still met often."""
DEEP = 40.0
"""Standard deviations beyond which no float holds the probability. Only its order of size matters there."""
DEEP_GROWTH = 1.25
"""From one tilt's depth to the next, beyond `DEEP`."""
LOWEST_SCORE = -600.0
"""Its exponential is still above 0."""
SPARSE_WEIGHT = 0.5
"""A Dirichlet weight below this leaves most draws of that probability too near 0 to be scaled up."""


@dataclass(frozen=True, eq=False)
class Tilt:
    """The arrays are by outcome."""

    component: int
    """Which of the belief's parts supplies the true probabilities."""
    scores: Floats
    later: float = 1.0
    """The factor on the scores once the run has changed from one curve to the other."""
    rates: Floats | None = None
    """A Dirichlet's draw is divided by these and rescaled to sum to 1."""
    sighted: int | None = None
    """An outcome that the Dirichlet is drawn as if it had seen once."""

    def source(self, belief: Belief) -> Component:
        part = belief.parts[self.component]
        return part if self.sighted is None else part.updated(np.eye(belief.size)[self.sighted])

    def log_density_ratio(self, belief: Belief, p: Floats) -> Floats:
        """Of the true probabilities p, by [outcome, draw], under this tilt and under its component.

        For weights a and rates r it is prod(r^a) / (r.p)^sum(a). A sighting of i adds the factor p_i / E[p_i].
        """
        ratio = np.zeros(p.shape[1])
        part = self.source(belief)
        if self.rates is not None and isinstance(part, Dirichlet):
            ratio += part.weights @ np.log(self.rates) - part.weights.sum() * np.log(self.rates @ p)
        if self.sighted is not None:
            mean = _mean(belief.parts[self.component], belief.size)
            with np.errstate(divide="ignore"):
                ratio += np.log(p[self.sighted] / mean[self.sighted])
        return ratio


def tilted(p: Floats, scores: Floats) -> Floats:
    """p exp(scores), rescaled. Both are by [outcome, run]."""
    masses = p * np.exp(scores)
    return np.asarray(masses / masses.sum(axis=0))


def log_likelihood_ratio(p: Floats, scores: Floats, counts: Floats) -> Floats:
    """Of trials with these counts, with and without the scores. `p` and `counts` are by [outcome, run]."""
    return np.asarray(scores @ counts - counts.sum(axis=0) * np.log(np.exp(scores) @ p))


def plain_tilts(belief: Belief) -> list[Tilt]:
    """One for each component, which changes nothing."""
    return [Tilt(component, np.zeros(belief.size)) for component in range(len(belief.parts))]


def _mean(part: Component, size: int) -> Floats:
    return part.predictive(np.zeros(size))


def _directions(rules: Rules, mean: Floats) -> Iterator[Floats]:
    """Scores, by outcome, along which a run may be extreme."""
    steps = np.array(rules.values)
    if rules.multiply:
        steps = np.log(np.abs(steps).clip(np.exp(LOWEST_SCORE)))
    stops = np.array(rules.stops)
    common = (mean * rules.trials >= 1) & ~stops
    for direction in (steps, -steps):
        yield direction
        # One rare disaster would take the whole tilt, and hide the ruin that comes by small losses.
        if common.any() and direction[common].max() < direction[mean > 0].max():
            yield np.where(direction > direction[common].max(), direction[common].min(), direction)
    if 0 < mean[stops].sum() * rules.trials < 1:
        yield stops * 1.0


def _negative_binomial(weights: Floats, factors: Floats, trials: int) -> tuple[Floats, Floats]:
    """The mean counts of a Dirichlet's trials when each outcome is favoured by a factor, and the rates that go with them.

    The counts are nearly independent negative binomials with means a_i z f_i / r_i, where the rate r_i is
    1 - z f_i and z makes the means sum to the trials. `factors` is by [tilt, outcome], and at most 1.
    """
    low = np.full((len(factors), 1), -60.0)
    high = np.full((len(factors), 1), 60.0)
    for _ in range(30):
        logit = (low + high) / 2
        rates = 1 - factors + factors * scipy.special.expit(-logit)
        counts = weights * factors * scipy.special.expit(logit) / rates
        too_many = counts.sum(axis=1, keepdims=True) > trials
        low = np.where(too_many, low, logit)
        high = np.where(too_many, logit, high)
    return counts, rates


def _rungs(base: Tilt, belief: Belief, direction: Floats, trials: int, depth: float) -> list[Tilt]:
    """`base` pushed ever further in one direction, by steps of equal Jeffreys divergence."""
    part = base.source(belief)
    mean = _mean(part, belief.size)
    below_top = np.where(mean > 0, direction - direction[mean > 0].max(), 0.0)
    gaps = -below_top[below_top < 0]
    if not len(gaps):
        return []
    strengths = np.r_[0, np.geomspace(0.1 / (gaps.max() * trials), 60 / gaps.min(), 400)]
    scores = base.scores + strengths[:, None] * below_top
    scores = (scores - scores[:, mean > 0].max(axis=1, keepdims=True)).clip(LOWEST_SCORE, 0)
    rates = None
    if isinstance(part, Dirichlet):
        counts, rates = _negative_binomial(part.weights, np.exp(scores), trials)
    else:
        counts = trials * tilted(mean[:, None], scores.T).T
    divergences = (np.diff(counts, axis=0) * np.diff(scores, axis=0)).sum(axis=1)
    depths = np.r_[0, np.cumsum(np.sqrt(divergences.clip(0)))]
    wanted = np.r_[np.arange(SPACING, DEEP, SPACING), DEEP * DEEP_GROWTH ** np.arange(20)]
    last = depths[-1] - SPACING / 8
    chosen = np.searchsorted(depths, np.r_[wanted[wanted < min(last, depth)], max(last, 0)])
    if base.scores.any() or base.sighted is not None:
        chosen = np.r_[0, chosen]
    return [
        replace(base, scores=scores[i], rates=None if rates is None else rates[i]) for i in np.unique(chosen)
    ]


def _bases(rules: Rules, belief: Belief, component: int, direction: Floats) -> Iterator[Tilt]:
    """Where ladders start: from the component itself, from a sighting of what it all but rules out, and from not stopping."""
    part = belief.parts[component]
    plain = Tilt(component, np.zeros(belief.size))
    yield plain
    if isinstance(part, Dirichlet):
        for outcome in np.argsort(-direction)[:2].tolist():
            if part.weights[outcome] < SPARSE_WEIGHT:
                yield replace(plain, sighted=outcome)
    stops = np.array(rules.stops)
    expected_stops = _mean(part, belief.size)[stops].sum() * rules.trials
    if expected_stops > 1 and not stops.all():
        yield replace(plain, scores=stops * -np.log(4 * expected_stops))


def ladders(rules: Rules, belief: Belief, trials: int, depth: float = np.inf) -> list[Tilt]:
    """Tilts that between them reach every end of so many trials, as far out as `depth` standard deviations."""
    return [
        tilt
        for component in range(len(belief.parts))
        for direction in _directions(rules, _mean(belief.parts[component], belief.size))
        for base in _bases(rules, belief, component, direction)
        for tilt in _rungs(base, belief, direction, max(trials, 1), depth)
    ]


class Draws(NamedTuple):
    tilt: Ints
    """By draw, an index into the mixture's tilts."""
    p: Floats
    """The true probabilities, by [outcome, draw]."""


@dataclass(frozen=True, eq=False)
class Mixture:
    """Tilts, each with its share of the draws.

    A draw is weighted by its true density over that of the whole mixture (the balance heuristic of Veach and Guibas).
    So a tilt that misses wastes its share and does no other harm.
    """

    belief: Belief
    tilts: list[Tilt]
    shares: Floats

    @property
    def dimensions(self) -> int:
        """How many uniform numbers one draw takes."""
        return 1 if self.belief.is_discrete else self.belief.size

    @property
    def is_plain(self) -> bool:
        return all(not tilt.scores.any() and tilt.sighted is None for tilt in self.tilts)

    def draw(self, uniform: Floats) -> Draws:
        """From uniform numbers by [dimension, draw]."""
        which = np.searchsorted(np.cumsum(self.shares)[:-1], uniform[0], side="right")
        p = np.empty((self.belief.size, len(which)))
        for index in np.unique(which).tolist():
            tilt = self.tilts[index]
            drawn = tilt.source(self.belief).draw(uniform[1:, which == index], 1000)
            if tilt.rates is not None:
                drawn = tilted(drawn, -np.log(tilt.rates)[:, None])
            p[:, which == index] = drawn
        return Draws(which, p)

    def blocks(self, draws: Draws, counts: tuple[Floats, Floats] | None = None) -> Iterator["Block"]:
        """For each component, its draws' densities under its tilts.

        `counts` are the outcomes before and after the first change of curve, each by [outcome, draw]. Without
        them the densities are those of the true probabilities alone.
        """
        components = np.array([tilt.component for tilt in self.tilts])
        for component in np.unique(components[draws.tilt]).tolist():
            tilts = np.flatnonzero(components == component)
            own = np.flatnonzero(components[draws.tilt] == component)
            p = draws.p[:, own]
            ratios = np.array([self.tilts[i].log_density_ratio(self.belief, p) for i in tilts])
            if counts is not None:
                before, after = (phase[:, own] for phase in counts)
                for row, i in zip(ratios, tilts, strict=True):
                    tilt = self.tilts[i]
                    row += log_likelihood_ratio(p, tilt.scores, before)
                    if tilt.later and after.any():
                        row += log_likelihood_ratio(p, tilt.later * tilt.scores, after)
            yield Block(tilts, own, ratios - self.belief.log_weights[component])

    def log_weights(self, draws: Draws, counts: tuple[Floats, Floats] | None = None) -> Floats:
        """By draw. Their exponentials have mean 1."""
        found = np.empty(len(draws.tilt))
        for block in self.blocks(draws, counts):
            found[block.draws] = -log_mixed(block.log_ratios, self.shares[block.tilts])
        return found


def half_plain(belief: Belief, tilts: list[Tilt], shares: Floats) -> Mixture:
    """Half the draws follow the belief, so that no weight is much above 2. A rare component gets more than its due."""
    plain = 0.9 * belief.weights + 0.1 / len(belief.parts)
    every = np.r_[plain, shares / shares.sum()] if tilts else plain
    return Mixture(belief, plain_tilts(belief) + tilts, every / every.sum())


class Block(NamedTuple):
    tilts: Ints
    draws: Ints
    log_ratios: Floats
    """By [tilt, draw], the density under the tilt over the true one."""


def log_mixed(log_ratios: Floats, shares: Floats) -> Floats:
    """log(shares @ exp(log_ratios)), without overflow."""
    top = log_ratios.max(axis=0)
    return np.asarray(top + np.log(shares @ np.exp(log_ratios - top)))

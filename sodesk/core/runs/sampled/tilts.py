"""Ways to play a run that make its rare ends common.

A tilt draws each trial's outcome i in proportion to p_i exp(s_i), for some scores s (Siegmund's exponential
tilting). Under a Dirichlet it also moves the true probabilities p, since bad luck and bad probabilities share the
blame for a bad run. A ladder is a series of tilts, close enough to overlap, from the usual run to the most extreme one.
A tilt's depth is its distance along its ladder, in standard deviations of the run's counts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.numbers import Floats
from sodesk.core.runs.rules import Rules

_SPACING = 2.0
"""Between the depths of a ladder's tilts. An end halfway between two is still met often."""
_DEEP = 40.0
"""The depth beyond which no float holds the probability. Only its order of size matters there."""
_DEEP_GROWTH = 1.25
"""From one tilt's depth to the next, beyond `_DEEP`."""
_DEPTHS = np.r_[np.arange(_SPACING, _DEEP, _SPACING), _DEEP * _DEEP_GROWTH ** np.arange(20)]
_LOWEST_SCORE = -600.0
"""Its exponential is still above 0."""
_SPARSE_WEIGHT = 0.5
"""A Dirichlet weight below this leaves most draws of that probability too near 0 to be scaled up."""
_WEAKEST_PUSH = 0.1
"""The logarithm of the most that the weakest tilt tried changes the probability of a whole run."""
_STRONGEST_PUSH = 60.0
"""The logarithm of a factor that rules an outcome out, for all practical purposes."""
_STRENGTHS = 400
"""How many are tried between those two, to find the depths."""
_BISECTIONS = 30
_STOPS_LEFT = 0.25
"""The expected number of stops in a run that is tilted so as to last."""


@dataclass(frozen=True, eq=False)
class Tilt:
    """The arrays are by outcome."""

    component: int
    """Which of the belief's components supplies the true probabilities."""
    scores: Floats
    later_factor: float = 1.0
    """On the scores, once the run has changed from one surface to the other."""
    rates: Floats | None = None
    """A Dirichlet's draw is divided by these and rescaled to sum to 1."""
    seen_once: int | None = None
    """An outcome that the Dirichlet is drawn as if it had seen once."""

    @property
    def is_plain(self) -> bool:
        return not self.scores.any() and self.seen_once is None

    def source(self, belief: Belief) -> Component:
        """What the true probabilities are drawn from, before the rates act."""
        component = belief.components[self.component]
        return component if self.seen_once is None else component.updated(np.eye(belief.size)[self.seen_once])

    def log_density_ratio(self, belief: Belief, p: Floats) -> Floats:
        """By draw, the density of true probabilities p, by [outcome, draw], under this tilt over that under its component.

        For weights a and rates r it is prod(r^a) / (r.p)^sum(a). Having seen outcome i adds the factor p_i / E[p_i].
        """
        ratio = np.zeros(p.shape[1])
        dirichlet = self.source(belief).dirichlet
        if self.rates is not None and dirichlet:
            ratio += dirichlet.weights @ np.log(self.rates) - dirichlet.weights.sum() * np.log(self.rates @ p)
        if self.seen_once is not None:
            mean = belief.components[self.component].mean
            with np.errstate(divide="ignore"):
                ratio += np.log(p[self.seen_once] / mean[self.seen_once])
        return ratio


def tilted(p: Floats, scores: Floats) -> Floats:
    """p exp(scores), rescaled to sum to 1. Both are by [outcome, run]."""
    masses = p * np.exp(scores)
    return np.asarray(masses / masses.sum(axis=0))


def log_likelihood_ratio(p: Floats, scores: Floats, counts: Floats) -> Floats:
    """s.n - |n| log(p.exp(s)) by run: of trials with counts n, with and without the scores s.

    `p` and `counts` are by [outcome, run].
    """
    return np.asarray(scores @ counts - counts.sum(axis=0) * np.log(np.exp(scores) @ p))


def plain_tilts(belief: Belief) -> list[Tilt]:
    """One for each component, which changes nothing."""
    return [Tilt(component, np.zeros(belief.size)) for component in range(len(belief.components))]


def _directions(rules: Rules, mean: Floats) -> Iterator[Floats]:
    """Scores, by outcome, along which a run with these mean probabilities may be extreme."""
    steps = np.array(rules.values)
    if rules.multiply:
        steps = np.log(np.abs(steps).clip(np.exp(_LOWEST_SCORE)))
    stops = np.array(rules.stops)
    common = (mean * rules.trials >= 1) & ~stops
    for direction in (steps, -steps):
        yield direction
        # One rare disaster would take the whole tilt, and hide the ruin that comes by small losses.
        if common.any() and direction[common].max() < direction[mean > 0].max():
            yield np.where(direction > direction[common].max(), direction[common].min(), direction)
    if 0 < mean[stops].sum() * rules.trials < 1:  # a stop is itself rare
        yield stops * 1.0


def _tilted_dirichlet(weights: Floats, factors: Floats, trials: int) -> tuple[Floats, Floats]:
    """The mean counts of a Dirichlet's trials when each outcome is favoured by a factor, and the rates that go with them.

    The counts are nearly independent negative binomials with means a_i z f_i / r_i, where the rate r_i is 1 - z f_i.
    Bisection on the logit of z makes the means sum to the trials. All three arrays are by [tilt, outcome], and the
    factors are at most 1.
    """
    low = np.full((len(factors), 1), -_STRONGEST_PUSH)
    high = np.full((len(factors), 1), _STRONGEST_PUSH)
    for _ in range(_BISECTIONS):
        logit = (low + high) / 2
        rates = 1 - factors + factors * scipy.special.expit(-logit)
        counts = weights * factors * scipy.special.expit(logit) / rates
        too_many = counts.sum(axis=1, keepdims=True) > trials
        low = np.where(too_many, low, logit)
        high = np.where(too_many, logit, high)
    return counts, rates


def _ladder(base: Tilt, belief: Belief, direction: Floats, trials: int, most_depth: float) -> list[Tilt]:
    """`base` pushed ever further in one direction. The strongest useful push is always the last.

    Between near tilts, the Jeffreys divergence is (change in mean counts).(change in scores). Depth sums its root.
    """
    source = base.source(belief)
    mean = source.mean
    possible = mean > 0
    below_top = np.where(possible, direction - direction[possible].max(), 0.0)
    gaps = -below_top[below_top < 0]
    if not len(gaps):
        return []
    weakest = _WEAKEST_PUSH / (gaps.max() * trials)
    strengths = np.r_[0, np.geomspace(weakest, _STRONGEST_PUSH / gaps.min(), _STRENGTHS)]
    scores = base.scores + strengths[:, None] * below_top  # [strength, outcome]
    scores = (scores - scores[:, possible].max(axis=1, keepdims=True)).clip(_LOWEST_SCORE, 0)
    rates = None
    if source.dirichlet:
        counts, rates = _tilted_dirichlet(source.dirichlet.weights, np.exp(scores), trials)
    else:
        counts = trials * tilted(mean[:, None], scores.T).T
    divergences = (np.diff(counts, axis=0) * np.diff(scores, axis=0)).sum(axis=1)
    depths = np.r_[0, np.cumsum(np.sqrt(divergences.clip(0)))]
    deepest = (
        depths[-1] - _SPACING / 8
    )  # the last fraction of a step takes far stronger scores, and adds nothing
    chosen = np.searchsorted(depths, np.r_[_DEPTHS[min(deepest, most_depth) > _DEPTHS], max(deepest, 0)])
    if not base.is_plain:
        chosen = np.r_[0, chosen]
    return [
        replace(base, scores=scores[i], rates=None if rates is None else rates[i]) for i in np.unique(chosen)
    ]


def _bases(rules: Rules, belief: Belief, plain: Tilt, direction: Floats) -> Iterator[Tilt]:
    """Where ladders start: from the component, from having seen what it all but rules out, and from not stopping."""
    yield plain
    component = plain.source(belief)
    if component.dirichlet:
        for outcome in np.argsort(-direction)[:2].tolist():
            if component.dirichlet.weights[outcome] < _SPARSE_WEIGHT:
                yield replace(plain, seen_once=outcome)
    stops = np.array(rules.stops)
    expected_stops = component.mean[stops].sum() * rules.trials
    if expected_stops > 1 and not stops.all():
        yield replace(plain, scores=stops * -np.log(expected_stops / _STOPS_LEFT))


def ladders(rules: Rules, belief: Belief, trials: int, most_depth: float = np.inf) -> list[Tilt]:
    """Tilts that between them reach every end of so many trials, as far out as `most_depth`."""
    tilts = []
    for plain in plain_tilts(belief):
        for direction in _directions(rules, plain.source(belief).mean):
            for base in _bases(rules, belief, plain, direction):
                tilts += _ladder(base, belief, direction, max(trials, 1), most_depth)
    return tilts

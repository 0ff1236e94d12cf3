"""The chance that more trials will narrow an interval, or strengthen the evidence, as far as is wanted."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity
from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.distributions.distribution import CENTRAL_95, Distribution
from sodesk.core.numbers import TINY, Estimate, Flags, Floats
from sodesk.core.progress import checkpoint

_MOST_LISTED = 10_000
"""Likely counts of two outcomes that are listed, where each likelihood has a closed form."""
_DRAWS = 1_000
_SLOW_DRAWS = 500
"""Futures that are drawn otherwise, or listed if they are fewer: for a closed form, and for a quadrature or many outcomes."""
_MANY_OUTCOMES = 20
_DRAW_CELLS = 60
_NEGLIGIBLE = 1e-12
"""A listed future that is less probable is left out."""
_Z_99 = 2.576
_Z_95 = 1.959963984540054
_NORMAL_MISS = 1.0
"""2 z sd is the width of a beta's interval to within this over its smaller weight, as a share."""
_CELLS = 120
_WINDOW_DEVIATIONS = 6
"""A posterior with no closed form is taken on so many cells, across so many of the likelihood's deviations."""
_PRIOR_TAIL = 1e-10
"""What is left out at each end of the true probability's range."""


class Futures(NamedTuple):
    """The counts that some more trials may give."""

    counts: Floats
    """By [future, outcome], stored by column, since sums over the outcomes are then several times quicker."""
    probabilities: Floats
    sampled: bool

    def chance(self, succeeds: Flags) -> Estimate:
        share = float(np.clip(self.probabilities @ succeeds, 0, 1))
        if not self.sampled:
            return Estimate(share)
        draws = len(succeeds)
        return Estimate(
            share, _Z_99 * float(np.sqrt(share * (1 - share) / draws)) + _Z_99**2 / (2 * draws), True
        )


@by_identity(4)
def _true_probabilities(belief: Belief, draws: int) -> Floats:
    """By [draw, outcome]. Every number of trials shares them, so that the chance moves smoothly."""
    rng = np.random.default_rng(0)
    if belief.dirichlet and belief.dirichlet.weights.min() >= 1:
        return rng.dirichlet(belief.dirichlet.weights, draws)
    drawn = belief.draw(rng.random((belief.dimensions, draws)), _DRAW_CELLS).T.clip(0)
    return np.asarray(drawn / drawn.sum(axis=1, keepdims=True))


@by_identity(4)
def _first_event(belief: Belief) -> Distribution:
    return belief.event(0)


@by_identity(4)
def _likely_range(belief: Belief) -> Floats:
    """Of the first outcome's true probability."""
    return _first_event(belief).quantile([_PRIOR_TAIL, 1 - _PRIOR_TAIL])


def _likely_counts(belief: Belief, trials: int) -> range:
    """Of the first outcome. A binomial's tail is longer than a normal one by a few counts at most."""
    ends = _likely_range(belief)
    reach = _WINDOW_DEVIATIONS * (np.sqrt(trials * ends * (1 - ends)) + 1)
    low, high = (trials * ends + reach * [-1, 1]).clip(0, trials)
    return range(int(low), int(high) + 1)


@by_identity(64)
def futures(belief: Belief, trials: int, is_cheap: bool) -> Futures:
    """From the belief's predictive distribution. `is_cheap` says that each can be judged by a formula."""
    checkpoint()
    draws = _DRAWS if is_cheap and belief.size <= _MANY_OUTCOMES else _SLOW_DRAWS
    if belief.size == 2:
        likely = _likely_counts(belief, trials)
        if len(likely) <= (_MOST_LISTED if is_cheap and not belief.is_mixture else draws):
            first = np.arange(likely.start, likely.stop, dtype=float)
            listed = np.array([first, trials - first]).T
            probabilities = belief.counts_probability(listed)
            kept = probabilities > _NEGLIGIBLE
            return Futures(
                np.asfortranarray(listed[kept]), probabilities[kept] / probabilities[kept].sum(), False
            )
    counts = np.random.default_rng(trials).multinomial(trials, _true_probabilities(belief, draws))
    return Futures(counts.astype(float, order="F"), np.full(draws, 1 / draws), True)


def _beta_is_within(a: Floats, b: Floats, width: float) -> Flags:
    """Whether the 95% interval of Beta(a, b) is no wider. Quantiles are found only where the normal width is close."""
    widths = 2 * _Z_95 * np.sqrt(a * b / (a + b + 1)) / (a + b)
    lighter = np.minimum(a, b)
    is_close = (lighter < 1) | (lighter * np.abs(np.log(widths / width)) < _NORMAL_MISS)
    distinct, which = np.unique(a[is_close] + 1j * b[is_close], return_inverse=True)
    ends = beta_quantile(distinct.real[:, None], distinct.imag[:, None], CENTRAL_95)
    widths[is_close] = (ends[:, 1] - ends[:, 0])[which]
    return widths <= width


def _gridded_widths(belief: Belief, counts: Floats) -> Floats:
    """By future, the width of the 95% interval of the first outcome, to about one part in a hundred."""
    successes, failures = counts.T[..., None]
    trials = successes + failures
    centre = (successes + 1) / (trials + 2)
    reach = _WINDOW_DEVIATIONS * np.sqrt(centre * (1 - centre) / (trials + 3))
    table = _first_event(belief).table
    lowest, highest = _likely_range(belief)
    low = np.nextafter((centre - reach).clip(lowest, highest), -1)
    high = (centre + reach).clip(lowest, highest)
    edges = low + (high - low) * np.linspace(0, 1, _CELLS + 1)
    p = ((edges[:, 1:] + edges[:, :-1]) / 2).clip(TINY, 1 - _NEGLIGIBLE)
    logs = successes * np.log(p) + failures * np.log1p(-p) + np.log(np.diff(table.cdf(edges)).clip(TINY))
    masses = np.exp(logs - logs.max(axis=1, keepdims=True))
    masses /= masses.sum(axis=1, keepdims=True)
    before = np.cumsum(masses, axis=1) - masses
    low_cells, high_cells = (
        ((level - before) / masses.clip(TINY)).clip(0, 1).sum(axis=1) for level in CENTRAL_95
    )
    return np.asarray((high_cells - low_cells) * (high - low)[:, 0] / _CELLS)


def chance_of_width(belief: Belief, width: float, trials: int) -> Estimate:
    """That after so many more trials the 95% credible interval is no wider. The belief has two outcomes."""
    dirichlet = belief.dirichlet
    ahead = futures(belief, trials, is_cheap=dirichlet is not None)
    if dirichlet:
        a, b = (dirichlet.weights + ahead.counts).T
        return ahead.chance(_beta_is_within(a, b, width))
    return ahead.chance(_gridded_widths(belief, ahead.counts) <= width)


def fewest_trials(chance_at: Callable[[int], Estimate], wanted: float, most: int) -> int | None:
    """A number of trials, of two significant digits, whose chance is enough while the one before it falls short.

    It tries 1, 3, 10, 30, ... and then halves the last step. None if `most`, a power of ten, is not enough.
    """

    def is_enough(trials: int) -> bool:
        return chance_at(trials).value >= wanted

    powers = [10**power for power in range(len(str(most)))]
    too_few = 0
    for trials in sorted(powers + [3 * power for power in powers[:-1]]):
        if is_enough(trials):
            step = max(powers[len(str(too_few)) - 1] // 10, 1)
            between = range(too_few + step, trials, step)
            return between.start + step * bisect_left(between, True, key=is_enough)
        too_few = trials
    return None

"""Long tests of a belief with many outcomes that has no formulas, as one under constraints has."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.core.cache import by_identity
from sodesk.core.distributions.beta_mixture import matched_concentration
from sodesk.core.information.stopping.stages import Stages, on_grid, standardised, two_values
from sodesk.core.numbers import TINY, Floats

_POINTS = 2**16
_CELLS = 64
"""Each is about an eighth of a standard deviation wide, which tests of up to 50 times the belief's strength cannot resolve."""
_EDGE = 1e-9
"""Keeps the probability of a high value off 0 and 1, so that every count is possible."""


@by_identity(4)
def _sample_of(belief: Belief) -> Floats:
    """True probabilities, by [outcome, point], moved very slightly so that they have the belief's mean."""
    (uniform,) = sampling.uniforms(belief.dimensions, 1)(_POINTS)
    points = belief.draw(uniform)
    return np.asarray(points * (belief.mean / points.mean(axis=1))[:, None])


def _for_the_bulk(points: Floats, score: Floats) -> Floats:
    """The statistic that best predicts score.p: the linear Bayes estimator.

    With C = Cov(p), and S = E[diag(p) - p p'] for the noise of one trial, it is (C + S / n)^-1 C score. It is taken
    for the n trials that halve the variance of score.p. Under a Dirichlet belief it is the score itself.
    """
    covariance = np.cov(points)
    noise = np.diag(points.mean(axis=1)) - points @ points.T / points.shape[1]
    trials = (score @ noise @ score) / (score @ covariance @ score)
    # A constant added to every value changes nothing, so the first is 0.
    system = (covariance + noise / trials)[1:, 1:]
    return np.append(0, np.linalg.solve(system, (covariance @ score)[1:]))


def _for_the_tail(points: Floats, lead: Floats) -> Floats:
    """The log-likelihood ratio of the mean true probabilities where lead.p > 0, weighted by that, against today's."""
    gains = (lead @ points).clip(0)
    if not gains.any():
        return lead
    return np.asarray(np.log((points @ gains / gains.sum()).clip(TINY) / points.mean(axis=1)))


def statistics_for(belief: Belief, lead: Floats) -> list[Floats]:
    """Two values for each outcome, whose sums over the trials tell whether a policy with this lead passes today's.

    No one sum holds all that the counts tell. These two agree where little is lost.
    """
    points = _sample_of(belief)
    return [_for_the_bulk(points, lead), _for_the_tail(points, lead)]


def along_statistic(belief: Belief, statistic: Floats, schedule: Sequence[int], nodes: int) -> Stages:
    """As `stages.along_score`, but the high value's probability has the belief's own shape, and not that of a beta.

    A sample of the belief is gathered into cells of the statistic's true mean. Each cell gives a high value some
    probability. A state's `means` are those of the cells, weighted by Bayes' rule.
    """
    points = _sample_of(belief)
    standard = standardised(statistic, belief.mean)
    p_high = two_values(standard, belief.mean)
    highs = p_high + np.sqrt(p_high * (1 - p_high)) * (standard @ points)
    cells = np.digitize(highs, np.linspace(highs.min(), highs.max(), _CELLS, endpoint=False))
    _, cells, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    means = np.array([np.bincount(cells, row) for row in points]) / sizes  # by [outcome, cell]
    chances = (np.bincount(cells, highs) / sizes).clip(_EDGE, 1 - _EDGE)
    two_valued = Belief.of([PointMass(np.array([q, 1 - q])) for q in chances], 2, sizes.tolist())
    strength = matched_concentration(np.array(p_high * (1 - p_high)), highs.var()).clip(1)
    stages = on_grid(two_valued, [Dirichlet(strength * np.array([p_high, 1 - p_high]))], schedule, nodes)
    posteriors = [means @ two_valued.weights_after(counts.T).T for counts in stages.counts]
    counts = [trials * each for trials, each in zip(schedule, posteriors, strict=True)]
    return replace(stages, counts=counts, means=posteriors)

"""Four or more outcomes: importance sampling on Sobol points, none of which is wasted outside the polytope.

Each coordinate in turn takes a share of the room that the earlier ones leave it, as in stick breaking. The share's
logit has the quantile function m + s (A log u - B log(1 - u) + C z(u)), where z is the normal score. With A = 1 / a
and B = 1 / b it has the tails of the logit of Beta(a, b). The shift m and the scale s depend on the earlier coordinates.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.constrained.kernel import Kernel, Rule
from sodesk.core.beliefs.constrained.polytope import Sweep
from sodesk.core.beliefs.sampling import SCRAMBLES, uniforms
from sodesk.core.cache import by_value
from sodesk.core.numbers import TINY, Floats
from sodesk.core.progress import checkpoint

_PROBE = 0.25
"""In standard deviations: the step with which the bulk is carried over to the logits."""
_FIRST_CAUTION = 0.7
"""On the beta's weights in a first guess. A proposal that is too wide loses a little, and a narrow one loses much."""
_CAUTION = 1.2
"""On the spread of a fitted proposal, likewise."""
_SCALES = (0.8, 2.0)
"""The range of s, which keeps its regression from being followed too far. A small s leaves a corner unvisited."""
_RIDGE = 1e-3
"""On standardised features, some of which repeat others."""
_FIT_LEVELS = np.array([NormalDist().cdf(score) for score in np.linspace(-2.5, 2.5, 21)])
"""At which a quantile function is fitted."""
_LEAST_TAIL = 0.25
"""Of A and B, as a share of the logit's standard deviation: no tail is quite as light as a normal one."""
_PILOT_POINTS = 4096
_MOST_PILOTS = 6
_LEAST_EFFECTIVE = 0.1
"""A pilot with a smaller effective share has its weights flattened, so that the fit does not follow a few points."""
_LEAST_GAIN = 1.25
"""Pilots go on while each multiplies the effective share by this."""
_FAR_LOGIT = 100
"""No share is drawn further out, so that its square and its odds are still floats."""
_HALF_CELL = 2.0**-31
"""Of the grid that Sobol points lie on. Adding it keeps them off 0."""
_LOG_COVARIANCE = np.pi**2 / 6 - 1
_SCORE_COVARIANCE = 0.9032
"""For a uniform u, the covariance of log u with -log(1 - u), and that of either with the normal score of u."""


class _Levels(NamedTuple):
    """Each array is by [term, ...], for the terms log u, -log(1 - u) and z(u) of some uniform numbers u."""

    terms: Floats
    slopes: Floats
    """Their derivatives by u."""

    @classmethod
    def of(cls, u: Floats) -> "_Levels":
        scores = scipy.special.ndtri(u)
        terms = np.array([np.log(u), -np.log1p(-u), scores])
        return cls(terms, np.array([1 / u, 1 / (1 - u), np.sqrt(2 * np.pi) * np.exp(scores**2 / 2)]))


@by_value(8)
def _sobol(dimensions: int, points: int, scrambles: int) -> list[Floats]:
    """For each scramble, so many points by [dimension, point]."""
    return [u + _HALF_CELL for u in uniforms(dimensions, scrambles, first_seed=scrambles)(points)]


class _Step(NamedTuple):
    """How one coordinate is drawn. Each array is by [row, 1, ...]."""

    shift: Floats
    scale: Floats
    """These two are coefficients on the first features, and give m and s."""
    factors: Floats
    """A, B and C."""


class _Drawn(NamedTuple):
    rule: Rule
    features: Floats
    """By [row, feature, point]: 1, and then for each coordinate the logarithm of its room, its share and its value."""
    logits: Floats
    """By [row, coordinate, point]."""


def _logits(sweep: Sweep, x: Floats) -> Floats:
    """Of each coordinate's share of its room. Both arrays are by [row, coordinate, point], and only x has the constant."""
    logits = []
    for i in range(1, x.shape[1]):
        low, high = sweep.room(x[:, :i])
        logits.append(np.log((x[:, i] - low).clip(TINY) / (high - x[:, i]).clip(TINY)))
    return np.stack(logits, axis=1)


def _first_guess(kernel: Kernel, sweep: Sweep) -> Iterator[_Step]:
    """Beta distributions that fit the kernel's bulk, each shifted by its regression on the earlier shares."""
    special = scipy.special
    centre, root = kernel.bulk(sweep)
    ahead, behind = (_logits(sweep, centre[..., None] + step * root) for step in (_PROBE, -_PROBE))
    logit_root = (ahead - behind) / (2 * _PROBE)
    deviations = np.diagonal(logit_root, axis1=1, axis2=2)
    logits = _logits(sweep, centre[..., None])[..., 0]
    shares = special.expit(logits)
    rests = special.expit(-logits)
    a = _FIRST_CAUTION * np.maximum(1 / (deviations**2 * rests), 1)
    b = _FIRST_CAUTION * np.maximum(1 / (deviations**2 * shares), 1)
    variance = special.polygamma(1, a) + special.polygamma(1, b)
    missing = (variance - a**-2 - b**-2 - 2 * _LOG_COVARIANCE / (a * b)).clip(0)
    cross = _SCORE_COVARIANCE * (1 / a + 1 / b)
    factors = np.stack([1 / a, 1 / b, np.sqrt(cross**2 + missing) - cross], axis=2)
    offsets = special.digamma(a) - special.digamma(b) + 1 / a - 1 / b
    # With logits = root @ z, what is new in a logit is its own z. So the rest is a regression on the earlier logits.
    on_logits = np.eye(a.shape[1]) - deviations[..., None] * np.linalg.inv(np.tril(logit_root))
    on_shares = on_logits / (shares * rests)[:, None]
    for i in range(a.shape[1]):
        shift = np.zeros((len(a), 1, 3 * i + 2))
        shift[:, 0, 2::3] = on_shares[:, i, :i]
        shift[:, 0, 0] = offsets[:, i] - (on_shares[:, i, :i] * shares[:, :i]).sum(axis=1)
        yield _Step(shift, np.ones((len(a), 1, 1)), factors[:, None, i])


def _fitted_step(features: Floats, logits: Floats, weights: Floats) -> _Step:
    """By weighted least squares: m to the logits, s to the sizes of the residuals, and A, B and C to their quantiles."""
    means = features[1:] @ weights
    apart = features[1:] - means[:, None]
    covariance = (apart * weights) @ apart.T
    covariance += np.diag(_RIDGE * np.diag(covariance) + (_RIDGE**4 * means) ** 2 + TINY)

    def regression(values: Floats) -> Floats:
        mean = values @ weights
        slopes = np.linalg.solve(covariance, apart @ (weights * (values - mean)))
        return np.append(mean - slopes @ means, slopes)

    shift = regression(logits)
    residuals = logits - shift @ features
    scale = regression(np.abs(residuals) / (np.abs(residuals) @ weights))
    residuals /= (scale @ features).clip(*_SCALES)
    order = np.argsort(residuals)
    quantiles = np.interp(_FIT_LEVELS, np.cumsum(weights[order]), residuals[order])
    # The terms have the means -1, 1 and 0, and the residuals the mean 0.
    terms = _Levels.of(_FIT_LEVELS).terms.T + np.array([1, -1, 0])
    least = _LEAST_TAIL * np.sqrt(residuals**2 @ weights) * np.array([1, 1, 0])
    extra, _ = scipy.optimize.nnls(terms, quantiles - terms @ least)
    factors = _CAUTION * (least + extra)
    return _Step(
        (shift + scale * (factors[0] - factors[1]))[None, None], scale[None, None], factors[None, None]
    )


def _effective_share(weights: Floats) -> float:
    return float(1 / (weights @ weights) / len(weights))


@dataclass(frozen=True, eq=False)
class Proposal:
    kernel: Kernel
    sweep: Sweep
    steps: list[_Step]

    @classmethod
    def guessed(cls, kernel: Kernel, sweep: Sweep) -> "Proposal":
        """For any number of rows."""
        return cls(kernel, sweep, list(_first_guess(kernel, sweep)))

    def _draw(self, uniform: Floats) -> _Drawn:
        rows = len(self.kernel.powers)
        dimensions, points = uniform.shape
        x = np.ones((rows, dimensions + 1, points))
        features = np.ones((rows, 3 * dimensions + 1, points))
        logits = np.empty((rows, dimensions, points))
        log_volumes = np.zeros((rows, points))
        for i, step in enumerate(self.steps):
            levels = _Levels.of(uniform[i])
            low, high = self.sweep.room(x[:, : i + 1])
            width = (high - low).clip(TINY)
            features[:, 3 * i + 1] = np.log(width)
            shift = (step.shift @ features[:, : step.shift.shape[2]])[:, 0]
            scale = (step.scale @ features[:, : step.scale.shape[2]])[:, 0].clip(*_SCALES)
            logits[:, i] = (shift + scale * (step.factors[:, 0] @ levels.terms)).clip(-_FAR_LOGIT, _FAR_LOGIT)
            odds_against = np.exp(-logits[:, i])
            share = 1 / (1 + odds_against)
            features[:, 3 * i + 2] = share
            features[:, 3 * i + 3] = x[:, i + 1] = low + width * share
            slope = share**2 * odds_against * scale * (step.factors[:, 0] @ levels.slopes)
            log_volumes += np.log(slope) + np.where(high > low, features[:, 3 * i + 1], -np.inf)
        return _Drawn(self.kernel.rule(self.sweep, x, log_volumes), features, logits)

    def fitted(self) -> "Proposal":
        """For one row: fitted to its own weighted pilot samples, which is the cross-entropy method of Rubinstein."""
        (uniform,) = _sobol(len(self.steps), _PILOT_POINTS, 1)
        proposal = self
        last_share = 0.0
        for _ in range(_MOST_PILOTS):
            rule, (features,), (logits,) = proposal._draw(uniform)
            _, (weights,) = rule.normalised()
            share = _effective_share(weights)
            kept = weights > 0
            while _effective_share(weights[kept]) < _LEAST_EFFECTIVE:
                weights = np.sqrt(weights) / np.sqrt(weights).sum()
            features = features[:, kept]
            steps = [
                _fitted_step(features[: 3 * i + 2], own[kept], weights[kept]) for i, own in enumerate(logits)
            ]
            proposal = Proposal(self.kernel, self.sweep, steps)
            if _LEAST_EFFECTIVE < share < _LEAST_GAIN * last_share or share * _LEAST_GAIN**2 > 1:
                break
            last_share = share
        return proposal

    def one_scramble(self, points: int, which: int) -> Rule:
        """So many points, a power of two. Rules with a different `which` mostly have independent errors."""
        rule = self._draw(_sobol(len(self.steps), points, SCRAMBLES)[which % SCRAMBLES]).rule
        return Rule(rule.probabilities, rule.log_masses - np.log(points))

    def rule(self, points: int) -> Rule:
        """So many points in all, a power of two, from one independent scramble after another."""
        parts = []
        for which in range(SCRAMBLES):
            checkpoint()
            parts.append(self.one_scramble(points // SCRAMBLES, which))
        probabilities, log_masses = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
        return Rule(probabilities, log_masses - np.log(SCRAMBLES))

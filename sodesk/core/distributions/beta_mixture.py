"""A mixture of many beta distributions, held as arrays, so that hundreds of them cost little more than one."""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import TINY, Floats

_MOST_STEPS = 80
"""Newton's method takes about five. Where it fails, so many halvings close any bracket."""
_WIDEST_LOGIT = 700
"""The probabilities at this logit and its negative are 1 and all but the smallest float."""
_EXACT = 1e-6
"""A last step of so many standard deviations leaves an error of about its square."""
_PICTURE_POINTS = 120
"""Of the density's curve: so many across the whole range, and as many across the heaviest component."""
_PEAK_DEVIATIONS = 6


def beta_mixture_quantiles(
    weights: Floats, a: Floats, b: Floats, levels: Sequence[float] | Floats, tolerance: float = _EXACT
) -> Floats:
    """Quantiles of sum_k weights_k Beta(a_k, b_k), by [mixture, level]. The arrays are by [mixture, component].

    Newton's method solves probit(F(x)) = probit(level) for logit(x), which is nearly a straight line. A step that
    leaves the bracket gives way to bisection. It stops at a step of `tolerance` standard deviations.
    """
    special = scipy.special
    weights, a, b = (np.repeat(each, len(levels), axis=0) for each in (weights, a, b))
    targets = np.resize(special.ndtri(levels), len(a))
    log_betas = special.betaln(a, b)
    centres = np.log(a / b)
    centre = (weights * centres).sum(axis=1)
    spread = np.sqrt((weights * (1 / a + 1 / b + (centres - centre[:, None]) ** 2)).sum(axis=1))
    logits = (centre + spread * targets).clip(-_WIDEST_LOGIT, _WIDEST_LOGIT)
    low = np.full(len(a), -float(_WIDEST_LOGIT))
    high = -low
    rows = np.arange(len(a))
    for _ in range(_MOST_STEPS):
        now = logits[rows]
        log_x = special.log_expit(now)[:, None]
        below = (weights[rows] * special.betainc(a[rows], b[rows], np.exp(log_x))).sum(axis=1)
        log_slopes = a[rows] * log_x + b[rows] * (log_x - now[:, None]) - log_betas[rows]
        slope = (weights[rows] * np.exp(log_slopes)).sum(axis=1)
        probit = special.ndtri(below.clip(0, 1))
        miss = probit - targets[rows]
        low[rows] = np.where(miss < 0, now, low[rows])
        high[rows] = np.where(miss < 0, high[rows], now)
        with np.errstate(all="ignore"):
            newton = now - miss * np.exp(-(probit**2) / 2) / np.sqrt(2 * np.pi) / slope
        is_inside = (newton >= low[rows]) & (newton <= high[rows])
        logits[rows] = np.where(is_inside, newton, (low[rows] + high[rows]) / 2)
        rows = rows[~(is_inside & (np.abs(miss) <= tolerance))]
        if not len(rows):
            break
    return np.asarray(special.expit(logits).reshape(-1, len(levels)))


class BetaMixture(Distribution):
    """sum_k weights_k Beta(a_k, b_k). The weights add up to 1."""

    def __init__(self, weights: Floats, a: Floats, b: Floats) -> None:
        self._weights = weights
        self._a = a
        self._b = b
        self._means = a / (a + b)
        self._variances = self._means * b / (a + b) / (a + b + 1)
        self.breakpoints = np.array([0.0, 1.0])
        self.mean = float(weights @ self._means)
        self.variance = float(weights @ (self._variances + (self._means - self.mean) ** 2))

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(scipy.special.betainc(self._a, self._b, x.clip(0, 1)[:, None]) @ self._weights)

    def quantile(self, levels: ArrayLike) -> Floats:
        wanted = np.atleast_1d(np.asarray(levels, dtype=float))
        return beta_mixture_quantiles(self._weights[None], self._a[None], self._b[None], wanted).ravel()

    @cached_property
    def density(self) -> tuple[Floats, Floats]:
        """The density itself, which is far quicker than differences of `cdf`, at the centres of cells."""
        heaviest = self._weights.argmax()
        across = np.linspace(-_PEAK_DEVIATIONS, _PEAK_DEVIATIONS, _PICTURE_POINTS)
        peak = self._means[heaviest] + across * np.sqrt(self._variances[heaviest])
        edges = np.union1d(np.linspace(0, 1, _PICTURE_POINTS), peak.clip(0, 1))
        x = (edges[1:] + edges[:-1]) / 2
        logs = np.column_stack([np.log(x.clip(TINY)), np.log((1 - x).clip(TINY)), np.ones(len(x))])
        powers = np.array([self._a - 1, self._b - 1, -scipy.special.betaln(self._a, self._b)])
        heights = np.exp(logs @ powers) @ self._weights
        return np.r_[0.0, x, 1.0], np.r_[heights[0], heights, heights[-1]]

"""Many mixtures of beta distributions at once, which share their weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from sodesk.core.cache import cached_property
from sodesk.core.distributions.dirichlet_mean import DirichletMean
from sodesk.core.distributions.distribution import Distribution, mix
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint

_LEAST_CONCENTRATION = 1e-9
"""Rounding can leave nothing of one that is smaller."""
_WIDEST_LOGIT = 700.0
"""Beyond this a probability is not a float."""
_LEVEL_TOLERANCE = 1e-5
"""Of the probability below a quantile. Matching moments is no better than this."""
_MOST_STEPS = 40


def matched_concentration(most_variance: Floats, variance: Floats) -> Floats:
    """The total weight of the Dirichlet distribution with this variance, where the most is mean (1 - mean)."""
    return np.maximum(most_variance / variance - 1, _LEAST_CONCENTRATION)


@dataclass(frozen=True, eq=False)
class BetaMixtures:
    weights: Floats
    """By component."""
    means: Floats
    """By [row, component], as are the variances."""
    variances: Floats

    @cached_property
    def _parameters(self) -> tuple[Floats, Floats]:
        total = matched_concentration(self.means * (1 - self.means), self.variances)
        return self.means * total, (1 - self.means) * total

    @cached_property
    def mean(self) -> Floats:
        """By row."""
        return np.asarray(self.means @ self.weights)

    def distribution(self, row: int) -> Distribution:
        a, b = self._parameters
        ends = np.array([0.0, 1.0])
        return mix(self.weights, [DirichletMean(pair, ends) for pair in np.column_stack([b[row], a[row]])])

    def quantiles(self, levels: Sequence[float]) -> Floats:
        """By [row, level], by Newton's method on the logit scale. A step that would leave the bracket halves it."""
        a, b = (np.repeat(each, len(levels), axis=0) for each in self._parameters)
        wanted = np.tile(levels, len(self.means))
        mean = np.repeat(self.mean, len(levels))
        variance = (self.variances + (self.means - self.mean[:, None]) ** 2) @ self.weights
        deviation = np.repeat(np.sqrt(variance), len(levels)) / (mean * (1 - mean))
        z = scipy.special.logit(mean) + scipy.special.ndtri(wanted) * deviation.clip(max=1)
        low = np.full(len(z), -_WIDEST_LOGIT)
        high = -low
        log_beta = scipy.special.betaln(a, b)
        active = np.arange(len(z))
        for _ in range(_MOST_STEPS):
            checkpoint()
            at = z[active, None]
            excess = scipy.special.betainc(a[active], b[active], scipy.special.expit(at)) @ self.weights
            excess -= wanted[active]
            log_kernel = a[active] * scipy.special.log_expit(at) + b[active] * scipy.special.log_expit(-at)
            density = np.exp(log_kernel - log_beta[active]) @ self.weights
            low[active] = np.where(excess < 0, z[active], low[active])
            high[active] = np.where(excess < 0, high[active], z[active])
            with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
                newton = z[active] - excess / density
            is_inside = (newton >= low[active]) & (newton <= high[active])
            z[active] = np.where(is_inside, newton, (low[active] + high[active]) / 2)
            active = active[~is_inside | (np.abs(excess) > _LEVEL_TOLERANCE)]
            if not len(active):
                break
        return np.asarray(scipy.special.expit(z)).reshape(-1, len(levels))

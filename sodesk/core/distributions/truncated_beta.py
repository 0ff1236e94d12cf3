"""The beta distribution cut to an interval: the posterior of a probability that was flat on that interval.

Data far outside the interval make incomplete beta functions underflow. So integrals are taken by Gauss-Legendre
quadrature, relative to the density at the mode, over just the stretch where the density is not negligible.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import TINY, Floats, mean_of

_NEGLIGIBLE_LOG_HEIGHT = -40
"""A density of e^-40 times the mode's is below the rounding of the integral."""
_PROBES = 0.7 ** np.arange(100)
"""Shares of the way from the mode to an end, at which the density is tried. The last is near the roundoff."""
_NODES = 72
"""Of the quadrature rule: enough for a density that falls by e^40 or so on each side of its mode."""


@dataclass(frozen=True, eq=False)
class BetaKernel:
    """A batch of the functions p^successes (1 - p)^failures, for p from `low` to `high`.

    The arrays have the shape [*batch, 1], so that they broadcast against points of the shape [*batch, point].
    """

    successes: Floats
    failures: Floats
    mode: Floats
    low: float
    high: float

    @classmethod
    def of(cls, counts: Floats, low: float, high: float) -> "BetaKernel":
        """`counts` has the shape [*batch, 2]."""
        successes, failures = np.moveaxis(counts, -1, 0)[..., None]
        mode = (successes / np.maximum(successes + failures, TINY)).clip(low, high)
        return cls(successes, failures, mode, low, high)

    def log_height(self, p: Floats) -> Floats:
        """log(kernel(p) / kernel(mode))."""
        up = (p - self.mode) / np.maximum(self.mode, TINY)
        down = (self.mode - p) / np.maximum(1 - self.mode, TINY)
        xlog1py = scipy.special.xlog1py
        return np.asarray(xlog1py(self.successes, up.clip(-1)) + xlog1py(self.failures, down.clip(-1)))

    def _cutoff_towards(self, end: float) -> Floats:
        """The probe nearest to the mode at which the kernel is negligible, or `end` if there is none."""
        probes = self.mode + (end - self.mode) * _PROBES
        negligible = (self.log_height(probes) < _NEGLIGIBLE_LOG_HEIGHT).sum(axis=-1, keepdims=True)
        return np.take_along_axis(probes, (negligible - 1).clip(0), -1)

    @cached_property
    def window(self) -> tuple[Floats, Floats]:
        """The ends of the stretch outside which the kernel is negligible."""
        return self._cutoff_towards(self.low), self._cutoff_towards(self.high)

    def rule_between(self, start: Floats, end: Floats) -> tuple[Floats, Floats]:
        """Points and their masses, each [*batch, node]. The masses add up to the integral of kernel / kernel(mode)."""
        nodes, weights = gauss(_NODES)
        p = start + (end - start) * nodes
        return p, np.exp(self.log_height(p)) * weights * (end - start)

    @cached_property
    def rule(self) -> tuple[Floats, Floats]:
        """`rule_between` the ends of the window."""
        return self.rule_between(*self.window)

    @property
    def log_integral(self) -> Floats:
        """The logarithm of the kernel's integral, by [*batch]."""
        _, masses = self.rule
        special = scipy.special
        log_top = special.xlogy(self.successes, self.mode) + special.xlog1py(self.failures, -self.mode)
        return np.asarray(log_top[..., 0] + np.log(masses.sum(axis=-1)))

    @property
    def mean(self) -> Floats:
        """The mean of p under the normalised kernel, by [*batch]."""
        p, masses = self.rule
        return np.asarray((p * masses).sum(axis=-1) / masses.sum(axis=-1))


class TruncatedBeta(Distribution):
    """scale * p + shift, where the density of p is proportional to one kernel. The scale is not 0."""

    def __init__(self, kernel: BetaKernel, scale: float, shift: float) -> None:
        self._kernel = kernel
        self._scale = scale
        self._shift = shift
        p, masses = kernel.rule
        self._total_mass = masses.sum()
        mean = np.average(p, weights=masses)
        self.mean = mean_of(np.array([scale, shift]), np.array([mean, 1]))
        self.variance = float(scale**2 * np.average((p - mean) ** 2, weights=masses))
        self.breakpoints = np.sort(scale * np.array([kernel.low, kernel.high]) + shift)

    def cdf(self, x: Floats) -> Floats:
        start, end = self._kernel.window
        p = ((x[:, None] - self._shift) / self._scale).clip(start, end)
        if self._scale > 0:
            _, masses = self._kernel.rule_between(start, p)
        else:
            _, masses = self._kernel.rule_between(p, end)
        share = masses.sum(axis=1) / self._total_mass
        return np.where(x >= self.high, 1.0, np.where(x <= self.low, 0.0, share))

    def affine(self, scale: float, shift: float) -> Distribution:
        if scale == 0:
            return point(shift)
        return TruncatedBeta(self._kernel, scale * self._scale, scale * self._shift + shift)

"""Many mixtures of beta distributions at once, which share their weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.distributions.beta_mixture import BetaMixture, beta_mixture_quantiles
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats

_LEAST_CONCENTRATION = 1e-9
"""Rounding can leave nothing of one that is smaller."""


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
        return BetaMixture(self.weights, a[row], b[row])

    def quantiles(self, levels: Sequence[float]) -> Floats:
        """By [row, level]."""
        a, b = self._parameters
        return beta_mixture_quantiles(np.broadcast_to(self.weights, a.shape), a, b, levels)

"""A belief whose true probabilities may have changed: a mixture over the stretch of observations since they did."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.cache import cached_property
from sodesk.core.distributions.beta_mixture import BetaMixture
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import TINY, Floats, Ints

_MOST_BETAS = 128
_MOST_COMPONENTS = 24
"""Of the belief that trees, runs, searches and plans get: with two outcomes and closed forms, and otherwise."""
_NEGLIGIBLE_WEIGHT = 1e-14
"""A stretch that is less probable moves no figure of today's belief by more than rounding does."""
_SPACING_POWER = 0.25
"""Groups are densest where the weight is, by this power of it. A higher one would neglect light stretches, which later data can revive."""


@dataclass(frozen=True, eq=False)
class Stretches:
    """The observations that may have come since the last change, the longest stretch first."""

    prior: Belief
    weights: Floats
    """By stretch, its probability."""
    counts: Floats
    """By [stretch, outcome]."""

    @cached_property
    def _strengths(self) -> Floats:
        """By stretch, the number of trials that its posterior counts as."""
        dirichlet = self.prior.dirichlet
        return np.asarray(
            self.counts.sum(axis=1) + (dirichlet.concentration if dirichlet else self.prior.size)
        )

    def groups(self, most: int) -> Ints:
        """The first stretch of each of at most so many groups of neighbours.

        Two stretches' posteriors differ by the logarithm of the ratio of their strengths, in variances. The
        groups are evenly spaced in that distance, weighted so that probable stretches stay apart.
        """
        if len(self.weights) <= most:
            return np.arange(len(self.weights))
        distances = -np.diff(np.log(self._strengths))
        weights = np.minimum(self.weights[1:], self.weights[:-1]) + _NEGLIGIBLE_WEIGHT * self.weights[1:]
        gaps = (weights + TINY) ** _SPACING_POWER * distances.clip(TINY) ** (1 - _SPACING_POWER)
        # A gap that is wider than a group takes up only one, which leaves more groups for the rest.
        widest_first = np.sort(gaps)[::-1]
        widths = np.cumsum(widest_first[::-1])[::-1][: most - 1] / np.arange(most - 1, 0, -1)
        width = widths.min(initial=np.inf)
        places = np.append(0, np.cumsum(np.minimum(gaps / width, 1))).astype(int)
        return np.flatnonzero(np.append(True, places[1:] > places[:-1]))

    def merged(self, firsts: Ints) -> "Stretches":
        """Each group as one stretch, whose counts are averaged so that a Dirichlet posterior keeps its mean."""
        if len(firsts) == len(self.weights):
            return self
        shares = (self.weights + TINY) / self._strengths
        counts = (
            np.add.reduceat(shares[:, None] * self.counts, firsts) / np.add.reduceat(shares, firsts)[:, None]
        )
        return Stretches(self.prior, np.add.reduceat(self.weights, firsts), counts)

    def fewer(self, most: int) -> "Stretches":
        """At most so many, for a belief that is used as it is now.

        Under a Dirichlet prior each group keeps its mean m and its total variance v: it gets the strength
        sum m (1 - m) / v - 1. So its counts may be a little below 0.
        """
        kept = self.weights > _NEGLIGIBLE_WEIGHT * self.weights.max()
        heavy = Stretches(self.prior, self.weights[kept] / self.weights[kept].sum(), self.counts[kept])
        firsts = heavy.groups(most)
        merged = heavy.merged(firsts)
        dirichlet = self.prior.dirichlet
        if merged is heavy or dirichlet is None:
            return merged
        means = dirichlet.predictive(heavy.counts)
        group_means = dirichlet.predictive(merged.counts)
        apart = means - np.repeat(group_means, np.diff(firsts, append=len(means)), axis=0)
        variances = (means * (1 - means) / (heavy._strengths[:, None] + 1) + apart**2).sum(axis=1)
        group_variances = np.add.reduceat(heavy.weights * variances, firsts) / merged.weights
        strengths = (group_means * (1 - group_means)).sum(axis=1) / group_variances.clip(TINY) - 1
        strengths = strengths.clip(dirichlet.concentration, merged._strengths)
        return Stretches(self.prior, merged.weights, strengths[:, None] * group_means - dirichlet.weights)

    def mixture(self, most: int) -> Belief:
        """The belief, in at most so many components, or one for each of the prior's."""
        prior = self.prior
        joint = self.weights[:, None] * prior.weights_after(self.counts)
        learning = sum(not each.is_point_mass for each in prior.components)
        components: list[Component] = []
        weights: list[float] = []
        for component, own in zip(prior.components, joint.T, strict=True):
            total = float(own.sum())
            if component.is_point_mass or not total:
                components.append(component)
                weights.append(total)
                continue
            alone = Stretches(Belief.of([component], prior.size), own / total, self.counts)
            few = alone.fewer(max(most // learning, 1))
            components += map(component.updated, few.counts)
            weights += (total * few.weights).tolist()
        return Belief.of(components, prior.size, weights)

    @cached_property
    def belief(self) -> Belief:
        is_cheap = self.prior.size == 2 and self.prior.dirichlet
        return self.mixture(_MOST_BETAS if is_cheap else _MOST_COMPONENTS)

    def event(self, members: Floats) -> Distribution:
        """The distribution of a union's true probability. Under a Dirichlet prior no stretches are merged for it."""
        dirichlet = self.prior.dirichlet
        if dirichlet is None:
            return self.belief.expectation(members)
        kept = self.weights > _NEGLIGIBLE_WEIGHT
        weights = dirichlet.weights + self.counts[kept]
        return BetaMixture(self.weights[kept], weights @ members, weights @ (1 - members))

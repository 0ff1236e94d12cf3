"""A belief whose true probabilities may have changed: a mixture over the stretch of observations since they did."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.cache import cached_property
from sodesk.core.distributions.beta_mixture import BetaMixtures, matched_concentration
from sodesk.core.numbers import TINY, Floats, Ints

_MOST_DIRICHLETS = 128
_MOST_COMPONENTS = 24
"""Of the belief that trees, runs, searches and plans get: with closed forms, and with quadratures."""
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
    def log_likelihoods(self) -> Floats:
        """By stretch, of its observations under the prior."""
        return self.prior.log_marginal_likelihood(self.counts)

    @cached_property
    def _strengths(self) -> Floats:
        """By stretch, the number of trials that its posterior counts as."""
        dirichlet = self.prior.dirichlet
        trials = np.einsum("so->s", self.counts)
        return np.asarray(trials + (dirichlet.concentration if dirichlet else self.prior.size))

    def _groups(self, most: int) -> Ints:
        """The first stretch of each of at most so many groups of neighbours.

        Two stretches' posteriors differ by the logarithm of the ratio of their strengths, in variances. The
        groups are evenly spaced in that distance, weighted so that probable stretches stay apart.
        """
        distances = -np.diff(np.log(self._strengths))
        weights = np.minimum(self.weights[1:], self.weights[:-1]) + _NEGLIGIBLE_WEIGHT * self.weights[1:]
        gaps = (weights + TINY) ** _SPACING_POWER * distances.clip(TINY) ** (1 - _SPACING_POWER)
        # A gap that is wider than a group takes up only one, which leaves more groups for the rest.
        widest_first = np.sort(gaps)[::-1]
        widths = np.cumsum(widest_first[::-1])[::-1][: most - 1] / np.arange(most - 1, 0, -1)
        width = widths.min(initial=np.inf)
        places = np.append(0, np.cumsum(np.minimum(gaps / width, 1))).astype(int)
        return np.flatnonzero(np.append(True, places[1:] > places[:-1]))

    def merged(self, most: int) -> "Stretches":
        """At most so many, each in place of a group of neighbours.

        Under a Dirichlet prior each group keeps its mean m and its total variance v: it gets the strength
        sum m (1 - m) / v - 1. So its counts may be a little below 0. Under any other, its counts are an average.
        """
        if len(self.weights) <= most:
            return self
        firsts = self._groups(most)
        weights = np.add.reduceat(self.weights, firsts)
        sizes = np.diff(firsts, append=len(self.weights))
        shares = self.weights + TINY
        shares /= np.repeat(np.add.reduceat(shares, firsts), sizes)
        by_trial = shares / self._strengths
        strengths = 1 / np.add.reduceat(by_trial, firsts)
        counts = np.add.reduceat(by_trial[:, None] * self.counts, firsts) * strengths[:, None]
        dirichlet = self.prior.dirichlet
        if dirichlet is None:
            return Stretches(self.prior, weights, counts)
        means = (self.counts + dirichlet.weights) / self._strengths[:, None]
        group_means = (counts + dirichlet.weights) / strengths[:, None]
        apart = means - np.repeat(group_means, sizes, axis=0)
        variances = np.vecdot(means, 1 - means) / (self._strengths + 1) + np.vecdot(apart, apart)
        group_variances = np.add.reduceat(shares * variances, firsts)
        matched = matched_concentration(np.vecdot(group_means, 1 - group_means), group_variances)
        matched = matched.clip(dirichlet.concentration, strengths)
        return Stretches(self.prior, weights, matched[:, None] * group_means - dirichlet.weights)

    def fewer(self, most: int) -> "Stretches":
        """`merged`, for a belief that is used as it is now, so that no later data can revive a light stretch."""
        kept = self.weights > _NEGLIGIBLE_WEIGHT * self.weights.max()
        return Stretches(self.prior, self.weights[kept] / self.weights[kept].sum(), self.counts[kept]).merged(
            most
        )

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
            source = component.rough if len(few.counts) > 1 else component
            components += map(source.updated, few.counts)
            weights += (total * few.weights).tolist()
        return Belief.of(components, prior.size, weights)

    @cached_property
    def belief(self) -> Belief:
        return self.mixture(_MOST_DIRICHLETS if self.prior.has_closed_form else _MOST_COMPONENTS)

    def events(self, members: Floats) -> BetaMixtures | None:
        """Under a Dirichlet prior, each union's true probability, with no stretches merged. `members` is by [union, outcome]."""
        dirichlet = self.prior.dirichlet
        if dirichlet is None:
            return None
        kept = self.weights > _NEGLIGIBLE_WEIGHT
        weights = (dirichlet.weights + self.counts[kept]).T
        inside = members @ weights
        return BetaMixtures(
            np.broadcast_to(self.weights[kept], inside.shape), inside, (1 - members) @ weights
        )

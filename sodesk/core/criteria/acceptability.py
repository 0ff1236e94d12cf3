"""How sure the choice among whole policies is, at any price on the effect.

In a world, a policy's net benefit at the price w is w effect - cost. Its acceptability is the probability that this is
the highest of any policy's. The EVPI is the mean over worlds of the highest net benefit, less that of the policy whose
mean is highest. Each policy is valued once in each world, so a new price costs no fold unless some policies are unlisted.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.graph.graph import Structure
from sodesk.core.numbers import TIE, Estimate, Floats, Ints, estimates
from sodesk.core.progress import checkpoint

_SHARE_SCALE = 5.0
"""With it, a region that no world met is allowed a share of 1."""


class Sample(NamedTuple):
    """Some worlds, in each of which everything uncertain is known."""

    weights: Floats
    """By [replicate, point]; each replicate's add up to about 1. A single replicate lists all the worlds, exactly."""
    probabilities: Floats
    """By [row, world]. The worlds run through each replicate in turn."""
    costs: Floats
    """By [edge, world], as are the effects. Any of the three may have one world, which serves for all."""
    effects: Floats


class AtPrice(NamedTuple):
    shares: list[Estimate]
    """By policy, the probability that it is best. Those that tie share it. What is left of 1 is the unlisted policies'."""
    evpi: Estimate


class Acceptability:
    def __init__(self, graph: Structure, sample: Sample, policies: Sequence[Ints], *, are_all: bool) -> None:
        self._graph = graph
        self._sample = sample
        self._are_all = are_all
        self._weights = sample.weights / sample.weights.sum(axis=1, keepdims=True)

        def totals(rewards: Floats) -> Floats:
            by_policy = [
                graph.fold_back(sample.probabilities, rewards, each)[graph.root] for each in policies
            ]
            return np.broadcast_to(by_policy, (len(policies), sample.weights.size))

        self.costs = totals(sample.costs)
        """By [policy, world], as are the effects."""
        self.effects = totals(sample.effects)
        self._cost_size = np.abs(self.costs).max(axis=0)
        self._effect_size = np.abs(self.effects).max(axis=0)

    def _mean(self, figures: Floats, scale: float) -> list[Estimate]:
        """Of figures by [figure, world], whose usual size is `scale`."""
        replicates, points = self._weights.shape
        if replicates == 1:
            return estimates(figures @ self._weights[0])
        weighted = figures.reshape(-1, replicates, points) * (points * self._weights)
        return sampling.average_of(weighted.transpose(1, 0, 2), np.full(len(figures), scale))

    def at(self, price: float, chosen: int) -> AtPrice:
        """`chosen` is the policy whose mean net benefit is highest at this price."""
        checkpoint()
        benefits = price * self.effects - self.costs
        highest = benefits.max(axis=0)
        if not self._are_all:
            sample = self._sample
            rewards = price * sample.effects - sample.costs
            highest = self._graph.fold_back(sample.probabilities, rewards)[self._graph.root]
        is_best = benefits >= highest - TIE * (price * self._effect_size + self._cost_size)
        regret = np.where(is_best[chosen], 0, highest - benefits[chosen])
        shares = self._mean(is_best / is_best.sum(axis=0).clip(1), _SHARE_SCALE)
        (evpi,) = self._mean(regret[None], float((highest - benefits.min(axis=0)).mean()))
        return AtPrice(shares, evpi)

    def typical_worlds(self, count: int) -> Ints:
        """At most so many worlds that stand for equal shares of the probability: systematic resampling.

        They come from the start of each replicate, where its points are already spread evenly.
        """
        replicates, points = self._weights.shape
        kept = points if replicates == 1 else min(points, 4 * count)
        reached = np.cumsum(self._weights[0, :kept])
        return np.unique(np.searchsorted(reached, (np.arange(count) + 0.5) / count * reached[-1]))

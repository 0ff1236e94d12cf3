"""A second-order probability: a distribution over the real probabilities of some outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from sodesk.core.beliefs.components import Component, Dirichlet, Interval, PointMass
from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.distributions.distribution import Distribution, mix
from sodesk.core.numbers import ROUNDOFF, TIE, Floats


def log_orders(counts: Floats) -> Floats:
    """The logarithm of the number of sequences that have these counts."""
    return np.asarray(
        scipy.special.gammaln(counts.sum(axis=-1) + 1) - scipy.special.gammaln(counts + 1).sum(axis=-1)
    )


@dataclass(frozen=True, eq=False)
class Belief:
    """One of several urns, each with a probability.

    >>> Belief.of([Dirichlet(np.ones(2))], 2).updated(np.array([3.0, 0.0])).mean
    array([0.8, 0.2])
    """

    parts: tuple[Component, ...]
    log_weights: Floats
    """Logarithms, so that an urn which the data have all but ruled out can still come back."""
    size: int
    """The number of outcomes."""
    observed: float = 0.0
    """The number of observations so far, on which the rounding in the weights depends."""

    @classmethod
    def of(cls, parts: Sequence[Component], size: int, weights: Sequence[float] = (1.0,)) -> "Belief":
        kept = [i for i, weight in enumerate(weights) if weight > 0]
        return cls(tuple(parts[i] for i in kept), np.log(np.array(weights)[kept] / sum(weights)), size)

    @cached_property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    @property
    def is_discrete(self) -> bool:
        """Whether the real probabilities are one of a few known ones."""
        return all(isinstance(part, PointMass) for part in self.parts)

    @property
    def is_known(self) -> bool:
        return self.is_discrete and len(self.parts) == 1

    @property
    def rounding(self) -> float:
        """A bound on the rounding in a predicted probability, as a share of it, beyond that of a division.

        The weights of components, and an interval's density, are differences of log-likelihoods. Those grow with
        the counts: as n log n where they come from log-gamma functions.
        """
        if len(self.parts) == 1 and not isinstance(self.parts[0], Interval):
            return 0.0
        if len(self.parts) == 1:
            return TIE + 8 * ROUNDOFF * float(np.sqrt(self.observed))
        in_doubt = min(1.0, 4 * (1 - self.weights.max()) / self.mean[self.mean > 0].min())
        return TIE + 8 * ROUNDOFF * self.observed * float(np.log(self.observed + 2) * in_doubt)

    def _log_urns(self, counts: Floats) -> tuple[Floats, Floats]:
        """Each urn's log probability after the counts, and the log probability of the sequence."""
        joint = (
            np.stack([part.log_marginal_likelihood(counts) for part in self.parts], axis=-1)
            + self.log_weights
        )
        top = joint.max(axis=-1, keepdims=True)
        # After an impossible sequence any answer will do, provided that it is a number.
        relative = np.where(top > -np.inf, joint - top.clip(-1e300), self.log_weights)
        total = np.log(np.exp(relative).sum(axis=-1, keepdims=True))
        return relative - total, (top + total)[..., 0]

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        """The log probability of one particular sequence with these counts."""
        return (
            self._log_urns(counts)[1]
            if len(self.parts) > 1
            else self.parts[0].log_marginal_likelihood(counts)
        )

    def log_counts_probability(self, counts: Floats) -> Floats:
        return np.asarray(self.log_marginal_likelihood(counts) + log_orders(counts))

    def counts_probability(self, counts: Floats) -> Floats:
        """The probability that so many trials will have these counts, in any order."""
        return np.exp(self.log_counts_probability(counts))

    def predictive(self, counts: Floats) -> Floats:
        """Each outcome's probability on the next trial, after these counts: eq. 3 of Myers (1992)."""
        if len(self.parts) == 1:
            return self.parts[0].predictive(counts)
        urns = np.exp(self._log_urns(counts)[0])
        return np.asarray(
            sum(urns[..., i, None] * part.predictive(counts) for i, part in enumerate(self.parts))
        )

    @cached_property
    def mean(self) -> Floats:
        return self.predictive(np.zeros(self.size))

    def updated(self, counts: Floats) -> "Belief":
        """The belief after observing these counts, which must be possible: eq. 19."""
        log_weights = self._log_urns(counts)[0] if len(self.parts) > 1 else self.log_weights
        kept = np.flatnonzero(log_weights > -np.inf)
        parts = tuple(self.parts[i].updated(counts) for i in kept)
        return Belief(parts, log_weights[kept], self.size, self.observed + float(counts.sum()))

    def grouped(self, members: Floats) -> "Belief":
        """The belief about unions of the outcomes, which the rows of `members` mark: eq. 5."""
        return Belief(tuple(part.grouped(members) for part in self.parts), self.log_weights, len(members))

    def _moments(self) -> tuple[Floats, Floats]:
        """Each urn's mean, and its variance as a share of the most that this mean allows."""
        means = np.array([part.predictive(np.zeros(self.size)) for part in self.parts])
        first = np.eye(self.size)[0]
        variances = np.array([part.expectation(first).variance for part in self.parts])
        return means, variances / np.maximum(means[:, 0] * (1 - means[:, 0]), 1e-300)

    @cached_property
    def most_spread(self) -> float:
        """The largest factor that `spread` can apply."""
        means, shares = self._moments()
        with np.errstate(all="ignore"):
            room = np.where(means < self.mean - 1e-12, self.mean / (self.mean - means), np.inf).min()
            return float(max(1, min(room * (1 if self.is_discrete else 0.98), 0.98 / np.sqrt(shares.max()))))

    def spread(self, factor: float) -> "Belief":
        """The same mean, with the real odds so many times as far from it. An interval becomes a beta distribution."""
        factor = min(factor, self.most_spread)
        if factor == 1 or self.is_known:
            return self
        if factor < 1e-5:
            return Belief.of([PointMass(self.mean)], self.size)
        parts: list[Component] = []
        for mean, share in zip(*self._moments(), strict=True):
            moved = (self.mean + factor * (mean - self.mean)).clip(0)
            # A Dirichlet's variance is a share of m(1 - m), which has moved too.
            wanted = share * factor**2 * (mean @ (1 - mean)) / max(moved @ (1 - moved), 1e-300)
            parts.append(
                Dirichlet(moved.clip(1e-9) * max(1 / wanted - 1, 1e-3)) if wanted > 0 else PointMass(moved)
            )
        return Belief(tuple(parts), self.log_weights, self.size)

    def intervals_after(self, counts: Floats, members: Floats, levels: Sequence[float]) -> Floats:
        """Quantiles of each union's real probability, by [row of counts, union, level]."""
        if len(self.parts) == 1 and isinstance(part := self.parts[0], Dirichlet):
            inside, outside = ((part.weights + counts) @ side.T for side in (members, 1 - members))
            return beta_quantile(inside[..., None], outside[..., None], levels)
        return np.array(
            [[self.updated(row).expectation(union).quantile(levels) for union in members] for row in counts]
        )

    def count_of(self, outcome: int, trials: int) -> Floats:
        """The probability that the outcome comes 0, 1, 2, ... times in so many more trials."""
        mask, k = np.eye(self.size)[outcome], np.arange(trials + 1.0)
        chances = self.grouped(np.array([mask, 1 - mask])).counts_probability(
            np.column_stack([k, trials - k])
        )
        return np.asarray(chances / chances.sum())

    def heuristic(self, values: Floats) -> Distribution:
        """Eq. 10: the average of one guess at the expectation distribution from each event curve."""
        bases = (values.sum() - values) / (self.size - 1)
        guesses = [
            self.expectation(np.where(np.arange(self.size) == i, values[i], base))
            for i, base in enumerate(bases)
        ]
        return mix(np.full(self.size, 1 / self.size), guesses)

    def expectation(self, values: Floats) -> Distribution:
        """The distribution of the real expected value p.V: eq. 9."""
        return mix(self.weights, [part.expectation(values) for part in self.parts])

    def event(self, *outcomes: int) -> Distribution:
        """The distribution of the real probability that one of these outcomes occurs: eqs. 2 and 6."""
        values = np.zeros(self.size)
        values[list(outcomes)] = 1
        return self.expectation(values)

    @property
    def dimensions(self) -> int:
        """How many uniform numbers one draw takes."""
        return (len(self.parts) > 1) + (0 if self.is_discrete else self.size - 1)

    @property
    def rare_dimensions(self) -> list[bool]:
        """For each of those, whether something rare, which a plain sample would miss, lies at one of its ends."""
        sparse = any(isinstance(part, Dirichlet) and part.weights.min() < 0.05 for part in self.parts)
        return ([bool(self.weights.min() < 0.02)] * (len(self.parts) > 1) + [sparse] * self.size)[
            : self.dimensions
        ]

    @property
    def cost(self) -> int:
        """Of one prediction, in steps of the fold."""
        return sum(
            2000 if isinstance(part, Interval) else 4 * self.size * min(len(self.parts), 4)
            for part in self.parts
        )

    def draw(self, uniform: Floats, cells: int = 1000) -> Floats:
        """Real probabilities, an outcome a row, from `dimensions` rows of uniform numbers."""
        if len(self.parts) == 1:
            return self.parts[0].draw(uniform, cells)
        order = np.argsort(self.weights)  # the rarest lies nearest to 0
        urn = order[np.searchsorted(np.cumsum(self.weights[order])[:-1], uniform[0], side="right")]
        result = np.empty((self.size, uniform.shape[1]))
        for i in np.unique(urn):
            result[:, urn == i] = self.parts[i].draw(uniform[1:, urn == i], cells)
        return result

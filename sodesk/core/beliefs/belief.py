"""A second-order probability: a distribution over the true probabilities p of some outcomes.

Equation numbers are those of Myers (1992). Counts have the shape [*batch, outcome].
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import scipy

from sodesk.core.beliefs.components import Component, Dirichlet, PointMass
from sodesk.core.beliefs.record import Record
from sodesk.core.beliefs.shifts import SCRAMBLES, error_from
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.distributions.beta_mixture import BetaMixture
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, mix
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import ROUNDOFF, TIE, TINY, Floats

_LOG_LIKELIHOOD_ROUNDING = 8 * ROUNDOFF
"""Of a log-likelihood, as a share of its terms' size: a few operations on each."""

_SPREAD_MARGIN = 0.98
"""Spreading stops at this share of the most that is possible, where a Dirichlet's weights would reach 0."""
_LEAST_SPREAD = 1e-5
"""A smaller factor leaves a point mass: it would multiply the weights by more than 1e10."""
_SAME_MEAN = 1e-12
"""A component's mean that is this near to the belief's differs from it only by rounding."""
_LEAST_MEAN = 1e-9
_LEAST_CONCENTRATION = 1e-3
"""These two keep the weights of a spread Dirichlet positive."""

_RARE_COMPONENT = 0.02
"""A component that is less probable gets too few points of a plain sample."""
_SPARSE_WEIGHT = 0.05
"""With a smaller Dirichlet weight, an outcome's mean probability rests on rare draws."""

_MANY_COMPONENTS = 8
"""From so many Dirichlet distributions on, as a belief that may have changed has, they are worked on as one array."""
_MOST_STACKED_TERMS = 100_000
"""Past this, a loop over the components costs nothing by comparison, and needs less memory."""

_OUTCOME_COST = 4
"""The time of a prediction by formula, for each outcome, in steps of the fold."""
_MIXTURE_COST_FACTOR = 4
"""In a mixture each component's likelihood is needed too, which makes it up to so many times dearer."""


def log_multinomial_coefficient(counts: Floats) -> Floats:
    """The logarithm of the multinomial coefficient, by [*batch]: the number of sequences that have these counts."""
    gammaln = scipy.special.gammaln
    return np.asarray(gammaln(counts.sum(axis=-1) + 1) - gammaln(counts + 1).sum(axis=-1))


@dataclass(frozen=True, eq=False)
class Belief:
    """A mixture of components, each with a probability: its weight.

    >>> Belief.of([Dirichlet(np.ones(2))], 2).updated(np.array([3.0, 0.0])).mean
    array([0.8, 0.2])
    """

    components: tuple[Component, ...]
    log_weights: Floats
    """Logarithms, so that a component which the data have all but ruled out can still come back."""
    size: int
    """The number of outcomes."""
    observed: float = 0.0
    """The number of observations so far, on which the rounding in the weights depends."""

    @classmethod
    def of(cls, components: Sequence[Component], size: int, weights: Sequence[float] = (1.0,)) -> "Belief":
        """The weights need not add up to 1. Components of weight 0 are left out."""
        kept = [i for i, weight in enumerate(weights) if weight > 0]
        return cls(tuple(components[i] for i in kept), np.log(np.array(weights)[kept] / sum(weights)), size)

    @cached_property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    # What kind of belief it is

    @property
    def is_mixture(self) -> bool:
        return len(self.components) > 1

    @property
    def is_discrete(self) -> bool:
        """Whether the true probabilities are one of a few known ones."""
        return all(component.is_point_mass for component in self.components)

    @property
    def is_known(self) -> bool:
        return self.is_discrete and not self.is_mixture

    @property
    def is_flat(self) -> bool:
        """Whether it is the Dirichlet distribution whose weights are all 1."""
        return self.dirichlet is not None and self.dirichlet.is_flat

    @property
    def has_closed_form(self) -> bool:
        """Whether its likelihoods and moments need no quadrature."""
        return all(component.has_closed_form for component in self.components)

    @property
    def is_sampled(self) -> bool:
        """Whether they are estimated from a sample."""
        return any(component.is_sampled for component in self.components)

    @property
    def rough(self) -> "Belief":
        """A copy that may be quicker, and is accurate enough for a picture or for one point of a simulation."""
        if self.has_closed_form:
            return self
        return replace(self, components=tuple(component.rough for component in self.components))

    @property
    def thorough(self) -> "Belief":
        """A copy that may be slower, whose intervals hold to more digits than a page shows."""
        if not self.is_sampled:
            return self
        return replace(self, components=tuple(component.thorough for component in self.components))

    @property
    def dirichlet(self) -> Dirichlet | None:
        """The belief as one Dirichlet distribution, if it is one."""
        return None if self.is_mixture else self.components[0].dirichlet

    @property
    def concentration(self) -> float | None:
        """The A for which it is Dirichlet(A * mean): infinite if it is known, and None if there is no such A."""
        return None if self.is_mixture else self.components[0].concentration

    @property
    def has_full_support(self) -> bool:
        """Whether some component is a Dirichlet distribution, however light: then no probabilities are ruled out."""
        return any(component.dirichlet for component in self.components)

    @property
    def support(self) -> Floats:
        """The least and the most that each true probability can be, by [outcome, end]."""
        if self.has_full_support:
            return np.tile([0.0, 1.0], (self.size, 1))
        supports = np.array([component.support for component in self.components])
        return np.column_stack([supports[..., 0].min(axis=0), supports[..., 1].max(axis=0)])

    @cached_property
    def _stacked(self) -> Dirichlet | None:
        """Its components as one whose weights are by [component, outcome], if they are many and all Dirichlet.

        None too if a weight is below a half: mass that is piled against an end needs each component's own care.
        """
        rows = [each.dirichlet.weights for each in self.components if each.dirichlet]
        if len(rows) < max(len(self.components), _MANY_COMPONENTS):
            return None
        weights = np.array(rows)
        return Dirichlet(weights) if weights.min() >= 0.5 else None

    def _stacked_for(self, counts: Floats) -> Dirichlet | None:
        return self._stacked if counts.size * len(self.components) <= _MOST_STACKED_TERMS else None

    # Prediction and learning

    def _posterior_log_weights(self, counts: Floats) -> tuple[Floats, Floats]:
        """Bayes' rule: log P(component | counts), by [*batch, component], and log P(sequence), by [*batch]."""
        if stacked := self._stacked_for(counts):
            log_likelihoods = stacked.log_marginal_likelihood(counts[..., None, :])
        else:
            log_likelihoods = np.stack(
                [each.log_marginal_likelihood(counts) for each in self.components], axis=-1
            )
        log_joint = log_likelihoods + self.log_weights
        top = log_joint.max(axis=-1, keepdims=True)
        # After an impossible sequence any weights will do, provided that they are numbers.
        relative = np.where(top > -np.inf, log_joint - top.clip(-1 / TINY), self.log_weights)
        log_total = np.log(np.exp(relative).sum(axis=-1, keepdims=True))
        return relative - log_total, (top + log_total)[..., 0]

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        """log E[prod p^counts], by [*batch]: the log probability of one particular sequence with these counts."""
        if not self.is_mixture:
            return self.components[0].log_marginal_likelihood(counts)
        _, log_evidence = self._posterior_log_weights(counts)
        return log_evidence

    def weights_after(self, counts: Floats) -> Floats:
        """P(component | counts), by [*batch, component]."""
        if not self.is_mixture:
            return np.ones((*counts.shape[:-1], 1))
        log_weights, _ = self._posterior_log_weights(counts)
        return np.exp(log_weights)

    def log_running_likelihoods(self, record: Record, seen: Floats) -> Floats:
        """As a component's: log P(the record's first entries | seen), by [entry, row of `seen`]."""
        if not self.is_mixture:
            return self.components[0].log_running_likelihoods(record, seen)
        log_weights, _ = self._posterior_log_weights(seen.clip(0))
        terms = (
            own + component.log_running_likelihoods(record, seen)
            for own, component in zip(log_weights.T, self.components, strict=True)
        )
        return np.asarray(reduce(np.logaddexp, terms))

    def log_counts_probability(self, counts: Floats) -> Floats:
        return np.asarray(self.log_marginal_likelihood(counts) + log_multinomial_coefficient(counts))

    def counts_probability(self, counts: Floats) -> Floats:
        """The probability that so many trials will have these counts, in any order, by [*batch]."""
        return np.exp(self.log_counts_probability(counts))

    def count_distribution(self, outcome: int, trials: int) -> Floats:
        """The probability that the outcome comes 0, 1, ..., `trials` times in so many more trials."""
        if self.size > 2 and not self.has_closed_form:
            return _mixed_binomial(self.event(outcome).table, trials)
        is_outcome = np.eye(self.size)[outcome]
        binary = self.grouped(np.array([is_outcome, 1 - is_outcome]))
        successes = np.arange(trials + 1.0)
        probabilities = binary.counts_probability(np.column_stack([successes, trials - successes]))
        return np.asarray(probabilities / probabilities.sum())

    def predictive(self, counts: Floats) -> Floats:
        """E[p | counts], by [*batch, outcome]: each outcome's probability on the next trial (eq. 3)."""
        if not self.is_mixture:
            return self.components[0].predictive(counts)
        weights = self.weights_after(counts)
        if stacked := self._stacked_for(counts):
            return np.asarray((weights[..., None, :] @ stacked.predictive(counts[..., None, :]))[..., 0, :])
        terms = (weights[..., i, None] * each.predictive(counts) for i, each in enumerate(self.components))
        return np.asarray(sum(terms))

    @cached_property
    def mean(self) -> Floats:
        return self.predictive(np.zeros(self.size))

    @cached_property
    def error(self) -> float:
        """A bound on what quadrature or sampling leaves in a predicted probability, as a share of it."""
        if self.has_closed_form:
            return 0.0
        own = float(self.weights @ [component.error for component in self.components])
        if self.is_mixture and self.is_sampled:  # its weights are in error too
            return own + float((self.mean_errors / self.mean.clip(TINY)).max())
        return own

    @property
    def sampling_error(self) -> float:
        """The `error`, if it comes of sampling. Such an error is shown beside a figure, and makes no tie."""
        return self.error if self.is_sampled else 0.0

    @property
    def quadrature_error(self) -> float:
        """The `error`, if it is that of a quadrature, which is small enough to count as rounding."""
        return 0.0 if self.is_sampled else self.error

    def shifts(self, counts: Floats) -> Floats:
        """What sampling leaves in the `predictive`, by [*batch, outcome, scramble]: see `shifts.py`.

        A mixture's weights are likelihoods, each off by up to its component's `weight_error`. Each is given one scramble
        to move with. Since n of them may all err together, they are multiplied by sqrt(n) (Cauchy and Schwarz).
        """
        if not self.is_mixture:
            return self.components[0].shifts(counts)
        mixed = self.predictive(counts)
        weights = self.weights_after(counts)
        shifts = np.zeros((*counts.shape, SCRAMBLES))
        sampled = [(i, each) for i, each in enumerate(self.components) if each.is_sampled]
        for i, each in sampled:
            weight = weights[..., i, None]
            shifts += weight[..., None] * each.shifts(counts)
            of_weight = np.sqrt(len(sampled)) * each.weight_error
            shifts[..., i % SCRAMBLES] += weight * of_weight * (each.predictive(counts) - mixed)
        return shifts

    @cached_property
    def _mean_shifts(self) -> Floats:
        return self.shifts(np.zeros(self.size))

    @property
    def mean_errors(self) -> Floats:
        """By outcome, a bound on the error of sampling in the `mean`."""
        return error_from(self._mean_shifts) if self.is_sampled else np.zeros(self.size)

    def expectation_error(self, values: Floats) -> float:
        """A bound on that in the mean of p.V."""
        return float(error_from((values - values.min()) @ self._mean_shifts))

    @property
    def rounding(self) -> float:
        """A bound on the rounding in a predicted probability, as a share of it, beyond that of a division.

        An interval's density and a mixture's weights are differences of log-likelihoods. After n observations, their
        terms are about sqrt(n) when taken from the mode, and n log n when they come from log-gamma functions.
        A mixture's rounding counts only as far as its lighter components can still move a probability.
        It includes the `quadrature_error`.
        """
        n = self.observed
        if self.is_mixture:
            in_doubt = min(1.0, 4 * (1 - self.weights.max()) / self.mean[self.mean > 0].min())
            return (
                self.quadrature_error + TIE + _LOG_LIKELIHOOD_ROUNDING * n * float(np.log(n + 2) * in_doubt)
            )
        if self.has_closed_form:
            return 0.0
        return self.quadrature_error + TIE + _LOG_LIKELIHOOD_ROUNDING * float(np.sqrt(n))

    @property
    def cost(self) -> int:
        """The time of one prediction, in steps of the fold."""
        by_formula = _OUTCOME_COST * self.size * min(len(self.components), _MIXTURE_COST_FACTOR)
        return sum(by_formula if each.has_closed_form else each.cost for each in self.components)

    def updated(self, counts: Floats) -> "Belief":
        """The posterior after one row of counts, which must be possible: eq. 19."""
        log_weights = self.log_weights
        if self.is_mixture:
            log_weights, _ = self._posterior_log_weights(counts)
        kept = np.flatnonzero(log_weights > -np.inf)
        components = tuple(self.components[i].updated(counts) for i in kept)
        return Belief(components, log_weights[kept], self.size, self.observed + float(counts.sum()))

    def grouped(self, members: Floats) -> "Belief":
        """The belief about unions of the outcomes: eq. 5. `members` is 0 or 1, by [union, outcome]."""
        components = tuple(component.grouped(members) for component in self.components)
        return Belief(components, self.log_weights, len(members))

    # Distributions of what depends on the true probabilities

    def expectation(self, values: Floats) -> Distribution:
        """The distribution of the true expected value p.V: eq. 9."""
        if self._stacked and len(levels := np.unique(values)) == 2:
            is_high = values == levels[1]
            weights = self._stacked.weights
            return BetaMixture(self.weights, weights @ is_high, weights @ ~is_high, *levels.tolist())
        return mix(self.weights, [component.expectation(values) for component in self.components])

    def event(self, *outcomes: int) -> Distribution:
        """The distribution of the true probability that one of these outcomes occurs: eqs. 2 and 6."""
        values = np.zeros(self.size)
        values[list(outcomes)] = 1
        return self.expectation(values)

    def heuristic(self, values: Floats) -> Distribution:
        """Eq. 10, an approximation to `expectation`: an equal mixture of one guess from each outcome.

        Guess i is the distribution of p_i V_i + (1 - p_i) (the mean of the other values).
        """
        means_of_others = (values.sum() - values) / (self.size - 1)
        guesses = [
            self.expectation(np.where(np.arange(self.size) == i, values[i], others))
            for i, others in enumerate(means_of_others)
        ]
        return mix(np.full(self.size, 1 / self.size), guesses)

    def intervals_after(self, counts: Floats, members: Floats, levels: Sequence[float]) -> Floats:
        """Posterior quantiles of each union's true probability, by [row of counts, union, level]."""
        if self.dirichlet:
            weights = self.dirichlet.weights + counts
            inside = weights @ members.T
            outside = weights @ (1 - members).T
            return beta_quantile(inside[..., None], outside[..., None], levels)
        posteriors = map(self.rough.updated, counts)
        return np.array(
            [[each.expectation(union).quantile(levels) for union in members] for each in posteriors]
        )

    # More or less doubt about the same mean

    def _moments(self) -> tuple[Floats, Floats]:
        """The mean m, by [component, outcome], and Var(p_0) / (m_0 (1 - m_0)), by component.

        For a Dirichlet distribution that relative variance is 1 / (concentration + 1), whichever outcome is taken.
        """
        means = np.array([component.mean for component in self.components])
        first = np.eye(self.size)[0]
        variances = np.array([component.expectation(first).variance for component in self.components])
        return means, variances / np.maximum(means[:, 0] * (1 - means[:, 0]), TINY)

    @cached_property
    def most_spread(self) -> float:
        """The largest factor that `spread` can apply, before a mean falls below 0 or a relative variance reaches 1."""
        means, relative_variances = self._moments()
        with np.errstate(all="ignore"):
            for_means = np.where(
                means < self.mean - _SAME_MEAN, self.mean / (self.mean - means), np.inf
            ).min()
            for_variances = _SPREAD_MARGIN / np.sqrt(relative_variances.max())
        if not self.is_discrete:
            for_means *= _SPREAD_MARGIN
        return float(max(1, min(for_means, for_variances)))

    def spread(self, factor: float) -> "Belief":
        """The belief with the same mean, whose true probabilities lie `factor` times as far from it.

        Each component's mean moves out by the factor, and its total variance is multiplied by the factor's square.
        It becomes the Dirichlet distribution with those moments, unless it is a point mass.
        """
        factor = min(factor, self.most_spread)
        if factor == 1 or self.is_known:
            return self
        if factor < _LEAST_SPREAD:
            return Belief.of([PointMass(self.mean)], self.size)
        components: list[Component] = []
        for mean, relative_variance in zip(*self._moments(), strict=True):
            moved = (self.mean + factor * (mean - self.mean)).clip(0)
            variance = relative_variance * factor**2 * (mean @ (1 - mean))
            wanted = variance / max(moved @ (1 - moved), TINY)
            if wanted > 0:
                concentration = max(1 / wanted - 1, _LEAST_CONCENTRATION)
                components.append(Dirichlet(moved.clip(_LEAST_MEAN) * concentration))
            else:
                components.append(PointMass(moved))
        return Belief(tuple(components), self.log_weights, self.size)

    # Sampling

    @property
    def _is_drawn_whole(self) -> bool:
        """Whether one table stands for all its components, so that none is picked."""
        return self.size == 2 and self._stacked is not None

    @property
    def dimensions(self) -> int:
        """How many uniform numbers a draw takes: one to pick a mixture's component, and then those within it."""
        to_pick = 1 if self.is_mixture and not self._is_drawn_whole else 0
        within = 0 if self.is_discrete else self.size - 1
        return to_pick + within

    @property
    def rare_dimensions(self) -> list[bool]:
        """For each of the `dimensions`, whether something that a plain sample would miss lies at one of its ends."""
        flags = []
        if self.is_mixture:
            flags.append(bool(self.weights.min() < _RARE_COMPONENT))
        if not (self.is_discrete or self._is_drawn_whole):
            dirichlets = [each.dirichlet for each in self.components if each.dirichlet]
            is_sparse = any(each.weights.min() < _SPARSE_WEIGHT for each in dirichlets)
            flags += [is_sparse] * (self.size - 1)
        return flags

    def draw(self, uniform: Floats, cells: int = 1000) -> Floats:
        """Turn uniform numbers, by [dimension, draw], into true probabilities, by [outcome, draw].

        Distribution functions are inverted through tables of about `cells` cells.
        """
        if not self.is_mixture:
            return self.components[0].draw(uniform, cells)
        if self._is_drawn_whole:
            first = _first_table(self, cells).draw(uniform[0])
            return np.array([first, 1 - first])
        rarest_first = np.argsort(self.weights)
        thresholds = np.cumsum(self.weights[rarest_first])[:-1]
        picked = rarest_first[np.searchsorted(thresholds, uniform[0], side="right")]
        result = np.empty((self.size, uniform.shape[1]))
        for i in np.unique(picked):
            own = picked == i
            result[:, own] = self.components[i].draw(uniform[1:, own], cells)
        return result


def _mixed_binomial(probability: TabulatedDistribution, trials: int) -> Floats:
    """The binomial distribution, averaged over two Gauss points in each cell of its probability's table."""
    successes = np.arange(trials + 1.0)
    counts = np.column_stack([successes, trials - successes])
    log_orders = log_multinomial_coefficient(counts)
    masses = np.diff(probability.f)
    points = probability.x[:-1, None] + np.diff(probability.x)[:, None] * gauss(2)[0]
    total = np.zeros(trials + 1)
    for mass, p in zip(masses[masses > 0], points[masses > 0], strict=True):
        total += mass * np.exp(np.log(np.array([p, 1 - p]).T.clip(TINY)) @ counts.T + log_orders).sum(axis=0)
    return np.asarray(total / total.sum())


@by_identity(256)
def _first_table(belief: Belief, cells: int) -> TabulatedDistribution:
    return belief.event(0).tabulate(cells)

"""What the members' counts say about their group, and through it about each other.

Each member's true probabilities are a draw from Dirichlet(k m). The group's mean m is flat on the simplex, and its
spread 1 / (1 + k) is flat on 0 to 1. With K outcomes, counts c_ji and trials n_j, the weights a = k m have the posterior

    (K - 1)! k^(1 - K) (1 + k)^-2  prod_j Gamma(k) / Gamma(k + n_j)  prod_i f_i(a_i),
    f_i(a) = prod_j Gamma(a + c_ji) / Gamma(a).

So integrating out m is a convolution of the f_i, and what remains is one integral over k.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.components import Dirichlet, log_rising
from sodesk.core.cache import by_value, cached_property
from sodesk.core.distributions.beta_mixture import BetaMixtures, matched_concentration
from sodesk.core.groups.convolution import KEPT_FACTORS, Factor, Shares, convolve, spline
from sodesk.core.numbers import TIE, Floats

TAIL = 1e-8
"""About this much of the posterior of k may lie beyond each end of the grid."""
_WIDEST_STEP = 0.5
"""Of the grid of log k, and of the nodes of a convolution. The functions are analytic within pi of the real line,
so a narrower one gains nothing until the counts are large."""
_SPLINE_ERROR = 1e-6
"""The step narrows so that a spline is off by no more than this in the log likelihood."""
_NEGLIGIBLE_LOG = 22.0
"""Where the log posterior of k is this far below its highest, it is left out."""
_NODES = 256
"""Across the rest."""
_BAND = 0.5
"""The width, in log k, of a band that becomes one component of a mixture."""
_BAND_TAIL = 0.005
"""So much of the posterior at each end joins the last band."""
_MEAN_NODES = 4
_WELL_KNOWN = 0.1
"""Where the standard deviation of m is a smaller share of m and of 1 - m, one beta distribution serves for a band."""
_NEAREST_TO_END = 1e-3
"""A node's mean keeps at least this share of the band's distance from 0 and from 1."""


def _log_beta_sum(a: Floats, counts: Floats) -> Floats:
    """For each a, the sum of log B(a, c) over the counts above 0. It keeps its digits whichever is the larger."""
    distinct, copies = np.unique(counts[counts > 0], return_counts=True)
    smaller = np.minimum.outer(a, distinct)
    larger = np.maximum.outer(a, distinct)
    return np.asarray((scipy.special.gammaln(smaller) - log_rising(larger, smaller)) @ copies)


def _grid(counts: Floats, fineness: float) -> Floats:
    """Of log k. Beyond its ends the likelihood is level or falls, and the prior falls exponentially."""
    members, outcomes = counts.shape
    size = counts.sum() + 1
    step = min(_WIDEST_STEP, 2 * math.pi * (_SPLINE_ERROR / size) ** 0.1) / fineness
    return np.arange(math.log(TAIL / members), math.log(size * outcomes / TAIL), step)


def _gauss_rule(mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Gauss's rule for the beta distribution with these moments: standard scores and weights, by [..., node].

    They come from the eigenvectors of the Jacobi polynomials' recurrence (Golub and Welsch).
    """
    total = matched_concentration(mean * (1 - mean), variance)[..., None]
    a = mean[..., None] * total
    b = total - a
    n = np.arange(1, _MEAN_NODES)
    s = total + 2 * n
    deviation = np.sqrt(a / total * b / total / (total + 1))
    centres = (b - a) * 2 * n * (total + n - 1) / (total * s * (s - 2))
    squares = n * (a + n - 1) * (b + n - 1) * (total + n - 2) / ((s - 2) ** 2 * (s - 1) * (s - 3))
    jacobi = np.zeros((*a.shape[:-1], _MEAN_NODES, _MEAN_NODES))
    jacobi[..., n, n] = centres / deviation
    jacobi[..., n, n - 1] = np.sqrt(squares) / deviation
    scores, vectors = np.linalg.eigh(jacobi)
    return scores, vectors[..., 0, :] ** 2


class _Bands(NamedTuple):
    """The nodes of k, gathered into a few bands of neighbours."""

    weights: Floats
    """By band."""
    within: Floats
    """By [band, node], the node's share of the band."""


@dataclass(frozen=True, eq=False)
class GroupPosterior:
    counts: Floats
    """By [member, outcome]."""
    log_bayes_factor: float
    """Of this model, against one flat Dirichlet distribution whose single draw all the members share."""
    concentrations: Floats
    """The nodes of k, evenly spaced in log k."""
    weights: Floats
    """The posterior probability of each node."""
    given: Shares
    """The mean and the variance of m, by [node, outcome]."""

    @cached_property
    def spreads(self) -> Floats:
        """By node."""
        return 1 / (1 + self.concentrations)

    @property
    def spread(self) -> float:
        return float(self.weights @ self.spreads)

    @cached_property
    def mean(self) -> Floats:
        """E[m], by outcome."""
        return np.asarray(self.weights @ self.given.mean)

    @cached_property
    def member_means(self) -> Floats:
        """E[(k m_i + c_ji) / (k + n_j)], by [member, outcome]."""
        by_node = self.weights / np.add.outer(self.counts.sum(axis=1), self.concentrations)
        borrowed = (by_node * self.concentrations) @ self.given.mean
        return np.asarray(borrowed + self.counts * by_node.sum(axis=1, keepdims=True))

    @cached_property
    def _bands(self) -> _Bands:
        """A k far above all the trials together is as good as infinite, so those share a band."""
        position = np.log(1 / self.concentrations + 1 / (self.counts.sum() + 1))
        levels = [_BAND_TAIL, 0.5, 1 - _BAND_TAIL]
        highest, median, lowest = position[np.searchsorted(np.cumsum(self.weights), levels)]
        band = np.round((position.clip(lowest, highest) - median) / _BAND)
        masses = np.where(np.unique(band)[:, None] == band, self.weights, 0)
        weights = masses.sum(axis=1)
        return _Bands(weights, masses / weights[:, None])

    def _banded(self, by_node: Shares) -> Shares:
        """From moments by [row, node], the exact ones by [row, band]."""
        within = self._bands.within
        means = by_node.mean @ within.T
        apart = by_node.mean - means[:, within.argmax(axis=0)]
        return Shares(means, (by_node.variance + apart**2) @ within.T)

    def _moments_after(self, seen: Floats, trials: Floats, given: Shares) -> tuple[Shares, Floats]:
        """Of a member's probability of an outcome that it showed `seen` times in `trials`, by [row, band].

        Given k and m it is Beta(k m + seen, k (1 - m) + trials - seen). The law of total variance adds that of
        its mean, which is returned too.
        """
        total = trials[:, None] + self.concentrations
        mean = (seen[:, None] + self.concentrations * given.mean) / total
        of_mean = (self.concentrations / total) ** 2 * given.variance
        variance = of_mean + (mean * (1 - mean) - of_mean) / (total + 1)
        return self._banded(Shares(mean, variance)), of_mean @ self._bands.within.T

    def member_events(self, outcome: int, seen: Floats, trials: Floats) -> BetaMixtures:
        """The true probability of an outcome, for members with these counts. A new member has 0 of 0."""
        given = Shares(self.given.mean[:, outcome], self.given.variance[:, outcome])
        return self._events(seen, trials, given)

    def _events(self, seen: Floats, trials: Floats, given: Shares) -> BetaMixtures:
        """In each band, one beta distribution for each node of Gauss's rule for m, with the exact mean and variance in all.

        Where m's doubt is much of the whole, the nodes take only part of it, so that their betas still overlap.
        """
        whole, of_mean = self._moments_after(seen, trials, given)
        of_m = self._banded(Shares(*np.atleast_2d(*given)))
        doubt = np.sqrt(of_m.variance) / np.minimum(of_m.mean, 1 - of_m.mean)
        if (doubt @ self._bands.weights).max() < _WELL_KNOWN:
            return BetaMixtures.with_moments(self._bands.weights, *whole)
        taken = np.maximum(1 - (of_mean / whole.variance) ** 3, TIE)
        scores, shares = _gauss_rule(of_m.mean, of_m.variance * taken)
        between = of_mean * taken
        centres = whole.mean[..., None]
        means = centres + np.sqrt(between)[..., None] * scores
        means = means.clip(centres * _NEAREST_TO_END, 1 - (1 - centres) * _NEAREST_TO_END)
        rest = (whole.variance - between) / (whole.mean * (1 - whole.mean) - between)
        arrays = (self._bands.weights[:, None] * shares, means, rest[..., None] * means * (1 - means))
        return BetaMixtures.with_moments(*(each.reshape(len(seen), -1) for each in arrays))

    @cached_property
    def _by_outcome(self) -> Shares:
        return Shares(self.given.mean.T, self.given.variance.T)

    @cached_property
    def mean_events(self) -> BetaMixtures:
        """m, with a row for each outcome."""
        return BetaMixtures.with_moments(self._bands.weights, *self._banded(self._by_outcome))

    @cached_property
    def new_events(self) -> BetaMixtures:
        """The true probabilities of one more member, with a row for each outcome."""
        nothing = np.zeros(self.counts.shape[1])
        return self._events(nothing, nothing, self._by_outcome)

    def new_prior(self) -> tuple[Floats, list[Dirichlet]]:
        """The same, as the weights and the components of a short mixture. Each has its band's mean and total variance."""
        nothing = np.zeros(self.counts.shape[1])
        (means, variances), _ = self._moments_after(nothing, nothing, self._by_outcome)
        totals = matched_concentration((means * (1 - means)).sum(axis=0), variances.sum(axis=0))
        return self._bands.weights, [Dirichlet(weights) for weights in (means * totals).T]


def _log_constant(counts: Floats) -> float:
    """What the beta functions leave out of the posterior, less the log likelihood of one flat Dirichlet for all."""
    gammaln = scipy.special.gammaln
    trials = counts.sum(axis=1)
    left_out = gammaln(counts[counts > 0]).sum() - gammaln(trials[trials > 0]).sum()
    pooled = gammaln(counts.sum(axis=0) + 1).sum() - gammaln(trials.sum() + counts.shape[1])
    return float(left_out - pooled)  # both have the factor (K - 1)!


@by_value(KEPT_FACTORS)
def _factor(grid: tuple[float, ...], counts: tuple[float, ...]) -> Factor:
    """f_i, from the members' counts of outcome i."""
    log_a = np.array(grid)
    column = np.array(counts)
    return Factor(log_a, log_a - _log_beta_sum(np.exp(log_a), column), 1 + int(np.count_nonzero(column)))


def group_posterior(counts: Floats, fineness: float = 1.0) -> GroupPosterior:
    """From counts by [member, outcome]. `fineness` divides every step, so that two results show their error."""
    outcomes = counts.shape[1]
    grid = _grid(counts, fineness)
    k = np.exp(grid)

    def factor(outcome: int) -> Factor:
        return _factor(tuple(grid.tolist()), tuple(counts[:, outcome].tolist()))

    whole = convolve(factor, outcomes, _WIDEST_STEP / fineness)
    log_prior = (1 - outcomes) * grid - 2 * np.log1p(k)
    log_density = whole.log_mass + log_prior + _log_beta_sum(k, counts.sum(axis=1))
    kept = np.flatnonzero(log_density > log_density.max() - _NEGLIGIBLE_LOG)
    low = grid[max(kept[0] - 1, 0)]
    high = grid[min(kept[-1] + 1, len(grid) - 1)]
    nodes, step = np.linspace(low, high, round(_NODES * fineness), retstep=True)
    at_nodes = spline(grid, log_density)(nodes)
    weights = np.exp(at_nodes - at_nodes.max())
    log_evidence = at_nodes.max() + math.log(weights.sum() * step)
    return GroupPosterior(
        counts=counts,
        log_bayes_factor=float(log_evidence + _log_constant(counts)),
        concentrations=np.exp(nodes),
        weights=weights / weights.sum(),
        given=whole.shares(nodes),
    )

"""A tree with amounts as it would look to one who knew more, in a batch of the ways that could turn out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.sampling import error_of
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Estimate, Floats, Ints
from sodesk.core.worlds.moments import Bundle, affected, at_once, bundles_of
from sodesk.core.worlds.rules import REPLICATES, points_at, rule_in_parts
from sodesk.core.worlds.sources import Draw
from sodesk.core.worlds.unfolding import AmountUnfolding

_OUTER_POINTS = (1, 64, 256, 512)
"""In each replicate of a mean over what may be learned, by its dimensions. The last is for any more."""
MOST_RECENTRED = 2
"""Dimensions of a rule whose own error is small beside that of a mean over many."""
_LOWEST_LEVEL = -6
_ROUGH_SAVING = 16
"""A first figure gets at most one part in this many of the work."""


def sampled_estimates(values: Floats, errors: Floats) -> list[Estimate]:
    """A figure on which all the replicates agree, with nothing to allow for, counts as exact."""
    pairs = zip(values.tolist(), errors.tolist(), strict=True)
    return [Estimate(value + 0.0, error, sampled=error > 0) for value, error in pairs]


@dataclass(frozen=True, eq=False)
class Outlook:
    """Its worlds run through the points of the first replicate, then those of the second, and so on."""

    unfolding: AmountUnfolding
    moments: Floats
    """By [moment, replicate, point]."""
    weights: Floats
    """By [replicate, point]. They need not add up to 1."""

    @property
    def pooled(self) -> "Outlook":
        """With the replicates' mean as its only one. It is taken from the first, so that an exact moment stays exact."""
        first = self.moments[:, :1]
        moments = first + (self.moments - first).mean(axis=1, keepdims=True)
        return Outlook(self.unfolding, moments, np.ones(moments.shape[1:]))

    @cached_property
    def ratios(self) -> Floats:
        return self.unfolding.ratios(self.moments.reshape(len(self.moments), -1))

    @cached_property
    def probabilities(self) -> Floats:
        """By [row, world]: given what is known and the path so far."""
        plain = self.unfolding.plain_rows
        rows = np.empty((self.unfolding.structure.rows, self.weights.size))
        rows[: len(plain)] = plain[:, None]
        rows[len(plain) :] = self.ratios[self.unfolding.probability_ratios]
        return rows

    def rewards(self, criterion: str | None = None) -> Floats:
        """The mean rewards by [edge, world], or else one criterion's own payoffs, with no weight and no start."""
        return np.asarray(self.unfolding.coefficients[criterion] @ self.ratios)

    @cached_property
    def _rewards(self) -> Floats:
        return self.rewards()

    def worths(self, policy: Ints | None = None) -> Floats:
        """The root's options by [option, world], and its own value in a last row. With no policy, the best is taken."""
        structure = self.unfolding.structure
        values = structure.fold_back(self.probabilities, self._rewards, policy)
        return np.vstack([structure.root_worths(values, self._rewards), values[structure.root]])

    @cached_property
    def best_worths(self) -> Floats:
        return self.worths()

    def sums(self, figures: Floats) -> Floats:
        """The weighted sums by [replicate, figure], of figures by [figure, world]."""
        return np.asarray(np.einsum("frp,rp->rf", figures.reshape(-1, *self.weights.shape), self.weights))

    def mean(self, figures: Floats) -> list[Estimate]:
        """Of each of some figures, which are by [figure, world]."""
        means = self.sums(figures) / self.weights.sum(axis=1, keepdims=True)
        errors = error_of(means - means[0])
        return sampled_estimates(means[0] + (means - means[0]).mean(axis=0), errors)


class Knowledge(Protocol):
    """Something that could be learned before the root. Each level of effort takes about four times the work."""

    @property
    def dimensions(self) -> int:
        """Of what is sampled."""

    def work(self, level: int) -> float:
        """In steps of the fold."""

    def outlooks(self, level: int) -> Iterator[Outlook]:
        """Which together cover how it could turn out."""


def levels_for(work: Callable[[int], float], rough: bool, most: float = limits.FOLD_WORK) -> Iterator[int]:
    """The levels of effort to try in turn: the first is quick, and the last is the highest that can be afforded."""
    level = 0
    while level > _LOWEST_LEVEL and work(level) > limits.FOLD_WORK / _ROUGH_SAVING:
        level -= 1
    yield level
    while not rough and work(level) < work(level + 2) and work(level + 1) <= most:
        level += 1
        yield level


def outer_points(dimensions: int, level: int, is_nested: bool) -> int:
    """Where each point needs a mean of its own, the two share a level's effort."""
    first = _OUTER_POINTS[min(dimensions, len(_OUTER_POINTS) - 1)]
    return points_at(first, level if is_nested else 2 * level) if dimensions else 1


def changed(today: Outlook, weights: Floats, means: Iterable[tuple[Iterable[int], Floats]]) -> Outlook:
    """Today's outlook with other means for some moments, each by [moment, replicate, point]."""
    moments = np.empty((len(today.moments), *weights.shape))
    moments[:] = today.moments
    for numbers, values in means:
        moments[list(numbers)] = values
    return Outlook(today.unfolding, moments, weights)


def joined_outlooks(parts: Sequence[Outlook]) -> Outlook:
    moments = np.concatenate([part.moments for part in parts], axis=2)
    return Outlook(parts[0].unfolding, moments, np.hstack([part.weights for part in parts]))


def recentred(today: Outlook, numbers: Sequence[int], means: Floats, weights: Floats) -> Floats:
    """Some moments' means given each point of a rule, by [moment, replicate, point], made to average to today's.

    All the points share one inner rule, and so most of its error, which this takes away. A likelihood is scaled, so
    that it stays above 0, and any other moment is shifted.
    """
    average = (means * weights).sum(axis=2, keepdims=True) / weights.sum(axis=1, keepdims=True)
    wanted = today.moments[numbers]
    is_likelihood = today.unfolding.is_likelihood[numbers, None, None]
    scales = np.divide(wanted, average, out=np.ones_like(wanted), where=is_likelihood & (average > 0))
    return np.asarray(means * scales + np.where(is_likelihood, 0, wanted - average))


class Revelation:
    """The `Knowledge` of some sources' true values."""

    def __init__(self, today: Outlook, names: Iterable[str]) -> None:
        self._today = today
        unfolding = today.unfolding
        self._sources = unfolding.tree.sources
        known = set(names)
        telling = self._sources.tied_to(set(unfolding.used) - known).union(unfolding.used)
        self.names = self._sources.in_order(known & telling)
        self.dimensions = self._sources.dimensions(self.names)
        self._bundles: list[Bundle] = bundles_of(
            self._sources, affected(self._sources, unfolding.products, self.names), known
        )
        self._is_nested = any(not known.issuperset(bundle.names) for bundle in self._bundles)

    def _cost(self, level: int) -> int:
        return self._today.unfolding.cost + sum(each.cost_given(self.names, level) for each in self._bundles)

    def work(self, level: int) -> float:
        return REPLICATES * outer_points(self.dimensions, level, self._is_nested) * self._cost(level)

    def given(self, known: Draw, weights: Floats, level: int) -> Outlook:
        means = ((bundle.products, bundle.given(known, level)) for bundle in self._bundles)
        return changed(self._today, weights, means)

    def draws(self, points: int, level: int) -> Iterator[tuple[Draw, Outlook]]:
        """So many points in each replicate, some at a time."""
        for rule in rule_in_parts(self.dimensions, points, at_once(self._cost(level))):
            known = self._sources.draw(self.names, rule.scores)
            yield known, self.given(known, rule.weights, level)

    def outlooks(self, level: int) -> Iterator[Outlook]:
        points = outer_points(self.dimensions, level, self._is_nested)
        outlooks = (outlook for _, outlook in self.draws(points, level))
        noisy = [number for each in self._bundles if each.is_noisy(self.names) for number in each.products]
        if not noisy or self.dimensions > MOST_RECENTRED:
            return outlooks
        whole = joined_outlooks(list(outlooks))
        whole.moments[noisy] = recentred(self._today, noisy, whole.moments[noisy], whole.weights)
        return iter([whole])

    def points_within(self, work: float, most: int) -> int:
        """The points in each replicate, a power of two up to `most`, that take no more work than this at level 0."""
        return min(most, points_at(1, int(np.log2(work / (REPLICATES * self._cost(0))))))

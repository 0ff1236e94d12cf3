"""Moments: the means, over the worlds, of products of expressions whose sources hang together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.expressions import Expression, evaluate, sources_of, steps_of
from sodesk.core.worlds.rules import FEW_DIMENSIONS, REPLICATES, Rule, points_at, rule_in_parts, whole_rule
from sodesk.core.worlds.sources import Draw, Sources

Product = frozenset[tuple[Expression, int]]
"""Factors, each with its power."""

STEP_COST = 4
_DIMENSION_COST = 12
"""The time to evaluate one expression, and to draw one dimension, in one world, in steps of the fold."""
_WORK_AT_ONCE = 4_000_000
_MOST_AT_ONCE = 40_000_000
_ENOUGH_POINTS = 128
"""Worlds times their cost: what suits the processor's cache, and what bounds the memory. The first is passed to have
enough points that NumPy's overhead does not outweigh its work."""
_INNER_POINTS = (1, 32, 128, 256, 256, 128)
"""In each replicate of a mean over what is still unknown, by its dimensions. The last is for any more."""
_INNER_SEED = 1


def at_once(cost: float) -> float:
    """How many points of each replicate to take at a time, if each has this cost."""
    work = REPLICATES * cost
    return max(_WORK_AT_ONCE / work, min(_ENOUGH_POINTS, _MOST_AT_ONCE / work))


def sources_in(product: Product) -> frozenset[str]:
    return sources_of(factor for factor, _ in product)


def counts_in(product: Product, sources: Sources) -> tuple[str, Floats] | None:
    """If it is prod p^c, for the true probabilities p of one belief: the belief, and c by outcome."""
    names = sources_in(product)
    if len(names) > 1 or any(factor.outcome is None for factor, _ in product):
        return None
    (name,) = names
    counts = np.zeros(sources.beliefs[name].size)
    for factor, power in product:
        counts[factor.outcome] += power
    return name, counts


def exact_mean(product: Product, sources: Sources) -> float | None:
    """Of a belief's probabilities alone, or of one expression that is multilinear in independent sources."""
    if found := counts_in(product, sources):
        name, counts = found
        return float(np.exp(sources.beliefs[name].log_marginal_likelihood(counts)))
    (expression, power), *others = product
    if others or power > 1 or not expression.is_multilinear:
        return None

    def mean(factor: Expression) -> float:
        if factor.outcome is None:
            return sources.amounts[factor.source].mean
        return float(sources.beliefs[factor.source].mean[factor.outcome])

    if any(
        len({sources.correlated[each.source] for each in factors}) < len(factors)
        for factors in expression.terms
    ):
        return None
    return sum(coefficient * prod(map(mean, factors)) for factors, coefficient in expression.terms.items())


@dataclass(frozen=True, eq=False)
class Bundle:
    """Some products that are evaluated in the same worlds."""

    sources: Sources
    products: Mapping[int, Product]
    """By the number of the moment."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.sources.in_order(frozenset().union(*map(sources_in, self.products.values())))

    @cached_property
    def dimensions(self) -> int:
        return self.sources.dimensions(self.names)

    @cached_property
    def steps(self) -> list[Expression]:
        return steps_of(factor for product in self.products.values() for factor, _ in product)

    @cached_property
    def cost(self) -> int:
        """Of one world, in steps of the fold."""
        factors = sum(map(len, self.products.values()))
        return STEP_COST * (len(self.steps) + factors) + _DIMENSION_COST * self.dimensions

    def worlds(self, points: int) -> Iterator[tuple[Rule, Draw]]:
        """So many in each replicate, some at a time."""
        for rule in rule_in_parts(self.dimensions, points, at_once(self.cost)):
            yield rule, self.sources.draw(self.names, rule.scores)

    @np.errstate(all="ignore")
    def values(self, draw: Draw) -> list[Floats]:
        """Of each product. One that is not finite counts as 0: `checks` has made sure that this is very rare."""
        steps = evaluate(self.steps, draw.values)
        found = []
        for product in self.products.values():
            first, *others = (steps[each] if power == 1 else steps[each] ** power for each, power in product)
            value = prod(others, start=first)
            is_finite = np.abs(value) <= limits.MAGNITUDE
            found.append(value if is_finite.all() else np.where(is_finite, value, 0))
        return found

    def means(self, points: int) -> Floats:
        """By [moment, replicate], from so many points in each."""
        sums = np.zeros((len(self.products), REPLICATES))
        total = np.zeros(REPLICATES)
        for rule, draw in self.worlds(points):
            sums += [np.einsum("rp,rp->r", value, rule.weights) for value in self.values(draw)]
            total += rule.weights.sum(axis=1)
        return sums / total

    def is_noisy(self, known: Iterable[str]) -> bool:
        """Whether `given` averages over too many dimensions for a lattice."""
        return self.sources.dimensions(self._inner(known, 0)[0]) > FEW_DIMENSIONS

    def _inner(self, known: Iterable[str], level: int) -> tuple[list[str], int]:
        """The sources that are left to average over, and the points for that."""
        settled = set(known)
        unknown = [name for name in self.names if name not in settled]
        dimensions = min(self.sources.dimensions(unknown), len(_INNER_POINTS) - 1)
        return unknown, points_at(_INNER_POINTS[dimensions], level) if unknown else 1

    def cost_given(self, known: Iterable[str], level: int) -> int:
        """Of `given`, for one of the known worlds."""
        return self.cost * self._inner(known, level)[1]

    def given(self, known: Draw, level: int) -> Floats:
        """The means given some sources, by [moment, replicate, point]. Their worlds are by [replicate, point]."""
        checkpoint()
        unknown, points = self._inner(known.scores, level)
        if not unknown:
            return np.array(self.values(known))
        rule = whole_rule(self.sources.dimensions(unknown), points, _INNER_SEED)
        draw = self.sources.draw(unknown, rule.scores[:, :, None], known.with_last_axis())
        weights = (rule.weights / rule.weights.sum(axis=1, keepdims=True))[..., None]
        shape = (REPLICATES, next(iter(known.scores.values())).shape[-1])
        means = ((value @ weights)[..., 0] for value in self.values(draw))
        return np.array([np.broadcast_to(mean, shape) for mean in means])


def bundles_of(
    sources: Sources, products: Mapping[int, Product], known: Collection[str] = ()
) -> list[Bundle]:
    """One for each small set of sources. Products of many share one, and so their draws; so do those of the `known`."""
    groups: dict[frozenset[str] | None, dict[int, Product]] = defaultdict(dict)
    for number, product in products.items():
        names = sources_in(product)
        if names.issubset(known):
            names = frozenset()
        groups[names if sources.dimensions(names) <= FEW_DIMENSIONS else None][number] = product
    return [Bundle(sources, group) for group in groups.values()]


def affected(sources: Sources, products: Sequence[Product], names: Iterable[str]) -> dict[int, Product]:
    """By number, the products whose means would change if these sources were known."""
    told = frozenset().union(*(sources.correlated[name] for name in names))
    return {number: each for number, each in enumerate(products) if not told.isdisjoint(sources_in(each))}

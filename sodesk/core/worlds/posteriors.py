"""Moments given the data of a study.

A moment m is tabulated once, as E[m | t] at quadrature nodes t over the sources that the study's members depend on.
Given the study's data, its mean is then sum_t w_t P(data | t) E[m | t] / sum_t w_t P(data | t). The log likelihood is
a product of the data's statistics with the nodes' natural parameters, so every size of study takes two matrix products.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TINY, Floats
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.checks import clipped
from sodesk.core.worlds.expressions import evaluate, steps_of
from sodesk.core.worlds.moments import Bundle, Product, at_once, bundles_of
from sodesk.core.worlds.outlook import MOST_RECENTRED, Outlook, recentred
from sodesk.core.worlds.rules import points_at, whole_rule
from sodesk.core.worlds.sources import Draw, Sources

_NODES = (128, 256, 512)
"""In each replicate, by the dimensions that they cover. The last is for any more."""
_NODE_SEED = 2
_NEGLIGIBLE_LOG = -200.0
"""Relative log weights are held above this, since arithmetic on nearly vanished numbers is slow."""


def truth_of(sources: Sources, member: str, draw: Draw) -> Floats:
    """What trials of the member tell of: probabilities by [outcome, ...], or an amount in units of its noise."""
    if member in sources.beliefs:
        return draw.values[member]
    if member in sources.variables:
        variable = sources.variables[member]
        success = clipped(evaluate(steps_of([variable]), draw.values)[variable])
        return np.array([success, 1 - success])
    return (draw.values[member] - sources.amounts[member].median)[None] / sources.noises[member]


class _Table(NamedTuple):
    """Some moments at the nodes."""

    natural: Floats
    """By [replicate, statistic, node]: log p for a count, and x for the sum of measurements of x."""
    log_weights: Floats
    per_trial: Floats
    """The log likelihood that each trial adds whatever it shows: -x^2 / 2 for each amount. Both by [replicate, node]."""
    means: Floats
    """By [replicate, node, moment], with a last column of 1."""


class Posterior(NamedTuple):
    weights: Floats
    """By [replicate, point, node], in proportion to its probability."""
    sums: Floats
    """By [moment, replicate, point], weighted so. The last is the sum of the weights."""

    @property
    def means(self) -> Floats:
        return np.asarray(self.sums[:-1] / self.sums[-1])

    @property
    def crowding(self) -> Floats:
        """By [replicate, point], the sum of the nodes' squared probabilities: 1 over the number that it rests on."""
        return np.asarray(np.einsum("rpn,rpn->rp", self.weights, self.weights) / self.sums[-1] ** 2)


class Group:
    """The moments that the same members of a study tell of."""

    def __init__(self, today: Outlook, members: tuple[str, ...], products: Mapping[int, Product]) -> None:
        self._today = today
        self._sources = sources = today.unfolding.tree.sources
        self.members = members
        self._names = sources.behind(members)
        self.dimensions = sources.dimensions(self._names)
        self._bundles: list[Bundle] = bundles_of(sources, products, self._names)
        self.numbers = [number for bundle in self._bundles for number in bundle.products]
        self._tables: dict[int, _Table] = {}

    def nodes(self, level: int) -> int:
        return points_at(_NODES[min(self.dimensions, len(_NODES)) - 1], level)

    def table_cost(self, level: int) -> int:
        """In each replicate."""
        return self.nodes(level) * sum(
            each.cost_given(self._names, self._inner(level)) for each in self._bundles
        )

    def _inner(self, level: int) -> int:
        """The level of each node's own mean. It rises slowly where the nodes are doubled for their own sake."""
        return level if self.dimensions == 1 else level // 2

    def _table(self, level: int) -> _Table:
        rule = whole_rule(self.dimensions, self.nodes(level), _NODE_SEED)
        step = max(int(at_once(self.table_cost(level) / self.nodes(level))), 1)
        starts = range(0, self.nodes(level), step)
        draws = [self._sources.draw(self._names, rule.scores[..., start : start + step]) for start in starts]
        means = []
        for bundle in self._bundles:
            own: Floats = np.concatenate([bundle.given(draw, self._inner(level)) for draw in draws], axis=2)
            if bundle.is_noisy(self._names) and self.dimensions <= MOST_RECENTRED:
                own = recentred(self._today, list(bundle.products), own, rule.weights)
            means.append(own)
        means.append(np.ones((1, *rule.weights.shape)))
        draw = self._sources.draw(self._names, rule.scores)
        truths = [truth_of(self._sources, member, draw) for member in self.members]
        natural = np.concatenate([each if len(each) == 1 else np.log(each.clip(TINY)) for each in truths])
        per_trial = sum(
            (-(each[0] ** 2) / 2 for each in truths if len(each) == 1), np.zeros_like(rule.weights)
        )
        return _Table(
            natural=np.ascontiguousarray(natural.transpose(1, 0, 2)),
            log_weights=np.log(rule.weights.clip(TINY)),
            per_trial=per_trial,
            means=np.ascontiguousarray(np.concatenate(means).transpose(1, 2, 0)),
        )

    def posterior(self, data: Mapping[str, Floats], trials: int, level: int) -> Posterior:
        checkpoint()
        if level not in self._tables:
            self._tables[level] = self._table(level)
        table = self._tables[level]
        statistics = np.concatenate([data[member] for member in self.members]).transpose(1, 2, 0)
        weights = np.ascontiguousarray(statistics) @ table.natural
        weights += (table.log_weights + trials * table.per_trial)[:, None]
        weights -= weights.max(axis=2, keepdims=True)
        np.exp(np.maximum(weights, _NEGLIGIBLE_LOG, out=weights), out=weights)
        return Posterior(weights, (weights @ table.means).transpose(2, 0, 1))

"""Moments given the data of a study.

A moment m is tabulated once, as E[m | t] at quadrature nodes t over the sources that the study's members depend on.
Given the study's data, its mean is then sum_t w_t P(data | t) E[m | t] / sum_t w_t P(data | t). The log likelihood is
a product of the data's statistics with the nodes' natural parameters, so every size of study takes two matrix products.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TINY, Floats
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.checks import clipped
from sodesk.core.worlds.expressions import evaluate, steps_of
from sodesk.core.worlds.moments import Bundle, Product, at_once, bundles_of
from sodesk.core.worlds.outlook import MOST_RECENTRED, Outlook, recentred
from sodesk.core.worlds.rules import REPLICATES, points_at, whole_rule
from sodesk.core.worlds.sources import Draw, Sources

_NODES = (128, 256, 512)
"""In each replicate, by the dimensions that they cover. The last is for any more."""
_NODE_SEED = 2
_NEGLIGIBLE_LOG = -200.0
"""Relative log weights are held above this, since arithmetic on nearly vanished numbers is slow."""
_CACHED = 2**17
"""Points times nodes that are weighed at once, which suits the processor's cache."""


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

    def means(self, data: Mapping[str, Floats], trials: int, level: int) -> Floats:
        """Given each member's statistics, which are by [statistic, replicate, point]. By [moment, replicate, point]."""
        table = self._table_at(level)
        parts = [weights @ table.means[own] for own, weights in self._weights(data, trials, table)]
        columns = table.means.shape[2]
        sums = np.concatenate([part.reshape(-1, columns) for part in parts]).T.reshape(
            columns, REPLICATES, -1
        )
        return np.asarray(sums[:-1] / sums[-1])

    def crowding(self, data: Mapping[str, Floats], trials: int, level: int) -> Floats:
        """By [replicate, point], the sum of the nodes' squared probabilities: 1 over the number that it rests on."""
        parts = [
            np.vecdot(weights, weights) / weights.sum(axis=2) ** 2
            for _, weights in self._weights(data, trials, self._table_at(level))
        ]
        return np.concatenate(parts, axis=None).reshape(REPLICATES, -1)

    def _table_at(self, level: int) -> _Table:
        if level not in self._tables:
            self._tables[level] = self._table(level)
        return self._tables[level]

    def _weights(
        self, data: Mapping[str, Floats], trials: int, table: _Table
    ) -> Iterator[tuple[slice, Floats]]:
        """By [replicate, point, node], in proportion to its probability, with the replicates that they are of.

        They come in order, some whole replicates or some points of one at a time.
        """
        checkpoint()
        told = np.concatenate([data[member] for member in self.members]).transpose(1, 2, 0)
        _, points, count = told.shape
        # A last statistic of 1 brings in the terms that the data do not change.
        statistics = np.ones((REPLICATES, points, count + 1))
        statistics[..., :-1] = told
        natural = np.hstack([table.natural, (table.log_weights + trials * table.per_trial)[:, None]])
        step = max(_CACHED // natural.shape[2], 1)
        replicates = max(step // points, 1)
        for first, start in product(range(0, REPLICATES, replicates), range(0, points, step)):
            own = slice(first, first + replicates)
            weights = statistics[own, start : start + step] @ natural[own]
            weights -= weights.max(axis=2, keepdims=True)
            yield own, np.exp(weights.clip(_NEGLIGIBLE_LOG, 0, out=weights), out=weights)

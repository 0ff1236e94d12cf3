"""Aim the sampling of true probabilities at the tails that carry a tree's mean.

Given the true probabilities p, a path that draws outcomes with counts c has a probability proportional to p^c. If the
path is rare and its payoff vast, as when ten safeguards all fail, its whole contribution comes from worlds that a plain
sample never meets. Those worlds are exactly the posterior after c. So worlds are drawn from a mixture of today's beliefs
and a few such posteriors, and each is weighted by

    1 / sum_j share_j p^c_j / P(c_j),

which keeps every path's term bounded. This is defensive mixture sampling (Hesterberg, Technometrics 37, 1995).
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import cached_property
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.numbers import TINY, Floats, Ints, distinct_rows

_WELL_MET = np.log(20)
"""A posterior needs no aim of its own if its density is at most this log factor above the sampler's."""
_PLAIN_SHARE = 0.5
"""Of the worlds, drawn from today's beliefs. No weight is then above 2."""
_MOST_PATHS = 300
"""That are considered. Each is compared with every other."""
_MOST_AIMS = 16
"""Each further one thins the sample that the others get."""
_EXACT_AIMS = 6
"""So many paths get an aim of their own even if another's meets them, since only its own bounds a path's term."""


def _likeliest_ways(graph: Graph, log_shares: Floats) -> tuple[Floats, Ints]:
    """By state, the log probability of the likeliest path to it, and that path's last edge (Viterbi's algorithm)."""
    log_reach = np.full(len(graph.kind), -np.inf)
    log_reach[graph.root] = 0
    for _, _, edges in reversed(graph.blocks):
        np.maximum.at(log_reach, graph.child[edges], log_reach[graph.parent[edges]] + log_shares[edges])
    arriving = np.flatnonzero(log_reach[graph.parent] + log_shares == log_reach[graph.child])
    last_edge = np.full(len(graph.kind), -1)
    last_edge[graph.child[arriving]] = arriving
    return log_reach, last_edge


def weighty_paths(graph: Graph, probabilities: Floats, deviation: Floats, least: float) -> dict[str, Floats]:
    """The counts on the rare paths that move the mean by `least` or more: by belief, [path, outcome], weightiest first.

    `deviation` is by edge: how far taking it moves the value. Every choice is followed, since any may come to be best.
    """
    is_chance = graph.leaves(Kind.AVERAGE)
    with np.errstate(divide="ignore"):
        log_shares = np.where(is_chance, np.log(probabilities[graph.row]), 0.0)
        log_deviation = np.log(deviation)
    log_reach, last_edge = _likeliest_ways(graph, log_shares)
    log_probability = log_reach[graph.parent] + log_shares
    log_contribution = log_probability + log_deviation
    edges: Ints = np.flatnonzero((log_probability < -_WELL_MET) & (log_contribution > np.log(least)))
    # Of paths that contribute alike, the one with the vaster payoff lies deeper in the tail.
    rank = log_contribution[edges] + log_deviation[edges] / 4
    edges = edges[np.argsort(-rank, kind="stable")[:_MOST_PATHS]]
    return _counts_along(graph, edges, last_edge)


def _counts_along(graph: Graph, edges: Ints, last_edge: Ints) -> dict[str, Floats]:
    """By belief, the draws by [path, outcome] on the path that ends with each edge, traced back through `last_edge`."""
    counts: dict[str, Floats] = {
        name: np.zeros((len(edges), draws.seen.shape[1])) for name, draws in graph.draws.items()
    }
    paths = np.arange(len(edges))
    steps = []
    while len(edges):
        steps.append(np.array([paths, graph.row[edges]]))
        edges = last_edge[graph.parent[edges]]
        paths = paths[edges >= 0]
        edges = edges[edges >= 0]
    if steps:
        paths, rows = np.hstack(steps)
        for name, draws in graph.draws.items():
            own = (rows >= draws.rows.start) & (rows < draws.rows.stop)
            np.add.at(counts[name], (paths[own], (rows[own] - draws.start) % draws.seen.shape[1]), 1)
    return counts


@dataclass(frozen=True, eq=False)
class Aims:
    """A mixture to draw worlds from. Its first component is today's beliefs, whose counts are all 0."""

    beliefs: Mapping[str, Belief]
    counts: Mapping[str, Floats]
    """By belief, [component, outcome]."""

    @classmethod
    def at(cls, beliefs: Mapping[str, Belief], paths: Mapping[str, Floats]) -> "Aims | None":
        """At the weightiest of the `weighty_paths` that a plain sample would miss, and at enough others to meet them all.

        None if a plain sample misses none.
        """
        table = np.hstack([paths[name] for name in beliefs])
        if not len(table):
            return None
        distinct = np.sort(distinct_rows(table)[0])
        candidates = cls(beliefs, {name: np.insert(paths[name][distinct], 0, 0, axis=0) for name in beliefs})
        centres = {name: each.predictive(candidates.counts[name]).T for name, each in beliefs.items()}
        log_ratios = candidates.log_ratios(centres)  # by [component, the component at whose mean it is taken]
        chosen = [0]
        log_met = log_ratios[0]
        for path in np.flatnonzero(np.diag(log_ratios) > _WELL_MET).tolist():
            is_met = log_ratios[path, path] - log_met[path] <= _WELL_MET
            if len(chosen) <= (_EXACT_AIMS if is_met else _MOST_AIMS):
                chosen.append(path)
                log_met = np.logaddexp(log_met, log_ratios[path])
        if len(chosen) == 1:
            return None
        return cls(beliefs, {name: counts[chosen] for name, counts in candidates.counts.items()})

    @cached_property
    def _log_evidence(self) -> Floats:
        """By component, log P(c): today's probability of one sequence with its counts."""
        return np.asarray(
            sum(each.log_marginal_likelihood(self.counts[name]) for name, each in self.beliefs.items())
        )

    @cached_property
    def shares(self) -> Floats:
        """By component, its share of the worlds."""
        aimed = len(self._log_evidence) - 1
        return np.append(_PLAIN_SHARE, np.full(aimed, (1 - _PLAIN_SHARE) / aimed))

    @cached_property
    def components(self) -> list[dict[str, Belief]]:
        """Each as its posteriors, by belief."""
        return [
            {name: each.updated(self.counts[name][component]) for name, each in self.beliefs.items()}
            for component in range(len(self.shares))
        ]

    def log_ratios(self, worlds: Mapping[str, Floats]) -> Floats:
        """Each component's log density over that of today's beliefs, by [component, world]: Bayes' rule."""
        log_likelihoods = sum(self.counts[name] @ np.log(worlds[name].clip(TINY)) for name in self.beliefs)
        return np.asarray(log_likelihoods - self._log_evidence[:, None])

    def weights(self, worlds: Mapping[str, Floats]) -> Floats:
        """By world, today's density over the mixture's."""
        log_ratios = self.log_ratios(worlds)
        top = log_ratios.max(axis=0)
        return np.asarray(np.exp(-top) / (self.shares @ np.exp(log_ratios - top)))

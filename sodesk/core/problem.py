"""A graph with today's beliefs: its values, its best policy, and its values in other worlds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sodesk.core.belief import Belief
from sodesk.core.graph import Graph, Kind
from sodesk.core.numbers import Flags, Floats, Ints, tied
from sodesk.core.sampling import Worlds

Learn = Callable[[Belief, Floats, Floats], Floats]
"""(belief, counts of earlier draws, what is learned) -> odds by [earlier draws, outcome, world]."""


def knowing_odds(belief: Belief, seen: Floats, probabilities: Floats) -> Floats:
    return probabilities[None]


def after_sample(belief: Belief, seen: Floats, counts: Floats) -> Floats:
    return belief.chance_of_next(seen[:, None] + counts.T).transpose(0, 2, 1)


def foreseeing_first(belief: Belief, seen: Floats, first: Floats) -> Floats:
    return np.where((seen.sum(axis=1) > 0)[:, None, None], belief.chance_of_next(seen)[..., None], first)


@dataclass(frozen=True, eq=False)
class Problem:
    graph: Graph
    fixed: Floats
    beliefs: Mapping[str, Belief]
    kept: tuple[Floats, Ints] | None = None
    """The odds and the policy, where this is a part of a larger problem that has settled them."""
    rough: bool = False
    """Sampled figures are to come quickly, with larger errors."""

    @cached_property
    def odds(self) -> Floats:
        """Today's, with each path's earlier draws learned from."""
        if self.kept:
            return self.kept[0]
        learned = (
            self.beliefs[name].chance_of_next(draws.seen).ravel() for name, draws in self.graph.draws.items()
        )
        return np.concatenate([self.fixed, *learned])

    @cached_property
    def values(self) -> Floats:
        """By state, the value still to come."""
        return self.graph.fold(self.odds[:, None], self.kept and self.kept[1])[:, 0]

    @cached_property
    def worth(self) -> Floats:
        """By edge, the value still to come on taking it."""
        worth: Floats = self.graph.reward + self.values[self.graph.child]
        if ((worth != 0) & (np.abs(worth) < 1e-10 * np.abs(self.graph.reward).max())).any():
            worth[np.abs(worth) < self._noise] = 0
        return worth

    @cached_property
    def _noise(self) -> Floats:
        """By edge, what rounding may leave of a sum that should be 0, such as a fair bet's."""
        sizes = replace(self.graph, reward=np.abs(self.graph.reward))
        return np.asarray(1e-14 * (sizes.reward + sizes.fold(self.odds[:, None])[sizes.child, 0]))

    @property
    def options(self) -> Floats:
        return self.worth[self.graph.edges(self.graph.root)]

    @property
    def value(self) -> float:
        root = self.graph.root
        if self.graph.kind[root] == Kind.DECIDE:
            return float(self.options.max())
        return float(self.values[root])

    @cached_property
    def merit(self) -> Floats:
        """By edge, its worth as the decider sees it: averaged over the decisions that look alike."""
        graph, merit = self.graph, self.worth.copy()
        if graph.fog:
            weights = graph.weights(self.odds[:, None])
            for _, states, edges in (block for block in graph.blocks if block[0] == Kind.DECIDE):
                aligned = graph.fog.aligned[edges].reshape(states.stop - states.start, -1)
                pooled, sizes = (
                    graph.pooled(states, each[aligned, None], weights)[..., 0]
                    for each in (self.worth, np.abs(self.worth))
                )
                merit[aligned] = np.where(np.abs(pooled) < 1e-14 * sizes, 0, pooled)
        return merit

    @cached_property
    def best(self) -> Flags:
        """By edge: it is a decision's best, or ties with it."""
        graph = self.graph
        top = np.maximum.reduceat(self.merit, graph.first[1:-1])[graph.parent - 1]
        return np.asarray((graph.kind[graph.parent] == Kind.DECIDE) & tied(self.merit, top))

    @cached_property
    def policy(self) -> Ints:
        """By state, the first of its best edges."""
        if self.kept:
            return self.kept[1]
        count = len(self.best)
        order = self.graph.fog.aligned if self.graph.fog else np.arange(count)
        firsts = np.minimum.reduceat(
            np.where(self.best[order], np.arange(count), count - 1), self.graph.first[1:-1]
        )
        return np.append(0, order[firsts])

    @property
    def leader(self) -> int:
        """The root's option that today's policy takes."""
        return int(self.policy[-1] - self.graph.first[-2])

    def shares(self, policy: Ints) -> Floats:
        """By edge, the chance that it is taken from its state."""
        graph = self.graph
        shares = self.odds[graph.row] * (graph.kind[graph.parent] != Kind.DECIDE)
        shares[policy[graph.kind == Kind.DECIDE]] = 1
        return np.asarray(shares)

    def onward(self, children: Ints, rewards: Floats, seen: Mapping[str, Floats]) -> "Problem":
        """What remains in some states, under today's policy, for one who has seen these counts on the way."""
        graph = self.graph.rooted(children, rewards)
        beliefs = {
            name: belief.updated(seen[name]) if name in seen else belief
            for name, belief in self.beliefs.items()
        }
        return Problem(
            graph, self.fixed, beliefs, (self.odds, np.append(self.policy[: graph.root], graph.first[-2]))
        )

    def uncertain(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of the beliefs that are drawn here and have something left to learn."""
        wanted = set(names)
        drawn = self.graph.draws.items()
        return tuple(
            name
            for name, draws in drawn
            if name in wanted and draws.seen.size and not self.beliefs[name].is_known
        )

    def options_in(self, worlds: Worlds, learn: Learn, *, choose_again: bool) -> Floats:
        """The root's options in each world, followed by the root's own value."""
        graph, results = self.graph, []
        size = next(iter(worlds.values())).shape[1]
        batch = max(16, min(8192, 2_000_000 // (len(graph.child) + graph.rows)))
        for start in range(0, size, batch):
            odds = np.repeat(self.odds[:, None], min(batch, size - start), axis=1)
            for name, learned in worlds.items():
                draws = graph.draws[name]
                rows = odds[draws.rows].reshape(*draws.seen.shape, odds.shape[1])
                rows[:] = learn(self.beliefs[name], draws.seen, learned[:, start : start + batch])
            values = graph.fold(odds, None if choose_again else self.policy)
            results.append(np.vstack([graph.options(values), values[-1]]))
        result = np.hstack(results)
        result[:-1][np.abs(result[:-1]) < self._noise[graph.edges(graph.root), None]] = 0
        return result

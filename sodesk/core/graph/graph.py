"""The one fold: a layered graph of states, valued backwards for a whole batch of probabilities.

The graph holds no probabilities. Each edge out of a chance state names a row of an `odds` array,
whose columns are the batch. Values are always to be maximised: a minimiser's are negated.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from sodesk.core.collector import building
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint


class Kind(IntEnum):
    END = 0
    DECIDE = 1
    AVERAGE = 2
    WORST = 3
    """Chance that is assumed to do its worst, as under maximin."""
    BEST = 4


@dataclass(frozen=True, eq=False)
class Draws:
    """The rows of the odds that come from one belief: one for each row of `seen`, for each outcome."""

    start: int
    seen: Floats
    """Each row is the counts of the earlier draws on some path."""

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + self.seen.size)


@dataclass(frozen=True, eq=False)
class InformationSets:
    """What a decider cannot tell apart, once a hidden node has been passed."""

    inside: Flags
    """By state: a hidden node lies behind it, and a decision here or ahead."""
    group: Ints
    """By state. Decisions of one group lie side by side in the graph, and take one choice."""
    aligned: Ints
    """The edges, with those of each decision in an order that its whole group shares."""


@dataclass(frozen=True, eq=False)
class Graph:
    """State 0 is the end of every path and the last state is the root. Edges lead to earlier layers."""

    kind: Ints
    layer: Ints
    source: Ints
    """The node that each state came from."""
    first: Ints
    """State s has the edges from first[s] up to first[s + 1]."""
    child: Ints
    reward: Floats
    row: Ints
    draws: Mapping[str, Draws]
    rows: int
    """The height of the odds. Those before the draws' rows are fixed probabilities."""
    information_sets: InformationSets | None = None
    reward_error: Floats | float = 0.0
    """By edge, a bound on the rounding in its reward, beyond what any input of its size has."""

    @property
    def root(self) -> int:
        return len(self.kind) - 1

    def edges(self, state: int) -> slice:
        return slice(self.first[state], self.first[state + 1])

    @cached_property
    def parent(self) -> Ints:
        return np.repeat(np.arange(len(self.kind)), np.diff(self.first))

    @cached_property
    @building()
    def blocks(self) -> list[tuple[int, slice, slice]]:
        """Runs of states alike in layer, kind and number of edges: their kind, states and edges."""
        differs = (np.diff(self.layer) != 0) | (np.diff(self.kind) != 0) | (np.diff(self.first, 2) != 0)
        cuts = np.append(np.flatnonzero(differs) + 1, len(self.kind))
        spans = zip(
            self.kind[cuts[:-1]].tolist(),
            pairwise(cuts.tolist()),
            pairwise(self.first[cuts].tolist()),
            strict=True,
        )
        return [(kind, slice(*states), slice(*edges)) for kind, states, edges in spans]

    def fold(self, odds: Floats, policy: Ints | None = None, reward: Floats | None = None) -> Floats:
        """The value still to come from each state, for each column of the odds, and of `reward` if that is given.

        Decisions take the edges that `policy` gives for their states, or else the best ones.
        """
        checkpoint()
        values = np.empty((len(self.kind), odds.shape[1]))
        values[0] = 0
        reward = self.reward[:, None] if reward is None else reward
        weights = self.weights(odds) if self.information_sets and policy is None else None
        for kind, states, edges in self.blocks:
            if kind == Kind.DECIDE and self.information_sets and weights is not None:
                aligned = self.information_sets.aligned[edges]
                worth = (values[self.child[aligned]] + reward[aligned]).reshape(
                    states.stop - states.start, -1, odds.shape[1]
                )
                choice = self.pooled(states, worth, weights).argmax(axis=1, keepdims=True)
                values[states] = np.take_along_axis(worth, choice, axis=1)[:, 0]
                continue
            if kind == Kind.DECIDE and policy is not None:
                np.add(values[self.child[policy[states]]], reward[policy[states]], out=values[states])
                continue
            worth = values[self.child[edges]]
            worth += reward[edges]
            if kind == Kind.AVERAGE:
                worth *= odds[self.row[edges]]
            gather = np.add if kind == Kind.AVERAGE else np.minimum if kind == Kind.WORST else np.maximum
            gather.reduce(
                worth.reshape(states.stop - states.start, -1, odds.shape[1]), axis=1, out=values[states]
            )
        return values

    def accumulate(self, shares: Floats, amounts: Floats) -> Floats:
        """By state, the mean total of the amounts still to come, if each edge is taken with its share. All by edge."""
        totals = np.zeros(len(self.kind))
        for _, states, edges in self.blocks:
            onward = shares[edges] * (amounts[edges] + totals[self.child[edges]])
            totals[states] = onward.reshape(states.stop - states.start, -1).sum(axis=1)
        return totals

    def weights(self, odds: Floats) -> Floats:
        """By state, its chance of being reached, relative to the states that look like it."""
        assert self.information_sets
        inside = self.information_sets.inside
        weights = np.repeat(np.where(inside, 1e-300, 1.0)[:, None], odds.shape[1], axis=1)
        for _, _, block in reversed(self.blocks):
            edges = block.start + np.flatnonzero(inside[self.child[block]])
            np.add.at(weights, self.child[edges], weights[self.parent[edges]] * odds[self.row[edges]])
        return weights

    def pooled(self, states: slice, worth: Floats, weights: Floats) -> Floats:
        """Average the worths, by [state, aligned edge, column], over each group of some decisions."""
        assert self.information_sets
        opens = np.append(True, np.diff(self.information_sets.group[states]) != 0)
        starts, own = np.flatnonzero(opens), weights[states, None]
        return np.asarray(
            (np.add.reduceat(own * worth, starts) / np.add.reduceat(own, starts))[np.cumsum(opens) - 1]
        )

    def options(self, values: Floats, reward: Floats | None = None) -> Floats:
        """The worth of each of the root's edges, from the result of `fold`."""
        edges = self.edges(self.root)
        return np.asarray(
            (self.reward[edges, None] if reward is None else reward[edges]) + values[self.child[edges]]
        )

    def rooted(self, children: Ints, rewards: Floats) -> "Graph":
        """A new first decision, whose edges lead to these states. Only a fixed policy can fold it as before."""
        size = int(children.max()) + 1
        edges = int(self.first[size])
        return Graph(
            np.append(self.kind[:size], Kind.DECIDE),
            np.append(self.layer[:size], self.layer[size - 1] + 1),
            np.append(self.source[:size], -1),
            np.append(self.first[: size + 1], edges + len(children)),
            np.append(self.child[:edges], children),
            np.append(self.reward[:edges], rewards),
            np.append(self.row[:edges], 0 * children),
            self.draws,
            self.rows,
        )

    def reach(self, shares: Floats) -> Floats:
        """How much arrives at each state, if each edge passes on its share of what reaches its parent."""
        arrived = np.zeros(len(self.kind))
        arrived[-1] = 1
        for _, _, edges in reversed(self.blocks):
            np.add.at(arrived, self.child[edges], arrived[self.parent[edges]] * shares[edges])
        return arrived

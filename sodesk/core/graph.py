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

from sodesk.core.numbers import Floats, Ints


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

    @property
    def root(self) -> int:
        return len(self.kind) - 1

    def edges(self, state: int) -> slice:
        return slice(self.first[state], self.first[state + 1])

    @cached_property
    def parent(self) -> Ints:
        return np.repeat(np.arange(len(self.kind)), np.diff(self.first))

    @cached_property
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

    def fold(self, odds: Floats, policy: Ints | None = None) -> Floats:
        """The value still to come from each state, for each column of the odds.

        Decisions take the edges that `policy` gives for their states, or else the best ones.
        """
        values = np.empty((len(self.kind), odds.shape[1]))
        values[0] = 0
        reward = self.reward[:, None]
        for kind, states, edges in self.blocks:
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

    def options(self, values: Floats) -> Floats:
        """The worth of each of the root's edges, from the result of `fold`."""
        edges = self.edges(self.root)
        return np.asarray(self.reward[edges, None] + values[self.child[edges]])

    def reach(self, shares: Floats) -> Floats:
        """How much arrives at each state, if each edge passes on its share of what reaches its parent."""
        arrived = np.zeros(len(self.kind))
        arrived[-1] = 1
        for _, _, edges in reversed(self.blocks):
            np.add.at(arrived, self.child[edges], arrived[self.parent[edges]] * shares[edges])
        return arrived

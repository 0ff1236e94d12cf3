"""A quicker fold for many worlds in each of which some beliefs' true probabilities p are known.

Then earlier draws teach nothing, so every state that draws a belief uses the same p, and their rewards R, by
[state, outcome], contribute R @ p. States that p cannot move are constants, and states that have become alike are one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.numbers import Flags, Floats, Ints, distinct_rows
from sodesk.core.progress import checkpoint

_FEW_STATES = 8
"""Among no more than so many, looking for alike ones costs more than it saves."""


class _Step(NamedTuple):
    """Values some states at once. The arrays are by [state, branch]."""

    slots: slice
    """The rows of the values that it fills."""
    belief: str | None
    """The revealed one that they draw. Their branches are then in the order of its outcomes."""
    children: Ints
    """Rows of the values. Row 0 is always 0, and serves every child that is a constant."""
    rewards: Floats
    """With those constants added."""
    probabilities: Floats | None
    """Of chance that draws no revealed belief."""


class RevealedFold:
    """`values` and `probabilities` are today's, by state and by row. Decisions below the root keep `policy`, if given."""

    def __init__(
        self, graph: Graph, names: Sequence[str], values: Floats, probabilities: Floats, policy: Ints | None
    ) -> None:
        self._graph = graph
        self._constants = values.copy()
        """By state, its value if p cannot move it, and otherwise 0."""
        self._slot = np.zeros(len(values), dtype=int)
        self._steps: list[_Step] = []
        self._size = 1
        belief_of_row = np.full(graph.rows, -1)
        for number, name in enumerate(names):
            belief_of_row[graph.draws[name].rows] = number
        is_needed = self._needed(policy)
        for kind, block, block_edges in graph.blocks:
            checkpoint()
            states = np.arange(block.start, block.stop)
            edges = np.arange(block_edges.start, block_edges.stop).reshape(len(states), -1)
            if kind == Kind.DECIDE and policy is not None:
                edges = policy[block, None]
            drawn = belief_of_row[graph.row[edges[:, 0]]]
            is_moved = is_needed[block] & ((drawn >= 0) | self._slot[graph.child[edges]].any(axis=1))
            for number in sorted(set(drawn[is_moved].tolist())):
                own = is_moved & (drawn == number)
                if number >= 0:
                    by_outcome = np.take_along_axis(edges[own], graph.row[edges[own]].argsort(axis=1), axis=1)
                    self._add_step(states[own], by_outcome, names[number], None)
                else:
                    fixed = probabilities[graph.row[edges[own]]] if kind == Kind.AVERAGE else None
                    self._add_step(states[own], edges[own], None, fixed)

    def _needed(self, policy: Ints | None) -> Flags:
        """By state, whether some option can lead to it."""
        graph = self._graph
        if policy is None:
            return np.ones(len(graph.kind), dtype=bool)
        is_taken = ~graph.leaves(Kind.DECIDE)
        is_taken[policy[graph.kind == Kind.DECIDE]] = True
        is_taken[graph.edges(graph.root)] = True
        is_reached = np.arange(len(graph.kind)) == graph.root
        for _, _, edges in reversed(graph.blocks):
            is_reached[graph.child[edges][is_taken[edges] & is_reached[graph.parent[edges]]]] = True
        return np.asarray(is_reached)

    def _ends_of(self, edges: Ints | slice) -> tuple[Ints, Floats]:
        """The edges' children and rewards, as a `_Step` has them."""
        children = self._graph.child[edges]
        return self._slot[children], self._graph.reward[edges] + self._constants[children]

    def _add_step(self, states: Ints, edges: Ints, belief: str | None, fixed: Floats | None) -> None:
        children, rewards = self._ends_of(edges)
        distinct: Ints = np.arange(len(states))
        which = distinct
        if len(states) > _FEW_STATES:
            columns = [children, rewards] if fixed is None else [children, rewards, fixed]
            distinct, which = distinct_rows(np.hstack(columns))
        slots = slice(self._size, self._size + len(distinct))
        self._size = slots.stop
        self._slot[states] = slots.start + which
        self._constants[states] = 0
        probabilities = None if fixed is None else fixed[distinct]
        self._steps.append(_Step(slots, belief, children[distinct], rewards[distinct], probabilities))

    def worths(self, worlds: Worlds) -> Floats:
        """The root's options by [option, world], and its own value in a last row."""
        checkpoint()
        values = np.empty((self._size, next(iter(worlds.values())).shape[1]))
        values[0] = 0
        for slots, belief, children, rewards, probabilities in self._steps:
            if belief is not None:
                np.matmul(rewards, worlds[belief], out=values[slots])
                if children.any():
                    values[slots] += np.einsum("sbw,bw->sw", values[children], worlds[belief])
                continue
            worth = values[children]
            worth += rewards[..., None]
            if probabilities is None:
                worth.max(axis=1, out=values[slots])
            else:
                np.einsum("sbw,sb->sw", worth, probabilities, out=values[slots])
        root = self._graph.root
        children, rewards = self._ends_of(self._graph.edges(root))
        worths = values[np.append(children, self._slot[root])]
        worths += np.append(rewards, self._constants[root])[:, None]
        return worths

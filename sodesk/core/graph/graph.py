"""A layered graph of states, and its backward induction for a whole batch of worlds.

A `Structure` holds no numbers. Each edge out of a chance state names a row of an array of probabilities, by
[row, world], and has its own row in an array of rewards, by [edge, world]. A `Graph` is a structure with the rewards
of one world. Values are always to be maximised: a minimiser's rewards are negated.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.collector import collector_paused
from sodesk.core.numbers import TINY, Flags, Floats, Ints, as_columns
from sodesk.core.progress import checkpoint

_BATCH_CELLS = 2_000_000
"""Edges and rows, times worlds: 16 MB of floats."""
_BATCH_RANGE = (16, 8192)
"""With fewer worlds, NumPy's overhead for each block outweighs its work. With more, nothing is gained."""
_TALL = 50
"""A block with so many times more states than branches is reduced a branch at a time."""


class Kind(IntEnum):
    """How a state's value follows from the worths of its edges."""

    END = 0
    DECIDE = 1
    AVERAGE = 2
    WORST = 3
    """Chance that is assumed to do its worst, as under maximin."""
    BEST = 4
    """Chance that is assumed to do its best, as under maximax."""


_REDUCTIONS: dict[int, np.ufunc] = {
    Kind.DECIDE: np.maximum,
    Kind.AVERAGE: np.add,
    Kind.WORST: np.minimum,
    Kind.BEST: np.maximum,
}


@dataclass(frozen=True, eq=False)
class Draws:
    """The rows of the probabilities that come from one belief: one for each row of `seen`, for each outcome."""

    start: int
    seen: Floats
    """By [history, outcome]: the counts of the earlier draws on some path."""

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + self.seen.size)


@dataclass(frozen=True, eq=False)
class InformationSets:
    """The decisions that a decider cannot tell apart, once a hidden node has been passed."""

    inside: Flags
    """By state: a hidden node lies behind it, and a decision here or ahead."""
    group: Ints
    """By state, its information set. The decisions of one set lie side by side in the graph, and take one choice."""
    aligned: Ints
    """The edges, with those of each decision in an order that its whole set shares."""


class Block(NamedTuple):
    """A run of states alike in layer, kind and number of edges, which one array operation can value."""

    kind: int
    states: slice
    edges: slice


def _reduce(reduction: np.ufunc, by_state: Floats, out: Floats) -> None:
    """Over the branches of an array by [state, branch, world]. In one world, NumPy would loop over the few branches."""
    states, branches, worlds = by_state.shape
    if worlds > 1 or states < _TALL * branches:
        reduction.reduce(by_state, axis=1, out=out)
        return
    out[:] = by_state[:, 0]
    for branch in range(1, branches):
        reduction(out, by_state[:, branch], out=out)


def parents_of(first: Ints) -> Ints:
    return np.repeat(np.arange(len(first) - 1), np.diff(first))


@collector_paused()
def blocks_of(kind: Ints, layer: Ints, first: Ints) -> list[Block]:
    """From the lowest layer up, without the end."""
    differs = (np.diff(layer) != 0) | (np.diff(kind) != 0) | (np.diff(first, 2) != 0)
    cuts = np.append(np.flatnonzero(differs) + 1, len(kind))

    def slices(bounds: Ints) -> list[slice]:
        return list(map(slice, bounds[:-1].tolist(), bounds[1:].tolist()))

    return list(map(Block, kind[cuts[:-1]].tolist(), slices(cuts), slices(first[cuts])))


@dataclass(frozen=True, eq=False, kw_only=True)
class Structure:
    """State 0 is the end of every path and the last state is the root. Edges lead to lower layers."""

    kind: Ints
    layer: Ints
    source: Ints
    """By state, the node that it came from."""
    first: Ints
    """State s has the edges from first[s] up to first[s + 1]."""
    parent: Ints
    """By edge, the state that it leaves."""
    child: Ints
    """By edge, the state that it leads to."""
    row: Ints
    """By edge, the row of its probability. Row 0 is always 1, and serves the decisions."""
    draws: Mapping[str, Draws]
    """By belief, in the order of their rows."""
    rows: int
    """The number of rows. Those before the draws' are fixed probabilities."""
    blocks: list[Block]
    information_sets: InformationSets | None = None

    @property
    def root(self) -> int:
        return len(self.kind) - 1

    def edges(self, state: int) -> slice:
        return slice(self.first[state], self.first[state + 1])

    def leaves(self, kind: Kind) -> Flags:
        """By edge: its parent is of this kind."""
        return np.asarray(self.kind[self.parent] == kind)

    def among_siblings(self, reduction: np.ufunc, by_edge: Floats) -> Floats:
        """By edge, the reduction, such as the maximum, over all the edges of its parent."""
        return np.asarray(reduction.reduceat(by_edge, self.first[1:-1])[self.parent - 1])

    @property
    def batch_size(self) -> int:
        """How many worlds to fold at once."""
        return int(np.clip(_BATCH_CELLS // (len(self.child) + self.rows), *_BATCH_RANGE))

    def with_rewards(self, reward: Floats, reward_error: Floats | float = 0.0) -> "Graph":
        parts = {part.name: getattr(self, part.name) for part in fields(Structure)}
        return Graph(**parts, reward=reward, reward_error=reward_error)

    def probabilities(self, fixed: Floats, predictive: Mapping[str, Floats]) -> Floats:
        """All the rows, by [row, world].

        `fixed` is by [row, world], and each belief's `predictive` by [history, outcome, world], for its `Draws.seen`.
        Any of them may have a single world, which then serves for all.
        """
        if not self.draws:
            return fixed
        worlds = max(each.shape[-1] for each in (fixed, *predictive.values()))
        rows = np.empty((self.rows, worlds))
        rows[: len(fixed)] = fixed
        for name, draws in self.draws.items():
            rows[draws.rows] = predictive[name].reshape(draws.seen.size, predictive[name].shape[-1])
        return rows

    def fold_back(self, probabilities: Floats, rewards: Floats, policy: Ints | None = None) -> Floats:
        """The value still to come, by [state, world]: eq. 11 of Myers (1992).

        An edge's worth is its reward plus its child's value. A chance state's value is the mean worth of its edges.
        A decision's is the worth of the edge that `policy` gives for its state or, with no policy, of its best edge.
        `probabilities` is by [row, world] and `rewards` by [edge, world]; either may have one world that serves for all.
        """
        checkpoint()
        worlds = max(probabilities.shape[1], rewards.shape[1])
        values = np.empty((len(self.kind), worlds))
        values[0] = 0
        weights = self.weights(probabilities) if self.information_sets and policy is None else None
        for kind, states, edges in self.blocks:
            if policy is not None and kind == Kind.DECIDE:
                taken = policy[states]
                np.add(values[self.child[taken]], rewards[taken], out=values[states])
            elif weights is not None and kind == Kind.DECIDE:
                aligned = self.aligned(states, edges)
                worth = values[self.child[aligned]] + rewards[aligned]
                choice = self.pooled(states, worth, weights).argmax(axis=1, keepdims=True)
                values[states] = np.take_along_axis(worth, choice, axis=1)[:, 0]
            else:
                worth = values.take(self.child[edges], axis=0)
                worth += rewards[edges]
                if kind == Kind.AVERAGE:
                    worth *= probabilities.take(self.row[edges], axis=0)
                by_state = worth.reshape(states.stop - states.start, -1, worlds)
                _reduce(_REDUCTIONS[kind], by_state, values[states])
        return values

    def root_worths(self, values: Floats, rewards: Floats) -> Floats:
        """The worth of each of the root's edges, by [option, world], from the result of `fold_back`."""
        edges = self.edges(self.root)
        return np.asarray(rewards[edges] + values[self.child[edges]])

    def accumulate(self, shares: Floats, amounts: Floats) -> Floats:
        """By state, the mean total of the amounts still to come, if each edge is taken with its share. All by edge."""
        totals = np.zeros(len(self.kind))
        for _, states, edges in self.blocks:
            onward = shares[edges] * (amounts[edges] + totals[self.child[edges]])
            totals[states] = onward.reshape(states.stop - states.start, -1).sum(axis=1)
        return totals

    def reach(self, shares: Floats) -> Floats:
        """How much arrives at each state, if each edge passes on its share of what reaches its parent."""
        arrived = np.zeros(len(self.kind))
        arrived[self.root] = 1
        for _, _, edges in reversed(self.blocks):
            np.add.at(arrived, self.child[edges], arrived[self.parent[edges]] * shares[edges])
        return arrived

    def can_reach(self, marked: Flags, possible: Flags) -> Flags:
        """By world, whether a path of possible edges leads from the root through a marked one. Both by [edge, world]."""
        worlds = max(marked.shape[1], possible.shape[1])
        leads_there = np.zeros((len(self.kind), worlds), dtype=bool)
        for _, states, edges in self.blocks:
            onward = possible[edges] & (marked[edges] | leads_there[self.child[edges]])
            leads_there[states] = onward.reshape(states.stop - states.start, -1, worlds).any(axis=1)
        return np.asarray(leads_there[self.root])

    def aligned(self, states: slice, edges: slice) -> Ints:
        """The edges of a block of decisions, by [state, choice], in an order that each information set shares."""
        assert self.information_sets
        return self.information_sets.aligned[edges].reshape(states.stop - states.start, -1)

    def weights(self, probabilities: Floats) -> Floats:
        """By [state, world], its probability of being reached, relative to the others of its information set.

        None is quite 0, so that a set that cannot be reached still has a best choice.
        """
        assert self.information_sets
        inside = self.information_sets.inside
        weights = as_columns(np.where(inside, TINY, 1.0), probabilities.shape[1])
        for block in reversed(self.blocks):
            edges = block.edges.start + np.flatnonzero(inside[self.child[block.edges]])
            passed_on = weights[self.parent[edges]] * probabilities[self.row[edges]]
            np.add.at(weights, self.child[edges], passed_on)
        return weights

    def pooled(self, states: slice, worth: Floats, weights: Floats) -> Floats:
        """The weighted mean of the worths, by [state, aligned choice, world], over each state's information set."""
        assert self.information_sets
        opens_a_set = np.append(True, np.diff(self.information_sets.group[states]) != 0)
        starts = np.flatnonzero(opens_a_set)
        weight = weights[states, None]
        means = np.add.reduceat(weight * worth, starts) / np.add.reduceat(weight, starts)
        return np.asarray(means[np.cumsum(opens_a_set) - 1])


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(Structure):
    """A structure with the rewards of one world."""

    reward: Floats
    """By edge."""
    reward_error: Floats | float = 0.0
    """By edge, a bound on the rounding in its reward, beyond what any input of its size has."""

    @cached_property
    def largest_reward(self) -> float:
        return float(np.abs(self.reward).max())

    @cached_property
    def largest_reward_error(self) -> float:
        return float(np.max(self.reward_error))

    def fold(self, probabilities: Floats, policy: Ints | None = None, reward: Floats | None = None) -> Floats:
        """`fold_back`, with the graph's own rewards unless others are given."""
        return self.fold_back(probabilities, self.reward[:, None] if reward is None else reward, policy)

    def options(self, values: Floats) -> Floats:
        """The worth of each of the root's edges, by [option, world], from the result of `fold`."""
        return self.root_worths(values, self.reward[:, None])

    def rooted(self, children: Ints, rewards: Floats) -> "Graph":
        """A new first decision, whose edges lead to these states. Only a fixed policy can fold it as before."""
        size = int(children.max()) + 1
        edges = int(self.first[size])
        kind = np.append(self.kind[:size], Kind.DECIDE)
        layer = np.append(self.layer[:size], self.layer[size - 1] + 1)
        first = np.append(self.first[: size + 1], edges + len(children))
        return Graph(
            kind=kind,
            layer=layer,
            source=np.append(self.source[:size], -1),
            first=first,
            parent=parents_of(first),
            child=np.append(self.child[:edges], children),
            row=np.append(self.row[:edges], np.zeros_like(children)),
            draws=self.draws,
            rows=self.rows,
            blocks=blocks_of(kind, layer, first),
            reward=np.append(self.reward[:edges], rewards),
        )

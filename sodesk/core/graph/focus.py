"""Cut a problem with many beliefs down to the part that news of a few of them can move.

What does not lead to their draws keeps today's value, and so becomes the reward of an edge that ends. A state whose edges
all lead to one and the same moved state only adds a constant to it, and is passed over. Every regret stays what it was,
so the value of information about each of n beliefs costs its own part of the graph, and not n times the whole.
"""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Draws, Graph, Kind, blocks_of, parents_of
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Ints

_MANY = 12
"""Beliefs in the problem for each that is asked about. With fewer, folding the whole is as quick."""
_MOST_STATES = 2_000
"""That the news moves. They are visited one by one in Python, which is slower than array folds for more."""
_END = 0


class _Edge(NamedTuple):
    child: int
    reward: float
    error: float
    """A bound on the rounding in its reward."""
    row: int
    """Of its probability, in the whole problem. Row 0 is always 1."""


class _EdgesBy:
    """Finds the edges that have a given number in one of the graph's columns."""

    def __init__(self, column: Ints, size: int) -> None:
        self._edges = np.argsort(column, kind="stable").data
        self._first = np.append(0, np.cumsum(np.bincount(column, minlength=size))).data

    def __getitem__(self, number: int) -> Sequence[int]:
        return self._edges[self._first[number] : self._first[number + 1]]


class _Index:
    """A problem's graph, with the ways back up it. Few entries are read, each alone, so they are memory views."""

    def __init__(self, problem: Problem) -> None:
        graph = problem.graph
        worth = graph.reward + problem.values[graph.child]
        self.kind = graph.kind.data
        self.first = graph.first.data
        self.parent = graph.parent.data
        self.worth = worth.data
        self.probabilities = problem.probabilities.data
        self._columns = (graph.child.data, graph.reward.data, problem.worth_error.data, graph.row.data)
        self.best_first = np.lexsort((-worth, graph.parent)).data
        """The edges, with those of each state in falling order of worth."""
        self.arriving = _EdgesBy(graph.child, len(graph.kind))
        self.on_row = _EdgesBy(graph.row, graph.rows)

    def edge(self, number: int) -> _Edge:
        return _Edge._make(column[number] for column in self._columns)

    def moved_edges(self, rows: Sequence[int]) -> dict[int, set[int]] | None:
        """By state, its edges that are on these rows or that lead to any such. None if the states are too many."""
        moved = defaultdict[int, set[int]](set)
        waiting = [edge for row in rows for edge in self.on_row[row]]
        while waiting and len(moved) <= _MOST_STATES:
            edge = waiting.pop()
            state = self.parent[edge]
            if state not in moved:
                waiting += self.arriving[state]
            moved[state].add(edge)
        return None if waiting else moved

    def rest(self, state: int, moved: set[int]) -> _Edge:
        """One edge that ends, for all the state's others: the best of them, or their share of the mean."""
        places = range(self.first[state], self.first[state + 1])
        if self.kind[state] == Kind.DECIDE:
            best = next(self.best_first[place] for place in places if self.best_first[place] not in moved)
            return _Edge(_END, self.worth[best], self.edge(best).error, 0)
        others = [self.edge(edge)._replace(reward=self.worth[edge]) for edge in places if edge not in moved]
        return self.mean(others)._replace(child=_END)

    def mean(self, edges: Sequence[_Edge]) -> _Edge:
        """One sure edge for some chance edges that lead to the same state."""
        reward = 0.0
        error = 0.0
        for edge in edges:
            reward += self.probabilities[edge.row] * edge.reward
            error += self.probabilities[edge.row] * edge.error
        return _Edge(edges[0].child, reward, error, 0)


_index_of = by_identity(2)(_Index)


def _kept_states(index: _Index, moved: dict[int, set[int]], rows: set[int]) -> dict[int, list[_Edge]]:
    """The edges of each moved state that is not passed over, from the lowest up."""
    kept = {}
    leads_to: dict[int, tuple[int, float]] = {}
    """For each moved state, a kept one and the constant to add to that one's value."""
    for state in sorted(moved):
        edges = []
        for number in sorted(moved[state]):
            child, reward, error, row = index.edge(number)
            if child in leads_to:
                child, constant = leads_to[child]
                edges.append(_Edge(child, reward + constant, error, row))
            else:
                edges.append(_Edge(_END, index.worth[number], error, row))
        if len(edges) < index.first[state + 1] - index.first[state]:
            edges.append(index.rest(state, moved[state]))
        if edges[0].row in rows or len({edge.child for edge in edges}) > 1:
            kept[state] = edges
            leads_to[state] = (state, 0.0)
        elif index.kind[state] == Kind.DECIDE:
            leads_to[state] = (edges[0].child, max(edge.reward for edge in edges))
        else:
            leads_to[state] = (edges[0].child, index.mean(edges).reward)
    return kept


def _join_trunk(index: _Index, kept: dict[int, list[_Edge]], rows: set[int]) -> float:
    """Replace the top states that each lead on to just one other, as stages that may be abandoned do, by two at most.

    Together they turn the value v below them into max(a v + b, c). That is a decision, over a chance state that goes on
    with probability a. The two are numbered after the whole graph's states, and a after its rows. Returns a.
    """
    trunk = []
    base = max(kept)
    while kept[base][0].row not in rows and len(onward := {edge.child for edge in kept[base]} - {_END}) == 1:
        trunk.append(base)
        (base,) = onward
    if len(trunk) <= 2:
        return 1.0
    slope = 1.0
    line = _Edge(_END, 0.0, 0.0, 0)
    floor = _Edge(_END, -np.inf, 0.0, 0)
    for state in reversed(trunk):
        edges = kept.pop(state)
        going_on = [edge for edge in edges if edge.child != _END]
        if index.kind[state] == Kind.DECIDE:
            share = 1.0
            added = max(going_on, key=attrgetter("reward"))
            ends = [edge for edge in edges if edge.child == _END]
        else:
            share = sum(index.probabilities[edge.row] for edge in going_on)
            added = index.mean(edges)
            ends = []
        slope *= share
        line = _scaled(line, share, added)
        carried = _scaled(floor, share, added) if floor.reward > -np.inf else floor
        floor = max([carried, *ends], key=attrgetter("reward"))
    chance = len(index.kind)
    kept[chance] = [_Edge(base, 0.0, 0.0, len(index.probabilities)), line]
    if floor.reward > -np.inf:
        kept[chance + 1] = [_Edge(chance, 0.0, 0.0, 0), floor]
    return slope


def _scaled(edge: _Edge, share: float, added: _Edge) -> _Edge:
    return _Edge(_END, share * edge.reward + added.reward, share * edge.error + added.error, 0)


def _problem_of(whole: Problem, names: Sequence[str], kept: dict[int, list[_Edge]], slope: float) -> Problem:
    """The kept states, numbered afresh, with fixed rows for all the probabilities that the news leaves alone."""
    old = whole.graph
    states = np.array([_END, *kept])
    child, reward, error, row = map(
        np.array, zip(*(edge for edges in kept.values() for edge in edges), strict=True)
    )
    drawn_rows = np.r_[tuple(old.draws[name].rows for name in names)]
    old_rows = np.append(np.setdiff1d(np.append(0, row), drawn_rows), drawn_rows)
    by_old_row = np.argsort(old_rows)
    fixed = len(old_rows) - len(drawn_rows)
    draws = {}
    start = fixed
    for name in names:
        draws[name] = Draws(start, old.draws[name].seen)
        start = draws[name].rows.stop
    first = np.cumsum([0, 0, *map(len, kept.values())])
    kind = np.append(old.kind, [Kind.AVERAGE, Kind.DECIDE])[states]
    layer = np.unique(np.append(old.layer, old.layer[-1] + np.array([1, 2]))[states], return_inverse=True)[1]
    graph = Graph(
        kind=kind,
        layer=layer,
        source=old.source[states.clip(max=old.root)],
        first=first,
        parent=parents_of(first),
        child=np.searchsorted(states, child),
        row=by_old_row[np.searchsorted(old_rows[by_old_row], row)],
        draws=draws,
        rows=len(old_rows),
        blocks=blocks_of(kind, layer, first),
        reward=reward,
        reward_error=error,
    )
    beliefs = {name: whole.beliefs[name] for name in names}
    return Problem(graph, np.append(whole.probabilities, slope)[old_rows[:fixed]], beliefs, rough=whole.rough)


@by_identity(1024)
def focused(problem: Problem, names: tuple[str, ...]) -> Problem:
    """A problem in which any news of these beliefs has the same regret. Its options and its value may differ.

    It is the problem itself where cutting would not pay, and where choices or errors depend on more than what lies ahead.
    """
    graph = problem.graph
    if len(graph.draws) < _MANY * len(names) or not problem.is_plain or problem.is_sampled:
        return problem
    index = _index_of(problem)
    rows = np.r_[tuple(graph.draws[name].rows for name in names)].tolist()
    moved = index.moved_edges(rows)
    if not moved:
        return problem
    kept = _kept_states(index, moved, set(rows))
    slope = _join_trunk(index, kept, set(rows))
    return _problem_of(problem, names, kept, slope)

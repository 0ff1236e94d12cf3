"""Cut a problem with many beliefs down to the part that news of a few of them, or of one event, can move.

What does not lead to their draws keeps today's value, and so becomes the reward of an edge that ends. A state whose edges
all lead to one and the same moved state only adds a constant to it, and is passed over. The stages above, which may only
be gone through or abandoned, become one choice, which all the beliefs below them share. Every regret stays what it was,
so the value of information about each of n beliefs costs its own part of the graph, and not n times the whole.
"""

import heapq
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Draws, Graph, Kind, blocks_of, parents_of
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import ROUNDOFF, Ints

_MANY = 12
"""Beliefs in the problem for each that is asked about. With fewer, folding the whole is as quick."""
_MOST_STATES = 2_000
"""That the news moves. They are visited one by one in Python, which is slower than array folds for more."""
_BLOCK_EDGES = 140
_VISIT_EDGES = 200
_CUT_EDGES = 6_000
"""The edges that are folded in the time that it takes to begin a block, to visit one state, and to make a part."""
_END = 0

_Moved = dict[int, set[int]]
"""By state, those of its edges whose worths may move."""


class _Edge(NamedTuple):
    child: int
    reward: float
    error: float
    """A bound on the rounding in its reward."""
    row: int
    """Of its probability, in the whole problem. Row 0 is always 1."""

    def scaled(self, factor: float) -> "_Edge":
        return _Edge(self.child, factor * self.reward, factor * self.error, self.row)


_NOTHING = _Edge(_END, 0.0, 0.0, 0)


class _Trunk(NamedTuple):
    """Stages that turn the value v below them into max(slope v + added, floor). The default is no stage at all."""

    slope: float = 1.0
    added: _Edge = _NOTHING
    floor: _Edge | None = None
    """None if they cannot be abandoned."""

    def over(self, lower: "_Trunk") -> "_Trunk":
        floors = filter(None, [self.floor, lower.floor and self._carried(lower.floor)])
        floor = max(floors, key=attrgetter("reward"), default=None)
        return _Trunk(self.slope * lower.slope, self._carried(lower.added), floor)

    def _carried(self, edge: _Edge) -> _Edge:
        reward = self.slope * edge.reward + self.added.reward
        error = self.slope * edge.error + self.added.error + ROUNDOFF * abs(reward)
        return _Edge(_END, reward, error, 0)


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
        self.trunks: dict[int, _Trunk | None] = {graph.root: _Trunk()}
        """What `_trunk_above` has found."""

    def edge(self, number: int) -> _Edge:
        return _Edge._make(column[number] for column in self._columns)

    def climb(self, edges: Iterable[int]) -> _Moved | None:
        """These edges and those that lead to them, up to the nearest state that all their paths pass through.

        None if the states are too many.
        """
        moved: _Moved = {}
        waiting: list[int] = []
        while len(moved) <= _MOST_STATES:
            for edge in edges:
                state = self.parent[edge]
                if state not in moved:
                    heapq.heappush(waiting, state)
                moved.setdefault(state, set()).add(edge)
            if len(waiting) <= 1:
                return moved
            edges = self.arriving[heapq.heappop(waiting)]
        return None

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


def _kept_states(
    index: _Index, moved: _Moved, rows: Collection[int], base: int | None = None
) -> dict[int, list[_Edge]]:
    """The edges of each moved state that is not passed over, from the lowest up. The highest never is.

    What moves them is these `rows`, or the value of the state `base`.
    """
    kept = {}
    top = max(moved)
    leads_to = {} if base is None else {base: (base, 0.0)}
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
        if state == top or edges[0].row in rows or len({edge.child for edge in edges}) > 1:
            kept[state] = edges
            leads_to[state] = (state, 0.0)
        elif index.kind[state] == Kind.DECIDE:
            leads_to[state] = (edges[0].child, max(edge.reward for edge in edges))
        else:
            leads_to[state] = (edges[0].child, index.mean(edges).reward)
    return kept


def _take_trunk(index: _Index, kept: dict[int, list[_Edge]], rows: Collection[int]) -> _Trunk:
    """Remove the top states that each lead on to just one other, and give them as one."""
    trunk = _Trunk()
    state = max(kept)
    while state in kept and kept[state][0].row not in rows:
        going_on = [edge for edge in kept[state] if edge.child != _END]
        if len({edge.child for edge in going_on}) > 1:
            break
        edges = kept.pop(state)
        if index.kind[state] == Kind.DECIDE:
            ends = (edge for edge in edges if edge.child == _END)
            stage = _Trunk(1.0, max(going_on, key=attrgetter("reward")), next(ends, None))
        else:
            stage = _Trunk(sum(index.probabilities[edge.row] for edge in going_on), index.mean(edges))
        trunk = trunk.over(stage)
        state = going_on[0].child
    return trunk


def _trunk_above(index: _Index, base: int) -> _Trunk | None:
    """How the root's value follows from this state's. None if there is more to choose on the way than when to give up."""
    stretches = []
    state = base
    while state not in index.trunks:
        moved = index.climb(index.arriving[state])
        if moved:
            stretches.append((state, moved))
            state = max(moved)
        else:
            index.trunks[state] = None
    trunk = index.trunks[state]
    for state, moved in reversed(stretches):
        if trunk:
            kept = _kept_states(index, moved, (), state)
            stretch = _take_trunk(index, kept, ())
            trunk = None if kept else trunk.over(stretch)
        index.trunks[state] = trunk
    return index.trunks[base]


def _under_trunk(index: _Index, kept: dict[int, list[_Edge]], trunk: _Trunk) -> dict[int, list[_Edge]]:
    """The slope scales every reward, and the floor is a first decision, which is numbered after the whole graph's states."""
    states = {state: [edge.scaled(trunk.slope) for edge in edges] for state, edges in kept.items()}
    if trunk.floor:
        states[len(index.kind)] = [trunk.added._replace(child=max(kept), row=0), trunk.floor]
    return states


def _problem_of(
    whole: Problem, kept: dict[int, list[_Edge]], last_rows: Ints, names: Sequence[str]
) -> Problem:
    """The kept states, numbered afresh. Its rows end with these of the whole's: those of the named beliefs, if any."""
    old = whole.graph
    states = np.array([_END, *kept])
    child, reward, error, row = map(
        np.array, zip(*(edge for edges in kept.values() for edge in edges), strict=True)
    )
    old_rows = np.append(np.setdiff1d(np.append(0, row), last_rows), last_rows)
    by_old_row = np.argsort(old_rows)
    fixed = len(old_rows) - sum(old.draws[name].seen.size for name in names)
    draws = {}
    start = fixed
    for name in names:
        draws[name] = Draws(start, old.draws[name].seen)
        start = draws[name].rows.stop
    first = np.cumsum([0, 0, *map(len, kept.values())])
    is_new = states > old.root
    old_states = states - is_new
    kind = np.where(is_new, Kind.DECIDE, old.kind[old_states])
    layer = np.unique(old.layer[old_states] + is_new, return_inverse=True)[1]
    graph = Graph(
        kind=kind,
        layer=layer,
        source=old.source[old_states],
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
    return Problem(graph, whole.probabilities[old_rows[:fixed]], beliefs, rough=whole.rough)


def _cut(problem: Problem, rows: Ints, names: Sequence[str], most_states: int) -> Problem | None:
    """None if these rows move too many states, or if choices or errors depend on more than what lies ahead."""
    if most_states <= 0 or not problem.is_plain or problem.is_sampled:
        return None
    index = _index_of(problem)
    moving = set(rows.tolist())
    moved: _Moved = {}
    edges: Sequence[int] = [edge for row in moving for edge in index.on_row[row]]
    while (stretch := index.climb(edges)) and len(moved) + len(stretch) <= most_states:
        moved |= stretch
        top = max(stretch)
        if above := _trunk_above(index, top):
            kept = _kept_states(index, moved, moving)
            trunk = above.over(_take_trunk(index, kept, moving))
            return _problem_of(problem, _under_trunk(index, kept, trunk), rows, names)
        edges = index.arriving[top]
    return None


@by_identity(1024)
def focused(problem: Problem, names: tuple[str, ...]) -> Problem:
    """A problem in which any news of these beliefs has the same regret. Its options and its value may differ.

    It is the problem itself where cutting would not pay, or cannot be done.
    """
    draws = problem.graph.draws
    if len(draws) < _MANY * len(names):
        return problem
    rows = np.r_[tuple(draws[name].rows for name in names)]
    return _cut(problem, rows, names, _MOST_STATES) or problem


def focused_on_rows(problem: Problem, rows: Ints) -> tuple[Problem, Ints]:
    """The same for news that changes some fixed probabilities in a few ways, with the rows that they have there."""
    graph = problem.graph
    fold_time = len(graph.child) + _BLOCK_EDGES * len(graph.blocks)
    part = _cut(problem, rows, (), (fold_time - _CUT_EDGES) // _VISIT_EDGES)
    return (part, np.arange(part.graph.rows)[-len(rows) :]) if part else (problem, rows)

"""The least and the most that a look at an alternative could reveal."""

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats


def _probability_range(belief: Belief) -> Floats:
    """By [outcome, end]: the least and the most that its true probability can be."""
    if any(isinstance(part, Dirichlet) for part in belief.parts):
        return np.tile([0.0, 1.0], (belief.size, 1))
    events = map(belief.event, range(belief.size))
    return np.array([[event.low, event.high] for event in events])


def _highest_mean(worth: Floats, ranges: Floats) -> Floats:
    """max p.worth over sum(p) = 1 with each p in its range: what is not owed goes to the best branches first.

    `worth` is by [state, branch], and `ranges` by [state, branch, end].
    """
    order = np.argsort(-worth, axis=1)
    least = np.take_along_axis(ranges[..., 0], order, axis=1)
    room = np.take_along_axis(ranges[..., 1], order, axis=1) - least
    spare = 1 - least.sum(axis=1, keepdims=True)
    extra = (spare - (room.cumsum(axis=1) - room)).clip(0, room)
    return np.asarray(((least + extra) * np.take_along_axis(worth, order, axis=1)).sum(axis=1))


def _extreme_options(graph: Graph, ranges: Floats, side: int) -> Floats:
    """Fold with each chance node at its most (side 1) or least (side -1) favourable probabilities."""
    values = np.zeros(len(graph.kind))
    for kind, states, edges in graph.blocks:
        count = states.stop - states.start
        worth = (graph.reward[edges] + values[graph.child[edges]]).reshape(count, -1)
        if kind != Kind.DECIDE:
            values[states] = side * _highest_mean(
                side * worth, ranges[graph.row[edges]].reshape(count, -1, 2)
            )
        elif graph.information_sets and side < 0:  # one who cannot see the state may take its worst branch
            values[states] = np.where(
                graph.information_sets.inside[states], worth.min(axis=1), worth.max(axis=1)
            )
        else:
            values[states] = worth.max(axis=1)
    return graph.options(values[:, None])[:, 0]


def look_ranges(problem: Problem) -> Floats:
    """By [root option, end]: bounds on its expected value, whatever the true probabilities are.

    Each chance node is taken to its own extreme, so the bounds can be wide where a belief is drawn at several.
    """
    graph = problem.graph
    ranges = np.column_stack([problem.odds, problem.odds])
    for name, draws in graph.draws.items():
        ranges[draws.rows] = np.tile(_probability_range(problem.beliefs[name]), (len(draws.seen), 1))
    return np.column_stack([_extreme_options(graph, ranges, side) for side in (-1, 1)])

"""How a plan ends, if today's policy is followed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.graph import Graph
from sodesk.core.graph.problem import Problem
from sodesk.core.graph.shape import Node
from sodesk.core.numbers import Floats, TooBigError
from sodesk.core.plans.domain import Domain
from sodesk.core.plans.hidden.policy import HiddenMoment
from sodesk.core.plans.nodes import Moment
from sodesk.core.progress import checkpoint

AnyMoment = Moment | HiddenMoment


class Assumption(NamedTuple):
    """That the action at some step, counted from 1, has some outcome."""

    step: int
    action: str
    outcome: str


class Ending(NamedTuple):
    """One way that a plan can go: the outcomes that lead there, and where it stops."""

    assumptions: tuple[Assumption, ...]
    moment: AnyMoment


def stopping_edges(graph: Graph, moments: Sequence[AnyMoment], domain: Domain, wanted: int) -> Floats:
    """By edge: if it stops, the probability that all of these facts hold there, and otherwise 0. `moments` is by node."""
    checkpoint()
    by_node = np.array([moment.probability(domain, wanted) for moment in moments])
    return np.where(graph.child == 0, by_node[graph.source[graph.parent]], 0.0)


def stops(problem: Problem, moments: Sequence[AnyMoment]) -> dict[AnyMoment, float]:
    """The probability of stopping at each moment at which the plan may. `moments` is by node, and few are among them."""
    graph = problem.graph
    shares = problem.shares(problem.policy)
    edges = np.flatnonzero(graph.child == 0)
    states = graph.parent[edges]
    by_node = np.bincount(graph.source[states], graph.reach(shares)[states] * shares[edges])
    return {moments[node]: float(by_node[node]) for node in np.flatnonzero(by_node).tolist()}


def indicator_problem(problem: Problem, edges: Floats) -> Problem:
    """A problem whose one option follows today's policy, and pays 1 on these edges alone.

    In any world its value is the true probability of ending on one of them.
    """
    graph = replace(problem.graph, reward=edges)
    whole = replace(problem, graph=graph, kept=(problem.probabilities, problem.policy))
    return whole.onward(np.array([graph.root]), np.zeros(1), {})


def endings(problem: Problem, nodes: Mapping[AnyMoment, Node], steps_done: int) -> list[Ending]:
    """All that have a probability above 0, depth first. Raises TooBigError."""
    graph = problem.graph
    moments = list(nodes)
    found = []
    stack: list[tuple[int, tuple[Assumption, ...]]] = [(graph.root, ())]
    while stack:
        checkpoint()
        state, assumed = stack.pop()
        moment = moments[graph.source[state]]
        if moment.action:
            step = steps_done + moment.step + 1
            edges = graph.edges(state)
            children = graph.child[edges].tolist()
            labels = nodes[moment].labels
            for i in reversed(np.flatnonzero(problem.probabilities[graph.row[edges]]).tolist()):
                stack.append((children[i], (*assumed, Assumption(step, moment.action, labels[i]))))
        elif child := int(graph.child[problem.policy[state]]):
            stack.append((child, assumed))
        else:
            found.append(Ending(assumed, moment))
        if len(found) > limits.WORLDS:
            raise TooBigError(f"the plan can go more than {limits.WORLDS:,} ways")
    return found

"""A problem that draws a belief at most once on any path, as the best of a few linear functions of its probabilities."""

import math

import numpy as np

from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats

_MOST_STATES = 300
"""The fold below visits states one by one in Python, which is too slow for more."""
_MOST_POLICIES = 32
_MOST_COMBINATIONS = 8 * _MOST_POLICIES
"""Of policies that are kept at a state, and that are formed before the dominated ones are dropped."""


def _undominated(policies: Floats) -> Floats:
    """The rows that no other row matches or beats in every outcome."""
    if len(policies) == 1:
        return policies
    policies = np.unique(policies, axis=0)
    is_no_better = (policies[:, None] <= policies).all(axis=2)  # by [row, other row]
    return np.asarray(policies[is_no_better.sum(axis=1) == 1])


def _mixed(branches: list[Floats], probabilities: Floats) -> Floats:
    """The mean over the branches, for every way to pick one policy in each."""
    outcomes = branches[0].shape[1]
    policies = np.zeros((1, outcomes))
    for branch, probability in zip(branches, probabilities, strict=True):
        policies = (policies[:, None] + probability * branch).reshape(-1, outcomes)
    return policies


def linear_policies(problem: Problem, name: str) -> Floats | None:
    """A matrix V, by [policy, outcome], such that the root is worth max(V @ p) if the belief's probabilities are p.

    The graph is folded back with such a matrix for each state. Returns None if some path draws the belief twice, if
    there are information sets, or if the policies are too many.
    """
    graph = problem.graph
    draws = graph.draws[name]
    if len(draws.seen) > 1 or graph.information_sets or len(graph.kind) > _MOST_STATES:
        return None
    outcomes = draws.seen.size
    by_state: list[Floats] = [np.zeros((1, outcomes))]
    for state in range(1, len(graph.kind)):
        edges = graph.edges(state)
        rows = graph.row[edges]
        steps = zip(graph.child[edges], graph.reward[edges], strict=True)
        branches = [by_state[child] + reward for child, reward in steps]
        if graph.kind[state] == Kind.DECIDE:
            policies = np.vstack(branches)
        elif draws.start <= rows[0] < draws.start + outcomes:
            # This is the one draw, so nothing after it depends on p.
            policies = problem.worth[edges][np.argsort(rows)][None]
        elif math.prod(map(len, branches)) > _MOST_COMBINATIONS:
            return None
        else:
            policies = _mixed(branches, problem.probabilities[rows])
        by_state.append(_undominated(policies))
        if len(by_state[-1]) > _MOST_POLICIES:
            return None
    return by_state[-1]


def leads_over_today(policies: Floats, mean: Floats) -> Floats:
    """By [other policy, outcome], how far each is ahead of the policy that is best at the mean probabilities."""
    today = (policies @ mean).argmax()
    return np.asarray(np.delete(policies - policies[today], today, axis=0))

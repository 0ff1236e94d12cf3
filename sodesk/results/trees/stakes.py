"""How much each payoff can matter, so that a tornado of a very large tree moves those that can matter most."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.sensitivity.response import Range
from sodesk.results.trees.sweep import Input, branch_of
from sodesk.scenario.trees.compile import CompiledTree


class Omitted(NamedTuple):
    """The payoffs that were not moved."""

    payoffs: list[Input]
    at_most: float
    """None of them shifts any option's value by more. It is infinite under a utility, where no bound is known."""


@np.errstate(all="ignore")  # the number of paths may overflow
def _by_branch(tree: CompiledTree, shares: Floats) -> Floats:
    """How much passes along each branch, up to 1, if each edge is taken with its share."""
    graph = tree.problem.graph
    first_branch = tree.layout.shape.first_branch
    branches = (
        first_branch[graph.source[graph.parent]] + np.arange(len(graph.child)) - graph.first[graph.parent]
    )
    passing = graph.reach(shares)[graph.parent] * shares
    return np.asarray(np.fmin(np.bincount(branches, passing, first_branch[-1]), 1))


def least_at_stake(tree: CompiledTree, ranges: Mapping[Input, Range], kept: int) -> Omitted:
    """All but `kept` of these payoffs.

    A policy's value is linear in a payoff, and the slope is the probability of its branch. So no value moves by more
    than the payoff does, times the probability of the branch if every decision led towards it. Half of those that
    are kept matter most under today's policy, and the rest have the highest such bound.
    """
    payoffs = list(ranges)
    if len(payoffs) <= kept:
        return Omitted([], 0.0)
    problem = tree.problem
    branches = [branch_of(tree, each) for each in payoffs]
    widths = np.array([np.ptp([each.now, *ends]) for each, ends in ranges.items()])
    widths *= [abs(tree.weights.get(each.criterion, 1)) for each in payoffs]
    chances = problem.probabilities[problem.graph.row] if tree.averages else np.ones(len(problem.graph.row))
    bounds = widths * _by_branch(tree, chances)[branches]
    today = widths * _by_branch(tree, problem.shares(problem.policy))[branches]
    leading = np.argsort(-today, kind="stable")[: kept // 2]
    bounds[leading[today[leading] > 0]] = np.inf
    rest = np.argsort(-bounds, kind="stable")[kept:]
    at_most = np.inf if tree.layout.utility else float(bounds[rest].max())
    return Omitted([payoffs[i] for i in rest], at_most)

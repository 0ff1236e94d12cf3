"""Whole policies: a choice at every decision that the earlier choices can lead to.

A policy is, by state, the edge that is taken there. Decisions that cannot be told apart take the same choice.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Flags, Floats, Ints, TooBigError, rounding_error

_UNDECIDED = -1


class _Point(NamedTuple):
    policy: Ints
    cost: float
    effect: float


@dataclass(frozen=True, eq=False)
class Policies:
    graph: Graph
    probabilities: Floats
    """By row, given the path."""

    @cached_property
    def _aligned(self) -> Ints:
        sets = self.graph.information_sets
        return sets.aligned if sets else np.arange(len(self.graph.child))

    @cached_property
    def _groups(self) -> Ints:
        sets = self.graph.information_sets
        return sets.group if sets else np.arange(len(self.graph.kind))

    def _policy_of(self, choices: Ints) -> Ints:
        """From each state's number of its choice. An undecided one takes the first."""
        return np.append(0, self._aligned[self.graph.first[1:-1] + choices[1:].clip(0)])

    def _shares(self, policy: Ints, is_decided: Flags) -> Floats:
        """By edge, the probability that it is taken from its state."""
        graph = self.graph
        shares = np.where(graph.leaves(Kind.DECIDE), 0, self.probabilities[graph.row])
        shares[policy[is_decided]] = 1
        return shares

    def chosen(self, policy: Ints) -> Flags:
        """By edge: the policy would choose it."""
        chosen = np.zeros(len(self.graph.child), dtype=bool)
        chosen[policy[self.graph.kind == Kind.DECIDE]] = True
        return chosen

    def taken(self, policy: Ints) -> Flags:
        """By edge: the policy chooses it, at a decision that it can reach. Policies that agree in this are one."""
        graph = self.graph
        reach = graph.reach(self._shares(policy, graph.kind == Kind.DECIDE))
        return np.asarray(self.chosen(policy) & (reach[graph.parent] > 0))

    def every(self, most: int) -> list[Ints] | None:
        """All of them, in the order of the branches, or None if there are more than `most`."""
        graph = self.graph
        decides = graph.kind == Kind.DECIDE
        widths = np.diff(graph.first)
        found: list[Ints] = []
        stack = [np.where(decides & (widths > 1), _UNDECIDED, 0)]
        while stack:
            choices = stack.pop()
            policy = self._policy_of(choices)
            is_open = choices == _UNDECIDED
            waiting = np.flatnonzero(is_open & (graph.reach(self._shares(policy, decides & ~is_open)) > 0))
            if not len(waiting):
                found.append(policy)
                continue
            # Each set that waits multiplies the policies that begin so.
            _, firsts = np.unique(self._groups[waiting], return_index=True)
            at_least = np.prod(widths[waiting[firsts]][:most], dtype=float, initial=1.0)
            if len(found) + len(stack) + at_least > most:
                return None
            members = self._groups == self._groups[waiting[-1]]
            stack += [np.where(members, choice, choices) for choice in reversed(range(widths[waiting[-1]]))]
        return found

    def best(self, rewards: Floats) -> Ints:
        """The policy with the highest mean total of these rewards, which are by edge."""
        graph = replace(self.graph, reward=rewards, reward_error=0.0, draws={})
        return Problem(graph, self.probabilities, {}).policy

    def totals(self, policy: Ints, rewards: Floats) -> Floats:
        """By state, the mean total of the rewards still to come, even under a rule that ignores the probabilities."""
        return self.graph.accumulate(self._shares(policy, self.graph.kind == Kind.DECIDE), rewards)

    def total(self, policy: Ints, rewards: Floats) -> float:
        return float(self.totals(policy, rewards)[self.graph.root])

    def rounding(self, policy: Ints, rewards: Floats) -> float:
        """A bound on the rounding in `total`: four operations for each layer, and one for each branch of a state."""
        operations = 4 * self.graph.layer[-1] + np.diff(self.graph.first).max()
        return float(rounding_error(self.total(policy, np.abs(rewards)), operations))

    def efficient(self, costs: Floats, effects: Floats) -> list[Ints]:
        """A policy at each corner of the frontier, and perhaps one more at each end. The rewards are by edge.

        Between two corners there is another exactly if some policy beats both at the price at which they tie, and one
        fold finds it (the dichotomy of Eisner and Severance). So k corners take about 2 k folds.
        """

        def point(rewards: Floats) -> _Point:
            policy = self.best(rewards)
            return _Point(policy, self.total(policy, costs), self.total(policy, effects))

        points = [point(-costs), point(effects)]
        gaps = [(points[0], points[1])]
        while gaps:
            cheap, dear = gaps.pop()
            extra_cost = dear.cost - cheap.cost
            extra_effect = dear.effect - cheap.effect
            if extra_cost <= 0 or extra_effect <= 0:
                continue
            between = point(extra_cost * effects - extra_effect * costs)
            gain = extra_cost * (between.effect - cheap.effect) - extra_effect * (between.cost - cheap.cost)
            sizes = extra_cost * np.abs(effects) + extra_effect * np.abs(costs)
            if gain > self.rounding(between.policy, sizes) + self.rounding(cheap.policy, sizes):
                points.append(between)
                gaps += [(cheap, between), (between, dear)]
            if len(points) > limits.POLICIES:
                raise TooBigError(f"more than {limits.POLICIES} policies are each best at some price")
        return [each.policy for each in points]

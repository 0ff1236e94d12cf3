"""The figures of a plan, from where it now stands."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.numbers import Flags, Floats, TooBigError
from sodesk.core.plans import atms, endings
from sodesk.core.plans.domain import STOP
from sodesk.core.plans.first_order import Comparison, compare, taken_as_known
from sodesk.results.trees import tree as trees
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan, ReportedTree, compile_plan
from sodesk.scenario.plans.world import World
from sodesk.scenario.trees.layout import Layout

_LOOK_BEYOND_STATES = 15_000
"""Longer horizons are tried until they have this many states in all, which takes a few tenths of a second."""
_HORIZON_GROWTH = 6
"""Each horizon that is tried has one more action, and another for every so many that were left."""


class LongerPlan(NamedTuple):
    horizon: int
    tree: trees.TreeAnalysis


@by_identity(64)
def stopping_edges(world: World, layout: Layout, wanted: int) -> Flags:
    """By edge: it stops where all of these facts hold. An observation leaves the layout, and so this, as it was."""
    return endings.stopping_edges(layout.unfolded.graph, layout.names, world.domain, wanted)


class PlanAnalysis:
    """Sets of facts are integers, as in `World.facts`."""

    def __init__(self, plan: CompiledPlan) -> None:
        self.plan = plan
        self.goal_labels = [goal.label for goal in plan.model.goals]

    @cached_property
    def tree(self) -> trees.TreeAnalysis:
        return trees.analysis_of(self.plan.tree)

    @property
    def problem(self) -> Problem:
        return self.plan.tree.problem

    def _stopping_edges(self, wanted: int) -> Flags:
        return stopping_edges(self.plan.world, self.plan.tree.layout, wanted)

    def end_probabilities(self, fact_sets: Iterable[int]) -> Floats:
        """For each set of facts, the probability that all of them hold at the end."""
        return endings.end_probabilities(self.problem, map(self._stopping_edges, fact_sets))

    @cached_property
    def goal_probabilities(self) -> dict[str, float]:
        """By label."""
        found = self.end_probabilities(goal.wanted for goal in self.plan.world.domain.goals)
        return dict(zip(self.goal_labels, found.tolist(), strict=True))

    @cached_property
    def fact_probabilities(self) -> dict[str, float]:
        """By name, the probability that the fact holds at the end."""
        facts = self.plan.world.facts
        return dict(zip(facts, self.end_probabilities(facts.values()).tolist(), strict=True))

    @by_identity(8)
    def true_probability(self, fact: str) -> Distribution:
        """The distribution of the true probability that the fact holds at the end."""
        indicator = endings.indicator_problem(self.problem, self._stopping_edges(self.plan.world.facts[fact]))
        return linear_forms.option_distributions(indicator, choose_again=False)[0]

    @cached_property
    def _endings(self) -> list[endings.Ending]:
        plan = self.plan
        return endings.endings(self.problem, plan.tree.layout.names, plan.world.domain, len(plan.history))

    @by_identity(8)
    def label(self, fact: str) -> list[tuple[endings.Assumption, ...]]:
        """The smallest sets of outcomes under which the fact is sure to hold at the end. Raises TooBigError."""
        world = self.plan.world
        return atms.label(
            [ending.assumptions for ending in self._endings],
            [world.domain.holds(ending.situation, world.facts[fact]) for ending in self._endings],
        )

    @cached_property
    def first_order(self) -> Problem:
        """As a planner sees it who treats each estimate as certain."""
        tree = self.plan.tree
        known = taken_as_known({name: each.belief for name, each in tree.beliefs.items()})
        if isinstance(tree, ReportedTree):
            return tree.given_reports(known)
        return replace(self.problem, beliefs=known)

    @cached_property
    def against_first_order(self) -> Comparison:
        return compare(self.problem, self.first_order)

    @cached_property
    def longer_plan_that_acts(self) -> LongerPlan | None:
        """A longer horizon under which stopping now is not the best, with the plan under it, if one is found."""
        horizon = self.plan.world.horizon
        states = len(self.problem.graph.kind)
        while states < _LOOK_BEYOND_STATES and horizon < limits.HORIZON:
            actions_left = horizon - len(self.plan.history)
            horizon = min(limits.HORIZON, horizon + 1 + actions_left // _HORIZON_GROWTH)
            try:
                longer = trees.TreeAnalysis(self.plan.tree_with_horizon(horizon))
                if STOP not in longer.best:
                    return LongerPlan(horizon, longer)
            except TooBigError:
                break
            states += len(longer.tree.problem.graph.kind)
        return None


analysis_of = by_identity(8)(PlanAnalysis)


def analyse_plan(scenario: Scenario, name: str) -> PlanAnalysis:
    return analysis_of(compile_plan(scenario, name))

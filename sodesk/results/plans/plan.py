"""The figures of a plan, from where it now stands."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.shifts import error_from
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.information.regret import gain_scale
from sodesk.core.numbers import Estimate, Floats, TooBigError, tied, within
from sodesk.core.plans import atms, endings
from sodesk.core.plans.domain import STOP
from sodesk.core.plans.first_order import Comparison, compare, taken_as_known
from sodesk.core.plans.hidden.doubt import ROUNDING, Doubt
from sodesk.core.plans.hidden.policy import HiddenMoment
from sodesk.core.progress import checkpoint
from sodesk.results.trees import tree as trees
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan, HiddenTree, ReportedTree, compile_plan
from sodesk.scenario.plans.course import Course
from sodesk.scenario.plans.world import World
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.layout import Layout

_LOOK_BEYOND_STATES = 15_000
"""Longer horizons are tried until they have this many states in all, which takes a few tenths of a second."""
_WORK_OF_A_STATE = 500
"""So much of a search under a hidden start takes as long as one of those states."""
_STATES_OF_A_LAYER = 50
"""Each step of such a search, however small, takes as long as so many."""
_HORIZON_GROWTH = 6
"""Each horizon that is tried has one more action, and another for every so many that were left."""


class LongerPlan(NamedTuple):
    horizon: int
    tree: trees.TreeAnalysis


@by_identity(64)
def stopping_edges(world: World, layout: Layout, wanted: int) -> Floats:
    """As `endings.stopping_edges`. An observation leaves the layout, and so this, as it was."""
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

    @property
    def is_uncertain(self) -> bool:
        """Whether some true probabilities that it uses are unknown."""
        return self.tree.is_uncertain

    @property
    def curves(self) -> list[Distribution]:
        """By first move, the distribution of its true expected value under today's policy."""
        return self.tree.curves

    @cached_property
    def _hidden_bits(self) -> dict[str, int]:
        """By name, each fact that a hidden draw can add to the start."""
        world = self.plan.world
        names = (name for each in world.hidden for facts in each.facts for name in world.names(facts))
        return {name: world.facts[name] for name in names}

    def hidden_facts_at(self, moment: endings.AnyMoment) -> dict[str, float]:
        """For each fact that a hidden draw can add to the start, the probability that it holds there."""
        domain = self.plan.world.domain
        return {name: moment.probability(domain, bit) for name, bit in self._hidden_bits.items()}

    def _shifts_at(self, moment: endings.AnyMoment, wanted: int) -> Floats | float:
        """What sampled beliefs leave in the probability that all of these facts hold there."""
        return moment.shifts(self.plan.world.domain, wanted) if isinstance(moment, HiddenMoment) else 0.0

    @cached_property
    def hidden_estimates(self) -> dict[str, Estimate]:
        """The `hidden_facts`, with their errors."""
        now = self.plan.now
        return {
            name: within(probability, float(error_from(self._shifts_at(now, self._hidden_bits[name]))))
            for name, probability in self.hidden_facts.items()
        }

    @property
    def hidden_facts(self) -> dict[str, float]:
        return self.hidden_facts_at(self.plan.now)

    @cached_property
    def _stops(self) -> dict[endings.AnyMoment, float]:
        return endings.stops(self.problem, self.plan.tree.layout.names)

    def _at_end(self, probability_at: Callable[[Any], float]) -> float:
        """The probability of something when the plan stops, from its probability at each moment."""
        checkpoint()
        return min(1.0, math.fsum(share * probability_at(moment) for moment, share in self._stops.items()))

    def end_probabilities(self, fact_sets: Iterable[int]) -> Floats:
        """For each set of facts, the probability that all of them hold at the end."""
        domain = self.plan.world.domain
        return np.array([self._at_end(methodcaller("probability", domain, wanted)) for wanted in fact_sets])

    @cached_property
    def goal_probabilities(self) -> dict[str, float]:
        """By label."""
        found = self.end_probabilities(goal.wanted for goal in self.plan.world.domain.goals)
        return dict(zip(self.goal_labels, found.tolist(), strict=True))

    def _end_error(self, wanted: int) -> float:
        """What sampled beliefs may leave in one of the `end_probabilities`."""
        problem = self.problem
        if not problem.is_sampled:
            return 0.0
        edges = stopping_edges(self.plan.world, self.plan.tree.layout, wanted)
        on_the_way = problem.shifts_under(edges, problem.policy)[problem.graph.root]
        at_stops = sum(share * self._shifts_at(moment, wanted) for moment, share in self._stops.items())
        return float(error_from(on_the_way + at_stops))

    @cached_property
    def goal_estimates(self) -> dict[str, Estimate]:
        """The `goal_probabilities`, with their errors."""
        goals = zip(self.goal_probabilities.items(), self.plan.world.domain.goals, strict=True)
        return {label: within(p, self._end_error(goal.wanted)) for (label, p), goal in goals}

    @cached_property
    def fact_probabilities(self) -> dict[str, float]:
        """By name, the probability that the fact holds at the end."""
        facts = self.plan.world.facts
        return dict(zip(facts, self.end_probabilities(facts.values()).tolist(), strict=True))

    @by_identity(8)
    def true_probability(self, fact: str) -> Distribution:
        """The distribution of the true probability that the fact holds at the end."""
        edges = stopping_edges(self.plan.world, self.plan.tree.layout, self.plan.world.facts[fact])
        indicator = endings.indicator_problem(self.problem, edges)
        return linear_forms.option_distributions(indicator, choose_again=False)[0]

    @cached_property
    def _endings(self) -> list[endings.Ending]:
        plan = self.plan
        return endings.endings(self.problem, plan.tree.layout.nodes, len(plan.history))

    @by_identity(8)
    def label(self, fact: str) -> list[tuple[endings.Assumption, ...]]:
        """The smallest sets of outcomes under which the fact is sure to hold at the end. Raises TooBigError."""
        world = self.plan.world
        return atms.label(
            [ending.assumptions for ending in self._endings],
            [ending.moment.probability(world.domain, world.facts[fact]) == 1 for ending in self._endings],
        )

    @cached_property
    def first_order(self) -> Problem:
        """As a planner sees it who treats each estimate as certain."""
        tree = self.plan.tree
        known = taken_as_known({name: each.belief for name, each in tree.beliefs.items()})
        if isinstance(tree, ReportedTree):
            return tree.given_reports(known)
        return replace(self.problem, beliefs=known)

    @property
    def first_order_tree(self) -> CompiledTree:
        """That whose nodes `first_order` has."""
        return self.plan.tree

    @cached_property
    def against_first_order(self) -> Comparison:
        return compare(self.problem, self.first_order)

    @cached_property
    def longer_plan_that_acts(self) -> LongerPlan | None:
        """A longer horizon under which stopping now is not the best, with the plan under it, if one is found."""
        horizon = self.plan.world.horizon
        states = _states_searched(self.plan.tree)
        while states < _LOOK_BEYOND_STATES and horizon < limits.HORIZON:
            actions_left = horizon - len(self.plan.history)
            horizon = min(limits.HORIZON, horizon + 1 + actions_left // _HORIZON_GROWTH)
            try:
                longer = trees.TreeAnalysis(self.plan.tree_with_horizon(horizon))
                if STOP not in longer.best:
                    return LongerPlan(horizon, longer)
            except TooBigError:
                break
            states += _states_searched(longer.tree)
        return None


def _states_searched(tree: CompiledTree) -> int:
    states = len(tree.problem.graph.kind)
    if isinstance(tree, HiddenTree):
        states += tree.policy.work // _WORK_OF_A_STATE + tree.policy.position.steps * _STATES_OF_A_LAYER
    return states


class HiddenAnalysis(PlanAnalysis):
    """Under a hidden start. The tree's probabilities are fixed, so doubt about them takes another route."""

    def _doubt_of(self, tree: CompiledTree) -> Doubt:
        assert isinstance(tree, HiddenTree)
        return Doubt(tree.policy, {name: each.belief for name, each in self.plan.beliefs.items()})

    @cached_property
    def doubt(self) -> Doubt:
        return self._doubt_of(self.plan.tree)

    @property
    def is_uncertain(self) -> bool:
        return bool(self.doubt.unknowns)

    @cached_property
    def curves(self) -> list[Distribution]:
        return self.doubt.distributions([self.doubt.value(option) for option in range(len(self.tree.labels))])

    @by_identity(8)
    def true_probability(self, fact: str) -> Distribution:
        ending = self.doubt.ending_with(self.problem.leader, self.plan.world.facts[fact])
        return self.doubt.distributions([ending])[0]

    @cached_property
    def first_order_tree(self) -> CompiledTree:
        """The first-order planner still weighs the evidence about the start, but takes each estimate as certain."""
        plan = self.plan
        if not self.is_uncertain:
            return plan.tree
        known = taken_as_known({name: each.belief for name, each in plan.beliefs.items()})
        course = Course.of(plan.world, known, plan.model, ("plans", plan.name))
        return plan.hidden_tree(course, plan.world.horizon, plan.model.started)

    @cached_property
    def first_order(self) -> Problem:
        return self.first_order_tree.problem

    @cached_property
    def against_first_order(self) -> Comparison:
        doubt = self._doubt_of(self.first_order_tree)
        real = doubt.mean(doubt.value(self.first_order.leader))
        best = self.problem.value
        slack = ROUNDING * (abs(best) + self.problem.stake)
        real = best if tied(real, best, slack) else real
        promised = real if tied(self.first_order.value, real, slack) else self.first_order.value
        return Comparison(promised, real, best, best - real)

    @cached_property
    def cut_short(self) -> float:
        """The probability that the horizon ends the plan where one more action might have reached a goal."""
        plan = self.plan
        domain = plan.world.domain
        left = plan.world.horizon - len(plan.history)

        @cache
        def might_gain(situation: int) -> bool:
            after = (
                effect.on(situation) for action in domain.possible(situation) for effect in action.effects
            )
            return any(domain.collected(each) > domain.collected(situation) for each in after)

        def cut_short(moment: HiddenMoment) -> float:
            if moment.step != left:
                return 0.0
            return moment.knowledge.probability(lambda each: might_gain(each.situation))

        return self._at_end(cut_short)

    @by_identity(64)
    def clairvoyance(self, beliefs: Sequence[str]) -> Estimate:
        """The gain from being told how the hidden draws of these beliefs came out. Raises TooBigError."""
        draws = [i for i, each in enumerate(self.plan.world.hidden) if each.belief in beliefs]
        return self.doubt.clairvoyance(self.problem.leader, draws) + self.problem.sampled_belief_error * 2

    @by_identity(64)
    def evppi(self, beliefs: Sequence[str]) -> Estimate:
        """The gain from knowing their true probabilities, with the start still hidden. Raises TooBigError."""
        return self.doubt.evppi(self.problem.leader, beliefs, gain_scale(self.problem))


@by_identity(8)
def analysis_of(plan: CompiledPlan) -> PlanAnalysis:
    return HiddenAnalysis(plan) if plan.course else PlanAnalysis(plan)


def analyse_plan(scenario: Scenario, name: str) -> PlanAnalysis:
    return analysis_of(compile_plan(scenario, name))

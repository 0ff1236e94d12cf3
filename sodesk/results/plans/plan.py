"""What do I do next?"""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.numbers import Estimate, Floats, Ints, TooBigError, estimates, tied
from sodesk.core.plans.domain import STOP
from sodesk.results.figures import Figures, once
from sodesk.results.plans.recognition import guess
from sodesk.results.trees import tree as trees
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan, ReportedTree, compile_plan, stops_with

_LOOK_BEYOND_STATES = 15_000
"""Longer horizons are tried until they have this many states in all, which takes a few tenths of a second."""


class PlanAnalysis:
    def __init__(self, plan: CompiledPlan) -> None:
        self.plan, self.goal_labels = plan, [goal.label for goal in plan.model.goals]

    @once
    def tree(self) -> trees.TreeAnalysis:
        return trees.analysis_of(self.plan.tree)

    @property
    def problem(self) -> Problem:
        return self.plan.tree.problem

    @property
    def policy(self) -> Ints:
        return self.problem.policy

    def goal_chances(self, policy: Ints) -> Floats:
        return self.chances([wanted for wanted, _ in self.plan.world.domain.goals], policy)

    def chances(self, facts: list[int], policy: Ints) -> Floats:
        """That each set of facts holds at the end."""
        graph, world, shares = self.problem.graph, self.plan.world, self.problem.shares(policy)
        taken = graph.reach(shares)[graph.parent] * shares
        return np.array(
            [min(1, taken[stops_with(world, self.plan.tree.layout, wanted)].sum()) for wanted in facts],
            dtype=float,
        )

    @once
    def goals(self) -> Floats:
        return self.goal_chances(self.policy)

    def chance_of(self, wanted: int) -> Distribution:
        """The distribution of the real probability that these facts hold at the end."""
        problem = self.problem
        graph = replace(
            problem.graph, reward=stops_with(self.plan.world, self.plan.tree.layout, wanted) * 1.0
        )
        whole = replace(problem, graph=graph, kept=(problem.odds, self.policy))
        return linear_forms.option_lines(
            whole.onward(np.array([graph.root]), np.zeros(1), {}), choose_again=False
        )[0]

    @once
    def first_order(self) -> Problem:
        """As a planner sees it who takes the odds as known, and so learns nothing from what happens."""
        tree = self.plan.tree
        known = {
            name: Belief.of([PointMass(each.belief.mean)], each.belief.size)
            for name, each in tree.beliefs.items()
        }
        if isinstance(tree, ReportedTree):
            return tree.given_reports(known)
        return replace(self.problem, beliefs=known)

    def first_order_verdict(self) -> str:
        best, naive = self.problem.value, self.first_order
        really = float(self.problem.graph.fold(self.problem.odds[:, None], naive.policy)[-1, 0])
        promised, gets, ours = words.numbers([naive.value, really, best])
        if tied(really, best, 2 * self.problem.value_error):
            return f"Taking the odds as known leads to as good a plan here. It promises {promised}, and is really worth {gets}."
        return f"The first-order plan promises {promised} and is really worth {gets}. Learning as you go is worth {ours}, so ignoring that costs {words.number(best - really)}."

    @property
    def is_watching(self) -> bool:
        """Another agent has been watched, and there are goals to tell apart."""
        return bool(self.plan.model.watched and self.goal_labels)

    def figures(self, trials: tuple[int, ...]) -> Figures:
        figures: Figures = {
            "value": lambda: Estimate(self.tree.value),
            "goals": lambda: dict(zip(self.goal_labels, estimates(self.goals), strict=True)),
            "best": lambda: self.tree.best,
            "options": lambda: dict(zip(self.tree.labels, estimates(self.tree.options), strict=True)),
        }
        if self.is_watching:
            figures["watched"] = lambda: guess(self.plan).figures()
        return figures

    @once
    def _horizon_worth_acting(self) -> tuple[int, trees.TreeAnalysis] | None:
        """A longer horizon under which stopping now is not the best, with the plan under it, if one is found."""
        horizon = self.plan.world.horizon
        states = len(self.problem.graph.kind)
        while states < _LOOK_BEYOND_STATES and horizon < limits.HORIZON:
            horizon = min(limits.HORIZON, horizon + 1 + (horizon - len(self.plan.history)) // 6)
            try:
                longer = trees.TreeAnalysis(self.plan.tree_with_horizon(horizon))
                if STOP not in longer.best:
                    return horizon, longer
            except TooBigError:
                break
            states += len(longer.tree.problem.graph.kind)
        return None

    def _advice_to_stop(self) -> str:
        world = self.plan.world
        collected = words.number(self.tree.value)
        held = [
            words.named(label) for label, chance in zip(self.goal_labels, self.goals, strict=True) if chance
        ]
        if held:
            collected += f" for {words.listed(held)}"
        stop = f"Stop, and collect {collected}."
        if not world.domain.possible(self.plan.situation):
            return f"{stop} No action can be taken."
        if not world.domain.can_gain(self.plan.situation):
            return f"{stop} No action is worth more than it costs."
        limit = f"the horizon of {words.counted(world.horizon, 'action')}"
        if self._horizon_worth_acting:
            horizon, longer = self._horizon_worth_acting
            return (
                f"Stop only if {limit} is a real limit: that collects {collected}. "
                f"With a horizon of {horizon:,}, {words.named(longer.best[0])} is worth {words.number(longer.value)}."
            )
        if len(self.plan.history) == world.horizon:
            return f"{stop} No more actions are allowed."
        return f"{stop} Within {limit}, none is worth more than it costs."

    def advice(self) -> str:
        """What to do next, on one's own account."""
        started = self.plan.model.started
        best = [words.named(label) for label in self.tree.best]
        if started:
            opening = f"{best[0]} is under way"
        elif self.tree.best[0] == STOP:
            return self._advice_to_stop()
        else:
            opening = f"Next, {words.listed(best, 'or')}"
        advice = f"{opening}: worth {words.number(self.tree.value)}."
        chances = [
            f"{words.named(label)} {words.percent(chance)}"
            for label, chance in zip(self.goal_labels, self.goals, strict=True)
        ]
        if not chances:
            return advice
        # Moves that tie in worth can differ in the goals that they reach.
        plan = "The plan" if len(best) == 1 else f"The plan that begins with {best[0]}"
        return f"{advice} {plan} reaches {words.listed(chances)} of the time."

    def verdict(self) -> str:
        return guess(self.plan).verdict() if self.is_watching else self.advice()

    def details(self, trials: tuple[int, ...]) -> list[str]:
        lines = []
        if self.is_watching:
            lines += guess(self.plan).details()
            lines.append(f"If you act yourself, with all the goals as your own: {self.advice()}")
        worths = words.numbers(self.tree.options)
        lines += [f"{label}: {worth}" for label, worth in zip(self.tree.labels, worths, strict=True)]
        if self.tree.is_uncertain:
            lines.append(self.first_order_verdict())
        return lines


analysis_of = by_identity(8)(PlanAnalysis)


def analyse_plan(scenario: Scenario, name: str) -> PlanAnalysis:
    return analysis_of(compile_plan(scenario, name))

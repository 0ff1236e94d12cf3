"""What do I do next?"""

from dataclasses import replace

import numpy as np

from sodesk.analysis import trees, words
from sodesk.analysis.figures import Figures, once
from sodesk.core import laws
from sodesk.core.belief import Belief
from sodesk.core.line import Line
from sodesk.core.numbers import Estimate, Flags, Floats, Ints, estimates, tied
from sodesk.core.parts import Spike
from sodesk.core.plans import STOP
from sodesk.core.problem import Problem
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans import CompiledPlan, World, compile_plan
from sodesk.scenario.trees import Layout


@by_identity(64)
def stops_with(world: World, layout: Layout, wanted: int) -> Flags:
    """By edge: it stops where these facts hold."""
    graph = layout.unfolded.graph
    holds = np.array([world.domain.holds(key.situation, wanted) for key in layout.nodes])
    return np.asarray((graph.child == 0) & holds[graph.source[graph.parent]])


class PlanAnalysis:
    def __init__(self, plan: CompiledPlan) -> None:
        self.plan, self.goal_labels = plan, [goal.label for goal in plan.model.goals]

    @once
    def tree(self) -> trees.TreeAnalysis:
        return trees.analysis_of(self.plan.tree)

    @property
    def problem(self) -> Problem:
        return self.plan.tree.problem

    @once
    def policy(self) -> Ints:
        """The best, but for an action that has been started: that is now a premise."""
        policy, started = self.problem.policy.copy(), self.plan.model.started
        if started:
            policy[-1] = self.problem.graph.first[-2] + self.tree.labels.index(started.action)
        return policy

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

    def chance_of(self, wanted: int) -> Line:
        """The distribution of the real probability that these facts hold at the end."""
        problem = self.problem
        graph = replace(
            problem.graph, reward=stops_with(self.plan.world, self.plan.tree.layout, wanted) * 1.0
        )
        whole = Problem(graph, problem.fixed, problem.beliefs, (problem.odds, self.policy))
        return laws.option_lines(whole.onward(np.array([graph.root]), np.zeros(1), {}), choose_again=False)[0]

    @once
    def first_order(self) -> Problem:
        """As a planner sees it who takes the odds as known, and so learns nothing from what happens."""
        return replace(
            self.problem,
            beliefs={
                name: Belief.of([Spike(each.mean)], each.size) for name, each in self.problem.beliefs.items()
            },
        )

    def first_order_verdict(self) -> str:
        best, naive = self.problem.value, self.first_order
        really = float(self.problem.graph.fold(self.problem.odds[:, None], naive.policy)[-1, 0])
        promised, gets, ours = words.numbers([naive.value, really, best])
        if tied(really, best):
            return f"Taking the odds as known leads to as good a plan here. It promises {promised}, and is really worth {gets}."
        return f"The first-order plan promises {promised} and is really worth {gets}. Learning as you go is worth {ours}, so ignoring that costs {words.number(best - really)}."

    def figures(self, trials: tuple[int, ...]) -> Figures:
        return {
            "value": lambda: Estimate(self.tree.value),
            "goals": lambda: dict(
                zip(self.goal_labels, estimates(self.goal_chances(self.problem.policy)), strict=True)
            ),
            "best": lambda: self.tree.best,
            "options": lambda: dict(zip(self.tree.labels, estimates(self.tree.options), strict=True)),
        }

    def verdict(self) -> str:
        started, best = self.plan.model.started, self.tree.best
        worth = words.number(self.tree.options[self.policy[-1] - self.problem.graph.first[-2]])
        if best[0] == STOP and not started:
            held = [
                words.named(label)
                for label, chance in zip(self.goal_labels, self.goals, strict=True)
                if chance
            ]
            why = (
                "No more actions are allowed"
                if len(self.plan.history) == self.plan.world.horizon
                else "No action is worth more than it costs"
                if len(self.tree.labels) > 1
                else "No action can be taken"
            )
            return f"Stop, and collect {worth}{f' for {words.listed(held)}' * bool(held)}. {why}."
        opening = (
            f"{words.named(started.action)} is under way"
            if started
            else f"Next, {words.listed(map(words.named, best), 'or')}"
        )
        chances = [
            f"{words.named(label)} {words.percent(chance)}"
            for label, chance in zip(self.goal_labels, self.goals, strict=True)
        ]
        return (
            f"{opening}: worth {worth}."
            + f" The plan reaches {words.listed(chances)} of the time." * bool(chances)
        )

    def details(self, trials: tuple[int, ...]) -> list[str]:
        lines = [
            f"{label}: {text}"
            for label, text in zip(self.tree.labels, words.numbers(self.tree.options), strict=True)
        ]
        return lines + [self.first_order_verdict()] * self.tree.is_uncertain


analysis_of = by_identity(8)(PlanAnalysis)


def analyse_plan(scenario: Scenario, name: str) -> PlanAnalysis:
    return analysis_of(compile_plan(scenario, name))

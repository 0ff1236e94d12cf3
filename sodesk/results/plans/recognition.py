"""Which goal is another agent pursuing? Section 1.1.4 of Myers (1992)."""

from dataclasses import dataclass

import numpy as np
import scipy

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats, estimates, is_best
from sodesk.results.figures import Figures, NoFigure
from sodesk.scenario.cache import by_identity
from sodesk.scenario.plans.compile import CompiledPlan, World, stops_with
from sodesk.scenario.trees.compile import Layout

_CHANCE_ROUNDING = 1e-10
"""Relative. A chance is exp(care * worth), which magnifies the rounding in a worth by care * worth."""


@dataclass(frozen=True, eq=False)
class Guess:
    goals: list[str]
    chances: Floats
    """By [actions watched, goal], from none."""
    actions: list[str]
    next: Floats

    def verdict(self) -> str:
        seen, now = len(self.chances) - 1, self.chances[-1]
        goals, actions = (
            words.listed(
                (words.named(names[i]) for i in np.flatnonzero(is_best(p, _CHANCE_ROUNDING * p))), "or"
            )
            for names, p in ((self.goals, now), (self.actions, self.next))
        )
        guess = (
            f"After {words.counted(seen, 'action')}, the goal is most likely {goals} ({words.percent(now.max())})."
            if seen
            else "Before any action, all goals are equally likely."
        )
        return f"{guess} Expect {actions} next ({words.percent(self.next.max())})."

    def details(self) -> list[str]:
        goals = zip(self.goals, self.chances[-1].tolist(), strict=True)
        actions = zip(self.actions, self.next.tolist(), strict=True)
        return [
            *(f"Its goal is {label}: {words.percent(chance)}" for label, chance in goals),
            *(f"Its next action is {label}: {words.percent(chance)}" for label, chance in actions),
        ]

    def figures(self) -> Figures:
        return {
            "goals": dict(zip(self.goals, estimates(self.chances[-1]), strict=True)),
            "next": dict(zip(self.actions, estimates(self.next), strict=True)),
        }


@by_identity(2)
def _worths(world: World, layout: Layout, *beliefs: Belief) -> Floats:
    """By [edge, goal], for an agent who has that goal alone, and will act at its best from then on."""
    graph = layout.unfolded.graph
    odds = Problem(graph, layout.unfolded.fixed, dict(zip(layout.learns, beliefs, strict=True))).odds
    rewards = np.column_stack(
        [
            np.where(graph.child == 0, value * stops_with(world, layout, wanted), graph.reward)
            for wanted, value in world.domain.goals
        ]
    )
    return np.asarray(
        rewards + graph.fold(np.repeat(odds[:, None], rewards.shape[1], axis=1), reward=rewards)[graph.child]
    )


def guess(plan: CompiledPlan) -> Guess:
    """It takes an action with a probability in proportion to exp(care * the action's worth for its goal)."""
    if not plan.model.goals:
        raise NoFigure("describe some goals first")
    tree = plan.tree_from(plan.world.start, 0)
    graph, layout = tree.layout.unfolded.graph, tree.layout
    worths = _worths(plan.world, layout, *(belief.belief for belief in tree.beliefs.values()))
    state, logs = graph.root, [np.zeros(worths.shape[1])]

    def labels() -> list[str]:
        return list(layout.nodes[layout.names[graph.source[state]]].labels)

    for action, effect, _ in plan.watched:
        i = labels().index(action.name)
        logs.append(logs[-1] + scipy.special.log_softmax(plan.care * worths[graph.edges(state)], axis=0)[i])
        state = graph.child[graph.first[state] + i]
        state = graph.child[graph.first[state] + labels().index(effect.label)] if action.belief else state
    chances = scipy.special.softmax(logs, axis=1)
    return Guess(
        [goal.label for goal in plan.model.goals],
        chances,
        labels(),
        scipy.special.softmax(plan.care * worths[graph.edges(state)], axis=0) @ chances[-1],
    )

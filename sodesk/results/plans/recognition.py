"""What another agent's actions say of its goal, and of its next move."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats
from sodesk.core.plans.recognition import goal_worths, most_likely, recognise
from sodesk.results.figures import NoFigure
from sodesk.results.plans.plan import stopping_edges
from sodesk.scenario.plans.compile import CompiledPlan
from sodesk.scenario.plans.world import World
from sodesk.scenario.trees.layout import Layout


@dataclass(frozen=True, eq=False)
class Guess:
    goals: list[str]
    posteriors: Floats
    """By [actions watched, goal], from none watched."""
    moves: list[str]
    """Those that the agent can make now."""
    next_move: Floats
    """By move, the probability that it comes next."""

    @property
    def goal_probabilities(self) -> dict[str, float]:
        return dict(zip(self.goals, self.posteriors[-1].tolist(), strict=True))

    @property
    def move_probabilities(self) -> dict[str, float]:
        return dict(zip(self.moves, self.next_move.tolist(), strict=True))

    @property
    def likeliest_goals(self) -> list[str]:
        return [self.goals[i] for i in most_likely(self.posteriors[-1])]

    @property
    def likeliest_moves(self) -> list[str]:
        return [self.moves[i] for i in most_likely(self.next_move)]


def is_watching(plan: CompiledPlan) -> bool:
    """Another agent has been watched, and there are goals to tell apart."""
    return bool(plan.model.watched and plan.model.goals)


@by_identity(2)
def _worths(world: World, layout: Layout, *beliefs: Belief) -> Floats:
    """By [edge, goal]. They stay as they are while actions are watched, or the agent's care changes."""
    unfolded = layout.unfolded
    problem = Problem(unfolded.graph, unfolded.fixed, dict(zip(layout.learns, beliefs, strict=True)))
    collected = [goal.value * stopping_edges(world, layout, goal.wanted) for goal in world.domain.goals]
    return goal_worths(problem, np.column_stack(collected))


@by_identity(8)
def guess(plan: CompiledPlan) -> Guess:
    """The other agent begins at the start, whatever one has done oneself."""
    if not plan.model.goals:
        raise NoFigure("describe some goals first")
    tree = plan.tree_from(plan.world.start, 0)
    layout = tree.layout
    graph = layout.unfolded.graph

    def labels_at(state: int) -> list[str]:
        return list(layout.nodes[layout.names[graph.source[state]]].labels)

    def edge_named(state: int, label: str) -> int:
        return int(graph.first[state]) + labels_at(state).index(label)

    state = graph.root
    taken = []
    for step in plan.watched:
        taken.append(edge_named(state, step.action.name))
        state = graph.child[taken[-1]]
        if step.action.belief:
            state = graph.child[edge_named(state, step.effect.label)]
    worths = _worths(plan.world, layout, *(each.belief for each in tree.beliefs.values()))
    found = recognise(graph, worths, plan.care, taken, state)
    goals = [goal.label for goal in plan.model.goals]
    return Guess(goals, found.posteriors, labels_at(state), found.next_move)

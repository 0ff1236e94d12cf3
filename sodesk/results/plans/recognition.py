"""What another agent's actions say of its goal, of its beliefs, and of its next move."""

from dataclasses import dataclass

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Estimate, Floats, TooBigError, within
from sodesk.core.plans.recognition import errors_of, goal_worth_error, goal_worths, most_likely, recognise
from sodesk.results.figures import NoFigure
from sodesk.results.plans.plan import stopping_edges
from sodesk.scenario.plans.compile import CompiledPlan
from sodesk.scenario.plans.opinions import Candidate
from sodesk.scenario.plans.world import World
from sodesk.scenario.trees.layout import Layout


@dataclass(frozen=True, eq=False)
class Guess:
    goals: list[str]
    posteriors: Floats
    """By [actions watched, goal], from none watched."""
    candidates: list[str]
    """For what the agent believes. There are none if it is taken to believe as one does oneself."""
    candidate_posteriors: Floats
    """By [actions watched, candidate]."""
    joint: Floats
    """Now, by [candidate, goal]."""
    moves: list[str]
    """Those that the agent can make now."""
    next_move: Floats
    """By move, the probability that it comes next."""
    log_odds_error: float
    """What sampled beliefs may leave in the log odds of any of these."""

    def estimate_of(self, probability: float) -> Estimate:
        return within(probability, float(errors_of(np.array([probability]), self.log_odds_error)[0]))

    @property
    def goal_probabilities(self) -> dict[str, float]:
        return dict(zip(self.goals, self.posteriors[-1].tolist(), strict=True))

    @property
    def candidate_probabilities(self) -> dict[str, float]:
        return dict(zip(self.candidates, self.candidate_posteriors[-1].tolist(), strict=False))

    @property
    def likeliest_candidates(self) -> list[str]:
        return [self.candidates[i] for i in most_likely(self.candidate_posteriors[-1], self.log_odds_error)]

    @property
    def move_probabilities(self) -> dict[str, float]:
        return dict(zip(self.moves, self.next_move.tolist(), strict=True))

    @property
    def likeliest_goals(self) -> list[str]:
        return [self.goals[i] for i in most_likely(self.posteriors[-1], self.log_odds_error)]

    @property
    def likeliest_moves(self) -> list[str]:
        return [self.moves[i] for i in most_likely(self.next_move, self.log_odds_error)]


def is_watching(plan: CompiledPlan) -> bool:
    """Another agent has been watched, and there are goals to tell apart."""
    return bool(plan.model.watched and plan.model.goals)


@by_identity(limits.CANDIDATES)
def _worths(world: World, layout: Layout, *beliefs: Belief) -> tuple[Floats, float]:
    """By [edge, goal], and their error. They stay as they are while actions are watched, or the agent's care changes."""
    unfolded = layout.unfolded
    problem = Problem(unfolded.graph, unfolded.fixed, dict(zip(layout.learns, beliefs, strict=True)))
    collected = [goal.value * stopping_edges(world, layout, goal.wanted) for goal in world.domain.goals]
    by_goal = np.column_stack(collected)
    return goal_worths(problem, by_goal), goal_worth_error(problem, by_goal)


@by_identity(8)
def guess(plan: CompiledPlan) -> Guess:
    """The other agent begins at the start, whatever one has done oneself."""
    if not plan.model.goals:
        raise NoFigure("describe some goals first")
    if plan.course:
        raise NoFigure(
            "another agent cannot be watched in a plan with a hidden start, since what it has seen is unknown"
        )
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
    candidates = plan.candidates or [Candidate("", 1.0, {})]
    goals = [goal.label for goal in plan.model.goals]
    if len(graph.child) * len(candidates) * len(goals) > limits.WATCHED_WORTHS:
        raise TooBigError("it has too many moves to value for each goal and candidate; shorten the horizon")
    valued = [
        _worths(
            plan.world, layout, *(each.beliefs.get(name, own.belief) for name, own in tree.beliefs.items())
        )
        for each in candidates
    ]
    worths, errors = zip(*valued, strict=True)
    weights = np.repeat([each.weight for each in candidates], len(goals))
    found = recognise(graph, np.hstack(worths), weights, plan.care, taken, state)
    joint = found.posteriors.reshape(-1, len(candidates), len(goals))
    return Guess(
        goals=goals,
        posteriors=joint.sum(axis=1),
        candidates=[each.label for each in plan.candidates],
        candidate_posteriors=joint.sum(axis=2),
        joint=joint[-1],
        moves=labels_at(state),
        next_move=found.next_move,
        # Each choice, and the next, weighs two worths under each of two hypotheses.
        log_odds_error=4 * plan.care * max(errors) * (len(taken) + 1),
    )

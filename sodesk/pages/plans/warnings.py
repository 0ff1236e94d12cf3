"""What looks like a slip in a plan, though it is no fault."""

from collections.abc import Iterator

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.scenario.faults import nearest
from sodesk.scenario.plans.compile import CompiledPlan
from sodesk.scenario.plans.world import World

_LIKENESS = 0.6
"""How like another name, from 0 to 1, that of a fact which nothing makes true must be for a hint."""
_CLOSE_LIKENESS = 0.8
"""The same for a fact on which nothing depends. That is often meant, so only a close name is worth a warning."""


def plan_warnings(plan: CompiledPlan) -> list[str]:
    """Facts that look misspelt, actions that can never run, and goals that can never hold."""
    return _warnings(plan.world, tuple(goal.label for goal in plan.model.goals))


@by_identity(8)
def _warnings(world: World, goal_labels: tuple[str, ...]) -> list[str]:
    return [*_misspelt(world), *_unreachable(world, goal_labels)]


def _misspelt(world: World) -> Iterator[str]:
    made = world.start | world.domain.facts_made
    used = world.domain.facts_used
    for name in world.names(~made):
        yield f"nothing makes {words.named(name)} true{_hint(name, world.names(made), _LIKENESS)}"
    for name in world.names(made & ~used):
        if hint := _hint(name, world.names(made & used), _CLOSE_LIKENESS):
            yield f"nothing depends on {words.named(name)}{hint}"


def _hint(name: str, others: list[str], likeness: float) -> str:
    meant = nearest(name, others, likeness)
    return "" if meant is None else f"; did you mean {words.named(meant)}?"


def _unreachable(world: World, goal_labels: tuple[str, ...]) -> Iterator[str]:
    domain = world.domain
    explored = domain.explore(world.start, world.horizon)
    if explored is None:
        return
    for name in domain.actions:
        if name not in explored.actions:
            yield f"the action {words.named(name)} can never run within the horizon"
    for label, goal in zip(goal_labels, domain.goals, strict=True):
        if not any(domain.holds(situation, goal.wanted) for situation in explored.situations):
            yield f"the goal {words.named(label)} can never be reached within the horizon"

"""What looks like a slip in a plan, though it is no fault."""

from collections.abc import Iterator

from sodesk import words
from sodesk.scenario.cache import by_identity
from sodesk.scenario.faults import nearest
from sodesk.scenario.plans.compile import CompiledPlan, World


def plan_warnings(plan: CompiledPlan) -> list[str]:
    return _oversights(plan.world, tuple(goal.label for goal in plan.model.goals))


@by_identity(8)
def _oversights(world: World, labels: tuple[str, ...]) -> list[str]:
    """Facts that look misspelt, actions that can never run, and goals that can never hold."""
    domain, made, used = world.domain, world.start, 0
    for action in domain.actions.values():
        used |= action.needs | action.unless
        for effect in action.effects:
            made |= effect.add
    for needs, gives in domain.rules:
        made, used = made | gives, used | needs
    for wanted, _ in domain.goals:
        used |= wanted
    found = [
        f"nothing makes {words.named(name)} true{_hint(name, world.names(made))}"
        for name in world.names(~made)
    ]
    found += [
        f"nothing depends on {words.named(name)}{hint}"
        for name in world.names(made & ~used)
        if (hint := _hint(name, world.names(made & used), 0.8))
    ]
    return found + list(_never(world, labels))


def _hint(name: str, others: list[str], cutoff: float = 0.6) -> str:
    meant = nearest(name, others, cutoff)
    return "" if meant is None else f"; did you mean {words.named(meant)}?"


def _never(world: World, labels: tuple[str, ...]) -> Iterator[str]:
    """From a search of every situation within the horizon, unless there are very many."""
    domain, met, level, ran = world.domain, {world.start}, {world.start}, set[str]()
    for _ in range(world.horizon):
        moves = [(situation, action) for situation in level for action in domain.possible(situation)]
        ran.update(action.name for _, action in moves)
        met |= (
            level := {effect.on(situation) for situation, action in moves for effect in action.effects} - met
        )
        if len(met) > 20_000:
            return
    yield from (
        f"the action {words.named(name)} can never run within the horizon"
        for name in domain.actions
        if name not in ran
    )
    for label, (wanted, _) in zip(labels, domain.goals, strict=True):
        if not any(domain.holds(situation, wanted) for situation in met):
            yield f"the goal {words.named(label)} can never hold within the horizon"

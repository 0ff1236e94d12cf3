"""What looks like a slip in a plan, though it is no fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.plans.domain import Effect
from sodesk.scenario.faults import nearest
from sodesk.scenario.plans.compile import CompiledPlan
from sodesk.scenario.plans.world import World

_LIKENESS = 0.6
"""How like another name, from 0 to 1, that of a fact which nothing makes true must be for a hint."""
_CLOSE_LIKENESS = 0.8
"""The same for a fact on which nothing depends. That is often meant, so only a close name is worth a warning."""


def plan_warnings(plan: CompiledPlan) -> list[str]:
    """A belief that stands for one hidden fact, facts that look misspelt, actions that can never run, and goals that can never hold."""
    return _warnings(plan.world, tuple(goal.label for goal in plan.model.goals))


@by_identity(8)
def _warnings(world: World, goal_labels: tuple[str, ...]) -> list[str]:
    return [*_drawn_afresh(world), *_misspelt(world), *_unreachable(world, goal_labels)]


def _drawn_afresh(world: World) -> Iterator[str]:
    for belief in beliefs_used_as_facts(world):
        if belief in (each.belief for each in world.hidden):
            remedy = "so it tells nothing of the hidden one; give the action a case for each hidden fact"
        else:
            remedy = "as if it could change at every step; if it is one hidden fact, make it hidden"
        yield f"{words.named(belief)} is drawn afresh by each action, {remedy}"


def beliefs_used_as_facts(world: World) -> list[str]:
    """Those that an action draws although they are hidden too, or of whose outcomes two actions await different ones.

    One repair works if the fault is "fuse", and another if it is "pump". But each draws a fault of its own.
    """
    uses: dict[str, list[Sequence[Effect]]] = defaultdict(list)
    for action in world.domain.actions.values():
        for case in action.all_cases:
            if case.belief:
                uses[case.belief].append(case.effects)
    hidden = {each.belief for each in world.hidden}
    return [belief for belief, own in uses.items() if belief in hidden or _await_different_outcomes(own)]


def _await_different_outcomes(uses: Sequence[Sequence[Effect]]) -> bool:
    """Whether two uses of a belief change anything, or make one same fact true, on outcomes that do not overlap."""
    awaited: dict[int, set[frozenset[int]]] = defaultdict(set)  # by a fact's bit, or under 0 for any change
    for effects in uses:
        awaited[0].add(frozenset(i for i, effect in enumerate(effects) if effect.add or effect.remove))
        added = reduce(or_, (effect.add for effect in effects))
        for bit in (1 << place for place in range(added.bit_length()) if added >> place & 1):
            awaited[bit].add(frozenset(i for i, effect in enumerate(effects) if effect.add & bit))
    pairs = (pair for sets in awaited.values() for pair in combinations(filter(None, sets), 2))
    return any(first.isdisjoint(second) for first, second in pairs)


def _misspelt(world: World) -> Iterator[str]:
    made = world.start | world.hidden_facts | world.domain.facts_made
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
    explored = domain.explore(world.starts, world.horizon)
    if explored is None:
        return
    for name in domain.actions:
        if name not in explored.actions:
            yield f"the action {words.named(name)} can never run within the horizon"
    for label, goal in zip(goal_labels, domain.goals, strict=True):
        if not any(domain.holds(situation, goal.wanted) for situation in explored.situations):
            yield f"the goal {words.named(label)} can never be reached within the horizon"

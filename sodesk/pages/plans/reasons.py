"""Why a fact holds at a node of a drawn plan, or does not."""

from itertools import pairwise
from typing import NamedTuple

from sodesk import words
from sodesk.core.plans.hidden.policy import HiddenMoment
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.plans.contingencies import Contingencies
from sodesk.scenario.plans.world import World

_DEEPEST = 2
_MOST_PREMISES = 3
"""Rules are followed back so far, and through so many of their needs, which keeps the answer to a few lines."""


class _Stage(NamedTuple):
    situation: int
    cause: str
    """The action and the outcome that led to it."""


def why(world: World, source: Contingencies, fact: str, node: DrawnNode) -> str:
    trail = []
    above: DrawnNode | None = node
    while above:
        moment = source.moment(above)
        if isinstance(moment, HiddenMoment):
            return _from_evidence(fact, moment.probability(world.domain, world.facts[fact]))
        if moment is not None:
            action = above.parent.name if above.parent else ""
            trail.append(_Stage(moment.situation, ": ".join(filter(None, (action, above.label)))))
        above = above.parent
    return _reason(world, fact, trail, 0)


def _from_evidence(fact: str, probability: float) -> str:
    """Under a hidden start there is no one situation to explain."""
    if probability in (0, 1):
        return f"{words.named(fact)} is {'true' if probability else 'false'} in every situation that is still possible."
    return f"Given what has been seen, {words.named(fact)} is true with probability {words.percent(probability)}."


def _reason(world: World, fact: str, trail: list[_Stage], depth: int) -> str:
    """`trail` runs back from the node to the start."""
    name = words.named(fact)
    bit = world.facts[fact]
    now = trail[0].situation

    def with_reasons(sentence: str, premises: list[str]) -> str:
        reasons = [_reason(world, each, trail, depth + 1) for each in premises] if depth < _DEEPEST else []
        return " ".join([sentence, *reasons])

    if not now & bit and world.domain.holds(now, bit):
        premises = world.names(world.domain.support(now, bit))
        grounds = words.listed(map(words.named, premises)) or "a rule that needs nothing"
        return with_reasons(f"{name} follows from {grounds}.", premises[:_MOST_PREMISES])
    for stage, before in pairwise(trail):
        if stage.situation & bit != before.situation & bit:
            change = "made true" if stage.situation & bit else "made false"
            return f"{name} was {change} by {words.named(stage.cause)}."
    if now & bit:
        return f"{name} has been true from the start."
    if lacking := world.names(world.domain.lacking(now, bit)):
        return with_reasons(f"{name} would need {words.named(lacking[0])}.", lacking[:1])
    return f"Nothing has made {name} true."

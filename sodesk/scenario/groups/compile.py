"""Check a group's model, and gather its members' counts."""

from dataclasses import dataclass

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import by_name
from sodesk.core.numbers import Floats
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown


@dataclass(frozen=True, eq=False)
class CompiledGroup:
    name: str
    members: tuple[str, ...]
    outcomes: tuple[str, ...]
    """In the order of the first member."""
    counts: Floats
    """Shape (members, outcomes)."""


def compile_group(scenario: models.Scenario, name: str) -> CompiledGroup:
    model = scenario.groups[name]
    model.check_keys(("groups", name))
    _check_names(model.members, scenario.beliefs, ("groups", name, "members"))
    return _gathered(name, tuple(compile_belief(scenario, member) for member in model.members))


def _check_names(members: tuple[str, ...], beliefs: dict[str, models.Belief], path: Path) -> None:
    if not 1 <= len(members) <= limits.GROUPS:
        raise Fault(path, f"a group needs from 1 to {limits.GROUPS:,} members, but this has {len(members):,}")
    for i, member in enumerate(members):
        if member not in beliefs:
            raise Fault((*path, i), unknown("belief", member, beliefs))
    repeated = first_repeat(members)
    if repeated is not None:
        raise Fault(path, f"{quote(repeated)} is there twice")


def _counts_like(member: CompiledBelief, first: CompiledBelief, path: Path) -> Floats:
    """A member's counts, in the order of the first member's outcomes."""
    if member.outcomes == first.outcomes:
        return member.counts
    for one, other in ((member, first), (first, member)):
        known = set(other.outcomes)
        extra = next((outcome for outcome in one.outcomes if outcome not in known), None)
        if extra is not None:
            difference = f"{quote(one.name)} has {quote(extra)} and {quote(other.name)} does not"
            raise Fault(path, f"the members need the same outcomes, but {difference}")
    count_of = dict(zip(member.outcomes, member.counts, strict=True))
    return np.array([count_of[outcome] for outcome in first.outcomes])


@by_name
def _gathered(name: str, members: tuple[CompiledBelief, ...]) -> CompiledGroup:
    first = members[0]
    counts = [_counts_like(each, first, ("groups", name, "members", i)) for i, each in enumerate(members)]
    if np.sum(counts) > limits.COUNT:
        raise Fault(
            ("groups", name, "members"), f"a group holds at most {limits.COUNT:,} observations in all"
        )
    return CompiledGroup(name, tuple(each.name for each in members), first.outcomes, np.array(counts))

"""The edits behind what a user does to a group."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from sodesk.core import limits
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.numbers import Floats
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, apply, check_new_name, free_name, put
from sodesk.scenario.groups.compile import compile_group
from sodesk.scenario.models import Observation, Scenario

_TOLD_APART = re.compile(r" \(\d+\)$")
"""What a member's name was given because another belief had it."""
_WEIGHT_DIGITS = 4
"""Of a new prior's weights, besides one more for each factor of 100 in the weight, which narrows it tenfold."""


def _checked(scenario: Scenario, name: str, edits: list[Edit]) -> list[Edit]:
    compile_group(apply(scenario, edits), name)
    return edits


def create(scenario: Scenario, name: str, members: Sequence[str]) -> list[Edit]:
    """Refused unless the members have the same outcomes."""
    check_new_name(name, scenario.groups, ("groups", name))
    return _checked(scenario, name, [put(("groups", name), {"members": list(members)})])


def candidates(scenario: Scenario, name: str) -> list[str]:
    """The beliefs that are no members, and that have the outcomes of the first who is."""
    members = scenario.groups[name].members
    first = next((scenario.beliefs[member] for member in members if member in scenario.beliefs), None)
    taken = set(members)
    return [
        other
        for other, belief in scenario.beliefs.items()
        if other not in taken and (first is None or set(belief.outcomes) == set(first.outcomes))
    ]


def add_members(name: str, members: Sequence[str]) -> list[Edit]:
    return [Edit("extend", ("groups", name, "members"), tuple(members))]


def gather(scenario: Scenario, name: str, members: Sequence[str]) -> list[Edit]:
    """Into the group of this name, which is made if need be."""
    if name not in scenario.groups:
        return create(scenario, name, members)
    present = set(scenario.groups[name].members)
    return _checked(scenario, name, add_members(name, [each for each in members if each not in present]))


def remove_member(name: str, index: int) -> list[Edit]:
    """Its belief stays."""
    return [Edit("remove", ("groups", name, "members", index))]


def _new_beliefs(
    scenario: Scenario, outcomes: Sequence[str], data: Mapping[str, Sequence[Observation]]
) -> tuple[list[str], Edit]:
    """A belief for each entry, under its own name if that is free: the names, and the one edit."""
    beliefs: dict[str, object] = dict(scenario.beliefs)
    names = []
    for wanted, observations in data.items():
        name = _free_member_name(wanted, beliefs, data) if wanted in beliefs else wanted
        names.append(name)
        beliefs[name] = (
            {"outcomes": outcomes, "observations": observations} if observations else {"outcomes": outcomes}
        )
    return names, put(("beliefs",), beliefs)


def _free_member_name(wanted: str, taken: Collection[str], others: Collection[str]) -> str:
    """As "student 3 (2)": a bare number would read as another student's."""
    names = (f"{wanted} ({number})" for number in count(2))
    return next(name for name in names if name not in taken and name not in others)


def create_from_data(
    scenario: Scenario, name: str, outcomes: Sequence[str], data: Mapping[str, Sequence[Observation]]
) -> list[Edit]:
    """A group of new beliefs, from each one's name and observations."""
    members, made = _new_beliefs(scenario, outcomes, data)
    return [made, *create(apply(scenario, [made]), name, members)]


def _next_names(scenario: Scenario, name: str) -> Iterator[str]:
    """Free names that go on from the last member's."""
    members = scenario.groups[name].members
    stem = members[-1].rstrip("0123456789")
    stem = "member " if stem == members[-1] else stem
    names = (f"{stem}{number}" for number in count(len(members) + 1))
    return (each for each in names if each not in scenario.beliefs)


def plain_name(member: str) -> str:
    """Without the "(2)" that told it from another belief."""
    return _TOLD_APART.sub("", member)


def members_named(members: Sequence[str], names: Collection[str]) -> dict[str, str]:
    """The member that each name stands for, if any. Failing its very name, any case will do, and then "NAME (2)"."""
    member_of = {plain_name(member).casefold(): member for member in reversed(members)}
    member_of |= {member.casefold(): member for member in members}
    member_of |= {member: member for member in members}
    return {name: member for name in names if (member := member_of.get(name, member_of.get(name.casefold())))}


def add_data(
    scenario: Scenario,
    name: str,
    outcomes: Sequence[str],
    data: Mapping[str, Sequence[Observation]],
    *,
    are_named: bool,
) -> list[Edit]:
    """Observations go to the member of their name. Any others, and all that are not named, make new members."""
    group = compile_group(scenario, name)
    edits: list[Edit] = []
    added = [outcome for outcome in outcomes if outcome not in group.outcomes]
    for outcome in added:
        edits += add_outcome(apply(scenario, edits), name, outcome)
    if not are_named:
        data = dict(zip(_next_names(scenario, name), data.values(), strict=False))
    member_of = members_named(group.members, data) if are_named else {}
    newcomers = {}
    for whose, observations in data.items():
        if member := member_of.get(whose):
            edits.append(Edit("extend", ("beliefs", member, "observations"), tuple(observations)))
        else:
            newcomers[whose] = observations
    members, made = _new_beliefs(apply(scenario, edits), [*group.outcomes, *added], newcomers)
    return _checked(scenario, name, [*edits, made, *add_members(name, members)])


def add_new_member(scenario: Scenario, name: str) -> list[Edit]:
    """A belief with the group's outcomes and no observations."""
    return add_data(scenario, name, (), {"": ()}, are_named=False)


def rename_outcome(scenario: Scenario, name: str, index: int, new: str) -> list[Edit]:
    """In every member, so that they still agree."""
    group = compile_group(scenario, name)
    edits: list[Edit] = []
    for member in group.members:
        own_index = scenario.beliefs[member].outcomes.index(group.outcomes[index])
        edits += belief_edits.rename_outcome(scenario, member, own_index, new)
    return edits


def add_outcome(scenario: Scenario, name: str, outcome: str = "") -> list[Edit]:
    """To every member."""
    group = compile_group(scenario, name)
    outcome = outcome or free_name("other", group.outcomes)
    return [edit for member in group.members for edit in belief_edits.add_outcome(scenario, member, outcome)]


def _short(weight: float) -> float:
    digits = _WEIGHT_DIGITS + len(f"{weight:.0f}") // 2
    return min(max(float(f"{weight:.{digits}g}"), limits.SMALLEST_WEIGHT), limits.COUNT)


def belief_like(
    scenario: Scenario, name: str, weights: Floats, components: Sequence[Dirichlet]
) -> tuple[str, list[Edit]]:
    """A new belief whose prior is this mixture, with the first member's outcomes and payoffs: its name, and the edits."""
    first = scenario.beliefs[scenario.groups[name].members[0]]
    priors = [[_short(weight) for weight in each.weights.tolist()] for each in components]
    belief: dict[str, object] = {"outcomes": first.outcomes}
    if first.values is not None:
        belief["values"] = first.values
    if len(priors) == 1:
        belief["prior"] = priors[0]
    else:
        belief["mixture"] = [
            {"weight": _short(weight), "prior": prior} for weight, prior in zip(weights, priors, strict=True)
        ]
    belief["note"] = f"Its prior is what the group “{name}” expected of one more member when this was made."
    new = free_name(f"one like {name}", scenario.beliefs)
    return new, [put(("beliefs", new), belief)]

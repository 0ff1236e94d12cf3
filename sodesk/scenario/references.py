"""Every place where one item names another."""

from collections.abc import Iterator
from typing import NamedTuple

from sodesk.scenario.edits import find, reference_patterns
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario

ItemPath = tuple[str, str]
"""An item's section and its name."""


class Reference(NamedTuple):
    """A place that names an item, which need not exist."""

    path: Path
    used: ItemPath

    @property
    def user(self) -> ItemPath:
        return str(self.path[0]), str(self.path[1])


def references(scenario: Scenario) -> Iterator[Reference]:
    for section, patterns in reference_patterns().items():
        for pattern in patterns:
            yield from (Reference(path, (section, name)) for path, name in find(scenario, pattern) if name)


def _beliefs_of_searches(scenario: Scenario) -> dict[str, str]:
    """For each belief that nothing uses but one searched tree, the first search on that tree."""
    if not scenario.searches:
        return {}
    search_on = {("trees", search.tree): name for name, search in reversed(scenario.searches.items())}
    users: dict[str, set[ItemPath]] = {}
    for reference in references(scenario):
        section, name = reference.used
        if section == "beliefs":
            users.setdefault(name, set()).add(reference.user)
    sole_users = {belief: user for belief, (user, *others) in users.items() if not others}
    return {belief: search_on[user] for belief, user in sole_users.items() if user in search_on}


def holders_of_beliefs(scenario: Scenario) -> dict[str, str]:
    """By belief, the address of the item that it is listed under: its first group, or else its search."""
    holders = {belief: f"searches.{search}" for belief, search in _beliefs_of_searches(scenario).items()}
    for name, group in reversed(scenario.groups.items()):
        holders.update(dict.fromkeys(group.members, f"groups.{name}"))
    return holders


def linked(scenario: Scenario, name: str) -> tuple[list[str], list[str]]:
    """The amounts that correlations link with this one, itself included, and those correlations, in the file's order."""
    amounts = {name}
    correlations: list[str] = []
    while True:
        touching = [key for key, each in scenario.correlations.items() if amounts.intersection(each.amounts)]
        if touching == correlations:
            return [key for key in scenario.amounts if key in amounts], correlations
        correlations = touching
        amounts.update(*(scenario.correlations[key].amounts for key in touching))

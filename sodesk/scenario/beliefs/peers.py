"""Which beliefs are set beside one, until the user picks."""

from collections.abc import Sequence

from sodesk.scenario.models import Scenario

MOST_USUAL = 8
"""With more rivals, only one is taken unless they are asked for."""


def peers_of(scenario: Scenario, name: str, others: Sequence[str]) -> list[str]:
    """Those of `others` that share a group with it, or like it are in none."""
    own = [group for group in scenario.groups.values() if name in group.members]
    members = {member for group in own or scenario.groups.values() for member in group.members}
    return [other for other in others if (other in members) == bool(own)]


def usual_rivals(scenario: Scenario, name: str, offered: Sequence[str]) -> list[str]:
    """Those with the same outcomes. Of too many, its peers; and of too many peers, the first."""
    outcomes = set(scenario.beliefs[name].outcomes)
    usual = [other for other in offered if set(scenario.beliefs[other].outcomes) == outcomes] or list(offered)
    if len(usual) > MOST_USUAL:
        usual = peers_of(scenario, name, usual) or usual
    return usual if len(usual) <= MOST_USUAL else usual[:1]

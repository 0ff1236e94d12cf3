"""An amount that is made from a typed range is named as a payoff or as a cost, to suit its tree's goal."""

import re
from collections.abc import Collection

from sodesk.scenario.edits import Edit, apply
from sodesk.scenario.items import rename
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import RULES
from sodesk.scenario.variables.edits import free_amount_name

_NAMED_AS_PAYOFF = re.compile(r"(\w+)_payoff(_\d+)?")


def named_as_costs(scenario: Scenario, name: str, kept: Collection[object]) -> list[Edit]:
    """In a tree of costs, rename the amounts that were typed before its goal said so, apart from those in `kept`."""
    tree = scenario.trees[name]
    if RULES[tree.rule][0] > 0:
        return []
    payoffs = (branch.value for node in tree.nodes.values() for branch in node.branches)
    edits: list[Edit] = []
    for old in dict.fromkeys(payoff for payoff in payoffs if isinstance(payoff, str)):
        match = _NAMED_AS_PAYOFF.fullmatch(old)
        if match and old in scenario.amounts and old not in kept:
            renaming = rename(scenario, "amounts", old, free_amount_name(scenario, match[1], "cost"))
            scenario = apply(scenario, renaming)
            edits += renaming
    return edits

"""What the trees that use an amount advise, to be seen beside it while it is dragged."""

from sodesk.pages.catalogue import kind_of
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.scenario.amounts.compile import linked
from sodesk.scenario.models import Scenario
from sodesk.scenario.uses import unknowns_used

_MOST_TREES = 6


def _headline(scenario: Scenario, tree: str) -> str:
    try:
        return kind_of("trees").verdict(scenario, tree).partition("\n")[0]
    except OBSTACLES as error:
        return blocked_by(error, scenario).problem


def verdicts_of_users(scenario: Scenario, name: str) -> dict[str, str]:
    """By tree, its headline. A tree that uses an amount correlated with this one counts too."""
    amounts = {("amounts", each) for each in linked(scenario, name)[0]}
    trees = [tree for tree in scenario.trees if amounts.intersection(unknowns_used(scenario, "trees", tree))]
    return {tree: _headline(scenario, tree) for tree in trees[:_MOST_TREES]}

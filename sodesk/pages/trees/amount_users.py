"""What the trees that use an amount advise, to be seen beside it while it is dragged."""

from sodesk.core.progress import report
from sodesk.pages.trees.verdict import choice
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.results.trees.tree import analysis_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.references import linked
from sodesk.scenario.trees.compile import compile_tree
from sodesk.scenario.uses import unknowns_used

_MOST_TREES = 6


def _headline(scenario: Scenario, name: str, *, rough: bool) -> str:
    try:
        tree = compile_tree(scenario, name)
        return choice(analysis_of(tree.rough if rough else tree)).partition("\n")[0]
    except OBSTACLES as error:
        return blocked_by(error, scenario).problem


def verdicts_of_users(scenario: Scenario, name: str, *, refine: bool) -> dict[str, str]:
    """By tree, its headline. A tree that uses an amount correlated with this one counts too.

    They are rough, so that a drag is answered at once. With `refine`, those are only reported, and full ones follow.
    """
    amounts = {("amounts", each) for each in linked(scenario, name)[0]}
    trees = [tree for tree in scenario.trees if amounts.intersection(unknowns_used(scenario, "trees", tree))]
    del trees[_MOST_TREES:]
    first = {tree: _headline(scenario, tree, rough=True) for tree in trees}
    if not refine:
        return first
    report(0.0, first)
    return {tree: _headline(scenario, tree, rough=False) for tree in trees}

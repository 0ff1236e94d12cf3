"""The pages of trees, in the order of their tabs."""

from contextlib import suppress

from sodesk.core.numbers import TooBigError
from sodesk.pages.information.information import INFORMATION
from sodesk.pages.information.regions import REGIONS
from sodesk.pages.information.sample_size import SAMPLE_SIZE
from sodesk.pages.information.stopping import stopping_type
from sodesk.pages.precision import halted_notice, tree_notice
from sodesk.pages.trees.cost_effect.page import COST_EFFECT
from sodesk.pages.trees.fold_back import FOLD_BACK
from sodesk.pages.trees.policy import POLICY
from sodesk.pages.trees.sensitivity.page import SENSITIVITY
from sodesk.pages.trees.tree import TREE, thumbnail
from sodesk.pages.trees.verdict import choice, details, verdict
from sodesk.pages.types import ItemKind
from sodesk.results.trees.tree import analyse_tree, analysis_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import compile_tree
from sodesk.units import Unit

STOPPING = stopping_type(lambda tree: choice(analysis_of(tree)).replace("\n", " "))


def headline(scenario: Scenario, name: str) -> str:
    """The Tree page shows even a tree that cannot be folded. In print, the obstacle is raised instead."""
    return verdict(analyse_tree(scenario, name))


def notices(scenario: Scenario, name: str) -> list[str]:
    tree = compile_tree(scenario, name)
    layout = tree.layout
    unit = Unit(scenario.trees[name].unit)
    found = tree.repairs
    if layout.utility and layout.utility.catastrophe.halted(layout.utility.catastrophe.arrive(layout.start)):
        found.append(halted_notice(layout.start, unit))
    with suppress(TooBigError):  # its figures say so
        if notice := tree_notice(layout, unit):
            found.append(notice)
    return found


KIND = ItemKind(
    pages=[TREE, POLICY, SENSITIVITY, INFORMATION, SAMPLE_SIZE, COST_EFFECT, STOPPING, FOLD_BACK, REGIONS],
    details=details,
    thumbnail=thumbnail,
    headline=headline,
    notices=notices,
)

"""What a tree's values are called under its rule, and how they are written."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.drawing.trees.amounts import Amounts
from sodesk.results.trees.equivalents import certainty_equivalent
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.units import NO_UNIT, Unit

_MORE_DIGITS = (4, 5)
"""That a node may have. With more, it would crowd the tree."""
_MEASURES = {
    "max-expected": "expected value",
    "min-expected": "expected cost",
    "maximin": "worst case",
    "maximax": "best case",
    "minimax": "highest cost",
    "minimin": "lowest cost",
}


def measure_of(tree: CompiledTree, *, in_utility: bool = False) -> str:
    """What a node's amount is called, such as "expected value"; or with `in_utility`, what its utility is."""
    measure = _MEASURES[tree.model.rule]
    if tree.layout.utility is None:
        return measure
    if tree.averages:
        return "expected utility" if in_utility else "certainty equivalent"
    return f"{measure}, in utility," if in_utility else measure


@by_identity(4)
def amounts_of(tree: CompiledTree) -> Amounts:
    """Inverting a utility is slow, so a certainty equivalent is found only when it is drawn, and only once."""
    equivalent = cache(partial(certainty_equivalent, tree)) if tree.layout.utility else None
    usual = Amounts(Unit(tree.model.unit), equivalent)
    leading = (tree.layout.sense * np.unique(tree.problem.options)[-2:]).tolist() if tree.decides else []
    candidates = (usual, *(usual._replace(digits=digits) for digits in _MORE_DIGITS))
    return next((each for each in candidates if len(set(map(each.text, leading))) == len(leading)), usual)


def unit_of_worths(tree: CompiledTree, error: float | None = None) -> Unit:
    """For the fold's values, which under a utility have none. Their `error` is by default what sampled beliefs leave."""
    unit = NO_UNIT if tree.layout.utility else Unit(tree.model.unit)
    return unit.within(tree.problem.option_sampling_error if error is None else error)


def unit_of_equivalents(tree: CompiledTree, utilities: Sequence[float], error: float | None = None) -> Unit:
    """The same for the certainty equivalents of some of them."""
    if error := unit_of_worths(tree, error).error:
        error = max(amounts_of(tree).error_of(each, error) for each in utilities)
    return Unit(tree.model.unit, error)


class Measured(NamedTuple):
    measure: str
    texts: list[str]
    """With the digits that tell them apart."""
    are_equivalents: bool


def measured(analysis: TreeAnalysis, values: Sequence[float], *, exact: bool = True) -> Measured:
    """Some of the fold's values: as amounts, unless a utility leaves one of them without a certainty equivalent."""
    tree = analysis.tree
    equivalents = analysis.equivalents(values)
    in_utility = tree.layout.utility is not None and equivalents is None
    unit = unit_of_equivalents(tree, values) if equivalents else unit_of_worths(tree)
    shown = equivalents or values
    texts = unit.numbers(shown, exact=exact) if len(shown) > 1 else [unit.number(shown[0])]
    return Measured(measure_of(tree, in_utility=in_utility), texts, equivalents is not None)


def start_text(tree: CompiledTree) -> str:
    """Says what certainty equivalents are added to, if anything."""
    layout = tree.layout
    if not layout.start or layout.utility is None or layout.utility.catastrophe.follows_last:
        return ""
    return f"Amounts are on top of the starting total of {Unit(tree.model.unit).number(layout.start)}."

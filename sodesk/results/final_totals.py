"""The totals at which a tree can end, with their utilities: the range in which prices and sure sums are sought."""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.worlds.problem import AmountProblem
from sodesk.scenario.trees.compile import CompiledTree

_SPANNING_TOTALS = 65
"""So that some lie near the edge of where the utility is finite."""


class FinalTotals(NamedTuple):
    totals: Floats
    utilities: Floats


def ends_of(tree: CompiledTree) -> FinalTotals:
    """Where the paths of a tree with a utility end. With amounts, some totals that span what a sample meets."""
    utility = tree.layout.utility
    assert utility
    if isinstance(tree.problem, AmountProblem):
        met = tree.problem.final_totals
        totals = np.union1d(met, np.linspace(met.min(), met.max(), _SPANNING_TOTALS))
        utilities = utility(totals, utility.catastrophe.fallen_at(totals, False))
        return FinalTotals(totals[~np.isnan(utilities)], utilities[~np.isnan(utilities)])
    unfolded = tree.layout.unfolded
    is_end = (unfolded.graph.child == 0) & ~unfolded.undefined
    return FinalTotals(unfolded.position[is_end], unfolded.graph.reward[is_end])

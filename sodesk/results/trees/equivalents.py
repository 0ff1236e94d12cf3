"""A tree's expected utilities as sure sums."""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats, rounding_error, shortest_decimal, tied
from sodesk.core.worlds.problem import AmountProblem
from sodesk.scenario.trees.compile import CompiledTree

_INVERSE_ERROR = 1e-9
"""What inverting a rather flat curve may be off by, as a share of the totals. A sure end within it is the answer."""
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


def certainty_equivalent(tree: CompiledTree, worth: float) -> float | None:
    """The sure sum that, added to the start, is as good as this expected utility, or this expected total.

    Returns None where no sum is, as in a catastrophe's jump, or where several are.
    """
    layout = tree.layout
    utility = layout.utility
    if utility is None:
        return _beyond(worth, layout.start)
    totals, utilities = ends_of(tree)
    within = float(np.clip(worth, utilities.min(), utilities.max()))  # rounding may leave a mean just outside
    total = utility.certainty_equivalent(
        within, utility.catastrophe.arrive(layout.start), totals.min(), totals.max()
    )
    if total is None:
        return None
    sure_ends = totals[tied(utilities, within)]
    if len(sure_ends) and tied(sure_ends, total, _INVERSE_ERROR * np.abs(totals).max()).all():
        total = float(sure_ends[0])
    return total if utility.catastrophe.follows_last else _beyond(total, layout.start)


def _beyond(total: float, start: float) -> float:
    """Their difference, without the rounding that a large start leaves in it."""
    return float(shortest_decimal(np.array(total - start), rounding_error(abs(start))))

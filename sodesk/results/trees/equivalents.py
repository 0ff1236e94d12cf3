"""A tree's expected utilities as sure sums."""

import numpy as np

from sodesk.core.numbers import rounding_error, shortest_decimal, tied
from sodesk.results.final_totals import ends_of
from sodesk.scenario.trees.compile import CompiledTree

_INVERSE_ERROR = 1e-9
"""What inverting a rather flat curve may be off by, as a share of the totals. A sure end within it is the answer."""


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

"""Notices that trees and runs share: that floating point has run out of digits, or that the start is already a fall."""

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.numbers import rounding_error
from sodesk.core.utilities.saturation import blurred_pair
from sodesk.scenario.trees.layout import Layout
from sodesk.units import NO_UNIT, Unit


def flat_notice(pair: tuple[float, float] | None, unit: Unit = NO_UNIT) -> str | None:
    """For two final totals that a utility cannot tell apart, if there are such. It has no full stop."""
    if pair is None:
        return None
    low, high = unit.numbers(pair)
    return f"the utility is so flat that the computer cannot tell {low} from {high}, so they count as equally good"


def _lost_value_notice(layout: Layout, unit: Unit) -> str | None:
    """For a start so large that adding some value to it changes no more than rounding does."""
    if not layout.start or (layout.utility and layout.utility.catastrophe.follows_last):
        return None
    values = (abs(value) for node in layout.nodes.values() for value in node.values if value)
    smallest = min(values, default=np.inf)
    if smallest > 4 * rounding_error(abs(layout.start)):
        return None
    return f"beside a start of {unit.number(layout.start)}, the computer cannot tell a payoff of {unit.number(smallest)} from 0"


@by_identity(16)
def _blurred_totals(layout: Layout) -> tuple[float, float] | None:
    if layout.utility is None:
        return None
    unfolded = layout.unfolded
    is_end = (unfolded.graph.child == 0) & ~unfolded.undefined
    return blurred_pair(layout.utility, unfolded.position[is_end], unfolded.fallen[is_end])


def tree_notice(layout: Layout, unit: Unit = NO_UNIT) -> str | None:
    """Raises TooBigError if a tree with a utility unfolds into too many states."""
    return flat_notice(_blurred_totals(layout), unit) or _lost_value_notice(layout, unit)


def as_sentence(notice: str) -> str:
    """For a verdict."""
    return f"{notice[0].upper()}{notice[1:]}."


def halted_notice(start: float, unit: Unit = NO_UNIT) -> str:
    return f"it starts at {unit.given(start)}, which is already ruin, so nothing is played"

"""Notices that trees and runs share: that floating point has run out of digits, or that the start is already a fall."""

import numpy as np

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.numbers import rounding_error
from sodesk.core.utilities.saturation import blurred_pair
from sodesk.scenario.trees.layout import Layout


def flat_notice(pair: tuple[float, float] | None) -> str | None:
    """For two final totals that a utility cannot tell apart, if there are such. It has no full stop."""
    if pair is None:
        return None
    low, high = words.numbers(pair)
    return f"the utility is so flat that floating point cannot tell {low} from {high}, so they count as equally good"


def _lost_value_notice(layout: Layout) -> str | None:
    """For a start so large that adding some value to it changes no more than rounding does."""
    if not layout.start or (layout.utility and layout.utility.catastrophe.follows_last):
        return None
    values = (abs(value) for node in layout.nodes.values() for value in node.values if value)
    smallest = min(values, default=np.inf)
    if smallest > 4 * rounding_error(abs(layout.start)):
        return None
    return f"beside a start of {words.number(layout.start)}, floating point cannot tell a value of {words.number(smallest)} from 0"


@by_identity(16)
def tree_notice(layout: Layout) -> str | None:
    """Raises TooBigError if a tree with a utility unfolds into too many states."""
    if layout.utility is None:
        return _lost_value_notice(layout)
    unfolded = layout.unfolded
    is_end = (unfolded.graph.child == 0) & ~unfolded.undefined
    pair = blurred_pair(layout.utility, unfolded.position[is_end], unfolded.fallen[is_end])
    return flat_notice(pair) or _lost_value_notice(layout)


def as_sentence(notice: str) -> str:
    """For a verdict."""
    return f"{notice[0].upper()}{notice[1:]}."


def halted_notice(start: float) -> str:
    return f"it starts at {start:g}, where it has already fallen and halted"

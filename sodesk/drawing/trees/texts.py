"""The texts on a drawn branch and its node, and the pixels that they need at reading size."""

import math
from collections.abc import Sequence

from sodesk.core.graph.graph import Kind
from sodesk.drawing.text import text_width, wrapped
from sodesk.drawing.trees.amounts import Amounts
from sodesk.drawing.trees.nodes import DrawnNode, PayoffText, payoff_part
from sodesk.scenario.trees.names import is_made_up

PIXELS = 12
"""The height of a label. Probabilities, payoffs and names are one pixel smaller."""
BEND = 14
"""Pixels that a branch takes to leave its node."""
SPARK_WIDTH = 34
"""Of the small curve of a node's belief."""
WIDEST_FIGURE = 110
"""A longer probability or name is cut short."""
WIDEST_PAYOFF = 200
"""It has room for a criterion's name and three figures."""
PAYOFF_GAP = 3
"""Between the payoffs of two criteria."""
FIGURE_GAP = 8
"""Between a label, a probability and a payoff."""
PAYOFF_PADDING = 4
"""On each side of a payoff, within its shading."""
ARC_LANE = 16
"""Kept free before a decision that an arc joins to others."""
_WIDEST_LABEL = 190
_MOST_LABEL_LINES = 4
_WIDEST_ACTION = 170
_LINK_WIDTH = 34
"""Of the mark on a linked node."""
_BOX_PADDING = 10
"""What lies above a node may also use the padding of the node's box."""
_LONGEST_NOTE = 29


def label_text(node: DrawnNode, is_best: bool) -> str:
    return f"✓ {node.label}" if is_best else node.label


def label_lines(node: DrawnNode) -> int:
    """How many its label takes, where labels wrap."""
    return len(wrapped(label_text(node, node.best), _WIDEST_LABEL, PIXELS, node.best, _MOST_LABEL_LINES))


def payoff_texts(node: DrawnNode, amounts: Amounts) -> Sequence[PayoffText]:
    if node.payoff_texts or node.payoff is None:
        return node.payoff_texts
    text = node.payoff if isinstance(node.payoff, str) else amounts.unit.signed(node.payoff)
    return [PayoffText(payoff_part(0), text)]


def action_payoff_text(node: DrawnNode, amounts: Amounts) -> str:
    """With the gap that parts it from the action's name. It is never cut short."""
    return f"  {amounts.unit.number(node.then_payoff)}" if node.then_payoff else ""


def value_text(node: DrawnNode, amounts: Amounts, is_known: bool = True) -> str:
    """What stands in a node's box, or after an end."""
    if not is_known:
        text = "?"
    elif math.isnan(node.value):
        text = "" if node.kind == Kind.END else "–"
    else:
        text = amounts.text(node.value, node.error)
    if node.warning:
        text = f"⚠ {text}"
    if node.closed:
        text += " ▸"
    if len(node.note) > _LONGEST_NOTE:
        text += f"  {node.note[: _LONGEST_NOTE - 1]}…"
    elif node.note:
        text += f"  {node.note}"
    return text


def name_text(node: DrawnNode) -> str:
    """The node's name, unless the editor made it up."""
    return "" if is_made_up(node.name) else node.name


def has_spare_row(node: DrawnNode) -> bool:
    """A branch that forks has a row to spare, so its figures can go below it."""
    return len(node.children) > 1 and not node.then


def node_width(node: DrawnNode, names: bool, amounts: Amounts) -> float:
    """The widest of its value and of what lies above it, with the lane of any arc."""
    if node.kind == Kind.END:
        return 0
    above = min(WIDEST_FIGURE, text_width(name_text(node), PIXELS - 1)) if names else 0
    if node.link is not None:
        above += _LINK_WIDTH
    if node.belief:
        above = max(above, SPARK_WIDTH)
    lane = 0 if node.information_set is None else ARC_LANE
    return max(text_width(value_text(node, amounts), PIXELS, True), above - _BOX_PADDING) + lane


def _figure_width(text: str) -> float:
    return min(WIDEST_FIGURE, text_width(text, PIXELS - 1))


def shaded_width(text: str) -> float:
    """Of one payoff, with its shading."""
    return min(WIDEST_PAYOFF, text_width(text, PIXELS - 1)) + 2 * PAYOFF_PADDING


def payoff_width(node: DrawnNode, amounts: Amounts) -> float:
    """Of all its payoffs side by side. It is 0 if there is none."""
    widths = [shaded_width(each.text) for each in payoff_texts(node, amounts)]
    return sum(widths) + PAYOFF_GAP * (len(widths) - 1) if widths else 0


def branch_width(node: DrawnNode, names: bool, amounts: Amounts, payoff_room: float) -> float:
    """Of a branch and its node together. Beside a label, `payoff_room` is kept, so that probabilities line up."""
    label = min(_WIDEST_LABEL, text_width(label_text(node, node.best), PIXELS, node.best))
    payoff = payoff_width(node, amounts)
    probability = _figure_width(node.probability_text)
    if probability and not has_spare_row(node):
        payoff = max(payoff, payoff_room)
    figures = sum(width + FIGURE_GAP for width in (probability, payoff) if width)
    texts = max(label, figures) if has_spare_row(node) else label + figures + 4
    action = min(_WIDEST_ACTION, text_width(f"→ {node.then}", PIXELS, True)) if node.then else 0
    if node.then_payoff:
        action += text_width(action_payoff_text(node, amounts), PIXELS, True)
    return BEND + 13 + node_width(node, names, amounts) + max(texts, action + 3)

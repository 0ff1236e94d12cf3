"""The Fold back page: the arithmetic of a tree, one node at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings
from sodesk.pages.page import Page
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.types import PageType
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import RULES, CompiledTree, compile_tree

PART_FOLDED = "The tree, part folded"
_MOST_TERMS = 8


class FoldBackSettings(DrawnTreeSettings):
    step: int = 0
    """How many nodes have been folded."""

    def step_among(self, steps: int) -> int:
        return min(abs(self.step), steps)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FoldBackPage(Page):
    order: Sequence[DrawnNode]
    """The node that each step folds."""


def _folding_order(root: DrawnNode) -> list[DrawnNode]:
    """Each drawn node after its children, from the top."""
    order = []
    stack = [root]
    while stack:
        node = stack.pop()
        if node.children:
            order.append(node)
            stack += node.children
    return order[::-1]


def _at_the_ends(tree: CompiledTree) -> str:
    if tree.layout.utility:
        return "Begin at the ends. Each is worth the utility of the position that its path reaches."
    return "Begin at the ends. Each is worth the sum of the values along its path."


def _joined(separator: str, terms: list[str], node: DrawnNode) -> str:
    """The terms of the node's first branches, and "…" for any others."""
    return separator.join([*terms, "…"] if len(node.children) > _MOST_TERMS else terms)


def _average(node: DrawnNode) -> str:
    terms = []
    for child in node.children[:_MOST_TERMS]:
        if child.possible or not node.possible:
            probability = np.asarray(child.probabilities)[child.index]
            value = words.number(child.value)
            terms.append(
                f"{probability:.4g} × ({value})" if child.value < 0 else f"{probability:.4g} × {value}"
            )
    return f"average over chance: {_joined(' + ', terms, node)} = {words.number(node.value)}"


def _compared(node: DrawnNode) -> tuple[str, str]:
    """The values of the branches, and that of the node, with digits enough to tell them apart."""
    values = [each.value for each in (*node.children[:_MOST_TERMS], node)]
    texts = [words.number(value) for value in values]
    if len(set(texts)) != len(set(values)):
        texts = words.numbers(values)
    return _joined(", ", texts[:-1], node), texts[-1]


def _decision(node: DrawnNode, tree: CompiledTree) -> str:
    sense = tree.layout.sense
    listed, result = _compared(node)
    chosen = words.listed((words.named(child.label) for child in node.children if child.best), "or")
    if node.information_set is None:
        return f"choose {chosen}: {'max' if sense > 0 else 'min'}({listed}) = {result}"
    merits = sense * tree.problem.merit[tree.problem.graph.edges(node.state)]
    shown = node.children[:_MOST_TERMS]
    pooled = ", ".join(f"{child.label} {words.number(merits[child.index])}" for child in shown)
    return (
        f"the linked decisions look alike. Weighted by their chances, what is still to come is {pooled}."
        f" So choose {chosen}: {result} here"
    )


def arithmetic(node: DrawnNode, tree: CompiledTree) -> str:
    """How the node's value comes from those of its branches."""
    sense, chance = RULES[tree.model.rule]
    where = f"At {node.route}"
    if math.isnan(node.value):
        return f"{where} there is nothing to fold, since this path cannot happen."
    if node.kind == Kind.DECIDE:
        return f"{where}, {_decision(node, tree)}."
    if chance == Kind.AVERAGE:
        return f"{where}, {_average(node)}."
    listed, result = _compared(node)
    is_kind = chance == Kind.BEST
    pick = "max" if is_kind == (sense > 0) else "min"
    return f"{where}, chance does its {'best' if is_kind else 'worst'}: {pick}({listed}) = {result}."


def make(scenario: Scenario, name: str, settings: FoldBackSettings) -> FoldBackPage:
    tree = compile_tree(scenario, name)
    _ = tree.problem  # a fault or a limit blocks the page here
    drawn = DrawnTree(outline_of(scenario, name), settings)
    order = _folding_order(drawn.root)
    step = settings.step_among(len(order))
    node = order[step - 1] if step else None
    picture = drawn.picture(f"trees.{name}", node, unknown=set(order[step:]))
    return FoldBackPage(
        verdict=arithmetic(node, tree) if node else _at_the_ends(tree),
        figures={f"the worth at {node.route}": node.value} if node and not math.isnan(node.value) else {},
        pictures={PART_FOLDED: picture},
        order=order,
    )


FOLD_BACK = PageType(
    "fold-back", "Fold back", FoldBackSettings, make, about="The arithmetic, one node at a time"
)

"""The page Folding step by step: the arithmetic of a tree, one node at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats, decimals_at
from sodesk.drawing.trees.amounts import UTILITY_MARK, Amounts
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings
from sodesk.pages.page import Page
from sodesk.pages.trees.at_means import MEANS, at_means_sentence
from sodesk.pages.trees.measure import amounts_of, measure_of, start_text, unit_of_worths
from sodesk.pages.trees.outline import CANCELLATION, outline_of
from sodesk.pages.types import PageType
from sodesk.results.trees.tree import analysis_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import RULES, CompiledTree, compile_tree
from sodesk.units import NO_UNIT

PART_FOLDED = "The tree, part folded"
_MOST_TERMS = 8
_USUAL_DIGITS = 3
_MOST_DIGITS = 12
_METHOD = (
    "This is backward induction, also called rolling back, with each node taken after all that follow it."
    " A node's figure is that of its whole path, so it includes the payoffs on the way to it."
    " The terms are rounded for reading, with enough digits to add up; the fold itself is not rounded."
)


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
    headline = "Begin at the ends: each shows the total of the payoffs along its path."
    if tree.uncertainty and tree.layout.utility is None:
        return (
            "Begin at the ends: each shows the mean total of its path.\n"
            "A branch whose probability depends on an amount is evidence about it, so each mean is given the path."
        )
    if tree.layout.utility is None:
        return f"{headline}\nThen work back to the start, one node at a time."
    utility = (
        "mean utility of its total, given its path" if tree.uncertainty else "utility of its final total"
    )
    return (
        f"Begin at the ends: each has the {utility}.\n"
        "Nodes show certainty equivalents, but chance averages their utilities, written u(…)."
        f" {start_text(tree)}"
    ).rstrip()


def _joined(separator: str, terms: list[str], node: DrawnNode) -> str:
    """The terms of the node's first branches, and "…" for any others."""
    return separator.join([*terms, "…"] if len(node.children) > _MOST_TERMS else terms)


def _rounded(values: Floats, digits: int) -> Floats:
    return np.array([float(f"{value:.{digits}g}") for value in values])


def _digits_that_add_up(probabilities: Floats, values: Floats, mean: float) -> int:
    """The fewest significant digits with which the terms, as written, give the mean to its third digit.

    Values that lie close together, as utilities near 1 do, must also give it to a hundredth of their range.
    """
    allowed = 10.0 ** -decimals_at(mean) if mean else np.inf
    allowed = min(allowed, float(np.ptp(values)) / 100 or np.inf)
    for digits in range(_USUAL_DIGITS, _MOST_DIGITS):
        written = _rounded(probabilities, digits + 1) @ _rounded(values, digits)
        if abs(written - mean) <= allowed:
            return digits
    return _MOST_DIGITS


def _weight(probability: float, digits: int) -> str:
    """Only a certain one reads as 1."""
    decimals = decimals_at(probability, digits)
    if 1 - probability > CANCELLATION:
        decimals = max(decimals, decimals_at(1 - probability, 1))
    text = words.fixed(probability, decimals)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def _weighted_sum(probabilities: list[str], values: list[str], node: DrawnNode) -> str:
    terms = [
        f"{probability} × ({value})" if value.startswith("-") or "±" in value else f"{probability} × {value}"
        for probability, value in zip(probabilities, values, strict=True)
    ]
    return _joined(" + ", terms, node)


def _average(node: DrawnNode, amounts: Amounts) -> str:
    """With a utility it is in utilities, and the amounts that the tree shows stand on both sides of them."""
    children = [child for child in node.children if child.possible or not node.possible]
    probabilities = np.asarray(children[0].probabilities)[[child.index for child in children]]
    values = np.array([child.value for child in children])
    error = max(each.error for each in (node, *children))
    digits = _USUAL_DIGITS if error else _digits_that_add_up(probabilities, values, node.value)
    unit = (NO_UNIT if amounts.equivalent else amounts.unit).within(error)

    def written(value: float) -> str:
        if digits == _USUAL_DIGITS:
            return unit.number(value)
        whole_digits = -decimals_at(value, 0)
        return unit.around(words.precise(value, max(digits, whole_digits)))

    def as_utility(value: float) -> str:
        return written(value) if amounts.amount_of(value) is None else f"u({amounts.text(value, error)})"

    weights = [_weight(probability, digits + 1) for probability in probabilities[:_MOST_TERMS].tolist()]
    if children[0].probability_error:
        weights = [child.probability_text for child in children[:_MOST_TERMS]]
    shown = values[:_MOST_TERMS].tolist()
    sides = [_weighted_sum(weights, list(map(written, shown)), node), written(node.value)]
    if amounts.equivalent:
        sides = [_weighted_sum(weights, list(map(as_utility, shown)), node), *sides, as_utility(node.value)]
    return " = ".join(dict.fromkeys(sides))


def _extreme(node: DrawnNode, is_highest: bool, amounts: Amounts) -> str:
    """As "max(20, 0) = 20", with digits enough to tell the values apart."""
    values = [each.value for each in (*node.children[:_MOST_TERMS], node)]
    found = [amount for amount in map(amounts.amount_of, values) if amount is not None]
    # A utility that falls somewhere orders the amounts in another way.
    in_utility = amounts.equivalent and not np.array_equal(np.argsort(found), np.argsort(values))
    errors = (
        each.error if in_utility else amounts.error_of(each.value, each.error) for each in node.children
    )
    unit = (NO_UNIT if in_utility else amounts.unit).within(max(errors))
    shown = values if in_utility or not amounts.equivalent else found
    texts = [unit.number(value) for value in shown]
    if len(set(texts)) != len(set(shown)):
        texts = unit.numbers(shown)
    equation = f"{'max' if is_highest else 'min'}({_joined(', ', texts[:-1], node)}) = {texts[-1]}"
    return f"in utility, {equation}" if in_utility else equation


def _pooled(node: DrawnNode, tree: CompiledTree) -> str:
    """For a decision that cannot be told from others."""
    merits = tree.layout.sense * tree.problem.merit[tree.problem.graph.edges(node.state)]
    unit = unit_of_worths(tree)
    terms = [f"{child.label} {unit.number(merits[child.index])}" for child in node.children[:_MOST_TERMS]]
    still_to_come = "the utility" if tree.layout.utility else "what is still to come"
    return (
        "The linked decisions look alike, so they get one choice."
        f" Weighted by their probabilities, {still_to_come} is: {_joined('; ', terms, node)}."
    )


def _working(node: DrawnNode, tree: CompiledTree) -> str:
    sense, chance = RULES[tree.model.rule]
    amounts = amounts_of(tree)
    if node.information_set is not None:
        return _pooled(node, tree)
    if node.kind == Kind.DECIDE:
        return f"A decision takes its best branch: {_extreme(node, sense > 0, amounts)}."
    if chance == Kind.AVERAGE:
        return f"Weight each branch by its probability: {_average(node, amounts)}."
    is_kind = chance == Kind.BEST
    equation = _extreme(node, is_kind == (sense > 0), amounts)
    return f"Chance is taken to do its {'best' if is_kind else 'worst'}: {equation}."


def _close_calls(node: DrawnNode, tree: CompiledTree) -> list[str]:
    """A decision's best branches and those that sampled beliefs cannot tell from them, if there are such."""
    is_close = tree.problem.close_calls[tree.problem.graph.edges(node.state)]
    close = [words.named(child.label) for child in node.children if child.best or is_close[child.index]]
    return close if is_close.any() else []


def arithmetic(node: DrawnNode, tree: CompiledTree) -> str:
    """The node's value and, on a second line, how it comes from those of its branches."""
    where = f"After {words.named(node.route)}" if node.parent else "At the start"
    if math.isnan(node.value):
        return f"{where} there is nothing to fold, since this path cannot happen."
    amounts = amounts_of(tree)
    measure = measure_of(tree, in_utility=amounts.amount_of(node.value) is None)
    result = f"the {measure} is {amounts.text(node.value, node.error).removeprefix(UTILITY_MARK)}"
    if node.kind == Kind.DECIDE and (close := _close_calls(node, tree)):
        result = f"{words.listed(close)} are too close to call: {result}"
    elif node.kind == Kind.DECIDE:
        chosen = words.listed((words.named(child.label) for child in node.children if child.best), "or")
        result = f"choose {chosen}: {result}"
    return f"{where}, {result}.\n{_working(node, tree)}"


def _figures(node: DrawnNode | None, tree: CompiledTree) -> dict[str, float]:
    if node is None or math.isnan(node.value):
        return {}
    return {f"the {measure_of(tree, in_utility=True)} {node.where}": node.value}


def make(scenario: Scenario, name: str, settings: FoldBackSettings) -> FoldBackPage:
    tree = compile_tree(scenario, name)
    _ = tree.problem  # a fault or a limit blocks the page here
    drawn = DrawnTree(outline_of(scenario, name), settings, amounts_of(tree))
    order = _folding_order(drawn.root)
    step = settings.step_among(len(order))
    node = order[step - 1] if step else None
    picture = drawn.picture(f"trees.{name}", node, unknown=set(order[step:]))
    return FoldBackPage(
        verdict=arithmetic(node, tree) if node else _at_the_ends(tree),
        figures=_figures(node, tree),
        remarks={MEANS: at_means_sentence(analysis_of(tree)) if order and step == len(order) else ""},
        pictures={PART_FOLDED: picture},
        order=order,
    )


FOLD_BACK = PageType(
    "fold-back",
    "Folding step by step",
    FoldBackSettings,
    make,
    about="The arithmetic, one node at a time",
    method=_METHOD,
    released_title="Fold back",
    under_more=True,
)

"""How a criterion's amounts are written, and the texts that stand for a branch's payoff in the drawn tree."""

from collections.abc import Mapping

import numpy as np

from sodesk.drawing.trees.nodes import PayoffText, payoff_part
from sodesk.pages.amounts.sentences import stated_interval
from sodesk.pages.information.amounts import amount_texts
from sodesk.scenario import models
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.units import NO_UNIT, Unit

_LONGEST_NAME = 8
"""Of a criterion, in a payoff's text. A longer one is cut short, so that its number never is."""


def unit_of(model: models.Tree, criterion: str) -> Unit:
    """A criterion is in the tree's unit if its weight is a plain 1 or -1. Any other weight converts it to that unit."""
    return Unit(model.unit) if model.criteria.get(criterion) in (1, -1) else NO_UNIT


def _texts(model: models.Tree, payoffs: Mapping[str, str]) -> tuple[PayoffText, ...]:
    found = []
    for index, criterion in enumerate(model.criteria):
        if criterion in payoffs:
            name = criterion if len(criterion) <= _LONGEST_NAME else f"{criterion[: _LONGEST_NAME - 1]}…"
            found.append(PayoffText(payoff_part(index), f"{name} {payoffs[criterion]}"))
    return tuple(found)


def typed_payoffs(model: models.Tree, branch: models.Branch) -> tuple[PayoffText, ...]:
    """For a tree that cannot be folded: each criterion's payoff, as it was typed."""
    if not isinstance(branch.value, dict):
        return ()
    if not branch.value.keys() <= model.criteria.keys():
        return (PayoffText(payoff_part(0), ", ".join(f"{key} {each}" for key, each in branch.value.items())),)
    return _texts(model, {key: str(each) for key, each in branch.value.items()})


def _uncertain_text(tree: CompiledTree, formula: str) -> str:
    """One amount, or minus one, is written as its range, or as its limits. Anything else is written as its formula."""
    assert tree.uncertainty
    amount = tree.uncertainty.amounts.get(formula.removeprefix("-"))
    if amount is None:
        return formula
    model = amount.model
    points = stated_interval(amount)
    form = "{} to {}"
    if model.likely is not None and not amount.has_learned:
        points = np.array([amount.prior.low, tree.variables.number(model.likely, ()), amount.prior.high])
        form = "{}; {}; {}"
    elif model.low is not None and not amount.has_learned:
        points = np.array([amount.prior.low, amount.prior.high])
        form = "{} to {}, evenly"
    if formula.startswith("-"):
        points = -points[::-1]
    return form.format(*amount_texts(Unit(model.unit).brief, points.tolist()))


def folded_payoffs(tree: CompiledTree, edge: int) -> tuple[PayoffText, ...]:
    """On an edge of the tree's graph: each criterion's payoff. A plain one only if it is uncertain."""
    if not tree.weights and tree.uncertainty is None:
        return ()
    graph = tree.problem.graph
    state = graph.parent[edge]
    node = tree.model.nodes[tree.layout.names[graph.source[state]]]
    payoff = node.branches[edge - graph.first[state]].value

    def is_uncertain(formula: models.Number) -> bool:
        return tree.uncertainty is not None and bool(tree.variables.unknowns_in(formula))

    def text(criterion: str, formula: models.Number) -> str:
        if is_uncertain(formula):
            return _uncertain_text(tree, str(formula))
        return unit_of(tree.model, criterion).brief.number(tree.variables.number(formula, ()))

    if isinstance(payoff, dict):
        return _texts(tree.model, {key: text(key, each) for key, each in payoff.items()})
    return (PayoffText(payoff_part(0), text("", payoff)),) if payoff and is_uncertain(payoff) else ()

"""A tree's payoffs and fixed probabilities in a batch of worlds, where some names in its formulas stand for arrays."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import by_identity
from sodesk.core.graph.shape import Payoffs
from sodesk.core.numbers import Flags, Floats, as_columns
from sodesk.scenario import models
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.nodes import as_probabilities, is_rest, with_rest
from sodesk.scenario.trees.payoffs import Terms, formulas_of, terms_of, weighted_sum


class Batch(NamedTuple):
    payoffs: Payoffs | None
    """None if they are today's in every world."""
    fixed: Floats
    """By [row, world]."""
    is_valid: Flags
    """By world: typing its numbers in would be no fault. If it would, the arrays hold nothing of use there."""


class _Moving(NamedTuple):
    """The formulas that depend on some names."""

    values: dict[Terms, list[int]]
    """Each payoff, with the numbers of the branches that have it."""
    probabilities: dict[tuple[models.Number | None, ...], list[int]]
    """All those of a chance node, with the first row of each node that has them."""
    start: bool


@by_identity(8)
def _moving(tree: CompiledTree, names: tuple[str, ...]) -> _Moving:
    moves = tree.variables.moved_by(names)
    shape = tree.layout.shape
    found = _Moving({}, {}, moves(tree.model.start))
    for node, key in enumerate(tree.layout.nodes if names else ()):
        branches = tree.model.nodes[key].branches
        for number, branch in enumerate(branches, shape.first_branch[node]):
            terms = terms_of(branch.value, tree.model.criteria)
            if any(map(moves, formulas_of(terms))):
                found.values.setdefault(terms, []).append(number)
        formulas = tuple(branch.p for branch in branches)
        if any(map(moves, formulas)):
            found.probabilities.setdefault(formulas, []).append(shape.first_fixed_row[node])
    return found


@np.errstate(all="ignore")  # a formula may not be finite in some worlds
def batch_of(tree: CompiledTree, given: Mapping[str, Floats], worlds: int) -> Batch:
    """`given` has the values of some variables, by world. Those that are derived from them follow."""
    moving = _moving(tree, tuple(given))
    evaluate = tree.variables.following(given)
    is_valid = np.ones(worlds, dtype=bool)
    fixed = as_columns(tree.layout.fixed, worlds)
    for formulas, first_rows in moving.probabilities.items():
        probabilities = _probabilities(formulas, evaluate)
        is_valid &= ~np.isnan(probabilities[0])
        fixed[np.add.outer(first_rows, np.arange(len(formulas)))] = probabilities
    if not (moving.values or moving.start):
        return Batch(None, fixed, is_valid)

    def checked(value: Any) -> Floats:
        is_finite = np.abs(value) <= limits.MAGNITUDE
        is_valid[:] &= is_finite
        return np.where(is_finite, value, 0)

    today = tree.layout.payoffs
    values = np.repeat(today.values, worlds, axis=1)
    for terms, branches in moving.values.items():
        values[branches] = checked(weighted_sum(terms, evaluate))
    start = np.full(worlds, checked(evaluate(tree.model.start)), dtype=float)
    return Batch(Payoffs(values, today.has_value, start), fixed, is_valid)


@by_identity(16)
def criterion_terms(tree: CompiledTree, criterion: str) -> dict[Terms, list[int]]:
    """Each payoff that the criterion has, unweighted, with the numbers of the branches that have it."""
    found: dict[Terms, list[int]] = {}
    branches = (branch for key in tree.layout.nodes for branch in tree.model.nodes[key].branches)
    for number, branch in enumerate(branches):
        if terms := terms_of(branch.value, {criterion: 1}):
            found.setdefault(terms, []).append(number)
    return found


def criterion_values(tree: CompiledTree, criterion: str, given: Mapping[str, Floats], worlds: int) -> Floats:
    """One criterion's own payoffs, unweighted, by [branch, world]. `given` is as for `batch_of`."""
    evaluate = tree.variables.following(given)
    values = np.zeros((len(tree.layout.shape.children), worlds))
    for terms, branches in criterion_terms(tree, criterion).items():
        values[branches] = weighted_sum(terms, evaluate)
    return values


def _probabilities(
    formulas: tuple[models.Number | None, ...], evaluate: Callable[[float | str], Any]
) -> Floats:
    """By [branch, world], with NaN where they are no distribution."""
    given = [None if p is None or is_rest(p) else evaluate(p) for p in formulas]
    return as_probabilities(np.array(np.broadcast_arrays(*with_rest(given)), dtype=float))

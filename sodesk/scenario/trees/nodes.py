"""Compile one node of a tree. The rules for its probabilities serve a single world and a batch alike."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import Node
from sodesk.core.numbers import Floats
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import _NEGATIVE_TOLERANCE, SUM_TOLERANCE, check_probabilities
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.trees.payoffs import payoff_of
from sodesk.scenario.variables.formulas import Variables

Outcomes = Mapping[str, Mapping[str, int]]
"""By belief, the number of each outcome."""

_ROUNDING_OF_ONE = 1e-15
"""What adding up a few probabilities may leave of an exact 1."""


def is_rest(p: models.Number | None) -> bool:
    return isinstance(p, str) and p.strip() == "#"


def compile_node(
    node: models.Node,
    chance: Kind,
    outcomes: Outcomes,
    weights: Mapping[str, float],
    variables: Variables,
    path: Path,
) -> Node:
    """`chance` is what a chance node does under the tree's rule, and `weights` are those of its criteria."""
    branches = node.branches
    branches_path = (*path, node.key)
    children = [branch.to for branch in branches]
    labels = [branch.label for branch in branches]
    _check_node(node, path)
    _check_branches(node, labels, path)
    values = [
        None
        if branch.value is None
        else payoff_of(branch.value, weights, variables, (*branches_path, i, "value"))
        for i, branch in enumerate(branches)
    ]
    if node.decision:
        return Node(Kind.DECIDE, children, values, labels)
    if node.hidden and chance != Kind.AVERAGE:
        raise Fault(
            (*path, "hidden"),
            "a hidden node needs a rule that uses probabilities: max-expected or min-expected",
        )
    if node.belief is None:
        probabilities = probabilities_of(branches, variables, branches_path)
        return Node(chance, children, values, labels, probabilities, hidden=node.hidden)
    if node.belief not in outcomes:
        raise Fault((*path, "belief"), unknown("belief", node.belief, outcomes))
    drawn = _outcomes_of(labels, node.belief, outcomes[node.belief], branches_path)
    return Node(chance, children, values, labels, belief=node.belief, outcomes=drawn, hidden=node.hidden)


def _check_node(node: models.Node, path: Path) -> None:
    node.check_keys(path)
    if (node.decision is None) == (node.chance is None):
        raise Fault(path, "a node needs either decision or chance branches")
    if not node.branches:
        raise Fault(path, "a node needs at least one branch")
    if node.decision and (node.belief is not None or node.hidden):
        raise Fault(path, "only a chance node can have a belief or be hidden")


def _check_branches(node: models.Node, labels: list[str], path: Path) -> None:
    for i, branch in enumerate(node.branches):
        if branch.__pydantic_extra__:  # which saves building a path for each branch of a large tree
            branch.check_keys((*path, node.key, i))
        if not branch.label:
            raise Fault((*path, node.key, i), "a branch needs a label")
        if branch.p is not None and node.decision:
            raise Fault(
                (*path, node.key, i, "p"), "a decision's branch is chosen, so it takes no probability p"
            )
        if branch.p is not None and node.belief is not None:
            cause = "the node's belief gives the probabilities, so the branch takes no p"
            raise Fault((*path, node.key, i, "p"), cause)
    repeated = first_repeat(labels)
    if repeated is not None:
        raise Fault(path, f"two branches have the label {quote(repeated)}")


def _outcomes_of(labels: list[str], belief: str, known: Mapping[str, int], path: Path) -> list[int]:
    """By branch, the number of the outcome that its label names."""
    for i, label in enumerate(labels):
        if label not in known:
            cause = f"in the belief {quote(belief)}, {unknown('outcome', label, known)}"
            raise Fault((*path, i, "label"), cause)
    if len(labels) < len(known):
        missing = next(outcome for outcome in known if outcome not in labels)
        raise Fault(path, f"it needs a branch for {quote(missing)}, an outcome of the belief {quote(belief)}")
    return [known[label] for label in labels]


def with_rest(given: Sequence[Any]) -> list[Any]:
    """Each None, which stands for "#", gets an equal share of what the others leave of 1.

    Those are numbers, or arrays by world. Nothing is left if they come to 1 or more, rounding apart.
    """
    typed = [p for p in given if p is not None]
    if len(typed) == len(given):
        return typed
    total = sum(typed)
    share: Any = (1 - total) / (len(given) - len(typed))
    if isinstance(total, np.ndarray):
        share = np.where(total < 1 - _ROUNDING_OF_ONE, share, 0.0)
    elif total >= 1 - _ROUNDING_OF_ONE:
        share = 0.0
    return [share if p is None else p for p in given]


def as_probabilities(given: Floats) -> Floats:
    """`check_probabilities` for a batch, by [outcome, world]: a world that it would refuse has NaN."""
    total = given.sum(axis=0)
    is_valid = (given.min(axis=0) >= -_NEGATIVE_TOLERANCE) & (np.abs(total - 1) <= SUM_TOLERANCE)
    return np.asarray(given.clip(0) / np.where(is_valid, total, np.nan))


def probabilities_of(branches: tuple[models.Branch, ...], variables: Variables, path: Path) -> list[float]:
    """The fixed probabilities of a chance node's branches."""
    given: list[float | None] = []
    for i, branch in enumerate(branches):
        if branch.p is None:
            cause = f'{quote(branch.label)} needs a probability p ("#" for the rest), or the node a belief'
            raise Fault((*path, i), cause)
        given.append(None if is_rest(branch.p) else variables.number(branch.p, (*path, i, "p")))
    probabilities = with_rest(given)
    total = sum(probabilities)
    if abs(total - 1) < _ROUNDING_OF_ONE and min(probabilities) >= 0:
        return probabilities
    if None in given and total > 1 + SUM_TOLERANCE:
        raise Fault(path, f'the probabilities add up to {total:g}, which leaves less than nothing for "#"')
    return list(check_probabilities(np.array(probabilities), path))

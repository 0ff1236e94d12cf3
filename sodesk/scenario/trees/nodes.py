"""Compile one node of a tree."""

from collections.abc import Mapping

import numpy as np

from sodesk.core.graph import unfold
from sodesk.core.graph.graph import Kind
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import SUM_TOLERANCE, check_probabilities
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.variables.formulas import Variables

Outcomes = Mapping[str, Mapping[str, int]]
"""By belief, the number of each outcome."""


def is_rest(p: models.Number | None) -> bool:
    return isinstance(p, str) and p.strip() == "#"


def compile_node(
    node: models.Node, chance: Kind, outcomes: Outcomes, variables: Variables, path: Path
) -> unfold.Node:
    """`chance` is what a chance node does under the tree's rule."""
    branches, at = node.branches, (*path, node.key)
    children, labels = [branch.to for branch in branches], [branch.label for branch in branches]
    _check_shape(node, labels, path)
    values = [
        None if b.value is None else variables.number(b.value, (*at, i, "value"))
        for i, b in enumerate(branches)
    ]
    if node.decision:
        return unfold.Node(Kind.DECIDE, children, values, labels)
    if node.hidden and chance != Kind.AVERAGE:
        raise Fault((*path, "hidden"), "a hidden node needs the rule max-expected or min-expected")
    if node.belief is None:
        return unfold.Node(
            chance, children, values, labels, chances_of(branches, variables, at), hidden=node.hidden
        )
    if node.belief not in outcomes:
        raise Fault((*path, "belief"), unknown("belief", node.belief, outcomes))
    known = outcomes[node.belief]
    for i, label in enumerate(labels):
        if label not in known:
            raise Fault(
                (*at, i, "label"), f"in the belief {quote(node.belief)}, {unknown('outcome', label, known)}"
            )
    if len(branches) < len(known):
        missing = next(outcome for outcome in known if outcome not in labels)
        raise Fault(
            at, f"it needs a branch for {quote(missing)}, an outcome of the belief {quote(node.belief)}"
        )
    return unfold.Node(
        chance, children, values, labels, (), node.belief, [known[label] for label in labels], node.hidden
    )


def _check_shape(node: models.Node, labels: list[str], path: Path) -> None:
    node.check_keys(path)
    if (node.decision is None) == (node.chance is None):
        raise Fault(path, "a node needs either decision or chance branches")
    if not node.branches:
        raise Fault(path, "a node needs at least one branch")
    if node.decision and (node.belief is not None or node.hidden):
        raise Fault(path, "only a chance node can have a belief or be hidden")
    for i, branch in enumerate(node.branches):
        if branch.__pydantic_extra__:
            branch.check_keys((*path, node.key, i))
        if not branch.label:
            raise Fault((*path, node.key, i), "a branch needs a label")
        if branch.p is not None and (node.decision or node.belief is not None):
            owner = (
                "a decision's branch is chosen"
                if node.decision
                else "the node's belief gives the probabilities"
            )
            raise Fault((*path, node.key, i, "p"), f"{owner}, so it takes no p")
    if (repeated := first_repeat(labels)) is not None:
        raise Fault(path, f"two branches have the label {quote(repeated)}")


def chances_of(branches: tuple[models.Branch, ...], variables: Variables, path: Path) -> list[float]:
    given: list[float | None] = []
    for i, branch in enumerate(branches):
        if branch.p is None:
            raise Fault(
                (*path, i),
                f'{quote(branch.label)} needs a probability p ("#" for the rest), or the node a belief',
            )
        given.append(None if is_rest(branch.p) else variables.number(branch.p, (*path, i, "p")))
    total, sharing = sum(p for p in given if p), given.count(None)
    if sharing and total > 1 + SUM_TOLERANCE:
        raise Fault(path, f'the probabilities add up to {total:g}, which leaves less than nothing for "#"')
    share = (1 - total) / sharing if sharing and total < 1 - 1e-15 else 0.0
    chances = [share if p is None else p for p in given]
    if abs(sum(chances) - 1) < 1e-15 and min(chances) >= 0:
        return chances
    return list(check_probabilities(np.array(chances), path))

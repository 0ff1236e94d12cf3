"""Compile a tree: check it, order its nodes, unfold it, and give it today's beliefs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sodesk.core import unfold
from sodesk.core.graph import Kind
from sodesk.core.problem import Problem
from sodesk.core.utility import Utility
from sodesk.scenario import models
from sodesk.scenario.beliefs import SUM_TOLERANCE, CompiledBelief, check_probabilities, compile_belief
from sodesk.scenario.cache import by_identity
from sodesk.scenario.expressions import Variables, variables_of
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.utilities import named_utility, not_finite

RULES: dict[str, tuple[int, Kind]] = {
    "max-expected": (1, Kind.AVERAGE),
    "min-expected": (-1, Kind.AVERAGE),
    "maximin": (1, Kind.WORST),
    "maximax": (1, Kind.BEST),
    "minimax": (-1, Kind.WORST),
    "minimin": (-1, Kind.BEST),
}
"""Whether the decider seeks the highest (1) or the lowest (-1), and what chance does for the decider."""


@dataclass(frozen=True, eq=False)
class Layout:
    """The nodes that the root leads to, each before those that follow it."""

    names: list[str]
    nodes: list[unfold.Node]
    start: float
    sense: int
    learns: Mapping[str, bool]
    utility: Utility | None

    @cached_property
    def unfolded(self) -> unfold.Unfolded:
        return unfold.unfold(self.nodes, self.learns, self.utility, self.start, self.sense)


@dataclass(frozen=True, eq=False)
class CompiledTree:
    name: str
    model: models.Tree
    layout: Layout
    beliefs: Mapping[str, CompiledBelief]

    @property
    def labels(self) -> list[str]:
        return [branch.label for branch in self.model.nodes[self.model.root].branches]

    @property
    def averages(self) -> bool:
        return RULES[self.model.rule][1] == Kind.AVERAGE

    @property
    def decides(self) -> bool:
        return self.layout.nodes[0].kind == Kind.DECIDE

    @cached_property
    def problem(self) -> Problem:
        """Raises TooBigError if the tree unfolds into too many states."""
        unfolded = self.layout.unfolded
        graph = unfolded.graph
        problem = Problem(graph, unfolded.fixed, {name: item.belief for name, item in self.beliefs.items()})
        if unfolded.undefined.any():
            possible = (problem.odds[graph.row] > 0) | (not self.averages)
            with np.errstate(all="ignore"):
                reached = possible & (graph.reach(possible * 1.0)[graph.parent] != 0)
            for position in unfolded.position[reached & unfolded.undefined]:
                raise not_finite(self.model.utility or "", position, ("trees", self.name))
        return problem


def compile_tree(scenario: models.Scenario, name: str) -> CompiledTree:
    model, path = scenario.trees[name], ("trees", name)
    model.check_keys(path)
    for belief, node in beliefs_drawn(model).items():
        if belief not in scenario.beliefs:
            raise Fault((*path, "nodes", node, "belief"), unknown("belief", belief, scenario.beliefs))
    for study, members in model.studies.items():
        if study in scenario.beliefs:
            raise Fault((*path, "studies", study), "a study cannot have the name of a belief")
        for belief in (member for member in members if member not in scenario.beliefs):
            raise Fault((*path, "studies", study), unknown("belief", belief, scenario.beliefs))
    if model.utility is not None and model.rule == "min-expected":
        raise Fault(
            (*path, "utility"),
            "min-expected takes no utility: use max-expected, with costs as negative values",
        )
    utility = None if model.utility is None else named_utility(scenario, model.utility, (*path, "utility"))
    drawn = beliefs_drawn(model)
    beliefs = tuple(compile_belief(scenario, belief) for belief in scenario.beliefs if belief in drawn)
    shapes = tuple((belief.name, belief.outcomes, not belief.prior.is_known) for belief in beliefs)
    return _with_beliefs(
        name, model, _layout(name, model, variables_of(scenario.variables), shapes, utility), beliefs
    )


@by_identity(16)
def _with_beliefs(
    name: str, model: models.Tree, layout: Layout, beliefs: tuple[CompiledBelief, ...]
) -> CompiledTree:
    return CompiledTree(
        name, model, layout, {belief.name: belief for belief in beliefs if belief.name in layout.learns}
    )


@by_identity(16)
def beliefs_drawn(model: models.Tree) -> dict[str, str]:
    """Each belief that the tree draws from, with a node that does so."""
    return {node.belief: name for name, node in model.nodes.items() if node.belief is not None}


@by_identity(16)
def _layout(
    name: str,
    model: models.Tree,
    variables: Variables,
    shapes: tuple[tuple[str, tuple[str, ...], bool], ...],
    utility: Utility | None,
) -> Layout:
    path = ("trees", name)
    for key, node in model.nodes.items():
        _check_shape(node, model, (*path, "nodes", key))
    if model.root not in model.nodes:
        cause = (
            unknown("node", model.root, model.nodes)
            if model.root
            else "a tree needs the name of its first node"
        )
        raise Fault((*path, "root"), cause)
    order, reached = _ordered(model, path)
    index = {key: i for i, key in enumerate(order)}
    outcomes = {belief: {outcome: i for i, outcome in enumerate(names)} for belief, names, _ in shapes}
    sense, chance = RULES[model.rule]
    nodes = [
        _node(model.nodes[key], index, chance, outcomes, variables, (*path, "nodes", key)) for key in order
    ][:reached]
    drawn = {node.belief for node in nodes}
    learns = {belief: learns for belief, _, learns in shapes if belief in drawn}
    return Layout(
        order[:reached], nodes, variables.number(model.start, (*path, "start")), sense, learns, utility
    )


def _check_shape(node: models.Node, tree: models.Tree, path: Path) -> None:
    node.check_keys(path)
    if (node.decision is None) == (node.chance is None):
        raise Fault(path, "a node needs either decision or chance branches")
    if not node.branches:
        raise Fault(path, "a node needs at least one branch")
    if node.decision and (node.belief is not None or node.hidden):
        raise Fault(path, "only a chance node can have a belief or be hidden")
    if node.hidden:
        raise Fault((*path, "hidden"), "this version of sodesk cannot fold hidden nodes")
    for i, branch in enumerate(node.branches):
        if branch.__pydantic_extra__:
            branch.check_keys((*path, node.key, i))
        if not branch.label:
            raise Fault((*path, node.key, i), "a branch needs a label")
        if branch.to is not None and branch.to not in tree.nodes:
            raise Fault((*path, node.key, i, "to"), unknown("node", branch.to, tree.nodes))
        if branch.p is not None and (node.decision or node.belief is not None):
            owner = (
                "a decision's branch is chosen"
                if node.decision
                else "the node's belief gives the probabilities"
            )
            raise Fault((*path, node.key, i, "p"), f"{owner}, so it takes no p")
    if (repeated := first_repeat([branch.label for branch in node.branches])) is not None:
        raise Fault(path, f"two branches have the label {quote(repeated)}")


def _ordered(tree: models.Tree, path: Path) -> tuple[list[str], int]:
    """The nodes that the root leads to, each before its children; then the rest; and where the rest begin."""
    done: dict[str, None] = {}
    reached = 0
    for start in (tree.root, *tree.nodes):
        if start in done:
            continue
        trail = {start: iter(tree.nodes[start].branches)}
        stack = [start]
        while stack:
            for branch in trail[stack[-1]]:
                if branch.to in trail:
                    cycle = " -> ".join([*stack[stack.index(branch.to) :][:12], branch.to])
                    raise Fault(
                        (*path, "nodes", stack[-1]),
                        f"its branch {quote(branch.label)} closes a cycle: {cycle}",
                    )
                if branch.to is not None and branch.to not in done:
                    trail[branch.to] = iter(tree.nodes[branch.to].branches)
                    stack.append(branch.to)
                    break
            else:
                del trail[stack[-1]]
                done[stack.pop()] = None
        reached = reached or len(done)
    finished = list(done)
    return finished[reached - 1 :: -1] + finished[reached:], reached


def _node(
    node: models.Node,
    index: Mapping[str, int],
    chance: Kind,
    outcomes: Mapping[str, Mapping[str, int]],
    variables: Variables,
    path: Path,
) -> unfold.Node:
    branches, at = node.branches, (*path, node.key)
    children = [-1 if branch.to is None else index[branch.to] for branch in branches]
    values = [
        None if b.value is None else variables.number(b.value, (*at, i, "value"))
        for i, b in enumerate(branches)
    ]
    if node.decision:
        return unfold.Node(Kind.DECIDE, children, values)
    if node.belief is None:
        return unfold.Node(chance, children, values, _chances(branches, variables, at))
    known = outcomes[node.belief]
    for i, branch in enumerate(branches):
        if branch.label not in known:
            raise Fault(
                (*at, i, "label"),
                f"in the belief {quote(node.belief)}, {unknown('outcome', branch.label, known)}",
            )
    if len(branches) < len(known):
        missing = next(outcome for outcome in known if all(branch.label != outcome for branch in branches))
        raise Fault(
            at, f"it needs a branch for {quote(missing)}, an outcome of the belief {quote(node.belief)}"
        )
    return unfold.Node(
        chance, children, values, (), node.belief, [known[branch.label] for branch in branches]
    )


def _chances(branches: tuple[models.Branch, ...], variables: Variables, path: Path) -> list[float]:
    given: list[float | None] = []
    for i, branch in enumerate(branches):
        if branch.p is None:
            raise Fault(
                (*path, i),
                f'{quote(branch.label)} needs a probability p ("#" for the rest), or the node a belief',
            )
        rest = isinstance(branch.p, str) and branch.p.strip() == "#"
        given.append(None if rest else variables.number(branch.p, (*path, i, "p")))
    total, sharing = sum(p for p in given if p), given.count(None)
    if sharing and total > 1 + SUM_TOLERANCE:
        raise Fault(path, f'the probabilities add up to {total:g}, which leaves less than nothing for "#"')
    share = (1 - total) / sharing if sharing and total < 1 - 1e-15 else 0.0
    chances = [share if p is None else p for p in given]
    if abs(sum(chances) - 1) < 1e-15 and min(chances) >= 0:
        return chances
    return list(check_probabilities(np.array(chances), path))

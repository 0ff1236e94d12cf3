"""Compile a tree: check it, order its nodes, unfold it, and give it today's beliefs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sodesk.core.collector import building
from sodesk.core.graph import unfold
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Ints
from sodesk.core.utilities.utility import Utility
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.cache import by_identity
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.trees.nodes import compile_node
from sodesk.scenario.utilities.compile import named_utility, not_finite
from sodesk.scenario.variables.formulas import Variables, variables_of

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

    nodes: Mapping[Any, unfold.Node]
    start: float
    sense: int
    learns: Mapping[str, bool]
    utility: Utility | None

    @property
    def root(self) -> unfold.Node:
        return next(iter(self.nodes.values()))

    @cached_property
    def names(self) -> list[Any]:
        return list(self.nodes)

    @cached_property
    def states(self) -> dict[str, Ints]:
        """By node."""
        source = self.unfolded.graph.source
        order = np.argsort(source, kind="stable")
        return dict(
            zip(
                self.nodes,
                np.split(order, np.searchsorted(source[order], np.arange(len(self.nodes))))[1:],
                strict=True,
            )
        )

    @cached_property
    def hides(self) -> bool:
        return any(node.hidden for node in self.nodes.values())

    @cached_property
    @building()
    def _unfolded(self) -> unfold.Unfolded | unfold.OverflowAt:
        """A refusal is remembered too, since it takes seconds."""
        try:
            return unfold.unfold(self.nodes, self.learns, self.utility, self.start, self.sense)
        except unfold.OverflowAt as error:
            return unfold.OverflowAt(error.node)

    @property
    def unfolded(self) -> unfold.Unfolded:
        if isinstance(self._unfolded, unfold.OverflowAt):
            raise unfold.OverflowAt(self._unfolded.node)
        return self._unfolded


@dataclass(frozen=True)
class Costs:
    """Of a study, and how many decisions it serves."""

    fixed_cost: float = 0.0
    trial_cost: float = 0.0
    decisions: float = 1.0


@dataclass(frozen=True, eq=False)
class CompiledTree:
    name: str
    model: models.Tree
    layout: Layout
    beliefs: Mapping[str, CompiledBelief]
    costs: Costs
    variables: Variables = field(default_factory=lambda: Variables({}), kw_only=True)

    @property
    def labels(self) -> list[str]:
        return list(self.layout.root.labels)

    @property
    def averages(self) -> bool:
        return RULES[self.model.rule][1] == Kind.AVERAGE

    @property
    def decides(self) -> bool:
        return self.layout.root.kind == Kind.DECIDE

    @cached_property
    def problem(self) -> Problem:
        """Raises TooBigError if the tree unfolds into too many states."""
        try:
            unfolded = self.layout.unfolded
        except unfold.UnalikeError as error:
            first, second = (self.layout.names[i] for i in error.args)
            cause = f"after a hidden node it cannot be told from {quote(first)}, so it needs the same branch labels"
            raise Fault(("trees", self.name, "nodes", second), cause) from None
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
    shapes = tuple(belief.shape for belief in beliefs)
    variables = variables_of(scenario.variables)
    return _with_beliefs(name, model, _layout(name, model, variables, shapes, utility), beliefs, variables)


@by_identity(16)
def _with_beliefs(
    name: str, model: models.Tree, layout: Layout, beliefs: tuple[CompiledBelief, ...], variables: Variables
) -> CompiledTree:
    costs = {key: variables.number(getattr(model, key), ("trees", name, key)) for key in vars(Costs())}
    for key in (key for key, cost in costs.items() if cost < 0):
        raise Fault(("trees", name, key), "it cannot be negative")
    drawn = {belief.name: belief for belief in beliefs if belief.name in layout.learns}
    return CompiledTree(name, model, layout, drawn, Costs(**costs), variables=variables)


@by_identity(16)
def beliefs_drawn(model: models.Tree) -> dict[str, str]:
    """Each belief that the tree draws from, with a node that does so."""
    return {node.belief: name for name, node in model.nodes.items() if node.belief is not None}


_Shapes = tuple[tuple[str, tuple[str, ...], bool], ...]
"""Of each belief: its name, its outcomes, and whether it can learn."""


class _Compiler:
    """Remembers the nodes of a tree's last version, so that an edit compiles only the node that it changed."""

    def __init__(self, name: str, rule: str, variables: Variables, shapes: _Shapes) -> None:
        self._path, self._chance, self._variables = ("trees", name, "nodes"), RULES[rule][1], variables
        self._outcomes = {
            belief: {outcome: i for i, outcome in enumerate(names)} for belief, names, _ in shapes
        }
        self._last: tuple[dict[str, models.Node], dict[str, unfold.Node | Fault]] = {}, {}

    def __call__(self, nodes: dict[str, models.Node]) -> dict[str, unfold.Node | Fault]:
        (old, done), compiled = self._last, {}
        for key, node in nodes.items():
            compiled[key] = done[key] if old.get(key) is node else self._compile(key, node)
        self._last = nodes, compiled
        return compiled

    def _compile(self, key: str, node: models.Node) -> unfold.Node | Fault:
        try:
            return compile_node(node, self._chance, self._outcomes, self._variables, (*self._path, key))
        except Fault as fault:
            return Fault(fault.path, fault.cause)


_compiler = by_identity(8)(_Compiler)


def node_faults(scenario: models.Scenario, name: str) -> dict[str, Fault]:
    """Those that show in a node taken alone."""
    model = scenario.trees[name]
    shapes = tuple((key, belief.outcomes, True) for key, belief in scenario.beliefs.items())
    compiled = _compiler(name, model.rule, variables_of(scenario.variables), shapes)(model.nodes)
    return {key: node for key, node in compiled.items() if isinstance(node, Fault)}


@by_identity(16)
@building()
def _layout(
    name: str, model: models.Tree, variables: Variables, shapes: _Shapes, utility: Utility | None
) -> Layout:
    path, nodes = ("trees", name), dict[str, unfold.Node]()
    for key, node in _compiler(name, model.rule, variables, shapes)(model.nodes).items():
        if isinstance(node, Fault):
            raise Fault(node.path, node.cause)
        nodes[key] = node
    if model.root not in nodes:
        cause = (
            unknown("node", model.root, nodes) if model.root else "a tree needs the name of its first node"
        )
        raise Fault((*path, "root"), cause)
    reached = {key: nodes[key] for key in _ordered(model, nodes, path)}
    drawn = {node.belief for node in reached.values()}
    learns = {belief: learns for belief, _, learns in shapes if belief in drawn}
    return Layout(
        reached, variables.number(model.start, (*path, "start")), RULES[model.rule][0], learns, utility
    )


def _ordered(tree: models.Tree, nodes: Mapping[str, unfold.Node], path: Path) -> list[str]:
    """The nodes that the root leads to, each before its children. The rest are only checked."""
    done: dict[Any, None] = {None: None}
    reached = 0
    for start in (tree.root, *nodes):
        if start in done:
            continue
        trail: dict[Any, Iterator[Any]] = {start: iter(nodes[start].children)}
        stack = [start]
        while stack:
            for child in trail[stack[-1]]:
                if child in done:
                    continue
                if child in trail or child not in nodes:
                    i, at = nodes[stack[-1]].children.index(child), (*path, "nodes", stack[-1])
                    if child not in nodes:
                        raise Fault((*at, tree.nodes[stack[-1]].key, i, "to"), unknown("node", child, nodes))
                    cycle = " -> ".join([*stack[stack.index(child) :][:12], child])
                    raise Fault(at, f"its branch {quote(nodes[stack[-1]].labels[i])} closes a cycle: {cycle}")
                trail[child] = iter(nodes[child].children)
                stack.append(child)
                break
            else:
                del trail[stack[-1]]
                done[stack.pop()] = None
        reached = reached or len(done)
    return list(done)[reached - 1 : 0 : -1]

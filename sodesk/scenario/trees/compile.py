"""Compile a tree: check it, order its nodes, and give it today's numbers and beliefs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from typing import Any

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.collector import collector_paused
from sodesk.core.graph.binding import Unfolded
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.graph.shape import Node
from sodesk.core.graph.unfold import UnalikeError
from sodesk.core.numbers import TooBigError
from sodesk.core.progress import checkpoint
from sodesk.core.utilities.utility import Utility
from sodesk.core.worlds.problem import AmountProblem
from sodesk.core.worlds.unfolding import AmountUnfolding
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.trees.layout import Layout
from sodesk.scenario.trees.names import at_node, is_made_up, route_text
from sodesk.scenario.trees.nodes import compile_node
from sodesk.scenario.trees.uncertainty import Uncertainty, uncertainty_of, variables_at_means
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

_MOST_NAMED_IN_A_CYCLE = 12

_BeliefShapes = tuple[tuple[str, tuple[str, ...], bool], ...]
"""Of each belief: its name, its outcomes, and whether it can learn. They are plain tuples so that caches go by value."""
_Weights = tuple[tuple[str, float], ...]
"""Each criterion with today's weight, as tuples for the same reason."""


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
    weights: Mapping[str, float] = field(default_factory=dict, kw_only=True)
    """Today's, by criterion. The layout's payoffs are the weighted sums."""
    uncertainty: Uncertainty | None = field(default=None, kw_only=True)
    """If its formulas use amounts or true probabilities. The layout and the variables then have those at their means."""
    is_rough: bool = field(default=False, kw_only=True)

    @cached_property
    def at_means(self) -> "CompiledTree":
        """With every amount, and every true probability in a formula, taken to be its mean."""
        return replace(self, uncertainty=None) if self.uncertainty else self

    @cached_property
    def rough(self) -> "CompiledTree":
        """For a first answer: what amounts make it sample comes quickly, with larger errors."""
        return replace(self, is_rough=True) if self.uncertainty else self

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
        """Raises TooBigError if the tree unfolds into too many states, and Fault for what only unfolding shows."""
        if self.uncertainty:
            return _amount_problem(self.amount_unfolding, self.is_rough)
        with self._telling_unalike():
            unfolded = self.layout.unfolded
        beliefs = {name: compiled.belief for name, compiled in self.beliefs.items()}
        problem = Problem(unfolded.graph, unfolded.fixed, beliefs)
        if unfolded.undefined.any():
            self._check_ends(problem, unfolded)
        return problem

    @cached_property
    def amount_unfolding(self) -> AmountUnfolding:
        """Of a tree with `uncertainty`. It raises all that `problem` would, without working out any value."""
        assert self.uncertainty
        with self._telling_unalike():
            found = _amount_unfolding(
                self.uncertainty, self.layout, tuple(self.weights.items()), self.model.utility
            )
        if isinstance(found, str):
            raise TooBigError(found)
        return found

    @property
    def repairs(self) -> list[str]:
        """A notice for each formula that fails in so few worlds that it is repaired."""
        if self.uncertainty is None:
            return []
        notices = list(self.uncertainty.notices)
        if self.model.utility is not None:
            with suppress(TooBigError):  # its figures say so
                notices += _utility_notices(self.uncertainty, self.amount_unfolding, self.model.utility)
        return notices

    @contextmanager
    def _telling_unalike(self) -> Iterator[None]:
        try:
            yield
        except UnalikeError as error:
            first, second = (self.layout.names[node] for node in error.args)
            cause = f"after a hidden node it cannot be told from the node {at_node(self.model, first)}, so it needs the same branch labels"
            raise Fault(("trees", self.name, "nodes", second), cause) from None

    def _check_ends(self, problem: Problem, unfolded: Unfolded) -> None:
        """The utility must be finite wherever any choice may lead."""
        graph = problem.graph
        possible = (problem.probabilities[graph.row] > 0) | (not self.averages)
        with np.errstate(all="ignore"):  # the number of paths may overflow
            reached = possible & (graph.reach(possible.astype(float))[graph.parent] != 0)
        positions = unfolded.position[reached & unfolded.undefined]
        if len(positions):
            raise not_finite(self.model.utility or "", positions[0], ("trees", self.name))


@by_identity(16)
def _amount_unfolding(
    uncertainty: Uncertainty, layout: Layout, weights: _Weights, utility: str | None
) -> AmountUnfolding | str:
    """Or why it is too big. A refusal is remembered too, since it takes a second or two."""
    try:
        unfolding = uncertainty.unfolded(layout, dict(weights))
    except TooBigError as error:
        return str(error)
    if utility is not None:
        _utility_notices(uncertainty, unfolding, utility)
    return unfolding


_utility_notices = by_identity(16)(Uncertainty.check_utility)


@by_identity(16)
def _amount_problem(unfolding: AmountUnfolding, rough: bool) -> AmountProblem:
    return AmountProblem.of(unfolding, rough)


def compile_tree(scenario: models.Scenario, name: str) -> CompiledTree:
    """Raises Fault. Nothing is unfolded until the tree's `problem` is asked for."""
    model = scenario.trees[name]
    path = ("trees", name)
    model.check_keys(path)
    _check_beliefs(scenario, model, path)
    utility = _utility_of(scenario, model, path)
    drawn = beliefs_drawn(model)
    beliefs = tuple(compile_belief(scenario, belief) for belief in scenario.beliefs if belief in drawn)
    variables = variables_at_means(scenario, name)
    uncertainty = uncertainty_of(scenario, name, variables, drawn)
    if uncertainty and RULES[model.rule][1] != Kind.AVERAGE:
        cause = f"{model.rule} needs a worst or a best case, which uncertain amounts do not give; seek the highest or the lowest expected value"
        raise Fault((*path, "rule"), cause)
    try:
        return _compile(name, model, variables_of(scenario), variables, beliefs, utility, uncertainty)
    except Fault as fault:
        raise uncertainty.explain(fault) if uncertainty else fault from None


def _check_beliefs(scenario: models.Scenario, model: models.Tree, path: Path) -> None:
    for belief, node in beliefs_drawn(model).items():
        if belief not in scenario.beliefs:
            raise Fault((*path, "nodes", node, "belief"), unknown("belief", belief, scenario.beliefs))
    for study, members in model.studies.items():
        if study in scenario.beliefs:
            raise Fault((*path, "studies", study), "a study cannot have the name of a belief")
        for member in members:
            check_member(scenario, member, (*path, "studies", study))


def check_member(scenario: models.Scenario, member: str, path: Path) -> None:
    """Of a study: a belief, an amount, or a variable whose value is a probability."""
    if member in scenario.beliefs or member in scenario.amounts:
        return
    variables = variables_of(scenario)
    uncertain = [name for name in scenario.variables if variables.unknowns_in(name)]
    if member not in scenario.variables:
        what = "belief, amount or variable" if scenario.amounts or uncertain else "belief"
        raise Fault(path, unknown(what, member, [*scenario.beliefs, *scenario.amounts, *uncertain]))
    if member not in uncertain and not 0 <= variables.number(member, path) <= 1:
        raise Fault(
            path,
            f"a study can make trials of a variable only if it is a probability, and {quote(member)} is not",
        )


def _utility_of(scenario: models.Scenario, model: models.Tree, path: Path) -> Utility | None:
    if model.utility is None:
        return None
    if model.rule == "min-expected":
        cause = "the lowest expected cost (min-expected) takes no utility: seek the highest expected value, with costs as negative payoffs"
        raise Fault((*path, "utility"), cause)
    return named_utility(scenario, model.utility, (*path, "utility"))


@by_identity(16)
def beliefs_drawn(model: models.Tree) -> dict[str, str]:
    """Each belief that the tree draws from, with a node that does so."""
    return {node.belief: name for name, node in model.nodes.items() if node.belief is not None}


@by_identity(16)
def _compile(
    name: str,
    model: models.Tree,
    variables: Variables,
    at_means: Variables,
    beliefs: tuple[CompiledBelief, ...],
    utility: Utility | None,
    uncertainty: Uncertainty | None,
) -> CompiledTree:
    """Only the branches may use what is uncertain, so only they are given the variables `at_means`."""
    path = ("trees", name)
    shapes = tuple(belief.shape for belief in beliefs)
    weights = _weights(name, model, variables)
    nodes = _reached(path, model.root, _compiler(name, model.rule, weights, at_means, shapes)(model.nodes))
    start = variables.number(model.start, (*path, "start"))
    layout = _layout(nodes, start, RULES[model.rule][0], shapes, utility)
    costs = {
        each.name: variables.number(getattr(model, each.name), (*path, each.name)) for each in fields(Costs)
    }
    for key, cost in costs.items():
        if cost < 0:
            raise Fault((*path, key), "it cannot be negative")
    drawn = {belief.name: belief for belief in beliefs if belief.name in layout.learns}
    return CompiledTree(
        name,
        model,
        layout,
        drawn,
        Costs(**costs),
        variables=at_means,
        weights=dict(weights),
        uncertainty=uncertainty,
    )


def _weights(name: str, model: models.Tree, variables: Variables) -> _Weights:
    path = ("trees", name, "criteria")
    if len(model.criteria) > limits.CRITERIA:
        raise Fault(path, f"a tree may have at most {limits.CRITERIA} criteria")
    return tuple((key, variables.number(weight, (*path, key))) for key, weight in model.criteria.items())


@by_identity(16)
def _layout(
    nodes: Mapping[str, Node], start: float, sense: int, shapes: _BeliefShapes, utility: Utility | None
) -> Layout:
    """An observation, a note or a study's cost changes none of the arguments, so the layout stays the same object."""
    drawn = {node.belief for node in nodes.values()}
    learns = {belief: can_learn for belief, _, can_learn in shapes if belief in drawn}
    return Layout(nodes, start, sense, learns, utility)


class _Compiler:
    """Remembers the nodes of a tree's last version, so that an edit compiles only the node that it changed."""

    def __init__(
        self, name: str, rule: str, weights: _Weights, variables: Variables, shapes: _BeliefShapes
    ) -> None:
        self._path = ("trees", name, "nodes")
        self._chance = RULES[rule][1]
        self._weights = dict(weights)
        self._variables = variables
        self._outcomes = {
            belief: {outcome: i for i, outcome in enumerate(outcomes)} for belief, outcomes, _ in shapes
        }
        self._last: tuple[dict[str, models.Node], dict[str, Node | Fault]] = ({}, {})
        """The models, and what they compiled to. They are one attribute so that two threads cannot mix them."""

    @collector_paused()
    def __call__(self, models_by_key: dict[str, models.Node]) -> dict[str, Node | Fault]:
        """The very same dictionary as the last time, if the nodes mean the same."""
        last_models, last_compiled = self._last
        if models_by_key is last_models:
            return last_compiled
        compiled = {
            key: last_compiled[key] if last_models.get(key) is node else self._compile(key, node)
            for key, node in models_by_key.items()
        }
        if compiled == last_compiled:
            compiled = last_compiled
        self._last = (models_by_key, compiled)
        return compiled

    def _compile(self, key: str, node: models.Node) -> Node | Fault:
        checkpoint()
        try:
            return compile_node(
                node, self._chance, self._outcomes, self._weights, self._variables, (*self._path, key)
            )
        except Fault as fault:
            return Fault(fault.path, fault.cause)  # without the traceback, which would keep its frames alive


_compiler = by_identity(16)(_Compiler)


def node_faults(scenario: models.Scenario, name: str) -> dict[str, Fault]:
    """Those that show in a node taken alone."""
    model = scenario.trees[name]
    shapes = tuple((key, belief.outcomes, True) for key, belief in scenario.beliefs.items())
    variables = variables_of(scenario)
    try:
        weights = _weights(name, model, variables)
    except Fault:  # which is no node's
        weights = tuple((key, 1.0) for key in model.criteria)
    found: dict[str, Fault] = {}
    try:
        at_means = variables_at_means(scenario, name)
        compiled = _compiler(name, model.rule, weights, at_means, shapes)(model.nodes)
        found = {key: node for key, node in compiled.items() if isinstance(node, Fault)}
        if uncertainty := uncertainty_of(scenario, name, at_means, beliefs_drawn(model)):
            uncertainty.check()
    except Fault as fault:
        if fault.path[:3] == ("trees", name, "nodes"):
            found[str(fault.path[3])] = fault
    return found


@by_identity(16)
@collector_paused()
def _reached(path: Path, root: str, compiled: Mapping[str, Node | Fault]) -> dict[str, Node]:
    """The nodes that the root leads to, each before its children. The rest are only checked."""
    nodes: dict[str, Node] = {}
    for key, node in compiled.items():
        if isinstance(node, Fault):
            raise Fault(node.path, node.cause)
        nodes[key] = node
    if root not in nodes:
        cause = unknown("node", root, nodes) if root else "a tree needs the name of its first node"
        raise Fault((*path, "root"), cause)
    finished: dict[Any, None] = {None: None}
    _finish(root, nodes, finished, path)
    reached = {key: nodes[key] for key in reversed(finished) if key is not None}
    for key in nodes:
        if key not in finished:
            _finish(key, nodes, finished, path)
    return reached


def _finish(start: str, nodes: Mapping[str, Node], finished: dict[Any, None], path: Path) -> None:
    """Add to `finished` each node that `start` leads to, after its children: a depth-first search, without recursion."""
    trail = [start]
    untried: dict[Any, Iterator[Any]] = {start: iter(nodes[start].children)}
    while trail:
        for child in untried[trail[-1]]:
            if child in finished:
                continue
            if child in untried or child not in nodes:
                raise _bad_link(trail, child, nodes, path)
            untried[child] = iter(nodes[child].children)
            trail.append(child)
            break
        else:
            key = trail.pop()
            del untried[key]
            finished[key] = None


def _cycle_text(keys: list[str], nodes: Mapping[str, Node]) -> str:
    """By its nodes, or by its branches if the user did not name every node."""
    if not any(map(is_made_up, keys)):
        return " -> ".join([*keys[:_MOST_NAMED_IN_A_CYCLE], keys[0]])
    links = pairwise([*keys, keys[0]])
    return route_text([nodes[key].labels[nodes[key].children.index(child)] for key, child in links])


def _bad_link(trail: list[str], child: str, nodes: Mapping[str, Node], path: Path) -> Fault:
    """The last node of the trail leads to one that does not exist, or back into the trail."""
    node = nodes[trail[-1]]
    node_path = (*path, "nodes", trail[-1])
    branch = node.children.index(child)
    if child not in nodes:
        key = "decision" if node.kind == Kind.DECIDE else "chance"
        return Fault((*node_path, key, branch, "to"), unknown("node", child, nodes))
    cycle = _cycle_text(trail[trail.index(child) :], nodes)
    return Fault(node_path, f"its branch {quote(node.labels[branch])} closes a cycle: {cycle}")

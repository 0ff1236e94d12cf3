"""Fold a tree for many settings of its variables and probabilities at once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sodesk.core.graph import Kind
from sodesk.core.numbers import Floats, Ints
from sodesk.core.parts import Dirichlet, Spike
from sodesk.scenario.beliefs import SUM_TOLERANCE
from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import apply, put
from sodesk.scenario.expressions import names_used, variables_of
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.nodes import is_rest
from sodesk.scenario.trees import CompiledTree, compile_tree
from sodesk.scenario.variable_edits import variables_in

_MOST_NODES = 200
"""Whose probabilities are offered."""


@dataclass(frozen=True)
class Input:
    title: str
    now: float
    node: str | None = None
    belief: str | None = None
    index: int = 0
    """The node's branch, or the belief's outcome."""

    @property
    def is_variable(self) -> bool:
        return self.node is None and self.belief is None


Settings = Mapping[Input, Floats]


def _with_shares(shares: Floats, given: Mapping[int, Floats]) -> Floats:
    """Rows of probabilities, some replaced. The others keep their proportions. NaN where that cannot be."""
    others = np.isin(np.arange(len(shares)), list(given), invert=True)
    left = 1 - sum(given.values(), np.zeros(1))
    result = (shares + 1e-300) * others[:, None]
    result = result / np.maximum(result.sum(axis=0), 1e-305) * left
    for i, values in given.items():
        result[i] = values
    return _valid(result)


def _valid(chances: Floats) -> Floats:
    fine = (chances.min(axis=0) > -1e-12) & (np.abs(chances.sum(axis=0) - 1) <= SUM_TOLERANCE)
    return np.where(fine, chances.clip(0), np.nan)


class Sweep:
    def __init__(self, scenario: Scenario, name: str) -> None:
        self.scenario, self.tree, self._variables = (
            scenario,
            compile_tree(scenario, name),
            variables_of(scenario.variables),
        )
        model = self.tree.model
        outside = [
            *(scenario.beliefs[key] for key in self.tree.beliefs),
            *([scenario.utilities[model.utility], model] if model.utility else []),
        ]
        self._slow = self._variables.sources(name for part in outside for name in variables_in(part))
        """The variables that change more than rewards and fixed odds."""
        used = self._slow | self._variables.sources(variables_in(model))
        self.inputs = [Input(key, self._variables[key]) for key in scenario.variables if key in used]
        for key, belief in self.tree.beliefs.items():
            if len(belief.belief.parts) == 1 and isinstance(belief.belief.parts[0], Dirichlet | Spike):
                self.inputs += self._chances(key, belief.outcomes, belief.belief.mean.tolist(), belief=key)
        for key, node in [item for item in self.tree.layout.nodes.items() if len(item[1].chances) > 1][
            :_MOST_NODES
        ]:
            if not any(names_used(branch.p or 0) for branch in model.nodes[key].branches):
                self.inputs += self._chances(key, node.labels, node.chances, node=key)

    @staticmethod
    def _chances(owner: str, labels: Any, chances: Any, **where: str) -> list[Input]:
        found = [
            Input(f"P({label}) {'at' if 'node' in where else 'in'} {owner}", p, index=i, **where)
            for i, (label, p) in enumerate(zip(labels, chances, strict=True))
        ]
        return found[: 1 if len(found) == 2 else 20]

    def is_slow(self, *inputs: Input) -> bool:
        """Whether each setting needs a compilation of its own."""
        return any(each.is_variable and each.title in self._slow for each in inputs)

    def worths(self, settings: Settings) -> Floats:
        """By [root option, setting], with the root's own value last. Higher is better; NaN marks a fault."""
        size = len(next(iter(settings.values())))
        found = np.full((len(self.tree.labels) + 1, size), np.nan)
        if not self.is_slow(*settings):
            batch = max(16, min(2000, 2_000_000 // len(self.tree.problem.graph.child)))
            for part in (slice(start, start + batch) for start in range(0, size, batch)):
                found[:, part] = self._fold(
                    self.tree, {each: values[part] for each, values in settings.items()}, len(found[0, part])
                )
            return found
        variables = [each for each in settings if each.is_variable]
        points, which = np.unique(
            np.column_stack([settings[each] for each in variables]), axis=0, return_inverse=True
        )
        for i, point in enumerate(points.tolist()):
            edits, here = (
                [put(("variables", each.title), value) for each, value in zip(variables, point, strict=True)],
                which == i,
            )
            with suppress(Fault):
                tree = compile_tree(apply(self.scenario, edits), self.tree.name)
                found[:, here] = self._fold(
                    tree,
                    {each: values[here] for each, values in settings.items() if not each.is_variable},
                    here.sum(),
                )
        return found

    def _fold(self, tree: CompiledTree, settings: Settings, size: int) -> Floats:
        graph, sense = tree.problem.graph, tree.layout.sense
        odds, reward = (np.repeat(each[:, None], size, axis=1) for each in (tree.problem.odds, graph.reward))
        given = {each.title: values for each, values in settings.items() if each.is_variable}
        value, moves = self._variables.following(given), self._variables.moved_by(given)
        groups: dict[tuple[str | None, str | None], dict[int, Floats]] = {}
        for each in (each for each in settings if not each.is_variable):
            groups.setdefault((each.node, each.belief), {})[each.index] = settings[each]

        def edges_of(key: str) -> Ints:
            """By [state, branch]."""
            return np.asarray(
                graph.first[tree.layout.states[key]][:, None] + np.arange(len(tree.model.nodes[key].branches))
            )

        for key in tree.layout.nodes if given else ():
            branches = tree.model.nodes[key].branches
            for i in (i for i, branch in enumerate(branches) if moves(branch.value)):
                reward[edges_of(key)[:, i]] = sense * (
                    value(branches[i].value or 0) + tree.layout.start * (key == tree.model.root)
                )
            if any(moves(branch.p) for branch in branches):
                rest = np.array([is_rest(branch.p) for branch in branches])
                chances = np.array(
                    [np.zeros(size) + (0 if is_rest(b.p) else value(b.p or 0)) for b in branches]
                )
                chances[rest] = (1 - chances.sum(axis=0)) / max(rest.sum(), 1)
                odds[graph.row[edges_of(key)[0]]] = _valid(chances)
        if given and moves(tree.model.start):
            reward[graph.edges(graph.root)] += sense * (value(tree.model.start) - tree.layout.start)
        for (node, belief), shares in groups.items():
            if node is not None and len(edges := edges_of(node)):
                odds[graph.row[edges[0]]] = _with_shares(odds[graph.row[edges[0]]], shares)
            elif belief is not None:  # the mean moves, and the confidence stays
                now, draws = tree.beliefs[belief].belief, graph.draws[belief]
                total = now.parts[0].weights.sum() if isinstance(now.parts[0], Dirichlet) else 1e200
                weights = total * _with_shares(now.mean[:, None], shares) + draws.seen[..., None]
                odds[draws.rows] = (weights / weights.sum(axis=1, keepdims=True)).reshape(-1, size)
        with np.errstate(all="ignore"):
            values = graph.fold(odds, reward=reward)
            found = np.vstack([graph.options(values, reward), values[-1]])
            fine = np.isfinite(found).all(axis=0) & np.isfinite(odds).all(axis=0)
            if (undefined := tree.layout.unfolded.undefined).any():  # no choice may lead there
                every = replace(graph, kind=np.full_like(graph.kind, Kind.AVERAGE), fog=None)
                fine &= every.fold(odds, reward=undefined[:, None] * 1.0)[-1] < 1e-250
        return np.where(fine, found, np.nan)


sweep_of = by_identity(2)(Sweep)

"""A tree as its decider sees it: what is hidden comes last, and every probability is turned by Bayes' rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Flags
from sodesk.drawing.trees.nodes import DrawnNode, PayoffText
from sodesk.pages.trees.outline import CANCELLATION
from sodesk.pages.trees.payoff_text import folded_payoffs
from sodesk.scenario.trees.compile import CompiledTree

_MOST_WORLDS = 5000
"""Past this many at one node, a hidden node is drawn where it stands, and is not passed through."""


class _World(NamedTuple):
    """One of the ways that things may really stand."""

    state: int
    weight: float
    upstream: float
    """The rewards on the way there."""
    unseen: tuple[str, ...] = ()
    """The hidden outcomes on the way there."""


class _Payoff(NamedTuple):
    value: float | None = None
    texts: tuple[PayoffText, ...] = ()


class _Step(NamedTuple):
    label: str
    payoff: _Payoff
    is_best: bool
    world: _World


@dataclass
class _Branch:
    """The steps from several worlds that look alike."""

    label: str
    reveals: bool
    """The tree is over, and the branch shows what was hidden."""
    worlds: list[_World] = field(default_factory=list)
    payoffs: set[_Payoff] = field(default_factory=set)
    is_best: bool = False


class Flipped:
    """A `TreeSource`. A node's state is the worlds that look alike there, with weights that add up to 1."""

    def __init__(self, tree: CompiledTree, taken: Flags | None = None) -> None:
        """`taken` marks, by edge, the choices to show as best, in place of those that are."""
        self._tree = tree
        self._best = tree.problem.best if taken is None else taken
        self._problem = tree.problem
        self._graph = tree.problem.graph
        self._sense = tree.layout.sense
        self._nodes = list(tree.layout.nodes.values())
        self._weight_error = sum(each.belief.sampling_error for each in tree.beliefs.values())
        """What sampled beliefs may leave in the weight of a world, as a share of it."""

    def root(self) -> DrawnNode:
        return self._settled(DrawnNode(), [_World(self._graph.root, 1.0, 0.0)])

    def children(self, parent: DrawnNode) -> list[DrawnNode]:
        decides = parent.kind == Kind.DECIDE
        branches = self._branches(parent)
        weights = np.array([sum(world.weight for world in branch.worlds) for branch in branches])
        of_draws = max(self._problem.probability_error_at(world.state) for world in parent.state)
        probability_error = max(of_draws, float(weights.max()) * self._weight_error)
        children = []
        for index, branch in enumerate(branches):
            payoff = next(iter(branch.payoffs)) if len(branch.payoffs) == 1 else _Payoff()
            child = DrawnNode(
                parent,
                index,
                branch.label,
                payoff=payoff.value,
                payoff_texts=payoff.texts,
                probabilities=None if decides else weights,
                best=branch.is_best,
                followed=parent.followed and (branch.is_best or not decides),
                possible=parent.possible and (decides or weights[index] > 0),
                hidden=branch.reveals,
                probability_error=probability_error,
            )
            children.append(self._settled(child, branch.worlds))
        return children

    def _branches(self, parent: DrawnNode) -> list[_Branch]:
        branches: dict[tuple[str, bool], _Branch] = {}

        def branch_for(label: str, reveals: bool = False) -> _Branch:
            return branches.setdefault((label, reveals), _Branch(label, reveals))

        for world in parent.state:
            if not world.state:
                branch_for(", ".join(world.unseen) or "it ends", reveals=True).worlds.append(world)
            elif self._graph.kind[world.state] == Kind.DECIDE and parent.kind != Kind.DECIDE:
                branch_for("a choice comes").worlds.append(world)
            else:
                for step in self._steps(world):
                    branch = branch_for(step.label)
                    branch.worlds.append(step.world)
                    branch.payoffs.add(step.payoff)
                    branch.is_best |= step.is_best
        return list(branches.values())

    def _steps(self, world: _World) -> Iterator[_Step]:
        graph = self._graph
        node = self._nodes[graph.source[world.state]]
        branches = zip(node.labels, node.values, strict=True)
        for edge, (label, payoff) in enumerate(branches, graph.first[world.state]):
            after = _World(
                int(graph.child[edge]),
                world.weight * self._problem.probabilities[graph.row[edge]],
                world.upstream + graph.reward[edge],
                (*world.unseen, label) if node.hidden else world.unseen,
            )
            yield _Step(
                label, _Payoff(payoff, folded_payoffs(self._tree, edge)), bool(self._best[edge]), after
            )

    def _past_hidden_nodes(self, worlds: list[_World]) -> tuple[_World, ...]:
        """The worlds at whatever is seen or chosen next. On a path that cannot happen they weigh the same."""
        total = sum(world.weight for world in worlds)
        found: list[_World] = []
        stack = worlds[::-1]
        while stack:
            world = stack.pop()
            is_hidden = world.state and self._nodes[self._graph.source[world.state]].hidden
            if is_hidden and len(found) + len(stack) < _MOST_WORLDS:
                stack += reversed([step.world for step in self._steps(world)])
            elif world.weight or not total:
                found.append(world._replace(weight=world.weight / total if total else 1.0))
        total = sum(world.weight for world in found)
        return tuple(world._replace(weight=world.weight / total) for world in found)

    def _settled(self, node: DrawnNode, arriving: list[_World]) -> DrawnNode:
        """Give a node the state, the value and the kind that these worlds lead to."""
        worlds = node.state = self._past_hidden_nodes(arriving)
        values = self._problem.values
        terms = np.array([world.weight * (world.upstream + values[world.state]) for world in worlds])
        is_zero = not abs(terms.sum()) > CANCELLATION * np.abs(terms).sum()
        node.value = 0.0 if is_zero else self._sense * float(terms.sum())
        if self._weight_error:
            totals = np.array([world.upstream + values[world.state] for world in worlds])
            weights = np.array([world.weight for world in worlds])
            ahead = np.array([self._problem.sampling_error_at(world.state) for world in worlds])
            node.error = float(weights @ (ahead + self._weight_error * np.abs(totals - terms.sum())))
        kinds = {self._graph.kind[world.state] for world in worlds}
        node.kind = Kind.DECIDE if kinds == {Kind.DECIDE} else Kind.AVERAGE
        was_revealed = node.hidden
        node.hidden = False
        if kinds == {Kind.END}:
            unseen = {world.unseen for world in worlds}
            if unseen == {()} or (len(unseen) == 1 and was_revealed):
                node.kind = Kind.END
            else:
                node.hidden = True
        return node


flipped = by_identity(4)(Flipped)

"""A tree as its decider sees it: what is hidden comes last, and every probability is turned by Bayes' rule."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from sodesk.core.graph.graph import Kind
from sodesk.drawing.trees.nodes import DrawnNode, Expand
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.compile import CompiledTree


class _Way(NamedTuple):
    """One of the ways that things may really stand."""

    state: int
    weight: float
    upstream: float
    unseen: tuple[str, ...] = ()


class Flipped:
    """A spot's state is the ways that look alike there, with weights that add up to 1."""

    def __init__(self, tree: CompiledTree) -> None:
        self._problem, self._graph, self._sense = tree.problem, tree.problem.graph, tree.layout.sense
        self._nodes = list(tree.layout.nodes.values())

    def _onward(self, way: _Way) -> list[tuple[str, float | None, _Way]]:
        graph, node = self._graph, self._nodes[self._graph.source[way.state]]
        return [
            (
                label,
                value,
                _Way(
                    int(graph.child[edge]),
                    way.weight * self._problem.odds[graph.row[edge]],
                    way.upstream + graph.reward[edge],
                    (*way.unseen, *[label] * node.hidden),
                ),
            )
            for edge, (label, value) in enumerate(
                zip(node.labels, node.values, strict=True), graph.first[way.state]
            )
        ]

    def _settled(self, spot: DrawnNode, ways: list[_Way]) -> DrawnNode:
        """Pass through hidden nodes, to whatever is seen or chosen next."""
        graph, total, found, stack = self._graph, sum(way.weight for way in ways), list[_Way](), ways[::-1]
        while stack:
            way = stack.pop()
            if way.state and self._nodes[graph.source[way.state]].hidden and len(found) + len(stack) < 5000:
                stack += [after for *_, after in reversed(self._onward(way))]
            elif way.weight or not total:
                found.append(way._replace(weight=way.weight / total if total else 1.0))
        total = sum(way.weight for way in found)
        spot.state = tuple(way._replace(weight=way.weight / total) for way in found)
        worths = np.array(
            [way.weight * (way.upstream + self._problem.values[way.state]) for way in spot.state]
        )
        spot.value = (
            self._sense * float(worths.sum()) if abs(worths.sum()) > 1e-13 * np.abs(worths).sum() else 0.0
        )
        kinds = {graph.kind[way.state] for way in found}
        is_over = (
            kinds == {Kind.END}
            and len({way.unseen for way in found}) == 1
            and (not found[0].unseen or spot.hidden)
        )
        spot.kind = Kind.END if is_over else Kind.DECIDE if kinds == {Kind.DECIDE} else Kind.AVERAGE
        spot.hidden = kinds == {Kind.END} and not is_over
        return spot

    def sprout(self) -> tuple[DrawnNode, Expand]:
        return self._settled(DrawnNode(), [_Way(self._graph.root, 1.0, 0.0)]), self._expand

    def _expand(self, spot: DrawnNode) -> list[DrawnNode]:
        graph, decides = self._graph, spot.kind == Kind.DECIDE
        groups, steps, best = (
            defaultdict[tuple[str, bool], list[_Way]](list),
            defaultdict[str, set[float | None]](set),
            set(),
        )
        for way in spot.state:
            if not way.state:
                groups[", ".join(way.unseen) or "it ends", True].append(way)
            elif graph.kind[way.state] == Kind.DECIDE and not decides:
                groups["a choice comes", False].append(way)
            else:
                for edge, (label, value, after) in enumerate(self._onward(way), graph.first[way.state]):
                    groups[label, False].append(after)
                    steps[label].add(value)
                    best |= {label} if self._problem.best[edge] else set()
        odds = None if decides else np.array([sum(way.weight for way in ways) for ways in groups.values()])
        return [
            self._settled(
                DrawnNode(
                    spot,
                    i,
                    label,
                    next(iter(steps[label])) if len(steps[label]) == 1 else None,
                    odds,
                    None,
                    label in best,
                    spot.followed and (label in best or not decides),
                    spot.possible and (odds is None or odds[i] > 0),
                    hidden=ends,
                ),
                ways,
            )
            for i, ((label, ends), ways) in enumerate(groups.items())
        ]


flipped = by_identity(4)(Flipped)

"""Unfold a decision tree into a graph of states.

A state is a node, the counts so far of the beliefs that can still be drawn, what has been seen since a
hidden node and, under a utility, the position and surface. Paths that agree on all of these share a state.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.graph import Draws, Graph, InformationSets, Kind
from sodesk.core.numbers import Flags, Floats, Ints, TooBigError, rounding_error, shortest_decimal
from sodesk.core.utilities.utility import Standing, Utility


class Node(NamedTuple):
    kind: Kind
    children: Sequence[Hashable]
    """By branch: the key of a later node, or None where the path ends."""
    values: Sequence[float | None]
    labels: Sequence[str] = ()
    chances: Sequence[float] = ()
    """By branch, where they are fixed."""
    belief: str | None = None
    outcomes: Sequence[int] = ()
    """By branch, which of the belief's outcomes it is."""
    hidden: bool = False


class UnalikeError(Exception):
    """Two decisions, whose numbers are the arguments, cannot be told apart but offer different choices."""


class OverflowAt(TooBigError):
    def __init__(self, node: int) -> None:
        super().__init__(f"it unfolds into more than {limits.STATES:,} different situations")
        self.node = node


@dataclass(frozen=True, eq=False)
class Unfolded:
    graph: Graph
    fixed: Floats
    """The first rows of the odds."""
    undefined: Flags
    """By edge: it ends a path at a position where the utility is not finite. Its reward is 0."""
    position: Floats
    """By edge. Added up along a path, these give its final position."""
    fallen: Flags
    """By edge: it ends a path on the utility's lower surface."""


_Seen = tuple[tuple[int, tuple[int, ...]], ...]
"""For each belief that has been drawn and can be again: its bit, and its outcomes so far, sorted."""
_DECIDES = 1
"""Beside the beliefs' bits, the one that says that there is a decision."""


@dataclass
class _States:
    """In the order of their nodes. Each has a number, by which edges name it; the end of all paths is 0."""

    numbers: Sequence[int] | Ints
    source: Sequence[int] | Ints
    targets: Sequence[int] | Ints
    """By edge."""
    earlier: Sequence[int] | Ints
    """The row, in its belief's table, of the draws before it."""
    tables: Mapping[str, Mapping[tuple[int, ...], int]]
    views: Sequence[int] = ()
    """Equal for states that look alike; 0 where all is seen."""
    ends: dict[int, Standing] = field(default_factory=dict)


def _identity(standing: Standing) -> tuple[float, bool]:
    """What standings must share to be one state: the position, without the digits that rounding has spoilt."""
    error = rounding_error(standing.size, standing.operations)
    if not error:
        return standing.position, standing.fallen
    return round(standing.position, math.ceil(-math.log10(2 * error))), standing.fallen


def _split(
    nodes: Sequence[Node],
    index: Mapping[Hashable, int],
    ahead: list[int],
    bits: Mapping[str, int],
    learns: Mapping[str, bool],
    utility: Utility | None,
    start: float,
) -> _States:
    waiting: dict[int, dict[object, tuple[int, _Seen, Standing | None, int]]] = {
        0: {None: (1, (), utility.cliff.arrive(start) if utility else None, 0)}
    }
    tables: dict[str, dict[tuple[int, ...], int]] = {name: {} for name in learns}
    numbers, sources, rows, views, targets = (list[int]() for _ in range(5))
    histories: dict[object, int] = {}
    ends: dict[int, Standing] = {}
    count = 2
    for source, node in enumerate(nodes):
        bit, children = bits.get(node.belief or "", 0), [index[key] for key in node.children]
        for state, seen, standing, view in waiting.pop(source, {}).values():
            earlier = dict(seen).get(bit, ()) if seen else ()
            numbers.append(state)
            sources.append(source)
            views.append(view)
            rows.append(
                tables[node.belief].setdefault(earlier, len(tables[node.belief])) if node.belief else 0
            )
            if node.hidden and not view:
                view = histories.setdefault(state, len(histories) + 1)
            for branch, (child, value) in enumerate(zip(children, node.values, strict=True)):
                after, key = standing, None
                if utility and after:
                    if value is not None and not utility.cliff.halted(after):
                        after = utility.cliff.step(after, value)
                    if child < 0 or utility.cliff.halted(after):
                        ends[len(targets)], child = after, -1
                    key = _identity(after)
                if child < 0:
                    targets.append(0)
                    continue
                known = tuple([entry for entry in seen if entry[0] & ahead[child] & ~bit]) if seen else ()
                if node.belief and bit & ahead[child]:
                    # Of a belief that cannot learn, only whether it has been drawn can matter.
                    drawn = tuple(sorted((*earlier, node.outcomes[branch]))) if learns[node.belief] else (0,)
                    known = tuple(sorted((*known, (bit, drawn))))
                sight = view if ahead[child] & _DECIDES else 0
                if sight and not node.hidden:
                    sight = histories.setdefault((view, node.kind, node.labels[branch]), len(histories) + 1)
                target = waiting.setdefault(child, {}).setdefault(
                    (known, key, sight), (count, known, after, sight)
                )[0]
                count += target == count
                targets.append(target)
            if count > limits.STATES:
                raise OverflowAt(source)
    return _States(numbers, sources, targets, rows, tables, views if any(views) else (), ends)


def _spans(first: Ints, sizes: Ints) -> Ints:
    """So many consecutive numbers from each of `first`, joined."""
    return np.asarray(np.repeat(first - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))


def _groups(nodes: Sequence[Node], source: Ints, views: Sequence[int]) -> tuple[Ints, Ints]:
    """By state, its group; and by edge, its place among the choices of its group."""
    first: dict[int, int] = {}
    group, places = -np.arange(1, len(source) + 1), list[int]()
    for state, (own, view) in enumerate(zip(source.tolist(), views, strict=True)):
        labels = nodes[own].labels
        if view and nodes[own].kind == Kind.DECIDE:
            group[state], shared = view, nodes[first.setdefault(view, own)].labels
            if set(shared) != set(labels):
                raise UnalikeError(first[view], own)
            places += map(shared.index, labels)
        else:
            places += range(len(labels))
    return np.unique(group, return_inverse=True)[1], np.array(places)


def _level(layer: Ints, group: Ints, parent: Ints, child: Ints) -> Ints:
    """Raise states until each group lies in one layer, still above all its children. The end comes first."""
    while True:
        tops = np.zeros(len(group), dtype=int)
        np.maximum.at(tops, group[parent], np.append(0, layer)[child] + 1)
        if (tops[group] == layer).all():
            return layer
        layer = tops[group]


def unfold(
    keyed: Mapping[Hashable, Node],
    learns: Mapping[str, bool],
    utility: Utility | None,
    start: float,
    sense: int,
) -> Unfolded:
    """Unfold from the first node. `learns` says, for each belief, whether its draws change its odds."""
    nodes, index = list(keyed.values()), {None: -1, **dict(zip(keyed, range(len(keyed)), strict=True))}
    bits = {name: 2 << i for i, name in enumerate(learns)}
    ahead, layers, splits = [0] * (len(nodes) + 1), [0] * (len(nodes) + 1), utility is not None
    for i in range(len(nodes) - 1, -1, -1):
        node, mask, layer = nodes[i], 0, 0
        for child in map(index.__getitem__, node.children):
            mask |= ahead[child]
            layer = layers[child] if layers[child] > layer else layer
        bit = bits[node.belief] if node.belief else node.kind == Kind.DECIDE
        splits = splits or node.hidden or bit & mask > _DECIDES
        ahead[i], layers[i] = mask | bit, layer + 1

    kinds, children, values, _, chances, beliefs, outcomes, _ = zip(*nodes, strict=True)
    if splits:
        states = _split(nodes, index, ahead, bits, learns, utility, start)
    else:  # each node is one state
        own, targets = (
            np.arange(len(nodes)),
            np.fromiter(map(index.__getitem__, chain.from_iterable(children)), int),
        )
        states = _States(own + 1, own, targets + 1, 0 * own, {name: {(): 0} for name in learns})
    source, widths, fixed_widths = (
        np.array(states.source),
        np.array([*map(len, children)]),
        np.array([*map(len, chances)]),
    )
    arity, kind, layer_of = widths[source], np.array(kinds)[source], np.array(layers)[source]
    parent = np.repeat(np.arange(len(source)), arity)
    branch = _spans((np.cumsum(widths) - widths)[source], arity)  # by edge, among all the nodes' branches

    fixed, sizes = (
        np.array([1.0, *chain.from_iterable(chances)]),
        dict(zip(beliefs, widths.tolist(), strict=True)),
    )
    draws, height = {}, len(fixed)
    for name, table in states.tables.items():
        counts = [np.bincount(np.array(drawn, dtype=int), minlength=sizes[name]) for drawn in table]
        draws[name] = Draws(height, np.array(counts, dtype=float).reshape(-1, sizes[name]))
        height += draws[name].seen.size
    rows, is_fixed = np.zeros(widths.sum(), dtype=int), np.repeat(fixed_widths > 0, widths)
    rows[is_fixed] = np.arange(1, len(fixed))
    rows[np.repeat([*map(bool, beliefs)], widths)] = [
        draws[name].start + i for name, each in zip(beliefs, outcomes, strict=True) for i in each
    ]
    row = rows[branch] + (np.array(states.earlier) * arity)[parent]

    reward = np.nan_to_num(np.array([*chain.from_iterable(values)], dtype=float))[branch]
    reward[: arity[0]] += start
    position = reward
    reward_error = np.zeros(len(reward))
    ends_fallen = np.zeros(len(reward), dtype=bool)
    if utility:
        at = list(states.ends)
        positions, fallen, terms, operations = np.array(list(states.ends.values())).T
        errors = rounding_error(terms, operations)
        positions = shortest_decimal(positions, errors)  # so that log(0.1 + 0.2 - 0.3) is noticed
        reward, position = np.zeros((2, len(reward)))
        reward[at] = utility(positions, fallen > 0)
        position[at] = positions
        ends_fallen[at] = fallen > 0
        if not utility.is_position:
            errors = utility.error_at(positions, fallen > 0, errors)
        reward_error[at] = errors
    else:  # a first value may cancel the start
        reward_error[: arity[0]] = rounding_error(np.maximum(abs(start) - np.abs(reward[: arity[0]]), 0))

    place = np.zeros(len(source) + 1, dtype=int)
    place[states.numbers] = np.arange(1, len(source) + 1)
    child_of, group = place[states.targets], 0 * source
    if states.views:
        group, choice = _groups(nodes, source, states.views)
        layer_of = _level(layer_of, group, parent, child_of)
    order = np.lexsort((group, arity, kind, layer_of))
    edges, information_sets = _spans((np.cumsum(arity) - arity)[order], arity[order]), None
    if states.views:
        aligned = np.lexsort((choice[edges], np.repeat(np.arange(len(order)), arity[order])))
        information_sets = InformationSets(
            np.append(False, np.array(states.views)[order] > 0), np.append(-1, group[order]), aligned
        )
    graph = Graph(
        np.append(Kind.END, kind[order]),
        np.append(0, layer_of[order]),
        np.append(-1, source[order]),
        np.append([0, 0], np.cumsum(arity[order])),
        np.append(0, np.argsort(order) + 1)[child_of[edges]],
        sense * np.nan_to_num(reward[edges]),
        row[edges],
        draws,
        height,
        information_sets,
        reward_error[edges],
    )
    return Unfolded(graph, fixed, np.isnan(reward[edges]), position[edges], ends_fallen[edges])

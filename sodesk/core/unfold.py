"""Unfold a decision tree into a graph of states.

A state is a node, the counts so far of the beliefs that can still be drawn and, under a utility,
the position and surface. Paths that agree on all of these share a state.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.graph import Draws, Graph, Kind
from sodesk.core.numbers import Flags, Floats, TooBigError
from sodesk.core.utility import Standing, Utility


class Node(NamedTuple):
    kind: Kind
    children: Sequence[int]
    """By branch: a later node, or -1 where the path ends."""
    values: Sequence[float | None]
    chances: Sequence[float] = ()
    """By branch, where they are fixed."""
    belief: str | None = None
    outcomes: Sequence[int] = ()
    """By branch, which of the belief's outcomes it is."""


@dataclass(frozen=True, eq=False)
class Unfolded:
    graph: Graph
    fixed: Floats
    """The first rows of the odds."""
    undefined: Flags
    """By edge: it ends a path at a position where the utility is not finite. Its reward is 0."""
    position: Floats
    """By edge that ends a path, under a utility."""


_Seen = tuple[tuple[int, tuple[int, ...]], ...]
"""For each belief that has been drawn and can be again: its bit, and its outcomes so far, sorted."""


def unfold(
    nodes: Sequence[Node], learns: Mapping[str, bool], utility: Utility | None, start: float, sense: int
) -> Unfolded:
    """Unfold from nodes[0]. `learns` says, for each belief, whether its draws change its odds."""
    bits = {name: 1 << i for i, name in enumerate(learns)}
    ahead, layers = [0] * (len(nodes) + 1), [0] * (len(nodes) + 1)
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        mask, layer = bits.get(node.belief or "", 0), 0
        for child in node.children:
            mask |= ahead[child]
            layer = layers[child] if layers[child] > layer else layer
        ahead[index], layers[index] = mask, layer + 1

    standing = utility.cliff.arrive(start) if utility else None
    waiting: dict[int, dict[object, tuple[int, _Seen, Standing | None]]] = {0: {None: (1, (), standing)}}
    tables: dict[str, dict[tuple[int, ...], int]] = {name: {} for name in learns}
    fixed = [1.0]
    states, sources, count = [0], [-1], 2
    targets: list[int] = []
    rewards: list[float] = []
    rows: list[int] = []
    owners: list[int] = []
    ends: dict[int, Standing] = {}
    for index, node in enumerate(nodes):
        bit = bits.get(node.belief or "", 0)
        fixed_rows = range(len(fixed), len(fixed) + len(node.chances)) or [0] * len(node.children)
        fixed += node.chances
        for state, seen, standing in waiting.pop(index, {}).values():
            states.append(state)
            sources.append(index)
            owners.append(bit.bit_length())
            if node.belief:
                earlier, table = dict(seen).get(bit, ()), tables[node.belief]
                offset = table.setdefault(earlier, len(table)) * len(node.outcomes)
                rows += [offset + outcome for outcome in node.outcomes]
            else:
                rows += fixed_rows
            for branch, (child, value) in enumerate(zip(node.children, node.values, strict=True)):
                after, key = standing, None
                if utility and after:
                    if value is not None and not utility.cliff.halted(after):
                        after = utility.cliff.step(after, value)
                    if child < 0 or utility.cliff.halted(after):
                        ends[len(targets)], child = after, -1
                    key = (f"{after.position:.13g}", after.fallen)
                rewards.append(value or 0.0)
                if child < 0:
                    targets.append(0)
                    continue
                known = tuple([entry for entry in seen if entry[0] & ahead[child] & ~bit]) if seen else ()
                if node.belief and bit & ahead[child]:
                    # Of a belief that cannot learn, only whether it has been drawn can matter.
                    drawn = tuple(sorted((*earlier, node.outcomes[branch]))) if learns[node.belief] else (0,)
                    known = tuple(sorted((*known, (bit, drawn))))
                target = waiting.setdefault(child, {}).setdefault((known, key), (count, known, after))[0]
                count += target == count
                targets.append(target)
            if count > limits.STATES:
                raise TooBigError(f"it unfolds into more than {limits.STATES:,} different situations")

    sizes = {node.belief: len(node.outcomes) for node in nodes}
    draws, height = {}, len(fixed)
    for name, table in tables.items():
        counts = [np.bincount(np.array(drawn, dtype=int), minlength=sizes[name]) for drawn in table]
        draws[name] = Draws(height, np.array(counts, dtype=float).reshape(-1, sizes[name]))
        height += draws[name].seen.size

    source = np.array(sources)
    kind = np.array([*(node.kind for node in nodes), Kind.END])[source]
    arity = np.array([*(len(node.children) for node in nodes), 0])[source]
    row = np.array(rows) + np.repeat(
        np.array([0, *(draw.start for draw in draws.values())])[owners], arity[1:]
    )
    reward, position = np.array(rewards), np.zeros(len(rewards))
    if utility:
        at, (positions, fallen) = list(ends), np.array(list(ends.values())).T
        reward[:], position[at] = 0, positions
        reward[at] = utility(positions, fallen > 0)
    else:
        reward[: arity[1]] += start
    undefined = np.isnan(reward)
    reward[undefined] = 0

    layer_of = np.array(layers)[source]
    order = np.lexsort((arity, kind, layer_of))
    renumber = np.empty(count, dtype=int)
    renumber[np.array(states)[order]] = np.arange(count)
    first = np.append(0, np.cumsum(arity[order]))
    edges = np.repeat((np.cumsum(arity) - arity)[order] - first[:-1], arity[order]) + np.arange(first[-1])
    child_of = renumber[np.array(targets)[edges]]
    graph = Graph(
        kind[order],
        layer_of[order],
        source[order],
        first,
        child_of,
        sense * reward[edges],
        row[edges],
        draws,
        height,
    )
    return Unfolded(graph, np.array(fixed), undefined[edges], position[edges])

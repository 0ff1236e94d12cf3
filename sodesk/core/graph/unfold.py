"""Unfold a tree's shape into the structure of a graph: list its states, and lay them out in layers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.collector import collector_paused
from sodesk.core.graph.graph import Draws, InformationSets, Kind, Structure, blocks_of, parents_of
from sodesk.core.graph.shape import END, Shape, joined_ranges
from sodesk.core.graph.states import Memory, States, list_states
from sodesk.core.numbers import Flags, Ints
from sodesk.core.progress import checkpoint


class UnalikeError(Exception):
    """Two decisions, whose nodes' numbers are the arguments, cannot be told apart but offer different choices."""


class Merging(NamedTuple):
    """How paths were merged by their running totals. Other payoffs can be bound only if they would merge them alike."""

    entry: Ints
    """By state, the edge that first reached it, whose total stands for all. The end and the root have none."""
    family: Ints
    """By state, equal for those that only their totals keep apart."""
    goes_on: Flags
    """By edge: its branch leads to a node, so only a fall that halts can make it end the path."""


@dataclass(frozen=True, eq=False)
class Unfolding:
    structure: Structure
    branch: Ints
    """By edge, the branch of the shape that it came from."""
    merging: Merging | None
    """None if totals played no part."""


@collector_paused()
def unfold(shape: Shape, memory: Memory | None = None) -> Unfolding:
    """Raises OverflowAt and UnalikeError. `memory` is needed under a utility, and with amounts.

    The listed states are sorted by layer, kind and number of edges, so that each block of them is valued at once.
    """
    states = list_states(shape, memory)
    checkpoint()
    widths = np.array(shape.widths)[states.node]
    kinds = np.array(shape.kinds)[states.node]
    hides = bool(states.view.any())
    group = _information_set_of(states, kinds) if hides else np.zeros_like(widths)
    layers = _levelled(states, group, widths) if hides else states.layer
    order = np.lexsort((group, widths, kinds, layers))

    kind = np.append(Kind.END, kinds[order])
    layer = np.append(0, layers[order])
    first = np.append([0, 0], np.cumsum(widths[order]))
    parent = parents_of(first)
    listed_edge = joined_ranges((np.cumsum(widths) - widths)[order], widths[order])
    sorted_state = np.append(0, np.argsort(order) + 1)
    child = sorted_state[states.targets[listed_edge]]
    branch = joined_ranges(shape.first_branch[states.node[order]], widths[order])

    draws, rows = _draws_of(shape, states)
    # A belief's rows go by [history, outcome].
    row = _first_rows(shape, draws)[branch] + np.repeat((states.history * widths)[order], widths[order])
    information_sets = None
    if hides:
        information_sets = InformationSets(
            inside=np.append(False, states.view[order] > 0),
            group=np.append(-1, group[order]),
            aligned=np.lexsort((_shared_choices(shape, states)[listed_edge], parent)),
        )
    structure = Structure(
        kind=kind,
        layer=layer,
        source=np.append(-1, states.node[order]),
        first=first,
        parent=parent,
        child=child,
        row=row,
        draws=draws,
        rows=rows,
        blocks=blocks_of(kind, layer, first),
        information_sets=information_sets,
    )
    if memory is None:
        return Unfolding(structure, branch, None)
    as_listed = np.argsort(listed_edge)
    reached, first_arrival = np.unique(child[as_listed], return_index=True)
    entry = np.zeros_like(kind)
    entry[reached] = as_listed[first_arrival]
    goes_on = np.array(shape.children)[branch] != END
    return Unfolding(structure, branch, Merging(entry, np.append(-1, states.family[order]), goes_on))


def _draws_of(shape: Shape, states: States) -> tuple[dict[str, Draws], int]:
    """Each belief's rows, after the fixed ones; and the number of all the rows."""
    rows = int(shape.first_fixed_row[-1])
    draws = {}
    for name, seen in states.seen.items():
        draws[name] = Draws(rows, seen)
        rows += seen.size
    return draws, rows


def _first_rows(shape: Shape, draws: dict[str, Draws]) -> Ints:
    """By branch, the row of its probability on a path that has drawn nothing yet."""
    fixed_widths = np.diff(shape.first_fixed_row)
    starts = np.zeros(len(shape.widths), dtype=int)
    starts[shape.draws] = [draws[name].start for name in shape.beliefs if name is not None]
    rows = np.repeat(starts, shape.widths) + shape.outcome_of
    rows[np.repeat(fixed_widths > 0, shape.widths)] = np.arange(1, shape.first_fixed_row[-1])
    return np.asarray(rows)


def _information_set_of(states: States, kinds: Ints) -> Ints:
    """By listed state. Decisions with one view share a number, and every other state has its own."""
    is_blind = (states.view > 0) & (kinds == Kind.DECIDE)
    alone = -np.arange(1, len(kinds) + 1)
    return np.unique(np.where(is_blind, states.view, alone), return_inverse=True)[1]


def _shared_choices(shape: Shape, states: States) -> Ints:
    """By listed edge, the place of its label among those of the first decision of its information set."""
    first_node: dict[int, int] = {}
    places: list[int] = []
    for node, view in zip(states.node.tolist(), states.view.tolist(), strict=True):
        labels = shape.labels[node]
        if view and shape.kinds[node] == Kind.DECIDE:
            shared = shape.labels[first_node.setdefault(view, node)]
            if set(shared) != set(labels):
                raise UnalikeError(first_node[view], node)
            places += map(shared.index, labels)
        else:
            places += range(len(labels))
    return np.array(places)


def _levelled(states: States, group: Ints, widths: Ints) -> Ints:
    """By listed state, its layer, raised until each information set lies in one that is above all its children."""
    group_by_edge = np.repeat(group, widths)
    layer = states.layer
    while True:
        checkpoint()
        needed = np.zeros(len(group), dtype=int)
        np.maximum.at(needed, group_by_edge, np.append(0, layer)[states.targets] + 1)
        if (needed[group] == layer).all():
            return layer
        layer = needed[group]

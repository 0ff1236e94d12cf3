"""List the states of a wide tree with arrays, where only the counts of earlier draws keep paths apart.

A wave is a run of consecutive nodes none of which leads to another of the run. All that arrives at a wave is known
before its turn, so one sort merges the arrivals into states, and one gather follows all their branches.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.shape import END, Shape, joined_ranges
from sodesk.core.numbers import Flags, Ints
from sodesk.core.progress import checkpoint

_LEAST_NODES_IN_A_WAVE = 16
"""On average. With fewer, NumPy's overhead for each wave outweighs its work."""
_MOST_CELLS = 4_000_000
"""Edges times remembered beliefs, in one wave. Past this, one state at a time meets the limit on states sooner."""
_LARGEST_KEY = 2**62


class Remembered(NamedTuple):
    """A belief that more than one node draws."""

    draws: Flags
    """By node: it draws this belief."""
    lies_ahead: Flags
    """By node: it, or one after it, does."""
    after: Callable[[int, int], int]
    """The number of a history after one more outcome."""


class Listed(NamedTuple):
    """As the fields of `States`."""

    node: Ints
    targets: Ints
    history: Ints


class _Arrivals(NamedTuple):
    edges: Ints
    nodes: Ints
    pasts: Ints
    """By [remembered belief, arrival], the number of its history."""


def wave_bounds(shape: Shape) -> list[int] | None:
    """The first node of each wave, and then the number of nodes. None if the waves are too short to gain by."""
    nodes = len(shape.kinds)
    last_parent = np.full(nodes + 1, -1)  # with a last entry for END
    np.maximum.at(last_parent, np.array(shape.children), np.repeat(np.arange(nodes), shape.widths))
    bounds = [0]
    for node, parent in enumerate(last_parent[:-1].tolist()):
        if parent >= bounds[-1]:
            bounds.append(node)
    return [*bounds, nodes] if nodes >= _LEAST_NODES_IN_A_WAVE * len(bounds) else None


def _merged(nodes: Ints, pasts: Ints) -> tuple[Ints, Ints]:
    """One arrival for each state, in the order of their nodes; and by arrival, the index of its state."""
    keys = nodes
    for histories in pasts:
        size = int(histories.max()) + 1
        if (int(keys.max()) + 1) * size > _LARGEST_KEY:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * size + histories
    distinct, state = np.unique(keys, return_inverse=True)
    chosen = np.empty(len(distinct), dtype=int)
    chosen[state] = np.arange(len(keys))
    return chosen, state


def list_in_waves(shape: Shape, bounds: Sequence[int], beliefs: Sequence[Remembered]) -> Listed | int | None:
    """Or, if there are too many states, a node up to which they fit. None if a wave is too large to be held at once."""
    children = np.array(shape.children)
    all_widths = np.array(shape.widths)
    wave_of = np.append(np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), END)
    root = _Arrivals(np.array([-1]), np.array([0]), np.zeros((len(beliefs), 1), dtype=int))
    waiting: dict[int, list[_Arrivals]] = {0: [root]}
    listed_nodes = []
    listed_histories = []
    links = []
    states = 0
    edges = 0
    for wave in range(len(bounds) - 1):
        checkpoint()
        arrived = _Arrivals._make(
            np.concatenate(part, axis=-1) for part in zip(*waiting.pop(wave), strict=True)
        )
        chosen, state = _merged(arrived.nodes, arrived.pasts)
        links.append((arrived.edges, states + 1 + state))
        states += len(chosen)
        if states >= limits.STATES:
            return bounds[wave - 1]
        nodes = arrived.nodes[chosen]
        widths = all_widths[nodes]
        if widths.sum() * len(beliefs) > _MOST_CELLS:
            return None
        branches = joined_ranges(shape.first_branch[nodes], widths)
        following = children[branches]
        history = np.zeros(len(nodes), dtype=int)
        pasts = np.repeat(arrived.pasts[:, chosen], widths, axis=1)
        for belief, before, past in zip(beliefs, arrived.pasts[:, chosen], pasts, strict=True):
            draws = belief.draws[nodes]
            history[draws] = before[draws]
            is_kept = belief.lies_ahead[following]
            past *= is_kept
            learned = np.flatnonzero(np.repeat(draws, widths) & is_kept)
            if not _learn(belief, past, learned, shape.outcome_of[branches[learned]]):
                return None
        listed_nodes.append(nodes)
        listed_histories.append(history)
        later = wave_of[following]
        for each in np.flatnonzero(np.bincount(later + 1)[1:]).tolist():
            own = np.flatnonzero(later == each)
            waiting.setdefault(each, []).append(_Arrivals(edges + own, following[own], pasts[:, own]))
        edges += len(branches)
    targets = np.zeros(edges, dtype=int)
    for sources, numbers in links[1:]:
        targets[sources] = numbers
    return Listed(np.concatenate(listed_nodes), targets, np.concatenate(listed_histories))


def _learn(belief: Remembered, past: Ints, edges: Ints, outcomes: Ints) -> bool:
    """Add the outcomes to the histories on these edges. False if that would make too many histories."""
    if not len(edges):
        return True
    size = int(outcomes.max()) + 1
    pairs, which = np.unique(past[edges] * size + outcomes, return_inverse=True)
    if len(pairs) > limits.STATES:
        return False
    past[edges] = np.array([belief.after(*divmod(pair, size)) for pair in pairs.tolist()])[which]
    return True

"""List the states of a tree, from the root down.

A state is a node, together with all of the past that can matter from there on:

- the counts so far of each belief that can still be drawn, since those give its next probabilities;
- after a hidden node, and while a decision lies ahead, what has been seen since;
- under a utility, the running total, and whether the path has fallen.

Paths that agree on all of these share a state. So n draws of a coin make n^2 / 2 states, and not 2^n.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import END, Shape
from sodesk.core.graph.totals import Ledger, Tally
from sodesk.core.numbers import Floats, Ints, TooBigError
from sodesk.core.progress import checkpoint

_DECISION = 1
"""In a mask of what lies ahead, the bit for a decision. The beliefs' fields come above it."""
_FIELD_BITS = 24
"""Of a belief's field. It has room for the number of any history, since there are no more of those than of states."""

_Past = tuple[int, int]
"""The number of each belief's history, packed into its field; and the number of the view, or 0 if all is seen."""


class OverflowAt(TooBigError):
    """The states passed their limit while this node was being left."""

    def __init__(self, node: int) -> None:
        super().__init__(f"it unfolds into more than {limits.STATES:,} different situations")
        self.node = node


class Totalling(NamedTuple):
    """The numbers that tell which paths have equal totals."""

    ledger: Ledger
    values: list[float | None]
    """By branch."""


@dataclass(frozen=True, eq=False)
class States:
    """In the order of their nodes. A state's edges are its node's branches."""

    node: Ints
    layer: Ints
    """The length of the longest path from its node to an end."""
    targets: Ints
    """By edge: 0 for the end, or else 1 + the index of the state that it leads to."""
    history: Ints
    """The row of `seen` for the earlier draws of its node's belief."""
    seen: Mapping[str, Floats]
    """By belief, the counts by [history, outcome]."""
    view: Ints
    """Equal for states that look alike to the decider, and 0 where all is seen."""
    family: Ints
    """Equal for states that differ only in their running totals."""


class _Histories:
    """Numbers the different counts of one belief's earlier draws. History 0 has none."""

    def __init__(self, learns: bool, shift: int | None) -> None:
        """`shift` places its field in a packed past. It needs none if only one node draws it."""
        self._learns = learns
        self.shift = shift or 0
        self.field = 0 if shift is None else (2**_FIELD_BITS - 1) << shift
        self._counts: list[tuple[tuple[int, int], ...]] = [()]
        """By history, each outcome that has been drawn, with its count."""
        self._numbers = {self._counts[0]: 0}
        self._following: dict[tuple[int, int], int] = {}

    def after(self, history: int, outcome: int) -> int:
        found = self._following.get((history, outcome))
        if found is None:
            if self._learns:
                counts = dict(self._counts[history])
                counts[outcome] = counts.get(outcome, 0) + 1
            else:  # only whether it has been drawn can matter
                counts = {0: 1}
            key = tuple(sorted(counts.items()))
            found = self._numbers.setdefault(key, len(self._counts))
            if found == len(self._counts):
                self._counts.append(key)
            self._following[history, outcome] = found
        return found

    def table(self, outcomes: int, reached: bool) -> Floats:
        """The counts by [history, outcome]. It is empty if a fall halts every path before the belief is drawn."""
        table = np.zeros((len(self._counts), outcomes))
        for history, counts in enumerate(self._counts):
            for outcome, count in counts:
                table[history, outcome] = count
        return table if reached else table[:0]


def list_states(shape: Shape, totalling: Totalling | None = None) -> States:
    """Raises OverflowAt. Without `totalling`, paths are merged whatever their totals."""
    return _Walk(shape, totalling).states()


class _Walk:
    """States are numbered from 1 as they are first reached, and are left when the turn of their node comes."""

    def __init__(self, shape: Shape, totalling: Totalling | None) -> None:
        self._shape = shape
        self._totalling = totalling
        self._first_branch: list[int] = shape.first_branch.tolist()
        self._histories = _histories_of(shape)
        self._ahead, self._layers, self._draws_again = self._look_ahead()
        self._outcomes: list[int] = shape.outcome_of.tolist()

        opening = totalling.ledger.opening if totalling else None
        self._pasts: list[_Past] = [(0, 0), (0, 0)]
        self._tallies: list[Tally | None] = [None, opening]
        """Both by a state's number."""
        self._waiting: dict[int, dict[Hashable, int]] = {0: {None: 1}}
        """By node, the numbers of its states, under what tells them apart."""
        self._views: dict[Hashable, int] = {}
        self._targets: list[int] = []

    def _look_ahead(self) -> tuple[list[int], list[int], bool]:
        """By node, a mask of what lies there or after it, and its layer; and whether a path draws one belief twice.

        Both lists have a last entry for `END`.
        """
        checkpoint()
        shape = self._shape
        first = self._first_branch
        ahead = [0] * (len(shape.kinds) + 1)
        layers = [0] * (len(shape.kinds) + 1)
        draws_again = False
        for node in reversed(range(len(shape.kinds))):
            mask = 0
            below = 0
            for child in shape.children[first[node] : first[node + 1]]:
                mask |= ahead[child]
                if layers[child] > below:
                    below = layers[child]
            belief = shape.beliefs[node]
            if belief is not None:
                field = self._histories[belief].field
                draws_again = draws_again or bool(mask & field)
                mask |= field
            elif shape.kinds[node] == Kind.DECIDE:
                mask |= _DECISION
            ahead[node] = mask
            layers[node] = below + 1
        return ahead, layers, draws_again

    def states(self) -> States:
        shape = self._shape
        if not (self._totalling or self._draws_again or any(shape.hidden)):  # each node is one state
            nodes = np.arange(len(shape.kinds))
            zeros = np.zeros_like(nodes)
            return self._listed(nodes, np.array(shape.children) + 1, zeros, zeros, nodes)
        numbers: list[int] = []
        node_of: list[int] = []
        history_of: list[int] = []
        for node in range(len(shape.kinds)):
            for number in self._waiting.pop(node, {}).values():
                checkpoint()
                numbers.append(number)
                node_of.append(node)
                history_of.append(self._leave(node, number))
                if len(self._pasts) > limits.STATES:
                    raise OverflowAt(node)
        place = np.zeros(len(numbers) + 1, dtype=int)
        place[numbers] = np.arange(1, len(numbers) + 1)
        pasts = [self._pasts[number] for number in numbers]
        family = np.arange(len(numbers))
        if self._totalling:
            families: dict[Hashable, int] = {}
            family[:] = [families.setdefault(key, len(families)) for key in zip(node_of, pasts, strict=True)]
        views = np.array([view for _, view in pasts])
        return self._listed(np.array(node_of), place[self._targets], np.array(history_of), views, family)

    def _listed(self, node: Ints, targets: Ints, history: Ints, view: Ints, family: Ints) -> States:
        shape = self._shape
        outcomes = dict(zip(shape.beliefs, shape.widths, strict=True))
        reached = set(map(shape.beliefs.__getitem__, np.flatnonzero(np.bincount(node)).tolist()))
        seen = {name: each.table(outcomes[name], name in reached) for name, each in self._histories.items()}
        return States(node, np.array(self._layers)[node], targets, history, seen, view, family)

    def _leave(self, node: int, number: int) -> int:
        """Follow each branch of a state. Returns the history of the belief that it draws, or 0."""
        shape = self._shape
        packed, view = self._pasts[number]
        belief = shape.beliefs[node]
        histories = None if belief is None else self._histories[belief]
        history = 0
        if histories:
            history = (packed & histories.field) >> histories.shift
            packed &= ~histories.field
        if (
            shape.hidden[node] and not view
        ):  # all that came before is known, so the view starts from this very state
            view = self._view_of(number)
        for branch in range(self._first_branch[node], self._first_branch[node + 1]):
            child = shape.children[branch]
            tally = None
            if self._totalling and child != END:
                tally = self._tally_after(number, branch)
                if self._totalling.ledger.has_halted(tally):
                    child = END
            if child == END:
                self._targets.append(0)
                continue
            ahead = self._ahead[child]
            remembered = packed & ahead
            if histories and histories.field & ahead:
                remembered |= histories.after(history, self._outcomes[branch]) << histories.shift
            view_there = self._view_after(view, node, branch) if view and ahead & _DECISION else 0
            self._arrive(child, (remembered, view_there), tally)
        return history

    def _arrive(self, node: int, past: _Past, tally: Tally | None) -> None:
        key = past if tally is None else (past, tally.key())
        number = self._waiting.setdefault(node, {}).setdefault(key, len(self._pasts))
        if number == len(self._pasts):
            self._pasts.append(past)
            self._tallies.append(tally)
        self._targets.append(number)

    def _tally_after(self, number: int, branch: int) -> Tally:
        tally = self._tallies[number]
        assert self._totalling and tally
        ledger, values = self._totalling
        value = values[branch]
        if value is None or ledger.has_halted(tally):  # the start itself may be a fall
            return tally
        return ledger.add(tally, value)

    def _view_after(self, view: int, node: int, branch: int) -> int:
        shape = self._shape
        if shape.hidden[node]:
            return view
        label = shape.labels[node][branch - self._first_branch[node]]
        return self._view_of((view, shape.kinds[node], label))

    def _view_of(self, sight: Hashable) -> int:
        return self._views.setdefault(sight, len(self._views) + 1)


def _histories_of(shape: Shape) -> dict[str, _Histories]:
    nodes_drawing = Counter(shape.beliefs)
    histories = {}
    shift = _DECISION.bit_length()
    for name, learns in shape.learns:
        if nodes_drawing[name] > 1:
            histories[name] = _Histories(learns, shift)
            shift += _FIELD_BITS
        else:
            histories[name] = _Histories(learns, None)
    return histories

"""List the states of a tree, from the root down.

A state is a node, together with all of the past that can matter from there on:

- the counts so far of each belief that can still be drawn, since those give its next probabilities;
- after a hidden node, and while a decision lies ahead, what has been seen since;
- under a utility, the running total, and whether the path has fallen;
- in a tree with amounts, the evidence about them.

Paths that agree on all of these share a state. So n draws of a coin make n^2 / 2 states, and not 2^n.
"""

from array import array
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import END, Shape
from sodesk.core.graph.totals import Ledger, Tally
from sodesk.core.graph.waves import Listed, Remembered, list_in_waves, wave_bounds
from sodesk.core.numbers import Floats, Ints, TooBigError
from sodesk.core.progress import checkpoint

_DECISION = 1
"""In a mask of what lies ahead, the bit for a decision. The beliefs' fields come above it."""
_FIELD_BITS = 24
"""Of a belief's field. It has room for the number of any history, since there are no more of those than of states."""

_Past = tuple[int, int]
"""The number of each belief's history, packed into its field; and the number of the view, or 0 if all is seen."""
_Arrival = tuple[int, _Past, Tally | None]
"""A state that has been reached and not yet left: its number, its past and its running total."""


class OverflowAt(TooBigError):
    """The states passed their limit while this node was being left."""

    def __init__(self, node: int) -> None:
        super().__init__(f"it unfolds into more than {limits.STATES:,} different situations")
        self.node = node


class Memory(Protocol):
    """Follows what a path gathers beyond its counts and its view. Paths merge only where the `key()` of that agrees."""

    @property
    def opening(self) -> Any:
        """What there is at the root."""

    def after(self, gathered: Any, branch: int, /) -> Any:
        """What there is on taking a branch that leads to a node."""

    def has_halted(self, gathered: Any, /) -> bool:
        """Whether the path ends here, whatever nodes lie ahead."""


class Totalling(NamedTuple):
    """The `Memory` of running totals, which a utility needs."""

    ledger: Ledger
    values: list[float | None]
    """By branch."""

    @property
    def opening(self) -> Tally:
        return self.ledger.opening

    def after(self, tally: Tally, branch: int) -> Tally:
        value = self.values[branch]
        if value is None or self.ledger.has_halted(tally):  # the start itself may be a fall
            return tally
        return self.ledger.add(tally, value)

    def has_halted(self, tally: Tally) -> bool:
        return bool(self.ledger.has_halted(tally))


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


def list_states(shape: Shape, memory: Memory | None = None) -> States:
    """Raises OverflowAt. Without `memory`, paths are merged whatever their totals."""
    return _Walk(shape, memory).states()


class _Walk:
    """States are numbered from 1 as they are first reached, and are left when the turn of their node comes.

    Only the waiting states are Python objects, and the rest are packed in arrays. Converting or freeing a million
    objects is one step for the interpreter, and no other thread can run meanwhile.
    """

    def __init__(self, shape: Shape, memory: Memory | None) -> None:
        self._shape = shape
        self._memory = memory
        self._first_branch: list[int] = shape.first_branch.tolist()
        self._histories = _histories_of(shape)
        self._ahead, self._layers, self._draws_again = self._look_ahead()
        self._outcomes: list[int] = shape.outcome_of.tolist()

        opening = memory.opening if memory else None
        self._waiting: dict[int, dict[Hashable, _Arrival]] = {0: {None: (1, (0, 0), opening)}}
        """By node, its states, under what tells them apart."""
        self._next_number = 2
        self._views: dict[Hashable, int] = {}
        self._targets = array("q")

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
        if not (self._memory or self._draws_again or any(shape.hidden)):  # each node is one state
            nodes = np.arange(len(shape.kinds))
            zeros = np.zeros_like(nodes)
            return self._listed(nodes, np.array(shape.children) + 1, zeros, zeros, nodes)
        if not (self._memory or any(shape.hidden)) and (found := self._in_waves()):
            return self._listed(*found, np.zeros_like(found.node), np.arange(len(found.node)))
        listed = array("q")
        for node in range(len(shape.kinds)):
            families: dict[_Past, int] = {}
            for number, past, tally in self._waiting.pop(node, {}).values():
                checkpoint()
                history = self._leave(node, number, past, tally)
                listed.extend((number, node, history, past[1], families.setdefault(past, number)))
                if self._next_number > limits.STATES:
                    raise OverflowAt(node)
        numbers, node_of, history_of, view_of, family_of = np.reshape(listed, (-1, 5)).T
        place = np.zeros(len(numbers) + 1, dtype=int)
        place[numbers] = np.arange(1, len(numbers) + 1)
        return self._listed(node_of, place[np.asarray(self._targets)], history_of, view_of, family_of)

    def _in_waves(self) -> Listed | None:
        """None where that would be no quicker."""
        shape = self._shape
        bounds = wave_bounds(shape)
        if bounds is None:
            return None
        beliefs = [
            Remembered(
                draws=np.array([belief == name for belief in shape.beliefs]),
                lies_ahead=np.array([bool(mask & histories.field) for mask in self._ahead]),
                after=histories.after,
            )
            for name, histories in self._histories.items()
            if histories.field
        ]
        found = list_in_waves(shape, bounds, beliefs)
        if isinstance(found, int):
            raise OverflowAt(found)
        return found

    def _listed(self, node: Ints, targets: Ints, history: Ints, view: Ints, family: Ints) -> States:
        shape = self._shape
        outcomes = dict(zip(shape.beliefs, shape.widths, strict=True))
        reached = set(map(shape.beliefs.__getitem__, np.flatnonzero(np.bincount(node)).tolist()))
        seen = {name: each.table(outcomes[name], name in reached) for name, each in self._histories.items()}
        return States(node, np.array(self._layers)[node], targets, history, seen, view, family)

    def _leave(self, node: int, number: int, past: _Past, tally: Tally | None) -> int:
        """Follow each branch of a state. Returns the history of the belief that it draws, or 0."""
        shape = self._shape
        packed, view = past
        belief = shape.beliefs[node]
        histories = None if belief is None else self._histories[belief]
        history = 0
        if histories:
            history = (packed & histories.field) >> histories.shift
            packed &= ~histories.field
        if shape.hidden[node] and not view:
            # All that came before is known, so the view starts from this very state.
            view = self._view_of(number)
        for branch in range(self._first_branch[node], self._first_branch[node + 1]):
            child = shape.children[branch]
            tally_there = None
            if self._memory and child != END:
                tally_there = self._memory.after(tally, branch)
                if self._memory.has_halted(tally_there):
                    child = END
            if child == END:
                self._targets.append(0)
                continue
            ahead = self._ahead[child]
            remembered = packed & ahead
            if histories and histories.field & ahead:
                remembered |= histories.after(history, self._outcomes[branch]) << histories.shift
            view_there = self._view_after(view, node, branch) if view and ahead & _DECISION else 0
            self._arrive(child, (remembered, view_there), tally_there)
        return history

    def _arrive(self, node: int, past: _Past, tally: Tally | None) -> None:
        key = past if tally is None else (past, tally.key())
        number = self._waiting.setdefault(node, {}).setdefault(key, (self._next_number, past, tally))[0]
        if number == self._next_number:
            self._next_number += 1
        self._targets.append(number)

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

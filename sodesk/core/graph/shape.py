"""A tree's nodes, taken apart into their shape and their numbers.

Nodes are numbered in order, each before those that follow it, and branches are numbered straight through all the nodes.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Flags, Floats, Ints

END = -1
"""In place of a node's number, where a branch ends the path."""


class Node(NamedTuple):
    kind: Kind
    children: Sequence[Hashable]
    """By branch: the key of a later node, or None where the path ends."""
    values: Sequence[float | None]
    """By branch, its payoff. Under a utility that follows the last value, having none is not the same as 0."""
    labels: Sequence[str] = ()
    probabilities: Sequence[float] = ()
    """By branch, its probability, where those are fixed."""
    belief: str | None = None
    outcomes: Sequence[int] = ()
    """By branch, which of the belief's outcomes it is."""
    hidden: bool = False


@dataclass(frozen=True)
class Shape:
    """All that unfolding needs to know of a tree, which is none of its numbers. Shapes compare by value."""

    kinds: tuple[Kind, ...]
    """By node, as are the next four."""
    widths: tuple[int, ...]
    """The number of branches."""
    beliefs: tuple[str | None, ...]
    hidden: tuple[bool, ...]
    labels: tuple[tuple[str, ...], ...]
    """Labels matter only as what is seen after a hidden node. So this is empty if no node is hidden."""
    children: tuple[int, ...]
    """By branch, a node's number or `END`."""
    outcomes: tuple[int, ...]
    """For the branches of the nodes that draw from a belief, in order."""
    learns: tuple[tuple[str, bool], ...]
    """Each belief that is drawn, and whether a draw changes the probabilities of the next."""

    @classmethod
    def of(cls, nodes: Mapping[Hashable, Node], learns: Mapping[str, bool]) -> "Shape":
        number_of = dict(zip(nodes, range(len(nodes)), strict=True))
        number_of[None] = END
        kinds, children, _, labels, _, beliefs, outcomes, hidden = zip(*nodes.values(), strict=True)
        return cls(
            kinds=kinds,
            widths=tuple(map(len, children)),
            beliefs=beliefs,
            hidden=hidden,
            labels=tuple(map(tuple, labels)) if any(hidden) else (),
            children=tuple(map(number_of.__getitem__, chain.from_iterable(children))),
            outcomes=tuple(chain.from_iterable(outcomes)),
            learns=tuple(learns.items()),
        )

    @cached_property
    def first_branch(self) -> Ints:
        """Node n has the branches from first_branch[n] up to first_branch[n + 1]."""
        return np.append(0, np.cumsum(self.widths))

    @cached_property
    def draws(self) -> Flags:
        """By node: it draws from a belief."""
        return np.array([belief is not None for belief in self.beliefs])

    @cached_property
    def first_fixed_row(self) -> Ints:
        """The same for the rows of its fixed probabilities, if it has any. Row 0 is the constant 1."""
        is_fixed = (np.array(self.kinds) != Kind.DECIDE) & ~self.draws
        return np.cumsum(np.append(1, np.where(is_fixed, self.widths, 0)))

    @cached_property
    def outcome_of(self) -> Ints:
        """By branch: the outcome of its node's belief, or 0 if it has none."""
        outcomes = np.zeros(len(self.children), dtype=int)
        outcomes[np.repeat(self.draws, self.widths)] = self.outcomes
        return outcomes

    def fixed_rows(self, node: int) -> slice:
        return slice(self.first_fixed_row[node], self.first_fixed_row[node + 1])


class Payoffs(NamedTuple):
    """The payoffs of a shape in a batch of worlds."""

    values: Floats
    """By [branch, world]. A branch that has no value has 0."""
    has_value: Flags
    """By branch."""
    start: Floats
    """By world, what is held before the root."""

    @classmethod
    def of(cls, nodes: Mapping[Hashable, Node], start: float) -> "Payoffs":
        """A batch of one: the nodes' own."""
        values = np.array([value for node in nodes.values() for value in node.values], dtype=float)
        has_value = ~np.isnan(values)  # which is what None became
        return cls(np.where(has_value, values, 0)[:, None], has_value, np.array([start], dtype=float))

    def in_worlds(self, worlds: Ints) -> "Payoffs":
        return Payoffs(self.values[:, worlds], self.has_value, self.start[worlds])


def fixed_probabilities(nodes: Mapping[Hashable, Node]) -> Floats:
    """The nodes' own, by row."""
    return np.array([1.0, *chain.from_iterable(node.probabilities for node in nodes.values())])


def joined_ranges(starts: Ints, sizes: Ints) -> Ints:
    """So many consecutive numbers from each start, such as the branches of some nodes."""
    return np.asarray(np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))

"""A tree's nodes in order, with today's numbers: what trees and plans both compile to, and what is bound to a graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sodesk.core.cache import by_value, cached_property
from sodesk.core.collector import collector_paused
from sodesk.core.graph.binding import Binder, Binding, Unfolded
from sodesk.core.graph.shape import Node, Payoffs, Shape, fixed_probabilities
from sodesk.core.graph.states import OverflowAt
from sodesk.core.numbers import Floats, Ints
from sodesk.core.utilities.utility import Catastrophe, Utility

_binder_for = by_value(16)(Binder)
"""Equal shapes share a binder, and so whatever it has unfolded."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A copy with another start, utility, payoffs or fixed probabilities is bound anew, without unfolding its shape."""

    nodes: Mapping[Any, Node]
    """Those that the root leads to, each before those that follow it."""
    start: float
    sense: int
    """1 if the decider seeks the highest, and -1 if the lowest."""
    learns: Mapping[str, bool]
    """For each belief that is drawn, whether a draw changes the probabilities of the next."""
    utility: Utility | None

    @property
    def root(self) -> Node:
        return next(iter(self.nodes.values()))

    @cached_property
    def names(self) -> list[Any]:
        """The key of each node, by its number."""
        return list(self.nodes)

    @cached_property
    def numbers(self) -> dict[Any, int]:
        """The number of each node, by its key."""
        return {key: number for number, key in enumerate(self.nodes)}

    @cached_property
    def hides(self) -> bool:
        return any(node.hidden for node in self.nodes.values())

    @cached_property
    @collector_paused()
    def binder(self) -> Binder:
        return _binder_for(Shape.of(self.nodes, self.learns))

    @property
    def shape(self) -> Shape:
        return self.binder.shape

    @cached_property
    def payoffs(self) -> Payoffs:
        return Payoffs.of(self.nodes, self.start)

    @cached_property
    def fixed(self) -> Floats:
        """The fixed probabilities, by row."""
        return fixed_probabilities(self.nodes)

    @cached_property
    def _binding(self) -> Binding | int:
        """Or the node at which it grew too big. A refusal is remembered too, since it takes seconds."""
        try:
            return self.binder.bind(self.payoffs, self.sense, self.utility)
        except OverflowAt as error:
            return error.node

    @property
    def binding(self) -> Binding:
        """To today's payoffs, as a batch of one world. Raises OverflowAt and UnalikeError."""
        if isinstance(self._binding, int):
            raise OverflowAt(self._binding)
        return self._binding

    @cached_property
    def unfolded(self) -> Unfolded:
        return Unfolded.of(self.binding, self.fixed, self.start, self.sense, self.utility)

    def after_paying(self, price: float) -> Unfolded:
        """With the price taken from the start."""
        start = self.start - price
        if self.utility and self.utility.catastrophe == Catastrophe():
            binding = self.binding.after_paying(price, self.utility, self.sense)
        else:
            binding = self.binder.bind(
                self.payoffs._replace(start=np.array([start])), self.sense, self.utility
            )
        return Unfolded.of(binding, self.fixed, start, self.sense, self.utility)

    @cached_property
    def states(self) -> dict[str, Ints]:
        """By node, the states that it unfolds into."""
        source = self.binding.structure.source
        order = np.argsort(source, kind="stable")
        _, *by_node = np.split(order, np.searchsorted(source[order], np.arange(len(self.nodes))))
        return dict(zip(self.nodes, by_node, strict=True))

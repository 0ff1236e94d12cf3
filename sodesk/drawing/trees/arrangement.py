"""Where each node of a drawn tree goes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.scene import Data
from sodesk.drawing.text import text_width
from sodesk.drawing.trees import texts
from sodesk.drawing.trees.amounts import PLAIN, Amounts
from sodesk.drawing.trees.nodes import DrawnNode

_ROW_PIXELS = 19
_ACTION_PIXELS = 15
"""What each row gains where actions are written under the branches."""
_LINE_PIXELS = 14
"""What each row gains for each further line of a label."""
_MEASURED = 40
"""Measuring text is slow, so only about this many nodes of a column decide its width."""
_HEADINGS = ("path", "node", "probability", "payoff", "best", "value of the path")


def _sample(nodes: Sequence[DrawnNode]) -> Sequence[DrawnNode]:
    return nodes[:: 1 + len(nodes) // _MEASURED]


class Arrangement:
    """A column for each depth, a row for each leaf, and each node midway between its first child and its last.

    Every array has an entry for each of `nodes`. `x` is in pixels at reading size, and `y` in rows, downwards from 0.
    """

    def __init__(
        self, root: DrawnNode, names: bool = False, amounts: Amounts = PLAIN, wraps: bool = False
    ) -> None:
        """If it `wraps`, as in print, rows grow to hold long labels. Otherwise those are cut short."""
        self.root = root
        self.amounts = amounts
        self.names = names
        """Whether nodes show their names."""
        self.nodes = root.in_order()
        self._numbers = {node: i for i, node in enumerate(self.nodes)}
        parents = [self._numbers[node.parent or root] for node in self.nodes]
        depths = [0]
        for parent in parents[1:]:
            depths.append(depths[parent] + 1)
        leaves = [node for node in self.nodes if not node.children]

        self.parent = np.array(parents)
        """The root is its own parent."""
        columns = self._sampled_columns(depths)
        rooms = [self._payoff_room(column) for column in columns]
        self.payoff_room = np.array([0.0, *rooms])[depths]
        """The pixels that the payoffs of its column take."""
        self.x = np.cumsum([0.0, *map(self._width, columns, rooms)])[depths]
        self.y = self._rows(leaves, depths)
        self.best = np.array([node.best for node in self.nodes])
        self.followed = np.array([node.followed and not node.past for node in self.nodes])
        self.rows = 1 - float(self.y.min())
        self.label_lines = max(map(texts.label_lines, self.nodes)) if wraps else 1
        """The most that a label may take."""
        self.row_pixels = _ROW_PIXELS + _LINE_PIXELS * (self.label_lines - 1)
        if any(node.then for node in self.nodes):
            self.row_pixels += _ACTION_PIXELS
        widest_end = max(
            text_width(texts.value_text(leaf, amounts), texts.PIXELS + 3) for leaf in _sample(leaves)
        )
        top = 18.0 + _LINE_PIXELS * (self.label_lines - 1) / 2
        self.margins = (1.25 * texts.node_width(root, names, amounts) + 10, top, widest_end + 14, 4.0)
        self.links = self._links(parents)
        """Pairs of neighbouring decisions that cannot be told apart."""

    def _sampled_columns(self, depths: list[int]) -> list[Sequence[DrawnNode]]:
        """Some nodes of each depth after the root's."""
        columns = defaultdict(list)
        for node, depth in zip(self.nodes[1:], depths[1:], strict=True):
            columns[depth].append(node)
        return [_sample(column) for column in columns.values()]

    def _payoff_room(self, column: Sequence[DrawnNode]) -> float:
        beside_labels = (node for node in column if not texts.has_spare_row(node))
        return max((texts.payoff_width(node, self.amounts) for node in beside_labels), default=0)

    def _width(self, column: Sequence[DrawnNode], payoff_room: float) -> float:
        return max(texts.branch_width(node, self.names, self.amounts, payoff_room) for node in column)

    def _rows(self, leaves: list[DrawnNode], depths: list[int]) -> Floats:
        numbers = self._numbers
        rows = [0.0] * len(self.nodes)
        for upper, lower in pairwise(numbers[leaf] for leaf in leaves):
            rows[lower] = rows[upper] - 1
            if depths[lower] < depths[upper] and _has_low_figures(self.nodes[upper].parent):
                rows[lower] -= 0.5
        for i in reversed(range(len(rows))):
            if children := self.nodes[i].children:
                rows[i] = (rows[i + 1] + rows[numbers[children[-1]]]) / 2
        return np.array(rows)

    def _links(self, parents: list[int]) -> list[tuple[int, int]]:
        """Decisions are linked only below one hidden node: a shared one may be reached in ways that are seen."""
        first_hidden: list[int | None] = [None] * len(self.nodes)
        members = defaultdict(list)
        for i, node in enumerate(self.nodes):
            first_hidden[i] = first_hidden[parents[i]]
            if node.hidden and first_hidden[i] is None:
                first_hidden[i] = i
            if node.information_set is not None:
                members[node.information_set, first_hidden[i]].append(i)
        return [pair for alike in members.values() for pair in pairwise(alike)]

    def number_of(self, node: DrawnNode) -> int:
        """Its index in `nodes`."""
        return self._numbers[node]

    def place_of(self, node: DrawnNode) -> tuple[float, float]:
        return self.x[self._numbers[node]], self.y[self._numbers[node]]

    def beside(self, node: DrawnNode, by: int) -> DrawnNode:
        """The node that is so many further down its column, or else the column's last."""
        number = self._numbers[node]
        column = np.flatnonzero(self.x == self.x[number])
        wanted = int(np.searchsorted(column, number)) + by
        return self.nodes[int(column[min(max(wanted, 0), len(column) - 1)])]

    def table(self) -> Data:
        return list(_HEADINGS), self._table_rows()

    def _table_rows(self) -> Iterator[tuple[object, ...]]:
        for node in self.nodes:
            probability = "" if node.probabilities is None else node.probabilities[node.index]
            yield node.route, node.name, probability, node.payoff, "yes" if node.best else "", node.value


def _has_low_figures(fork: DrawnNode | None) -> bool:
    """The figures under a fork of two would seem to belong to the label below them."""
    if fork is None or len(fork.children) != 2 or not texts.has_spare_row(fork):
        return False
    return fork.payoff is not None or fork.probabilities is not None

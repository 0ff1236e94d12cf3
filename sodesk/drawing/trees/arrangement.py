"""Where each node of a drawn tree goes, and the texts that it must have room for."""

import re
from itertools import pairwise

import numpy as np

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.drawing.scene import Data
from sodesk.drawing.text import text_width
from sodesk.drawing.trees.nodes import DrawnNode

PIXELS = 12
_ROW = 19
BEND = 14
"""Pixels that a branch takes to leave its node."""
SPARK = 34
_LINK = 34
"""Pixels of the mark on a linked node."""


def step_text(spot: DrawnNode) -> str:
    step = spot.step
    return "" if step is None else step if isinstance(step, str) else "+" * (step > 0) + words.number(step)


def value_text(spot: DrawnNode, is_known: bool = True) -> str:
    value = (
        "?"
        if not is_known
        else words.number(spot.value)
        if spot.value == spot.value
        else ""
        if spot.kind == Kind.END
        else "–"
    )
    note = spot.note if len(spot.note) < 30 else f"{spot.note[:28]}…"
    return "⚠ " * bool(spot.warning) + value + " ▸" * spot.closed + f"  {note}" * bool(note)


def name_text(spot: DrawnNode) -> str:
    """A name that was made up says nothing."""
    return "" if re.fullmatch(r"(decision|chance)( \d+)?", spot.name) else spot.name


def is_roomy(spot: DrawnNode) -> bool:
    """A branch that forks has a row to spare, so its figures can go below it."""
    return len(spot.children) > 1 and not spot.then


class Arrangement:
    """Where each spot goes: a column for each depth, a row for each leaf, and a node midway between its children."""

    def __init__(self, root: DrawnNode, names: bool = False) -> None:
        self.root, self.spots, self.names = root, root.in_order(), names
        self.number = {id(spot): i for i, spot in enumerate(self.spots)}
        parents, depths, columns, rows = [0], [0], dict[int, list[DrawnNode]](), [0.0] * len(self.spots)
        for spot in self.spots[1:]:
            parents.append(self.number[id(spot.parent)])
            depths.append(depths[parents[-1]] + 1)
            columns.setdefault(depths[-1], []).append(spot)
        leaves = [i for i, spot in enumerate(self.spots) if not spot.children]
        for above, i in pairwise(leaves):
            # The figures under a fork of two would seem to belong to the label below them.
            fork = self.spots[above].parent
            is_close = depths[i] < depths[above] and fork and is_roomy(fork) and len(fork.children) == 2
            rows[i] = rows[above] - 1 - 0.5 * bool(is_close and fork and (step_text(fork) or fork.chance))
        for i, spot in reversed(list(enumerate(self.spots))):
            if spot.children:
                rows[i] = (rows[i + 1] + rows[self.number[id(spot.children[-1])]]) / 2
        widths = [max(map(self._needs, spots[:: 1 + len(spots) // 40])) for spots in columns.values()]
        self.x, self.y, self.parent = (
            np.append(0.0, np.cumsum(widths))[depths],
            np.array(rows),
            np.array(parents),
        )
        self.row = _ROW + 15 * any(spot.then for spot in self.spots)
        self.rows, self.best = 1 - rows[leaves[-1]], np.array([spot.best for spot in self.spots])
        self.followed = np.array([spot.followed and not spot.past for spot in self.spots])
        ends = (text_width(value_text(self.spots[i]), PIXELS + 3) for i in leaves[:: 1 + len(leaves) // 40])
        self.margins = (1.25 * self.node_width(root) + 16, 18.0, max(ends) + 14, 4.0)
        groups: dict[tuple[int, int], list[int]] = {}
        # The first hidden node on each path: a shared one may be reached in ways that are seen.
        veils = [-1] * len(self.spots)
        for i, spot in enumerate(self.spots):
            veils[i] = i if spot.hidden and veils[parents[i]] < 0 else veils[parents[i]]
            groups.setdefault((spot.group, veils[i]), []).append(i) if spot.group is not None else None
        self.links = [pair for members in groups.values() for pair in pairwise(members)]

    def node_width(self, spot: DrawnNode) -> float:
        name = min(110, text_width(name_text(spot), PIXELS - 1)) if self.names else 0
        if spot.link is not None:
            name += _LINK
        return (
            0
            if spot.kind == Kind.END
            else max(text_width(value_text(spot), PIXELS, True), name - 10, (SPARK - 10) * bool(spot.belief))
        )

    def _needs(self, spot: DrawnNode) -> float:
        """The pixels that a branch and its node need across."""
        label = min(190, text_width("✓ " * spot.best + spot.label, PIXELS, spot.best))
        figures = sum(
            min(110, text_width(text, PIXELS - 1)) + 6 for text in (spot.chance, step_text(spot)) if text
        )
        texts = max(label, figures) if is_roomy(spot) else label + figures + 4
        then = min(200, text_width(f"→ {spot.then}", PIXELS, True)) if spot.then else 0
        return BEND + 13 + self.node_width(spot) + max(texts, then + 3)

    def table(self) -> Data:
        rows = (
            (
                spot.route,
                spot.name,
                spot.odds[spot.index] if spot.odds is not None else "",
                spot.step,
                "yes" * spot.best,
                spot.value,
            )
            for spot in self.spots
        )
        return ["path", "node", "probability", "value of the branch", "best", "worth of the path"], rows

    def place_of(self, spot: DrawnNode) -> tuple[float, float]:
        return self.x[self.number[id(spot)]], self.y[self.number[id(spot)]]

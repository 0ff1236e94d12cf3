"""The picture of a tree or a plan, grown and zoomed as its settings say."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity, by_value
from sodesk.core.numbers import Floats
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import Colour
from sodesk.drawing.trees.amounts import PLAIN, Amounts
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.drawing import LEAST_HEIGHT, Sparks, TreeDrawing, branches_scene, fits_across
from sodesk.drawing.trees.nodes import OPEN_UP_TO, DrawnNode, TreeSource, grow, key_of, path_of
from sodesk.pages.page import Picture
from sodesk.pages.settings import Real, Settings

_MOST_SPARKS = 4
"""Outcomes whose curves fit above one node."""
_SPARK_EDGES = np.linspace(-1e-9, 1, 25)
"""They begin below 0, so that the first bin holds a point mass there."""
_KEY = "Square boxes are decisions, and round ones are chance. ✓ and a heavy line mark the best choice."
_FOLDED_KEY = "▸ marks a node whose branches are not drawn."


class DrawnTreeSettings(Settings):
    """A path is the index of each branch from the root, such as "0/2/1"."""

    at: str = ""
    """The path of the selected branch."""
    opened: tuple[str, ...] = ()
    """The paths of the nodes that the user has unfolded."""
    closed: tuple[str, ...] = ()
    """The paths of the nodes that the user has folded."""
    all: bool = False
    """Unfold as much as can be drawn."""
    zoom: Real = 0.0
    """1 is reading size, and 0 fills the view."""
    names: bool = False
    """Show the nodes' names."""

    @classmethod
    def saved(cls, view: Mapping[str, object], prefix: str = "") -> Self:
        """All the trees of an item share `names`, so it is saved with no prefix."""
        return super().saved({**view, f"{prefix}names": view.get("names", False)}, prefix)

    @property
    def path(self) -> list[int]:
        return path_of(self.at)


@by_identity(16)
def _grown(
    source: TreeSource, opened: tuple[str, ...], closed: tuple[str, ...], most: int, depth: int | None
) -> DrawnNode:
    if depth is None:
        return grow(source, opened, closed, most)
    return grow(source, opened, closed, most, lambda node: len(node.path) < depth)


_arranged = by_value(4)(Arrangement)


def _grown_to_selection(source: TreeSource, settings: DrawnTreeSettings, depth: int | None) -> DrawnNode:
    """The way to the selection is always open."""
    most = limits.DRAWN if settings.all else OPEN_UP_TO
    root = _grown(source, settings.opened, settings.closed, most, depth)
    path = settings.path
    reached = root.at(path)
    if not reached.closed or reached.path == path:
        return root
    closed = tuple(key for key in settings.closed if path[: len(path_of(key))] != path_of(key))
    return _grown(source, (*settings.opened, key_of(path[:-1])), closed, most, depth)


class DrawnTree:
    """The nodes that are drawn of a source. Growing them needs no Qt; only the picture's scene does.

    Pass the same source while only the settings change, and it is not grown or arranged again.
    """

    def __init__(
        self,
        source: TreeSource,
        settings: DrawnTreeSettings,
        amounts: Amounts = PLAIN,
        depth: int | None = None,
    ) -> None:
        """Past `depth` branches from the root, nodes are folded unless the user has opened them."""
        self._amounts = amounts
        self._source = source
        self._settings = settings
        self.root = _grown_to_selection(source, settings, depth)
        self.current = self.root.at(settings.path)
        """The selected node, or the root if there is none."""
        self.selected = self.current if settings.path else None

    def picture(
        self,
        subject: str,
        highlighted: DrawnNode | None,
        *,
        sparks: Sparks | None = None,
        unknown: Collection[DrawnNode] = (),
        tints: Mapping[DrawnNode, Colour] | None = None,
        size: tuple[int, int] = (854, 460),
        key: str = "Probabilities are grey; payoffs are shaded.",
        room: float = 0.0,
    ) -> Picture:
        """Scenes of one `subject` keep their scroll position. `key` says how to read its figures.

        It shrinks more than usual if that makes it fit a width of `room` pixels. The other arguments are as in `TreeDrawing`.
        """

        def draw() -> Scene:
            arrangement = _arranged(self.root, self._settings.names, self._amounts)
            drawing = TreeDrawing(arrangement, highlighted, sparks, unknown, tints or {}, self._source)
            folded = _FOLDED_KEY if any(node.closed for node in arrangement.nodes) else ""
            scene = branches_scene(subject, drawing, self._settings.zoom or None, room)
            return replace(scene, legend=f"{_KEY} {key} {folded}".rstrip())

        return Picture(draw, size)


@by_identity(8)
def fitting_depth(source: TreeSource, amounts: Amounts, least: int, width: float, height: float) -> int:
    """The most branches from the root, from `least` up, that can be read in so many pixels. Measuring text needs Qt."""
    depth = least
    while True:
        arrangement = Arrangement(_grown(source, (), (), OPEN_UP_TO, depth + 1), amounts=amounts)
        _, top, _, bottom = arrangement.margins
        is_too_wide = not fits_across(arrangement, width)
        is_too_tall = arrangement.rows * arrangement.row_pixels * LEAST_HEIGHT + top + bottom > height
        if is_too_wide or is_too_tall or all(len(node.path) <= depth for node in arrangement.nodes):
            return depth
        depth += 1


@by_identity(8)
def depth_for_rows(source: TreeSource, least: int, rows: int) -> int:
    """The most branches from the root, from `least` up, that end in at most so many rows. It needs no Qt."""
    depth = least
    while True:
        nodes = _grown(source, (), (), OPEN_UP_TO, depth + 1).in_order()
        is_too_tall = sum(not node.children for node in nodes) > rows
        if is_too_tall or all(len(node.path) <= depth for node in nodes):
            return depth
        depth += 1


def tree_thumbnail(subject: str, source: TreeSource, amounts: Amounts = PLAIN) -> Scene:
    return branches_scene(subject, TreeDrawing(Arrangement(grow(source), amounts=amounts)))


def find_next(source: TreeSource, text: str, after: list[int]) -> list[int] | None:
    """The path of the next node whose label, name or belief has the text, folded away or not."""
    wanted = text.strip().casefold()
    first = None
    for node in grow(source, most=limits.DRAWN).in_order():
        if wanted in f"{node.label}\n{node.name}\n{node.belief or ''}".casefold():
            if node.path > after:
                return node.path
            first = first or node
    return first.path if first else None


@by_identity(1024)
def _spark_curves(belief: Belief, drawn: tuple[int, ...]) -> list[Floats]:
    """The small curves of a belief that has learned from the outcomes `drawn` on a path."""
    counts = np.bincount(np.array(drawn, dtype=int), minlength=belief.size)
    posterior = belief.updated(counts.astype(float))
    shown = 1 if belief.size == 2 else min(belief.size, _MOST_SPARKS)
    masses = [np.diff(posterior.event(outcome).cdf(_SPARK_EDGES)) for outcome in range(shown)]
    return [np.r_[0, each / each.max(), 0] for each in masses]


def sparks_of(beliefs: Mapping[str, Belief], before_any_draw: Mapping[str, Belief] | None = None) -> Sparks:
    """A belief that is left out has no curves.

    A plan gives `before_any_draw`: its beliefs given the facts reported, which the first draw then supersedes.
    """

    def sparks(name: str, drawn: tuple[int, ...]) -> list[Floats]:
        belief = (before_any_draw if before_any_draw and not drawn else beliefs).get(name)
        return [] if belief is None else _spark_curves(belief, drawn)

    return sparks

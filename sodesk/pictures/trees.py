"""The pictures of a tree: the tree itself, and its options' expectation distributions."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from sodesk.analysis import words
from sodesk.analysis.outline import Spot, outline
from sodesk.analysis.trees import TreeAnalysis
from sodesk.core.graph import Kind
from sodesk.pictures.curves import Row, rows_scene, view_range
from sodesk.pictures.ink import Ink, text_width
from sodesk.pictures.scene import DOTTED, Axis, Curve, Mark, Scene
from sodesk.pictures.theme import Colour

_PIXELS = 12
_ROW = 17.5
_BEND = 14
"""Pixels that a branch takes to leave its node."""


@dataclass(frozen=True, eq=False)
class Drawing(Mark):
    """The whole tree as one mark, which paints only what is in view."""

    branches: list[tuple[Spot, tuple[float, float], tuple[float, float]]]
    """Each spot, where its parent is, and where it is."""

    def paint(self, ink: Ink) -> None:
        view = ink.area.adjusted(-80, -20, 20, 20)
        zoom = min(ink.transform.m11(), -ink.transform.m22() / _ROW, 1.25)
        placed = [(spot, ink.at(*origin), ink.at(*place)) for spot, origin, place in self.branches]
        shown = [
            item
            for item in placed
            if QRectF(item[1], item[2]).normalized().adjusted(0, -1, 1, 1).intersects(view)
        ]
        for spot, origin, place in sorted(shown, key=lambda item: item[0].best):
            path = QPainterPath(origin)
            path.lineTo(origin.x() + _BEND * max(zoom, 0.7) * bool(spot.path), place.y())
            path.lineTo(place)
            colour = "accent" if spot.best else "soft"
            ink.stroke(path, ink.colour(colour, 1 if spot.followed else 0.5), 3 if spot.best else 1.2)
        for spot, origin, place in shown:
            if ink.wordless:
                ink.symbol(
                    place,
                    "square" if spot.kind == Kind.DECIDE else "dot",
                    ink.colour("soft"),
                    3.5 * bool(spot.children),
                )
                continue
            _paint_spot(ink, spot, origin.x() + (_BEND + 3) * zoom, place, int(_PIXELS * zoom + 0.2))


def _branch_text(spot: Spot) -> tuple[str, str]:
    return "✓ " * spot.best + spot.label, "  ".join(filter(None, (spot.chance, spot.step)))


def _value_text(spot: Spot) -> str:
    return words.number(spot.value) + " ▸" * spot.closed


def _is_roomy(spot: Spot) -> bool:
    """A branch that forks has a row to spare, so its figures can go below it."""
    return len(spot.children) > 1


def _paint_spot(ink: Ink, spot: Spot, start: float, place: QPointF, pixels: int) -> None:
    tone = "ink" if spot.followed else "soft"
    value = _value_text(spot)
    if spot.kind == Kind.END:
        box = ink.symbol(place, "end", ink.colour("soft"), 4.5)
        ink.text(place + QPointF(9, 0), value, tone, (0, 0.5), pixels)
    else:
        # The node's shape holds its value: square for a decision, round for chance.
        box = QRectF(0, 0, text_width(value, pixels, True) + 12, pixels + 6)
        box.moveCenter(place)
        box.moveRight(place.x() + 8)
        radius = 0 if spot.kind == Kind.DECIDE else box.height() / 2
        ink.painter.setPen(ink.colour("accent" if spot.kind == Kind.DECIDE else tone))
        ink.painter.setBrush(ink.colour("panel"))
        ink.painter.drawRoundedRect(box, radius, radius)
        ink.text(box.center(), value, tone, pixels=pixels, bold=True)
        ink.targets.append((box, spot.key))
    if spot.path:
        label, figures = _branch_text(spot)
        colour: Colour = "accent" if spot.best else tone if spot.outcome is None else spot.outcome
        room = box.left() - start - 1
        if _is_roomy(spot):
            ink.text(QPointF(start, place.y() + 2), figures, "soft", (0, 0), pixels - 1)
        else:
            room -= (
                ink.text(QPointF(box.left() - 3, place.y() - 1), figures, "soft", (1, 1), pixels - 1).width()
                + 4
            )
        ink.text(QPointF(start, place.y() - 1), label, colour, (0, 1), pixels, spot.best, room)


def _needs(spot: Spot) -> float:
    """The pixels that a branch and its node need across."""
    label, figures = _branch_text(spot)
    node = 0 if spot.kind == Kind.END else text_width(_value_text(spot), _PIXELS, True)
    texts = min(190, text_width(label, _PIXELS, spot.best)), text_width(figures, _PIXELS - 1)
    return _BEND + 13 + node + (max(texts) if _is_roomy(spot) else sum(texts) + 8)


def tree_scene(subject: str, analysis: TreeAnalysis, toggled: Collection[str] = ()) -> Scene:
    root = outline(analysis.tree, toggled)
    order, stack = [], [root]
    while stack:
        order.append(spot := stack.pop())
        stack += reversed(spot.children)
    widths: dict[int, float] = {}
    for spot in order[1:]:
        widths[len(spot.path)] = max(widths.get(len(spot.path), 0), _needs(spot))
    x = [0.0, *accumulate(widths[depth] for depth in sorted(widths))]
    leaves = [spot for spot in order if not spot.children]
    y = {id(spot): -float(row) for row, spot in enumerate(leaves)}
    for spot in reversed(order):
        if spot.children:
            y[id(spot)] = (y[id(spot.children[0])] + y[id(spot.children[-1])]) / 2
    places = {id(spot): (x[len(spot.path)], y[id(spot)]) for spot in order}
    branches = [(root, places[id(root)], places[id(root)])]
    branches += [(child, places[id(spot)], places[id(child)]) for spot in order for child in spot.children]
    left, right = (
        max(text_width(_value_text(spot), _PIXELS + 3, True) for spot in spots) + 10
        for spots in ([root], leaves)
    )
    across = Axis(0, x[-1] or 1, least_pixels=0.84, most_pixels=1.7)
    down = Axis(0.5 - len(leaves), 0.5, least_pixels=_ROW * 0.84, most_pixels=64)
    return Scene(subject, [Drawing(branches)], across, down, (left, 10, right, 0))


def options_scene(subject: str, analysis: TreeAnalysis) -> Scene:
    """Slow for some trees: it needs the curves and each option's chance of being best."""
    values, best = words.numbers(analysis.options), analysis.best
    notes = values
    if analysis.tree.decides:
        notes = [
            f"{value} · best {share}"
            for value, share in zip(values, words.percents(analysis.chance_best), strict=True)
        ]
    rows = [
        Row("✓ " * (label in best) + label, note, line, i, bold=label in best, mean=value)
        for i, (label, note, line, value) in enumerate(
            zip(analysis.labels, notes, analysis.curves, analysis.options, strict=True)
        )
    ]
    lead = Curve([analysis.value] * 2, [-len(rows), 0], "soft", 1, DOTTED, key="lead")
    title = f"real expected {'utility' if analysis.tree.model.utility else 'value'}"
    return rows_scene(subject, rows, title, view_range(analysis.curves), [lead])

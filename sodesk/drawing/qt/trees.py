"""Painting a tree or a plan, only where it is in view."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Ints
from sodesk.drawing.marks import DASHED, SOLID
from sodesk.drawing.qt.painter import PEN_STYLES, Painter, polyline
from sodesk.drawing.text import text_width, wrapped
from sodesk.drawing.theme import Colour
from sodesk.drawing.trees import texts
from sodesk.drawing.trees.drawing import LEGIBLE_ZOOM, MOST_ZOOM, TreeDrawing
from sodesk.drawing.trees.nodes import DrawnNode, key_of
from sodesk.drawing.trees.texts import BEND, FIGURE_GAP, PIXELS, SPARK_WIDTH, WIDEST_FIGURE
from sodesk.scenario.trees.copies import group_name

_FEW_BRANCHES = 300
"""With more in view, smooth or thick lines are too slow to paint, and the nodes' symbols run together."""
_MANY_BRANCHES = 1500
"""With more in view, only one is painted for each two rows of pixels in a column."""
_LARGEST_UNASKED = 1.25
"""Text grows this far to fill the view. Beyond that it grows only with the user's zoom."""


def paint_tree(drawing: TreeDrawing, painter: Painter) -> None:
    tree = _TreePainter(drawing, painter)
    tree.paint_branches()
    tree.paint_information_sets()
    tree.paint_nodes()


class _TreePainter:
    """`x` and `y` are the pixels of all the nodes, and `shown` the numbers of those whose branch crosses the view."""

    def __init__(self, drawing: TreeDrawing, painter: Painter) -> None:
        self.drawing = drawing
        self.painter = painter
        self.arrangement = drawing.arrangement
        scale = painter.transform
        self.view = painter.area.adjusted(-80, -24, 30, 24)  # with room for texts that reach into it
        self.zoom = min(
            scale.m11() * 0.99, -scale.m22() / self.arrangement.row_pixels * 1.1, _LARGEST_UNASKED * MOST_ZOOM
        )
        self.has_text = not painter.wordless and self.zoom >= LEGIBLE_ZOOM
        self.text_zoom = min(self.zoom, max(_LARGEST_UNASKED, scale.m11() / 1.4))
        self.x = self.arrangement.x * scale.m11() + scale.dx()
        self.y = self.arrangement.y * scale.m22() + scale.dy()
        self.shown = self._in_view()
        self.is_sparse = len(self.shown) < _FEW_BRANCHES

    def _in_view(self) -> Ints:
        parent = self.arrangement.parent
        tops = np.minimum(self.y, self.y[parent])
        bottoms = np.maximum(self.y, self.y[parent])
        is_across = (self.x > self.view.left()) & (self.x[parent] < self.view.right())
        shown = np.flatnonzero(is_across & (bottoms > self.view.top()) & (tops < self.view.bottom()))
        if len(shown) > _MANY_BRANCHES:
            cells = self.x[shown].round() * 1e7 + (self.y[shown] / 2).round()
            shown = shown[np.unique(cells, return_index=True)[1]]
        return shown

    def paint_branches(self) -> None:
        """One stroke for each style of line, with the best branches on top."""
        branches = self.shown[self.shown > 0]
        best = self.arrangement.best[branches]
        followed = self.arrangement.followed[branches]
        if unknown := self.drawing.unknown:
            best &= np.array([self.arrangement.nodes[i].parent not in unknown for i in branches], dtype=bool)
            followed[:] = True
        self.painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, self.is_sparse)
        for is_best in (False, True):
            for is_followed in (False, True):
                which = branches[(best == is_best) & (followed == is_followed)]
                if len(which):
                    colour = self.painter.colour("accent" if is_best else "soft", 1 if is_followed else 0.5)
                    self.painter.stroke(self._lines(which), colour, 3 if is_best and self.is_sparse else 1)
        self.painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _lines(self, which: Ints) -> QPainterPath:
        """Each branch has three points: its parent, the end of its bend, and its node."""
        bend = BEND * min(max(self.zoom, 0.7), _LARGEST_UNASKED)
        parent = self.arrangement.parent[which]
        across = np.column_stack([self.x[parent], self.x[parent] + bend, self.x[which]])
        up = np.column_stack([self.y[parent], self.y[which], self.y[which]])
        # A line from far outside the view is cut short, along its own slope.
        kept = up.clip(self.painter.area.top() - 50, self.painter.area.bottom() + 50)
        across[:, :2] += bend * (kept - up)[:, :2] / (up[:, 1:2] - up[:, :1] + 1e-9)
        return polyline(across.ravel(), kept.ravel(), np.tile([1, 1, 0], len(which)))

    def paint_information_sets(self) -> None:
        """A dashed arc joins decisions that cannot be told apart. It lies before them, clear of their options."""
        y = self.y
        for upper, lower in self.arrangement.links:
            if y[lower] > self.view.top() and y[upper] < self.view.bottom():
                start = QPointF(self._left_of_box(upper), y[upper])
                end = QPointF(self._left_of_box(lower), y[lower])
                # A quadratic curve reaches half way to its control point.
                bulge = min(start.x(), end.x()) - 2 * texts.ARC_LANE * min(self.zoom, _LARGEST_UNASKED)
                arc = QPainterPath(start)
                arc.quadTo(QPointF(bulge, (y[upper] + y[lower]) / 2), end)
                colour = self.painter.colour(self.arrangement.nodes[upper].information_set or 0)
                self.painter.stroke(arc, colour, 1.6, DASHED)

    def _left_of_box(self, number: int) -> float:
        if not self.has_text:
            return float(self.x[number])
        place = QPointF(self.x[number], self.y[number])
        node = self.arrangement.nodes[number]
        return _NodePainter(self.drawing, self.painter, node, place, 0, self.text_zoom).box.left()

    def paint_nodes(self) -> None:
        indent = (BEND + 3) * min(self.zoom, _LARGEST_UNASKED)
        heights = self.y[self.shown]
        for i in self.shown[(heights > self.view.top()) & (heights < self.view.bottom())].tolist():
            node = self.arrangement.nodes[i]
            if self.has_text:
                start = self.x[self.arrangement.parent[i]] + indent
                place = QPointF(self.x[i], self.y[i])
                _NodePainter(self.drawing, self.painter, node, place, start, self.text_zoom).paint()
            elif (node.children and self.is_sparse) or node is self.drawing.selected:
                self._paint_symbol(node, QPointF(self.x[i], self.y[i]))

    def _paint_symbol(self, node: DrawnNode, place: QPointF) -> None:
        colour = self.painter.colour("accent" if node is self.drawing.selected else "soft")
        box = self.painter.symbol(place, "square" if node.kind == Kind.DECIDE else "dot", colour, 3.5)
        self.painter.targets.append((box, f"node {key_of(node.path)}"))


class _NodePainter:
    """One node at `place`, and the texts of its branch, which begin at the pixel `start`."""

    def __init__(
        self,
        drawing: TreeDrawing,
        painter: Painter,
        node: DrawnNode,
        place: QPointF,
        start: float,
        zoom: float,
    ) -> None:
        self.drawing = drawing
        self.painter = painter
        self.node = node
        self.place = place
        self.start = start
        self.zoom = zoom
        self.key = key_of(node.path)
        self.pixels = int(PIXELS * zoom + 0.15)
        self.amounts = drawing.arrangement.amounts
        self.value = texts.value_text(node, self.amounts, node not in drawing.unknown)
        is_done_with = node.past and math.isnan(node.value)
        self.tone: Colour = "ink" if (node.followed or drawing.unknown) and not is_done_with else "soft"
        is_end = node.kind == Kind.END
        self.box = QRectF(0, 0, text_width(self.value, self.pixels, not is_end) + 12, self.pixels + 6)
        self.box.moveCenter(place)
        if is_end:
            self.box.moveLeft(place.x() - 5)
        else:
            self.box.moveRight(place.x() + 8)

    def paint(self) -> None:
        self._paint_highlight()
        if self.node.kind == Kind.END:
            self.painter.symbol(self.place, "end", self.painter.colour("soft"), 4.5)
            self.painter.text(self.place + QPointF(9, 0), self.value, self.tone, (0, 0.5), self.pixels)
        else:
            self._paint_box()
            self._paint_above()
        self._make_clickable(self.box, "node")
        if self.node.parent:
            self._paint_action()
            self._paint_label(self._paint_figures())

    def _make_clickable(self, box: QRectF, part: str) -> None:
        self.painter.targets.append((box, f"{part} {self.key}"))

    def _paint_highlight(self) -> None:
        node = self.node
        qt = self.painter.qt
        if node is self.drawing.selected:
            qt.setPen(QPen(self.painter.colour("accent", 0.7), 1))
            qt.setBrush(self.painter.colour("accent", 0.13))
        elif node in self.drawing.tints:
            qt.setPen(Qt.PenStyle.NoPen)
            qt.setBrush(self.painter.colour(self.drawing.tints[node], 0.2))
        else:
            return
        left = self.start if node.parent else self.box.left()
        below = 10 * self.zoom if node.then or texts.has_spare_row(node) else 0
        top_left = QPointF(left - 3, self.place.y() - self.pixels - 5)
        qt.drawRoundedRect(QRectF(top_left, self.box.bottomRight() + QPointF(6, below)), 4, 4)

    def _paint_box(self) -> None:
        """Square for a decision and round for chance; dashed if it is hidden, and doubled if it is shared."""
        node = self.node
        qt = self.painter.qt
        decides = node.kind == Kind.DECIDE
        tone = "fault" if node.warning else self.tone
        edge = "accent" if decides and not node.warning else tone
        radius = 0 if decides else self.box.height() / 2
        qt.setPen(QPen(self.painter.colour(edge), 1, PEN_STYLES[DASHED if node.hidden else SOLID]))
        qt.setBrush(self.painter.colour("paper" if node.hidden else "panel"))
        if node.shared:
            qt.drawRoundedRect(self.box.translated(3, 3), radius, radius)
        qt.drawRoundedRect(self.box, radius, radius)
        self.painter.text(self.box.center(), self.value, tone, pixels=self.pixels, bold=True)

    def _paint_above(self) -> None:
        """Its link to its copies; and its belief as small curves, or else its name."""
        node = self.node
        zoom = self.zoom
        corner = self.box.topRight()
        if node.link is not None:
            corner.setX(self._paint_link(node.link) - 3)
        sparks = self.drawing.sparks_of(node)
        if sparks is not None:
            width = SPARK_WIDTH * zoom
            area = QRectF(self.box.right() - width, self.box.top() - 13 * zoom, width, 11 * zoom)
            for outcome, heights in enumerate(sparks):
                across = np.linspace(area.left(), area.right(), len(heights))
                curve = polyline(across, area.bottom() - heights * area.height())
                self.painter.stroke(curve, self.painter.colour(outcome), 1.2)
            self.painter.targets.append((area, f"belief {node.belief}"))
        elif self.drawing.arrangement.names and (texts.has_spare_row(node) or not node.parent):
            pixels = int((PIXELS - 1) * zoom)
            width = (WIDEST_FIGURE + 2) * zoom
            self.painter.text(corner, texts.name_text(node), "soft", (1, 1), pixels, width=width)

    def _paint_link(self, link: int) -> float:
        """Two links of a chain, and the event's letter. Returns where they begin."""
        zoom = self.zoom
        qt = self.painter.qt
        is_lit = self.drawing.selected is not None and self.drawing.selected.link == link
        colour: Colour = "accent" if is_lit else "soft"
        corner = self.box.topRight() - QPointF(7 * zoom, 0)  # clear of the first branch
        letter = self.painter.text(corner, group_name(link), colour, (1, 1), int((PIXELS - 1) * zoom), True)
        ring = QRectF(0, 0, 8 * zoom, 5 * zoom)
        qt.setPen(QPen(self.painter.colour(colour), 1.6 if is_lit else 1.1))
        qt.setBrush(Qt.BrushStyle.NoBrush)
        for offset in (6, 11):
            ring.moveCenter(QPointF(letter.left() - offset * zoom, letter.center().y()))
            qt.drawRoundedRect(ring, 2.5 * zoom, 2.5 * zoom)
        self._make_clickable(letter.united(ring), "node")
        return ring.left()

    def _paint_action(self) -> None:
        if self.node.then:
            at = QPointF(self.start, self.place.y() + 2)
            colour = "accent" if self.node.followed else "soft"
            payoff = texts.action_payoff_text(self.node, self.amounts)
            room = self.box.left() - self.start - text_width(payoff, self.pixels, True)
            name = self.painter.text(at, f"→ {self.node.then}", colour, (0, 0), self.pixels, True, room)
            if payoff and not name.isNull():
                self.painter.text(name.topRight(), payoff, colour, (0, 0), self.pixels, True)

    def _paint_figures(self) -> float:
        """The probability and the payoff: below the branch, or else after the label. Returns where the label must end."""
        width = texts.node_width(self.node, self.drawing.arrangement.names, self.amounts)
        right = min(self.box.left(), self.place.x() + 8 - (width + 12) * self.zoom) - 3
        probability = self.node.probability_text
        payoff = texts.payoff_width(self.node, self.amounts) * self.zoom
        gap = FIGURE_GAP * self.zoom
        if texts.has_spare_row(self.node):
            at = QPointF(self.start, self.place.y() + 3)
            if probability:
                at.setX(self._paint_probability(probability, at, (0, 0)).right() + gap)
            if payoff:
                self._paint_payoffs(at.x(), at.y())
            return right
        if payoff:
            top = self.place.y() - self.pixels - 4
            self._paint_payoffs(right - payoff, top)
        if probability:
            arrangement = self.drawing.arrangement
            payoff = max(payoff, arrangement.payoff_room[arrangement.number_of(self.node)] * self.zoom)
        if payoff:
            right -= payoff + gap
        if probability:
            right = (
                self._paint_probability(probability, QPointF(right, self.place.y() - 1), (1, 1)).left() - gap
            )
        return right

    def _paint_probability(self, text: str, at: QPointF, anchor: tuple[float, float]) -> QRectF:
        box = self.painter.text(at, text, "soft", anchor, self.pixels - 1, width=WIDEST_FIGURE * self.zoom)
        self._make_clickable(box, "chance")
        return box

    def _paint_payoffs(self, left: float, top: float) -> None:
        """Each is shaded, so that it is never read as part of the probability."""
        widest = texts.WIDEST_PAYOFF * self.zoom
        for part, text in texts.payoff_texts(self.node, self.amounts):
            box = QRectF(left, top, texts.shaded_width(text) * self.zoom, self.pixels + 2)
            self.painter.qt.fillRect(box, self.painter.colour("soft", 0.14))
            self.painter.text(box.center(), text, self.tone, pixels=self.pixels - 1, width=widest)
            self._make_clickable(box, part)
            left = box.right() + texts.PAYOFF_GAP * self.zoom

    def _paint_label(self, right: float) -> None:
        node = self.node
        is_best = node.best and node.parent not in self.drawing.unknown
        colour: Colour
        if is_best:
            colour = "accent"
        elif node.past:
            colour = "soft"
        else:
            colour = self.tone if node.outcome is None else node.outcome
        at = QPointF(self.start, self.place.y() - 1)
        room = max(right - self.start + 4, 20)
        most = self.drawing.arrangement.label_lines
        text = "\n".join(wrapped(texts.label_text(node, is_best), room, self.pixels, is_best, most))
        box = self.painter.text(at, text, colour, (0, 1), self.pixels, is_best, room)
        least = QRectF(self.start, self.place.y() - self.pixels, 24, self.pixels)
        self._make_clickable(box.united(least), "label")

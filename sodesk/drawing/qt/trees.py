"""Painting a tree or a plan, only where it is in view."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats, Ints
from sodesk.drawing.marks import DASHED, SOLID
from sodesk.drawing.qt.painter import PEN_STYLES, Painter, polyline
from sodesk.drawing.text import text_width
from sodesk.drawing.theme import Colour
from sodesk.drawing.trees.arrangement import (
    BEND,
    PIXELS,
    SPARK,
    is_roomy,
    name_text,
    step_text,
    value_text,
)
from sodesk.drawing.trees.drawing import MOST_ZOOM, TreeDrawing
from sodesk.drawing.trees.nodes import DrawnNode, key_of
from sodesk.scenario.trees.events.copies import group_name


def _lines(
    drawing: TreeDrawing, painter: Painter, which: Ints, x: Floats, y: Floats, bend: float
) -> QPainterPath:
    parent = drawing.plan.parent[which]
    across, up = (
        np.column_stack([x[parent], x[parent] + bend, x[which]]),
        np.column_stack([y[parent], y[which], y[which]]),
    )
    # A line from far outside the view is cut short, along its own slope.
    kept = up.clip(painter.area.top() - 50, painter.area.bottom() + 50)
    across[:, :2] += bend * (kept - up)[:, :2] / (up[:, 1:2] - up[:, :1] + 1e-9)
    return polyline(across.ravel(), kept.ravel(), np.tile([1, 1, 0], len(which)))


def paint_tree(drawing: TreeDrawing, painter: Painter) -> None:
    plan, scale, view = drawing.plan, painter.transform, painter.area.adjusted(-80, -24, 30, 24)
    zoom = min(scale.m11() * 0.99, -scale.m22() / plan.row * 1.1, 1.25 * MOST_ZOOM)
    x, y = plan.x * scale.m11() + scale.dx(), plan.y * scale.m22() + scale.dy()
    tops, bottoms = np.minimum(y, y[plan.parent]), np.maximum(y, y[plan.parent])
    shown = np.flatnonzero(
        (x > view.left()) & (x[plan.parent] < view.right()) & (bottoms > view.top()) & (tops < view.bottom())
    )
    is_tiny = zoom < 0.45
    if len(shown) > 1500:  # one line for each row of pixels is all that can be seen
        shown = shown[np.unique(x[shown].round() * 1e7 + (y[shown] / 2).round(), return_index=True)[1]]
    painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, len(shown) < 300)
    best = plan.best[shown] & np.array(
        [id(plan.spots[i].parent) not in drawing.unknown for i in shown] if drawing.unknown else True
    )
    for is_best in (False, True):
        for is_followed in (False, True):
            which = shown[
                (best == is_best)
                & ((plan.followed[shown] | bool(drawing.unknown)) == is_followed)
                & (shown > 0)
            ]
            colour = painter.colour("accent" if is_best else "soft", 1 if is_followed else 0.5)
            if len(which):
                painter.stroke(
                    _lines(drawing, painter, which, x, y, BEND * min(max(zoom, 0.7), 1.25)),
                    colour,
                    3 if is_best and len(shown) < 300 else 1,
                )
    painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing)
    for first, second in plan.links:
        if max(y[first], y[second]) > view.top() and min(y[first], y[second]) < view.bottom():
            link = QPainterPath(QPointF(x[first] + 8, y[first]))
            link.quadTo(
                max(x[first], x[second]) + 16 + min(abs(y[first] - y[second]) / 6, 30),
                (y[first] + y[second]) / 2,
                x[second] + 8,
                y[second],
            )
            painter.stroke(link, painter.colour(plan.spots[first].group or 0), 1.6, DASHED)
    for i in shown[(y[shown] > view.top()) & (y[shown] < view.bottom())].tolist():
        spot, place = plan.spots[i], QPointF(x[i], y[i])
        if not (painter.wordless or is_tiny):
            _paint_spot(
                drawing,
                painter,
                spot,
                x[plan.parent[i]] + (BEND + 3) * min(zoom, 1.25),
                place,
                min(zoom, max(1.25, scale.m11() / 1.4)),
            )
        elif (spot.children and len(shown) < 300) or spot is drawing.selected:
            box = painter.symbol(
                place,
                "square" if spot.kind == Kind.DECIDE else "dot",
                painter.colour("accent" if spot is drawing.selected else "soft"),
                3.5,
            )
            painter.targets.append((box, f"node {key_of(spot.path)}"))


def _paint_spot(
    drawing: TreeDrawing, painter: Painter, spot: DrawnNode, start: float, place: QPointF, zoom: float
) -> None:
    pixels, key, qt = int(PIXELS * zoom + 0.15), key_of(spot.path), painter.qt
    tone, value = (
        "ink"
        if (spot.followed or drawing.unknown) and not (spot.past and spot.value != spot.value)
        else "soft",
        value_text(spot, id(spot) not in drawing.unknown),
    )
    box = QRectF(0, 0, text_width(value, pixels, spot.kind != Kind.END) + 12, pixels + 6)
    box.moveCenter(place)
    box.moveRight(place.x() + 8) if spot.kind != Kind.END else box.moveLeft(place.x() - 5)
    whole = QRectF(
        QPointF(start - 3 if spot.parent else box.left() - 3, place.y() - pixels - 5),
        box.bottomRight() + QPointF(6, 8 if spot.then else 5 * is_roomy(spot)),
    )
    if tint := "accent" if spot is drawing.selected else drawing.tints.get(id(spot)):
        qt.setPen(QPen(painter.colour(tint, 0.7), 1) if spot is drawing.selected else Qt.PenStyle.NoPen)
        qt.setBrush(painter.colour(tint, 0.13 if spot is drawing.selected else 0.2))
        qt.drawRoundedRect(whole, 4, 4)
    if spot.kind == Kind.END:
        painter.symbol(place, "end", painter.colour("soft"), 4.5)
        painter.text(place + QPointF(9, 0), value, tone, (0, 0.5), pixels)
    else:
        # The node's shape holds its value: square for a decision, round for chance.
        radius, edge = (
            0 if spot.kind == Kind.DECIDE else box.height() / 2,
            "fault" if spot.warning else "accent" if spot.kind == Kind.DECIDE else tone,
        )
        qt.setPen(QPen(painter.colour(edge), 1, PEN_STYLES[DASHED if spot.hidden else SOLID]))
        qt.setBrush(painter.colour("paper" if spot.hidden else "panel"))
        for offset in (3, 0) if spot.shared else (0,):
            qt.drawRoundedRect(box.translated(offset, offset), radius, radius)
        painter.text(box.center(), value, "fault" if spot.warning else tone, pixels=pixels, bold=True)
        _paint_above(drawing, painter, spot, box, zoom)
    painter.targets.append((box, f"node {key}"))
    if spot.parent:
        right, roomy = (
            min(box.left(), place.x() + 8 - (drawing.plan.node_width(spot) + 12) * zoom) - 3,
            is_roomy(spot),
        )
        if spot.then:
            painter.text(
                QPointF(start, place.y() + 2),
                f"→ {spot.then}",
                "accent" if spot.followed else "soft",
                (0, 0),
                pixels,
                True,
                box.left() - start,
            )
        left, texts = start, {"chance": spot.chance, "value": step_text(spot)}
        for name, text in texts.items() if roomy else reversed(texts.items()):
            at, anchor = (
                (QPointF(left, place.y() + 2), (0, 0)) if roomy else (QPointF(right, place.y() - 1), (1, 1))
            )
            if text:
                painter.targets.append(
                    (
                        taken := painter.text(at, text, "soft", anchor, pixels - 1, width=110 * zoom),
                        f"{name} {key}",
                    )
                )
                left, right = (taken.right() + 6, right) if roomy else (left, taken.left() - 6)
        is_best = spot.best and id(spot.parent) not in drawing.unknown
        colour: Colour = (
            "accent" if is_best else "soft" if spot.past else tone if spot.outcome is None else spot.outcome
        )
        taken = painter.text(
            QPointF(start, place.y() - 1),
            "✓ " * is_best + spot.label,
            colour,
            (0, 1),
            pixels,
            is_best,
            max(right - start + 4, 20),
        )
        painter.targets.append((taken.united(QRectF(start, place.y() - pixels, 24, pixels)), f"label {key}"))


def _paint_link(
    drawing: TreeDrawing, painter: Painter, spot: DrawnNode, link: int, box: QRectF, zoom: float
) -> float:
    """Two links of a chain and the event's letter, above the node. Returns where they begin."""
    is_lit = drawing.selected is not None and drawing.selected.link == link
    colour: Colour = "accent" if is_lit else "soft"
    corner = box.topRight() - QPointF(7 * zoom, 0)  # clear of the first branch
    letter = painter.text(corner, group_name(link), colour, (1, 1), int((PIXELS - 1) * zoom), True)
    ring = QRectF(0, 0, 8 * zoom, 5 * zoom)
    painter.qt.setPen(QPen(painter.colour(colour), 1.6 if is_lit else 1.1))
    painter.qt.setBrush(Qt.BrushStyle.NoBrush)
    for offset in (6, 11):
        ring.moveCenter(QPointF(letter.left() - offset * zoom, letter.center().y()))
        painter.qt.drawRoundedRect(ring, 2.5 * zoom, 2.5 * zoom)
    painter.targets.append((letter.united(ring), f"node {key_of(spot.path)}"))
    return ring.left()


def _paint_above(drawing: TreeDrawing, painter: Painter, spot: DrawnNode, box: QRectF, zoom: float) -> None:
    """Its belief as a small curve, or else its link to its copies and its name."""
    corner = box.topRight()
    if spot.link is not None:
        corner.setX(_paint_link(drawing, painter, spot, spot.link, box, zoom) - 3)
    if spot.belief and drawing.sparks and len(spot.children) > 1:
        area = QRectF(box.right() - SPARK * zoom, box.top() - 13 * zoom, SPARK * zoom, 11 * zoom)
        for i, heights in enumerate(drawing.sparks(spot.belief, spot.drawn_before(spot.belief))):
            path = polyline(
                np.linspace(area.left(), area.right(), len(heights)),
                area.bottom() - heights * area.height(),
            )
            painter.stroke(path, painter.colour(i), 1.2)
        painter.targets.append((area, f"belief {spot.belief}"))
    elif drawing.plan.names and (is_roomy(spot) or not spot.parent):
        painter.text(corner, name_text(spot), "soft", (1, 1), int((PIXELS - 1) * zoom), width=112 * zoom)

"""How each class of mark is painted."""

from collections.abc import Sequence
from functools import partial, singledispatch
from weakref import WeakKeyDictionary

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainterPath, QPen, QPolygonF

from sodesk.drawing import marks
from sodesk.drawing.qt.densities import paint_tetrahedron, paint_triangle
from sodesk.drawing.qt.labels import spaced
from sodesk.drawing.qt.painter import Painter, Snapshot
from sodesk.drawing.qt.regions import paint_regions
from sodesk.drawing.qt.solid import paint_mesh
from sodesk.drawing.qt.trees import paint_tree
from sodesk.drawing.solid import Mesh
from sodesk.drawing.tetrahedron import TetrahedronDensity
from sodesk.drawing.trees.drawing import TreeDrawing
from sodesk.drawing.triangle import TriangleDensity

_FAINT = 0.1
"""An opacity at which the steps in an area's edge cannot be seen. Smoothing them takes six times as long."""
_snapshots: WeakKeyDictionary[marks.Backdrop, tuple[object, Snapshot | None]] = WeakKeyDictionary()
"""Each backdrop's latest pixels, with the signature of the painter that made them."""


@singledispatch
def paint(mark: marks.Mark, painter: Painter) -> None:
    raise NotImplementedError(f"no way to paint a {type(mark).__name__}")


paint.register(TriangleDensity, paint_triangle)
paint.register(TetrahedronDensity, paint_tetrahedron)
paint.register(Mesh, paint_mesh)
paint.register(marks.Regions, paint_regions)
paint.register(TreeDrawing, paint_tree)


def paint_all(all_marks: Sequence[marks.Mark], painter: Painter) -> None:
    for mark in spaced(all_marks, painter):
        paint(mark, painter)


@paint.register
def _curve(mark: marks.Curve, painter: Painter) -> None:
    painter.line(mark.x, mark.y, painter.colour(mark.colour, mark.opacity), mark.width, mark.style)


@paint.register
def _area(mark: marks.Area, painter: Painter) -> None:
    colour = painter.colour(mark.colour, mark.opacity)
    painter.fill(painter.path(mark.x, mark.y), colour, is_smooth=mark.opacity > _FAINT)


@paint.register
def _dot(mark: marks.Dot, painter: Painter) -> None:
    painter.symbol(painter.at(mark.x, mark.y), mark.shape, painter.colour(mark.colour), mark.radius)


@paint.register
def _dots(mark: marks.Dots, painter: Painter) -> None:
    painter.qt.setPen(QPen(painter.colour(mark.colour), 2 * mark.radius, c=Qt.PenCapStyle.RoundCap))
    painter.qt.drawPoints([painter.at(x, y) for x, y in zip(mark.x.tolist(), mark.y.tolist(), strict=True)])


@paint.register
def _spans(mark: marks.Spans, painter: Painter) -> None:
    painter.qt.setPen(QPen(painter.colour(mark.colour), mark.width, c=Qt.PenCapStyle.FlatCap))
    spans = zip(mark.x.tolist(), mark.end.tolist(), mark.y.tolist(), strict=True)
    painter.qt.drawLines([QLineF(painter.at(x, y), painter.at(end, y)) for x, end, y in spans])


@paint.register
def _bars(mark: marks.Bars, painter: Painter) -> None:
    has_room_for_gaps = mark.width * painter.transform.m11() > 6
    path = painter.path(*mark.outline(mark.width * (0.42 if has_room_for_gaps else 0.5)))
    path.setFillRule(Qt.FillRule.WindingFill)  # or bars that overlap would cancel
    painter.fill(path, painter.colour(mark.colour, mark.opacity), is_smooth=False)  # or seams would show


@paint.register
def _arrow(mark: marks.Arrow, painter: Painter) -> None:
    colour = painter.colour(mark.colour)
    tip = painter.at(mark.x, mark.tip)
    back = 11 if mark.tip > mark.y else -11
    painter.stroke(painter.path([mark.x, mark.x], [mark.y, mark.tip]), colour, 1.6)
    painter.qt.setPen(colour)
    painter.qt.setBrush(colour)
    painter.qt.drawPolygon(QPolygonF([tip, tip + QPointF(-4, back), tip + QPointF(4, back)]))


@paint.register
def _label(mark: marks.Label, painter: Painter) -> None:
    at = painter.at(mark.x, mark.y) + QPointF(*mark.offset)
    painter.text(
        at,
        mark.text,
        mark.colour,
        mark.anchor,
        mark.pixels,
        mark.bold,
        mark.width,
        mark.crowding,
        mark.backed,
    )


@paint.register
def _row_title(mark: marks.RowTitle, painter: Painter) -> None:
    area = painter.area
    top = painter.at(0, mark.y).y() - 18
    if top + 14 > area.bottom():  # scrolled onto the axis
        return
    right = QPointF(area.right() - 10, top)
    note = painter.text(right, mark.note, "ink", (1, 0), 12, mark.bold, area.width() * 0.66)
    room = area.width() - note.width() - 30
    painter.text(QPointF(area.left() + 12, top), mark.name, mark.colour, (0, 0), bold=True, width=room)


@paint.register
def _clicked_frame(mark: marks.ClickedFrame, painter: Painter) -> None:
    for box, key in painter.targets:
        if key == mark.target:
            frame = QPainterPath()
            frame.addRoundedRect(box.adjusted(-3, -1, 3, 1), 3, 3)
            painter.stroke(frame, painter.colour("accent"), 1.5)


@paint.register
def _backdrop(mark: marks.Backdrop, painter: Painter) -> None:
    """Its pixels are kept only once it is painted again unchanged, since keeping them costs a frame of their own."""
    if not painter.can_copy_pixels:
        paint_all(mark.marks, painter)
        return
    signature, snapshot = _snapshots.get(mark, (None, None))
    if signature != painter.signature:
        _snapshots[mark] = painter.signature, None
        paint_all(mark.marks, painter)
        return
    snapshot = snapshot or painter.snapshot(partial(paint_all, mark.marks))
    _snapshots[mark] = signature, snapshot
    painter.restore(snapshot)


@paint.register
def _deferred(mark: marks.Deferred, painter: Painter) -> None:
    area = painter.area
    if painter.at(0, mark.top).y() < area.bottom() and painter.at(0, mark.bottom).y() > area.top():
        paint_all(mark.marks, painter)

"""Pictures as PNG, SVG or PDF, and their numbers as CSV. None needs a display, or the window's thread."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter

from sodesk.drawing.fonts import font, start_qt
from sodesk.drawing.qt.axes import Axes
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import LIGHT

_LARGEST = 4000
"""Pixels along a side."""
_SMALLEST = 320
_HEADING_PIXELS = 17
_HEADING_MARGIN = 12
_POINTS_AN_INCH = 72
_PIXELS_AN_INCH = 96


class Sheet(NamedTuple):
    """A picture to export."""

    title: str
    scene: Scene
    size: tuple[int, int]
    """In pixels. It grows for a scene that would have to scroll."""
    pinned: Scene | None = None


def sheet_of(canvas: Canvas) -> Sheet:
    assert canvas.scene
    return Sheet(canvas.accessibleName(), canvas.scene, (canvas.width(), canvas.height()), canvas.pinned)


def _side(axis: Axis, wanted: int, margins: float, largest: int) -> int:
    needed = round((axis.high - axis.low) * axis.least_pixels * 1.2 + margins)
    return min(max(wanted, _SMALLEST, needed), largest)


def size_of(sheet: Sheet, largest: int = _LARGEST) -> QSize:
    """Large enough for the whole scene. Past `largest`, a tree shrinks and rows are cut."""
    scene = sheet.scene
    left, top, right, bottom = scene.margins
    return QSize(
        _side(scene.x, sheet.size[0], left + right + 70, largest),
        _side(scene.y, sheet.size[1], top + bottom + 48, largest),
    )


def paint_sheet(qt: QPainter, sheet: Sheet, size: QSize) -> None:
    """In light colours, with its top left at the painter's origin."""
    scene = sheet.scene
    if not scene.x.title:
        marks = [mark.unselected() for mark in scene.marks]
        scene = replace(
            scene, marks=marks, x=replace(scene.x, least_pixels=0), y=replace(scene.y, least_pixels=0)
        )
    rect = QRect(QPoint(), size)
    axes = Axes(lambda: rect)
    axes.place(scene, *axes.fit(scene, scene))
    qt.save()
    qt.setClipRect(rect)
    qt.fillRect(rect, QColor(LIGHT.paper))
    axes.paint(qt, scene, sheet.pinned, LIGHT)
    qt.restore()


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def image_of(sheet: Sheet, sharpness: float = 2.0, largest: int = _LARGEST) -> QImage:
    start_qt()
    size = size_of(sheet, largest)
    image = QImage(size * sharpness, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        painter.scale(sharpness, sharpness)  # so that it shares no snapshot with the window's thread
        paint_sheet(painter, sheet, size)
    image.setDevicePixelRatio(sharpness)
    return image


def png_of(image: QImage) -> bytes:
    return written(lambda buffer: image.save(buffer, "PNG", 80))  # type: ignore[call-overload]


def svg_of(sheets: Sequence[Sheet], heading: str = "") -> bytes:
    """The pictures one below another, under a heading."""
    from PySide6.QtSvg import QSvgGenerator

    start_qt()

    def write(buffer: QBuffer) -> None:
        sizes = [size_of(sheet) for sheet in sheets]
        width = max((each.width() for each in sizes), default=2 * _SMALLEST)
        room = QRect(_HEADING_MARGIN, _HEADING_MARGIN, width - 2 * _HEADING_MARGIN, _LARGEST)
        box = QFontMetrics(font(_HEADING_PIXELS)).boundingRect(room, Qt.TextFlag.TextWordWrap, heading)
        top = box.height() + 2 * _HEADING_MARGIN if heading else 0
        size = QSize(width, top + sum(each.height() for each in sizes))
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(_PIXELS_AN_INCH)
        generator.setSize(size)
        generator.setViewBox(QRect(0, 0, size.width(), size.height()))
        generator.setTitle(heading or sheets[0].title)
        with QPainter(generator) as painter:
            if heading:
                painter.fillRect(generator.viewBox(), QColor(LIGHT.paper))
                painter.setFont(font(_HEADING_PIXELS))
                painter.setPen(QColor(LIGHT.ink))
                painter.drawText(room, Qt.TextFlag.TextWordWrap, heading)
            painter.translate(0, top)
            for sheet, each in zip(sheets, sizes, strict=True):
                paint_sheet(painter, sheet, each)
                painter.translate(0, each.height())

    return written(write)


def _write_pdf(sheet: Sheet, buffer: QBuffer) -> None:
    start_qt()
    size = size_of(sheet)
    points = QSizeF(size) * _POINTS_AN_INCH / _PIXELS_AN_INCH
    writer = QPdfWriter(buffer)
    writer.setResolution(_PIXELS_AN_INCH)
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        paint_sheet(painter, sheet, size)


def _cell(value: object) -> str:
    """A spreadsheet would run a text that begins like a formula."""
    if isinstance(value, Real):
        return f"{float(value):.12g}" if value == value else ""
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv(sheet: Sheet) -> bytes:
    headings, rows = sheet.scene.numbers()
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (headings, *rows))
    return text.getvalue().encode("utf-8-sig")


FORMATS: dict[str, Callable[[Sheet], bytes]] = {
    ".png": lambda sheet: png_of(image_of(sheet)),
    ".svg": lambda sheet: svg_of([sheet]),
    ".pdf": lambda sheet: written(lambda buffer: _write_pdf(sheet, buffer)),
    ".csv": _csv,
}

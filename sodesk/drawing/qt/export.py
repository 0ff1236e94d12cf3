"""Pictures as PNG, SVG or PDF, and their numbers as CSV. None needs a display, or the window's thread."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from sodesk.drawing.caption import NO_CAPTION, Caption
from sodesk.drawing.fonts import start_qt
from sodesk.drawing.qt.axes import Axes
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.qt.caption import SetCaption
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import LIGHT

_LARGEST = 4000
"""Pixels along a side."""
_SMALLEST = 320
_NARROWEST_CAPTION = 640
_SHARPNESS = 2.0
"""An image's pixels for each of the picture's."""
_FONT_FAMILY = re.compile(r'(font-family="[^"<>]*)"(?=[^<>]*>)')
"""A browser knows no family by Qt's name "Sans Serif", and would set the texts with serifs."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_POINTS_AN_INCH = 72
PIXELS_AN_INCH = 96


class Sheet(NamedTuple):
    """A picture to export."""

    title: str
    scene: Scene
    size: tuple[int, int]
    """In pixels. It grows for a scene that would have to scroll."""
    pinned: Scene | None = None
    is_fixed: bool = False
    """It has been made to fit its size, and does not grow."""


def sheet_of(canvas: Canvas) -> Sheet:
    assert canvas.scene
    return Sheet(canvas.accessibleName(), canvas.scene, (canvas.width(), canvas.height()), canvas.pinned)


def _side(axis: Axis, wanted: int, margins: float) -> int:
    needed = round((axis.high - axis.low) * axis.least_pixels * 1.2 + margins)
    return min(max(wanted, _SMALLEST, needed), _LARGEST)


def size_of(sheet: Sheet) -> QSize:
    """Large enough for the whole scene. Past the largest size, a tree shrinks and rows are cut."""
    if sheet.is_fixed:
        return QSize(*sheet.size)
    scene = sheet.scene
    left, top, right, bottom = scene.margins
    return QSize(
        _side(scene.x, sheet.size[0], left + right + 70),
        _side(scene.y, sheet.size[1], top + bottom + 48),
    )


def paint_sheet(qt: QPainter, sheet: Sheet, size: QSize) -> None:
    """In light colours, with its top left at the painter's origin."""
    scene = sheet.scene.holding(sheet.pinned)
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


class _Framed:
    """Pictures one below another, within a caption."""

    def __init__(self, sheets: Sequence[Sheet], caption: Caption) -> None:
        start_qt()
        self._sheets = [(sheet, size_of(sheet)) for sheet in sheets]
        width = max((size.width() for _, size in self._sheets), default=0)
        if any(caption):
            width = max(width, _NARROWEST_CAPTION)
        self._caption = SetCaption(caption, width)
        pictures = sum(size.height() for _, size in self._sheets)
        self.size = QSize(width, self._caption.above.height + pictures + self._caption.below.height)

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), self.size), QColor(LIGHT.paper))
        self._caption.above.paint(painter, 0)
        self._caption.below.paint(painter, self.size.height() - self._caption.below.height)
        painter.translate(0, self._caption.above.height)
        for sheet, size in self._sheets:
            paint_sheet(painter, sheet, QSize(self.size.width(), size.height()))
            painter.translate(0, size.height())


def image_of(sheet: Sheet, caption: Caption = NO_CAPTION) -> QImage:
    framed = _Framed([sheet], caption)
    image = QImage(framed.size * _SHARPNESS, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)  # so that it shares no snapshot with the window's thread
        framed.paint(painter)
    image.setDevicePixelRatio(_SHARPNESS)
    return image


def _png(sheet: Sheet, caption: Caption) -> bytes:
    image = image_of(sheet, caption)
    return written(lambda buffer: image.save(buffer, "PNG", 80))  # type: ignore[call-overload]


def svg_of(sheets: Sequence[Sheet], caption: Caption = NO_CAPTION) -> bytes:
    """The pictures one below another."""
    from PySide6.QtSvg import QSvgGenerator

    framed = _Framed(sheets, caption)

    def write(buffer: QBuffer) -> None:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(PIXELS_AN_INCH)
        generator.setSize(framed.size)
        generator.setViewBox(QRect(QPoint(), framed.size))
        generator.setTitle(caption.verdict or sheets[0].title)
        with QPainter(generator) as painter:
            framed.paint(painter)

    text = _NOT_IN_XML.sub("", written(write).decode())
    return _FONT_FAMILY.sub(r'\1, DejaVu Sans, Verdana, sans-serif"', text).encode()


def _pdf(sheet: Sheet, caption: Caption) -> bytes:
    framed = _Framed([sheet], caption)
    points = QSizeF(framed.size) * _POINTS_AN_INCH / PIXELS_AN_INCH

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setResolution(PIXELS_AN_INCH)
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            framed.paint(painter)

    return written(write)


def inert(text: str) -> str:
    """A spreadsheet would run a text that begins like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: object) -> str:
    if isinstance(value, Real):
        return f"{float(value):.12g}" if value == value else ""
    return "" if value is None else inert(str(value))


def _csv(sheet: Sheet) -> bytes:
    headings, rows = sheet.scene.numbers()
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (headings, *rows))
    return text.getvalue().encode("utf-8-sig")


FORMATS: dict[str, Callable[[Sheet, Caption], bytes]] = {
    ".png": _png,
    ".svg": lambda sheet, caption: svg_of([sheet], caption),
    ".pdf": _pdf,
    ".csv": lambda sheet, _: _csv(sheet),
}

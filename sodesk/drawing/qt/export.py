"""Pictures as PNG, SVG or PDF, and their numbers as CSV. None needs a display."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPageSize, QPainter, QPalette, QPdfWriter
from PySide6.QtWidgets import QApplication

from sodesk.drawing.fonts import font, start_qt
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import LIGHT

_LARGEST = 4000
"""Pixels along a side."""
_SMALLEST = 320
_HEADING_PIXELS = 17
_HEADING_MARGIN = 12
_POINTS_AN_INCH = 72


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


@contextmanager
def _laid_out(sheet: Sheet, largest: int = _LARGEST) -> Iterator[Canvas]:
    """An unseen canvas, in light colours and large enough for the whole scene. Past `largest`, a tree shrinks and rows are cut."""
    start_qt()
    scene = sheet.scene
    left, top, right, bottom = scene.margins
    canvas = Canvas(sheet.title)
    canvas.setPalette(QPalette(QColor(LIGHT.paper)))
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.resize(
        _side(scene.x, sheet.size[0], left + right + 70, largest),
        _side(scene.y, sheet.size[1], top + bottom + 48, largest),
    )
    canvas.show()
    canvas.show_pinned(sheet.pinned)
    if not scene.x.title:
        marks = [mark.unselected() for mark in scene.marks]
        scene = replace(
            scene, marks=marks, x=replace(scene.x, least_pixels=0), y=replace(scene.y, least_pixels=0)
        )
    canvas.show_scene(scene)
    QApplication.sendPostedEvents()
    try:
        yield canvas
    finally:
        canvas.hide()
        canvas.deleteLater()


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def image_of(sheet: Sheet, sharpness: float = 2.0, largest: int = _LARGEST) -> QImage:
    with _laid_out(sheet, largest) as canvas:
        image = QImage(canvas.size() * sharpness, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(sharpness)
        image.fill(0xFFFFFF)
        with QPainter(image) as painter:
            canvas.paint_on(painter)
    return image


def png_of(image: QImage) -> bytes:
    return written(lambda buffer: image.save(buffer, "PNG", 80))  # type: ignore[call-overload]


def svg_of(sheets: Sequence[Sheet], heading: str = "") -> bytes:
    """The pictures one below another, under a heading."""
    from PySide6.QtSvg import QSvgGenerator

    start_qt()

    def write(canvases: list[Canvas], buffer: QBuffer) -> None:
        width = max((canvas.width() for canvas in canvases), default=2 * _SMALLEST)
        room = QRect(_HEADING_MARGIN, _HEADING_MARGIN, width - 2 * _HEADING_MARGIN, _LARGEST)
        box = QFontMetrics(font(_HEADING_PIXELS)).boundingRect(room, Qt.TextFlag.TextWordWrap, heading)
        top = box.height() + 2 * _HEADING_MARGIN if heading else 0
        size = QSize(width, top + sum(canvas.height() for canvas in canvases))
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(round(QApplication.primaryScreen().logicalDotsPerInchX()))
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
            for canvas in canvases:
                canvas.paint_on(painter)
                painter.translate(0, canvas.height())

    with ExitStack() as stack:
        canvases = [stack.enter_context(_laid_out(sheet)) for sheet in sheets]
        return written(lambda buffer: write(canvases, buffer))


def _write_pdf(sheet: Sheet, buffer: QBuffer) -> None:
    with _laid_out(sheet) as canvas:
        points = QSizeF(canvas.size()) * _POINTS_AN_INCH / canvas.logicalDpiX()
        writer = QPdfWriter(buffer)
        writer.setResolution(canvas.logicalDpiX())
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            canvas.paint_on(painter)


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

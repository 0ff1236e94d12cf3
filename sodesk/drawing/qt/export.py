"""A picture as PNG, SVG or PDF, and its numbers as CSV."""

import csv
import io
from collections.abc import Callable
from numbers import Real

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from sodesk.drawing.qt.canvas import Canvas

_LARGEST = 4000
"""Pixels along a side."""


def _painted(canvas: Canvas, make: Callable[[Canvas], QPaintDevice], largest: int = _LARGEST) -> QPaintDevice:
    whole = canvas.copy(largest)
    with QPainter(device := make(whole)) as painter:
        whole.paint_on(painter)
    whole.hide()
    whole.deleteLater()
    return device


def image_of(canvas: Canvas, sharpness: float = 2.0, largest: int = _LARGEST) -> QImage:
    def make(whole: Canvas) -> QImage:
        image = QImage(whole.size() * sharpness, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(sharpness)
        image.fill(0xFFFFFF)
        return image

    image = _painted(canvas, make, largest)
    assert isinstance(image, QImage)
    return image


def written(write: Callable[[QBuffer], object]) -> bytes:
    (buffer := QBuffer()).open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def png_of(image: QImage) -> bytes:
    return written(lambda buffer: image.save(buffer, "PNG", 80))  # type: ignore[call-overload]


def _svg(canvas: Canvas, buffer: QBuffer) -> None:
    from PySide6.QtSvg import QSvgGenerator

    def make(whole: Canvas) -> QPaintDevice:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(whole.logicalDpiX())
        generator.setSize(whole.size())
        generator.setViewBox(whole.rect())
        generator.setTitle(whole.accessibleName())
        return generator

    _painted(canvas, make)


def _pdf(canvas: Canvas, buffer: QBuffer) -> None:
    def make(whole: Canvas) -> QPaintDevice:
        writer = QPdfWriter(buffer)
        writer.setResolution(whole.logicalDpiX())
        writer.setPageSize(
            QPageSize(
                QSizeF(whole.size()) * 72 / whole.logicalDpiX(),
                QPageSize.Unit.Point,
                "",
                QPageSize.SizeMatchPolicy.ExactMatch,
            )
        )
        writer.setPageMargins(QMarginsF())
        return writer

    _painted(canvas, make)


def _cell(value: object) -> str:
    """A spreadsheet would run a text that begins like a formula."""
    if isinstance(value, Real):
        return f"{float(value):.12g}" if value == value else ""
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv(canvas: Canvas) -> bytes:
    assert canvas.scene
    (headings, rows), text = canvas.scene.numbers(), io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (headings, *rows))
    return text.getvalue().encode("utf-8-sig")


FORMATS: dict[str, Callable[[Canvas], bytes]] = {
    ".png": lambda canvas: png_of(image_of(canvas)),
    ".svg": lambda canvas: written(lambda buffer: _svg(canvas, buffer)),
    ".pdf": lambda canvas: written(lambda buffer: _pdf(canvas, buffer)),
    ".csv": _csv,
}

"""Fonts by their size in pixels, and the application without which Qt has none."""

import os
import sys
import threading
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF
from PySide6.QtWidgets import QApplication

_DEFAULT_PIXELS = 13


def start_qt() -> None:
    """For a script or a command that draws with no window, and perhaps with no display."""
    if QApplication.instance() is not None:
        return
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication(["sodesk", *platform])
    application.setStyle("Fusion")
    application.setFont(font())


def font(pixels: int = _DEFAULT_PIXELS, bold: bool = False) -> QFont:
    """Qt's font objects must not be shared between threads, so each thread has its own."""
    return _font(pixels, bold, threading.get_ident())


@lru_cache(maxsize=128)
def _font(pixels: int, bold: bool, thread: int) -> QFont:
    result = QFont()
    result.setPixelSize(pixels)
    result.setBold(bold)
    return result


class _Metrics(threading.local):
    """Each thread measures with its own."""

    def __init__(self) -> None:
        self.by_font: dict[tuple[int, bool], QFontMetricsF] = {}


_metrics = _Metrics()


def metrics(pixels: int, bold: bool) -> QFontMetricsF:
    if (pixels, bold) not in _metrics.by_font:
        start_qt()
        _metrics.by_font[pixels, bold] = QFontMetricsF(font(pixels, bold))
    return _metrics.by_font[pixels, bold]


@lru_cache(maxsize=4096)
def elided(line: str, pixels: int, bold: bool, room: int) -> tuple[str, float]:
    """The line, cut short with "…" if it is wider than `room`, and its width."""
    measure = metrics(pixels, bold)
    shown = measure.elidedText(line, Qt.TextElideMode.ElideRight, room)
    return shown, measure.horizontalAdvance(shown)


class TextBlock(NamedTuple):
    """A text's lines, set about an anchor at the origin. It is shared, and so is not to be changed."""

    box: QRectF
    lines: list[tuple[str, QPointF]]
    """Each with the start of its baseline, from the box's top left."""
    line_height: float
    shown: str
    """The lines as one."""


@lru_cache(maxsize=4096)
def text_block(text: str, pixels: int, bold: bool, room: int, anchor: tuple[float, float]) -> TextBlock:
    """`anchor` is the point of the box that lies at the origin, in shares of its width and height."""
    measure = metrics(pixels, bold)
    across, down = anchor
    fitted = [elided(line, pixels, bold, room) for line in text.split("\n")]
    widest = max(width for _, width in fitted)
    height = measure.height() * len(fitted)
    lines = [
        (line, QPointF((widest - width) * across, measure.ascent() + row * measure.height()))
        for row, (line, width) in enumerate(fitted)
    ]
    box = QRectF(-across * widest, -down * height, widest, height)
    return TextBlock(box, lines, measure.height(), " ".join(line for line, _ in fitted))

"""Lay a publication out on pages, and paint those into a PDF or as a preview."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, assert_never

from PySide6.QtCore import QBuffer, QEventLoop, QMarginsF, QSize
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from sodesk.core import progress
from sodesk.drawing.fonts import start_qt
from sodesk.drawing.prose import Prose
from sodesk.drawing.qt.export import PIXELS_AN_INCH, Sheet, paint_sheet, written
from sodesk.drawing.qt.lines import Lines, Type
from sodesk.publish.blocks import (
    Block,
    Figure,
    Heading,
    Paragraph,
    Publication,
    Recommendation,
    Room,
    TitledTable,
    Together,
)
from sodesk.publish.figures import sheets_of
from sodesk.publish.pdf import texts
from sodesk.publish.pdf.strips import HEIGHT, MARGIN, PAGE_HEIGHT, PAGE_WIDTH, WIDTH, Placed, Strip, paginated
from sodesk.publish.pdf.tables import table_strips

_TITLE = Type(26, bold=True)
_FIGURE_GAP = 12
_NUMBER_WIDTH = 110
"""Of "Page 12 of 345", in the footer."""


def _paint_scaled(sheet: Sheet, scale: float, painter: QPainter) -> None:
    painter.scale(scale, scale)
    paint_sheet(painter, sheet, QSize(*sheet.size))


def _figure_strips(figure: Figure) -> Iterator[Strip]:
    """The key follows the first sheet."""
    key = figure.key
    for sheet in sheets_of(figure):
        width, height = sheet.size
        scale = min(WIDTH / width, HEIGHT / height)
        yield from texts.text_strips(sheet.title, texts.LABEL, _FIGURE_GAP, keeps=True)
        yield Strip(height * scale, partial(_paint_scaled, sheet, scale), keeps=bool(key))
        yield from texts.text_strips(key, texts.ASIDE, 2)
        key = ""


def _block_strips(block: Block, before_figure: bool) -> Iterator[Strip]:
    match block:
        case Heading():
            yield from texts.heading_strips(block)
        case Paragraph():
            yield from texts.paragraph_strips(block, keeps=before_figure)
        case Prose():
            yield from texts.prose_strips(block)
        case Recommendation():
            yield texts.recommendation_strip(block)
        case TitledTable():
            yield from table_strips(block)
        case Figure():
            yield from _figure_strips(block)
        case Room():
            yield from texts.room_strips(block)
        case Together(blocks):
            *kept, last = (strip for each in blocks for strip in _block_strips(each, before_figure=False))
            yield from (strip._replace(keeps=True) for strip in kept)
            yield last
        case _:
            assert_never(block)


def _strips(publication: Publication) -> Iterator[Strip]:
    yield from texts.text_strips(publication.title, _TITLE, keeps=True)
    yield from texts.text_strips(publication.subtitle, texts.BODY._replace(colour="soft"), 0, keeps=True)
    blocks = publication.blocks
    for i, block in enumerate(blocks):
        following = (blocks[j] for j in range(i, len(blocks)) if not isinstance(blocks[j], Paragraph))
        yield from _block_strips(block, before_figure=isinstance(next(following, None), Figure))


class _Pages:
    """They are painted on the thread that laid them out."""

    def __init__(self, publication: Publication) -> None:
        start_qt()
        QEventLoop()  # which gives a worker's thread the timers that a document's layout asks for
        self._footer = " · ".join(filter(None, (publication.title, publication.subtitle)))
        self._pages: list[list[Placed]] = paginated(_strips(publication))
        self.count = len(self._pages)

    def paint(self, painter: QPainter, index: int) -> None:
        for top, strip in self._pages[index]:
            progress.checkpoint()
            painter.save()
            painter.translate(MARGIN, MARGIN + top)
            strip.paint(painter)
            painter.restore()
        top = PAGE_HEIGHT - MARGIN
        Lines(self._footer, texts.ASIDE, WIDTH - _NUMBER_WIDTH).paint(painter, MARGIN, top, slice(2))
        number = f"Page {index + 1} of {self.count}"
        Lines(number, texts.ASIDE, WIDTH, to_right=True).paint(painter, MARGIN, top)


def pdf_of_all(title: str, publications: Iterable[Publication]) -> bytes:
    """Each is numbered by itself, and starts on an odd page, so that no two share a sheet of paper."""
    start_qt()

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setTitle(title)
        writer.setCreator("sodesk")
        writer.setResolution(PIXELS_AN_INCH)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        painted = 0
        with QPainter(writer) as painter:
            for pages in map(_Pages, publications):
                if painted % 2:
                    writer.newPage()
                    painted += 1
                for index in progress.in_turn(range(pages.count)):
                    if painted:
                        writer.newPage()
                    pages.paint(painter, index)
                    painted += 1

    return written(write)


def pdf_of(publication: Publication) -> bytes:
    return pdf_of_all(publication.title, [publication])


class Preview(NamedTuple):
    images: list[QImage]
    total: int
    """Of all the pages, of which those are the first."""


def preview_of(publication: Publication, width: int, most: int) -> Preview:
    """At most so many pages, each so many pixels wide."""
    pages = _Pages(publication)
    scale = width / PAGE_WIDTH
    images = []
    for index in range(min(pages.count, most)):
        image = QImage(width, round(PAGE_HEIGHT * scale), QImage.Format.Format_RGB32)
        image.fill(0xFFFFFF)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            pages.paint(painter, index)
        images.append(image)
    return Preview(images, pages.count)

"""Headings, paragraphs and prose as strips."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRectF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPainter,
    QPalette,
    QTextDocument,
)

from sodesk.drawing.prose import Prose
from sodesk.drawing.qt.lines import Lines, Type
from sodesk.drawing.qt.prose import prose_document, set_prose, space_out
from sodesk.drawing.theme import LIGHT
from sodesk.publish.blocks import Heading, Paragraph, Recommendation, Room
from sodesk.publish.pdf.strips import WIDTH, Strip

BODY = Type(13)
ASIDE = Type(11, "soft")
LABEL = Type(12, bold=True)
_ROLES = {"body": BODY, "answer": Type(14, bold=True), "aside": ASIDE}
_HEADINGS = {1: Type(19, "accent", bold=True), 2: Type(15, "accent", bold=True), 3: Type(13, bold=True)}
_HEADING_GAPS = {1: 24, 2: 18, 3: 12}
_GAP = 6
_PADDING = 14
"""Inside a recommendation's box."""
_PROSE_LEADING = 3
"""Added to each line, to match a paragraph's."""
_WRITING_HEIGHT = 30
"""Of a ruled line: 8 mm."""
_LEAST_CUT = 50
"""Prose is cut into strips at least this high, so that no line of it stands alone on a page."""


def text_strips(text: str, style: Type, gap: float = _GAP, *, keeps: bool = False) -> Iterator[Strip]:
    """One for each line. Neither the first nor the last is left alone on a page."""
    lines = Lines(text, style, WIDTH)
    last = lines.count - 1
    for i in range(lines.count):
        paint = partial(lines.paint, left=0, top=0, lines=slice(i, i + 1))
        yield Strip(style.line_height, paint, 0 if i else gap, keeps or (i < last and i in (0, last - 1)))


def heading_strips(heading: Heading) -> Iterator[Strip]:
    return text_strips(heading.text, _HEADINGS[heading.level], _HEADING_GAPS[heading.level], keeps=True)


def paragraph_strips(paragraph: Paragraph, keeps: bool) -> Iterator[Strip]:
    return text_strips(paragraph.text, _ROLES[paragraph.role], keeps=keeps or paragraph.role == "answer")


def recommendation_strip(recommendation: Recommendation) -> Strip:
    headline, _, detail = recommendation.verdict.partition("\n")
    texts = ((recommendation.subject, ASIDE), (headline, Type(17, bold=True)), (detail, BODY))
    parts = [Lines(text, style, WIDTH - 2 * _PADDING) for text, style in texts]
    height = sum(each.height for each in parts) + 2 * _PADDING

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, WIDTH, height), QColor(LIGHT.tint))
        top: float = _PADDING
        for each in parts:
            each.paint(painter, _PADDING, top)
            top += each.height

    return Strip(height, paint, _GAP)


def _paint_rule(painter: QPainter) -> None:
    painter.fillRect(QRectF(0, _WRITING_HEIGHT - 1, WIDTH, 0.5), QColor(LIGHT.soft))


def room_strips(room: Room) -> Iterator[Strip]:
    yield from text_strips(room.label, ASIDE, 2 * _GAP, keeps=True)
    for line in range(1, room.lines + 1):
        yield Strip(_WRITING_HEIGHT, _paint_rule, keeps=line < room.lines)


def _cuts(document: QTextDocument) -> list[float]:
    """Heights at which no line is crossed, from the document's top to its foot."""
    spans = []
    block = document.begin()
    while block.isValid():
        top = document.documentLayout().blockBoundingRect(block).top()
        lines = map(block.layout().lineAt, range(block.layout().lineCount()))
        spans += [(top + line.y(), top + line.y() + line.height()) for line in lines]
        block = block.next()
    foot = document.size().height()
    cuts = [0.0]
    reached = 0.0
    for top, bottom in sorted(spans):
        if top > reached - 1 and cuts[-1] + _LEAST_CUT < top < foot - _LEAST_CUT:
            cuts.append(top)
        reached = max(reached, bottom)
    return [*cuts, foot]


def _paint_between(document: QTextDocument, top: float, bottom: float, painter: QPainter) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.ink))
    context.clip = QRectF(0, top + 2, WIDTH, bottom - top - 4)  # or the lines next to it would be written too
    painter.translate(0, -top)
    painter.setClipRect(QRectF(0, top, WIDTH, bottom - top))
    document.documentLayout().draw(painter, context)


def prose_strips(prose: Prose) -> Iterator[Strip]:
    if not prose.source.strip():
        return
    document = prose_document()
    document.setDefaultFont(BODY.font())
    document.setDocumentMargin(0)
    set_prose(document, prose)
    space_out(document, _GAP, _PROSE_LEADING)
    document.setTextWidth(WIDTH)
    for top, bottom in pairwise(_cuts(document)):
        yield Strip(bottom - top, partial(_paint_between, document, top, bottom), 0 if top else _GAP)

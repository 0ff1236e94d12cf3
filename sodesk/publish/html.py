"""A publication as one web page, which has no script and loads nothing."""

from collections.abc import Iterator
from html import escape
from typing import assert_never

from sodesk.core import progress
from sodesk.drawing.fonts import start_qt
from sodesk.drawing.prose import Prose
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
from sodesk.publish.markup import paragraph_html, prose_html, table_html, text_html
from sodesk.publish.web.pictures import Pictures
from sodesk.publish.web.shell import html_document


def _figures(figure: Figure, pictures: Pictures) -> Iterator[str]:
    """The key follows the first sheet."""
    key = paragraph_html(figure.key, "aside")
    for sheet in sheets_of(figure):
        progress.checkpoint()
        drawing = f'<div class="wide" tabindex="0">{pictures.svg(sheet, "picture")}</div>'
        yield f"<figure><figcaption>{escape(sheet.title)}</figcaption>{drawing}{key}</figure>"
        key = ""


def _block(block: Block, pictures: Pictures) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{escape(text)}</h{level + 1}>"
        case Paragraph(text, role):
            return paragraph_html(text, role)
        case Prose():
            return prose_html(block)
        case Recommendation(subject, verdict):
            headline, _, detail = verdict.partition("\n")
            lines = (
                f"<small>{escape(subject)}</small><strong>{text_html(headline)}</strong>{text_html(detail)}"
            )
            return f'<p class="recommendation">{lines}</p>'
        case TitledTable(title, table):
            return table_html(title, table)
        case Figure():
            return "".join(_figures(block, pictures))
        case Room(label, lines):
            return f'<p class="aside" style="padding-bottom:{2 * lines}em">{escape(label)}</p>'
        case Together(blocks):
            return "".join(_block(each, pictures) for each in blocks)
        case _:
            assert_never(block)


def html_of(publication: Publication) -> bytes:
    start_qt()
    pictures = Pictures(has_spares=False)
    blocks = "\n".join(_block(block, pictures) for block in progress.in_turn(publication.blocks))
    body = f'<p class="subtitle">{escape(publication.subtitle)}</p><main>{blocks}</main>'
    return html_document(publication.title, "report", body, "report.css")

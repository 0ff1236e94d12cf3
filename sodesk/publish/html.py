"""A publication as one web page, which has no script and loads nothing."""

from collections.abc import Iterator
from html import escape
from typing import assert_never

from sodesk.core import progress
from sodesk.drawing.fonts import start_qt
from sodesk.drawing.prose import Prose
from sodesk.drawing.theme import LIGHT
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
from sodesk.publish.markup import prose_html
from sodesk.publish.web.pictures import Pictures
from sodesk.publish.web.shell import html_document
from sodesk.units import amounts_unbroken


def _text(text: str) -> str:
    return escape(amounts_unbroken(text))


def _table(titled: TitledTable) -> str:
    table = titled.table
    classes = [' class="number"' if is_numeric else "" for is_numeric in table.numeric]
    headings = "".join(
        f"<th{kind}>{_text(text)}</th>" for kind, text in zip(classes, table.headings, strict=True)
    )
    rows = []
    for i, row in enumerate(table.rows):
        attributes = [f' style="color:{LIGHT.colour(i)}"', *classes[1:]] if table.coloured else classes
        rows.append(
            "".join(f"<td{each}>{_text(text)}</td>" for each, text in zip(attributes, row, strict=True))
        )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<div class="wide" tabindex="0"><table><caption>{escape(titled.title)}</caption>'
        f"<thead><tr>{headings}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _figures(figure: Figure, pictures: Pictures) -> Iterator[str]:
    """The key follows the first sheet."""
    key = f'<p class="aside">{escape(figure.key)}</p>' if figure.key else ""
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
            return f'<p class="{role}">{_text(text)}</p>'
        case Prose():
            return prose_html(block)
        case Recommendation(subject, verdict):
            headline, _, detail = verdict.partition("\n")
            lines = f"<small>{escape(subject)}</small><strong>{_text(headline)}</strong>{_text(detail)}"
            return f'<p class="recommendation">{lines}</p>'
        case TitledTable():
            return _table(block)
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

"""Texts, tables and a user's Markdown as HTML. Of Markdown only the structure is kept: no link, no image and no style of Qt's."""

import re
from html import escape

from PySide6.QtGui import QTextDocument

from sodesk.drawing.fonts import start_qt
from sodesk.drawing.formulas import EM, Formula
from sodesk.drawing.prose import INSET, Prose
from sodesk.drawing.qt.prose import FORMULA_SCALE, set_text
from sodesk.drawing.theme import LIGHT
from sodesk.pages.page import Table
from sodesk.units import amounts_unbroken

_DROPPED = re.compile(r"</?a\b[^>]*>|<img[^>]*>| ?font-size:[\w-]+;(?=[^<>]*>)")
_BLOCK_STYLE = re.compile(r'(<(?:p|li|ul|ol|h\d)\b[^>]*?) style="[^"]*"')


def text_html(text: str) -> str:
    return escape(amounts_unbroken(text))


def paragraph_html(text: str, kind: str) -> str:
    return f'<p class="{kind}">{text_html(text)}</p>' if text else ""


def table_html(title: str, table: Table) -> str:
    classes = [' class="number"' if is_numeric else "" for is_numeric in table.numeric]
    headings = "".join(
        f"<th{kind}>{text_html(text)}</th>" for kind, text in zip(classes, table.headings, strict=True)
    )
    rows = []
    for i, row in enumerate(table.rows):
        attributes = [f' style="color:{LIGHT.colour(i)}"', *classes[1:]] if table.coloured else classes
        rows.append(
            "".join(f"<td{each}>{text_html(text)}</td>" for each, text in zip(attributes, row, strict=True))
        )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<div class="table" tabindex="0"><table><caption>{escape(title)}</caption>'
        f"<thead><tr>{headings}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def document_html(document: QTextDocument) -> str:
    body = re.split(r"</?body[^>]*>", document.toHtml())[1]
    return _BLOCK_STYLE.sub(r"\1", _DROPPED.sub("", body))


def plain_text(prose: Prose) -> str:
    """On one line, with no marks of Markdown, and each formula as its TeX."""
    start_qt()
    document = QTextDocument()
    for place, formula in set_text(document, prose):
        place.insertText(formula.tex)
    return " ".join(document.toPlainText().split())


def _formula_html(formula: Formula) -> str:
    em = EM / FORMULA_SCALE
    style = f"width:{formula.width / em:.2f}em;vertical-align:{-formula.descent / em:.2f}em"
    kind = "formula display" if formula.is_display else "formula"
    return formula.svg(f'class="{kind}" role="img" aria-label="{escape(formula.tex)}" style="{style}"')


def prose_html(prose: Prose) -> str:
    """With its formulas as inline SVG. What is not Markdown gives a phrase, and no paragraph."""
    if not prose.is_markdown:
        insets = [escape(each) if isinstance(each, str) else _formula_html(each) for each in prose.insets]
        text = escape(prose.source)
    elif prose:
        document = QTextDocument()
        insets = [_formula_html(formula) for _, formula in set_text(document, prose)]
        text = document_html(document)
    else:
        return ""
    following = iter(insets)
    return re.sub(INSET, lambda _: next(following, ""), text)

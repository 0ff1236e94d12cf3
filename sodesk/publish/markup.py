"""A user's Markdown as HTML. Only its structure is kept: no link, no image and no style of Qt's."""

import re
from html import escape

from PySide6.QtGui import QTextDocument

from sodesk.drawing.fonts import start_qt
from sodesk.drawing.formulas import EM, Formula
from sodesk.drawing.prose import INSET, Prose
from sodesk.drawing.qt.prose import FORMULA_SCALE, set_text

_DROPPED = re.compile(r"</?a\b[^>]*>|<img[^>]*>| ?font-size:[\w-]+;(?=[^<>]*>)")
_BLOCK_STYLE = re.compile(r'(<(?:p|li|ul|ol|h\d)\b[^>]*?) style="[^"]*"')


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

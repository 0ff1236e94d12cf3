"""Prose as a text document, for a widget or a PDF. Its formulas are painted as outlines, at any scale."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QPainter,
    QPyTextObject,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer

from sodesk.drawing.formulas import EM, Formula, typeset
from sodesk.drawing.prose import INSET, Prose
from sodesk.drawing.qt.deletion import CONNECTIONS
from sodesk.drawing.qt.markdown import set_markdown

FORMULA_SCALE = 1.15
"""The formulas' typeface is smaller than the text's at the same size."""
_FORMULA = QTextFormat.ObjectTypes.UserObject.value + 1
_TEX = QTextFormat.Property.UserProperty.value + 1
_IS_DISPLAY = _TEX + 1
_OBJECT = "\ufffc"
"""What stands for an object in a document's text."""


def _placed(document: QTextDocument, style: QTextFormat) -> tuple[Formula, float, float]:
    """The formula, the pixels for each of its units, and how far above the baseline Qt puts an object's middle."""
    formula = typeset(style.stringProperty(_TEX), style.boolProperty(_IS_DISPLAY))
    assert formula
    font = style.toCharFormat().font().resolve(document.defaultFont())
    scale = FORMULA_SCALE * font.pixelSize() / EM
    if document.textWidth() > 0:
        scale = min(scale, (document.textWidth() - 2 * document.documentMargin()) / formula.width)
    return formula, scale, QFontMetricsF(font).xHeight() / 4


class _FormulaObject(QPyTextObject):
    """Qt cannot hang an object below the baseline, so a formula gets a box that is centred on the line."""

    def intrinsicSize(self, document: QTextDocument, position: int, style: QTextFormat) -> QSizeF:
        formula, scale, middle = _placed(document, style)
        half = max(formula.ascent * scale - middle, formula.descent * scale + middle)
        return QSizeF(formula.width * scale, 2 * half)

    def drawObject(
        self,
        painter: QPainter,
        box: QRectF | QRect,
        document: QTextDocument,
        position: int,
        style: QTextFormat,
    ) -> None:
        formula, scale, middle = _placed(document, style)
        top = box.center().y() + middle - formula.ascent * scale
        target = QRectF(box.left(), top, box.width(), (formula.ascent + formula.descent) * scale)
        drawing = formula.svg(f'color="{painter.pen().color().name()}"')
        QSvgRenderer(drawing.encode()).render(painter, target)


def prose_document() -> QTextDocument:
    """An empty one that can show formulas. Its default font must have a size in pixels."""
    document = QTextDocument()
    # Made before the layout, it is destroyed before it. Otherwise Qt would call into Python while it holds a lock
    # that all threads share, and an export on a worker could deadlock with the window.
    handler = _FormulaObject(document)
    with CONNECTIONS:
        document.documentLayout().registerHandler(_FORMULA, handler)
    return document


def set_text(document: QTextDocument, prose: Prose) -> Iterator[tuple[QTextCursor, Formula]]:
    """Fill a document with all but the formulas. Yields each of those, with a cursor that selects its place."""
    if prose.is_markdown:
        set_markdown(document, prose.source)
    else:
        document.clear()
        QTextCursor(document).insertText(prose.source, QTextCharFormat())
    place = QTextCursor(document)
    for inset in prose.insets:
        place = document.find(INSET, place.selectionEnd())
        if place.isNull():  # Markdown has dropped a table's extra cell
            return
        if isinstance(inset, str):
            place.insertText(inset)
        else:
            yield place, inset


def set_prose(document: QTextDocument, prose: Prose) -> None:
    """`document` is a `prose_document`."""
    for place, formula in set_text(document, prose):
        style = place.charFormat()
        style.setObjectType(_FORMULA)
        style.setProperty(_TEX, formula.tex)
        style.setProperty(_IS_DISPLAY, formula.is_display)
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        place.insertText(_OBJECT, style)
        if formula.is_display and place.block().text() == _OBJECT:
            centred = QTextBlockFormat()
            centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            place.mergeBlockFormat(centred)


def space_out(document: QTextDocument, gap: float, leading: float) -> None:
    """Leave `gap` pixels below each paragraph, and `leading` more between its lines."""
    spacing = QTextBlockFormat()
    spacing.setBottomMargin(gap)
    spacing.setLineHeight(leading, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    everything = QTextCursor(document)
    everything.select(QTextCursor.SelectionType.Document)
    everything.mergeBlockFormat(spacing)

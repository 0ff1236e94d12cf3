"""A report's HTML, laid out on A4 pages."""

from PySide6.QtCore import QBuffer, QEventLoop, QMarginsF, QSizeF
from PySide6.QtGui import (
    QPageLayout,
    QPageSize,
    QPdfWriter,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)

from sodesk.drawing.qt.export import written

_CLOSING_HEADINGS = ("Inputs", "Methods")
_PICTURE = "\ufffc"
"""What stands for an image in a document's text."""


def _page_of(document: QTextDocument, block: QTextBlock) -> int:
    document.pageCount()  # which finishes the layout
    top = document.documentLayout().blockBoundingRect(block).top()
    if block.layout().lineCount():
        top += block.layout().lineAt(0).y()
    return int(top // document.pageSize().height())


def _start_page_at(block: QTextBlock) -> None:
    breaking = QTextBlockFormat()
    breaking.setPageBreakPolicy(breaking.PageBreakFlag.PageBreak_AlwaysBefore)
    QTextCursor(block).mergeBlockFormat(breaking)


def _keep_with_pictures(document: QTextDocument) -> None:
    """Start a new page where headings and a verdict would otherwise be parted from their picture."""
    block = document.begin()
    lead = None
    """The first of the headings and the verdict that lead up to the next picture."""
    while block.isValid():
        is_picture = block.text() == _PICTURE
        is_verdict = block.next().text() == _PICTURE and not is_picture
        if lead is None and (block.blockFormat().headingLevel() > 1 or is_verdict):
            lead = block
        if lead is not None and (is_picture or block.previous().text() in _CLOSING_HEADINGS):
            if _page_of(document, lead) == _page_of(document, block) - 1:
                _start_page_at(lead)
            lead = None
        elif block.textList() and not block.next().textList():  # the end of an item that has no picture
            lead = None
        block = block.next()


def pdf_of(html: str) -> bytes:
    def write(buffer: QBuffer) -> None:
        a4 = QPageSize(QPageSize.PageSizeId.A4)
        writer = QPdfWriter(buffer)
        writer.setResolution(96)
        writer.setPageLayout(QPageLayout(a4, QPageLayout.Orientation.Portrait, QMarginsF(40, 36, 40, 36)))
        QEventLoop()  # which gives a worker's thread the timers that a document's layout asks for
        document = QTextDocument()
        document.setHtml(html)
        document.setPageSize(QSizeF(writer.width(), writer.height()))
        _keep_with_pictures(document)
        writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
        document.print_(writer)

    return written(write)

"""The manual, offline, and the terms that explain themselves under the pointer."""

import re
import tomllib
from functools import cache
from html import escape
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QComboBox, QHeaderView, QLabel, QTextBrowser, QWidget

import sodesk
from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row
from sodesk.gui.widgets.notes import space_out

_PICTURE_WIDTH = 760
JOBS = {
    "classes": "Run a &Class",
    "information": "&Decide, and Price a Study",
    "catastrophes": "&Explore a Catastrophe",
    "diagnosis": "Diagnose a &Fault",
    "export": "Share &Results",
}
"""The page for each user's job, and its entry in the Help menu."""
CONTENTS = (
    "tour",
    *JOBS,
    *("window", "beliefs", "evidence", "data", "groups", "amounts", "trees", "criteria"),
    *("searches", "runs", "plans", "lessons"),
    *("format", "results", "python", "pages", "methods", "speed", "architecture"),
)
"""In the README's order."""


@cache
def _glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((resources.files("sodesk_resources") / "glossary.toml").read_text(encoding="utf-8"))


def explanation(widget: QWidget | None, point: QPoint) -> str:
    """Of the terms in whatever text is at a point of the screen, as a tooltip."""
    holder = widget.parentWidget() if widget else None
    text = ""
    if isinstance(widget, QLabel | QAbstractButton):
        text = widget.text()
    elif isinstance(widget, QComboBox):
        text = widget.currentText()
    elif (
        isinstance(widget, Canvas)
        and widget.scene
        and not widget.plot_area.contains(widget.mapFromGlobal(point))
    ):
        text = f"{widget.scene.x.title} {widget.scene.y.title}"
    elif isinstance(holder, QHeaderView):
        text = str(
            holder.model().headerData(
                holder.logicalIndexAt(holder.mapFromGlobal(point)), holder.orientation()
            )
        )
    text = re.sub("“.*?”", "", text)  # a user's own names are no terms
    found = [
        (match[0], meaning)
        for term, meaning in _glossary()["terms"].items()
        if (match := re.search(rf"(?<!\w)({term})(?!\w)", text, re.IGNORECASE))
    ]
    return "".join(f"<p><b>{escape(term)}</b>: {escape(meaning)}</p>" for term, meaning in found[:4])


def _folder() -> Path:
    """A clone has the manual beside the package, and a wheel brings a copy."""
    top = Path(sodesk.__file__).parents[1]
    return top / "docs" if (top / "pyproject.toml").exists() else top / "sodesk_manual" / "docs"


def _anchor_headings(document: QTextDocument) -> None:
    """Qt's Markdown gives a heading no anchor. Name each as GitHub does, so that the manual's links find it."""
    block = document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            anchor = QTextCharFormat()
            anchor.setAnchor(True)
            anchor.setAnchorNames([block.text().lower().replace(" ", "-")])
            cursor = QTextCursor(block)
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(anchor)
        block = block.next()


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(str(_folder() / QUrl(name).path()))
        ratio = self.devicePixelRatioF()
        image = image.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual – sodesk")
        self.resize(_PICTURE_WIDTH + 90, 700)
        self.text = _Pages(openExternalLinks=True)
        self.text.setAccessibleName("Manual")
        self.text.setFont(font(14))
        self.text.document().setDocumentMargin(16)
        self._titles = {
            page: (_folder() / f"{page}.md").read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
            for page in CONTENTS
        }
        self.pages = Choice("Page", lambda i: self.open(list(self._titles)[i]))
        self.pages.setMaxVisibleItems(len(CONTENTS))
        self.text.sourceChanged.connect(
            lambda url: self.pages.show_text(
                list(self._titles.values()), self._titles.get(Path(url.path()).stem, "")
            )
        )
        self.text.sourceChanged.connect(self._lay_out)
        layout = column(row(button("Back", self.text.backward), (self.pages, 1)), self.text)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        for key in ("Esc", "Ctrl+W"):
            QShortcut(QKeySequence(key), self, self.close)

    def _lay_out(self, url: QUrl) -> None:
        space_out(self.text.document())
        _anchor_headings(self.text.document())
        self.text.scrollToAnchor(url.fragment())

    def open(self, page: str) -> None:
        self.text.setSource(QUrl.fromLocalFile(str(_folder() / f"{page}.md")))
        self.text.setFocus()
        self.show()
        self.raise_()
        self.activateWindow()

"""A whole scenario as one document: verdicts, pictures, inputs and methods."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import escape
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF, Qt
from PySide6.QtGui import (
    QPageLayout,
    QPageSize,
    QPdfWriter,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)

from sodesk.core.numbers import TooBigError
from sodesk.drawing.qt.export import image_of, png_of, sheet_of, written
from sodesk.evaluation import ANALYSES
from sodesk.files.toml.layout import table_text
from sodesk.gui.shell.registry import SECTIONS
from sodesk.gui.widgets.notes import parse_markdown, set_markdown
from sodesk.gui.workspace.stage import ItemView
from sodesk.results.figures import NoFigure
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState

_MOST_PICTURED = 8
"""Items of one section. The rest get their verdicts alone."""
_WIDTH = 640
_CLOSING = ("Inputs", "Methods")
_PICTURE = "\ufffc"
"""What stands for an image in a document's text."""
_HEAD = """<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><title>{}</title><style>
body {{ font-family: sans-serif; color: #1c1c22; background: white; max-width: 46em; margin: auto; }}
h2 {{ color: #5b3a9e; }} .verdict {{ font-size: large; }} img {{ max-width: 100%; height: auto; }}
pre {{ white-space: pre-wrap; font-size: small; background: #f3f3f6; }}
</style></head><body>"""


def _markdown(text: str, parse: Callable[[QTextDocument, str], None] = set_markdown) -> str:
    """Only its structure is kept: no link, and no style of Qt's."""
    parse(document := QTextDocument(), text)
    body = re.split(r"</?body[^>]*>", document.toHtml())[1]
    return (
        re.sub(r'</?a\b[^>]*>|<img[^>]*>|(?<=<p) style="[^"]*"|(?<=<li) style="[^"]*"', "", body)
        if text.strip()
        else ""
    )


def _pictures(stage: ItemView) -> Iterator[str]:
    for canvas in stage.canvases():
        image = image_of(sheet_of(canvas), 1.5, 1100)
        size = image.deviceIndependentSize()
        size = size.scaled(size.boundedTo(QSizeF(_WIDTH, 860)), Qt.AspectRatioMode.KeepAspectRatio)
        data, name = base64.b64encode(png_of(image)).decode(), escape(canvas.accessibleName())
        yield f'<p><img alt="{name}" width="{size.width():.0f}" height="{size.height():.0f}" src="data:image/png;base64,{data}"></p>'


def _item(
    stage: ItemView, scenario: Scenario, view: ViewState, section: str, name: str, is_pictured: bool
) -> Iterator[str]:
    """Its first page, what its study is worth if that has a price, and the page that it was left on."""
    address, model = f"{section}.{name}", scenario.section(section)[name]
    settings = {
        key: value for key, value in view.items.get(address, {}).items() if key != "at"
    }  # no selection
    priced = ["Trials to buy"] * (section == "trees" and bool(model.fixed_cost or model.trial_cost))
    yield f"<h3>{escape(name)}</h3>{_markdown(model.note)}"
    first = next(iter(getattr(SECTIONS[section].workspace, "PAGES", ())), "")
    for page in dict.fromkeys([first, *priced, str(settings.get("page", first))]) if is_pictured else ():
        stage.set_unseen(scenario, ViewState(selected=address, items={address: {**settings, "page": page}}))
        yield f'<p class="verdict">{escape(stage.workspace.fault.text() or stage.workspace.verdict.text())}</p>'
        yield from _pictures(stage)
    with suppress(KeyError, Fault, NoFigure, TooBigError):
        analysis = ANALYSES[section](scenario, name)
        is_brief = len(getattr(analysis, "subjects", ())) <= _MOST_PICTURED
        lines = [analysis.verdict()] if not is_pictured else analysis.details(()) if is_brief else []
        yield f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def html_report(scenario: Scenario, view: ViewState, only: str = "", name: str = "") -> str:
    """`only` is the address of the one item to report. The file's name stands in for a title."""
    title, stage = scenario.title or Path(name).stem or "Untitled scenario", ItemView()
    parts = [_HEAD.format(escape(title)), f"<h1>{escape(title)}</h1>", _markdown(scenario.notes)]
    try:
        for section, entry in SECTIONS.items():
            names = [
                name
                for name in scenario.section(section)
                if only in ("", f"{section}.{name}") and section != "lessons"
            ]
            parts += [f"<h2>{entry.heading}: {escape(entry.question)}</h2>"] * bool(names)
            for i, name in enumerate(names):
                parts += _item(
                    stage,
                    scenario,
                    view,
                    section,
                    name,
                    i < _MOST_PICTURED or view.selected == f"{section}.{name}",
                )
    finally:
        stage.hide()
        stage.deleteLater()
    inputs = {
        key: value for key, value in scenario.plain().items() if key not in ("title", "notes", "lessons")
    }
    methods = (resources.files("sodesk_resources") / "methods.md").read_text(encoding="utf-8")
    return "\n".join(
        [
            *parts,
            f"<h2>Inputs</h2><pre>{escape(table_text((), inputs))}</pre><h2>Methods</h2>",
            _markdown(methods, parse_markdown),
            "</body></html>",
        ]
    )


def _keep_with_pictures(document: QTextDocument) -> None:
    """Start a new page where headings and a verdict would otherwise be parted from their picture."""

    def page_of(block: QTextBlock) -> int:
        document.pageCount()  # which finishes the layout
        top, layout = document.documentLayout().blockBoundingRect(block).top(), block.layout()
        return int(
            (top + (layout.lineAt(0).y() if layout.lineCount() else 0)) // document.pageSize().height()
        )

    block, lead = document.begin(), None
    while block.isValid():
        is_verdict = block.next().text() == _PICTURE != block.text()
        if lead is None and (block.blockFormat().headingLevel() > 1 or is_verdict):
            lead = block
        if lead is not None and (block.text() == _PICTURE or block.previous().text() in _CLOSING):
            if page_of(lead) == page_of(block) - 1:
                (breaking := QTextBlockFormat()).setPageBreakPolicy(
                    breaking.PageBreakFlag.PageBreak_AlwaysBefore
                )
                QTextCursor(lead).mergeBlockFormat(breaking)
            lead = None
        elif block.textList() and not block.next().textList():  # the end of an item that has no picture
            lead = None
        block = block.next()


def _print(page: str, buffer: QBuffer) -> None:
    writer, document = QPdfWriter(buffer), QTextDocument()
    writer.setResolution(96)
    writer.setPageLayout(
        QPageLayout(
            QPageSize(QPageSize.PageSizeId.A4), QPageLayout.Orientation.Portrait, QMarginsF(40, 36, 40, 36)
        )
    )
    document.setHtml(page)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    _keep_with_pictures(document)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    document.print_(writer)


def report(suffix: str, scenario: Scenario, view: ViewState, only: str = "", name: str = "") -> bytes:
    page = html_report(scenario, view, only, name)
    return written(lambda buffer: _print(page, buffer)) if suffix == ".pdf" else page.encode()

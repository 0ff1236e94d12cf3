"""A whole scenario as one document: verdicts, pictures, inputs and methods."""

import base64
from collections.abc import Callable, Iterator
from html import escape
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QTextDocument

from sodesk.core import progress
from sodesk.drawing.fonts import start_qt
from sodesk.drawing.qt.export import Sheet, image_of, png_of
from sodesk.drawing.qt.markdown import parse_markdown, set_markdown
from sodesk.files.toml.layout import table_text
from sodesk.pages.catalogue import SECTIONS
from sodesk.pages.page import Blocked, Page
from sodesk.publish.contents import Contents, ReportedItem
from sodesk.publish.markup import document_html
from sodesk.publish.pdf import pdf_of
from sodesk.units import amounts_unbroken

_LARGEST_PICTURE = QSizeF(640, 860)
_HEAD = """<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><title>{}</title><style>
body {{ font-family: sans-serif; color: #1c1c22; background: white; max-width: 46em; margin: auto; }}
h2 {{ color: #5b3a9e; }} .verdict {{ font-size: large; }} img {{ max-width: 100%; height: auto; }}
pre {{ white-space: pre-wrap; font-size: small; background: #f3f3f6; }}
</style></head><body>"""


def _markdown(text: str, parse: Callable[[QTextDocument, str], None] = set_markdown) -> str:
    if not text.strip():
        return ""
    document = QTextDocument()
    parse(document, text)
    return document_html(document)


def _sentence_html(text: str) -> str:
    return escape(amounts_unbroken(text))


def _page_html(page: Page) -> Iterator[str]:
    headline = page.problem if isinstance(page, Blocked) else page.headline
    detail = f"<br><small>{_sentence_html(page.detail)}</small>" if page.detail else ""
    yield f'<p class="verdict">{_sentence_html(headline)}{detail}</p>'
    for title, picture in page.pictures.items():
        progress.checkpoint()
        image = image_of(Sheet(title, picture.scene, picture.size), sharpness=1.5, largest=1100)
        size = image.deviceIndependentSize()
        size = size.scaled(size.boundedTo(_LARGEST_PICTURE), Qt.AspectRatioMode.KeepAspectRatio)
        data = base64.b64encode(png_of(image)).decode()
        attributes = f'alt="{escape(title)}" width="{size.width():.0f}" height="{size.height():.0f}"'
        yield f'<p><img {attributes} src="data:image/png;base64,{data}"></p>'


def _item_html(item: ReportedItem) -> Iterator[str]:
    yield f"<h3>{escape(item.name)}</h3>{_markdown(item.note)}"
    for page in item.pages:
        yield from _page_html(page)
    if item.lines:
        yield "<ul>" + "".join(f"<li>{_sentence_html(line)}</li>" for line in item.lines) + "</ul>"


def html_report(contents: Contents, file_name: str = "") -> str:
    """The file's name stands in for a title."""
    start_qt()
    scenario = contents.scenario
    title = escape(scenario.title or Path(file_name).stem or "Untitled scenario")
    parts = [_HEAD.format(title), f"<h1>{title}</h1>", _markdown(scenario.notes)]
    for section, items in contents.sections.items():
        parts.append(f"<h2>{SECTIONS[section].heading}: {escape(SECTIONS[section].question)}</h2>")
        for item in items:
            parts += _item_html(item)
    inputs = {
        key: value for key, value in scenario.plain().items() if key not in ("title", "notes", "lessons")
    }
    methods = (resources.files("sodesk_resources") / "methods.md").read_text(encoding="utf-8")
    parts.append(f"<h2>Inputs</h2><pre>{escape(table_text((), inputs))}</pre><h2>Methods</h2>")
    parts.append(_markdown(methods, parse_markdown))
    return "\n".join([*parts, "</body></html>"])


def report(suffix: str, contents: Contents, file_name: str = "") -> bytes:
    html = html_report(contents, file_name)
    return pdf_of(html) if suffix == ".pdf" else html.encode()

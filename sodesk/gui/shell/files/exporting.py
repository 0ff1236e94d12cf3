"""Copy or export a picture, and export a report or a web page. All of it is made on a worker."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QFileDialog

from sodesk.core import progress
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.qt.export import FORMATS, image_of, sheet_of
from sodesk.files.disk import ScenarioError, readable, write_atomically
from sodesk.gui.lessons.web import WebPageDialog
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.waiting import in_background
from sodesk.pages.lessons.controls import Knob, knobs_of
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Control

T = TypeVar("T")

_PICTURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF", ".csv": "Its numbers, as CSV"}
_WEB_PAGES = {".html": "Web page"}
_REPORTS = {**_WEB_PAGES, ".pdf": "PDF"}


def main_picture(item_view: ItemView) -> Canvas | None:
    """The one with the focus, or else the largest."""
    return max(
        item_view.canvases(),
        key=lambda canvas: (canvas.hasFocus(), canvas.width() * canvas.height()),
        default=None,
    )


class Exporting(QObject):
    def __init__(self, item_view: ItemView) -> None:
        super().__init__(item_view)
        self._item_view = item_view
        self._document = item_view.document

    def _ask(self, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
        source = self._document.source
        filters = [f"{name} (*{suffix})" for suffix, name in kinds.items()]
        dialog = QFileDialog(
            self._item_view, title, str(source.path.parent) if source.path else "", ";;".join(filters)
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(
            lambda chosen: dialog.setDefaultSuffix(list(kinds)[filters.index(chosen)])
        )
        dialog.selectFile(re.sub(r"[^\w -]", "", stem))
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if chosen and chosen.suffix.lower() not in kinds:
            self._document.refused.emit(f"The name must end in {' or '.join(kinds)}.")
            return None
        return chosen

    def _in_background(self, doing: str, compute: Callable[[], T], deliver: Callable[[T], object]) -> None:
        def finish(outcome: Future[T]) -> None:
            try:
                deliver(outcome.result())
            except (ScenarioError, Fault) as error:
                self._document.refused.emit(f"Nothing was exported. {error}")

        in_background(compute, finish, self._item_view, doing)

    def _write(self, path: Path, make: Callable[[], bytes]) -> None:
        """The file is touched only once all of it is made."""

        def write() -> None:
            data = make()
            progress.checkpoint()
            write_atomically(path, data)

        self._in_background(f"Exporting {readable(path.name)}…", write, lambda _: None)

    def copy_picture(self) -> None:
        if canvas := main_picture(self._item_view):
            paint = partial(image_of, sheet_of(canvas))
            self._in_background("Copying the picture…", paint, QApplication.clipboard().setImage)

    def picture(self) -> None:
        canvas = main_picture(self._item_view)
        if canvas is None:
            return
        if path := self._ask("Export the picture", self._document.name, _PICTURES):
            self._write(path, partial(FORMATS[path.suffix.lower()], sheet_of(canvas)))

    def report(self) -> None:
        from sodesk.publish.contents import gather  # loaded late, so that the first window opens sooner
        from sodesk.publish.report import report

        name = self._document.source.name
        contents = partial(gather, self._document.committed, self._document.view)
        if path := self._ask("Export a report", Path(name).stem or "report", _REPORTS):
            suffix = path.suffix.lower()
            self._write(path, lambda: report(suffix, contents(), name))

    def web_page(self) -> None:
        """Of the selected lesson, or else of the page on show, which may first be given a slider."""
        from sodesk.publish.web.document import lesson_web_page, page_web_page

        document = self._document
        subject = Subject(document.committed, document.view)
        stem = f"{Path(document.source.name).stem} {document.name}".strip()

        def export(make: Callable[[], bytes]) -> None:
            if path := self._ask("Export a web page", stem, _WEB_PAGES):
                self._write(path, make)

        def export_page(control: Control | None) -> None:
            export(partial(page_web_page, subject, control))

        def offer(knobs: list[Knob]) -> None:
            if knobs:
                WebPageDialog(self._item_view, document, knobs, export_page).open()
            else:
                export_page(None)

        if document.section == "lessons":
            export(partial(lesson_web_page, document.committed, document.name))
        else:
            self._in_background("Preparing the page…", lambda: knobs_of(subject, subject.page()), offer)

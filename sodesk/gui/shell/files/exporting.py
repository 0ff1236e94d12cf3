"""Copy or export a picture or tables, and export a report or a web page. All of it is made on a worker."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLocale, QMimeData, QObject, QStringListModel
from PySide6.QtWidgets import QApplication

from sodesk.core import progress
from sodesk.drawing.caption import NO_CAPTION, Caption
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.qt.export import FORMATS, Sheet, image_of, sheet_of
from sodesk.files.disk import ScenarioError, readable, write_atomically
from sodesk.gui.lessons.homework import HandoutDialog, HomeworkDialog
from sodesk.gui.lessons.web import WebPageDialog
from sodesk.gui.shell.files.choosing import ask_to_save
from sodesk.gui.shell.files.filing import folder_of
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.waiting import in_background
from sodesk.pages.lessons.controls import Knob, knobs_of
from sodesk.pages.lessons.homework import Assignment, Homework
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Blocked, Page
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Control

T = TypeVar("T")

_PICTURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF", ".csv": "Its numbers, as CSV"}
_WEB_PAGES = {".html": "Web page"}
_REPORTS = {".pdf": "PDF", **_WEB_PAGES}
_WORKBOOKS = {".xlsx": "Excel workbook"}


def main_picture(item_view: ItemView) -> Canvas | None:
    """The one with the focus, or else the largest."""
    return max(
        item_view.canvases(),
        key=lambda canvas: (canvas.hasFocus(), canvas.width() * canvas.height()),
        default=None,
    )


def _empty_mime_data() -> QMimeData:
    """One that Qt makes. The clipboard outlives Python, and would crash the program's exit on one that Python made."""
    model = QStringListModel([""])
    data = model.mimeData([model.index(0)])
    data.clear()
    return data


class Exporting(QObject):
    def __init__(self, item_view: ItemView) -> None:
        super().__init__(item_view)
        self._item_view = item_view
        self._document = item_view.document

    def _ask(self, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
        chosen = ask_to_save(self._item_view, title, folder_of(self._document.source), stem, kinds)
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

    def _caption(self, canvas: Canvas) -> Caption:
        from sodesk.publish.page_export import caption_of

        page = self._item_view.workspace.shown
        if page is None:
            return NO_CAPTION
        titles = (title for title, picture in page.pictures.items() if picture.scene is canvas.scene)
        return caption_of(page, self._document.name, next(titles, canvas.accessibleName()))

    def _slide(self) -> tuple[Sheet, Caption] | None:
        canvas = main_picture(self._item_view)
        return (sheet_of(canvas), self._caption(canvas)) if canvas else None

    def copy_picture(self) -> None:
        if picture := self._slide():
            paint = partial(image_of, *picture)
            self._in_background("Copying the picture…", paint, QApplication.clipboard().setImage)

    def picture(self) -> None:
        picture = self._slide()
        if picture and (path := self._ask("Export the picture", self._document.name, _PICTURES)):
            self._write(path, partial(FORMATS[path.suffix.lower()], *picture))

    def _page(self) -> Callable[[], Page]:
        """What makes the page on show, as of the last edit. It raises a Fault if that is blocked."""
        subject = Subject(self._document.committed, self._document.view)

        def make() -> Page:
            page = subject.page()
            if isinstance(page, Blocked):
                raise page.as_fault()
            return page

        return make

    def copy_tables(self) -> None:
        from sodesk.publish.clipboard import Clipping, clipping_of
        from sodesk.publish.page_export import tables_to_copy

        def put(clipping: Clipping) -> None:
            data = _empty_mime_data()
            data.setText(clipping.text)
            data.setHtml(clipping.html)
            QApplication.clipboard().setMimeData(data)

        page = self._page()
        point = QLocale().decimalPoint()
        self._in_background("Copying the tables…", lambda: clipping_of(tables_to_copy(page()), point), put)

    def workbook(self) -> None:
        from sodesk.publish.page_export import worksheets_of
        from sodesk.publish.workbook import workbook_of

        name = self._document.name
        page = self._page()
        if path := self._ask("Export the tables", name, _WORKBOOKS):
            self._write(path, lambda: workbook_of(worksheets_of(page(), name)))

    def report(self) -> None:
        from sodesk.gui.shell.files.report_dialog import (
            ReportDialog,  # late, so that the first window opens sooner
        )
        from sodesk.publish.report.contents import Contents
        from sodesk.publish.report.formats import report_file
        from sodesk.publish.report.writing import Reporter

        document = self._document
        reporter = Reporter(document.committed, document.view)
        name = document.source.name

        def export(contents: Contents) -> bool:
            path = self._ask("Export a report", Path(name).stem or "report", _REPORTS)
            if path:
                self._write(path, partial(report_file, path.suffix.lower(), reporter, contents))
            return path is not None

        ReportDialog(self._item_view, reporter, Contents.whole(reporter.scenario, name), export).open()

    def _lesson_stem(self, kind: str) -> str:
        document = self._document
        return f"{Path(document.source.name).stem or document.name} {kind}"

    def handout(self) -> None:
        """Of the selected lesson."""
        from sodesk.publish.handout import handout_pdf

        make = partial(handout_pdf, self._document.committed, self._document.name)

        def export(is_key: bool) -> None:
            kind = "answer key" if is_key else "handout"
            if path := self._ask(f"Export the {kind}", self._lesson_stem(kind), {".pdf": "PDF"}):
                self._write(path, partial(make, is_key=is_key))

        HandoutDialog(self._item_view, export).open()

    def homework(self) -> None:
        """Of the selected lesson. One that cannot be made into homework is refused before any name is typed."""
        from sodesk.publish.homework import homework_zip

        lesson = self._document.committed, self._document.name

        def export(assignment: Assignment) -> bool:
            path = self._ask("Export the homework", self._lesson_stem("homework"), {".zip": "Archive"})
            if path:
                self._write(path, partial(homework_zip, *lesson, assignment))
            return path is not None

        def offer(homework: Homework) -> None:
            HomeworkDialog(self._item_view, homework.about, export).open()

        self._in_background("Preparing the homework…", partial(Homework.of, *lesson, seed=0), offer)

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

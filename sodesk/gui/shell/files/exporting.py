"""Copy or export a picture, and export a report."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from sodesk.core.progress import DroppedError
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.qt.export import FORMATS, image_of, sheet_of
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.waiting import wait_for

_PICTURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF", ".csv": "Its numbers, as CSV"}
_REPORTS = {".html": "Web page", ".pdf": "PDF"}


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

    def _write(self, path: Path, make: Callable[[str], bytes]) -> None:
        QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            write_atomically(path, make(path.suffix.lower()))
        except ScenarioError as error:
            self._document.refused.emit(str(error))
        finally:
            QApplication.restoreOverrideCursor()

    def copy_picture(self) -> None:
        if canvas := main_picture(self._item_view):
            QApplication.clipboard().setImage(image_of(sheet_of(canvas)))

    def picture(self) -> None:
        canvas = main_picture(self._item_view)
        if canvas is None:
            return
        if path := self._ask("Export the picture", self._document.name, _PICTURES):
            self._write(path, lambda suffix: FORMATS[suffix](sheet_of(canvas)))

    def report(self) -> None:
        from sodesk.publish.contents import gather  # loaded late, so that the first window opens sooner
        from sodesk.publish.report import report

        document = self._document
        path = self._ask("Export a report", Path(document.source.name).stem or "report", _REPORTS)
        if path is None:
            return
        try:
            contents = wait_for(
                partial(gather, document.committed, document.view), self._item_view, "Making the report…"
            )
        except DroppedError:
            return
        self._write(path, lambda suffix: report(suffix, contents, document.source.name))

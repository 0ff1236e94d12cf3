"""Tick what a report is to hold, and see its pages as they will be printed."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QPixmap
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFrame,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QWidget,
)

from sodesk import words
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.layout import column, holding, link, row, text_label
from sodesk.gui.widgets.scale import GAP
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.catalogue import SECTIONS, addresses
from sodesk.publish.pdf.document import Preview, preview_of
from sodesk.publish.report.contents import PARTS, Contents
from sodesk.publish.report.writing import Reporter
from sodesk.scenario.faults import Fault

_PAGE_WIDTH = 600
_MOST_PAGES = 20
"""In the preview, at a pixel ratio of 1. Each takes 2 MB."""
_LIST_WIDTH = 260


class _Checklist(QListWidget):
    def __init__(self, name: str, titles: Mapping[str, str], ticked: Collection[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._keys = list(titles)
        for key, title in titles.items():
            item = QListWidgetItem(title, self)
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)

    @property
    def ticked(self) -> list[str]:
        return [key for i, key in enumerate(self._keys) if self.item(i).checkState() == Qt.CheckState.Checked]

    def tick_all(self, state: Qt.CheckState) -> None:
        """It says so once."""
        self.blockSignals(True)
        for i in range(self.count()):
            self.item(i).setCheckState(state)
        self.blockSignals(False)
        self.itemChanged.emit(self.item(0))


def _item_title(address: str) -> str:
    section, _, name = address.partition(".")
    return f"{name} ({SECTIONS[section].noun})"


class ReportDialog(Dialog):
    """`export` returns whether the user went through with it. If not, the dialog stays as it was."""

    def __init__(
        self, parent: QWidget, reporter: Reporter, contents: Contents, export: Callable[[Contents], bool]
    ) -> None:
        super().__init__(parent, "Export a report")
        self._reporter = reporter
        self._first = contents
        self._export = export
        self.worker = Worker(self)
        self.title = QLineEdit(contents.title)
        self.title.setAccessibleName("Title")
        self.title.setCursorPosition(0)
        self.parts = _Checklist("Contents", PARTS, contents.parts)
        self.parts.setFixedHeight(self.parts.sizeHintForRow(0) * len(PARTS) + GAP)
        titles = {address: _item_title(address) for address in addresses(reporter.scenario)}
        self.items = _Checklist("Items", titles, set(contents.items))
        self.status = text_label(soft=True)
        self.sheets: list[QLabel] = []
        self._sheets = column()
        self._sheets.setContentsMargins(GAP, GAP, GAP, GAP)
        self.lay_out((row(self._choices(), (column((self._preview(), 1), self.status), 1)), 1))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Export…")
        self.resize(self.sizeHint().width(), min(760, self.screen().availableSize().height() - 60))
        ProgressLine(self, self.worker)
        for changed in (self.title.textChanged, self.parts.itemChanged, self.items.itemChanged):
            changed.connect(self._refresh)
        self.finished.connect(self.worker.cancel)
        self._refresh()

    def _choices(self) -> QWidget:
        every = link("All", partial(self.items.tick_all, Qt.CheckState.Checked), "Tick every item")
        none = link("None", partial(self.items.tick_all, Qt.CheckState.Unchecked), "Tick no item")
        items = row("Items", None, every, none)
        choices = holding(column("Title", self.title, "Contents", self.parts, items, (self.items, 1)))
        choices.setFixedWidth(_LIST_WIDTH)
        return choices

    def _preview(self) -> QScrollArea:
        area = QScrollArea(widgetResizable=True)
        area.setAccessibleName("Preview")
        area.setBackgroundRole(QPalette.ColorRole.Mid)
        area.setWidget(holding(column(self._sheets, None)))
        area.setMinimumWidth(_PAGE_WIDTH + 5 * GAP)
        return area

    @property
    def contents(self) -> Contents:
        return replace(self._first, title=self.title.text(), items=self.items.ticked, parts=self.parts.ticked)

    def _refresh(self) -> None:
        contents = self.contents
        reporter = self._reporter
        ratio = self.devicePixelRatioF()
        width = round(_PAGE_WIDTH * ratio)
        self.status.setText("Laying out the pages…")
        self.problem.setText("")
        self.worker.cancel()
        self.worker.request(
            lambda: preview_of(reporter.report(contents), width, round(_MOST_PAGES / ratio)), self._show
        )

    def _show(self, outcome: Future[Preview]) -> None:
        images, count = outcome.result()
        while len(self.sheets) < len(images):
            sheet = QLabel()
            sheet.setFrameShape(QFrame.Shape.Box)
            sheet.setAccessibleName(f"Page {len(self.sheets) + 1}")
            self.sheets.append(sheet)
            self._sheets.addWidget(sheet, alignment=Qt.AlignmentFlag.AlignHCenter)
        for sheet, image in zip(self.sheets, images, strict=False):
            image.setDevicePixelRatio(self.devicePixelRatioF())
            sheet.setPixmap(QPixmap.fromImage(image))
        for number, sheet in enumerate(self.sheets):
            sheet.setVisible(number < len(images))
        shown = f", of which these are the first {len(images)}" if count > len(images) else ""
        self.status.setText(f"{words.counted(count, 'page')}{shown}.")

    def finish(self) -> None:
        if not self.parts.ticked:
            raise Fault((), "tick something for the report to hold")
        if not self._export(self.contents):
            raise Fault((), "no file was chosen, so nothing was exported")

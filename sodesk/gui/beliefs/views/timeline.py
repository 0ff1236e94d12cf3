"""The view of the observations in order: scrub or play them, and correct them."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from sodesk.gui.beliefs.change import ChangeNotice
from sodesk.gui.beliefs.views.density import DensityBox
from sodesk.gui.widgets.grid import PatientDelegate
from sodesk.gui.widgets.inputs import Field, Slider, Toggle
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.numbers import typed_count
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.shared import DENSITY
from sodesk.pages.beliefs.timeline import BANDS, CHANGES, TIMELINE, TimelinePage, TimelineSettings
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.models import Observation

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_FEW_ENTRIES = 40
"""So few are played slowly enough to follow, each gliding into the next."""
_SLOW_MILLISECONDS = 450
_FAST_MILLISECONDS = 40


class _Entries(QAbstractTableModel):
    """Only the rows in view are ever made."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._entries: tuple[Observation, ...] = ()

    def show_entries(self, entries: tuple[Observation, ...]) -> None:
        if entries is self._entries:
            return
        if len(entries) == len(self._entries):
            self._entries = entries
            if entries:
                self.dataChanged.emit(self.index(0, 0), self.index(len(entries) - 1, 0))
        elif (
            entries[: len(self._entries)] == self._entries
        ):  # a reset would repaint and lay out the whole table
            self.beginInsertRows(_TOP, len(self._entries), len(entries) - 1)
            self._entries = entries
            self.endInsertRows()
        else:
            self.beginResetModel()
            self._entries = entries
            self.endResetModel()

    def rowCount(self, parent: _Index = _TOP) -> int:
        return len(self._entries)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 1

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        shown = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole)
        return belief_edits.entry_text(self._entries[index.row()]) if shown else None

    def setData(self, index: _Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.correct(index.row(), str(value).strip())
        return True

    def correct(self, row: int, text: str) -> None:
        document = self._document
        name = "correct an observation" if text else "delete an observation"
        document.edit(name, lambda: belief_edits.correct_entry(document.scenario, document.name, row, text))


class _EntryNumbers(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setDefaultSectionSize(22)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        """The last number is the widest. Qt would measure two hundred of them after each observation."""
        return self.sectionSizeFromContents(max(self.count() - 1, 0))


class _EntryTable(QTableView):
    def __init__(self, model: _Entries) -> None:
        super().__init__()
        self.setModel(model)
        self.setItemDelegate(PatientDelegate(self))
        self.setAccessibleName("Observations")
        self.setTabKeyNavigation(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setVerticalHeader(_EntryNumbers())
        self.setFixedHeight(180)

    def go_to(self, row: int) -> None:
        """Make it current, and bring it into view, since it is the one that would be deleted."""
        if row != self.currentIndex().row():
            self.setCurrentIndex(self.model().index(row, 0))
            self.updateGeometries()  # or the scroll bar would not yet know of new rows
            self.scrollTo(self.currentIndex())


class TimelineView(PageView[TimelineSettings, TimelinePage]):
    TYPE = TIMELINE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.density = DensityBox(document, self.add_canvas(DENSITY))
        self.bands = self.add_canvas(BANDS)
        self.bands.dragged.connect(self._drag)
        self.play = button("Play", self._play)
        self.play.setCheckable(True)
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._advance)
        self.slider = Slider("Entry", lambda entry: self._go(entry, False))
        self.entry = Field("Entry", self._type)
        self.entry.setFixedWidth(64)
        self.log = Toggle("Log scale", lambda on: document.adjust(log=on or None))
        scrubber = row(self.play, (self.slider, 1), "Entry", self.entry, self.log)
        self.changes = self.add_canvas(CHANGES)
        self.remark = text_label()
        self.notice = ChangeNotice(document, self.remark)
        pictures = row((self.density, 1), (column((self.bands, 5), (self.changes, 3)), 1))
        self.setLayout(column((pictures, 1), self.notice, scrubber))

        self.model = _Entries(document)
        self.entries = _EntryTable(self.model)
        self.entries.selectionModel().currentRowChanged.connect(self._picked)
        self.delete = button("Delete this entry", lambda: self.model.correct(self._position - 1, ""))
        self.delete.pressed.connect(self._pause)
        advice = text_label("Double-click an entry to correct it.", soft=True)
        self.controls.setLayout(
            column(Section("Observations", advice, self.entries, self.delete, is_open=True))
        )

    @property
    def _last(self) -> int:
        return len(self.document.scenario.beliefs[self.document.name].observations)

    @property
    def _position(self) -> int:
        """How many entries have been taken in."""
        return self.settings.position(self._last)

    def _go(self, entry: int, glide: bool = True) -> None:
        """At the end it stays at the end, so that it follows new observations."""
        change = self.document.adjust if glide else self.document.slide
        change(entry=entry if entry < self._last else None)

    def _type(self, text: str) -> None:
        entry = typed_count(text)
        self._go(self._position if entry is None else entry)

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() + 1 != self._position:
            self._go(index.row() + 1)

    def _drag(self, key: str, x: float, y: float) -> None:
        if self.shown is not None:
            self._go(self.shown.entry_at(x), glide=False)

    def _play(self) -> None:
        if self.timer.isActive():
            self._pause()
            return
        self.play.setFocus()
        self.timer.start(_SLOW_MILLISECONDS if self._last <= _FEW_ENTRIES else _FAST_MILLISECONDS)
        if self._position == self._last:
            self._go(0)

    def _advance(self) -> None:
        """A long timeline speeds up as it goes, since each entry then changes less. It stops for one who is correcting it."""
        focused = self.window().focusWidget()
        if focused and self.entries.isAncestorOf(focused):
            self._pause()
            return
        self._go(self._position + 1 + self._position // _FEW_ENTRIES, glide=self._last <= _FEW_ENTRIES)
        if self._position == self._last:
            self._pause()

    def _pause(self) -> None:
        self.timer.stop()
        self.play.setChecked(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def show_controls(self) -> None:
        position = self._position
        self.model.show_entries(self.document.scenario.beliefs[self.document.name].observations)
        self.entries.go_to(position - 1)
        self.delete.setEnabled(position > 0)
        self.play.setEnabled(self._last > 0)
        self.slider.show_value(position, self._last)
        self.entry.show_value(position)
        self.log.setChecked(self.settings.log)

    def hide_words(self) -> None:
        super().hide_words()
        self.notice.hide()

    def show_page(self, page: TimelinePage, glide: bool) -> None:
        self.density.canvas.show_scene(page.pictures[DENSITY].scene, glide)
        self.density.show_page(page)
        self.bands.show_scene(page.pictures[BANDS].scene)  # its cursor follows the slider at once
        self.changes.show_if_any(page.pictures[CHANGES].scene if CHANGES in page.pictures else None, False)
        self.remark.setText(page.remarks.get("change", ""))
        self.notice.refresh()

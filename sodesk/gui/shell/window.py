"""The main window: the gallery or the open scenario, under any messages."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QHelpEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget, QToolTip

from sodesk.core.cache import Cache
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.qt.deletion import delete_on_close
from sodesk.gui.shell.banner import Banner
from sodesk.gui.shell.files.autosave import Autosave, Recovery
from sodesk.gui.shell.files.draws import has_draws
from sodesk.gui.shell.files.filing import Filing
from sodesk.gui.shell.files.watcher import Watcher
from sodesk.gui.shell.gallery import Gallery
from sodesk.gui.shell.help import explanation
from sodesk.gui.shell.menus import Menus, WindowCommands
from sodesk.gui.shell.scenario_view import ScenarioView
from sodesk.gui.shell.toolbar import Toolbar
from sodesk.gui.widgets.focus import rest, tab
from sodesk.gui.widgets.layout import column, holding
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.undo_note import UndoNote
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.gui.workspace.worker import Worker, free_later
from sodesk.words import counted

_OTHERS: list["Window"] = []
"""Windows after the first, which nothing else holds on to."""


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.resize(1280, 720)
        self.setAcceptDrops(True)
        self.cache = Cache(busy_thread=threading.current_thread())
        self.cache.use()
        self.document = Document(self)
        self.scenario_view = ScenarioView(self.document)
        self.filing = Filing(self, self.document, self.scenario_view.build_ahead)
        self.gallery = Gallery(partial(self.filing.open, example=True), self.filing.new, self._run)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.gallery)
        self._pages.addWidget(self.scenario_view)
        self.is_open = False
        self._said_of: object = None
        """The scenario that a message was about, if it came during a click."""
        self.banner = Banner()
        self.recovery = Banner()
        self.disk = Banner()
        self.message = self.banner.text
        self.autosave = Autosave(self, self.document)
        self.watcher = Watcher(self.disk, self.document, self.filing.writer)
        self._recoverer = Recovery(self.recovery, self._free_autosave)
        layout = column(self.recovery, self.disk, self.banner, (self._pages, 1))
        layout.setSpacing(0)
        self.setCentralWidget(holding(layout))
        self.undo_note = UndoNote(self, self.document)
        self.progress = ProgressLine(
            self, self.filing.reader, self.filing.writer, self.watcher.reader, self._recoverer.worker
        )
        self.commands = Menus(
            self,
            self.filing,
            self.scenario_view,
            WindowCommands(
                is_open=lambda: self.is_open,
                shows_gallery=self.shows_gallery,
                toggle_gallery=self.toggle_gallery,
                open_another=self.another,
                add_data=self.add_data,
                say=self.say,
            ),
        )
        self.toolbar = Toolbar(self.commands)
        self.addToolBar(self.toolbar)
        self.picture_menu = QMenu(self)
        self.picture_menu.addActions(
            [self.commands[name] for name in ("copy picture", "export picture", "pin")]
        )
        self._connect()
        self._show_state()

    def _connect(self) -> None:
        self.autosave.failed.connect(self.recovery.say)
        self.document.opening.connect(self._forget_results)
        self.document.changed.connect(self._refresh)
        self.document.leaving.connect(self.filing.finish_gesture)
        self.document.refused.connect(self.say)
        self.scenario_view.outline.itemSelectionChanged.connect(self.commands.refresh)
        self.document.history.indexChanged.connect(self.commands.show_history)
        self.document.history.cleanChanged.connect(self._show_state)
        self.document.command_wanted.connect(self._run)
        self.scenario_view.manual_wanted.connect(self.commands["help"].trigger)
        self.filing.failed.connect(self.say)
        self.filing.opened.connect(self._opened)
        self.filing.data_offered.connect(self.add_data)
        self.filing.saved.connect(self._show_state)

    def _run(self, command: str) -> None:
        self.commands[command].trigger()

    def _forget_results(self) -> None:
        self.cache.use()
        free_later(self.cache.clear(), self.document.source, self.document.committed)

    def another(self) -> "Window":
        window = Window()
        delete_on_close(window)
        _OTHERS.append(window)
        window.destroyed.connect(lambda: _OTHERS.remove(window))
        window.show()
        return window

    def offer_recovery(self) -> None:
        self._recoverer.offer()

    def _free_autosave(self) -> Autosave:
        """That of a window with no work to lose."""
        is_free = self.document.history.isClean() and not self.filing.writer.busy
        return self.autosave if is_free else self.another().autosave

    def event(self, event: QEvent) -> bool:
        """What no child has answered comes here."""
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), explanation(self.childAt(event.pos()), event.globalPos()), self
            )
            return True
        if event.type() == QEvent.Type.WindowActivate:
            self.cache.use()
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab(self, forward)
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        canvas = self.childAt(event.pos())
        if isinstance(canvas, Canvas):
            canvas.setFocus()
            self.picture_menu.popup(event.globalPos())

    def say(self, text: str) -> None:
        """Show a message above the work, until the next change. The click that caused it does not count."""
        self._said_of = self.document.committed if text and QApplication.mouseButtons() else None
        if text != self.message.text():
            self.banner.say(text)

    def _refresh(self, glide: bool) -> None:
        if self._said_of is not self.document.committed:
            self.say("")
        self.is_open = True
        self._pages.setCurrentWidget(self.scenario_view)
        self.scenario_view.refresh(glide)
        if self.focusWidget() is self:
            rest(self)
        if not self.document.is_previewing:
            self._show_state()

    def _opened(self) -> None:
        first = (
            self.scenario_view.workspace if self.document.section == "lessons" else self.scenario_view.outline
        )
        first.setFocus()
        if notices := self.document.scenario.notices:
            text = f"Imported with {counted(len(notices), 'change')}, listed in the notes: {'; '.join(notices)[:240]}"
            self.say(text)
            if has_draws(self.document):
                self.banner.say(
                    text, {"Turn draws into amounts": self.commands["draws"].trigger, "Dismiss": lambda: None}
                )
        self._show_state()

    def _show_state(self) -> None:
        history = self.document.history
        name = Path(self.document.source.name).name or "Untitled"
        self.setWindowTitle(f"{name}[*] – sodesk" if self.is_open else "sodesk[*]")
        self.setWindowModified(not history.isClean())
        self.commands.refresh()

    def shows_gallery(self) -> bool:
        return self._pages.currentWidget() is self.gallery

    def toggle_gallery(self) -> None:
        self._pages.setCurrentWidget(self.scenario_view if self.shows_gallery() else self.gallery)

    def add_data(self, path: Path | None = None) -> None:
        from sodesk.gui.beliefs.data import DataDialog  # loaded late, so that the first window opens sooner

        if not self.is_open:
            self.filing.new()
        DataDialog(self, self.document, path=path).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.filing.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.filing.may_discard())
        if event.isAccepted():
            for worker in self.findChildren(Worker):
                worker.cancel()
            self.watcher.timer.stop()
            self._recoverer.close()
            free_later(self.cache.clear())
            self.autosave.close()
            self.document.history.blockSignals(True)  # it signals as it is destroyed, after the window

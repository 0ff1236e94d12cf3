"""The main window: the gallery or the desk, with the menus."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QHelpEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget, QToolTip

from sodesk.analysis.words import counted
from sodesk.gui import appearance
from sodesk.gui.actions import Action, Actions
from sodesk.gui.autosave import Autosave
from sodesk.gui.banner import Banner
from sodesk.gui.beliefs.data import DataDialog
from sodesk.gui.desk import Desk
from sodesk.gui.document import Document
from sodesk.gui.exporting import Exporting
from sodesk.gui.filing import Filing, recent
from sodesk.gui.gallery import Gallery
from sodesk.gui.help import Manual, explanation
from sodesk.gui.lessons.workspace import StepDialog, present_lesson
from sodesk.gui.registry import SECTIONS, Entry
from sodesk.gui.watcher import Watcher
from sodesk.gui.widgets import column, escaped, holding
from sodesk.pictures.canvas import Canvas
from sodesk.scenario.edits import Edit, users

Key = QKeySequence.StandardKey
_OTHERS: list["Window"] = []
"""Windows after the first, which nothing else holds on to."""


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.resize(1280, 720)
        self.setAcceptDrops(True)
        self.document = Document(self)
        self.filing, self.commands = Filing(self, self.document), Actions()
        self.desk = Desk(self.document)
        self.gallery = Gallery(partial(self.filing.open, example=True), self.filing.new, self.filing.browse)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.gallery)
        self._pages.addWidget(self.desk)
        self._is_open = False
        self.banner, self.recovery, self.disk = Banner(), Banner(), Banner()
        self.message, self.autosave, self.watcher = (
            self.banner.text,
            Autosave(self, self.document),
            Watcher(self.disk, self.document),
        )
        self.autosave.failed.connect(self.recovery.say)
        self.exporting = Exporting(self.desk.stage)
        self._manual: Manual | None = None
        layout = column(self.recovery, self.disk, self.banner, (self._pages, 1))
        layout.setSpacing(0)
        self.setCentralWidget(holding(layout))
        self._make_menus()
        self.document.changed.connect(self._refresh)
        self.document.refused.connect(self.say)
        self.document.history.indexChanged.connect(self._show_state)
        self.document.history.cleanChanged.connect(self._show_state)
        self.filing.failed.connect(self.say)
        self.filing.opened.connect(self._opened)
        self.filing.data_offered.connect(self._add_data)
        self.filing.saved.connect(self._show_state)
        self.say("")
        self._show_state()

    def _make_menus(self) -> None:
        filing, history, fill = self.filing, self.document.history, self.commands.fill

        def is_open() -> bool:
            return self._is_open

        def on_item() -> bool:
            return self._pages.currentWidget() is self.desk and bool(self.document.section)

        menu = self.menuBar().addMenu("&File")
        fill(
            menu,
            Action("new", "&New", filing.new, [Key.New]),
            Action("window", "New &Window", self.another, ["Ctrl+Shift+N"]),
            Action("open", "&Open…", filing.browse, [Key.Open]),
        )
        self.recent_menu = menu.addMenu("Open &Recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        fill(
            menu,
            Action("examples", "&Examples", self._toggle_gallery, ["Ctrl+E"], is_open, self._shows_gallery),
            None,
            Action("save", "&Save", filing.save, [Key.Save], is_open),
            Action("save as", "Save &As…", filing.save_as, [Key.SaveAs, "Ctrl+Shift+S"], is_open),
            None,
            Action("export picture", "Export &Picture…", self.exporting.picture, ["Ctrl+Shift+E"], on_item),
            Action("export report", "Export Repor&t…", self.exporting.report, ["Ctrl+P"], is_open),
            None,
            Action("quit", "&Quit", QApplication.closeAllWindows, [Key.Quit, "Ctrl+Q"]),
        )
        menu = self.menuBar().addMenu("&Edit")
        fill(
            menu,
            Action("undo", "&Undo", history.undo, [Key.Undo], history.canUndo),
            Action("redo", "&Redo", history.redo, [Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"], history.canRedo),
            None,
        )
        self.desk.new.setMenu(menu.addMenu("&New"))
        for entry in SECTIONS.values():
            keys = {"belief": ["Ctrl+B"], "tree": ["Ctrl+T"]}.get(entry.noun, [])
            if entry.create:
                fill(
                    self.desk.new.menu(),
                    Action(f"new {entry.noun}", f"&{entry.noun.title()}", partial(self._create, entry), keys),
                )
        fill(
            menu,
            Action("copy picture", "&Copy Picture", self.exporting.copy_picture, ["Ctrl+Shift+C"], on_item),
            Action("add data", "&Add Data…", self._add_data, ["Ctrl+I"]),
            Action("rename", "Re&name", self._rename, ["Ctrl+R"], on_item),
            Action("delete", "&Delete", self._delete, ["Ctrl+Delete"], on_item),
        )
        self.desk.outline.offer(self.commands["rename"], self.commands["delete"])
        looks = (
            Action(
                name,
                f"&{name.title()} colours",
                partial(appearance.choose, name),
                checked=partial(_is_chosen, name),
            )
            for name in appearance.CHOICES
        )
        fill(
            self.menuBar().addMenu("&View"),
            Action(
                "full screen", "&Full Screen", self._toggle_full_screen, ["F11"], checked=self.isFullScreen
            ),
            Action(
                "pin",
                "&Pin, to Compare",
                self.document.pin,
                ["Ctrl+K"],
                is_open,
                lambda: self.document.view.pinned is not None,
            ),
            None,
            *looks,
        )
        fill(
            self.menuBar().addMenu("&Lesson"),
            Action(
                "add step",
                "&Add This as a Step…",
                self._add_step,
                ["Ctrl+L"],
                lambda: on_item() and self.document.section != "lessons",
            ),
            Action(
                "present",
                "&Present",
                self._present,
                ["F5"],
                lambda: bool(self.document.committed.lessons),
            ),
        )
        fill(self.menuBar().addMenu("&Help"), Action("help", "&Manual", self._help, ["F1"]))
        self.picture_menu = QMenu(self)
        self.picture_menu.addActions(
            [self.commands[name] for name in ("copy picture", "export picture", "pin")]
        )

    def another(self) -> "Window":
        window = Window()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _OTHERS.append(window)
        window.destroyed.connect(lambda: _OTHERS.remove(window))
        window.show()
        return window

    def offer_recovery(self) -> None:
        self.autosave.offer(
            self.recovery, lambda: (self if self.document.history.isClean() else self.another()).autosave
        )

    def _present(self) -> None:
        self.filing.finish_typing()
        present_lesson(self, self.document)

    def _add_step(self) -> None:
        StepDialog(self, self.document, self.desk.workspace.verdict.text()).open()

    def _help(self) -> None:
        self._manual = self._manual or Manual(self)
        is_information = self.document.view.setting("page", "") in (
            "Information",
            "Regions",
            "Trials to buy",
            "Test or decide",
            "Bandit",
        )
        page = {"": "window", "utilities": "runs"}.get(self.document.section, self.document.section)
        self._manual.open("tour" if self._shows_gallery() else "information" if is_information else page)

    def event(self, event: QEvent) -> bool:
        """What no child has answered comes here."""
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), explanation(self.childAt(event.pos()), event.globalPos()), self
            )
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if isinstance(canvas := self.childAt(event.pos()), Canvas):
            canvas.setFocus()
            self.picture_menu.popup(event.globalPos())

    def say(self, text: str) -> None:
        """Show a message above the work, until the next change."""
        self.banner.say(text) if text != self.message.text() else None

    def _refresh(self, glide: bool) -> None:
        self.say("")
        self._is_open = True
        self._pages.setCurrentWidget(self.desk)
        self.desk.refresh(glide)
        if not self.document.is_previewing:
            self._show_state()

    def _opened(self) -> None:
        (self.desk.workspace if self.document.section == "lessons" else self.desk.outline).setFocus()
        if notices := self.document.scenario.notices:
            self.say(
                f"This is a copy, with {counted(len(notices), 'change')} listed in its notes: {'; '.join(notices)[:240]}"
            )
        self._show_state()

    def _show_state(self) -> None:
        source, history = self.document.source, self.document.history
        name = Path(source.name).name or "Untitled"
        self.setWindowTitle(f"{name}[*] – sodesk" if self._is_open else "sodesk[*]")
        self.setWindowModified(not history.isClean())
        self.commands["undo"].setText(f"&Undo {history.undoText()}")
        self.commands["redo"].setText(f"&Redo {history.redoText()}")
        self.commands.refresh()

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in recent():
            self.recent_menu.addAction(escaped(path), partial(self.filing.open, path))

    def _shows_gallery(self) -> bool:
        return self._pages.currentWidget() is self.gallery

    def _toggle_gallery(self) -> None:
        self._pages.setCurrentWidget(self.desk if self._shows_gallery() else self.gallery)

    def _toggle_full_screen(self) -> None:
        self.showNormal() if self.isFullScreen() else self.showFullScreen()

    def _create(self, entry: Entry) -> None:
        if not self._is_open:
            self.filing.new()
        if entry.create:
            entry.create(self, self.document)
            self.desk.workspace.setFocus()

    def _add_data(self, path: Path | None = None) -> None:
        if not self._is_open:
            self.filing.new()
        DataDialog(self, self.document, path=path).open()

    def _rename(self) -> None:
        self.desk.panel.name.setFocus()
        self.desk.panel.name.selectAll()

    def _delete(self) -> None:
        document = self.document
        section, name = document.section, document.name
        used = {str(path[1]) for path in users(document.scenario, section, name)}
        rest = [f"{section}.{other}" for other in document.scenario.section(section) if other != name]
        document.edit(f"delete {name}", [Edit("remove", (section, name))], rest[0] if rest else "")
        if used:
            self.say(f"“{name}” was in use by {', '.join(sorted(used))}. Undo brings it back.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.filing.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.filing.may_discard())
        if event.isAccepted():
            self.desk.jobs.cancel()
            self.watcher.timer.stop()
            self.autosave.close()
            self.document.history.blockSignals(True)  # it signals as it is destroyed, after the window


def _is_chosen(name: str) -> bool:
    return appearance.chosen() == name

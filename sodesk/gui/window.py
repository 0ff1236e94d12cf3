"""The main window: the gallery or the desk, with the menus."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QPalette
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from sodesk.analysis.words import counted
from sodesk.gui import appearance
from sodesk.gui.actions import Action, Actions
from sodesk.gui.beliefs.data import DataDialog
from sodesk.gui.desk import Desk
from sodesk.gui.document import Document
from sodesk.gui.filing import Filing, recent
from sodesk.gui.gallery import Gallery
from sodesk.gui.registry import SECTIONS, Entry
from sodesk.gui.widgets import button, column, escaped, holding, row, text_label
from sodesk.scenario.edits import Edit, users

Key = QKeySequence.StandardKey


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
        self.message = text_label(pixels=14)
        self.message.setForegroundRole(QPalette.ColorRole.BrightText)
        banner = row((self.message, 1), button("Dismiss", partial(self.say, "")))
        banner.setContentsMargins(12, 6, 8, 6)
        self._banner = holding(banner)
        layout = column(self._banner, (self._pages, 1))
        layout.setSpacing(0)
        self.setCentralWidget(holding(layout))
        self._make_menus()
        self.document.changed.connect(self._refresh)
        self.document.refused.connect(self.say)
        self.document.history.indexChanged.connect(self._show_state)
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
            Action("quit", "&Quit", self.close, [Key.Quit, "Ctrl+Q"]),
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
            None,
            *looks,
        )

    def say(self, text: str) -> None:
        """Show a message above the work, until the next change."""
        self.message.setText(text)
        self._banner.setVisible(bool(text))

    def _refresh(self, glide: bool) -> None:
        self.say("")
        self._pages.setCurrentWidget(self.desk)
        self.desk.refresh(glide)
        if not self.document.is_previewing:
            self._show_state()

    def _opened(self) -> None:
        self._is_open = True
        self.desk.outline.setFocus()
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
            self.document.history.blockSignals(True)  # it signals as it is destroyed, after the window


def _is_chosen(name: str) -> bool:
    return appearance.chosen() == name

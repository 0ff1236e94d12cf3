"""The main window's menus, and the commands that only they give."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import (
    QKeySequence,
)
from PySide6.QtWidgets import QApplication

from sodesk.gui.lessons.workspace import StepDialog, present_lesson
from sodesk.gui.shell import appearance
from sodesk.gui.shell.files.exporting import Exporting
from sodesk.gui.shell.files.filing import recent
from sodesk.gui.shell.help import Manual
from sodesk.gui.shell.registry import SECTIONS, Entry
from sodesk.gui.widgets.actions import Action, Actions
from sodesk.gui.widgets.layout import escaped
from sodesk.scenario.edits import Edit, users

if TYPE_CHECKING:
    from sodesk.gui.shell.window import Window

Key = QKeySequence.StandardKey


class Menus(Actions):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.window, self.document, self.desk = window, window.document, window.desk
        self.exporting = Exporting(self.desk.stage)
        self.manual: Manual | None = None
        filing, history, fill = window.filing, self.document.history, self.fill

        def is_open() -> bool:
            return window.is_open

        def on_item() -> bool:
            return not window.shows_gallery() and bool(self.document.section)

        menu = window.menuBar().addMenu("&File")
        fill(
            menu,
            Action("new", "&New", filing.new, [Key.New]),
            Action("window", "New &Window", window.another, ["Ctrl+Shift+N"]),
            Action("open", "&Open…", filing.browse, [Key.Open]),
        )
        self.recent_menu = menu.addMenu("Open &Recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        fill(
            menu,
            Action("examples", "&Examples", window.toggle_gallery, ["Ctrl+E"], is_open, window.shows_gallery),
            None,
            Action("save", "&Save", filing.save, [Key.Save], is_open),
            Action("save as", "Save &As…", filing.save_as, [Key.SaveAs, "Ctrl+Shift+S"], is_open),
            None,
            Action("export picture", "Export &Picture…", self.exporting.picture, ["Ctrl+Shift+E"], on_item),
            Action("export report", "Export Repor&t…", self.exporting.report, ["Ctrl+P"], is_open),
            None,
            Action("quit", "&Quit", QApplication.closeAllWindows, [Key.Quit, "Ctrl+Q"]),
        )
        menu = window.menuBar().addMenu("&Edit")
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
            Action("add data", "&Add Data…", window.add_data, ["Ctrl+I"]),
            Action("rename", "Re&name", self._rename, ["Ctrl+R"], on_item),
            Action("delete", "&Delete", self._delete, ["Ctrl+Delete", "Ctrl+Backspace"], on_item),
        )
        self.desk.outline.offer(self["rename"], self["delete"])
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
            window.menuBar().addMenu("&View"),
            Action(
                "full screen", "&Full Screen", self._toggle_full_screen, ["F11"], checked=window.isFullScreen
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
            window.menuBar().addMenu("&Lesson"),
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
        fill(window.menuBar().addMenu("&Help"), Action("help", "&Manual", self._help, ["F1"]))

    def _run(self, action: Action, checked: bool = False) -> None:
        if action.name not in ("help", "window", "full screen", *appearance.CHOICES):
            self.window.filing.finish_gesture()
        super()._run(action)

    def _present(self) -> None:
        present_lesson(self.window, self.document)

    def _add_step(self) -> None:
        StepDialog(self.window, self.document).open()

    def _help(self) -> None:
        self.manual = self.manual or Manual(self.window)
        is_information = self.document.view.setting("page", "") in (
            "Information",
            "Regions",
            "Trials to buy",
            "Test or decide",
            "Bandit",
        )
        page = {"": "window", "utilities": "runs"}.get(self.document.section, self.document.section)
        self.manual.open("tour" if self.window.shows_gallery() else "information" if is_information else page)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in recent():
            self.recent_menu.addAction(escaped(path), partial(self.window.filing.open, path))

    def _toggle_full_screen(self) -> None:
        self.window.showNormal() if self.window.isFullScreen() else self.window.showFullScreen()

    def _create(self, entry: Entry) -> None:
        if not self.window.is_open:
            self.window.filing.new()
        if entry.create:
            entry.create(self.window, self.document)
            self.desk.workspace.setFocus()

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
            self.window.say(f"“{name}” was in use by {', '.join(sorted(used))}. Undo brings it back.")


def _is_chosen(name: str) -> bool:
    return appearance.chosen() == name

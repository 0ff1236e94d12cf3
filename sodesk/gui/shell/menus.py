"""The main window's menus, and the commands that only they give."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from sodesk.gui.lessons.workspace import StepDialog, present_lesson
from sodesk.gui.shell import appearance
from sodesk.gui.shell.files.exporting import Exporting
from sodesk.gui.shell.files.filing import Filing, recent
from sodesk.gui.shell.help import Manual
from sodesk.gui.shell.scenario_view import ScenarioView
from sodesk.gui.shell.sections import SECTIONS, widgets_of
from sodesk.gui.widgets.actions import Action, Actions
from sodesk.gui.widgets.layout import escaped
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.scenario.edits import Edit, users

Key = QKeySequence.StandardKey
_KEYS_FOR_NEW = {"beliefs": ["Ctrl+B"], "trees": ["Ctrl+T"]}
_HARMLESS = ("help", "window", "full screen", *appearance.CHOICES)
"""Commands that leave a half-typed text as it is."""


class WindowCommands(NamedTuple):
    """What only the window itself can tell or do."""

    is_open: Callable[[], bool]
    shows_gallery: Callable[[], bool]
    toggle_gallery: Callable[[], None]
    open_another: Callable[[], object]
    add_data: Callable[[], None]
    say: Callable[[str], None]


class Menus(Actions):
    def __init__(
        self, window: QMainWindow, filing: Filing, scenario_view: ScenarioView, own: WindowCommands
    ) -> None:
        super().__init__()
        self.window = window
        self.scenario_view = scenario_view
        self.document = scenario_view.document
        self.exporting = Exporting(scenario_view.item_view)
        self.manual: Manual | None = None
        self._filing = filing
        self._own = own
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_lesson(bar.addMenu("&Lesson"))
        self.fill(bar.addMenu("&Help"), Action("help", "&Manual", self._help, ["F1"]))

    def _is_on_item(self) -> bool:
        return not self._own.shows_gallery() and bool(self.document.section)

    def _fill_file(self, menu: QMenu) -> None:
        filing = self._filing
        own = self._own
        self.fill(
            menu,
            Action("new", "&New", filing.new, [Key.New]),
            Action("window", "New &Window", own.open_another, ["Ctrl+Shift+N"]),
            Action("open", "&Open…", filing.browse, [Key.Open]),
        )
        self.recent_menu = menu.addMenu("Open &Recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.fill(
            menu,
            Action("examples", "&Examples", own.toggle_gallery, ["Ctrl+E"], own.is_open, own.shows_gallery),
            None,
            Action("save", "&Save", filing.save, [Key.Save], own.is_open),
            Action("save as", "Save &As…", filing.save_as, [Key.SaveAs, "Ctrl+Shift+S"], own.is_open),
            None,
            Action(
                "export picture",
                "Export &Picture…",
                self.exporting.picture,
                ["Ctrl+Shift+E"],
                self._is_on_item,
            ),
            Action("export report", "Export Repor&t…", self.exporting.report, ["Ctrl+P"], own.is_open),
            None,
            Action("quit", "&Quit", QApplication.closeAllWindows, [Key.Quit, "Ctrl+Q"]),
        )

    def _fill_edit(self, menu: QMenu) -> None:
        history = self.document.history
        on_item = self._is_on_item
        self.fill(
            menu,
            Action("undo", "&Undo", history.undo, [Key.Undo], history.canUndo),
            Action("redo", "&Redo", history.redo, [Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"], history.canRedo),
            None,
        )
        new_menu = menu.addMenu("&New")
        self.scenario_view.new.setMenu(new_menu)
        for section, listed in SECTIONS.items():
            keys = _KEYS_FOR_NEW.get(section, [])
            create = partial(self._create, section)
            self.fill(new_menu, Action(f"new {listed.noun}", f"&{listed.noun.title()}", create, keys))
        self.fill(
            menu,
            Action("copy picture", "&Copy Picture", self.exporting.copy_picture, ["Ctrl+Shift+C"], on_item),
            Action("add data", "&Add Data…", self._own.add_data, ["Ctrl+I"]),
            Action("rename", "Re&name", self._rename, ["Ctrl+R"], on_item),
            Action("delete", "&Delete", self._delete, ["Ctrl+Delete", "Ctrl+Backspace"], on_item),
        )
        self.scenario_view.outline.offer(self["rename"], self["delete"])

    def _fill_view(self, menu: QMenu) -> None:
        def is_pinned() -> bool:
            return self.document.view.pinned is not None

        self.fill(
            menu,
            Action(
                "full screen",
                "&Full Screen",
                self._toggle_full_screen,
                ["F11"],
                checked=self.window.isFullScreen,
            ),
            Action("pin", "&Pin, to Compare", self.document.pin, ["Ctrl+K"], self._own.is_open, is_pinned),
            None,
        )
        for name in appearance.CHOICES:
            choose = partial(appearance.choose, name)
            self.fill(
                menu, Action(name, f"&{name.title()} colours", choose, checked=partial(_is_chosen, name))
            )

    def _fill_lesson(self, menu: QMenu) -> None:
        def can_be_a_step() -> bool:
            return self._is_on_item() and self.document.section != "lessons"

        self.fill(
            menu,
            Action("add step", "&Add This as a Step…", self._add_step, ["Ctrl+L"], can_be_a_step),
            Action(
                "present", "&Present", self._present, ["F5"], lambda: bool(self.document.committed.lessons)
            ),
        )

    def _run(self, action: Action, checked: bool = False) -> None:
        if action.name not in _HARMLESS:
            self._filing.finish_gesture()
        super()._run(action)

    def _present(self) -> None:
        present_lesson(self.window, self.document)

    def _add_step(self) -> None:
        StepDialog(self.window, self.document).open()

    def _help(self) -> None:
        self.manual = self.manual or Manual(self.window)
        workspace = self.scenario_view.workspace
        page = {"": "window", "utilities": "runs"}.get(self.document.section, self.document.section)
        if isinstance(workspace, PagedWorkspace):
            page = workspace.page_type.manual or page
        self.manual.open("tour" if self._own.shows_gallery() else page)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in recent():
            self.recent_menu.addAction(escaped(path), partial(self._filing.open, path))

    def _toggle_full_screen(self) -> None:
        if self.window.isFullScreen():
            self.window.showNormal()
        else:
            self.window.showFullScreen()

    def _create(self, section: str) -> None:
        if not self._own.is_open():
            self._filing.new()
        if create := widgets_of(section).create:
            create(self.window, self.document)
            self.scenario_view.workspace.setFocus()

    def _rename(self) -> None:
        self.scenario_view.panel.name.setFocus()
        self.scenario_view.panel.name.selectAll()

    def _delete(self) -> None:
        document = self.document
        section, name = document.path
        used = {str(path[1]) for path in users(document.scenario, section, name)}
        rest = [f"{section}.{other}" for other in document.scenario.section(section) if other != name]
        document.edit(f"delete {name}", [Edit("remove", (section, name))], rest[0] if rest else "")
        if used:
            self._own.say(f"“{name}” was in use by {', '.join(sorted(used))}. Undo brings it back.")


def _is_chosen(name: str) -> bool:
    return appearance.chosen() == name

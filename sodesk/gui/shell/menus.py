"""The main window's menus, and the commands that only they give.

A command with much code of its own imports it when it is run, so that the first window opens sooner.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from sodesk.core.cache import cached_property
from sodesk.gui.kinds import widgets_of
from sodesk.gui.shell import appearance
from sodesk.gui.shell.files.draws import has_draws, turn_draws_into_amounts
from sodesk.gui.shell.files.filing import Filing, recent
from sodesk.gui.shell.help import JOBS, Manual
from sodesk.gui.shell.item_commands import ItemCommands
from sodesk.gui.shell.scenario_view import ScenarioView
from sodesk.gui.shell.search_box import SEARCH_KEYS, SearchBox
from sodesk.gui.shell.search_entries import (
    Entry,
    command_entries,
    example_entries,
    item_entries,
    page_entries,
)
from sodesk.gui.shell.sections import SECTIONS
from sodesk.gui.widgets.actions import Action, Actions
from sodesk.gui.widgets.layout import escaped
from sodesk.gui.workspace.tabs import PagedWorkspace

if TYPE_CHECKING:
    from sodesk.gui.shell.files.exporting import Exporting

Key = QKeySequence.StandardKey
_TITLES_FOR_NEW = {
    "beliefs": "&Belief: a Coin, a Die or a Rate…",
    "groups": "&Group: Are They All Alike?…",
    "amounts": "A&mount: a Cost, a Size or an Effect…",
    "trees": "Decision &Tree",
    "searches": "&Search: Look On or Stop…",
    "runs": "&Run: a Repeated Gamble",
    "plans": "&Plan: What to Try Next",
    "utilities": "&Utility: an Attitude to Risk",
    "lessons": "&Lesson",
}
_KEYS_FOR_NEW = {"beliefs": ["Ctrl+B"], "trees": ["Ctrl+T"]}
_COLOURS = {"system": "Colours of the &System", "light": "&Light Colours", "dark": "&Dark Colours"}
_NO_LESSON = "There is no lesson to present yet. To begin one, go to a page and choose Lesson > Add This Page as a Step."
_HARMLESS = ("help", "tour", *JOBS, "keys", "window", "full screen", *appearance.CHOICES)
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
        self.manual: Manual | None = None
        self.search = SearchBox(window, self._entries)
        self.document.changed.connect(self.search.dismiss)
        self._items = ItemCommands(self.document, scenario_view.outline, own.say)
        self._filing = filing
        self._own = own
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_lesson(bar.addMenu("&Lesson"))
        self.fill(
            bar.addMenu("&Help"),
            Action("help", "&Manual", self._help, ["F1"]),
            Action("tour", "A &Tour", partial(self._show_manual, "tour")),
            None,
            *(Action(page, title, partial(self._show_manual, page)) for page, title in JOBS.items()),
            None,
            Action("keys", "The Window and Its &Keys", partial(self._show_manual, "window")),
            None,
            Action("search", "&Search Commands and Items", self.search.begin, [SEARCH_KEYS]),
        )

    @cached_property
    def exporting(self) -> "Exporting":
        from sodesk.gui.shell.files.exporting import Exporting

        return Exporting(self.scenario_view.item_view)

    def refresh(self) -> None:
        super().refresh()
        self.show_history()

    def show_history(self) -> None:
        """Undo and Redo alone. The history moves just after the change that has refreshed the rest."""
        history = self.document.history
        self.refresh_one("undo")
        self.refresh_one("redo")
        self["undo"].setText(f"&Undo {history.undoText()}")
        self["redo"].setText(f"&Redo {history.redoText()}")

    def _entries(self) -> list[Entry]:
        """All that the search box can find just now."""
        self.refresh()
        found = []
        if self._is_on_item():
            found += page_entries(self.scenario_view.workspace)
            for canvas in self.scenario_view.item_view.canvases():
                found += command_entries(canvas.actions(), "In the picture", canvas)
        adding = self.add_menu.actions()
        found += command_entries(adding, "Add")
        found += command_entries(
            [each for each in self.all() if each not in (*adding, self["search"])], "Command"
        )
        if self._own.is_open():
            found += item_entries(self.document)
        return found + example_entries(partial(self._filing.open, example=True))

    def _has_chosen(self) -> bool:
        has_item = bool(self.document.section) or bool(self.scenario_view.outline.chosen())
        return has_item and not self._own.shows_gallery()

    def _is_on_page(self) -> bool:
        return self._is_on_item() and self.document.section != "lessons"

    def _is_on_item(self) -> bool:
        return not self._own.shows_gallery() and bool(self.document.section)

    def _fill_file(self, menu: QMenu) -> None:
        filing = self._filing
        own = self._own
        self.fill(
            menu,
            Action("new", "&New Scenario", filing.new, [Key.New]),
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
                lambda: self.exporting.picture(),
                ["Ctrl+Shift+E"],
                self._is_on_item,
            ),
            Action(
                "export tables", "Export Tab&les…", lambda: self.exporting.workbook(), [], self._is_on_page
            ),
            Action(
                "export web page",
                "Export We&b Page…",
                lambda: self.exporting.web_page(),
                [],
                self._is_on_item,
            ),
            Action(
                "export report", "Export Repor&t…", lambda: self.exporting.report(), ["Ctrl+P"], own.is_open
            ),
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
        self.add_menu = menu.addMenu("&Add")
        for section, listed in SECTIONS.items():
            keys = _KEYS_FOR_NEW.get(section, [])
            create = partial(self._create, section)
            self.fill(self.add_menu, Action(f"new {listed.noun}", _TITLES_FOR_NEW[section], create, keys))
        self.fill(
            self.add_menu,
            Action("new diagnosis", "&Find a Fault: a Plan to Test and Repair…", self._new_diagnosis),
            None,
            Action("add data", "&Data from a File…", self._own.add_data, ["Ctrl+I"]),
        )
        turn_draws = partial(turn_draws_into_amounts, self.document)
        self.fill(
            menu,
            Action(
                "draws",
                "Turn Random Dra&ws into Amounts",
                turn_draws,
                enabled=partial(has_draws, self.document),
            ),
        )
        self.fill(
            menu,
            Action("rename", "Re&name", self.scenario_view.begin_renaming, ["Ctrl+R"], on_item),
            Action("duplicate", "Du&plicate", self._items.duplicate, ["Ctrl+D"], self._has_chosen),
            Action(
                "delete", "&Delete", self._items.delete, ["Ctrl+Delete", "Ctrl+Backspace"], self._has_chosen
            ),
            Action(
                "group", "&Group the Selected Beliefs", self._items.group, ["Ctrl+G"], self._items.can_group
            ),
            None,
            Action(
                "copy picture",
                "&Copy Picture",
                lambda: self.exporting.copy_picture(),
                ["Ctrl+Shift+C"],
                on_item,
            ),
            Action(
                "copy tables",
                "Copy &Tables",
                lambda: self.exporting.copy_tables(),
                ["Ctrl+Shift+T"],
                self._is_on_page,
            ),
        )
        self.scenario_view.outline.offer(self["rename"], self["duplicate"], self["delete"])
        self.scenario_view.outline.addAction(self["group"])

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
            Action("pin", "&Pin to Compare", self.document.pin, ["Ctrl+K"], self._own.is_open, is_pinned),
            None,
        )
        for name in appearance.CHOICES:
            choose = partial(appearance.choose, name)
            self.fill(menu, Action(name, _COLOURS[name], choose, checked=partial(_is_chosen, name)))

    def _fill_lesson(self, menu: QMenu) -> None:
        def is_on_lesson() -> bool:
            return self._is_on_item() and self.document.section == "lessons"

        self.fill(
            menu,
            Action("add step", "&Add This Page as a Step…", self._add_step, ["Ctrl+L"], self._is_on_page),
            Action("present", "&Present", self._present, ["F5"], self._own.is_open),
            None,
            Action(
                "export handout",
                "Export &Handout or Key…",
                lambda: self.exporting.handout(),
                [],
                is_on_lesson,
            ),
            Action(
                "export homework", "Export Home&work…", lambda: self.exporting.homework(), [], is_on_lesson
            ),
        )

    def _run(self, action: Action, checked: bool = False) -> None:
        if action.name not in _HARMLESS:
            self._filing.finish_gesture()
        super()._run(action)

    def _present(self) -> None:
        from sodesk.gui.lessons.workspace import present_lesson

        if self.document.committed.lessons:
            present_lesson(self.window, self.document)
        else:
            self._own.say(_NO_LESSON)

    def _add_step(self) -> None:
        from sodesk.gui.lessons.workspace import StepDialog

        StepDialog(self.window, self.document, self.scenario_view.workspace.shown).open()

    def _show_manual(self, page: str) -> None:
        self.manual = self.manual or Manual(self.window)
        self.manual.open(page)

    def _help(self) -> None:
        workspace = self.scenario_view.workspace
        page = {"": "window", "utilities": "catastrophes"}.get(self.document.section, self.document.section)
        if isinstance(workspace, PagedWorkspace):
            page = workspace.page_type.manual or page
        self._show_manual("tour" if self._own.shows_gallery() else page)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in recent():
            self.recent_menu.addAction(escaped(path), partial(self._filing.open, path))

    def _toggle_full_screen(self) -> None:
        if self.window.isFullScreen():
            self.window.showNormal()
        else:
            self.window.showFullScreen()

    def _new_diagnosis(self) -> None:
        from sodesk.gui.plans.diagnosis import DiagnosisDialog

        if not self._own.is_open():
            self._filing.new()
        DiagnosisDialog(self.window, self.document).open()

    def _create(self, section: str) -> None:
        if not self._own.is_open():
            self._filing.new()
        if section == "groups" and self._items.can_group():
            self._items.group()
        elif create := widgets_of(section).create:
            create(self.window, self.document)
            self.scenario_view.workspace.setFocus()


def _is_chosen(name: str) -> bool:
    return appearance.chosen() == name

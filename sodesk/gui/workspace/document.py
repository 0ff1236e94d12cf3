"""The open scenario and its view. Every change goes through here."""

import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from sodesk.files.scenarios import Source
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import escaped
from sodesk.gui.workspace.worker import Worker, patience
from sodesk.pages.amounts.sentences import made_sentence
from sodesk.pages.beliefs.observed import observed_sentence
from sodesk.scenario.amounts.typed_ranges import with_amounts
from sodesk.scenario.check import fault_of
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.lessons.renames import with_renames_followed
from sodesk.scenario.models import Scenario, Search, blank
from sodesk.scenario.variables.formulas import variables_of
from sodesk.scenario.variables.typed import currency_of
from sodesk.scenario.versions import KeptVersion, added_observations
from sodesk.scenario.view import ViewState

Edits = Iterable[Edit] | Callable[[], Iterable[Edit]]
"""Edits, or a function that makes them and may refuse with a Fault."""


class _Change(QUndoCommand):
    """A step between two scenarios. It keeps the one that is not on show, and the address at which to see each."""

    def __init__(self, text: str, document: "Document", after: Scenario, address: str) -> None:
        super().__init__(escaped(text).replace("\n", " "))
        self._document = document
        self._address_before = document.view.selected
        self._address_after = address
        self._other: Scenario | KeptVersion = after

    def undo(self) -> None:
        self._swap(self._address_after, self._address_before)

    def redo(self) -> None:
        self._swap(self._address_before, self._address_after)

    def _swap(self, old_address: str, new_address: str) -> None:
        document = self._document
        old = document.committed
        new = self._other.restored(old) if isinstance(self._other, KeptVersion) else self._other
        self._other = KeptVersion(old, new)
        is_renamed = not old.section_of(new_address) and not new.section_of(old_address)
        if old_address and new_address and is_renamed:
            document.view = document.view.renamed(old_address, new_address)
        document.show(new, new_address)


def _first_address(source: Source) -> str:
    """Of the item that a file opens on."""
    if "selected" in source.view.model_fields_set:
        return source.view.selected
    for section in ("groups", "beliefs", "trees", "plans", "utilities"):
        for name in source.scenario.section(section):
            return f"{section}.{name}"
    return ""


def _without_lessons(scenario: Scenario) -> Scenario:
    """Its variables and its other items."""
    kept: dict[str, Any] = {
        key: item for key, item in scenario if item and isinstance(item, dict) and key != "lessons"
    }
    return Scenario.model_construct(**kept)


def _adds_no_fault(before: Scenario, after: Scenario, section: str, name: str) -> bool:
    return fault_of(after, section, name) is None or fault_of(before, section, name) is not None


class Document(QObject):
    changed = Signal(bool)
    """The scenario or the view is new. True if pictures should glide to it."""
    expecting = Signal(str)
    """A dialog is likely to add an item to this section."""
    slid = Signal()
    """A setting of the page is new, and nothing else."""
    refused = Signal(str)
    observed = Signal(str)
    """The step just taken added observations or an amount, which this sentence names."""
    opening = Signal()
    """Another scenario is about to take this one's place."""
    leaving = Signal()
    """Another item is about to be selected."""
    command_wanted = Signal(str)
    """A workspace's button asks for the window's command of this name."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.token = ""
        """It is new for each scenario that is opened."""
        self.source = Source(blank(), ViewState())
        self.committed = self.source.scenario
        self.view = self.source.view
        self.checker = Worker(self)
        """Looks for a fault in what a drag has reached."""
        self._preview: Scenario | None = None
        self._sound_preview: Scenario | None = None
        """The latest of this drag that was found to have no new fault."""
        self._unshown: Scenario | None = None
        """One that waits for its check."""

    @property
    def scenario(self) -> Scenario:
        return self._preview or self.committed

    @property
    def is_previewing(self) -> bool:
        return self._preview is not None

    @property
    def section(self) -> str:
        """Of the selected item; empty if that is the scenario itself."""
        return self.scenario.section_of(self.view.selected)

    @property
    def name(self) -> str:
        return self.view.selected.partition(".")[2]

    @property
    def path(self) -> tuple[str, str]:
        return self.section, self.name

    def create(self, section: str, make: Callable[[Scenario], tuple[str, list[Edit]]]) -> None:
        """Add an item, and go to it. `make` gives its name and its edits."""
        try:
            name, edits = make(self.committed)
        except Fault as fault:
            self._refuse(fault)
        else:
            self.edit(f"add {name}", edits, f"{section}.{name}")

    def open(self, source: Source) -> None:
        self.opening.emit()
        self.checker.cancel()
        self.source = source
        self.view = source.view
        self.token = uuid.uuid4().hex
        self.history.clear()
        self.show(source.scenario, _first_address(source))

    def match_file(self, source: Source) -> None:
        """This is what the file now holds. The scenario may have been edited since."""
        self.source = source
        if self.committed is source.scenario:
            self.history.setClean()
        else:
            self.history.resetClean()

    def replace(self, text: str, scenario: Scenario, view: ViewState | None = None) -> None:
        """By another version of the same work, as one step that can be undone."""
        self.view = view or self.view
        self._take_step(text, scenario, self.view.selected)

    def pin(self) -> None:
        """Or let go of the pin."""
        pinned = None if self.view.pinned else _without_lessons(self.committed)
        self.view = self.view.model_copy(update={"pinned": pinned})
        self.changed.emit(False)

    def show(self, scenario: Scenario, address: str) -> None:
        glide = not self.is_previewing
        self.committed = scenario
        self._preview = None
        self.view = self.view.model_copy(update={"selected": address})
        self.changed.emit(glide)

    def select(self, address: str) -> None:
        self.leaving.emit()
        self.show(self.committed, address)

    def adjust(self, glide: bool = True, **settings: object) -> None:
        """Change how the selected item is viewed."""
        self.view = self.view.with_settings(**settings)
        self.changed.emit(glide)

    def slide(self, **settings: object) -> None:
        """One frame of a gesture on settings that only the page and its own controls show. It redraws nothing else."""
        self.view = self.view.with_settings(**settings)
        self.slid.emit()

    def edit(self, text: str, edits: Edits, select: str | None = None) -> bool:
        """Make one undoable change, or say why it is refused. A range that is set as a payoff makes an amount."""
        patience.begin()
        try:
            after = with_amounts(self.committed, edits() if callable(edits) else edits)
        except Fault as fault:
            self._refuse(fault)
            return False
        before = self.committed
        self._push(text, with_renames_followed(before, after), select)
        if select is None and len(after.amounts) == len(before.amounts) + 1:
            self.observed.emit(made_sentence(after, next(reversed(after.amounts))))
        return True

    @property
    def _item(self) -> object:
        return self.scenario.section(self.section).get(self.name) if self.section else None

    @property
    def unit(self) -> str:
        """Of the selected item's amounts. A search has its tree's."""
        item = self._item
        item = self.scenario.trees.get(item.tree) if isinstance(item, Search) else item
        return str(getattr(item, "unit", ""))

    def unit_edits(self, typed: str) -> list[Edit]:
        """A currency sign that is typed with an amount becomes the unit of a selected item that has none."""
        currency = currency_of(typed)
        if currency and hasattr(self._item, "unit") and not self.unit:
            return [put((*self.path, "unit"), currency)]
        return []

    def number(self, text: str, unit: str = "") -> float | None:
        """What was typed for a view's setting, or None, with the reason shown."""
        try:
            return variables_of(self.scenario).number(typed_number(text, unit), ())
        except Fault as fault:
            self._refuse(fault)
            return None

    def _refuse(self, fault: Fault) -> None:
        self.changed.emit(False)  # fields go back to what is true
        self.refused.emit(fault.sentence)

    def preview(self, edits: Iterable[Edit]) -> None:
        """Show a drag's present effect. Each preview replaces the one before, and a drag stops short of a fault.

        If looking for one takes long, the effect is shown meanwhile, and is taken back should there be one.
        """
        before = self.committed
        after = apply(before, edits)
        if not self.is_previewing:
            self._sound_preview = None
        is_sound = partial(_adds_no_fault, before, after, *self.path)
        self._unshown = after
        if not self.checker.request(is_sound, partial(self._checked, after)):
            self._unshown = None
            self._show_preview(after)

    def _show_preview(self, scenario: Scenario) -> None:
        self._preview = scenario
        self.changed.emit(False)

    def _checked(self, after: Scenario, is_sound: Future[bool]) -> None:
        if is_sound.result():
            self._sound_preview = after
            if self._unshown is after:
                self._show_preview(after)
        elif self._preview is after:
            self._show_preview(self._sound_preview or self.committed)
        elif self.committed is after:  # the drag has ended there
            text = self.history.undoText()
            self.history.undo()
            if self._sound_preview is not None:
                self._push(text, self._sound_preview, None)
        self._unshown = None

    def commit(self, text: str) -> None:
        """End a drag, as one undo step."""
        if self._preview is not None:
            self._push(text, self._preview, None)

    def _push(self, text: str, after: Scenario, select: str | None) -> None:
        if after == self.committed:
            self.show(self.committed, self.view.selected)
        else:
            self.view = self.view.only(self.committed)  # or a new item might inherit a deleted one's settings
            self._take_step(text, after, self.view.selected if select is None else select)

    def _take_step(self, text: str, after: Scenario, address: str) -> None:
        """Every change comes this way, so no observation can be added without a word."""
        added = added_observations(self.committed, after)
        self.history.push(_Change(text, self, after, address))
        if added:
            self.observed.emit(observed_sentence(added))

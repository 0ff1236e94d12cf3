"""What every workspace and every settings panel has in common."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLayout, QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.widgets.inputs import Field
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, TIGHT, WIDE
from sodesk.gui.widgets.verdict import Verdict
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.panel_sections import MethodSection, NotesSection
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.page import Blocked, Page
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.scenario import edits
from sodesk.scenario.faults import Path
from sodesk.scenario.items import rename

T = TypeVar("T")
TOOLS = "tools"
_PAST: dict[object, str] = {
    "history": "Start over",
    "seen": "Forget the facts reported",
    "absent": "Forget the facts reported",
    "started": "Take back the start",
    "watched": "Forget what was watched",
    "looks": "Forget that look",
    "times": "Forget that time",
}
"""Records that a later edit can leave at fault, and the button that then clears each."""


def tools(item: QWidget | QLayout) -> QWidget:
    """Mark controls that a slide leaves out."""
    widget = item if isinstance(item, QWidget) else holding(item)
    widget.setObjectName(TOOLS)
    return widget


class Workspace(QWidget):
    """One question: a verdict in a sentence, and the pictures that prove it."""

    drawn = Signal()

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.document = document
        self.worker = worker
        self.verdict = Verdict()
        self.fault = text_label(pixels=LARGE_TEXT)
        self.fault.setForegroundRole(QPalette.ColorRole.BrightText)
        self.fault.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._stale = Path()
        self.shown: Page | None = None
        self.forget = button("", self._forget)
        self.body = QWidget()
        self.controls = QWidget()
        """Shown in the panel."""
        self.pinned = text_label(soft=True)
        self.pinned.hide()
        self.column = column(
            self.verdict, self.pinned, self.fault, row(self.forget, None), (self.body, 1000), None
        )
        self.column.setContentsMargins(WIDE, WIDE, WIDE, GAP)
        self.column.setSpacing(GAP)
        self.setLayout(self.column)

    @property
    def method(self) -> str:
        """How what it shows is computed."""
        return ""

    @property
    def has_panel(self) -> bool:
        """Whether its item's settings are shown beside it just now."""
        return True

    def bring_panel(self) -> None:
        """Do what it takes to have one."""

    def _forget(self) -> None:
        """A look, or its time, stands alone. The other records are sequences of steps, and go as a whole."""
        if self._stale[2] in ("looks", "times") and len(self._stale) > 3:
            edit = edits.Edit("remove", self._stale[:4])
        else:
            edit = edits.put(self._stale[:3], None)
        self.document.edit("forget what no longer fits", [edit])

    def draw(self, glide: bool) -> None:
        """Show the selected item. A fault that is raised here is shown in its place."""
        raise NotImplementedError

    def build_ahead(self, view: Mapping[str, object]) -> None:
        """Make any widgets that an item with this saved view will need."""

    def show_alone(self) -> None:
        """On a slide, the pictures need the room."""
        for part in self.findChildren(QWidget, TOOLS):
            part.hide()

    def refresh(self, glide: bool) -> None:
        self._guarded(lambda: self.draw(glide))

    def _guarded(self, draw: Callable[[], None]) -> None:
        self.shown = None
        try:
            draw()
        except OBSTACLES as error:
            self.show_verdict(blocked_by(error))
        else:
            self._show_problem(self.shown if isinstance(self.shown, Blocked) else None)
        self.drawn.emit()

    def show_verdict(self, page: Page) -> None:
        self.shown = page
        self.verdict.setText(page.verdict)
        for canvas in self.body.findChildren(Canvas):
            canvas.setAccessibleDescription(page.verdict)
        self._show_problem(page if isinstance(page, Blocked) else None)

    def _show_problem(self, blocked: Blocked | None) -> None:
        path = blocked.fault_path if blocked else ()
        self._stale = path if len(path) > 2 and path[2] in _PAST else ()
        self.fault.setText(blocked.problem if blocked else "")
        self.fault.setVisible(blocked is not None)
        self.forget.setText(_PAST[self._stale[2]] if self._stale else "")
        self.forget.setVisible(bool(self._stale))
        self.body.setVisible(blocked is None)

    def later(self, compute: Callable[[], T], show: Callable[[T], None], *stale: Canvas) -> None:
        """Compute on the worker. If that takes long, the stale pictures are dimmed meanwhile."""

        def deliver(outcome: Future[T]) -> None:
            self._guarded(lambda: show(outcome.result()))

        if not self.worker.request(compute, deliver):
            for canvas in stale:
                canvas.dim()


class Panel(QWidget):
    """The selected item's name, its own settings, its workspace's controls, its notes and the page's method."""

    manual_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.document = workspace.document
        self._controls = workspace.controls
        self._workspace = workspace
        self.name = Field("Name", self._rename)
        self.name.setObjectName("title")
        self.name.setFont(font(LARGE_TEXT, bold=True))
        self.name.setToolTip("Click to rename")

    def lay_out(self, *items: QWidget | QLayout) -> None:
        """The workspace's controls come last, unless they are among the items."""
        if self._controls not in items:
            items = (*items, self._controls)
        self.note = NotesSection(self.document)
        self.method = MethodSection(self.manual_wanted.emit)
        layout = column(self.name, *items, self.note, self.method, None)
        layout.setContentsMargins(GAP + TIGHT, GAP, TIGHT, GAP)  # the scroll bar lies to the right
        self.setLayout(layout)

    def refresh(self) -> None:
        self.name.show_value(self.document.name)
        if not self.document.is_previewing:
            self.note.refresh()
            self.method.show_method(self._workspace.method)

    def _rename(self, new: str) -> None:
        document = self.document
        section, old = document.path
        if new != old:
            document.edit(
                f"rename {old}",
                lambda: rename(document.scenario, section, old, new),
                f"{section}.{new}",
            )


class ItemWidgets(NamedTuple):
    """What the window needs for one kind of item. Each kind's folder has one, as `WIDGETS` in its kind.py."""

    workspace: type[Workspace]
    panel: type[Panel]
    create: Callable[[QWidget, Document], object] | None = None
    """Adds a new item, perhaps after asking in a dialog."""

"""The canvas of a tree or a plan. It shows a page's scene, and turns gestures into that page's settings."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu

from sodesk.drawing.marks import ClickedFrame
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.drawing import LEAST_HEIGHT, LEAST_WIDTH, LEAST_ZOOM, MOST_ZOOM, TreeDrawing
from sodesk.drawing.trees.nodes import DrawnNode, key_of, path_of
from sodesk.gui.trees.waiting import computed_aside, hold_input
from sodesk.gui.widgets.actions import Action, Actions
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.charts.trees import DrawnTreeSettings, find_next

_ZOOM_STEP = 1.25
_OVERVIEW_ZOOM = 0.4
"""Any tree can be zoomed out this far, and a large one until it is all in view."""


class TreeCanvas(Canvas):
    """It shows the picture of a `DrawnTree`, whose settings are saved under `prefix`.

    While the worker is busy the picture is older than the document. A gesture whose meaning depends on what is
    drawn, such as Down, first calls `catch_up`, so that fast keys do just what slow ones would.
    """

    entered = Signal(str)
    """A text of the selected branch was double-clicked: "label", "chance" or "value"."""

    def __init__(self, workspace: Workspace, name: str, prefix: str = "") -> None:
        super().__init__(name)
        self.prefix = prefix
        self._document = workspace.document
        self._page_worker = workspace.worker
        self._own_worker = Worker(self)
        """For what a gesture needs at once: a search, or the edits to make."""
        self.drawing = TreeDrawing(Arrangement(DrawnNode()))
        self._drawn_scenario: object = None
        self._drawn_view: object = None
        self._revealed: object = None
        self._clicked: tuple[str, str] | None = None
        """The item's address and the target that was clicked, until the selection moves on."""
        self.commands = Actions()
        self.menu = QMenu(self)
        self.finder = QLineEdit(placeholderText="Find (Ctrl+F)")
        self.clicked.connect(self._click)
        self.double_clicked.connect(self._double_click)
        self.zoomed.connect(self._zoom)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self._add_keys()
        self.tools = self._make_tools()
        """The finder and the zoom buttons, for the page to place."""

    def _add_keys(self) -> None:
        moves: dict[str, Callable[[], object]] = {
            "Left": self._go_back,
            "Right": self._go_on,
            "Up": partial(self._go_beside, -1),
            "Down": partial(self._go_beside, 1),
            "Home": partial(self.go, []),
            "Esc": self._let_go,
        }
        for key, move in moves.items():
            QShortcut(QKeySequence(key), self, move).setContext(Qt.ShortcutContext.WidgetShortcut)
        self.offer(
            Action("fold", "Fold or unfold", self._fold, ["Space"]),
            Action("unfold all", "Unfold all", lambda: self._set(all=True, closed=None), ["*"]),
            Action("in", "Zoom in", partial(self._zoom, _ZOOM_STEP), ["+", "Ctrl++", "Ctrl+="]),
            Action("out", "Zoom out", partial(self._zoom, 1 / _ZOOM_STEP), ["-", "Ctrl+-"]),
            Action("fit", "Fit, or back to reading size", self._fit_whole, ["Ctrl+0"]),
            Action("names", "Show the nodes' names", self._toggle_names),
        )

    def _make_tools(self) -> QLayout:
        finder = self.finder
        finder.setAccessibleName("Find in the tree")
        finder.setMaximumWidth(120)
        finder.returnPressed.connect(self._find)
        focus_finder = partial(finder.setFocus, Qt.FocusReason.ShortcutFocusReason)
        QShortcut(QKeySequence.StandardKey.Find, self, focus_finder)
        QShortcut(QKeySequence("Esc"), finder, self.setFocus).setContext(Qt.ShortcutContext.WidgetShortcut)
        zooms = []
        for text, name in (("−", "out"), ("+", "in"), ("Fit", "fit")):
            zooms.append(button(text, self.commands[name].trigger, self.commands[name].text()))
            zooms[-1].setAccessibleName(self.commands[name].text())
            zooms[-1].setFixedWidth(40 if name == "fit" else 32)
        return row(finder, *zooms)

    def offer(self, *actions: Action | None) -> None:
        """Put actions in the context menu, and on their keys while the canvas has the focus."""
        self.commands.fill(self.menu, *actions)
        for action in filter(None, actions):
            self.commands[action.name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.addAction(self.commands[action.name])

    @property
    def settings(self) -> DrawnTreeSettings:
        return DrawnTreeSettings.saved(self._document.view.settings, self.prefix)

    def _set(self, **settings: object) -> None:
        self._document.adjust(False, **{self.prefix + key: value for key, value in settings.items()})

    @property
    def arrangement(self) -> Arrangement:
        return self.drawing.arrangement

    @property
    def path(self) -> list[int]:
        """Of the selection. It is never out of date."""
        return self.settings.path

    @property
    def node(self) -> DrawnNode:
        """The selection as it is drawn, or else the root."""
        return self.arrangement.root.at(self.path)

    @property
    def clicked_part(self) -> str:
        """What was clicked of the selected branch: "label", "chance", "value", "node" or nothing."""
        if self._clicked is None:
            return ""
        address, target = self._clicked
        part, _, key = target.partition(" ")
        return part if address == self._document.view.selected and path_of(key) == self.path else ""

    @property
    def _has_clicked_text(self) -> bool:
        return self.clicked_part.startswith(("label", "chance", "value"))

    @property
    def has_selection(self) -> bool:
        """Then digits are meant for it, and are never number keys."""
        return bool(self.path or self.clicked_part)

    @property
    def is_stale(self) -> bool:
        """Whether the document has changed since the picture was asked for."""
        document = self._document
        return self._drawn_scenario is not document.scenario or self._drawn_view is not document.view

    def catch_up(self) -> None:
        """Return when the picture is that of the document, or when none is coming."""
        hold_input(self._page_worker, until=lambda: not self.is_stale)

    def show_scene(self, scene: Scene, glide: bool = False) -> None:
        """A tree never glides. The worker delivers only its newest request, so the scene is the document's."""
        drawing = scene.marks[0]
        assert isinstance(drawing, TreeDrawing)
        self.drawing = drawing
        self._drawn_scenario = self._document.scenario
        self._drawn_view = self._document.view
        if self._has_clicked_text:
            scene = scene.plus(ClickedFrame(f"{self.clicked_part} {key_of(self.path)}"))
        is_new = self.scene is None or self.scene.subject != scene.subject
        super().show_scene(scene)
        if drawing.selected is None:
            if is_new:
                self._reveal_root()
                QTimer.singleShot(0, self, self._reveal_root)  # again, once the canvas has its size
            return
        situation = (scene.subject, drawing.selected.path, self.arrangement.rows)
        if situation != self._revealed:
            self._revealed = situation
            self._reveal_selection()
            QTimer.singleShot(0, self, self._reveal_selection)  # again, once the canvas has its size

    def _reveal_root(self) -> None:
        if self.drawing.selected is None:
            self.reveal(*self.arrangement.place_of(self.arrangement.root))

    def _reveal_selection(self) -> None:
        if self.drawing.selected:
            self.reveal(*self.arrangement.place_of(self.drawing.selected))

    def place_at(self, pixel: QPointF) -> tuple[float, float]:
        """In the scene's coordinates."""
        return self._data_at(pixel)

    def pan(self, across: float, down: float) -> None:
        """Move the picture by these pixels."""
        self._pull(across, down)

    def go(self, path: Sequence[int]) -> None:
        """Select a branch."""
        self._clicked = None
        self._set(at=key_of(path) or None)

    def _selected_steps(self) -> list[int]:
        """As much of the selected path as the tree has."""
        self.catch_up()
        return self.node.path

    def _go_back(self) -> None:
        self.go(self._selected_steps()[:-1])

    def _go_on(self) -> None:
        self.go([*self._selected_steps(), 0])

    def _go_beside(self, by: int) -> None:
        self.catch_up()
        self.go(self.arrangement.beside(self.node, by).path)

    def _let_go(self) -> None:
        """Go from a clicked text to its branch, and from a branch to no selection."""
        self.go(self.path if self._has_clicked_text else [])

    def _fold(self) -> None:
        self.catch_up()
        key = key_of(self.node.path)
        opened = set(self.settings.opened) - {key}
        closed = set(self.settings.closed) - {key}
        if self.node.closed:
            opened.add(key)
        else:
            closed.add(key)
        self._set(opened=sorted(opened) or None, closed=sorted(closed) or None, at=key or None)

    def _toggle_names(self) -> None:
        self._document.adjust(names=not self.settings.names or None)

    @property
    def _zoom_for_whole(self) -> float:
        """About the zoom at which everything is in view."""
        fitting = (self.height() - 40) / self.arrangement.row_pixels / self.arrangement.rows
        return max(LEAST_ZOOM, min(_OVERVIEW_ZOOM, fitting))

    def _zoom(self, factor: float) -> None:
        least = self._zoom_for_whole
        wanted = max(self.settings.zoom or 1.0, least) * factor
        self._set(zoom=float(f"{min(max(wanted, least), MOST_ZOOM):.3g}"))

    def _fit_whole(self) -> None:
        self.catch_up()
        arrangement = self.arrangement
        is_too_tall = arrangement.rows * arrangement.row_pixels * LEAST_HEIGHT > self.height()
        is_too_wide = arrangement.x.max() * LEAST_WIDTH > self.width()
        shrinks = (is_too_tall or is_too_wide) and not self.settings.zoom
        self._revealed = None
        self._set(zoom=self._zoom_for_whole if shrinks else None)

    def path_now(self, drawn: DrawnNode) -> list[int] | None:
        """Where a node of the picture is in the document. An editor knows if its branches have moved since."""
        return drawn.path

    def _click(self, target: str) -> None:
        part, _, key = target.partition(" ")
        if part == "belief":
            self._document.select(f"beliefs.{key}")
            return
        path = self.path_now(self.arrangement.root.at(path_of(key)))
        if path is None:
            self._document.refused.emit("That branch is no longer there.")
            return
        self._clicked = self._document.view.selected, f"{part} {key_of(path)}"
        self._set(at=key_of(path) or None)

    def _double_click(self, target: str) -> None:
        part = target.partition(" ")[0]
        if part == "node":
            self._fold()
        else:
            self.entered.emit(part)

    def _show_menu(self, point: QPoint) -> None:
        target = self.key_at(QPointF(point))
        if target and not target.startswith("belief"):
            self._click(target)
        self.setFocus()
        if shared := getattr(self.window(), "picture_menu", None):
            self.menu.addActions(shared.actions())
        self.menu.popup(self.mapToGlobal(point))

    def _find(self) -> None:
        self.catch_up()
        text = self.finder.text()
        source = self.drawing.source
        found = (
            computed_aside(self._own_worker, partial(find_next, source, text, self.path)) if source else None
        )
        if found is not None:
            self.go(found)
        else:
            self._document.refused.emit(f"Nothing here has the text “{text}”.")

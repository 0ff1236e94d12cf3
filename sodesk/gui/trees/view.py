"""The canvas of a tree or a plan: select, move about, fold, zoom and find."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from sodesk.core import limits
from sodesk.drawing.marks import ClickedFrame
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.drawing import LEAST_ZOOM, MOST_ZOOM, TreeDrawing, branches_scene
from sodesk.drawing.trees.nodes import OPEN_UP_TO, DrawnNode, grow, key_of, path_of
from sodesk.gui.widgets.actions import Action, Actions
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.workspace.document import Document
from sodesk.scenario.cache import by_identity


@by_identity(4)
def _arranged(
    source: Any, opened: tuple[str, ...], closed: tuple[str, ...], most: int, names: bool
) -> Arrangement:
    sprout = source.sprout
    return Arrangement(grow(sprout, opened, closed, most), names)


class TreeView(Canvas):
    """It shows anything that has a `sprout`. Settings are kept under `prefix`, for a second view of one item."""

    entered = Signal(str)
    """A text of the selected branch was double-clicked: "label", "chance" or "value"."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(name)
        self._document, self.prefix = document, ""
        self.plan = Arrangement(DrawnNode())
        self._source: Any = None
        self._revealed: object = None
        self._clicked: tuple[str, str] | None = None
        """The item's address and the target that was clicked, until the selection moves on."""
        self.clicked.connect(self._click)
        self.double_clicked.connect(self._double_click)
        self.zoomed.connect(self._zoom)
        self.commands, self.menu = Actions(), QMenu(self)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask)
        self.finder = QLineEdit(placeholderText="Find (Ctrl+F)")
        self.finder.setAccessibleName("Find")
        self.finder.setMaximumWidth(130)
        self.finder.returnPressed.connect(self._find)
        QShortcut(
            QKeySequence.StandardKey.Find,
            self,
            lambda: self.finder.setFocus(Qt.FocusReason.ShortcutFocusReason),
        )
        QShortcut(QKeySequence("Esc"), self.finder, self.setFocus).setContext(
            Qt.ShortcutContext.WidgetShortcut
        )
        moves: dict[str, Callable[[], object]] = {
            "Left": lambda: self.go(self.spot.path[:-1]),
            "Right": lambda: self.go([*self.spot.path, 0]),
            "Up": partial(self._beside, -1),
            "Down": partial(self._beside, 1),
            "Home": lambda: self.go([]),
            "Esc": self._step_back,
        }
        for key, move in moves.items():
            QShortcut(QKeySequence(key), self, move).setContext(Qt.ShortcutContext.WidgetShortcut)
        self.offer(
            Action("fold", "Fold or unfold", lambda: self._fold(self.spot), ["Space"]),
            Action("unfold all", "Unfold all", lambda: self._set(all=True, closed=None), ["*"]),
            Action("in", "Zoom in", partial(self._zoom, 1.25), ["+", "Ctrl++", "Ctrl+="]),
            Action("out", "Zoom out", partial(self._zoom, 0.8), ["-", "Ctrl+-"]),
            Action("fit", "Fit, or back to reading size", self._fit_whole, ["Ctrl+0"]),
            Action(
                "names",
                "Show the nodes' names",
                lambda: document.adjust(names=not document.view.setting("names", False) or None),
            ),
        )
        zooms = [
            button(text, self.commands[name].trigger, self.commands[name].text())
            for text, name in (("−", "out"), ("+", "in"), ("Fit", "fit"))
        ]
        for each in zooms:
            each.setFixedWidth(32)
        self.tools = row(self.finder, *zooms)

    def offer(self, *actions: Action | None) -> None:
        """In the context menu, and on their keys while the canvas has the focus."""
        self.commands.fill(self.menu, *actions)
        for action in filter(None, actions):
            self.commands[action.name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.addAction(self.commands[action.name])

    def _setting(self, key: str, default: Any) -> Any:
        return self._document.view.setting(self.prefix + key, default)

    def _set(self, **settings: object) -> None:
        self._document.adjust(False, **{self.prefix + key: value for key, value in settings.items()})

    @property
    def path(self) -> list[int]:
        return path_of(self._setting("at", ""))

    @property
    def spot(self) -> DrawnNode:
        return self.plan.root.at(self.path)

    @property
    def clicked_part(self) -> str:
        """What was clicked of the selected branch: "label", "chance", "value", "node" or nothing."""
        if self._clicked is None:
            return ""
        address, target = self._clicked
        part, _, key = target.partition(" ")
        return part if address == self._document.view.selected and path_of(key) == self.path else ""

    @property
    def has_selection(self) -> bool:
        """Then digits are meant for it, and are never number keys."""
        return bool(self.path or self.clicked_part)

    def _step_back(self) -> None:
        """From a clicked text to its branch, and from a branch to no selection."""
        self.go(self.path if self.clicked_part not in ("", "node") else [])

    def go(self, path: Sequence[int]) -> None:
        self._clicked = None
        self._set(at=key_of(path) or None)

    def arrange(self, source: Any) -> Arrangement:
        """The way to the selection is always open."""
        opened, closed = self._keys("opened"), self._keys("closed")
        rest = (
            limits.DRAWN if self._setting("all", False) else OPEN_UP_TO,
            self._document.view.setting("names", False),
        )
        self._source, self.plan, path = source, _arranged(source, opened, closed, *rest), self.path
        if self.spot.closed and len(self.spot.path) < len(path):
            closed = tuple(key for key in closed if path[: len(path_of(key))] != path_of(key))
            self.plan = _arranged(source, (*opened, key_of(path[:-1])), closed, *rest)
        return self.plan

    def show_drawing(self, drawing: TreeDrawing) -> None:
        subject = f"{self._document.view.selected} {self.prefix}"
        by_id = {id(node): node for node in self.plan.nodes}
        unknown = {by_id[each] for each in drawing.unknown}  # type: ignore[index]
        tints = {by_id[each]: tint for each, tint in drawing.tints.items()}  # type: ignore[index]
        drawing = replace(drawing, unknown=unknown, tints=tints)
        scene = branches_scene(subject, drawing, self._setting("zoom", 0.0) or None)
        if self.clicked_part not in ("", "node"):
            frame = ClickedFrame(f"{self.clicked_part} {key_of(self.path)}")
            scene = replace(scene, marks=[*scene.marks, frame])
        self.show_scene(scene)
        if drawing.selected and self._revealed != (now := (subject, drawing.selected.path, self.plan.rows)):
            self._revealed = now
            self._reveal()
            QTimer.singleShot(0, self, self._reveal)  # again, once the canvas has its size

    def _reveal(self) -> None:
        drawing = self.scene.marks[0] if self.scene else None
        if isinstance(drawing, TreeDrawing) and drawing.selected:
            self.reveal(*drawing.arrangement.place_of(drawing.selected))

    def _beside(self, by: int) -> None:
        """The next in this column."""
        column = [self.plan.spots[i] for i in np.flatnonzero(self.plan.x == self.plan.place_of(self.spot)[0])]
        self.go(column[min(max(column.index(self.spot) + by, 0), len(column) - 1)].path)

    def _fold(self, spot: DrawnNode) -> None:
        key = key_of(spot.path)
        opened, closed = ({*self._keys(name)} - {key} for name in ("opened", "closed"))
        (opened if spot.closed else closed).add(key)
        self._set(opened=sorted(opened) or None, closed=sorted(closed) or None, at=key or None)

    def renumber(self, above: Sequence[int], new: Callable[[int], int | None]) -> None:
        """The folds follow a node's branches to their new places."""
        depth, moved = len(above), dict[str, list[str]](opened=[], closed=[])
        for name, keys in moved.items():
            for path in map(path_of, self._keys(name)):
                if len(path) == depth or path[:depth] != list(above):
                    keys.append(key_of(path))
                elif (index := new(path[depth])) is not None:
                    keys.append(key_of([*above, index, *path[depth + 1 :]]))
        if any(tuple(keys) != self._keys(name) for name, keys in moved.items()):
            self._set(**{name: keys or None for name, keys in moved.items()})

    def _keys(self, name: str) -> tuple[str, ...]:
        return tuple(map(str, self._setting(name, [])))

    def _zoom(self, factor: float) -> None:
        now = self._setting("zoom", 0.0) or 1.0
        self._set(zoom=float(f"{min(max(max(now, self._whole) * factor, self._whole), MOST_ZOOM):.3g}"))

    @property
    def _whole(self) -> float:
        """About the zoom at which everything is in view."""
        return max(LEAST_ZOOM, min(0.4, (self.height() - 40) / self.plan.row_pixels / self.plan.rows))

    def _fit_whole(self) -> None:
        cramped = (
            self.plan.rows * self.plan.row_pixels * 0.8 > self.height()
            or self.plan.x.max() * 0.84 > self.width()
        )
        self._revealed = None
        self._set(zoom=self._whole if cramped and not self._setting("zoom", 0.0) else None)

    def _click(self, target: str) -> None:
        what, _, key = target.partition(" ")
        if what == "belief":
            self._document.select(f"beliefs.{key}")
        else:
            self._clicked = self._document.view.selected, target
            self._set(at=key or None)

    def _double_click(self, target: str) -> None:
        what = target.partition(" ")[0]
        self._fold(self.spot) if what == "node" else self.entered.emit(what)

    def _ask(self, point: QPoint) -> None:
        if (target := self.key_at(QPointF(point))) and not target.startswith("belief"):
            self._click(target)
        self.setFocus()
        if shared := getattr(self.window(), "picture_menu", None):
            self.menu.addActions(shared.actions())
        self.menu.popup(self.mapToGlobal(point))

    def _find(self) -> None:
        """The next spot whose label, name or belief has the text, folded away or not."""
        wanted, here = self.finder.text().strip().casefold(), self.path
        spots = grow(self._source.sprout, most=limits.DRAWN).in_order()
        found = [
            spot for spot in spots if wanted in f"{spot.label}\n{spot.name}\n{spot.belief or ''}".casefold()
        ]
        if found:
            self.go(next((path for spot in found if (path := spot.path) > here), found[0].path))
        else:
            self._document.refused.emit(f"Nothing here has the text “{self.finder.text()}”.")

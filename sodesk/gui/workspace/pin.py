"""Compare with a pinned scenario: an unseen stage draws it, and its curves and verdict are set beside the present ones."""

from PySide6.QtCore import QObject

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.workspace.stage import ItemView
from sodesk.pages.comparison import compared


class Pin(QObject):
    def __init__(self, stage: ItemView) -> None:
        super().__init__(stage)
        self._stage = stage
        self._twin: ItemView | None = None
        self._shown: object = None
        stage.drawn.connect(self._follow)

    def _follow(self) -> None:
        document = self._stage.document
        if document.view.pinned and document.view != self._shown:
            if self._twin is None:
                self._twin = ItemView()
                self._twin.setParent(self._stage.window())
                self._twin.hide()
                self._twin.drawn.connect(self._show)
            self._shown = document.view
            self._twin.set(document.view.pinned, document.view)
        self._show()

    def _show(self) -> None:
        if (twin := self._twin) is None:
            return
        workspace, document = self._stage.workspace, self._stage.document
        is_on = document.view.pinned is not None
        is_there = is_on and twin.document.path == document.path
        ghosts = {canvas.accessibleName(): canvas.scene for canvas in twin.canvases()} if is_there else {}
        for canvas in workspace.findChildren(Canvas):
            canvas.show_pinned(ghosts.get(canvas.accessibleName()))
        workspace.pinned.setVisible(is_on and document.section != "lessons")
        workspace.pinned.setText(
            compared(twin.workspace.verdict.text(), workspace.verdict.text())
            if is_there
            else "This was not there when you pinned."
        )

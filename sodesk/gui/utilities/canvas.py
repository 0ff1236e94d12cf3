"""The picture of a utility, whose points, surfaces, thresholds and start can be dragged."""

from sodesk.drawing.marks import Handle
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.workspace.document import Document
from sodesk.pages.utilities.pictures import UTILITY_PICTURE
from sodesk.scenario.edits import dragged_to, moved
from sodesk.scenario.faults import Path
from sodesk.scenario.utilities.edits import Editor


class UtilityCanvas(Canvas):
    def __init__(self, document: Document) -> None:
        super().__init__(UTILITY_PICTURE)
        self._document = document
        self._name = ""
        self._user = Path()
        self._grips: dict[str, float] = {}
        """By handle, its height before the drag began."""
        self.dragged.connect(self._drag)
        self.dropped.connect(self._drop)

    def set_subject(self, name: str | None, user: Path) -> None:
        """Say what a drag edits: the utility, and the run or the tree whose start is shown."""
        self._name = name or ""
        self._user = user

    def show_scene(self, scene: Scene, glide: bool = False) -> None:
        if not self._document.is_previewing:
            self._grips = {mark.key: mark.y for mark in scene.marks if isinstance(mark, Handle)}
        super().show_scene(scene, glide)

    def _drag(self, key: str, across: float, up: float) -> None:
        if self.scene is None or key == "position":  # that one changes the view, and not the scenario
            return
        x = self.scene.x
        y = self.scene.y
        scenario = self._document.committed
        low = float(x.value(x.low))
        high = float(x.value(x.high))
        position = float(x.value(min(max(across, x.low), x.high)))
        if key == "start":
            start = dragged_to(position, low, high, position if x.log else high - low)
            edits = [moved(scenario, (*self._user, "start"), start)]
        else:
            editor = Editor(scenario, self._name, (low, high))
            edits = editor.drag(key, position, up, self._grips[key], y.high - y.low)
        self._document.preview(edits)

    def _drop(self, key: str) -> None:
        self._document.commit("drag the start" if key == "start" else "drag the utility")

"""The picture of a utility, whose points, surfaces, thresholds and start can be dragged."""

from sodesk.drawing.marks import Handle
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import dragged_to, moved
from sodesk.scenario.faults import Path
from sodesk.scenario.utilities.edits import Editor


class UtilityCanvas(Canvas):
    def __init__(self, document: Document) -> None:
        super().__init__("The utility")
        self._document, self._name, self._user = document, "", Path()
        self._grips: dict[str, float] = {}
        self.dragged.connect(self._drag)
        self.dropped.connect(
            lambda key: document.commit("drag the start" if key == "start" else "drag the utility")
        )

    def show_utility(self, scene: Scene, name: str | None, user: Path, glide: bool) -> None:
        """`user` is the run or the tree whose start is shown."""
        self._name, self._user = name or "", user
        if not self._document.is_previewing:
            self._grips = {mark.key: mark.y for mark in scene.marks if isinstance(mark, Handle)}
        self.show_scene(scene, glide)

    def _drag(self, key: str, across: float, up: float) -> None:
        if self.scene is None or key == "position":
            return
        x, y, scenario = self.scene.x, self.scene.y, self._document.committed
        low, high, to = (float(x.value(place)) for place in (x.low, x.high, min(max(across, x.low), x.high)))
        if key == "start":
            edits = [
                moved(
                    scenario, (*self._user, "start"), dragged_to(to, low, high, to if x.log else high - low)
                )
            ]
        else:
            edits = Editor(scenario, self._name, (low, high)).drag(
                key, to, up, self._grips[key], y.high - y.low
            )
        self._document.preview(edits)

"""The Utility workspace."""

from functools import partial

from sodesk.core.utilities.utility import Standing
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.gui.utilities.curve import UtilityCanvas
from sodesk.gui.widgets.inputs import Field, Slider
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.jobs import Worker
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.utilities.pictures import height_axis, standing_marks, utility_scene
from sodesk.results.utilities import utility as utilities
from sodesk.scenario.edits import dragged_to, value_at
from sodesk.scenario.utilities.compile import compile_utility

_NOTCHES = 200
_KEY = "Drag a ring to move a point or a threshold, and a square to raise or lower a whole curve."


def shown_range(document: Document) -> tuple[float, float]:
    given = document.view.setting("range", [0.0])
    if len(given) == 2 and given[0] < given[1]:
        return given[0], given[1]
    return rounded_range(*utilities.span_of(document.committed, document.name))


class UtilityWorkspace(Workspace):
    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.curve = UtilityCanvas(document)
        self.curve.dragged.connect(lambda key, x, _: self._slide_to(x) if key == "position" else None)
        self.slider = Slider("Position", self._slide)
        self.position = Field("Position", lambda text: self._walk(document.number(text)))
        self.low, self.high = (
            Field(name, partial(self._show_from, end)) for end, name in enumerate(("From", "To"))
        )
        for field in (self.position, self.low, self.high):
            field.setFixedWidth(70)
        self.rewind = button(
            "Forget", lambda: document.adjust(position=None, fallen=None), "Go back to the start"
        )
        walk = row(
            "Slide the position",
            (self.slider, 1),
            self.position,
            self.rewind,
            "   Show",
            self.low,
            "to",
            self.high,
        )
        self.body.setLayout(column((self.curve, 1), text_label(_KEY, 12, soft=True), walk))

    def _slide(self, notch: int) -> None:
        low, high = shown_range(self.document)
        self._slide_to(low + (high - low) * notch / _NOTCHES)

    def _slide_to(self, x: float) -> None:
        low, high = shown_range(self.document)
        self._walk(dragged_to(x, low, high, high - low))

    def _walk(self, position: float | None) -> None:
        if position is not None:
            cliff = compile_utility(self.document.scenario, self.document.name).cliff
            self.document.adjust(
                False,
                position=position,
                fallen=cliff.arrive(position, self._standing().fallen).fallen or None,
            )

    def _show_from(self, end: int, text: str) -> None:
        ends = list(shown_range(self.document))
        if not text:
            self.document.adjust(range=None)
        elif (number := self.document.number(text)) is not None:
            ends[end] = number
            self.document.adjust(range=sorted(map(float, ends)))

    def _standing(self) -> Standing:
        scenario, name, view = self.document.scenario, self.document.name, self.document.view
        first = next(iter(utilities.starts_of(scenario, name).values()), sum(shown_range(self.document)) / 2)
        return compile_utility(scenario, name).cliff.arrive(
            view.setting("position", float(first)), view.setting("fallen", False)
        )

    def draw(self, glide: bool) -> None:
        document, (low, high) = self.document, shown_range(self.document)
        scenario, name, standing = document.scenario, document.name, self._standing()
        utility, x = compile_utility(scenario, name), Axis(low, high, "position")
        held: Scene | None = self.curve.scene if document.is_previewing else None
        y = held.y if held else height_axis(utility, x)
        scene, starts = utility_scene(scenario, name, utility, x, y), utilities.starts_of(scenario, name)
        user = next(iter(starts), ())
        if user:
            start = utility.cliff.arrive(starts[user], value_at(scenario, (*user, "starts_on")) == "lower")
            scene = scene.plus(*standing_marks(utility, start, x, y, "start", f"{user[1]} starts at"))
        if not user or standing.position != starts[user]:
            scene = scene.plus(*standing_marks(utility, standing, x, y, "position", "now at"))
        self.curve.show_utility(scene, name, user, glide)
        self.verdict.setText(utilities.verdict(utility, standing, low, high))
        self.slider.show_value(
            round(_NOTCHES * min(max((standing.position - low) / (high - low), 0), 1)), _NOTCHES
        )
        for field, value in ((self.position, standing.position), (self.low, low), (self.high, high)):
            field.show_value(f"{value:.10g}")

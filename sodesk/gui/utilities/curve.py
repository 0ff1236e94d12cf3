"""The view of a utility, along which one can slide."""

from functools import partial

from sodesk.drawing.solid import pulled
from sodesk.gui.utilities.canvas import UtilityCanvas
from sodesk.gui.utilities.cusp import CuspControls
from sodesk.gui.widgets.inputs import Field, Slider
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.utilities.curve import CURVE, CurvePage, CurveSettings, Range, shown_range, standing_of
from sodesk.pages.utilities.pictures import UTILITY_PICTURE
from sodesk.pages.utilities.surface import SURFACE_PICTURE
from sodesk.results.utilities.utility import unit_name_of
from sodesk.scenario.edits import dragged_to

_NOTCHES = 200
_FIELD_PIXELS = 120
"""Room for an amount of billions."""
_HINT = "Drag a ring to move a point or a threshold, and a square to raise or lower a whole curve."
_CUSP_HINT = "Drag the surface to turn it, and a ring or a square to reshape it."


def range_on_show(workspace: Workspace) -> Range:
    """That of the page. While there is none, as under a fault, it is the range that the page would have."""
    if isinstance(workspace.shown, CurvePage):
        return workspace.shown.range
    document = workspace.document
    return shown_range(document.committed, document.name, CurveSettings.saved(document.view.settings))


class CurveView(PageView[CurveSettings, CurvePage]):
    TYPE = CURVE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.surface = self.add_canvas(SURFACE_PICTURE)
        self.surface.pulled.connect(self._turn)
        self.surface.hide()
        self.cusp = CuspControls(document)
        self.cusp.hide()
        self.hint = text_label(_HINT, SMALL_TEXT, soft=True)
        self.curve = UtilityCanvas(document)
        self.add_canvas(UTILITY_PICTURE, self.curve)
        self.curve.dragged.connect(self._drag)
        self.slider = Slider("Total to try", self._slide)
        self.position = Field("Total to try", self._type_position)
        self.low = Field("Lowest total shown", partial(self._type_end, 0))
        self.high = Field("Highest total shown", partial(self._type_end, 1))
        for field in (self.position, self.low, self.high):
            field.setFixedWidth(_FIELD_PIXELS)
        self.rewind = button(
            "Reset", lambda: document.adjust(position=None, fallen=None), "Go back to the start"
        )
        walk = row(
            "Try a total",
            (self.slider, 1),
            self.position,
            self.rewind,
            "   Show",
            self.low,
            "to",
            self.high,
        )
        self.setLayout(column((row((self.surface, 5), (self.curve, 4)), 1), self.hint, self.cusp, walk))

    @property
    def settings(self) -> CurveSettings:
        """The axes hold still during a drag."""
        settings = super().settings
        scene = self.curve.scene
        if not (self.document.is_previewing and scene):
            return settings
        return settings.model_copy(update={"range": (scene.x.low, scene.x.high), "held_height": scene.y})

    @property
    def _unit(self) -> str:
        return unit_name_of(self.document.scenario, self.document.name)

    def _drag(self, key: str, across: float, _: float) -> None:
        if key == "position":
            self._slide_to(across)

    def _turn(self, across: float, down: float) -> None:
        self.document.adjust(False, turned=pulled(self.settings.turned, across, down))

    def _slide(self, notch: int) -> None:
        low, high = range_on_show(self.workspace)
        self._slide_to(low + (high - low) * notch / _NOTCHES)

    def _slide_to(self, position: float) -> None:
        low, high = range_on_show(self.workspace)
        self._walk_to(dragged_to(position, low, high, high - low))

    def _type_position(self, text: str) -> None:
        position = self.document.number(text, self._unit)
        if position is not None:
            self._walk_to(position)

    def _walk_to(self, position: float) -> None:
        """The surface that one arrives on depends on the one that one leaves."""
        document = self.document
        standing_under = partial(
            standing_of, document.scenario, document.name, shown=range_on_show(self.workspace)
        )
        before = standing_under(self.settings)
        after = standing_under(CurveSettings.model_construct(position=position, fallen=before.fallen))
        document.adjust(False, position=position, fallen=after.fallen or None)

    def _type_end(self, end: int, text: str) -> None:
        if not text:
            self.document.adjust(range=None)
            return
        ends = list(range_on_show(self.workspace))
        number = self.document.number(text, self._unit)
        if number is not None:
            ends[end] = number
            self.document.adjust(range=sorted(map(float, ends)))

    def show_page(self, page: CurvePage, glide: bool) -> None:
        self.curve.set_subject(page.name, page.user)
        super().show_page(page, glide)
        self.cusp.show_page(page, self.settings)
        if page.cusp:
            self.hint.setText(f"{_CUSP_HINT} {page.pictures[SURFACE_PICTURE].scene.legend}")
        else:
            self.hint.setText(_HINT)
        low, high = page.range
        share = min(max((page.position - low) / (high - low), 0), 1)
        self.slider.show_value(round(_NOTCHES * share), _NOTCHES)
        for field, value in ((self.position, page.position), (self.low, low), (self.high, high)):
            short = float(f"{value:.10g}")
            field.show_value(int(short) if short.is_integer() else short)

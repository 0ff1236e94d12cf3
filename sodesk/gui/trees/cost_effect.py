"""The view of Cost and effect, in whose pictures the willingness to pay is dragged."""

from functools import partial

from sodesk.gui.widgets.inputs import Choice, Field
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.trees.cost_effect.page import (
    ACCEPTABILITY,
    COST_EFFECT,
    EVPI,
    PLANE,
    POLICIES,
    CostEffectPage,
    CostEffectSettings,
)
from sodesk.results.trees.cost_effect import FEW_POLICIES
from sodesk.scenario.edits import Edit, dragged_to
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.criteria import set_price

_LOWEST_PICTURE = 110
"""Pixels, so that two of them and a full table fit a small window."""


class CostEffectView(PageView[CostEffectSettings, CostEffectPage]):
    TYPE = COST_EFFECT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plane = self.add_canvas(PLANE)
        self.acceptability = self.add_canvas(ACCEPTABILITY)
        self.evpi = self.add_canvas(EVPI)
        self.plane.dragged.connect(self._turn_line)
        for canvas in (self.acceptability, self.evpi):
            canvas.setMinimumHeight(_LOWEST_PICTURE)
            canvas.dragged.connect(lambda _, price, __: self._drag_to(price))
        for canvas in self.canvases.values():
            canvas.dropped.connect(lambda _: self.document.commit("drag the willingness to pay"))
        self.table = self.add_grid(POLICIES, FEW_POLICIES, wide_first=True)
        self.table.setWordWrap(True)
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self._curves = holding(column((self.acceptability, 5), (self.evpi, 4)))
        pictures = row((self.plane, 1), (self._curves, 1))
        self.setLayout(column((pictures, 1), self.legend, self.table, self.add_remark("scope")))

        self.price = Field("Willingness to pay", self._enter_price)
        self.price.setToolTip("The cost that one unit of the effect is worth. It sets the effect's weight.")
        self.against = Choice("Compare with", self._compare_with)
        self.against.setToolTip("The policy at the plane's origin")
        self.highest = Field("Prices up to", self._enter_highest, "automatic")
        settings = (column(each.accessibleName(), each) for each in (self.price, self.against, self.highest))
        self.controls.setLayout(column(Section("The comparison", *settings, is_open=True)))

    @property
    def settings(self) -> CostEffectSettings:
        return super().settings.model_copy(update={"held_rough": self.document.is_previewing})

    def _edits(self, page: CostEffectPage, price: float) -> list[Edit]:
        weight = -page.cost_weight * price
        return set_price(self.document.committed, self.document.name, page.pair.effect, weight)

    def _turn_line(self, _: str, effect: float, cost: float) -> None:
        """Past the upright, the price stays at its highest."""
        scene = self.plane.scene
        if scene and self.shown:
            side = 1 if scene.x.high >= -scene.x.low else -1
            self._drag_to(cost / effect if side * effect > 0 else self.shown.highest_price)

    def _drag_to(self, price: float) -> None:
        page = self.shown
        if page is None:
            return
        highest = page.highest_price
        if self.settings.highest_price != highest:  # the axis must hold still under the pointer
            self.document.adjust(False, **{"highest price": highest})
        self.document.preview(self._edits(page, dragged_to(price, 0, highest, highest)))

    def _enter_price(self, text: str) -> None:
        price = self.document.number(text or "0", self.document.unit)
        if price is not None and self.shown:
            self.document.edit("change the willingness to pay", partial(self._typed_edits, self.shown, price))

    def _typed_edits(self, page: CostEffectPage, price: float) -> list[Edit]:
        if price < 0:
            raise Fault((), "a willingness to pay cannot be negative")
        return self._edits(page, price)

    def _compare_with(self, index: int) -> None:
        if self.shown:
            self.document.adjust(against=self.shown.names[index] if index else None)

    def _enter_highest(self, text: str) -> None:
        highest = self.document.number(text or "0", self.document.unit)
        if highest is not None:
            self.document.adjust(True, **{"highest price": max(highest, 0) or None})

    def show_controls(self) -> None:
        self.highest.show_value(self.settings.highest_price or None)

    def show_page(self, page: CostEffectPage, glide: bool) -> None:
        self._curves.setVisible(ACCEPTABILITY in page.pictures)
        super().show_page(page, glide)
        self.legend.setText(page.pictures[PLANE].scene.legend)
        self.price.show_value(page.price)
        self.against.show_options(page.names, page.against)

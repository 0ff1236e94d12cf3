"""The controls of Sensitivity: what to move, and over which ranges."""

from collections.abc import Sequence
from functools import partial

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Blocked
from sodesk.pages.trees.sensitivity.page import (
    INPUTS_CHOSEN,
    MODES,
    SENSITIVITY,
    Moved,
    SensitivityPage,
    SensitivitySettings,
)

_FROM = 1
_TO = 2
"""The columns of the table of ranges that can be edited."""


class SensitivityView(PageView[SensitivitySettings, SensitivityPage]):
    TYPE = SENSITIVITY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas("Sensitivity")
        self.setLayout(column(self.canvas))
        self.mode = Choice("Move", lambda index: self.document.adjust(sweep=MODES[index]))
        self.inputs = [
            Choice(name, partial(self._choose, axis)) for axis, name in enumerate(("Across", "Up"))
        ]
        self._input_rows = [holding(row(choice.accessibleName(), (choice, 1))) for choice in self.inputs]
        self.ranges = Grid("Ranges", 6, True)
        self.ranges.edited.connect(self._set_range)
        self._moved: Sequence[Moved] = []
        heading = text_label("Sensitivity", bold=True)
        self.controls.setLayout(column(heading, self.mode, *self._input_rows, self.ranges))

    def _choose(self, axis: int, index: int) -> None:
        self.document.adjust(True, **{f"input {axis + 1}": self.inputs[axis].itemText(index)})

    def _set_range(self, index: int, cell: int, text: str) -> None:
        """An emptied cell, or a range of no width, brings back the usual range."""
        named, (low, high) = self._moved[index]
        ranges = {title: ends for title, ends in self.settings.ranges.items() if title not in named.titles}
        if text:
            typed = self.document.number(text)
            if typed is None:
                return
            other = high if cell == _FROM else low
            if typed != other:
                ranges[named.title] = sorted([typed, other])
        self.document.adjust(ranges=ranges or None)

    def show_controls(self) -> None:
        mode = self.settings.sweep
        self.mode.show_text(MODES, mode)
        for axis, input_row in enumerate(self._input_rows):
            input_row.setVisible(axis < INPUTS_CHOSEN[mode])

    def show_page(self, page: SensitivityPage, glide: bool) -> None:
        super().show_page(page, glide)
        self._show_inputs(page)

    def show_blocked(self, page: Blocked) -> None:
        if isinstance(page, SensitivityPage):
            self._show_inputs(page)
            return
        self._moved = []
        self.ranges.show_rows(["Input", "From", "To"], [])
        for choice in self.inputs:
            choice.clear()

    def _show_inputs(self, page: SensitivityPage) -> None:
        for choice, title in zip(self.inputs, page.chosen or ["", ""], strict=True):
            choice.show_text(page.offered, title)
        self._moved = page.moved
        table = page.tables["Ranges"]
        self.ranges.show_rows(table.headings, table.rows, [_FROM, _TO])

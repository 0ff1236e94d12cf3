"""The controls of Sensitivity: what to move, and over which ranges."""

from collections.abc import Sequence
from functools import partial

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Blocked
from sodesk.pages.trees.sensitivity.inputs import NamedInput
from sodesk.pages.trees.sensitivity.page import (
    HEADINGS,
    INPUTS_CHOSEN,
    MODES,
    PICTURE,
    RANGES,
    SENSITIVITY,
    TWO_WAY,
    Moved,
    SensitivityPage,
    SensitivitySettings,
)

_LOW = 2
_HIGH = 3
"""The columns of the table of ranges that can be edited."""
_MODE_TEXTS = ("One input", "Two inputs (map)", "Each input in turn (tornado)")
_WIDEST_LIST = 700
"""Pixels, for the list of inputs when it drops down."""


class SensitivityView(PageView[SensitivitySettings, SensitivityPage]):
    TYPE = SENSITIVITY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(PICTURE)
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self.mode = Choice("What to vary", lambda index: self.document.adjust(sweep=MODES[index]))
        self.inputs = [
            Choice(name, partial(self._choose, axis)) for axis, name in enumerate(("Input", "Second input"))
        ]
        self._input_rows = [holding(row(choice.accessibleName(), (choice, 1))) for choice in self.inputs]
        self.difference = Toggle(
            "Show the difference",
            lambda is_on: self.document.adjust(difference=is_on or None),
            "Draw how far today's choice is from the others, so that close lines come apart",
        )
        self.ranges = Grid(RANGES, 3, True)
        self.ranges.setToolTip("Type over Low or High to change a range. Empty the cell for the usual range.")
        self.ranges.setWordWrap(True)
        self.ranges.edited.connect(self._set_range)
        self._offered: Sequence[NamedInput] = []
        self._moved: Sequence[Moved] = []
        self._chosen = holding(column(*self._input_rows))
        self._page_layout = column(self._chosen, (self.canvas, 1), self.legend, self.ranges)
        self._in_panel = column()
        self.setLayout(self._page_layout)
        section = Section("What to vary", self.mode, self.difference, self._in_panel, is_open=True)
        self.controls.setLayout(column(section))

    def _choose(self, axis: int, index: int) -> None:
        self.document.adjust(True, **{f"input {axis + 1}": self._offered[index].title})

    def _set_range(self, index: int, cell: int, text: str) -> None:
        """An emptied cell, or a range of no width, brings back the usual range."""
        named, (low, high) = self._moved[index]
        ranges = {title: ends for title, ends in self.settings.ranges.items() if not named.is_called(title)}
        if text:
            typed = self.document.number(text, named.unit.name)
            if typed is None:
                return
            other = high if cell == _LOW else low
            if typed != other:
                ranges[named.title] = sorted([typed, other])
        self.document.adjust(ranges=ranges or None)

    def show_controls(self) -> None:
        mode = self.settings.sweep
        self.mode.show_options(_MODE_TEXTS, MODES.index(mode))
        self.difference.setChecked(self.settings.difference)
        self.difference.setVisible(mode != TWO_WAY)
        for axis, input_row in enumerate(self._input_rows):
            input_row.setVisible(axis < INPUTS_CHOSEN[mode])

    def show_page(self, page: SensitivityPage, glide: bool) -> None:
        super().show_page(page, glide)
        if self._page_layout.indexOf(self.ranges) < 0:
            self._page_layout.insertWidget(0, self._chosen)
            self._page_layout.addWidget(self.ranges)
        self.legend.setText(page.pictures[PICTURE].scene.legend)
        self._show_inputs(page)

    def show_blocked(self, page: Blocked) -> None:
        """The picture's place is hidden now, so the inputs and ranges, which may be what mends it, move to the panel."""
        self._in_panel.addWidget(self._chosen)
        self._in_panel.addWidget(self.ranges)
        if isinstance(page, SensitivityPage):
            self._show_inputs(page)
            return
        self._moved = []
        self.ranges.show_rows(HEADINGS, [])
        for choice in self.inputs:
            choice.clear()

    def _show_inputs(self, page: SensitivityPage) -> None:
        self._offered = page.offered
        names = [each.name for each in page.offered]
        longest = self.fontMetrics().horizontalAdvance(f"{max(names, key=len, default='')}MMM")
        for axis, choice in enumerate(self.inputs):
            choice.show_text(names, page.chosen[axis].name if page.chosen else "")
            choice.view().setMinimumWidth(min(longest, _WIDEST_LIST))
        self._moved = page.moved
        table = page.tables[RANGES]
        self.ranges.show_rows(table.headings, table.rows, [_LOW, _HIGH])

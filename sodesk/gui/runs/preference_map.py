"""The view of where a run's choice flips. A click on the map moves the run."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from sodesk.gui.widgets.inputs import Choice, Field
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.runs.preference_map import (
    MAP_PICTURE,
    PREFERENCE_MAP,
    RULE_OF_THUMB,
    WHY_PICTURE,
    PreferencePage,
    PreferenceSettings,
)
from sodesk.results.runs.spans import Span
from sodesk.scenario.edits import Edit, apply

_SHOWN_DIGITS = 6


def _spans_with(document: Document, ends: Mapping[str, list[float]]) -> dict[str, list[float]]:
    """The saved spans, with these in place of their inputs' own."""
    kept = PreferenceSettings.saved(document.view.settings).spans
    return {**{key: list(span) for key, span in kept.items()}, **ends}


class _InputChoice(QWidget):
    """Picks the input of one axis, and how far it is moved. `chosen` is given its id."""

    def __init__(self, document: Document, title: str, chosen: Callable[[str], None]) -> None:
        super().__init__()
        self._document = document
        self._ids: list[str] = []
        self._span: Span | None = None
        self.choice = Choice(title, lambda i: chosen(self._ids[i]))
        self.choice.setMinimumContentsLength(12)
        self.low = Field(f"{title}: from", partial(self._enter, 0))
        self.high = Field(f"{title}: to", partial(self._enter, 1))
        self.setLayout(row((self.choice, 3), "from", (self.low, 1), "to", (self.high, 1)))

    def _enter(self, end: int, text: str) -> None:
        document = self._document
        span = self._span
        if span is None:
            return
        number = document.number(text, document.unit if span.input.is_position else "")
        if number is None:
            return
        ends = [span.low, span.high]
        ends[end] = number
        if ends[0] >= ends[1]:  # the other end makes way
            ends[1 - end] = number + (1 - 2 * end) * (span.high - span.low)
        document.adjust(spans=_spans_with(document, {span.input.id: ends}))

    def show_span(self, titles: Mapping[str, str], span: Span) -> None:
        self._ids = list(titles)
        self._span = span
        self.choice.show_options(list(titles.values()), self._ids.index(span.input.id))
        for field, value in ((self.low, span.low), (self.high, span.high)):
            field.show_value(float(f"{value:.{_SHOWN_DIGITS}g}"))


class PreferenceView(PageView[PreferenceSettings, PreferencePage]):
    TYPE = PREFERENCE_MAP

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.map = self.add_canvas(MAP_PICTURE)
        self.map.pointed.connect(self._move_run)
        self.why = self.add_canvas(WHY_PICTURE)
        self.key = text_label(pixels=SMALL_TEXT, soft=True)
        rule = self.add_remark(RULE_OF_THUMB, text_label(pixels=SMALL_TEXT, soft=True))
        self.across = _InputChoice(document, "Horizontal axis", lambda each: document.adjust(across=each))
        self.up = _InputChoice(document, "Vertical axis", lambda each: document.adjust(axis=each))
        self.fit = button(
            "Recentre",
            lambda: document.adjust(map=None, spans=None),
            "Centre the map on the run as it is now",
        )
        hint = text_label("A click moves the run.", SMALL_TEXT, soft=True)
        choices = column(row("Across", (self.across, 1)), row("Up", (self.up, 1)))
        controls = tools(row((choices, 3), (column(self.fit, hint), 1)))
        self.setLayout(column((row((self.map, 7), (self.why, 3)), 1), self.key, rule, controls))

    def _move_run(self, x: float, y: float) -> None:
        document = self.document
        page = self.shown
        scene = self.map.scene
        if not (page and page.winners and scene and scene.read_off and scene.read_off(x, y)):
            return
        map_row, map_column = page.winners.nearest(x, y)
        values = {page.across: page.winners.x[map_column], page.up: page.winners.y[map_row]}

        def edits() -> list[Edit]:
            made: list[Edit] = []
            for span, value in values.items():
                made.append(span.input.move(apply(document.scenario, made), float(value)))
            return made

        # The axes are held, or each click would centre the map afresh.
        held = _spans_with(document, {span.input.id: [span.low, span.high] for span in values})
        document.view = document.view.with_settings(
            across=page.across.input.id, axis=page.up.input.id, spans=held
        )
        document.edit("move on the map", edits)

    def show_page(self, page: PreferencePage, glide: bool) -> None:
        self.across.show_span(page.titles, page.across)
        others = {key: title for key, title in page.titles.items() if key != page.across.input.id}
        self.up.show_span(others, page.up)
        if page.winners:  # an interim page leaves the old map there, dimmed
            self.key.setText(page.pictures[MAP_PICTURE].scene.legend)
            super().show_page(page, glide)

"""The view of a comparison: with which beliefs, and on what."""

from sodesk.gui.widgets.inputs import Choice, Ticks
from sodesk.gui.widgets.layout import button, column, row
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.compare.choices import CompareSettings, measure_kinds
from sodesk.pages.beliefs.compare.page import COMPARE, DIFFERENCE, EACH, TABLE, ComparePage
from sodesk.pages.page import Blocked

_DIRECTIONS = ("the highest", "the lowest")


class CompareView(PageView[CompareSettings, ComparePage]):
    TYPE = COMPARE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        pictures = row((self.add_canvas(EACH), 3), (self.add_canvas(DIFFERENCE), 2))
        self.setLayout(column((pictures, 1), self.add_grid(TABLE, 5)))
        self._offered: list[str] = []
        self.measure = Choice("Compare on", lambda i: document.adjust(measure=self.measure.itemText(i)))
        self.outcomes = Ticks("Outcomes that count", self._tick_outcomes)
        self.direction = Choice("Best is", lambda i: document.adjust(lowest=bool(i) or None))
        self.rivals = Ticks("Beliefs to compare with", self._tick_rivals)
        self.all = button(
            "All", lambda: document.adjust(rivals=self._offered), "Compare with every one of them"
        )
        on = row("Compare on", (self.measure, 1))
        self.controls.setLayout(
            column(
                Section(
                    "What is compared", on, self.outcomes, row("Best is", (self.direction, 1)), is_open=True
                ),
                Section("With", self.rivals, row(self.all, None), is_open=True),
            )
        )

    @property
    def _own_outcomes(self) -> tuple[str, ...]:
        return self.document.scenario.beliefs[self.document.name].outcomes

    def show_controls(self) -> None:
        self.direction.show_options(_DIRECTIONS, int(self.settings.lowest))

    def show_page(self, page: ComparePage, glide: bool) -> None:
        super().show_page(page, glide)
        self.measure.show_text(measure_kinds(self.document.scenario, self.document.name), page.measure.kind)
        self.outcomes.setVisible(page.measure.kind == "probability")
        self._show_event(page.measure.event)
        self._offered = page.offered
        rivals = set(page.rivals)
        self.rivals.show_ticks(page.offered, {i for i, name in enumerate(page.offered) if name in rivals})
        self.all.setVisible(len(page.rivals) < len(page.offered))

    def show_blocked(self, page: Blocked) -> None:
        self._show_event(self.settings.event)

    def _show_event(self, event: tuple[str, ...]) -> None:
        outcomes = self._own_outcomes
        self.outcomes.show_ticks(outcomes, {i for i, outcome in enumerate(outcomes) if outcome in event})

    def _tick_outcomes(self, chosen: list[int]) -> None:
        """Ticking them all would compare certainties, so then the one just ticked stands alone."""
        outcomes = self._own_outcomes
        if len(chosen) == len(outcomes):
            chosen = [self.outcomes.currentRow()]
        self.document.adjust(event=[outcomes[i] for i in chosen] or None)

    def _tick_rivals(self, chosen: list[int]) -> None:
        self.document.adjust(rivals=[self._offered[i] for i in chosen] or None)

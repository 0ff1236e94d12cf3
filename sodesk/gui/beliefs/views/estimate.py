"""The view of the posterior: compare it with another, zoom in on it, or group its outcomes."""

from collections.abc import Callable, Iterator
from functools import partial

from sodesk import words
from sodesk.gui.beliefs.change import ChangeNotice
from sodesk.gui.beliefs.views.density import DensityBox
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, MenuButton, Toggle
from sodesk.gui.widgets.layout import column, holding, row, set_stretch
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.components import COMPONENTS
from sodesk.pages.beliefs.estimate import (
    ESTIMATE,
    EVENTS,
    EXPECTATION,
    ITS_PRIOR,
    EstimateSettings,
    comparable,
)
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage
from sodesk.results.beliefs.belief import UNNAMED_GROUP
from sodesk.scenario.trees.rivals import choose_between, rivals_of


class EstimateView(PageView[EstimateSettings, BeliefPage]):
    TYPE = ESTIMATE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.density = DensityBox(self.document, self.add_canvas(DENSITY))
        self.events = self.add_canvas(EVENTS)
        self.expectation = self.add_canvas(EXPECTATION)
        self.expectation.setMaximumHeight(340)
        self.worth = self.add_remark("worth")
        self._side = holding(column((self.events, 30), None, self.worth, (self.expectation, 20), None))
        self._parts = row((self.density, 7), (self._side, 3))
        self.components = self.add_grid(COMPONENTS, 3, wide_first=True)
        self.notice = ChangeNotice(self.document, self.add_remark("change"))
        self.setLayout(column((self._parts, 1), self.components, self.notice))

        self.compare = Choice("Compare with", self._compare)
        self.zoom = Toggle(
            "Fit the picture to the data", lambda on: self.document.adjust(zoom=None if on else False)
        )
        self.grouping = Toggle(
            "Group the outcomes",
            self._group,
            "Join the outcomes that you give one name, such as even and odd",
        )
        self.groups = Grid("Groups", 6)
        self.groups.edited.connect(self._name_group)
        compare = row("Compare with", (self.compare, 1))
        self.best = MenuButton("Which is best?", self._contests)
        self.best.setToolTip("Make a tree that chooses among all the beliefs with these outcomes")
        picture = Section("Picture", compare, self.zoom, self.grouping, self.groups, is_open=True)
        self.controls.setLayout(column(self.best, picture))

    @property
    def _outcomes(self) -> tuple[str, ...]:
        return self.document.scenario.beliefs[self.document.name].outcomes

    def show_controls(self) -> None:
        settings = self.settings
        others = [ITS_PRIOR, *comparable(self.document.scenario, self.document.name)]
        current = 1 + others.index(settings.compare) if settings.compare in others else 0
        self.compare.show_options(["nothing", *others], current)
        self.zoom.setChecked(settings.zoom)
        self.best.setVisible(len(rivals_of(self.document.scenario, self.document.name)) > 1)

        outcomes = self._outcomes
        is_grouped = any(map(settings.groups.get, outcomes))
        self.grouping.setVisible(len(outcomes) > 2)
        self.grouping.setChecked(is_grouped)
        self.groups.setVisible(is_grouped and len(outcomes) > 2)
        if is_grouped:
            rows = [(outcome, settings.groups.get(outcome) or UNNAMED_GROUP) for outcome in outcomes]
            self.groups.show_rows(["Outcome", "Group"], rows, editable=[1], coloured=True)

    def hide_words(self) -> None:
        super().hide_words()
        self.notice.hide()

    def show_page(self, page: BeliefPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.density.show_page(page)
        self.notice.refresh()
        set_stretch(self._parts, self._side, 5 if EVENTS in page.pictures else 3)
        self._side.setVisible(len(page.pictures) > 1)

    def _contests(self) -> Iterator[tuple[str, Callable[[], object]]]:
        for outcome in self._outcomes:
            for seeks_most, word in ((True, "Highest"), (False, "Lowest")):
                make = partial(
                    choose_between, belief=self.document.name, outcome=outcome, seeks_most=seeks_most
                )
                yield f"{word} rate of {words.named(outcome)}", partial(self.document.create, "trees", make)

    def _compare(self, index: int) -> None:
        self.document.adjust(compare=self.compare.itemText(index) if index else None)

    def _group(self, on: bool) -> None:
        """At first, one or two outcomes stand alone against the rest."""
        alone = self._outcomes[: 2 if len(self._outcomes) > 3 else 1]
        self.document.adjust(groups={name: name for name in alone} if on else None)

    def _name_group(self, index: int, column: int, text: str) -> None:
        self.document.adjust(groups={**self.settings.groups, self._outcomes[index]: text})

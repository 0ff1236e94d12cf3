"""What a step, or a page that is exported, looks at."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sodesk.pages.catalogue import find_item
from sodesk.pages.page import Page
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.lessons.steps import shown_items
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.formulas import variables_of
from sodesk.scenario.view import ViewState


class Subject(NamedTuple):
    """An item of a scenario, on one of its pages."""

    scenario: Scenario
    view: ViewState

    @property
    def path(self) -> Path:
        section, _, name = self.view.selected.partition(".")
        return section, name

    def items(self) -> list[Path]:
        """All that its page depends on."""
        return shown_items(self.scenario, self.view.selected, self.view.settings)

    def page(self) -> Page:
        kind, name = find_item(self.scenario, self.view.selected)
        page_type = kind.left_on(self.view.settings)
        page: Page = page_type.compute(self.scenario, name, page_type.settings.saved(self.view.settings))
        return self.with_variables(page)

    def sure_variables(self) -> dict[str, float]:
        """The values of those that it uses. One that is uncertain, or has a fault, has none."""
        values = {}
        for section, name in self.items() if self.scenario.variables else ():
            if section == "variables":
                with suppress(Fault, ValueError):
                    values[str(name)] = variables_of(self.scenario)[str(name)]
        return values

    def with_variables(self, page: Page) -> Page:
        """Its page, with the variables that a step's words may quote."""
        return replace(page, variables=self.sure_variables)

    @property
    def pinned(self) -> "Subject | None":
        """The same in the scenario that it is compared with."""
        pinned = self.view.pinned
        return Subject(pinned, self.view) if pinned and pinned.section_of(self.view.selected) else None

"""A scenario's results, as Python and the command offer them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

from sodesk.core import limits
from sodesk.files.disk import ScenarioError
from sodesk.pages import catalogue, summary
from sodesk.pages.notebook import heading, shown, table_html
from sodesk.pages.page import Page, Table
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.results.json import JsonFigures
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState

DEFAULT_TRIALS = (1, 10)


@contextmanager
def reporting_faults() -> Iterator[None]:
    """Some faults show only in the computing."""
    try:
        yield
    except Fault as fault:
        raise ScenarioError(str(fault)) from None


class Results:
    """Each figure and page is computed when it is first asked for. A notebook shows every item's verdict.

    >>> import sodesk
    >>> results = sodesk.evaluate(sodesk.load("bet"))
    >>> results.get("trees", "bet", "best")
    ['pass']
    """

    def __init__(
        self, scenario: Scenario, trials: Iterable[int] = DEFAULT_TRIALS, view: ViewState | None = None
    ) -> None:
        self.scenario = scenario
        self._view = view or ViewState()
        self.trials = tuple(int(n) if isinstance(n, Integral) else n for n in trials)
        if not all(isinstance(n, int) and 0 <= n <= limits.SAMPLE_TRIALS for n in self.trials):
            raise ValueError(f"trials must be whole numbers from 0 to {limits.SAMPLE_TRIALS:,}")
        self._figures = JsonFigures(scenario, self.trials)

    def get(self, *path: str | int) -> Any:
        """Part of `to_dict()`, such as `get("trees", "bet", "evpi")`. Raises KeyError for an unknown step.

        >>> import sodesk
        >>> sodesk.evaluate(sodesk.load("bet")).get("trees", "bet", "options", "heads")
        {'value': -0.5, 'error': 0.0}
        """
        if not path:
            return self.to_dict()
        if path[0] == "notices":
            return self.to_dict()["notices"]
        with reporting_faults():
            return self._figures.at(path)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `sodesk eval --json` prints it.

        >>> import sodesk
        >>> sodesk.evaluate(sodesk.load("bet")).to_dict()["beliefs"]["coin"]["mean"]
        [0.5, 0.5]
        """
        with reporting_faults():
            figures = self._figures.at(())
            return {**figures, "notices": summary.notices(self.scenario, self._figures.missing)}

    def verdicts(self, *, details: bool = True) -> str:
        """The results in words, as `sodesk eval` prints them. Without `details`, the verdicts alone.

        >>> import sodesk
        >>> "“pass”" in sodesk.evaluate(sodesk.load("bet")).verdicts(details=False)
        True
        """
        with reporting_faults():
            return "\n\n".join(summary.blocks(self.scenario, self.trials if details else None))

    def pages(self, item: str) -> list[str]:
        """The ids of the pages of an item, such as "trees.bet". Raises KeyError if there is no such item.

        >>> import sodesk
        >>> sodesk.evaluate(sodesk.load("bet")).pages("trees.bet")[:2]
        ['tree', 'policy']
        """
        return [page.id for page in catalogue.find_item(self.scenario, item).kind.pages]

    def page(self, item: str, page: str | None = None, /, **settings: object) -> Page:
        """One page of an item, by its id; without one, the first. It is the page that the window shows.

        Its settings are those that the file was saved with, but for those that are given here.

        Raises KeyError for an unknown item or page, and ValueError for a setting that is unknown or makes no sense.

        >>> import sodesk
        >>> results = sodesk.evaluate(sodesk.load("bet"))
        >>> results.page("beliefs.coin", "estimate", zoom=False).figures["observations"]
        2.0
        """
        found = catalogue.find_item(self.scenario, item)
        page_type = found.kind.pages[0] if page is None else found.kind.named(page)
        saved = page_type.settings.saved(self._view.items.get(item, {}))
        result: Page = page_type.compute(self.scenario, found.name, saved.changed(settings))
        return result

    def __repr__(self) -> str:
        return self.verdicts(details=False)

    def _repr_html_(self) -> str:
        """A group stands for its members, as on the Overview."""
        from sodesk.pages.cards import card_addresses

        rows = []
        for item in card_addresses(self.scenario):
            if not item.startswith("lessons."):
                found = catalogue.find_item(self.scenario, item)
                try:
                    verdict = found.kind.verdict(self.scenario, found.name)
                except OBSTACLES as error:
                    verdict = blocked_by(error, self.scenario).problem
                rows.append([item, verdict, ", ".join(self.pages(item))])
        table = table_html(Table(["Item", "Verdict", "Pages"], rows), to_left=True)
        return shown(heading(self.scenario.title), table, *summary.notices(self.scenario))

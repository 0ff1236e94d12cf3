"""The page Describe: is the description of a problem in order? The description itself is the view's controls."""

from sodesk.pages.page import Page
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import compile_plan

WARNINGS = "slips"
_MOST_WARNINGS = 5


class DescribeSettings(Settings):
    action: int = 0
    """The number of the action whose effects are shown."""


def make(scenario: Scenario, name: str, settings: DescribeSettings) -> Page:
    """A fault does not block this page, since it is where the fault is mended."""
    try:
        warnings = plan_warnings(compile_plan(scenario, name))
    except Fault as fault:
        warnings = []
        verdict = f"⚠ {fault}"
    else:
        verdict = (
            "Some of this may be a slip." if warnings else "All is in order: the page Plan has what to do."
        )
    model = scenario.plans[name]
    if not model.actions or not model.goals:
        verdict = "Say what is true at the start, what can be done, and what you want."
    lines = [f"⚠ {Fault((), warning).sentence}" for warning in warnings[:_MOST_WARNINGS]]
    return Page(verdict=verdict, remarks={WARNINGS: "\n".join(lines)})


DESCRIBE = PageType("describe", "Describe", DescribeSettings, make, about="Facts, actions, goals and rules")

"""The page Describe: is the description of a problem in order? The description itself is the view's controls."""

from sodesk import words
from sodesk.pages.page import Page
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Plan, Scenario
from sodesk.scenario.plans.compile import compile_plan

WARNINGS = "slips"
_MOST_WARNINGS = 5


class DescribeSettings(Settings):
    action: int = 0
    """The number of the action whose effects are shown."""


def make(scenario: Scenario, name: str, settings: DescribeSettings) -> Page:
    """A fault does not block this page, since it is where the fault is mended."""
    model = scenario.plans[name]
    try:
        warnings = plan_warnings(compile_plan(scenario, name))
    except Fault as fault:
        warnings = []
        verdict = f"⚠ {words.named(name)} cannot be planned yet.\n{fault}"
    else:
        verdict = _check_sentence(name, model, len(warnings))
    if not model.actions or not model.goals:
        verdict = "Say what is true at the start, what can be done, and what you want.\nBegin with one action and one goal."
    lines = [f"⚠ {Fault((), warning).sentence}" for warning in warnings[:_MOST_WARNINGS]]
    return Page(verdict=verdict, remarks={WARNINGS: "\n".join(lines)})


def _check_sentence(name: str, model: Plan, warnings: int) -> str:
    parts = f"{words.counted(len(model.actions), 'action')} and {words.counted(len(model.goals), 'goal')}"
    if warnings:
        return f"{words.named(name)} has {parts}, with {words.counted(warnings, 'possible slip')}."
    return f"{words.named(name)} has {parts}, and is ready.\nNo slips were found. The Plan tab says what to do next."


DESCRIBE = PageType(
    "describe",
    "Describe",
    DescribeSettings,
    make,
    about="What is true, what can be done, and what do I want?",
    method=(
        "A situation is a set of facts. An action's outcome first makes some facts false, and then makes some true. "
        "A rule makes a fact true for as long as all its conditions are. "
        "The situations within the horizon are explored, to find actions that can never run and goals that are never reached. "
        "The description follows Myers (1992), section 4."
    ),
)

"""The page Describe: is the description of a problem in order? The description itself is the view's controls."""

from contextlib import suppress
from dataclasses import dataclass

from sodesk import words
from sodesk.pages.page import Page
from sodesk.pages.plans.warnings import beliefs_used_as_facts, plan_warnings
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.scenario.action_types import beliefs_used
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Plan, Scenario
from sodesk.scenario.plans.compile import CompiledPlan, compile_plan

WARNINGS = "slips"
_MOST_WARNINGS = 5


class DescribeSettings(Settings):
    action: int = 0
    """The number of the action whose effects are shown."""
    case: int = 0
    """Which of its cases, counted from 1. With 0, what it does in any other."""
    object: int = 0
    """The number of the object whose probabilities are shown."""
    hidden: int = 0
    """The number of the hidden draw whose outcomes are shown."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DescribePage(Page):
    probabilities: dict[str, list[str]]
    """By belief, each outcome's today."""
    drawn_afresh: str | None
    """A belief that seems to stand for one hidden fact, and that can be made hidden."""


def make(scenario: Scenario, name: str, settings: DescribeSettings) -> DescribePage:
    """A fault does not block this page, since it is where the fault is mended."""
    model = scenario.plans[name]
    try:
        plan = compile_plan(scenario, name)
    except Fault as fault:
        warnings = []
        afresh: set[str] = set()
        verdict = f"⚠ {words.named(name)} cannot be planned yet.\n{fault}"
    else:
        warnings = plan_warnings(plan)
        afresh = set(beliefs_used_as_facts(plan.world)) - {each.belief for each in model.hidden}
        verdict = _check_sentence(plan, len(warnings))
    if not model.actions or not model.goals:
        verdict = "Say what is true at the start, what can be done, and what you want.\nBegin with one action and one goal."
    lines = [f"⚠ {Fault((), warning).sentence}" for warning in warnings[:_MOST_WARNINGS]]
    return DescribePage(
        verdict=verdict,
        remarks={WARNINGS: "\n".join(lines)},
        probabilities=_probabilities(scenario, model),
        drawn_afresh=next((each.belief for each in model.actions.values() if each.belief in afresh), None),
    )


def _probabilities(scenario: Scenario, model: Plan) -> dict[str, list[str]]:
    probabilities = {}
    for belief in {name for _, name in beliefs_used(model) if name in scenario.beliefs}:
        with suppress(Fault):  # the verdict names it
            posterior = compile_belief(scenario, belief).belief
            probabilities[belief] = words.rates(posterior.mean, float(posterior.mean_errors.max()))
    return probabilities


def _check_sentence(plan: CompiledPlan, warnings: int) -> str:
    name = plan.name
    model = plan.model
    parts = f"{words.counted(len(plan.world.domain.actions), 'action')} and {words.counted(len(model.goals), 'goal')}"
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

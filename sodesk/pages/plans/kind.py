"""The pages of plans, in the order of their tabs, and what is printed of a plan."""

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.trees import tree_thumbnail
from sodesk.pages.plans.contingencies import contingencies, unit_of
from sodesk.pages.plans.describe import DESCRIBE
from sodesk.pages.plans.facts import FACTS
from sodesk.pages.plans.first_order import FIRST_ORDER, comparison_sentence
from sodesk.pages.plans.information import PLAN_INFORMATION
from sodesk.pages.plans.other_agent import OTHER_AGENT, guess_lines, guess_sentence
from sodesk.pages.plans.plan import PLAN, advice
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.types import ItemKind
from sodesk.results.plans.plan import analyse_plan
from sodesk.results.plans.recognition import guess, is_watching
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import compile_plan


def headline(scenario: Scenario, name: str) -> str:
    """Where another agent has been watched, the question is what it is up to."""
    analysis = analyse_plan(scenario, name)
    return guess_sentence(guess(analysis.plan)) if is_watching(analysis.plan) else advice(analysis)


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    analysis = analyse_plan(scenario, name)
    unit = unit_of(analysis)
    lines = []
    if is_watching(analysis.plan):
        lines += guess_lines(guess(analysis.plan))
        lines.append("If you act yourself, with all the goals as your own:")
        lines += advice(analysis).splitlines()
    worths = unit.numbers(analysis.tree.options)
    lines += [
        f"Expected value of {label}: {worth}"
        for label, worth in zip(analysis.tree.labels, worths, strict=True)
    ]
    lines += [f"Probability of {fact} now: {words.percent(p)}" for fact, p in analysis.hidden_facts.items()]
    if analysis.is_uncertain:
        lines += comparison_sentence(analysis).splitlines()
    return lines


def thumbnail(scenario: Scenario, name: str) -> Scene:
    source = contingencies(analyse_plan(scenario, name))
    return tree_thumbnail(name, source, source.amounts)


def notices(scenario: Scenario, name: str) -> list[str]:
    return list(plan_warnings(compile_plan(scenario, name)))


KIND = ItemKind(
    pages=[PLAN, DESCRIBE, PLAN_INFORMATION, FIRST_ORDER, FACTS, OTHER_AGENT],
    details=details,
    thumbnail=thumbnail,
    headline=headline,
    notices=notices,
)

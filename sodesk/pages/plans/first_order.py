"""The page First order: the best plan, beside that of one who treats each estimate as certain."""

from typing import Annotated

from sodesk import words
from sodesk.core.plans.first_order import Comparison
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings
from sodesk.pages.page import Page
from sodesk.pages.plans.contingencies import contingencies
from sodesk.pages.settings import Prefixed, Settings
from sodesk.pages.types import PageType
from sodesk.results.plans.plan import analyse_plan
from sodesk.scenario.models import Scenario

LEARNING_TREE = "Learning as it goes"
LEARNING_PREFIX = "order 2 "
FIRST_ORDER_TREE = "First order: the odds taken as known"
FIRST_ORDER_PREFIX = "order 1 "
_SIZE = (854, 215)


class FirstOrderSettings(Settings):
    learning: Annotated[DrawnTreeSettings, Prefixed(LEARNING_PREFIX)] = DrawnTreeSettings()
    first_order: Annotated[DrawnTreeSettings, Prefixed(FIRST_ORDER_PREFIX)] = DrawnTreeSettings()


def make(scenario: Scenario, name: str, settings: FirstOrderSettings) -> Page:
    analysis = analyse_plan(scenario, name)
    comparison = analysis.against_first_order
    learning = DrawnTree(contingencies(analysis), settings.learning)
    first_order = DrawnTree(contingencies(analysis, first_order=True), settings.first_order)
    return Page(
        verdict=comparison_sentence(comparison),
        figures={
            "the cost of not learning": comparison.loss,
            "what the first-order plan promises": comparison.promised,
            "the real worth of the first-order plan": comparison.real,
            "the worth of learning as you go": comparison.learning,
        },
        pictures={
            LEARNING_TREE: learning.picture(f"plans.{name} {LEARNING_PREFIX}", learning.selected, size=_SIZE),
            FIRST_ORDER_TREE: first_order.picture(
                f"plans.{name} {FIRST_ORDER_PREFIX}", first_order.selected, size=_SIZE
            ),
        },
    )


def comparison_sentence(comparison: Comparison) -> str:
    promised, real, learning = words.numbers([comparison.promised, comparison.real, comparison.learning])
    if not comparison.loss:
        return (
            "Taking the odds as known leads to as good a plan here. "
            f"It promises {promised}, and is really worth {real}."
        )
    return (
        f"The first-order plan promises {promised} and is really worth {real}. "
        f"Learning as you go is worth {learning}, so ignoring that costs {words.number(comparison.loss)}."
    )


FIRST_ORDER = PageType(
    "first-order",
    "First order",
    FirstOrderSettings,
    make,
    about="The plan of someone who takes the odds as known",
)

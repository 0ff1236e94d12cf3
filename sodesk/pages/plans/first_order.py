"""The page Value of learning: the best plan, beside that of one who treats each estimate as certain."""

from typing import Annotated

from sodesk.core.numbers import within
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.trees import DrawnTreeSettings
from sodesk.pages.page import Page, Picture
from sodesk.pages.plans.contingencies import Contingencies, contingencies, unit_of
from sodesk.pages.settings import Prefixed, Settings
from sodesk.pages.types import PageType
from sodesk.results.plans.plan import PlanAnalysis, analyse_plan
from sodesk.scenario.models import Scenario

LEARNING_TREE = "The best plan, which learns from each outcome"
LEARNING_PREFIX = "order 2 "
FIRST_ORDER_TREE = "The plan that treats each estimate as certain"
FIRST_ORDER_PREFIX = "order 1 "
_SIZE = (854, 215)


class FirstOrderSettings(Settings):
    learning: Annotated[DrawnTreeSettings, Prefixed(LEARNING_PREFIX)] = DrawnTreeSettings()
    first_order: Annotated[DrawnTreeSettings, Prefixed(FIRST_ORDER_PREFIX)] = DrawnTreeSettings()
    width: int = _SIZE[0]
    height: int = _SIZE[1]
    """In pixels, the room that each tree is folded to fit. The window gives its own."""


def make(scenario: Scenario, name: str, settings: FirstOrderSettings) -> Page:
    analysis = analyse_plan(scenario, name)
    comparison = analysis.against_first_order
    error = unit_of(analysis).error
    learning = contingencies(analysis)
    first_order = contingencies(analysis, first_order=True)

    def scene(source: Contingencies, own: DrawnTreeSettings, prefix: str) -> Scene:
        tree = source.drawn(own, len(analysis.plan.history), settings.width, settings.height)
        return tree.picture(f"plans.{name} {prefix}", tree.selected, room=settings.width).scene

    return Page(
        verdict=comparison_sentence(analysis),
        figures={
            "the cost of not learning": within(comparison.loss, 2 * error).or_exact,
            "what the plan that does not learn promises": within(comparison.promised, error).or_exact,
            "the expected value of the plan that does not learn": within(comparison.real, error).or_exact,
            "the expected value of learning as you go": within(comparison.learning, error).or_exact,
        },
        pictures={
            LEARNING_TREE: Picture(lambda: scene(learning, settings.learning, LEARNING_PREFIX), _SIZE),
            FIRST_ORDER_TREE: Picture(
                lambda: scene(first_order, settings.first_order, FIRST_ORDER_PREFIX), _SIZE
            ),
        },
    )


def comparison_sentence(analysis: PlanAnalysis) -> str:
    comparison = analysis.against_first_order
    unit = unit_of(analysis)
    loss = within(comparison.loss, 2 * unit.error)
    promised, real, learning = unit.numbers([comparison.promised, comparison.real, comparison.learning])
    without_learning = (
        f"The plan that treats each estimate as certain promises {promised}, and is really worth {real}."
    )
    if not comparison.loss:
        return f"Learning as you go leads to no better plan here.\n{without_learning}"
    headline = f"Learning as you go gains {unit.figure(loss)} on average."
    if loss.value <= loss.error:
        headline = f"Too close to call: learning as you go gains {unit.figure(loss)} on average."
    return f"{headline}\n{without_learning} The plan that learns is worth {learning}."


FIRST_ORDER = PageType(
    "first-order",
    "Value of learning",
    FirstOrderSettings,
    make,
    about="What would I lose by treating each estimate as certain?",
    method=(
        "The lower plan is that of a first-order planner, who fixes each probability at its estimate and never "
        "revises it. Its tree shows the values that such a planner expects. "
        "The same choices are then valued with the beliefs updated along each path, which gives what they are really "
        "worth. The gain is the best plan's expected value less that."
    ),
    released_title="First order",
)

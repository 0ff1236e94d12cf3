"""The page "Utility": what is a position worth?"""

import math
from dataclasses import dataclass

from pydantic import InstanceOf

from sodesk import words
from sodesk.core.utilities.attitude import TossUp, toss_up_within
from sodesk.core.utilities.utility import Catastrophe, Standing, Threshold
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import UTILITY_PICTURE, height_axis, standing_marks, utility_scene
from sodesk.results.utilities.utility import span_of, starts_of
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities.compile import compile_utility

Range = tuple[float, float]


class CurveSettings(Settings):
    range: tuple[Real, ...] = ()
    """The lowest and the highest position on show. Without them, the range fits the utility and its users."""
    position: Real | None = None
    """Where one has slid to. Without it, where the first run or tree that uses the utility starts."""
    fallen: bool = False
    """Whether one got there along the lower curve."""
    held_height: InstanceOf[Axis] | None = None
    """The axis of utilities, while a drag holds it still."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CurvePage(Page):
    name: str
    range: Range
    position: float
    user: Path
    """The run or the tree whose start is shown. Empty if nothing uses the utility."""


def shown_range(scenario: Scenario, name: str, settings: CurveSettings) -> Range:
    given = settings.range
    if len(given) == 2 and given[0] < given[1]:
        return given[0], given[1]
    return rounded_range(*span_of(scenario, name))


def standing_of(scenario: Scenario, name: str, settings: CurveSettings, shown: Range) -> Standing:
    """The position that the page is about, and the surface that one is on there."""
    position = settings.position
    if position is None:
        position = next(iter(starts_of(scenario, name).values()), sum(shown) / 2)
    return compile_utility(scenario, name).catastrophe.arrive(float(position), settings.fallen)


def _when(threshold: Threshold) -> str:
    return f"at or {'above' if threshold.side > 0 else 'below'} {words.number(threshold.at)}"


def _after_a_fall(catastrophe: Catastrophe) -> str:
    if catastrophe.halts:
        return "that ends it"
    return f"recover {_when(catastrophe.recover)}" if catastrophe.recover else "never recover"


def _attitude_sentence(toss_up: TossUp, span: float) -> str:
    if toss_up.risk_premium == 0:
        attitude = "is neutral to risk"
    else:
        attitude = "avoids risk" if toss_up.risk_premium > 0 else "seeks risk"
    decimals = words.decimals_at(span, 5)
    low, high, certain = (words.number(round(position, decimals)) for position in toss_up)
    return f"It {attitude}: a toss-up between {low} and {high} is as good as a sure {certain}."


def make(scenario: Scenario, name: str, settings: CurveSettings) -> CurvePage:
    utility = compile_utility(scenario, name)
    catastrophe = utility.catastrophe
    low, high = shown_range(scenario, name, settings)
    standing = standing_of(scenario, name, settings, (low, high))
    starts = starts_of(scenario, name)
    user = next(iter(starts), ())

    worth = utility.at(standing)
    figures = {"the position": standing.position}
    verdict = f"At {words.number(standing.position)} the utility is "
    if math.isnan(worth):
        verdict += "not finite"
    else:
        verdict += words.number(worth)
        figures["the utility"] = worth
    if catastrophe.fall:
        surface = "lower" if standing.fallen else "upper"
        verdict += (
            f", on the {surface} curve. You fall {_when(catastrophe.fall)}, and {_after_a_fall(catastrophe)}."
        )
        figures["the position of the fall"] = catastrophe.fall.at
        if catastrophe.recover and not catastrophe.halts:
            figures["the position of recovery"] = catastrophe.recover.at
    elif toss_up := toss_up_within(utility, standing, low, high):
        verdict += f". {_attitude_sentence(toss_up, high - low)}"
        figures["the sure value of the toss-up"] = toss_up.certainty_equivalent
    else:
        verdict += "."

    def draw() -> Scene:
        x = Axis(low, high, "position")
        y = settings.held_height or height_axis(utility, x)
        scene = utility_scene(scenario, name, utility, x, y)
        if user:
            start = catastrophe.arrive(starts[user], value_at(scenario, (*user, "starts_on")) == "lower")
            scene = scene.plus(*standing_marks(utility, start, x, y, "start", f"{user[1]} starts at"))
        if not user or standing.position != starts[user]:
            scene = scene.plus(*standing_marks(utility, standing, x, y, "position", "now at"))
        return scene

    return CurvePage(
        verdict=verdict,
        figures=figures,
        pictures={UTILITY_PICTURE: Picture(draw)},
        name=name,
        range=(low, high),
        position=standing.position,
        user=user,
    )


CURVE = PageType("curve", "Utility", CurveSettings, make, about="What a position is worth")

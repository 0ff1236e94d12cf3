"""The page "Utility": what is a total worth?"""

import math
from dataclasses import dataclass

from pydantic import InstanceOf

from sodesk import words
from sodesk.core.utilities.attitude import TossUp, toss_up_within
from sodesk.core.utilities.utility import Catastrophe, Standing, Threshold, Utility
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import (
    UTILITY_PICTURE,
    height_axis,
    standing_marks,
    surface_names,
    utility_scene,
)
from sodesk.results.utilities.utility import span_of, starts_of, unit_name_of
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities.compile import compile_utility
from sodesk.units import NO_UNIT, Unit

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


def _when(threshold: Threshold, unit: Unit) -> str:
    return f"{unit.threshold(threshold.at)} or {'more' if threshold.side > 0 else 'less'}"


def _catastrophe_headline(name: str, catastrophe: Catastrophe, fall: Threshold, unit: Unit) -> str:
    opening = f"Under {words.named(name)}, {_when(fall, unit)} is"
    if catastrophe.halts:
        return f"{opening} ruin, and nothing more is played."
    if catastrophe.recover:
        return f"{opening} a catastrophe, and recovery takes {_when(catastrophe.recover, unit)}."
    return f"{opening} a catastrophe, with no recovery."


def _attitude_headline(name: str, toss_up: TossUp) -> str:
    if toss_up.risk_premium == 0:
        return f"{words.named(name)} is neutral to risk: a gamble is worth just its average."
    if toss_up.risk_premium > 0:
        return f"{words.named(name)} is cautious: a gamble is worth less than its average."
    return f"{words.named(name)} is bold: a gamble is worth more than its average."


def _toss_sentence(toss_up: TossUp, span: float, unit: Unit) -> str:
    decimals = words.decimals_at(span, 5)
    low, high, certain = (unit.number(round(position, decimals)) for position in toss_up)
    mean = unit.number(round((toss_up.low + toss_up.high) / 2, decimals))
    return (
        f"For example, an even chance of ending at {low} or {high} averages {mean}, "
        f"and is as good as a sure {certain} (its certainty equivalent)."
    )


def _height_sentence(utility: Utility, standing: Standing, unit: Unit) -> str:
    height = utility.at(standing)
    sentence = f"At {unit.given(standing.position)} the utility is "
    sentence += "not finite" if math.isnan(height) else NO_UNIT.number(height)
    if standing.fallen:
        sentence += f", since you are {surface_names(utility.catastrophe)['lower']}"
    return f"{sentence}."


def _verdict(
    name: str, utility: Utility, standing: Standing, shown: Range, unit: Unit
) -> tuple[str, dict[str, float]]:
    catastrophe = utility.catastrophe
    figures = {"the total": standing.position}
    height = utility.at(standing)
    if not math.isnan(height):
        figures["the utility"] = height
    detail = _height_sentence(utility, standing, unit)
    if catastrophe.fall:
        headline = _catastrophe_headline(name, catastrophe, catastrophe.fall, unit)
        figures["the threshold of the catastrophe"] = catastrophe.fall.at
        if catastrophe.recover and not catastrophe.halts:
            figures["the threshold of recovery"] = catastrophe.recover.at
    elif toss_up := toss_up_within(utility, standing, *shown):
        headline = _attitude_headline(name, toss_up)
        detail = f"{_toss_sentence(toss_up, shown[1] - shown[0], unit)} {detail}"
        figures["the certainty equivalent of the toss"] = toss_up.certainty_equivalent
    else:
        headline = f"{words.named(name)} shows no one attitude to risk over this range."
        detail = f"A coin toss within it has no single certainty equivalent. {detail}"
    return f"{headline}\n{detail}", figures


def make(scenario: Scenario, name: str, settings: CurveSettings) -> CurvePage:
    utility = compile_utility(scenario, name)
    catastrophe = utility.catastrophe
    unit = Unit(unit_name_of(scenario, name))
    low, high = shown_range(scenario, name, settings)
    standing = standing_of(scenario, name, settings, (low, high))
    starts = starts_of(scenario, name)
    user = next(iter(starts), ())
    verdict, figures = _verdict(name, utility, standing, (low, high), unit)

    def draw() -> Scene:
        x = Axis(low, high, "latest payoff" if catastrophe.follows_last else "total", unit=unit)
        y = settings.held_height or height_axis(utility, x)
        scene = utility_scene(scenario, name, utility, x, y)
        if user:
            start = catastrophe.arrive(starts[user], value_at(scenario, (*user, "starts_on")) == "lower")
            scene = scene.plus(*standing_marks(utility, start, x, y, "start", "start"))
        if not user or standing.position != starts[user]:
            scene = scene.plus(*standing_marks(utility, standing, x, y, "position", "trying"))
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


CURVE = PageType(
    "curve",
    "Utility",
    CurveSettings,
    make,
    about="What is each total really worth to you?",
    method=(
        "The even chance is between the totals a quarter and three quarters along the range on show. Its certainty equivalent "
        "is the total whose utility is the mean of theirs. A catastrophe is the fold of Myers (1993): reaching one threshold "
        "drops you from the upper curve to the lower, and only reaching the other puts you back. Between them, the curve "
        "that applies depends on where you have been."
    ),
)

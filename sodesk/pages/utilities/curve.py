"""The page "Utility": what is a total worth?"""

import math
from dataclasses import dataclass
from functools import partial

from pydantic import InstanceOf

from sodesk import words
from sodesk.core.cache import by_value
from sodesk.core.runs.option import Option
from sodesk.core.utilities.attitude import TossUp, toss_up_within
from sodesk.core.utilities.cusp import Cusp
from sodesk.core.utilities.utility import Catastrophe, Standing, Threshold, Utility
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Real, Settings, Whole
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import (
    UTILITY_KEY,
    UTILITY_PICTURE,
    height_axis,
    standing_marks,
    surface_names,
    utility_scene,
)
from sodesk.pages.utilities.surface import FIRST_VIEW, SURFACE_PICTURE, CuspSurface
from sodesk.results.utilities.utility import options_of, span_of, starts_of, unit_name_of
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities.compile import compile_utility, cusp_of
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
    turned: tuple[Real, Real] = FIRST_VIEW
    """The yaw and the pitch of a cusp's surface, in degrees."""
    paths: Whole = 0
    """Whose sample runs are drawn on it: a position among the options that use the cusp. Past the last, nobody's."""
    samples: int = 0
    """The seed of those runs."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CurvePage(Page):
    name: str
    range: Range
    position: float
    user: Path
    """The run or the tree whose start is shown. Empty if nothing uses the utility."""
    cusp: Cusp | None
    options: list[str]
    """Of a cusp, the names of those whose sample runs can be drawn."""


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
        return f"{words.named(name)} is neutral to risk over this range: a gamble is worth just its average."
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
    name: str, utility: Utility, standing: Standing, shown: Range, unit: Unit, is_cusp: bool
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
    elif is_cusp:
        headline = f"{words.named(name)} is one smooth curve, which folds once its split is above 0."
    elif toss_up := toss_up_within(utility, standing, *shown):
        headline = _attitude_headline(name, toss_up)
        detail = f"{_toss_sentence(toss_up, shown[1] - shown[0], unit)} {detail}"
        figures["the certainty equivalent of the toss"] = toss_up.certainty_equivalent
    else:
        headline = f"{words.named(name)} shows no one attitude to risk over this range."
        detail = f"A coin toss within it has no single certainty equivalent. {detail}"
    return f"{headline}\n{detail}", figures


def _options_on(scenario: Scenario, name: str) -> dict[str, Option]:
    """Those that are scored by this utility, under names for a list."""
    utility = compile_utility(scenario, name)
    options = {key: option for key, option in options_of(scenario, name).items() if option.utility is utility}
    has_one_run = len({run for run, _ in options}) == 1
    return {label if has_one_run else f"{run}: {label}": option for (run, label), option in options.items()}


_surface_of = by_value(2)(CuspSurface)


def make(scenario: Scenario, name: str, settings: CurveSettings) -> CurvePage:
    utility = compile_utility(scenario, name)
    catastrophe = utility.catastrophe
    unit = Unit(unit_name_of(scenario, name))
    low, high = shown_range(scenario, name, settings)
    standing = standing_of(scenario, name, settings, (low, high))
    starts = starts_of(scenario, name)
    user = next(iter(starts), ())
    cusp = cusp_of(scenario, name)
    options = _options_on(scenario, name) if cusp else {}
    verdict, figures = _verdict(name, utility, standing, (low, high), unit, cusp is not None)
    x = Axis(low, high, "latest payoff" if catastrophe.follows_last else "total", unit=unit)

    def draw_surface(cusp: Cusp) -> Scene:
        option = next(iter(list(options.values())[settings.paths :]), None)
        return _surface_of(cusp, x, option, settings.samples).scene(name, settings.turned, standing)

    def draw() -> Scene:
        y = settings.held_height or height_axis(utility, x)
        scene = utility_scene(scenario, name, utility, x, y)
        if user:
            start = catastrophe.arrive(starts[user], value_at(scenario, (*user, "starts_on")) == "lower")
            scene = scene.plus(*standing_marks(utility, start, x, y, "start", "start"))
        if not user or standing.position != starts[user]:
            scene = scene.plus(*standing_marks(utility, standing, x, y, "position", "trying"))
        return scene

    pictures = {UTILITY_PICTURE: Picture(draw, key=UTILITY_KEY)}
    if cusp:
        surface = Picture(partial(draw_surface, cusp), (480, 460))
        pictures = {SURFACE_PICTURE: surface, UTILITY_PICTURE: Picture(draw, (374, 460), key=UTILITY_KEY)}
    return CurvePage(
        verdict=verdict,
        figures=figures,
        pictures=pictures,
        name=name,
        range=(low, high),
        position=standing.position,
        user=user,
        cusp=cusp,
        options=list(options),
    )


CURVE = PageType(
    "curve",
    "Utility",
    CurveSettings,
    make,
    about="What is each total really worth to you?",
    method=(
        "The even chance is between the totals a quarter and three quarters along the range on show. Its "
        "certainty equivalent is the total whose utility is the mean of theirs."
    ),
    method_with={
        "catastrophe": (
            "A catastrophe is the fold of Myers (1993): reaching one threshold drops you from the upper "
            "curve to the lower, and only reaching the other puts you back. Between them, the curve that "
            "applies depends on where you have been."
        ),
        "cusp": (
            "A cusp is the surface y³ − split y = (x − centre) / width, of which section 8 of that paper "
            "takes cross-sections. Its curves are the largest and the smallest root, in closed form."
        ),
    },
)

"""How many more observations it takes, for an interval of some width or for evidence of some strength."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import Estimate
from sodesk.drawing.marks import DASHED, DOTTED, Curve, Dot, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.drawing.text import SMALL_PIXELS
from sodesk.pages.beliefs.factors import factor_text
from sodesk.pages.beliefs.pictures.labels import interval_text
from sodesk.pages.beliefs.shared import BeliefPage
from sodesk.pages.page import Picture
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import analysis_of
from sodesk.results.beliefs.evidence import fairness_of
from sodesk.results.beliefs.sample_size import SampleSize, for_evidence, for_width
from sodesk.results.figures import NoFigure
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.models import Scenario

CHANCE = "The chance of getting there"
NARROWEST = 1e-6
LEAST_FACTOR = 1.1
LEAST_CHANCE = 0.01
_NEAR = (0.55, 0.75, 1, 1.5)
"""Of the answer: points where the curve is often steep, and the search may have tried none."""
_DECADES = 2
"""Powers of ten that the picture spans, up to the first above the answer."""
_MOST_UNROUNDED = 100
"""Up to here, two significant digits give every number of observations."""
_KEY = "Dotted: how sure you want to be, and the observations that it takes."


class HowManySettings(Settings):
    aim: Literal["width", "evidence"] = "width"
    followed: Whole | None = None
    """The outcome whose interval is to narrow, by its position."""
    width: Annotated[float, Field(ge=NARROWEST, le=1)] | None = None
    """None is a round width of about half the present one."""
    factor: Annotated[float, Field(ge=LEAST_FACTOR, le=limits.MAGNITUDE)] = 10
    chance: Annotated[float, Field(ge=LEAST_CHANCE, le=1 - LEAST_CHANCE)] = 0.8


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class HowManyPage(BeliefPage):
    followed: int
    width: float


def _points(width: float) -> str:
    return f"{words.precise(100 * width, 3)} point{'' if width == 0.01 else 's'}"


def _scene(subject: str, size: SampleSize) -> Scene:
    """Its points include those that the search has already tried."""
    found = size.trials
    last = limits.SAMPLE_TRIALS if found is None else max(found + 1, 100)
    top = min(math.ceil(math.log10(last)), round(math.log10(limits.SAMPLE_TRIALS)))
    bottom = max(top - _DECADES, 0) if found else 0
    steps = {step * 10**power for power in range(bottom, top) for step in (1, 3)}
    near = size.tried | {round(ratio * found) for ratio in _NEAR if found}
    trials = sorted(steps | {10**top} | {each for each in near if 10**bottom < each < 10**top})
    x = np.log10(trials)
    chances = [size.chance(each) for each in trials]
    marks: list[Mark] = [Curve([bottom, top], [size.wanted] * 2, "soft", 1, DOTTED, key="wanted")]
    for colour, (name, case) in enumerate(size.cases.items()):
        heights = np.array([case(each).value for each in trials])
        named = np.abs(heights - 0.5).argmin()
        marks += [
            Curve(x, heights, colour, 1.5, DOTTED if colour else DASHED, key=name),
            Label(x[named], heights[named], name, colour, (0, 0), (6, 4), SMALL_PIXELS, backed=True),
        ]
    marks.append(Curve(x, [each.value for each in chances], "accent", 2.5, key="chance"))
    if found:
        place = math.log10(found)
        height = size.chance(found).value
        marks += [
            Curve([place, place], [0, height], "ink", 1, DOTTED, key="found"),
            Dot(place, height, "accent", key="found"),
            Label(place, height, f"{found:,} more", "ink", (1, 1), (-7, -5), bold=True, backed=True),
        ]
    marks.append(Handle(bottom, size.wanted, key="chance"))

    def read_off(place: float, _: float) -> str:
        nearest = int(np.abs(x - place).argmin())
        return f"{trials[nearest]:,} more: {words.share(chances[nearest])}"

    across = Axis(bottom, top, "more observations", log=True)
    up = Axis(0, 1, "chance of having got there", percent=True)
    return Scene(subject, marks, across, up, (14, 24, 24, 0), read_off=read_off)


def _verdict(size: SampleSize, subject: str, aim: str, now: str) -> str:
    if size.is_reached:
        return f"{subject} already has {aim}.\n{now}"
    wanted = words.percent(size.wanted)
    if size.trials is None:
        chance = words.share(size.chance(limits.SAMPLE_TRIALS))
        return (
            f"Even a billion more observations may not give {subject} {aim}.\n"
            f"The chance would then be {chance}, short of the {wanted} that you want. {now}"
        )
    cases = words.listed(f"{words.share(case(size.trials))} {name}" for name, case in size.cases.items())
    needed = words.counted(size.trials, "more observation")
    chance_is = "The chance of getting there is then"
    if size.trials > _MOST_UNROUNDED:
        needed = f"about {needed}"
        chance_is = "That is rounded up, and the chance of getting there is then"
    return (
        f"{subject} needs {needed} for {aim}.\n"
        f"{chance_is} {words.share(size.chance(size.trials))}{cases and f': {cases}'}. {now}"
    )


def _for_evidence(compiled: CompiledBelief, settings: HowManySettings) -> tuple[SampleSize, str]:
    """With a sentence on where it stands now."""
    fairness = fairness_of(compiled)
    if not math.isfinite(fairness.log_factor):
        raise NoFigure("fair or the prior rules these observations out, so no more can add to the evidence")
    now = f"The Bayes factor against fair is now {factor_text(fairness.log_factor)}."
    return for_evidence(fairness, settings.factor, settings.chance), now


def _side(compiled: CompiledBelief, size: SampleSize) -> str:
    """Of the evidence. Until it is in, it may fall on either."""
    if not size.is_reached:
        return "for or against fair"
    return "that it is not fair" if fairness_of(compiled).log_factor > 0 else "that it is fair"


def make(scenario: Scenario, name: str, settings: HowManySettings) -> HowManyPage:
    compiled = compile_belief(scenario, name)
    analysis = analysis_of(compiled)
    followed = (
        analysis.focus if settings.followed is None else min(settings.followed, len(analysis.outcomes) - 1)
    )
    present = float(np.ptp(analysis.intervals[followed]))
    width = settings.width or round_up(max(present / 4, NARROWEST))
    if settings.aim == "evidence":
        size, now = _for_evidence(compiled, settings)
        aim = f"evidence of {words.precise(settings.factor)} to 1 {_side(compiled, size)}"
        goal = f"a Bayes factor of {words.precise(settings.factor)} to 1, for or against its being fair"
    elif analysis.belief.is_known:
        raise NoFigure("the probabilities are taken as known, so there is no interval to narrow")
    else:
        size = for_width(analysis.belief, followed, width, settings.chance)
        aim = f"an interval at most {_points(width)} wide"
        goal = f"a 95% credible interval for {words.named(analysis.outcomes[followed])} at most {_points(width)} wide"
        now = (
            f"The 95% credible interval for {words.named(analysis.outcomes[followed])} is now "
            f"{interval_text(analysis, followed)}, which is {_points(float(f'{present:.2g}'))} wide."
        )
    figures: dict[str, float | Estimate] = {"observations": analysis.trials}
    if size.trials is not None:
        figures["the observations still needed"] = size.trials
    if size.trials:
        figures["the chance of getting there"] = size.chance(size.trials)
    return HowManyPage(
        verdict=_verdict(size, words.named(name), aim, now),
        figures=figures,
        terms=(
            f"The aim is {goal}, with a chance of {words.percent(settings.chance)} of getting there. "
            "A number of further observations is rounded up to two significant digits."
        ),
        pictures={CHANCE: Picture(partial(_scene, f"{name} {settings.aim}", size), (854, 420), key=_KEY)},
        outcomes=analysis.outcomes,
        followed=followed,
        width=width,
    )


HOW_MANY = PageType(
    "how-many",
    "How many more?",
    HowManySettings,
    make,
    about="How many more observations for a narrow interval, or for strong evidence?",
    method=(
        "The counts of the next trials follow the posterior predictive distribution, and the chance is that of the "
        "counts after which the aim is met. For evidence, the trials come from fair or from the posterior, in the "
        "odds that the Bayes factor now gives them. Counts of two outcomes are listed where they are few enough, and "
        "are otherwise drawn, with the error shown. It is the chance of being there after exactly so many more: "
        "looking after each one can only get there sooner. The number has two significant digits."
    ),
    under_more=True,
    manual="evidence",
)

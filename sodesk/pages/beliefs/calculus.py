"""A distribution that the calculus derives from one or two beliefs, and the probability of a range of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, get_args

import numpy as np

from sodesk import words
from sodesk.drawing.marks import Curve, Handle, Label
from sodesk.drawing.scene import Scene, round_up
from sodesk.pages.beliefs import derivations
from sodesk.pages.beliefs.derivations import Derivation, Operand, Quantity
from sodesk.pages.charts.curves import Profile, density_scene, view_range
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Real, Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.results.beliefs.calculus import Operation
from sodesk.results.figures import NoFigure
from sodesk.scenario.models import Scenario

PICTURE = "The derived distribution"
Mode = Literal["An event", "An event, then another", "The expectation", "Two expectations"]
MODES: tuple[Mode, ...] = get_args(Mode)
EVENT, REFINEMENT, EXPECTATION, COMBINATION = MODES
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
_KEY = "Dotted line: the mean. Shaded: the range between the rings, with its probability."


class CalculusSettings(Settings):
    mode: Mode = EVENT
    """What the distribution is of."""
    chosen: tuple[Whole, ...] = (0,)
    """The outcomes that make up the event, by position."""
    negated: bool = False
    """The event is that none of them occurs."""
    other: str = ""
    """The second belief. By default it is the first other one in the scenario."""
    then: Whole = 0
    """The second belief's outcome that follows the event, by position."""
    x: str = ""
    """What of this belief is compared: "average value", "average outcome" or "P(OUTCOME)"."""
    y: str = ""
    """The same for the second belief."""
    operation: Operation = "maximum"
    heuristic: bool = False
    """Lay the heuristic of eq. 10 over the expectation."""
    range: tuple[Real, Real] | None = None
    """The range whose probability is given. By default it is about a standard deviation each side of the mean."""


class Offer(NamedTuple):
    """The quantities of one belief that can be compared, by their labels."""

    labels: Sequence[str] = ()
    chosen: str = ""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CalculusPage(Page):
    range: tuple[float, float]
    is_percent: bool
    x: Offer
    y: Offer


def other_beliefs(scenario: Scenario, name: str) -> list[str]:
    return [other for other in scenario.beliefs if other != name]


def _second_belief(scenario: Scenario, name: str, wanted: str) -> str:
    others = other_beliefs(scenario, name)
    if not others:
        raise NoFigure("this needs a second belief; add one first")
    return wanted if wanted in others else others[0]


def _offer(quantities: list[Quantity], chosen: Quantity) -> Offer:
    return Offer([each.label for each in quantities], chosen.label)


class _Answer(NamedTuple):
    derivation: Derivation
    x: Offer = Offer()
    y: Offer = Offer()


def _derive(scenario: Scenario, name: str, settings: CalculusSettings) -> _Answer:
    analysis = analyse_belief(scenario, name)
    chosen = sorted({i for i in settings.chosen if i < len(analysis.outcomes)})
    if settings.mode == EVENT:
        return _Answer(derivations.union(name, analysis, chosen, settings.negated))
    if settings.mode == EXPECTATION:
        return _Answer(derivations.expectation(name, analysis, settings.heuristic))
    other_name = _second_belief(scenario, name, settings.other)
    other = analyse_belief(scenario, other_name)
    if settings.mode == REFINEMENT:
        event = derivations.event_of(analysis, chosen, settings.negated)
        then = min(settings.then, len(other.outcomes) - 1)
        return _Answer(derivations.refinement((name, other_name), analysis, event, other, then))
    ours = derivations.quantities(analysis)
    theirs = derivations.quantities(other)
    x = derivations.choose_x(ours, theirs, settings.x)
    y = derivations.choose_y(theirs, x, settings.y)
    combined = derivations.combination(
        Operand(name, analysis, x), Operand(other_name, other, y), settings.operation
    )
    return _Answer(combined, _offer(ours, x), _offer(theirs, y))


def _axis_ends(derivation: Derivation) -> tuple[float, float]:
    drawn = [derivation.distribution, *(each.distribution for each in derivation.overlays)]
    return view_range(drawn, whole=derivation.ends)


def _default_range(derivation: Derivation) -> tuple[float, float]:
    """Round numbers about a standard deviation to each side of the mean."""
    distribution = derivation.distribution
    low, high = _axis_ends(derivation)
    step = round_up(max(distribution.sd, (high - low) / 50) / 4)
    reach = max(distribution.sd, step)

    def rounded(x: float) -> float:
        return float(f"{round(x / step) * step:.14g}")

    return float(max(rounded(distribution.mean - reach), low)), float(
        min(rounded(distribution.mean + reach), high)
    )


def _scene(subject: str, derivation: Derivation, shaded: tuple[float, float], probability: float) -> Scene:
    distribution = derivation.distribution
    ends = _axis_ends(derivation)
    profile = Profile(distribution, *ends)
    scene = density_scene(
        subject,
        profile,
        "accent",
        derivation.title,
        shaded,
        derivation.mean_text,
        derivation.overlays,
        percent=derivation.is_percent,
    )
    start, end = np.clip(shaded, *ends).tolist()
    y = 0.05 * scene.y.high
    text = words.percent(probability)
    return scene.plus(
        Curve([start, end], [y, y], "accent", 3),
        Label((start + end) / 2, y, text, "accent", (0.5, 1), (0, -8), pixels=15, bold=True, backed=True),
        Handle(start, y, "accent", key="low"),
        Handle(end, y, "accent", key="high"),
    )


def make(scenario: Scenario, name: str, settings: CalculusSettings) -> CalculusPage:
    derivation, x, y = _derive(scenario, name, settings)
    low, high = sorted(settings.range or _default_range(derivation))
    within = derivation.distribution.probability_between(low, high)
    up_to_high = float(derivation.distribution.cdf(np.array([high]))[0])
    below_low = max(0.0, up_to_high - within)
    span = "from {} to {}".format(*derivations.amount_texts([low, high], derivation.is_percent))
    sure = f"You can be {words.percent(within)} sure that {derivation.subject} is {span}."
    range_formula = (
        f"Range:   P({low:.14g} to {high:.14g}) = {up_to_high:.4f} − {below_low:.4f} = {within:.4f}"
    )
    scene = partial(_scene, f"{name} {settings.mode}", derivation, (low, high), within)
    return CalculusPage(
        verdict=f"{derivation.headline}\n{f'{derivation.aside} {sure}'.lstrip()}",
        figures={**derivation.figures, f"the probability of the range {span}": within},
        terms=derivation.terms,
        definitions={"the range": f"The range is that of {derivation.subject}, {span}."},
        remarks={"formulas": "\n".join([*derivation.formulas, range_formula])},
        pictures={PICTURE: Picture(scene, (854, 390), key=_KEY)},
        range=(low, high),
        is_percent=derivation.is_percent,
        x=x,
        y=y,
    )


CALCULUS = PageType(
    "calculus",
    "Calculus",
    CalculusSettings,
    make,
    about="Combine outcomes, compare two beliefs, or find the probability of a range",
    method=(
        "This is the calculus of section 7 of Myers (1992), where q is the density of a true probability p. "
        "An event is a projection (eq. 2), a union (eq. 6) or a negation (eq. 4), and one event after another is a "
        "refinement (eq. 8). The expected payoff has the expectation distribution (eq. 9), and its approximation is the "
        "heuristic of eq. 10. Two beliefs are taken as independent, for their maximum (eq. 12), comparison (eq. 13), "
        "sum (eq. 15) and difference (eq. 16). A range is eq. 14."
    ),
    under_more=True,
)

"""The page Sensitivity: how far may an input move before the choice changes?"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from pydantic import Field

from sodesk import words
from sodesk.core.numbers import Estimate, within
from sodesk.core.sensitivity.response import Range
from sodesk.drawing.scene import Scene
from sodesk.pages.information.amounts import amount_texts
from sodesk.pages.page import Blocked, Figures, Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.trees.sensitivity import pictures, sentences
from sodesk.pages.trees.sensitivity.inputs import NamedInput, names_of
from sodesk.pages.trees.sensitivity.tornado import tornado_scene
from sodesk.pages.types import OBSTACLES, PageType, blocked_by
from sodesk.results.figures import NoFigure
from sodesk.results.trees import sensitivity
from sodesk.results.trees.amount_sweep import sweep_of
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.scenario.models import Scenario

Mode = Literal["One input", "Two inputs: a map", "Tornado: each in turn"]
MODES: tuple[Mode, ...] = get_args(Mode)
ONE_WAY, TWO_WAY, TORNADO = MODES
INPUTS_CHOSEN = {ONE_WAY: 1, TWO_WAY: 2, TORNADO: 0}
PICTURE = "Sensitivity"
RANGES = "Ranges"
"""The title of the table."""
HEADINGS = ("Input", "Today", "Low", "High")


class SensitivitySettings(Settings):
    sweep: Mode = ONE_WAY
    input_1: str = ""
    """The title of the input that goes across. The default is the tree's first."""
    input_2: str = ""
    """The title of the one that goes up a map."""
    ranges: dict[str, Any] = Field(default_factory=dict)
    """By an input's title, [low, high] in place of its usual range."""
    difference: bool = False
    """Over one input, each option is drawn less the one that is best today. A tornado shows that one's lead."""


class Moved(NamedTuple):
    named: NamedInput
    ends: Range


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SensitivityPage(Page):
    offered: Sequence[NamedInput]
    """All the tree's inputs."""
    chosen: Sequence[NamedInput]
    """Those that go across and up."""
    moved: Sequence[Moved]
    """The rows of the table of ranges."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BlockedSensitivityPage(Blocked, SensitivityPage):
    """It keeps the inputs and their ranges, since another choice of those may be what mends it."""


class _Answer(NamedTuple):
    verdict: str
    figures: Figures
    draw: Callable[[], Scene]


def _one_way(sweep: Sweep, ranges: Mapping[Input, Range], difference: bool) -> _Answer:
    ((each, ends),) = ranges.items()
    found = sensitivity.one_way(sweep, each, ends)
    title = names_of(sweep)[each].name
    names = [words.named(label) for label in sweep.tree.labels]
    points = {at: sensitivity.switch_point(sweep, each, found, at).or_exact for at in found.points}
    figures: dict[str, float | Estimate] = {}
    for switch in found.switches:
        figures.setdefault(f"the {title} from which {names[switch.after]} is best", points[switch.at])
    for option, at, is_above in found.outside:
        figures.setdefault(
            f"the {title} {'from' if is_above else 'below'} which {names[option]} is best", points[at]
        )
    if not sweep.tree.decides:
        measure = sentences.shown_measure(sweep.tree, found.are_equivalents, found.errors.max())
        for end, worth in zip(found.span, found.worths_at_span, strict=True):
            figures[f"the {measure.name} at {title} = {words.precise(end)}"] = within(
                float(worth), measure.unit.error
            ).or_exact
    draw = partial(pictures.one_way_scene, sweep, each, found, difference)
    return _Answer(sentences.one_way_verdict(sweep, each, found), figures, draw)


def _two_way(sweep: Sweep, ranges: Mapping[Input, Range]) -> _Answer:
    found = sensitivity.two_way(sweep, ranges)
    across, up = ranges
    figures = {f"the share of the map for {words.named(sweep.tree.labels[found.today])}": found.share}
    draw = partial(pictures.two_way_scene, sweep, across, up, found)
    return _Answer(sentences.two_way_verdict(sweep, ranges, found), figures, draw)


def _tornado(sweep: Sweep, ranges: Mapping[Input, Range], difference: bool) -> _Answer:
    found = sensitivity.tornado(sweep, ranges, as_lead=difference)
    names = names_of(sweep)
    figures = {
        f"the swing from {names[each].phrase}": float(abs(swing.worths[1] - swing.worths[0]))
        for each, swing in found.swings.items()
    }
    is_any_usual = any(
        not each.distribution and ends == sensitivity.usual_range(each, narrow=True)
        for each, ends in ranges.items()
    )
    draw = partial(tornado_scene, sweep, found, is_any_usual)
    return _Answer(sentences.tornado_verdict(sweep, found), figures, draw)


def _answer(sweep: Sweep, ranges: Mapping[Input, Range], settings: SensitivitySettings) -> _Answer:
    if not ranges:
        raise NoFigure("this tree has no payoff, probability or variable to vary yet")
    if settings.sweep == ONE_WAY:
        return _one_way(sweep, ranges, settings.difference)
    return (
        _two_way(sweep, ranges) if settings.sweep == TWO_WAY else _tornado(sweep, ranges, settings.difference)
    )


def _chosen(inputs: Sequence[NamedInput], settings: SensitivitySettings) -> list[NamedInput]:
    """The inputs that go across and up. Where none is saved, the second differs from the first if it can."""
    if not inputs:
        return []
    across = next((each for each in inputs if each.is_called(settings.input_1)), inputs[0])
    another = next((each for each in inputs if each is not across), across)
    up = next((each for each in inputs if each.is_called(settings.input_2)), another)
    return [across, up]


def _row_of(moved: Moved) -> tuple[str, ...]:
    """Probabilities are decimals, as they are typed in the tree."""
    named = moved.named
    return named.name, *amount_texts(named.unit, [named.input.now, *moved.ends])


def _default_range(sweep: Sweep, each: Input, is_tornado: bool) -> Range:
    if not is_tornado:
        with suppress(*OBSTACLES):  # the answer meets it again, and says so
            return sensitivity.range_to_draw(sweep, each)
    return sensitivity.usual_range(each, narrow=is_tornado)


def _has_inputs(scenario: Scenario, name: str) -> bool:
    nodes = scenario.trees[name].nodes.values()
    return any(node.chance or any(branch.value is not None for branch in node.branches) for node in nodes)


def make(scenario: Scenario, name: str, settings: SensitivitySettings) -> SensitivityPage:
    sweep = sweep_of(scenario, name)
    inputs = list(names_of(sweep).values())
    chosen = _chosen(inputs, settings)
    is_tornado = settings.sweep == TORNADO
    moved: dict[Input, Moved] = {}
    for each in inputs if is_tornado else chosen[: INPUTS_CHOSEN[settings.sweep]]:
        ends = each.typed_range(settings.ranges) or _default_range(sweep, each.input, is_tornado)
        moved[each.input] = Moved(each, ends)
    rows = [_row_of(each) for each in moved.values()]
    controls: dict[str, Any] = {
        "offered": inputs,
        "chosen": chosen,
        "moved": list(moved.values()),
        "tables": {RANGES: Table(HEADINGS, rows)},
    }
    try:
        answer = _answer(sweep, {each: row.ends for each, row in moved.items()}, settings)
    except OBSTACLES as error:
        return BlockedSensitivityPage(**vars(blocked_by(error, scenario)) | controls)
    return SensitivityPage(
        verdict=answer.verdict,
        figures=answer.figures,
        pictures={PICTURE: Picture(answer.draw)},
        **controls,
    )


SENSITIVITY = PageType(
    "sensitivity",
    "Sensitivity",
    SensitivitySettings,
    make,
    about="How far can an input move before the best choice changes?",
    method=(
        "The tree is folded back again (eq. 11 of Myers, 1992) at each setting of the input, with every "
        "later decision made afresh. When one probability moves, the others at its node keep their "
        "proportions. Switch points are bracketed on a grid that is refined wherever two options come "
        "close, and then narrowed to seven digits. The tornado moves one input at a time, by a fifth of its "
        "value unless it was given a range, so it does not show what inputs do together."
    ),
    method_with={
        "beliefs": "A belief keeps its weight as its probability moves.",
        "utility": "Under a utility each expected utility is shown as its certainty equivalent, if all have one.",
        "amounts": (
            "In a tree with amounts, each amount and each true probability moves over its own 95% credible "
            "interval. It is taken as known at each setting, and the others are averaged over, given it."
        ),
    },
    applies=_has_inputs,
)

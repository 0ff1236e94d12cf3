"""The page Sensitivity: how far may an input move before the choice changes?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from pydantic import Field

from sodesk import words
from sodesk.core.sensitivity.response import Range
from sodesk.drawing.scene import Scene
from sodesk.pages.page import Blocked, Figures, Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.trees.sensitivity import pictures, sentences
from sodesk.pages.trees.sensitivity.inputs import NamedInput, named, title_of
from sodesk.pages.types import OBSTACLES, PageType, blocked_by
from sodesk.results.figures import NoFigure
from sodesk.results.trees import sensitivity
from sodesk.results.trees.sweep import Input, Sweep, sweep_of
from sodesk.scenario.models import Scenario

Mode = Literal["One input", "Two inputs: a map", "Tornado: each in turn"]
MODES: tuple[Mode, ...] = get_args(Mode)
ONE_WAY, TWO_WAY, TORNADO = MODES
INPUTS_CHOSEN = {ONE_WAY: 1, TWO_WAY: 2, TORNADO: 0}


class SensitivitySettings(Settings):
    sweep: Mode = ONE_WAY
    input_1: str = ""
    """The title of the input that goes across. The default is the tree's first."""
    input_2: str = ""
    """The title of the one that goes up a map."""
    ranges: dict[str, Any] = Field(default_factory=dict)
    """By an input's title, [low, high] in place of its usual range."""


class Moved(NamedTuple):
    named: NamedInput
    ends: Range


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SensitivityPage(Page):
    offered: Sequence[str]
    """The titles of all the tree's inputs."""
    chosen: Sequence[str]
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


def _one_way(sweep: Sweep, ranges: Mapping[Input, Range]) -> _Answer:
    ((each, ends),) = ranges.items()
    found = sensitivity.one_way(sweep, each, ends)
    title = title_of(sweep, each)
    names = [words.named(label) for label in sweep.tree.labels]
    figures: dict[str, float] = {}
    for switch in found.switches:
        figures.setdefault(f"the {title} from which {names[switch.after]} is best", switch.at)
    for option, at, is_above in found.outside:
        figures.setdefault(f"the {title} {'from' if is_above else 'below'} which {names[option]} is best", at)
    if not sweep.tree.decides:
        for end, worth in zip(found.span, found.worths_at_span, strict=True):
            figures[f"the worth at {title} = {words.precise(end)}"] = float(worth)
    draw = partial(pictures.one_way_scene, sweep, each, found)
    return _Answer(sentences.one_way_verdict(sweep, each, found), figures, draw)


def _two_way(sweep: Sweep, ranges: Mapping[Input, Range]) -> _Answer:
    found = sensitivity.two_way(sweep, ranges)
    across, up = ranges
    figures = {f"the share of the map for {words.named(sweep.tree.labels[found.today])}": found.share}
    draw = partial(pictures.two_way_scene, sweep, across, up, found)
    return _Answer(sentences.two_way_verdict(sweep, found), figures, draw)


def _tornado(sweep: Sweep, ranges: Mapping[Input, Range]) -> _Answer:
    found = sensitivity.tornado(sweep, ranges)
    figures = {
        f"the swing from {title_of(sweep, each)}": float(abs(swing.worths[1] - swing.worths[0]))
        for each, swing in found.swings.items()
    }
    draw = partial(pictures.tornado_scene, sweep, found)
    return _Answer(sentences.tornado_verdict(sweep, found), figures, draw)


_ANSWERS = {ONE_WAY: _one_way, TWO_WAY: _two_way, TORNADO: _tornado}


def _chosen(inputs: Sequence[NamedInput], settings: SensitivitySettings) -> list[NamedInput]:
    """The inputs that go across and up. Where none is saved, the second differs from the first if it can."""
    if not inputs:
        return []
    across = next((each for each in inputs if settings.input_1 in each.titles), inputs[0])
    another = next((each for each in inputs if each is not across), across)
    up = next((each for each in inputs if settings.input_2 in each.titles), another)
    return [across, up]


def make(scenario: Scenario, name: str, settings: SensitivitySettings) -> SensitivityPage:
    sweep = sweep_of(scenario, name)
    inputs = [named(sweep, each) for each in sweep.inputs]
    chosen = _chosen(inputs, settings)
    is_tornado = settings.sweep == TORNADO
    moved: dict[Input, Moved] = {}
    for each in inputs if is_tornado else chosen[: INPUTS_CHOSEN[settings.sweep]]:
        ends = each.typed_range(settings.ranges) or sensitivity.usual_range(each.input, narrow=is_tornado)
        moved[each.input] = Moved(each, ends)
    rows = [(each.title, f"{low:.12g}", f"{high:.12g}") for each, (low, high) in moved.values()]
    controls: dict[str, Any] = {
        "offered": [each.title for each in inputs],
        "chosen": [each.title for each in chosen],
        "moved": list(moved.values()),
        "tables": {"Ranges": Table(["Input", "From", "To"], rows)},
    }
    try:
        if not moved:
            raise NoFigure("this tree has no variable or probability to move")
        answer = _ANSWERS[settings.sweep](sweep, {each: row.ends for each, row in moved.items()})
    except OBSTACLES as error:
        return BlockedSensitivityPage(**vars(blocked_by(error)) | controls)
    return SensitivityPage(
        verdict=answer.verdict,
        figures=answer.figures,
        pictures={"Sensitivity": Picture(answer.draw)},
        **controls,
    )


SENSITIVITY = PageType(
    "sensitivity",
    "Sensitivity",
    SensitivitySettings,
    make,
    about="How far an input may move before the choice changes",
)

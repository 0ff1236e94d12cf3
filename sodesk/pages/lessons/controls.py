"""What a slider on a web page can move, and the positions at which its frames are computed."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.drawing.scene import round_up
from sodesk.pages.catalogue import find_item
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Blocked, Page
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.edits import apply, put, value_at
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.scenario.models import Control
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import NO_UNIT, Unit

_STEPS = 12
"""About how many a slider has. Each frame adds tens of kilobytes to the page."""
_ALL_WHOLE_UP_TO = 20
_LOGARITHMIC_FROM = 30
"""A range whose ends are in this ratio is stepped through by multiplying."""
_ROUND_STEPS = (1, 2, 2.5, 5, 10)
_ROUND_FACTORS = ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
_DIGITS = 12
"""Fewer than would show the rounding of a multiple of 0.1."""
_THROWS_REACH = 10
"""By default the number of throws can be divided or multiplied by this."""
_AMOUNTS = {
    "start": "The start",
    "quit_at": "Quit at",
    "trial_cost": "Cost of a trial",
    "fixed_cost": "Fixed cost of a study",
}
_COUNTS = {"trials": "Number of trials", "horizon": "Actions ahead", "decisions": "Decisions to make"}
_CHANCES = {"goes_on": "Chance of going on", "change": "Chance of a change"}
"""An item's own keys that can be moved, with their labels."""


@dataclass(frozen=True)
class Knob:
    """One number of a subject that can be moved."""

    key: str
    """As `moves` has it in a file."""
    label: str
    now: float
    low: float
    high: float
    change: Callable[[float], Subject]
    text: Callable[[float], str] = NO_UNIT.given
    is_whole: bool = False
    bounds: tuple[float, float] = (-limits.MAGNITUDE, limits.MAGNITUDE)

    def stops(self) -> list[float]:
        """The ends, the present value, and round numbers between them."""
        is_logarithmic = self.low > 0 and self.high >= _LOGARITHMIC_FROM * self.low
        between = self._multiples() if is_logarithmic else self._even_steps()
        stops = {float(f"{each:.{_DIGITS}g}") for each in between if self.low < each < self.high}
        stops |= {self.low, self.high}
        if self.is_whole:
            stops = {float(round(each)) for each in stops}
        return sorted({each for each in stops if not math.isclose(each, self.now)} | {self.now})

    def _even_steps(self) -> list[float]:
        width = self.high - self.low
        step = 1 if self.is_whole and width <= _ALL_WHOLE_UP_TO else round_up(width / _STEPS, _ROUND_STEPS)
        return [i * step for i in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]

    def _multiples(self) -> list[float]:
        decades = math.log10(self.high / self.low)
        factors = next((each for each in _ROUND_FACTORS if len(each) * decades <= _STEPS), (1,))
        first = math.floor(math.log10(self.low))
        powers = range(first, first + math.ceil(decades) + 1, math.ceil(decades / _STEPS))
        return [factor * 10.0**power for power in powers for factor in factors]


def _about(now: float) -> tuple[float, float]:
    """From 0 to twice the present value, or to 1 for what may be a probability."""
    return (0, 1) if 0 <= now < 1 else (min(0, 2 * now), max(0, 2 * now))


def _plain(value: float) -> float:
    return int(value) if value % 1 == 0 else value


def _with_input(subject: Subject, path: Path, value: object) -> Subject:
    return Subject(apply(subject.scenario, [put(path, value)]), subject.view)


def _setter(subject: Subject, path: Path) -> Callable[[float], Subject]:
    return lambda value: _with_input(subject, path, _plain(value))


def _adjuster(subject: Subject, setting: str) -> Callable[[float], Subject]:
    return lambda value: Subject(subject.scenario, subject.view.with_settings(**{setting: _plain(value)}))


def _variable_knobs(subject: Subject) -> Iterator[Knob]:
    for name, now in subject.sure_variables().items():
        change = _setter(subject, ("variables", name))
        yield Knob(f"variables.{name}", name.replace("_", " "), float(now), *_about(now), change)


def _input_knobs(subject: Subject) -> Iterator[Knob]:
    item = value_at(subject.scenario, subject.path)
    unit = Unit(getattr(item, "unit", ""))
    for key, label in (_COUNTS | _AMOUNTS | _CHANCES).items():
        given = getattr(item, key, None)
        if not isinstance(given, int | float | str) or not (key in item.model_fields_set or key == "start"):
            continue
        now = variables_of(subject.scenario).number(given, ())
        knob = Knob(key, label, now, *_about(now), _setter(subject, (*subject.path, key)), unit.given)
        if key in _COUNTS:
            knob = replace(knob, low=1, high=max(2 * now, 10), text=NO_UNIT.given, is_whole=True)
        elif key in _CHANCES:
            knob = replace(knob, low=0, high=1, text=words.percent, bounds=(0, 1))
        yield knob


def _cusp_knobs(subject: Subject) -> Iterator[Knob]:
    path = (*subject.path, "cusp", "split")
    if (given := value_at(subject.scenario, path)) is not None:
        now = variables_of(subject.scenario).number(given, path)
        yield Knob("cusp.split", "Open the fold", now, *_about(now), _setter(subject, path))


def _beliefs_with_data(subject: Subject) -> list[CompiledBelief]:
    names = [str(name) for section, name in subject.items() if section == "beliefs"]
    compiled = (compile_belief(subject.scenario, name) for name in names)
    return [belief for belief in compiled if belief.counts.any()]


def _timeline_knob(subject: Subject, belief: CompiledBelief, settings: dict[str, object]) -> Knob:
    entries = subject.scenario.beliefs[belief.name].observations
    last = len(entries)

    def first(count: float) -> Subject:
        return _with_input(subject, ("beliefs", belief.name, "observations"), entries[: int(count)])

    def text(count: float) -> str:
        return f"{belief.after(int(count)).counts.sum():,.0f}"

    knob = Knob(
        "observations", "Observations so far", last, 0, last, first, text, is_whole=True, bounds=(0, last)
    )
    if "entry" not in settings:
        return knob
    entry = settings["entry"]  # so that the page keeps the whole timeline in view
    return replace(
        knob, now=min(entry, last) if isinstance(entry, int) else last, change=_adjuster(subject, "entry")
    )


def _throws_knob(subject: Subject, beliefs: list[CompiledBelief]) -> Knob:
    """Each belief keeps its share of the throws, and each outcome its share of the belief's."""
    totals = np.array([belief.counts.sum() for belief in beliefs], dtype=float)

    def scaled(throws: float) -> Subject:
        edits = []
        for belief, total in zip(beliefs, words.apportioned(totals, round(throws)), strict=True):
            counts = words.apportioned(belief.counts, int(total))
            batch = dict(zip(belief.outcomes, map(int, counts), strict=True))
            edits.append(put(("beliefs", belief.name, "observations"), [batch]))
        return Subject(apply(subject.scenario, edits), subject.view)

    now = float(totals.sum())
    label = "Throws, in the same proportions"
    low = max(now // _THROWS_REACH, len(beliefs))
    return Knob(
        "throws", label, now, low, _THROWS_REACH * now, scaled, is_whole=True, bounds=(0, limits.COUNT)
    )


def _data_knobs(subject: Subject, settings: dict[str, object]) -> Iterator[Knob]:
    beliefs = _beliefs_with_data(subject)
    if len(beliefs) == 1:
        yield _timeline_knob(subject, beliefs[0], settings)
    if beliefs:
        yield _throws_knob(subject, beliefs)


def _with_threshold(subject: Subject, upper: float, lower: float) -> Subject:
    return Subject(subject.scenario, subject.view.with_settings(range=[lower, upper]))


def _with_first_moves(subject: Subject, moves: tuple[int, ...], count: float) -> Subject:
    return Subject(subject.scenario, subject.view.with_settings(moves=moves[: int(count)]))


def _setting_knobs(subject: Subject, page: Page, settings: dict[str, object]) -> Iterator[Knob]:
    from sodesk.pages.beliefs.calculus import (
        CalculusPage,  # loaded late, so that the first window opens sooner
    )
    from sodesk.pages.trees.fold_back import FoldBackPage
    from sodesk.pages.utilities.curve import CurvePage

    def knob(setting: str, label: str, now: float, ends: tuple[float, float]) -> Knob:
        return Knob(f"view.{setting}", label, now, *ends, _adjuster(subject, setting))

    if isinstance(trials := settings.get("trials"), int):
        ahead = knob("trials", "Trials ahead", trials, (1, min(max(10 * trials, 100), limits.NEXT_TRIALS)))
        yield replace(ahead, is_whole=True, bounds=(1, limits.NEXT_TRIALS))
    if isinstance(bets := settings.get("bets"), int):
        offered = knob("bets", "Number of bets", bets, (1, min(max(5 * bets, 100), limits.RIVAL_BETS)))
        yield replace(offered, is_whole=True, bounds=(1, limits.RIVAL_BETS))
    if isinstance(moves := settings.get("moves"), tuple):
        played = len(moves)
        replay = partial(_with_first_moves, subject, moves)
        yield Knob(
            "view.moves", "Trials played", played, 0, played, replay, is_whole=True, bounds=(0, played)
        )
    match page:
        case FoldBackPage(order=order):
            ends = (0, len(order))
            now = min(max(subject.view.setting("step", 0), 0), len(order))
            yield replace(knob("step", "Nodes folded", now, ends), is_whole=True, bounds=ends)
        case CurvePage(position=position, range=ends):
            yield knob("position", "The total", position, ends)
        case CalculusPage(range=(lower, upper), is_percent=is_percent):
            lowest = next(iter(page.pictures.values())).scene.x.low
            change = partial(_with_threshold, subject, upper)
            threshold = Knob("view.range", "Threshold", lower, min(lowest, lower), upper, change)
            yield replace(threshold, text=lambda x: words.rates([x])[0]) if is_percent else threshold


def knobs_of(subject: Subject, page: Page) -> list[Knob]:
    """All that can be moved on the subject's page, which is `page`."""
    if isinstance(page, Blocked):
        return []
    kind = find_item(subject.scenario, subject.view.selected).kind
    settings = dict(kind.left_on(subject.view.settings).settings.saved(subject.view.settings))
    found = [
        *_setting_knobs(subject, page, settings),
        *_variable_knobs(subject),
        *_input_knobs(subject),
        *_cusp_knobs(subject),
        *_data_knobs(subject, settings),
    ]
    return [knob for knob in found if knob.low < knob.high]


def knob_for(control: Control, knobs: list[Knob], path: Path = ()) -> Knob:
    """With the control's own range, as far as that can be. `path` is where the control stands, for a fault."""
    knob = next((each for each in knobs if each.key == control.moves), None)
    if knob is None:
        raise Fault(path, unknown("control", control.moves, [each.key for each in knobs]))
    least, most = knob.bounds
    low = max(knob.low if control.low is None else control.low, least)
    high = min(knob.high if control.high is None else control.high, most)
    if not low < high:
        raise Fault(path, f"a slider cannot run from {words.precise(low)} up to {words.precise(high)}")
    return replace(knob, low=low, high=high)

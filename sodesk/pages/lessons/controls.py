"""What a slider on a web page can move, and the positions at which its frames are computed."""

import math
from collections import Counter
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
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import apply, put, value_at
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.scenario.lessons.steps import needed_by
from sodesk.scenario.models import Control, Observation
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
    for section, name in dict.fromkeys(needed_by(subject.scenario, subject.path)):
        if section == "variables":
            label = str(name).replace("_", " ")
            now = float(variables_of(subject.scenario)[str(name)])
            yield Knob(f"variables.{name}", label, now, *_about(now), _setter(subject, (section, name)))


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


def _in_proportion(entries: tuple[Observation, ...], total: float) -> dict[str, int]:
    """So many throws in the same shares, by the method of largest remainders."""
    counts = Counter[str]()
    for entry in entries:
        counts.update([entry] if isinstance(entry, str) else entry)
    shares = words.apportioned(np.array(list(counts.values()), dtype=float), round(total))
    return dict(zip(counts, map(int, shares), strict=True))


def _data_knobs(subject: Subject, settings: dict[str, object]) -> Iterator[Knob]:
    """Of the belief that is shown, or of the only one that the item draws on."""
    beliefs = {str(name) for kind, name in needed_by(subject.scenario, subject.path) if kind == "beliefs"}
    if len(beliefs) != 1:
        return
    name = beliefs.pop()
    path = ("beliefs", name, "observations")
    entries = subject.scenario.beliefs[name].observations
    compiled = compile_belief(subject.scenario, name)

    def trials_in(count: float) -> float:
        return float(compiled.after(int(count)).counts.sum())

    def first(count: float) -> Subject:
        return _with_input(subject, path, entries[: int(count)])

    def scaled(total: float) -> Subject:
        return _with_input(subject, path, [_in_proportion(entries, total)])

    last = len(entries)
    total = trials_in(last)
    if not total:
        return
    timeline = Knob(
        "observations", "Observations so far", last, 0, last, first, is_whole=True, bounds=(0, last)
    )
    timeline = replace(timeline, text=lambda count: f"{trials_in(count):,.0f}")
    if "entry" in settings:  # the page keeps the whole timeline in view
        entry = settings["entry"]
        now = min(entry, last) if isinstance(entry, int) else last
        timeline = replace(timeline, now=now, change=_adjuster(subject, "entry"))
    yield timeline
    label = "Throws, in the same proportions"
    low = max(total // 100, 1)
    yield Knob(
        "throws",
        label,
        total,
        low,
        100 * low if low > 1 else 1000,
        scaled,
        is_whole=True,
        bounds=(0, limits.COUNT),
    )


def _with_threshold(subject: Subject, upper: float, lower: float) -> Subject:
    return Subject(subject.scenario, subject.view.with_settings(range=[lower, upper]))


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

"""The belief after some of its observations, beside its whole history."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, Area, Backdrop, Curve, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up, rounded_range
from sodesk.drawing.text import SMALL_PIXELS, text_width
from sodesk.pages.beliefs.pictures.changes import changes_scene
from sodesk.pages.beliefs.pictures.guides import fair_of
from sodesk.pages.beliefs.sentences import belief_figures, every_outcomes_figures, verdict_so_far
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage, DensitySettings, posterior_scene
from sodesk.pages.beliefs.shift import change_remark, evident_shift, steady_sentence
from sodesk.pages.page import Picture
from sodesk.pages.settings import Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_groups
from sodesk.results.beliefs.history import History, history_of
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.models import Scenario

BANDS = "The belief over time"
CHANGES = "The chance of a change at each point"
_EARLY_SHARE = 0.1
"""Of the timeline. The wide bands in this first part need not fit, where they would flatten all the rest."""
_STEP_SHARE = 0.05
"""Of its length: about how much the timeline grows at a time."""
_LARGE_BATCH = 50
_WIDEST_NAME = 110
_ALL_BANDS_OPACITY = 0.24
"""Where the bands of a die lie on one another, the lines must still show through."""
_BANDS_KEY = "Line: the estimate. Band: its 95% credible interval."


class TimelineSettings(DensitySettings):
    entry: Whole | None = None
    """How many entries of the list of observations are taken in. None is all of them."""
    log: bool = False
    """The axis of observations is logarithmic."""

    def position(self, entries: int) -> int:
        """`entry`, for a list of this length."""
        return entries if self.entry is None else min(self.entry, entries)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TimelinePage(BeliefPage):
    trials: Floats
    """The number of trials in the first 0, 1, 2, ... entries."""
    log: bool

    def entry_at(self, x: float) -> int:
        """The entry that ends nearest to a place on the timeline."""
        return int(np.abs(along(self.trials, self.log) - x).argmin())


def along(trials: Floats | float, log: bool) -> Floats:
    """Where a number of trials lies on the timeline. On a logarithmic one, 0 stands a little before 1."""
    return np.log10(np.maximum(trials, 0.5)) if log else np.asarray(trials)


def _probability_axis(history: History, analysis: BeliefAnalysis, x: Floats) -> Axis:
    held = history.bands[x >= x[0] + _EARLY_SHARE * (x[-1] - x[0])]
    if analysis.truth is not None:
        held = np.append(held, analysis.truth[history.shown])
    low, high = rounded_range(held.min(), held.max())
    title = "estimate and 95% credible interval"
    if high - low > 0.5:
        return Axis(0, 1, title, percent=True)
    return Axis(max(low, 0), min(high, 1), title, percent=True)


def _end_of_axis(x: Floats) -> float:
    """A round number a little past the last observation, so that the axis holds still for the next few."""
    step = round_up(max(x[-1] - x[0], 1) * _STEP_SHARE)
    return max(math.ceil(x[-1] / step) * step, float(x[0]) + 1)


def _first_with_band(history: History, x: Floats) -> int:
    """A checkpoint. After a large first batch, the prior's bands would cover the picture and say nothing."""
    has_large_start = len(x) > 1 and history.trials[1] > _LARGE_BATCH and x[1] - x[0] > (x[-1] - x[0]) / 2
    return 1 if has_large_start else 0


@by_identity(4)
def _bands_scene(compiled: CompiledBelief, analysis: BeliefAnalysis, log: bool) -> Scene:
    """All that holds still while the timeline is scrubbed."""
    history = history_of(compiled, analysis)
    x = along(history.trials, log)
    first = _first_with_band(history, x)
    banded = x[first:]
    name_width = min(
        max(text_width(analysis.outcomes[i], bold=True) for i in history.shown) + 2, _WIDEST_NAME
    )
    band_opacity = min(0.1, _ALL_BANDS_OPACITY / len(history.shown))
    marks: list[Mark] = []
    if (fair := fair_of(compiled, analysis)) is not None:
        for level in np.unique(fair[history.shown]):
            marks.append(Curve([x[0], x[-1]], [level, level], "soft", 1, DASHED))
    for column, outcome in enumerate(history.shown):
        name = analysis.outcomes[outcome]
        colour = analysis.colours[outcome]
        means = history.means[:, outcome]
        lower, upper = history.bands[first:, column].T
        marks += [
            Area(np.append(banded, banded[::-1]), np.append(lower, upper[::-1]), colour, band_opacity),
            Curve(banded, lower, colour, 1, opacity=0.45, key=f"{name}, 2.5%"),
            Curve(banded, upper, colour, 1, opacity=0.45, key=f"{name}, 97.5%"),
            Curve([x[-1]] * 2, [lower[-1], upper[-1]], colour, 5, opacity=0.35),
            Curve(x, means, colour, key=name),
            Label(x[-1], means[-1], name, colour, (0, 0.5), (5, 0), bold=True, width=name_width),
        ]
        if analysis.truth is not None:
            marks.append(Curve([x[0], x[-1]], [analysis.truth[outcome]] * 2, colour, 1.2, DASHED))
    y = _probability_axis(history, analysis, x)
    if shift := evident_shift(compiled):
        place = float(along(shift.before.sum(), log))
        marks += [
            Curve([place, place], [y.low, y.high], "ink", 1.5, DOTTED),
            Label(place, y.high, "looks changed", "ink", (1, 0), (-5, 2), SMALL_PIXELS, backed=True),
        ]
    return Scene(
        f"{compiled.name} {log}",
        [Backdrop(marks)],
        Axis(x[0], _end_of_axis(x), "observations", whole=True, log=log),
        y,
        margins=(10, 14, name_width + 10, 0),
    )


@by_identity(4)
def _changes_scene(compiled: CompiledBelief, analysis: BeliefAnalysis, log: bool) -> Scene:
    assert compiled.changes is not None
    trials = compiled.record.trials[1:]
    return changes_scene(
        _bands_scene(compiled, analysis, log), along(trials, log), trials, compiled.changes.changed
    )


def make(scenario: Scenario, name: str, settings: TimelineSettings) -> TimelinePage:
    compiled = compile_belief(scenario, name)
    whole = analyse_groups(scenario, name, settings.groups)
    position = settings.position(compiled.entries)
    now = whole.after(compiled, position)

    def density() -> Scene:
        history = history_of(compiled, whole)
        trail = np.vstack([history.means[history.entries < position], now.belief.mean])
        return posterior_scene(compiled, now, settings, trail=trail, is_narrow=True)

    def bands() -> Scene:
        scene = _bands_scene(compiled, whole, settings.log)
        x = float(along(now.trials, settings.log))
        cursor = Curve([x, x], [scene.y.low, scene.y.high], "ink", 1, key="now")
        return scene.plus(cursor, Handle(x, scene.y.high, key="now"))

    pictures = {DENSITY: Picture(density, (424, 420)), BANDS: Picture(bands, (424, 420), key=_BANDS_KEY)}
    if compiled.changes and compiled.entries:
        pictures[CHANGES] = Picture(partial(_changes_scene, compiled, whole, settings.log), (424, 200))
    first = f"Take in only the first {words.counted(now.trials, 'observation')}."
    remark = change_remark(compiled) or steady_sentence(compiled)
    return TimelinePage(
        verdict=verdict_so_far(name, now),
        terms=first if position < compiled.entries else "",
        figures=belief_figures(now),
        more_figures=partial(every_outcomes_figures, now),
        remarks={"change": remark} if remark else {},
        pictures=pictures,
        outcomes=now.outcomes,
        trials=compiled.record.trials,
        log=settings.log,
    )


TIMELINE = PageType(
    "timeline",
    "Over time",
    TimelineSettings,
    make,
    about="How did the estimate change as the observations came in?",
    method=(
        "The prior is updated by Bayes' rule with the observations up to each entry of the list. "
        "A line is the posterior mean of an outcome, and its band is the central 95% credible interval at that point. "
        "At most the six likeliest outcomes are drawn. The order of the observations changes the path, but not its end, "
        "unless the belief has a chance of change. Then it is a mixture over the time of the last change, and the "
        "chance of a change at each point is given all the observations, later ones too. The data are said to look "
        "changed when the Bayes factor of exactly one change against none is at least 10, and the two sides "
        "differ by a chi-square test at 0.1%."
    ),
    released_title="Timeline",
)

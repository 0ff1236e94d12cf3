"""The page "Where it flips": which option wins, by where one starts."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.core.runs.preference import MAP_SIZE
from sodesk.drawing.marks import DASHED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.page import Figures, Page, Picture
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.measures import EXPECTED_UTILITY, unit_of
from sodesk.pages.runs.options import has_choice, named_options
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import threshold_names
from sodesk.results.runs.preference import DOUBT, TRIALS, MapAxis, Preference, preference_map
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.results.winners import Winners
from sodesk.scenario.models import Scenario
from sodesk.units import NO_UNIT

MAP_PICTURE = "Which option is best"
AXIS_TITLES = {TRIALS: "number of trials", DOUBT: "uncertainty (1 is as believed)"}
"""By the value that files save."""
_ROOM_BEYOND_RUIN = 0.15
"""As a share of the usual room. From a start that is already ruin, there is nothing to choose."""
_GRID_DIGITS = 12
"""Starts are rounded to so many digits of a thousand steps, which takes off the rounding of their products."""


class PreferenceSettings(Settings):
    axis: MapAxis = TRIALS
    """What varies up the map."""
    map: tuple[Real, ...] = ()
    """The three numbers of a `MapRange`. Without them, the map is centred on the run."""


class MapRange(NamedTuple):
    lowest_start: float
    highest_start: float
    most_trials: float


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PreferencePage(Page):
    axis: MapAxis
    range: MapRange
    winners: Winners


def _map_range(analysis: RunAnalysis, given: tuple[float, ...]) -> MapRange:
    if len(given) == 3 and given[0] < given[1]:
        return MapRange(*given)
    rules = analysis.rules
    trials = float(rules.trials)
    if rules.multiply:
        far_end = rules.quit.at if rules.quit else 4 * rules.start or 1.0
        return MapRange(min(0.0, far_end), max(0.0, far_end), trials)
    axis = position_axis(analysis)
    landmarks = [rules.start, *(threshold.at for threshold in analysis.run.catastrophe.thresholds.values())]
    room = (axis.high - axis.low) / 3
    rooms = {-1: room, 1: room}
    catastrophe = analysis.run.catastrophe
    if catastrophe.fall and catastrophe.halts:
        rooms[catastrophe.fall.side] *= _ROOM_BEYOND_RUIN
    return MapRange(float(min(landmarks) - rooms[-1]), float(max(landmarks) + rooms[1]), trials)


def _round_starts(low: float, high: float) -> Floats:
    """Evenly spaced round numbers that cover a range. One that begins at 0, as those of products do, leaves 0 out."""
    step = round_up((high - low) / (1.4 * MAP_SIZE), (1, 2, 2.5, 5, 10))
    first = 1 if low == 0 else np.floor(low / step)
    starts = np.arange(first, np.ceil(high / step) + 1) * step
    return starts.round(_GRID_DIGITS - int(np.log10(step) + 3))


def _claims_sentence(analysis: RunAnalysis, found: Preference) -> tuple[str, Figures]:
    """How the rule of thumb fares, with the figures. It is empty if it decides nothing on this map."""
    clauses = []
    figures = {}
    for claim in found.claims:
        share = found.share_holding(claim)
        if share is not None:
            options = named_options(analysis, np.flatnonzero(claim.options).tolist())
            if claim.of_the_advantaged:
                what = f"those ahead should play safe with {options}"
            else:
                what = f"those behind should gamble on {options}"
            clauses.append(f"{what} in {words.percent(share)} of cases")
            figures[f"the share of cases in which {what}"] = share
    return (f"Where it matters, {'; '.join(clauses)}." if clauses else ""), figures


def _shares_sentence(analysis: RunAnalysis, shares: list[float]) -> str:
    leaders = [i for i in np.argsort(-np.array(shares), kind="stable").tolist() if shares[i]]
    parts = (f"{named_options(analysis, [i])} on {words.percent(shares[i])}" for i in leaders)
    return f"The best is {words.listed(parts)} of the map." if leaders and max(shares) < 1 else ""


def _flip_sentences(analysis: RunAnalysis, winners: Winners, axis: MapAxis) -> list[str]:
    """Along the map's row that is nearest to the run: the flip that is nearest to its start."""
    unit = unit_of(analysis)
    row, _ = winners.nearest(analysis.rules.start, _height(analysis, axis))
    level = winners.y[row]
    when = (
        f"Over {words.counted(level, 'trial')}" if axis == TRIALS else f"At uncertainty {words.number(level)}"
    )
    is_decided = winners.winner[row] >= 0
    starts = winners.x[is_decided]
    best = winners.winner[row, is_decided]
    if not len(best):
        return [f"{when}, no start on this map makes one option clearly the best."]
    flips = np.flatnonzero(np.diff(best))
    if not len(flips):
        name = named_options(analysis, best[:1])
        if is_decided.all():
            return [f"{when}, {name} is best from every start on this map."]
        return [
            f"{when}, no option clearly beats {name} from any start on this map.",
            "From some starts none is clearly the best.",
        ]
    middles = (starts[flips] + starts[flips + 1]) / 2
    flip = flips[np.abs(middles - analysis.rules.start).argmin()]
    below, above = (named_options(analysis, [option]) for option in best[flip : flip + 2])
    low, high = unit.numbers(starts[flip : flip + 2])
    headline = f"With a start of {low}, {below} is best; with {high}, {above} is."
    if len(flips) == 1:
        return [headline, f"{when}, the best option changes nowhere else on this map."]
    return [
        headline,
        f"{when}, the best option changes at {len(flips)} starts, and this is the nearest to yours.",
    ]


def verdict(analysis: RunAnalysis, found: Preference, axis: MapAxis) -> tuple[str, Figures]:
    shares = found.shares
    claims, claim_figures = _claims_sentence(analysis, found)
    headline, *details = _flip_sentences(analysis, found.winners, axis)
    details.append(claims or _shares_sentence(analysis, shares))
    if found.winners.error is not None:
        details.append("This map is simulated, and leaves close cases open.")
    wins = {
        f"the share of the map that {words.named(label)} wins": share
        for label, share in zip(analysis.labels, shares, strict=True)
    }
    return f"{headline}\n{' '.join(filter(None, details))}".rstrip(), {**claim_figures, **wins}


def _height(analysis: RunAnalysis, axis: MapAxis) -> float:
    """Of the run itself on the map."""
    return analysis.rules.trials if axis == TRIALS else analysis.run.doubt


def _scene(subject: str, analysis: RunAnalysis, found: Preference, axis: MapAxis) -> Scene:
    unit = unit_of(analysis)
    scene = regions_scene(
        subject,
        found.winners,
        analysis.labels,
        ("start", AXIS_TITLES[axis]),
        found.fails,
        axes=(Axis(0, 1, unit=unit), Axis(0, 1, whole=axis == TRIALS)),
        measure=EXPECTED_UTILITY if analysis.has_utility else "expected value",
        unit=NO_UNIT if analysis.has_utility else unit,
    )
    y = scene.y
    catastrophe = analysis.run.catastrophe
    marks: list[Mark] = []
    for key, (at, side) in catastrophe.thresholds.items():
        text = f"{threshold_names(catastrophe)[key]} at {unit.brief.given(at)}"
        marks.append(Curve([at, at], [y.low, y.high], "ink", 1.2, DASHED))
        marks.append(Label(at, y.high, text, "ink", (1.0 if side < 0 else 0.0, 1), (3 * side, -6), pixels=12))
    marks.append(Dot(analysis.rules.start, _height(analysis, axis), "ink", "ring", 7, key="here"))
    legend = "Colour: the best option. Ring: this run."
    if found.fails is not None and found.fails.any():
        legend += " Hatched: exceptions to “play safe when ahead, gamble when behind”."
    return replace(scene, legend=legend).plus(*marks)


def make(scenario: Scenario, name: str, settings: PreferenceSettings) -> PreferencePage:
    analysis = analyse_run(scenario, name)
    shown = _map_range(analysis, settings.map)
    starts = _round_starts(shown.lowest_start, shown.highest_start)
    found = preference_map(analysis.run, starts, settings.axis, int(shown.most_trials))
    sentence, figures = verdict(analysis, found, settings.axis)
    draw = partial(_scene, f"{name} {settings.axis}", analysis, found, settings.axis)
    return PreferencePage(
        verdict=sentence,
        figures=figures,
        pictures={MAP_PICTURE: Picture(draw)},
        axis=settings.axis,
        range=shown,
        winners=found.winners,
    )


PREFERENCE_MAP = PageType(
    "preference-map",
    "Where it flips",
    PreferenceSettings,
    make,
    about="Would another start, length or degree of uncertainty change the best option?",
    method=(
        "Each cell compares the options' expected utilities, exactly where the tables fit and otherwise by simulation. "
        "Uncertainty multiplies the distance of the true probabilities from their mean, so 0 treats the estimate as certain. "
        "Section 11 of Myers (1993) claims that, among options of equal mean, those on the upper curve (ahead) prefer the "
        "least uncertain, and those on the lower curve (behind) the most uncertain. Cells where that fails are hatched."
    ),
    released_title="Preference map",
    applies=has_choice,
)

"""The page "Preference map": which option wins, by where one starts."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.core.runs.preference import MAP_SIZE
from sodesk.drawing.marks import DASHED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Scene, round_up
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.page import Figures, Page, Picture
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.options import named_options
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.results.runs.preference import TRIALS, MapAxis, Preference, preference_map
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.results.winners import Winners
from sodesk.scenario.models import Scenario

MAP_PICTURE = "Which option wins"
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
    return MapRange(float(min(landmarks) - room), float(max(landmarks) + room), trials)


def _round_starts(low: float, high: float) -> Floats:
    """Evenly spaced round numbers that cover a range. One that begins at 0, as those of products do, leaves 0 out."""
    step = round_up((high - low) / (1.4 * MAP_SIZE), (1, 2, 2.5, 5, 10))
    first = 1 if low == 0 else np.floor(low / step)
    starts = np.arange(first, np.ceil(high / step) + 1) * step
    return starts.round(_GRID_DIGITS - int(np.log10(step) + 3))


def _claims_sentence(analysis: RunAnalysis, found: Preference) -> tuple[str, Figures]:
    """How the paper's claims fare, with the figures. It is empty if they decide nothing on this map."""
    clauses = []
    figures = {}
    for claim in found.claims:
        share = found.share_holding(claim)
        if share is not None:
            who = (
                "the advantaged play safe with" if claim.of_the_advantaged else "the disadvantaged gamble on"
            )
            what = f"{who} {named_options(analysis, np.flatnonzero(claim.options).tolist())}"
            clauses.append(f"{what} in {words.percent(share)} of cases")
            figures[f"the share of cases in which {what}"] = share
    return (f"Where it matters, {'; '.join(clauses)}." if clauses else ""), figures


def _leader_sentence(analysis: RunAnalysis, shares: list[float]) -> str:
    if not any(shares):
        return "No option wins outright anywhere on this map."
    leader = int(np.argmax(shares))
    return f"{words.named(analysis.labels[leader])} wins on {words.percent(shares[leader])} of this map."


def verdict(analysis: RunAnalysis, found: Preference) -> tuple[str, Figures]:
    shares = found.shares
    sentence, claim_figures = _claims_sentence(analysis, found)
    sentence = sentence or _leader_sentence(analysis, shares)
    if found.winners.error is not None:
        sentence += " This map is simulated, and leaves close cases open."
    wins = {
        f"the share of the map that {words.named(label)} wins": share
        for label, share in zip(analysis.labels, shares, strict=True)
    }
    return sentence, {**claim_figures, **wins}


def _scene(subject: str, analysis: RunAnalysis, found: Preference, axis: MapAxis) -> Scene:
    by_trials = axis == TRIALS
    titles = ("start position", axis if by_trials else f"{axis} (1 is as believed)")
    scene = regions_scene(subject, found.winners, analysis.labels, titles, found.fails)
    y = replace(scene.y, whole=by_trials)
    marks: list[Mark] = []
    for name, (at, side) in analysis.run.catastrophe.thresholds.items():
        marks.append(Curve([at, at], [y.low, y.high], "ink", 1.2, DASHED))
        marks.append(Label(at, y.high, name, "ink", (1.0 if side < 0 else 0.0, 1), (3 * side, -6), pixels=12))
    height = analysis.rules.trials if by_trials else analysis.run.doubt
    marks.append(Dot(analysis.rules.start, height, "ink", "ring", 7, key="here"))
    legend = "Hatched: the paper's claim fails." if found.claims else ""
    return replace(scene, y=y, legend=legend).plus(*marks)


def make(scenario: Scenario, name: str, settings: PreferenceSettings) -> PreferencePage:
    analysis = analyse_run(scenario, name)
    shown = _map_range(analysis, settings.map)
    starts = _round_starts(shown.lowest_start, shown.highest_start)
    found = preference_map(analysis.run, starts, settings.axis, int(shown.most_trials))
    sentence, figures = verdict(analysis, found)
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
    "Preference map",
    PreferenceSettings,
    make,
    about="Which option wins, by where you start",
)

"""The page "Where it flips": the value of an input at which another option wins, why, and a map of two inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pydantic import Field

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.core.progress import report
from sodesk.drawing.marks import DASHED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.page import Figures, Page, Picture
from sodesk.pages.runs.inputs import input_axis, input_name, input_title, usual_span, value_text
from sodesk.pages.runs.measures import EXPECTED_UTILITY, unit_of
from sodesk.pages.runs.options import has_choice, named_options
from sodesk.pages.runs.why import named_parts, why_scene, why_sentence
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import threshold_names
from sodesk.results.figures import NoFigure
from sodesk.results.runs.flips import BATCHED_VALUES, Flip, Flips, flips_in
from sodesk.results.runs.preference import Preference, preference_map
from sodesk.results.runs.run import RunAnalysis
from sodesk.results.runs.spans import Span
from sodesk.results.runs.sweep import Sweep
from sodesk.results.runs.why import gap_of
from sodesk.results.winners import Winners
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.inputs import GOES_ON, LONGEST, START, TRIALS, RunInput
from sodesk.units import NO_UNIT

MAP_PICTURE = "Which option is best"
WHY_PICTURE = "Why"
RULE_OF_THUMB = "the rule of thumb"
_HEADLINE = 75
"""The most characters in one that also names today's choice."""
_QUICK = 3e6
"""A run whose `Sweep.cost` is below this is searched further, and in other inputs, if no flip is found."""
_FURTHER = 2
"""That search goes so many spans further on each side."""
_OTHER_INPUTS = 4
_MARGIN = 0.15
"""Of the span, shown beyond a flip that lay outside it."""
_THIN = 0.1
_STRIP_ROOM = 2
"""If today's choice holds on less than that share of the span, the map shows only so many such widths on each side."""


class PreferenceSettings(Settings):
    across: str = ""
    """The id of the input whose flip the headline gives, and which varies across the map."""
    axis: str = ""
    """Of the one that varies up the map. Where the run has no such input, a usual one stands in for either."""
    spans: Mapping[str, tuple[Real, Real]] = Field(default_factory=dict)
    """By id, the lowest and the highest value to try. Without them, an input is moved about its present value."""
    map: tuple[Real, ...] = ()
    """The lowest start, the highest start and the most trials, for what `spans` leaves out."""

    def span_given(self, each: RunInput) -> tuple[float, float] | None:
        spans = dict(self.spans)
        if len(self.map) == 3:
            spans.setdefault(START, (self.map[0], self.map[1]))
            spans.setdefault(TRIALS, (1, max(self.map[2], each.now)))
        low, high = np.clip(spans.get(each.id, (0, 0)), each.least, each.most).tolist()
        return (low, high) if low < high else None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PreferencePage(Page):
    titles: Mapping[str, str]
    """Of every input, by id."""
    across: Span
    up: Span
    winners: Winners | None = None
    """None in an interim page."""


def _chosen_inputs(sweep: Sweep, settings: PreferenceSettings) -> tuple[RunInput, RunInput]:
    """Of a run of unknown length, one asks first how likely it must be to go on."""
    usual = [START, TRIALS]
    if not sweep.analysis.run.length.is_fixed:
        usual.insert(0, LONGEST if LONGEST in sweep.inputs else GOES_ON)
    across = next(each for each in (settings.across, *usual) if each in sweep.inputs)
    up = next(each for each in (settings.axis, *usual) if each in sweep.inputs and each != across)
    return sweep.inputs[across], sweep.inputs[up]


def _first_span(analysis: RunAnalysis, each: RunInput, settings: PreferenceSettings) -> Span:
    span = usual_span(analysis, each)
    given = settings.span_given(each)
    return replace(span, low=given[0], high=given[1]) if given else span


def _search(sweep: Sweep, each: RunInput, settings: PreferenceSettings) -> Flips:
    """Their span holds the nearest."""
    span = _first_span(sweep.analysis, each, settings)
    flips = flips_in(sweep, span)
    if flips.nearest or settings.span_given(each):
        return flips
    whole = usual_span(sweep.analysis, each, near_ruin=False)
    room = _FURTHER * (whole.high - whole.low)
    wider = whole.reaching(whole.low - room if whole.low < 0 or each.is_position else 0, whole.high + room)
    if sweep.cost > _QUICK and not sweep.fits_exactly([wider.line(BATCHED_VALUES)]):
        wider = whole
    if wider == span:
        return flips
    further = flips_in(sweep, wider)
    if not further.nearest:
        return replace(further, span=span)
    at = further.nearest[0].at
    margin = _MARGIN * max(span.high - at, at - span.low)
    return replace(further, span=span.reaching(at - margin, at + margin))


def _flips(sweep: Sweep, each: RunInput, settings: PreferenceSettings) -> Flips:
    """Their span is the one to draw."""
    flips = _search(sweep, each, settings)
    landmarks = sorted(value for flip in flips.nearest for value in (flip.before, flip.at))
    span = replace(flips.span, landmarks=tuple(landmarks))
    if len(flips.nearest) == 2 and not settings.span_given(each):
        width = landmarks[-1] - landmarks[0]
        if width < _THIN * (span.high - span.low):
            span = span.within(landmarks[0] - _STRIP_ROOM * width, landmarks[-1] + _STRIP_ROOM * width)
    return replace(flips, span=span)


def _condition(analysis: RunAnalysis, span: Span, flip: Flip) -> tuple[str, Estimate]:
    """As "is below -13" or "is 12 or more", by the rounder of the flip's two values. With it comes that number.

    Where the choice changes again further on, it claims only the first step.
    """
    before, at = (value_text(analysis, span.input, value) for value in (flip.before, flip.at))
    moves = "rises" if flip.is_above else "falls"
    beyond = "above" if flip.is_above else "below"
    if not flip.is_sharp:
        return f"{moves} to {at}", Estimate(
            (flip.before + flip.at) / 2, abs(flip.at - flip.before) / 2, sampled=True
        )
    goes_on = flip.ends_by is None and span.input.least < flip.at < span.input.most
    digits = [len(f"{abs(value):.12g}".replace(".", "").strip("0")) for value in (flip.before, flip.at)]
    if digits[0] <= digits[1] and not span.is_whole:
        return f"{'is' if goes_on else f'{moves} just'} {beyond} {before}", Estimate(flip.before)
    if goes_on:
        return f"is {at} or {'more' if flip.is_above else 'less'}", Estimate(flip.at)
    return f"{moves} to {at}", Estimate(flip.at)


def _no_flip(analysis: RunAnalysis, flips: Flips) -> str:
    each = flips.span.input
    name = input_name(analysis, each)
    if flips.tried is None:
        return f"No other {name} in this range could be worked out."
    low, high = (value_text(analysis, each, value) for value in flips.tried)
    clearly = "clearly " if flips.sampled else ""
    if len(analysis.best) == len(analysis.labels):
        return f"No {name} tried, from {low} to {high}, makes one option {clearly}the best."
    return f"Nothing {clearly}beats {named_options(analysis, analysis.best)} at any {name} tried, from {low} to {high}."


def _flip_sentences(analysis: RunAnalysis, flips: Flips, *, is_headline: bool) -> tuple[list[str], Figures]:
    """The first gives the nearest flip, and any others say more of it."""
    if not flips.nearest:
        between = ", or between the values tried" if flips.may_hide_flips else ""
        span = flips.span
        if flips.tried == (span.input.least, span.input.most):
            caveats = ["A flip may still lie between the values tried."] if between else []
        else:
            caveats = [f"A flip may still lie beyond that range{between}."]
        return [_no_flip(analysis, flips), *caveats], {}
    each = flips.span.input
    name = input_name(analysis, each)
    flip = flips.nearest[0]
    condition, number = _condition(analysis, flips.span, flip)
    advice = f"If the {name} {condition}, choose {named_options(analysis, flip.options)}"
    in_full = f"{advice} instead of {named_options(analysis, analysis.best)}."
    sentences = [
        in_full if is_headline and len(in_full) <= _HEADLINE and len(analysis.best) == 1 else f"{advice}."
    ]
    if not flip.is_sharp:
        sentences.append(
            f"The choice flips somewhere between that and {value_text(analysis, each, flip.before)}."
        )
    if flip.ends_by is not None:
        sentences.append(f"By {value_text(analysis, each, flip.ends_by)} it has changed again.")
    for other in flips.nearest[1:]:
        other_condition, _ = _condition(analysis, flips.span, other)
        sentences.append(f"If it {other_condition}, choose {named_options(analysis, other.options)}.")
    return sentences, {f"the {name} at which the choice flips": number}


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


def _threshold_marks(analysis: RunAnalysis, scene: Scene) -> list[Mark]:
    """For a map with the start across it."""
    catastrophe = analysis.run.catastrophe
    y = scene.y
    marks: list[Mark] = []
    for key, (at, side) in catastrophe.thresholds.items():
        if scene.x.low <= at <= scene.x.high:
            text = f"{threshold_names(catastrophe)[key]} at {unit_of(analysis).brief.threshold(at)}"
            anchor = (1.0 if side < 0 else 0.0, 1)
            marks.append(Curve([at, at], [y.low, y.high], "ink", 1.2, DASHED))
            marks.append(Label(at, y.high, text, "ink", anchor, (3 * side, -6), pixels=12))
    return marks


def _scene(subject: str, analysis: RunAnalysis, found: Preference, across: Flips, up: Flips) -> Scene:
    x = across.span.input
    y = up.span.input
    scene = regions_scene(
        f"{subject} {x.id} {y.id}",
        found.winners,
        analysis.labels,
        (input_title(analysis, x), input_title(analysis, y)),
        found.fails,
        axes=(input_axis(analysis, across.span), input_axis(analysis, up.span)),
        measure=EXPECTED_UTILITY if analysis.has_utility else "expected value",
        unit=NO_UNIT if analysis.has_utility else unit_of(analysis),
    )
    marks = _threshold_marks(analysis, scene) if x.id == START and not y.owner else []
    places = [(flip.at, y.now) for flip in across.nearest] + [(x.now, flip.at) for flip in up.nearest]
    marks += [Dot(*place, "ink", "diamond", 5) for place in places]
    marks.append(Dot(x.now, y.now, "ink", "ring", 7, key="here"))
    legend = "Colour: the best option. Ring: this run."
    if places:
        legend += " Diamond: a flip."
    if found.fails is not None and found.fails.any():
        legend += " Hatched: exceptions to “play safe when ahead, gamble when behind”."
    if found.winners.error is not None:
        legend += " This map is simulated, and leaves close cases open."
    return replace(scene, legend=legend).plus(*marks)


def _why(name: str, analysis: RunAnalysis) -> tuple[list[str], Figures, dict[str, Picture]]:
    """Nothing, unless one option leads and its lead has several parts."""
    if len(analysis.best) > 1:
        return [], {}, {}
    gap = gap_of(analysis)
    parts = named_parts(analysis, gap)
    if len(parts) < 2:
        return [], {}, {}
    figures = {f"the lead that is due to {part}": size for part, size in parts.items()}
    picture = Picture(partial(why_scene, name, analysis, gap), (270, 420))
    return [why_sentence(analysis, gap)], figures, {WHY_PICTURE: picture}


def _another_flip(sweep: Sweep, settings: PreferenceSettings, tried: list[RunInput]) -> Flips | None:
    """In the first few other inputs of a quick run."""
    others = [each for each in sweep.inputs.values() if each not in tried] if sweep.cost <= _QUICK else []
    found = (_flips(sweep, each, settings) for each in others[:_OTHER_INPUTS])
    return next((flips for flips in found if flips.nearest), None)


def _verdict(
    analysis: RunAnalysis, first: Flips, second: Flips | None, why: list[str]
) -> tuple[str, Figures]:
    (headline, *details), figures = _flip_sentences(analysis, first, is_headline=True)
    if second:
        sentences, more = _flip_sentences(analysis, second, is_headline=False)
        details.append(sentences[0])
        figures = {**figures, **more}
    return f"{headline}\n{' '.join([*details, *why])}", figures


def make(scenario: Scenario, name: str, settings: PreferenceSettings) -> PreferencePage:
    sweep = Sweep(scenario, name)
    analysis = sweep.analysis
    if len(analysis.labels) < 2:
        raise NoFigure("a choice needs at least two options")
    x, y = _chosen_inputs(sweep, settings)
    across = _flips(sweep, x, settings)
    # Unless an input was asked about, the headline goes to one that has a flip.
    is_led_by_across = bool(across.nearest) or settings.across == x.id or settings.span_given(x)
    page = PreferencePage(
        verdict=_verdict(analysis, across, None, [])[0],
        titles={each.id: input_title(analysis, each) for each in sweep.inputs.values()},
        across=across.span,
        up=_first_span(analysis, y, settings),
    )
    if is_led_by_across:
        report(0, page)
    up = _flips(sweep, y, settings)
    first = across
    if not is_led_by_across:
        first = up if up.nearest else _another_flip(sweep, settings, [x, y]) or across
    why, why_figures, why_picture = _why(name, analysis)
    verdict, figures = _verdict(analysis, first, up if first is across else across, why)
    page = replace(page, verdict=verdict, up=up.span)
    report(0, page)
    found = preference_map(sweep, across.span, up.span)
    claims, claim_figures = _claims_sentence(analysis, found)
    wins = {
        f"the share of the map that {words.named(label)} wins": share
        for label, share in zip(analysis.labels, found.shares, strict=True)
    }
    picture = Picture(partial(_scene, name, analysis, found, across, up), (580 if why else 854, 420))
    return replace(
        page,
        figures={**figures, **why_figures, **claim_figures, **wins},
        remarks={RULE_OF_THUMB: claims},
        pictures={MAP_PICTURE: picture, **why_picture},
        winners=found.winners,
    )


PREFERENCE_MAP = PageType(
    "preference-map",
    "Where it flips",
    PreferenceSettings,
    make,
    about="At what start, length, uncertainty, threshold or variable does another option become the best?",
    method=(
        "Each cell compares the options' expected utilities, exactly where the tables fit and otherwise by "
        "simulation. A flip is found by a scan, a finer one wherever the lead is nearly lost, and then "
        "bisection. A very narrow one may be missed. Uncertainty multiplies the distance of the true "
        "probabilities from their mean, so 0 treats the estimate as certain."
    ),
    method_with={
        "catastrophe": (
            "The lead is split by the jump between the curves at the first threshold: the jump times the "
            "probability of ever falling, and times that of then ending recovered. The rest is the slope. "
            "Section 11 of Myers (1993) claims that, among options of equal mean, those on the upper curve "
            "(ahead) prefer the least uncertain, and those on the lower curve (behind) the most uncertain. "
            "Cells where that fails are hatched."
        ),
    },
    released_title="Preference map",
    applies=has_choice,
)

"""The page "Best policy": which option to take, by the total and the trials left."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import Estimate, Flags, decimals_at, is_best, tied
from sodesk.core.progress import report
from sodesk.core.runs.policy.policy_map import PolicyMap
from sodesk.drawing.marks import DASHED, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.pages.charts.regions import regions_scene
from sodesk.pages.page import Page, Picture
from sodesk.pages.runs.measures import EXPECTED_UTILITY, measured, total_name, unit_of
from sodesk.pages.runs.options import close_call, named_options
from sodesk.pages.runs.switching import may_switch
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import threshold_names
from sodesk.results.runs.policy import CurvePolicy, curve_policy, map_plan_of, require_play, switch_costs
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Run, Scenario
from sodesk.units import NO_UNIT

UPPER_PICTURE = "What to play"
LOWER_PICTURE = "What to play in catastrophe"
KEY = "key"
_INTERIM_SHARE = 20
"""A large map is first shown for as many trials as take one part in so many of the most work."""
_UNDER_WAY = "More trials are being added to the map."


class PolicySettings(Settings):
    last: Whole | None = None
    """The index of the option that was played on the trial before, which matters if switching has a cost."""
    whole: bool = False
    """Where the map cannot have a row for each number of trials left, solve more rows, and every total in them."""

    def last_in(self, run: Run) -> int | None:
        return (
            self.last if self.last is not None and self.last < len(run.options) and run.switch_cost else None
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PolicyPage(Page):
    is_abridged: bool
    """The map lacks a row for some number of trials left."""


def trials_left(analysis: RunAnalysis, trials: int) -> str:
    """As "20 trials left", or "up to 20 trials left"."""
    text = f"{words.counted(trials, 'trial')} left"
    return text if analysis.run.options[0].length.is_fixed or trials == 1 else f"up to {text}"


def _scene(subject: str, analysis: RunAnalysis, curve: CurvePolicy, fallen: bool) -> Scene:
    rules = analysis.rules
    unit = unit_of(analysis)
    is_fixed = analysis.run.options[0].length.is_fixed
    scene = regions_scene(
        f"{subject} {fallen}",
        curve.winners,
        analysis.labels,
        (total_name(analysis), "trials left" if is_fixed else "most trials left"),
        curve.stays,
        axes=(Axis(0, 1, unit=unit), Axis(0, 1, whole=True)),
        measure=EXPECTED_UTILITY if analysis.has_utility else "expected value",
        unit=(NO_UNIT if analysis.has_utility else unit).within(analysis.policy_error),
    )
    x = scene.x
    y = scene.y
    marks: list[Mark] = []
    # The threshold at which one leaves this curve lies at the edge of its map.
    verb = "recover" if fallen else "fall"
    if threshold := rules.catastrophe.thresholds.get(verb):
        x = replace(x, low=min(x.low, threshold.at), high=max(x.high, threshold.at))
        colour = "accent" if fallen else "fault"
        text = f"{threshold_names(rules.catastrophe)[verb]} at {unit.brief.threshold(threshold.at)}"
        anchor = (0.0 if threshold.side < 0 else 1.0, 1)
        marks.append(Curve([threshold.at] * 2, [y.low, y.high], colour, 2, DASHED))
        marks.append(Label(threshold.at, y.high, text, colour, anchor, (0, -8), pixels=12))
    if rules.catastrophe.fall and not rules.catastrophe.halts:
        title = "In catastrophe" if fallen else "Normally"
        marks.append(Label(x.low, y.high, title, "ink", (0, 1), (0, -26), bold=True))
    if fallen == rules.standing.fallen and rules.trials <= y.high:
        marks.append(Dot(rules.start, rules.trials, "ink", "ring", 6, key="here"))
    return replace(scene, x=x, margins=(2, 46, 16, 0)).plus(*marks)


def _between(analysis: RunAnalysis, low: float, high: float) -> str:
    """Two neighbouring totals of the map, rounded outwards to the digit at which they differ."""
    decimals = decimals_at(high - low, 1)
    scale = 10.0**decimals
    ends = (math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
    first, second = (unit_of(analysis).given(round(end, decimals)) for end in ends)
    return f"between {first} and {second}"


def _nearest_change(analysis: RunAnalysis, curve: CurvePolicy | None, now: Flags) -> str:
    """Where, nearest to the start, an option that is not best now would be. Empty if nowhere on the map."""
    rules = analysis.rules
    if curve is None or curve.winners.y[-1] < rules.trials:
        return ""
    winners = curve.winners.winner[-1]
    others = np.flatnonzero((winners >= 0) & ~now[winners.clip(0)])
    if not len(others):
        return ""
    totals = curve.winners.x
    column = others[np.abs(totals[others] - rules.start).argmin()]
    option = named_options(analysis, [winners[column]])
    if map_plan_of(analysis.run).has_every_total:
        return f"; at {unit_of(analysis).threshold(float(totals[column]))} it would be {option}"
    on_the_way = totals[(totals - totals[column]) * (rules.start - totals[column]) > 0]
    neighbour = min([rules.start, *on_the_way], key=lambda total: abs(total - totals[column]))
    return f"; {option} takes over {_between(analysis, *sorted([neighbour, totals[column]]))}"


def _change_of_curve(analysis: RunAnalysis, other: CurvePolicy | None, now: Flags) -> str:
    """What would be best at the same total on the other curve. Empty if that is no different, or cannot be."""
    rules = analysis.rules
    if other is None or other.winners.y[-1] < rules.trials:
        return ""
    winners = other.winners.winner[-1, tied(other.winners.x, rules.start)]
    if not len(winners) or winners[0] < 0 or now[winners[0]]:
        return ""
    where = "out of" if rules.standing.fallen else "in"
    return f"; {where} catastrophe it would be {named_options(analysis, winners[:1])}"


def _headline(analysis: RunAnalysis, curves: dict[bool, CurvePolicy | None], last: int | None) -> str:
    play = analysis.run.switching()
    scores = play.scores - switch_costs(analysis.run, last)
    position = unit_of(analysis).given(analysis.rules.start)
    if close := close_call(analysis, scores, play.errors):
        return f"At {position}, {close}."
    now = is_best(scores, play.errors)
    best = named_options(analysis, np.flatnonzero(now).tolist())
    if last is None or (now[last] and now.sum() > 1):
        advice = f"Play {best} now"
    else:
        advice = f"Stay with {best}" if now[last] else f"Switch to {best}"
    fallen = analysis.rules.standing.fallen
    change = _nearest_change(analysis, curves[fallen], now) or _change_of_curve(
        analysis, curves[not fallen], now
    )
    return f"{advice}, at {position}{change}."


def _key(analysis: RunAnalysis, found: PolicyMap, last: int | None) -> str:
    parts = ["Colour: the best option for the next trial, with only today's observations."]
    if found.trials == analysis.rules.trials:
        parts.append("Ring: this run.")
    if analysis.run.options[0].switch_cost:
        if last is not None:
            kept = named_options(analysis, [last])
        else:
            kept = "whichever you are playing" if len(analysis.labels) == 2 else "a runner-up"
        parts.append(f"Hatched: stay with {kept}, since a switch costs more than it gains.")
    return " ".join(parts)


def _page(name: str, analysis: RunAnalysis, last: int | None, found: PolicyMap, limit: str) -> PolicyPage:
    rules = analysis.rules
    error = analysis.policy_error
    curves = {fallen: curve_policy(analysis.run, found, fallen, last, error) for fallen in (False, True)}
    utilities = [analysis.switching(), analysis.best_utility]
    measure = measured(analysis, utilities)
    switching, committing = measure.texts
    comparison = f"against {committing} for never switching"
    if analysis.cost_of_committing() == Estimate(0.0):
        comparison = "and never switching does as well"
    detail = (
        f"With {trials_left(analysis, rules.trials)}, the best policy has {measure.with_article} of {switching}, "
        f"{comparison}. {limit}"
    )
    key = _key(analysis, found, last)
    shown = {fallen: curve for fallen, curve in curves.items() if curve}

    def draw(fallen: bool) -> Scene:
        return replace(_scene(name, analysis, shown[fallen], fallen), legend=key)

    size = (854 // max(len(shown), 1), 460)
    return PolicyPage(
        is_abridged=bool(limit),
        verdict=f"{_headline(analysis, curves, last)}\n{detail.rstrip()}",
        figures={
            "the expected utility of the best policy": utilities[0],
            "the expected utility of never switching": utilities[1],
        },
        remarks={KEY: key},
        pictures={
            LOWER_PICTURE if fallen else UPPER_PICTURE: Picture(partial(draw, fallen), size)
            for fallen in shown
        },
    )


def _coverage(analysis: RunAnalysis, found: PolicyMap, *, thoroughly: bool) -> str:
    """What to say of a map that lacks a row for some number of trials left."""
    unbroken = int((found.trials_left == np.arange(1, len(found.trials_left) + 1)).sum())
    if unbroken == analysis.rules.trials:
        return ""
    if unbroken == found.trials:
        return f"The map covers the last {words.counted(unbroken, 'trial')}: more take much longer."
    further = [f"{each:,.0f}" for each in found.trials_left[unbroken:]]
    rows = words.listed(further, most=len(further))
    where = "" if thoroughly else ", at the totals where the choice changes"
    return f"Beyond {words.counted(unbroken, 'trial')} left, the map is solved for {rows}{where}."


def make(scenario: Scenario, name: str, settings: PolicySettings) -> PolicyPage:
    analysis = analyse_run(scenario, name)
    require_play(analysis)
    page = partial(_page, name, analysis, settings.last_in(analysis.run.model))
    plan = map_plan_of(analysis.run)
    longest = analysis.rules.trials
    few = plan.trials_that_fit(limits.POLICY_MAP_WORK // _INTERIM_SHARE)
    if 0 < few < longest and not plan.has_rows(few):
        report(0, page(plan.rows(few), _UNDER_WAY))
    found = plan.rows(plan.most_rows)
    if found.trials < longest:
        report(0, page(found, _UNDER_WAY))
        for found in plan.further(plan.rows(plan.most_rows), thoroughly=settings.whole):
            report(0, page(found, _UNDER_WAY))
    return page(found, _coverage(analysis, found, thoroughly=settings.whole))


POLICY = PageType(
    "policy",
    "Best policy",
    PolicySettings,
    make,
    about="If you may switch, which option should you take from each total, with so many trials left?",
    method=(
        "Each cell is solved exactly, by backward induction over the total, the curve, the last option and the outcomes that "
        "will have been seen, starting from today's beliefs. So it counts what a trial would teach, and every later switch. "
        "Once you have observed more, the map is another: record the outcomes, or use Play. Section 9.1 of Myers (1993) "
        "asks for such a scheduler."
    ),
    applies=may_switch,
)

"""The page Time allowed: what a search gives under a deadline."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.core.progress import report
from sodesk.core.searches.search import Outlook
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Curve, Dots, Label, LineStyle, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.drawing.theme import Colour
from sodesk.pages.page import Page, Picture
from sodesk.pages.searches.method import NO_LOOK, RULE, MethodSettings, name_of_best, unit_of
from sodesk.pages.types import PageType
from sodesk.results.searches.policies import UnderDeadline
from sodesk.results.searches.search import SearchAnalysis, analyse_search
from sodesk.scenario.models import Scenario

PICTURES = ("The value chosen", "The looks taken", "The value net of cost")
_HEIGHTS = ("value of the alternative chosen", "looks taken", "value, net of the cost of the looks")
"""Both are in the order of an `Outlook`'s fields."""
_LOOKS = Outlook._fields.index("looks")


def make(scenario: Scenario, name: str, settings: MethodSettings) -> Page:
    analysis = analyse_search(scenario, name, settings.method)
    count = len(analysis.policies.deadlines(settings.method))
    found: list[UnderDeadline] = []
    for each in analysis.policies.under_deadlines(settings.method):
        found.append(each)
        is_worth_showing = 1 < len(found) < count
        report(len(found) / count, _page(name, analysis, found.copy()) if is_worth_showing else None)
    return _page(name, analysis, found)


def _page(name: str, analysis: SearchAnalysis, found: Sequence[UnderDeadline]) -> Page:
    seconds = analysis.compiled.seconds_per_look
    time_per_look = seconds or 1
    times = time_per_look * np.array([each.looks for each in found])
    best = name_of_best(analysis.policies).lower()
    longest = found[-1]
    x = Axis(0, float(times[-1]) or 1, "time allowed" if seconds else "looks allowed")
    return Page(
        verdict=_verdict(analysis, longest),
        figures={
            f"the net of {best}": longest.by_best.net,
            "the net of the one-step rule": longest.by_rule.net,
            "the value with no time": analysis.tree.value,
        },
        pictures={
            title: Picture(partial(_scene, name, analysis, found, times, x, field), (280, 490))
            for field, title in enumerate(PICTURES)
        },
    )


def _verdict(analysis: SearchAnalysis, longest: UnderDeadline) -> str:
    unit = unit_of(analysis)
    by_best = unit.figure(longest.by_best.net)
    by_rule = unit.figure(longest.by_rule.net)
    blind = unit.number(analysis.tree.value)
    return (
        f"With time for {words.counted(longest.looks, 'look')}, the search nets {by_best} on average; with none, {blind}.\n"
        f"That is by {name_of_best(analysis.policies).lower()}, after the cost of the looks. {RULE} nets {by_rule}."
    )


def _scene(
    subject: str, analysis: SearchAnalysis, found: Sequence[UnderDeadline], times: Floats, x: Axis, field: int
) -> Scene:
    """One field of the outlooks against the time allowed, for each way of searching."""
    by_rule = np.array([each.by_rule[field].value for each in found])
    by_best = np.array([each.by_best[field].value for each in found])
    blind = np.full(len(times), Outlook.without_looking(analysis.tree.value)[field].value)
    heights = np.concatenate([by_rule, by_best, blind])
    if field == _LOOKS:
        y = Axis(*rounded_range(0, max(float(heights.max()), 1)), _HEIGHTS[field])
    else:
        ends = rounded_range(float(heights.min()), float(heights.max()))
        y = Axis(*ends, _HEIGHTS[field], unit=unit_of(analysis))
    # The two policies' curves are often too close for names beside them, so those stand together in the open.
    in_the_open = 0.3 * blind[0] + 0.35 * (y.low + y.high)

    def series(name: str, values: Floats, colour: Colour, style: LineStyle) -> list[Mark]:
        is_blind = name == NO_LOOK
        height = values[-1] if is_blind else in_the_open
        anchor = (1, 0) if name == RULE else (1, 1)
        offset = (0, 3) if name == RULE else (0, -3)
        return [
            Curve(times, values, colour, 2, style, key=name),
            Dots(times, values, colour, 0 if is_blind else 3, key=name),
            Label(times[-1], height, name, colour, anchor, offset, pixels=12, bold=True, key=name),
        ]

    marks = [
        *series(RULE, by_rule, 0, DASHED),
        *series(name_of_best(analysis.policies), by_best, "accent", SOLID),
        *series(NO_LOOK, blind, "soft", DOTTED),
    ]
    return Scene(subject, marks, x, y, (6, 22, 12, 4))


TIME_ALLOWED = PageType(
    "time-allowed",
    "Time allowed",
    MethodSettings,
    make,
    about="How much does the search give if it must end by a deadline?",
    method=(
        "The search is solved afresh for each deadline, by which all its looks must have ended. "
        "The best policy weighs every look that there is still time for, by backward induction. "
        "The one-step rule, of Myers (1992), section 10, weighs only the next. "
        "Each point is an average over all that the looks could reveal."
    ),
)

"""The page Time allowed: what a search gives under a deadline."""

import textwrap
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
_NAME_WIDTH = 18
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
    times = time_per_look * np.array([each.slots for each in found])
    best = name_of_best(analysis.policies).lower()
    longest = found[-1]
    x = Axis(0, float(times[-1]) or 1, "time allowed" if seconds else "looks allowed")
    blind = analysis.policies.blind
    return Page(
        verdict=_verdict(analysis, found[0], longest),
        figures={
            f"the net of {best}": longest.by_best.net,
            "the net of the one-step rule": longest.by_rule.net,
            **({"the value with no time": blind.net.value} if blind else {}),
        },
        pictures={
            title: Picture(partial(_scene, name, analysis, found, times, x, field), (280, 490))
            for field, title in enumerate(PICTURES)
        },
    )


def _allowance(analysis: SearchAnalysis, slots: float) -> str:
    if analysis.compiled.own_lengths is None:
        return words.counted(slots, "look")
    return words.number(slots * analysis.compiled.seconds_per_look)


def _verdict(analysis: SearchAnalysis, shortest: UnderDeadline, longest: UnderDeadline) -> str:
    unit = unit_of(analysis)
    by_best = unit.figure(longest.by_best.net)
    by_rule = unit.figure(longest.by_rule.net)
    if blind := analysis.policies.blind:
        hurried = f"none, {unit.number(blind.net.value)}"
    else:
        hurried = f"{_allowance(analysis, shortest.slots)}, {unit.figure(shortest.by_best.net)}"
    lead_in = "time for" if analysis.compiled.own_lengths is None else "a deadline of"
    return (
        f"With {lead_in} {_allowance(analysis, longest.slots)}, the search nets {by_best} on average; with {hurried}.\n"
        f"That is by {name_of_best(analysis.policies).lower()}, after the cost of the looks. {RULE} nets {by_rule}."
    )


def _scene(
    subject: str, analysis: SearchAnalysis, found: Sequence[UnderDeadline], times: Floats, x: Axis, field: int
) -> Scene:
    """One field of the outlooks against the time allowed, for each way of searching."""
    by_rule = np.array([each.by_rule[field].value for each in found])
    by_best = np.array([each.by_best[field].value for each in found])
    without_looking = analysis.policies.blind
    blind = np.full(len(times), (without_looking or found[0].by_best)[field].value)
    heights = np.concatenate([by_rule, by_best, blind])
    if field == _LOOKS:
        y = Axis(*rounded_range(0, max(float(heights.max()), 1)), _HEIGHTS[field])
    else:
        ends = rounded_range(float(heights.min()), float(heights.max()))
        y = Axis(*ends, _HEIGHTS[field], unit=unit_of(analysis))
    # The two policies' curves are often too close for names beside them, so those stand together in the open.
    pull = 0.3 if without_looking else 0.8
    in_the_open = pull * blind[0] + (1 - pull) * (y.low + y.high) / 2

    def series(name: str, values: Floats, colour: Colour, style: LineStyle) -> list[Mark]:
        is_blind = name == NO_LOOK
        height = values[-1] if is_blind else in_the_open
        text = textwrap.fill(name, _NAME_WIDTH)
        anchor = (1, 0) if name == RULE else (1, 1)
        offset = (0, 3) if name == RULE else (0, -3)
        return [
            Curve(times, values, colour, 2, style, key=name),
            Dots(times, values, colour, 0 if is_blind else 3, key=name),
            Label(times[-1], height, text, colour, anchor, offset, pixels=12, bold=True, key=name),
        ]

    marks = [
        *series(RULE, by_rule, 0, DASHED),
        *series(name_of_best(analysis.policies), by_best, "accent", SOLID),
    ]
    if without_looking:
        marks += series(NO_LOOK, blind, "soft", DOTTED)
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

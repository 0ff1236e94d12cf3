"""The pictures of a belief's true probabilities and of its expectation."""

from collections.abc import Sequence
from dataclasses import replace

from sodesk import words
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, Curve, Dot, Label
from sodesk.drawing.scene import Axis, Data, Scene
from sodesk.pages.beliefs.pictures.frame import Frame, Other
from sodesk.pages.beliefs.pictures.guides import NO_GUIDES, Guides, fair_text, fitted_range
from sodesk.pages.beliefs.pictures.labels import expectation_text, interval_text, mean_text
from sodesk.pages.beliefs.pictures.tetrahedron import FIRST_VIEW, tetrahedron_scene
from sodesk.pages.beliefs.pictures.triangle import triangle_scene
from sodesk.pages.charts.curves import Overlay, Profile, density_scene, distributions_table, view_range
from sodesk.pages.charts.rows import Row, flanked_rows_scene
from sodesk.results.beliefs.belief import BeliefAnalysis

_AXIS_TITLE = "true probability"
_WIDE_NAME = 170
_NARROW_NAME = 110
"""Pixels for an outcome's name, beside its curve."""


def belief_scene(
    subject: str,
    analysis: BeliefAnalysis,
    zoom: bool = True,
    other: Other | None = None,
    view: tuple[float, float] = FIRST_VIEW,
    trail: Floats | None = None,
    guides: Guides = NO_GUIDES,
    is_narrow: bool = False,
) -> Scene:
    """The density on a line, a triangle or a tetrahedron. With more than four outcomes, a curve for each.

    `view` turns the tetrahedron. `trail` has earlier means as its rows. `is_narrow` is for a picture
    that has half of a page or less.
    """
    subject = f"{subject} {analysis.outcomes} {len(analysis.seen)} {other.name if other else None}"
    size = len(analysis.outcomes)
    if size == 2:
        return _line_scene(subject, analysis, zoom, other, guides)
    if size > 4:
        return events_scene(subject, analysis, zoom, other, guides, is_narrow)
    frame = Frame.around(_drawn(analysis, other), zoom)
    if size == 3:
        scene = triangle_scene(subject, analysis, frame, other, trail)
    else:
        scene = tetrahedron_scene(subject, analysis, frame, other, view, trail)

    def table() -> Data:
        return distributions_table(_AXIS_TITLE, zip(analysis.outcomes, analysis.events, strict=True))

    return replace(scene, table=table)


def _drawn(analysis: BeliefAnalysis, other: Other | None) -> list[BeliefAnalysis]:
    return [analysis, other.analysis] if other else [analysis]


def _held(
    analysis: BeliefAnalysis, outcomes: Sequence[int], other: Other | None, guides: Guides
) -> list[Distribution]:
    """All that the axis must show of these outcomes."""
    held = [each.events[i] for each in _drawn(analysis, other) for i in outcomes]
    truth = analysis.truth
    if truth is not None:
        held += [point(truth[i]) for i in outcomes]
    if guides.holds_fair and guides.fair is not None:
        held += [point(guides.fair[i]) for i in outcomes]
    return held


def _frequency_and_truth(analysis: BeliefAnalysis, outcome: int) -> list[Dot]:
    marks = []
    if analysis.frequencies is not None:
        marks.append(Dot(analysis.frequencies[outcome], 0, "ink", "cross", 4, key=f"frequency {outcome}"))
    if analysis.truth is not None:
        marks.append(Dot(analysis.truth[outcome], 0, "fault", "star", 9))
    return marks


def _line_scene(
    subject: str, analysis: BeliefAnalysis, zoom: bool, other: Other | None, guides: Guides
) -> Scene:
    first = analysis.events[0]
    low, high = view_range(_held(analysis, [0], other, guides), zoom, (0.0, 1.0))
    scene = density_scene(
        subject,
        Profile(first, low, high),
        analysis.colours[0],
        title=f"{_AXIS_TITLE} of {words.named(analysis.outcomes[0])}",
        shade=analysis.intervals[0],
        mean_text=mean_text(analysis, 0),
        overlays=[Overlay(other.name, other.analysis.events[0], "soft")] if other else [],
        percent=True,
    )
    if guides.fair is not None and low <= guides.fair[0] <= high:
        fair = float(guides.fair[0])
        top = scene.y.high
        is_left = fair < first.mean
        offset = (-5 if is_left else 5, 2)
        scene = scene.plus(
            Curve([fair, fair], [0, top], "soft", 1, DASHED),
            Label(fair, top, fair_text(fair), "soft", (float(is_left), 0), offset, 12, backed=True),
        )
    return scene.plus(Dot(first.mean, 0, key="estimate"), *_frequency_and_truth(analysis, 0))


def _event_row(analysis: BeliefAnalysis, outcome: int, other: Other | None, guides: Guides) -> Row:
    return Row(
        analysis.outcomes[outcome],
        mean_text(analysis, outcome),
        analysis.events[outcome],
        analysis.colours[outcome],
        analysis.intervals[outcome],
        ghost=other.analysis.events[outcome] if other else None,
        shades_ghost=False,
        small_note="" if analysis.belief.is_known else interval_text(analysis, outcome),
        reference=None if guides.fair is None else float(guides.fair[outcome]),
        dots=_frequency_and_truth(analysis, outcome),
    )


def events_scene(
    subject: str,
    analysis: BeliefAnalysis,
    zoom: bool = True,
    other: Other | None = None,
    guides: Guides = NO_GUIDES,
    is_narrow: bool = False,
) -> Scene:
    """A row for each outcome, with the distribution of its true probability."""
    outcomes = range(len(analysis.outcomes))
    ends = (0.0, 1.0)
    if zoom:
        ends = fitted_range((guides.fitted_to or analysis).events, _held(analysis, outcomes, other, guides))
    rows = [_event_row(analysis, i, other, guides) for i in outcomes]
    axis = Axis(*ends, _AXIS_TITLE, percent=True)
    scene = flanked_rows_scene(f"{subject} rows", rows, axis, _NARROW_NAME if is_narrow else _WIDE_NAME)
    if guides.fair is None or not ends[0] <= guides.fair[0] <= ends[1]:
        return scene
    fair = float(guides.fair[0])
    return scene.plus(Label(fair, 0, fair_text(fair), "ink", (0.5, 1), pixels=12, crowding="stay"))


def expectation_scene(subject: str, analysis: BeliefAnalysis, zoom: bool, other: Other | None) -> Scene:
    """For a belief whose outcomes have payoffs. The other belief is given the same ones."""
    expectation = analysis.expectation
    values = analysis.values
    assert expectation is not None and values is not None
    overlays = [Overlay(other.name, other.analysis.belief.expectation(values), "soft")] if other else []
    held = [expectation, *(each.distribution for each in overlays)]
    scene = density_scene(
        subject,
        Profile(expectation, *view_range(held, zoom, (values.min(), values.max()))),
        "accent",
        title="true expected payoff",
        shade=analysis.expectation_interval,
        mean_text=expectation_text(analysis),
        overlays=overlays,
    )
    return replace(scene, y=replace(scene.y, title=""))

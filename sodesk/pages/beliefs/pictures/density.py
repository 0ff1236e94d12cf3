"""The pictures of a belief's true probabilities and of its expectation."""

from collections.abc import Sequence
from dataclasses import replace

from sodesk import words
from sodesk.core.distributions.distribution import point
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Dot, Label, Mark
from sodesk.drawing.scene import Data, Scene
from sodesk.pages.beliefs.pictures.frame import Frame, Other
from sodesk.pages.beliefs.pictures.labels import expectation_text, interval_text, mean_texts
from sodesk.pages.beliefs.pictures.tetrahedron import FIRST_VIEW, tetrahedron_scene
from sodesk.pages.beliefs.pictures.triangle import triangle_scene
from sodesk.pages.charts.curves import Overlay, Profile, density_scene, distributions_table, view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.results.beliefs.belief import BeliefAnalysis


def belief_scene(
    subject: str,
    analysis: BeliefAnalysis,
    zoom: bool = True,
    other: Other | None = None,
    view: tuple[float, float] = FIRST_VIEW,
    trail: Floats | None = None,
) -> Scene:
    """The density on a line, a triangle or a tetrahedron. With more than four outcomes, a curve for each.

    `view` turns the tetrahedron. `trail` has earlier means as its rows.
    """
    subject = f"{subject} {analysis.outcomes} {len(analysis.seen)} {other.name if other else None}"
    size = len(analysis.outcomes)
    if size == 2:
        return _line_scene(subject, analysis, zoom, other)
    if size > 4:
        return events_scene(subject, analysis, zoom, other)
    frame = Frame.around(_drawn(analysis, other), zoom)
    if size == 3:
        scene = triangle_scene(subject, analysis, frame, other, trail)
    else:
        scene = tetrahedron_scene(subject, analysis, frame, other, view, trail)

    def table() -> Data:
        return distributions_table("real probability", zip(analysis.outcomes, analysis.events, strict=True))

    return replace(scene, table=table)


def _drawn(analysis: BeliefAnalysis, other: Other | None) -> list[BeliefAnalysis]:
    return [analysis, other.analysis] if other else [analysis]


def _axis_ends(
    analysis: BeliefAnalysis, outcomes: Sequence[int], zoom: bool, other: Other | None
) -> tuple[float, float]:
    held = [each.events[i] for each in _drawn(analysis, other) for i in outcomes]
    truth = analysis.truth
    if truth is not None:
        held += [point(truth[i]) for i in outcomes]
    return view_range(held, zoom, (0.0, 1.0))


def _frequency_and_truth(analysis: BeliefAnalysis, outcome: int, y: float) -> list[Mark]:
    marks: list[Mark] = []
    if analysis.frequencies is not None:
        marks.append(Dot(analysis.frequencies[outcome], y, "ink", "cross", 4, key=f"frequency {outcome}"))
    if analysis.truth is not None:
        marks.append(Dot(analysis.truth[outcome], y, "fault", "star", 9))
    return marks


def _line_scene(subject: str, analysis: BeliefAnalysis, zoom: bool, other: Other | None) -> Scene:
    first = analysis.events[0]
    scene = density_scene(
        subject,
        Profile(first, *_axis_ends(analysis, [0], zoom, other)),
        analysis.colours[0],
        title=f"real probability of {words.named(analysis.outcomes[0])}",
        shade=analysis.intervals[0],
        mean_text=mean_texts(analysis)[0],
        overlays=[Overlay(other.name, other.analysis.events[0], "soft")] if other else [],
    )
    return scene.plus(Dot(first.mean, 0, key="estimate"), *_frequency_and_truth(analysis, 0, 0))


def events_scene(
    subject: str, analysis: BeliefAnalysis, zoom: bool = True, other: Other | None = None
) -> Scene:
    """A row for each outcome, with the distribution of its true probability."""
    means = mean_texts(analysis)
    rows = []
    marks = []
    for i, name in enumerate(analysis.outcomes):
        note = f"{means[i]}  ({interval_text(analysis, i)})"
        ghost = other.analysis.events[i] if other else None
        rows.append(
            Row(name, note, analysis.events[i], analysis.colours[i], analysis.intervals[i], ghost=ghost)
        )
        marks += _frequency_and_truth(analysis, i, -(i + 1))
    ends = _axis_ends(analysis, range(len(rows)), zoom, other)
    if other:
        marks.append(Label(ends[1], -1, f"dashed: {other.name}", "soft", (1, 1), (0, -4), 12, backed=True))
    return rows_scene(f"{subject} rows", rows, "real probability", ends).plus(*marks)


def expectation_scene(subject: str, analysis: BeliefAnalysis, zoom: bool, other: Other | None) -> Scene:
    """For a belief whose outcomes have values. The other belief is given the same ones."""
    expectation = analysis.expectation
    values = analysis.values
    assert expectation is not None and values is not None
    overlays = [Overlay(other.name, other.analysis.belief.expectation(values), "soft")] if other else []
    held = [expectation, *(each.distribution for each in overlays)]
    scene = density_scene(
        subject,
        Profile(expectation, *view_range(held, zoom, (values.min(), values.max()))),
        "accent",
        title="real average value",
        shade=analysis.expectation_interval,
        mean_text=expectation_text(analysis),
        overlays=overlays,
    )
    return replace(scene, y=replace(scene.y, title=""))

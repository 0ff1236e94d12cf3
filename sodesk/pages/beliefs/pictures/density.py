"""The pictures of a belief's odds and of its expectation."""

from collections.abc import Sequence
from dataclasses import replace

from sodesk import words
from sodesk.core.distributions.distribution import point
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Dot, Label, Mark
from sodesk.drawing.scene import Scene
from sodesk.pages.beliefs.pictures.frame import Frame, Other
from sodesk.pages.beliefs.pictures.labels import expectation_text, interval_text, mean_texts
from sodesk.pages.beliefs.pictures.tetrahedron import FIRST_VIEW, tetrahedron_scene
from sodesk.pages.beliefs.pictures.triangle import triangle_scene
from sodesk.pages.charts.curves import Profile, density_scene, lines_table, view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.results.beliefs.belief import BeliefAnalysis


def odds_scene(
    subject: str,
    analysis: BeliefAnalysis,
    zoom: bool = True,
    other: Other | None = None,
    view: tuple[float, float] = FIRST_VIEW,
    trail: Floats | None = None,
) -> Scene:
    """The partition, for up to four outcomes, and otherwise the event curves. `trail` has earlier means as rows."""
    subject, size = (
        f"{subject} {analysis.outcomes} {len(analysis.seen)} {other and other[0]}",
        len(analysis.outcomes),
    )
    if size == 2:
        return _line_scene(subject, analysis, zoom, other)
    if size > 4:
        return events_scene(subject, analysis, zoom, other)
    frame = Frame.around([analysis, *([other[1]] if other else [])], zoom)
    scene = (
        tetrahedron_scene(subject, analysis, frame, other, view, trail)
        if size == 4
        else triangle_scene(subject, analysis, frame, other, trail)
    )
    return replace(
        scene,
        table=lambda: lines_table("real probability", zip(analysis.outcomes, analysis.events, strict=True)),
    )


def _range(
    analysis: BeliefAnalysis, outcomes: Sequence[int], zoom: bool, other: Other | None
) -> tuple[float, float]:
    lines = [each.events[i] for each in (analysis, *([other[1]] if other else [])) for i in outcomes]
    truths = [] if analysis.truth is None else [point(analysis.truth[i]) for i in outcomes]
    return view_range([*lines, *truths], zoom, (0.0, 1.0))


def _on_axis(analysis: BeliefAnalysis, outcome: int, y: float) -> list[Mark]:
    marks: list[Mark] = []
    if analysis.frequencies is not None:
        marks.append(Dot(analysis.frequencies[outcome], y, "ink", "cross", 4, key=f"naive {outcome}"))
    if analysis.truth is not None:
        marks.append(Dot(analysis.truth[outcome], y, "fault", "star", 9))
    return marks


def _line_scene(subject: str, analysis: BeliefAnalysis, zoom: bool, other: Other | None) -> Scene:
    profile = Profile(analysis.events[0], *_range(analysis, [0], zoom, other))
    title = f"real probability of {words.named(analysis.outcomes[0])}"
    ghosts = [(other[0], other[1].events[0], "soft")] if other else []
    scene = density_scene(
        subject, profile, analysis.colours[0], title, analysis.intervals[0], mean_texts(analysis)[0], ghosts
    )
    return scene.plus(Dot(profile.line.mean, 0, key="estimate"), *_on_axis(analysis, 0, 0))


def events_scene(
    subject: str, analysis: BeliefAnalysis, zoom: bool = True, other: Other | None = None
) -> Scene:
    means = mean_texts(analysis)
    rows = [
        Row(
            name,
            f"{means[i]}  ({interval_text(analysis, i)})",
            analysis.events[i],
            analysis.colours[i],
            analysis.intervals[i],
            ghost=other[1].events[i] if other else None,
        )
        for i, name in enumerate(analysis.outcomes)
    ]
    scene = rows_scene(
        f"{subject} rows", rows, "real probability", _range(analysis, range(len(rows)), zoom, other)
    )
    marks = [mark for i in range(len(rows)) for mark in _on_axis(analysis, i, -(i + 1))]
    named = (
        [Label(scene.x.high, -1, f"dashed: {other[0]}", "soft", (1, 1), (0, -4), 12, backed=True)]
        if other
        else []
    )
    return scene.plus(*marks, *named)


def expectation_scene(
    subject: str, analysis: BeliefAnalysis, zoom: bool = True, other: Other | None = None
) -> Scene:
    line, values = analysis.expectation, analysis.values
    assert line is not None and values is not None
    ghosts = [(other[0], other[1].belief.expectation(values), "soft")] if other else []
    ends = view_range([line, *(ghost for _, ghost, _ in ghosts)], zoom, (values.min(), values.max()))
    shade, text = analysis.expectation_interval, expectation_text(analysis)
    scene = density_scene(subject, Profile(line, *ends), "accent", "real average value", shade, text, ghosts)
    return replace(scene, y=replace(scene.y, title=""))

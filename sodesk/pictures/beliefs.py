"""The pictures of a belief."""

from dataclasses import replace

from sodesk.analysis import words
from sodesk.analysis.beliefs import BeliefAnalysis
from sodesk.pictures.curves import Profile, Row, density_scene, rows_scene, view_range
from sodesk.pictures.scene import Scene
from sodesk.pictures.triangle import Frame, triangle_scene


def odds_scene(subject: str, analysis: BeliefAnalysis, zoom: bool = True) -> Scene:
    if len(analysis.outcomes) == 2:
        event = analysis.events[0]
        profile = Profile(event, *_probability_range(analysis, 1, zoom))
        title = f"real probability of {words.named(analysis.outcomes[0])}"
        return density_scene(subject, profile, 0, title, analysis.intervals[0], analysis.mean_texts[0])
    if len(analysis.outcomes) == 3:
        return triangle_scene(subject, analysis, Frame.around([analysis], zoom))
    rows = [
        Row(
            name,
            f"{analysis.mean_texts[i]}  ({analysis.interval_text(i)})",
            analysis.events[i],
            i,
            analysis.intervals[i],
        )
        for i, name in enumerate(analysis.outcomes)
    ]
    return rows_scene(
        subject, rows, "real probability of the outcome", _probability_range(analysis, len(rows), zoom)
    )


def _probability_range(analysis: BeliefAnalysis, events: int, zoom: bool) -> tuple[float, float]:
    return view_range(analysis.events[:events], zoom, (0.0, 1.0))


def expectation_scene(subject: str, analysis: BeliefAnalysis, zoom: bool = True) -> Scene | None:
    line, values = analysis.expectation, analysis.values
    if line is None or values is None:
        return None
    profile = Profile(line, *view_range([line], zoom, (values.min(), values.max())))
    scene = density_scene(
        subject,
        profile,
        "accent",
        "real average value",
        analysis.expectation_interval,
        analysis.expectation_text,
    )
    return replace(scene, y=replace(scene.y, title=""))

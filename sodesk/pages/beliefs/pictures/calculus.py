"""The picture of a derived distribution, with a range that can be dragged."""

from sodesk import words
from sodesk.drawing.marks import Curve, Handle, Label
from sodesk.drawing.scene import Scene, round_up
from sodesk.pages.charts.curves import Profile, density_scene, view_range
from sodesk.results.beliefs.calculus import Derived


def ends_of(derived: Derived) -> tuple[float, float]:
    return view_range([derived.line, *(line for _, line, _ in derived.others)], whole=derived.ends)


def derived_scene(subject: str, derived: Derived, low: float, high: float) -> Scene:
    line, ends = derived.line, ends_of(derived)
    scene = density_scene(
        subject,
        Profile(line, *ends),
        "accent",
        derived.title,
        [low, high],
        words.number(line.mean),
        derived.others,
    )
    start, end = (min(max(x, ends[0]), ends[1]) for x in (low, high))
    y = 0.05 * scene.y.high
    return scene.plus(
        Curve([start, end], [y, y], "accent", 3),
        Label(
            (start + end) / 2,
            y,
            words.percent(line.probability_between(low, high)),
            "accent",
            (0.5, 1),
            (0, -8),
            15,
            True,
            backed=True,
        ),
        Handle(start, y, "accent", key="low"),
        Handle(end, y, "accent", key="high"),
    )


def first_range(derived: Derived) -> tuple[float, float]:
    """Round numbers about a spread to each side of the mean."""
    line, (low, high) = derived.line, ends_of(derived)
    step = round_up(max(line.sd, (high - low) / 50) / 4)
    start, end = (
        float(f"{round((line.mean + side * max(line.sd, step)) / step) * step:.14g}") for side in (-1, 1)
    )
    return float(max(start, low)), float(min(end, high))

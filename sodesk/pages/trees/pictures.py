"""The pictures of a tree's figures: expectation distributions and risk profiles."""

from collections.abc import Sequence

import numpy as np

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Bars, Curve, Label, Mark, RowTitle
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.drawing.trees.arrangement import Arrangement
from sodesk.drawing.trees.drawing import TreeDrawing, branches_scene
from sodesk.drawing.trees.nodes import DrawnNode, grow
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.pages.trees.outline import Outline
from sodesk.results.trees.risk import Risks
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.scenario.cache import by_identity


@by_identity(1024)
def spark_of(belief: Belief, drawn: tuple[int, ...]) -> list[Floats]:
    """The small curves of a belief that has learned from the outcomes `drawn` on a path."""
    belief = belief.updated(np.bincount(np.array(drawn, dtype=int), minlength=belief.size).astype(float))
    shown = 1 if belief.size == 2 else min(belief.size, 4)
    edges = np.linspace(-1e-9, 1, 25)
    masses = [np.diff(belief.event(outcome).cdf(edges)) for outcome in range(shown)]
    return [np.r_[0, each / each.max(), 0] for each in masses]


def tree_scene(subject: str, sprout: object) -> Scene:
    return branches_scene(subject, TreeDrawing(Arrangement(grow(sprout))))


def worth_title(analysis: TreeAnalysis) -> str:
    return f"expected {'utility' if analysis.tree.model.utility else 'value'}"


def worth_rows(
    subject: str,
    analysis: TreeAnalysis,
    spots: Sequence[DrawnNode],
    notes: Sequence[str],
    lines: Sequence[Distribution],
    lead: float,
) -> Scene:
    rows = [
        Row("✓ " * spot.best + spot.label, note, line, i, bold=spot.best, mean=spot.value)
        for i, (spot, note, line) in enumerate(zip(spots, notes, lines, strict=True))
    ]
    mark = Curve([lead] * 2, [-len(rows), 0], "soft", 1, DOTTED, key="lead")
    return rows_scene(subject, rows, f"real {worth_title(analysis)}", view_range(lines), [mark])


def options_scene(
    subject: str, analysis: TreeAnalysis, outline: Outline, spot: DrawnNode | None = None
) -> Scene:
    """Of the root's options, or of another spot. It is slow for some trees."""
    root, expand = outline.sprout()
    spot = spot or root
    spots = (
        expand(spot)
        if spot.kind == Kind.DECIDE
        else [spot if spot.parent else DrawnNode(label=analysis.tree.name, value=spot.value)]
    )
    notes = words.numbers([each.value for each in spots])
    if spot.parent or spot.kind != Kind.DECIDE:
        return worth_rows(
            f"{subject} {spot.path}", analysis, spots, notes, analysis.curves_at(spot), spot.value
        )
    notes = [
        f"{value} · best {share}"
        for value, share in zip(notes, words.percents(analysis.chance_best), strict=True)
    ]
    return worth_rows(subject, analysis, spots, notes, analysis.curves, spot.value)


def _ends_axis(risks: Risks) -> Axis:
    low, high = min(each.ends[0] for each in risks.profiles), max(each.ends[-1] for each in risks.profiles)
    return Axis(*rounded_range(low - 0.02 * (high - low), high + 0.02 * (high - low)), "final position")


def risk_scene(subject: str, risks: Risks) -> Scene:
    """Each end as a stem or, where there are many, as a histogram."""
    x, marks = _ends_axis(risks), list[Mark]()
    for i, (label, (ends, chances)) in enumerate(zip(risks.labels[:40], risks.profiles, strict=False)):
        base, width = -i - 0.95, (x.high - x.low) / 90
        if len(ends) > 40:
            chances, edges = np.histogram(ends, 60, (x.low, x.high), weights=chances)
            ends, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
        heights = base + (0.5 * chances / chances.max()).clip(0.012) * (chances > 0)
        marks += [
            RowTitle(-i - 0.24, label, "", i, False),
            Curve([x.low, x.high], [base] * 2, "rule", 1),
            Bars(ends, heights, width, i, 0.8, base, key=label),
        ]
        for j in np.argsort(-chances) if len(ends) <= 40 else ():
            marks.append(
                Label(
                    ends[j], heights[j], words.percent(chances[j]), i, (0.5, 1), (0, -1), 11, crowding="drop"
                )
            )

    def read_off(across: float, up: float) -> str:
        if not 0 <= -up < len(risks.profiles):
            return ""
        ends, chances = risks.profiles[int(-up)]
        j = np.abs(ends - across).argmin()
        return f"{words.number(ends[j])} with probability {words.number(chances[j])}"

    return Scene(
        subject,
        marks,
        x,
        Axis(-min(len(risks.labels), 40), 0, least_pixels=70, most_pixels=190),
        (16, 2, 18, 2),
        read_off=read_off,
        table=lambda: (
            ["option", x.title, "chance"],
            [
                (label, *pair)
                for label, own in zip(risks.labels, risks.profiles, strict=True)
                for pair in zip(*own, strict=True)
            ],
        ),
    )


def cumulative_scene(subject: str, risks: Risks) -> Scene:
    x, marks = _ends_axis(risks), list[Mark]()
    for i, (label, (ends, chances)) in enumerate(zip(risks.labels[:12], risks.profiles, strict=False)):
        below = np.append(0, np.cumsum(chances))
        marks.append(
            Curve(
                np.r_[x.low, ends.repeat(2), x.high], below.repeat(2), i, 2, (SOLID, DASHED)[i % 2], key=label
            )
        )
        level = 0.25 + 0.6 * (i + 0.5) / min(len(risks.labels), 12)
        marks.append(
            Label(
                float(TabulatedDistribution.of_points(ends, chances).draw(np.array(level))),
                level,
                label,
                i,
                (0, 0.5),
                (5, 0),
                12,
                True,
                160,
                backed=True,
            )
        )
    return Scene(subject, marks, x, Axis(0, 1, "chance of this or less"), (8, 10, 18, 0))

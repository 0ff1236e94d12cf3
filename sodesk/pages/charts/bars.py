"""Figures side by side, as bars that lie on one axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from sodesk.drawing.marks import DOTTED, Area, Curve, Dot, Mark, RowTitle
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.drawing.theme import Colour


@dataclass(frozen=True)
class Bar:
    name: str
    note: str
    start: float
    end: float | None
    """None if it was not computed: the row then has only its title."""
    colour: Colour
    ring: float | None = None
    """A second figure, to set beside the first."""
    bold: bool = False


def bars_scene(subject: str, bars: Sequence[Bar], title: str, base: float = 0.0) -> Scene:
    """Bar i lies in the row from y = -i down."""
    marks: list[Mark] = [Curve([base] * 2, [-len(bars), 0], "soft", 1, DOTTED, key="base")]
    for i, bar in enumerate(bars):
        top, bottom = -i - 0.5, -i - 0.85
        colour = "ink" if bar.colour == "rule" else bar.colour
        marks.append(RowTitle(top + 0.04, bar.name, bar.note, colour, bar.bold))
        if bar.end is None:
            continue
        marks += [
            Area(
                [bar.start, bar.end, bar.end, bar.start],
                [top, top, bottom, bottom],
                bar.colour,
                0.55,
                key=bar.name,
            ),
            Dot(bar.end, (top + bottom) / 2, bar.colour, key=bar.name),
        ]
        if bar.ring is not None:
            marks.append(Dot(bar.ring, (top + bottom) / 2, "ink", "diamond", key=f"{bar.name} ring"))
    ends = [base, *(x for bar in bars for x in (bar.start, bar.end, bar.ring) if x is not None)]
    y = Axis(-max(len(bars), 1), 0, least_pixels=42, most_pixels=120)
    return Scene(
        subject,
        marks,
        Axis(*rounded_range(min(ends), max(ends)), title),
        y,
        (18, 2, 22, 4),
        table=lambda: (
            ["what", "from", title or "to", "beside it", "as shown"],
            [(bar.name.removeprefix("▸ "), bar.start, bar.end, bar.ring, bar.note) for bar in bars],
        ),
    )

"""Figures side by side, as bars that lie on one axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sodesk.drawing.marks import DOTTED, Area, Curve, Dot, Label, Mark, RowTitle
from sodesk.drawing.scene import Axis, Data, Scene, rounded_range
from sodesk.drawing.theme import Colour
from sodesk.units import NO_UNIT, Unit

SELECTED = "▸ "
"""Goes before the name of a bar that is selected. The picture's table leaves it out."""
_RING_REACH = 6
"""In lengths of the longest bar. A ring further off, with any bar that ends there, is pointed to, so that the bars can still be compared."""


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


def _bar_marks(bar: Bar, row: int, x: Axis) -> list[Mark]:
    top = -row - 0.5
    bottom = -row - 0.85
    middle = (top + bottom) / 2
    title_colour = "ink" if bar.colour == "rule" else bar.colour
    marks: list[Mark] = [RowTitle(top + 0.04, bar.name, bar.note, title_colour, bar.bold)]
    if bar.end is None:
        return marks
    end = min(bar.end, x.high)
    across = [bar.start, end, end, bar.start]
    marks.append(Area(across, [top, top, bottom, bottom], bar.colour, 0.55, key=bar.name))
    marks.append(Dot(end, middle, bar.colour, key=bar.name))
    if bar.ring is not None and bar.ring > x.high:
        marks.append(Label(x.high, middle, "◆ →", "ink", (1, 0.5), key=f"{bar.name} ring"))
    elif bar.ring is not None:
        marks.append(Dot(bar.ring, middle, "ink", "diamond", key=f"{bar.name} ring"))
    return marks


def bars_scene(
    subject: str,
    bars: Sequence[Bar],
    title: str,
    base: float = 0.0,
    *,
    unit: Unit = NO_UNIT,
    percent: bool = False,
    ring_title: str = "beside it",
) -> Scene:
    """Bar i lies in the row from y = -i down. A dotted line marks `base`. `unit` and `percent` are those of the axis."""
    marks: list[Mark] = [Curve([base] * 2, [-len(bars), 0], "soft", 1, DOTTED, key="base")]
    ends = [base, *(bar.start for bar in bars)]
    ends += [bar.end for bar in bars if bar.end is not None and bar.end != bar.ring]
    furthest = min(ends) + (_RING_REACH * (max(ends) - min(ends)) or math.inf)
    ends += [bar.ring for bar in bars if bar.ring is not None and bar.ring <= furthest]
    x = Axis(*rounded_range(min(ends), max(ends)), title, unit=unit, percent=percent)
    for row, bar in enumerate(bars):
        marks += _bar_marks(bar, row, x)
    y = Axis(-max(len(bars), 1), 0, least_pixels=42, most_pixels=120)

    def table() -> Data:
        rows = [(bar.name.removeprefix(SELECTED), bar.start, bar.end, bar.ring, bar.note) for bar in bars]
        return ["what", "from", title or "to", ring_title, "as shown"], rows

    return Scene(subject, marks, x, y, (18, 2, 22, 4), table=table)

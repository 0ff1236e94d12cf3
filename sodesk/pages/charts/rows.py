"""Several distributions, one a row, on a shared axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Curve, Deferred, Dot, Mark, RowTitle
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import Colour
from sodesk.pages.charts.curves import Profile, lines_table, reading_at


@dataclass(frozen=True, eq=False)
class Row:
    name: str
    note: str
    line: Distribution
    colour: Colour
    shade: Sequence[float] | Floats = ()
    bold: bool = False
    mean: float | None = None
    """Where to put the dot, if not at the line's mean."""
    ghost: Distribution | None = None
    """A dashed stand-in for the line. Figures then come from it, so it takes the shading."""


def _standing_on(base: float, rise: float, x: Floats, height: Floats) -> tuple[Floats, Floats]:
    return x, base + rise * height


def _row_marks(row: Row, base: float, rise: float, ends: tuple[float, float]) -> list[Mark]:
    place = partial(_standing_on, base, rise)
    profile = Profile(row.line, *ends)
    ghosts = [Profile(row.ghost, *ends)] if row.ghost else []
    top = max(each.peak for each in (profile, *ghosts))
    return [
        Curve(ends, [base] * 2, "rule", 1),
        *profile.marks(row.name, row.colour, place, top, ends[:1] * 2 if ghosts else row.shade),
        *(
            mark
            for ghost in ghosts
            for mark in ghost.under_dashed(row.name, row.colour, place, top, row.shade)
        ),
        *(mark for ghost in ghosts for mark in ghost.dashed(row.name, "soft", place, top, row.shade)),
        Dot(row.line.mean if row.mean is None else row.mean, base, "ink", radius=4, key=f"{row.name} mean"),
        RowTitle(base + rise, row.name, row.note, row.colour, row.bold),
    ]


def rows_scene(
    subject: str, rows: Sequence[Row], title: str, ends: tuple[float, float], extras: Sequence[Mark] = ()
) -> Scene:
    """One distribution a row, each to its own height. Row i stands on y = -(i + 1)."""
    rise = 0.56 if len(rows) > 4 else 0.66
    drawn = [
        Deferred(-(i + 1), -i, partial(_row_marks, row, -(i + 1), rise, ends)) for i, row in enumerate(rows)
    ]
    # Many rows are made only as they scroll into view, and do not glide.
    marks = drawn if len(rows) > 12 else [mark for row in drawn for mark in row.marks]

    def read_off(x: float, y: float) -> str:
        return reading_at(rows[int(-y)].line, x, *ends) if 0 <= -y < len(rows) else ""

    y = Axis(-len(rows), 0, least_pixels=52 if len(rows) > 6 else 34, most_pixels=170)
    return Scene(
        subject,
        [*extras, *marks],
        Axis(*ends, title),
        y,
        (16, 2, 18, 6),
        read_off=read_off,
        table=partial(lines_table, title, [(row.name.removeprefix("✓ "), row.line) for row in rows]),
    )

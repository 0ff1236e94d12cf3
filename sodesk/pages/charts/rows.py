"""Several distributions, one a row, on a shared axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Curve, Deferred, Dot, Mark, Numbers, RowTitle
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.theme import Colour
from sodesk.pages.charts.curves import Profile, distributions_table, reading_at
from sodesk.units import NO_UNIT, Unit

_MOST_GLIDING_ROWS = 12
"""More rows are made only as they scroll into view, and do not glide."""


@dataclass(frozen=True, eq=False)
class Row:
    name: str
    note: str
    distribution: Distribution
    colour: Colour
    shade: Numbers = ()
    """The range that is filled."""
    bold: bool = False
    mean: float | None = None
    """Where to put the dot, if not at the distribution's mean."""
    ghost: Distribution | None = None
    """A second distribution, drawn dashed. It takes the shading, since the figures may come from it."""


def _row_marks(row: Row, base: float, rise: float, ends: tuple[float, float]) -> list[Mark]:
    """The row stands on y = `base`, and its peak is `rise` higher."""

    def place(x: Floats, height: Floats) -> tuple[Floats, Floats]:
        return x, base + rise * height

    profile = Profile(row.distribution, *ends)
    marks: list[Mark] = [Curve(ends, [base, base], "rule", 1)]
    if row.ghost is None:
        marks += profile.marks(row.name, row.colour, place, profile.peak, row.shade)
    else:
        ghost = Profile(row.ghost, *ends)
        top = max(profile.peak, ghost.peak)
        unshaded = (ends[0], ends[0])
        marks += profile.marks(row.name, row.colour, place, top, unshaded)
        marks += ghost.under_dashed(row.name, row.colour, place, top, row.shade)
        marks += ghost.dashed(row.name, "soft", place, top, row.shade)
    mean = row.distribution.mean if row.mean is None else row.mean
    marks.append(Dot(mean, base, "ink", radius=4, key=f"{row.name} mean"))
    marks.append(RowTitle(base + rise, row.name, row.note, row.colour, row.bold))
    return marks


def rows_scene(
    subject: str,
    rows: Sequence[Row],
    title: str,
    ends: tuple[float, float],
    extras: Sequence[Mark] = (),
    *,
    unit: Unit = NO_UNIT,
    percent: bool = False,
) -> Scene:
    """One distribution a row, each to its own height. Row i stands on y = -(i + 1). `extras` lie behind them."""
    axis = Axis(*ends, title, unit=unit, percent=percent)
    rise = 0.56 if len(rows) > 4 else 0.66
    marks = list(extras)
    for i, row in enumerate(rows):
        base = -(i + 1)
        draw = partial(_row_marks, row, base, rise, ends)
        marks += [Deferred(base, base + 1, draw)] if len(rows) > _MOST_GLIDING_ROWS else draw()

    def read_off(x: float, y: float) -> str:
        return reading_at(rows[int(-y)].distribution, x, axis) if 0 <= -y < len(rows) else ""

    named = [(row.name.removeprefix("✓ "), row.distribution) for row in rows]
    return Scene(
        subject,
        marks,
        axis,
        Axis(-len(rows), 0, least_pixels=52 if len(rows) > 6 else 34, most_pixels=170),
        margins=(16, 2, 18, 6),
        read_off=read_off,
        table=partial(distributions_table, title, named),
    )

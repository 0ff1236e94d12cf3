"""Several distributions, one a row, on a shared axis."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, Curve, Deferred, Dot, Label, Mark, Numbers, RowTitle
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.text import SMALL_PIXELS, TEXT_PIXELS, text_width
from sodesk.drawing.theme import Colour
from sodesk.pages.charts.curves import Profile, distributions_table, reading_at
from sodesk.units import NO_UNIT, Unit

_MOST_GLIDING_ROWS = 12
"""More rows are made only as they scroll into view, and do not glide."""
_MOST_TALL_ROWS = 10
"""Up to so many have the room for two lines of notes."""
_MOST_MEASURED = 20
"""Of the texts in a column, the longest."""
_USUAL_SMALL_NOTE = "88.8% to 88.8%"
"""There is always room for this, so that the curves stay put while the notes change."""
_GAP = 12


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
    """A second distribution, drawn dashed."""
    shades_ghost: bool = True
    """The ghost takes the shading, since the figures come from it."""
    small_note: str = ""
    """It follows `note` in smaller type, in `flanked_rows_scene`."""
    reference: float | None = None
    """Where a dashed line crosses the row."""
    dots: Sequence[Dot] = ()
    """Further marks, such as the observed share. Their y is ignored: they stand on the row's base line."""


def _curve_marks(row: Row, base: float, rise: float, ends: tuple[float, float]) -> list[Mark]:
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
        if row.shades_ghost:
            marks += profile.marks(row.name, row.colour, place, top, (ends[0], ends[0]))
            marks += ghost.under_dashed(row.name, row.colour, place, top, row.shade)
        else:
            marks += profile.marks(row.name, row.colour, place, top, row.shade)
        marks += ghost.dashed(row.name, "soft", place, top, row.shade)
    if row.reference is not None:
        marks.append(Curve([row.reference] * 2, [base, base + rise], "ink", 1, DASHED))
    mean = row.distribution.mean if row.mean is None else row.mean
    marks.append(Dot(mean, base, "ink", radius=4, key=f"{row.name} mean"))
    marks += [replace(dot, y=base) for dot in row.dots if ends[0] <= dot.x <= ends[1]]
    return marks


def _scene(
    subject: str,
    rows: Sequence[Row],
    axis: Axis,
    draw: Callable[[Row, float], list[Mark]],
    extras: Sequence[Mark],
) -> Scene:
    """`draw` gives the marks of a row that stands at a height."""

    def deferred(start: int, stop: int) -> list[Mark]:
        """Halves within halves, so that painting passes over the rows that are out of view in a few steps."""
        if stop - start == 1:
            return draw(rows[start], -stop)
        ends = (start, (start + stop) // 2, stop)
        return [
            Deferred(-end, -begin, partial(deferred, begin, end), begin < _MOST_GLIDING_ROWS)
            for begin, end in pairwise(ends)
        ]

    marks = list(extras)
    if len(rows) > _MOST_GLIDING_ROWS:
        marks += deferred(0, len(rows))
    else:
        marks += [mark for i, row in enumerate(rows) for mark in draw(row, -(i + 1))]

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
        table=partial(distributions_table, axis.title, named),
    )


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
    rise = 0.56 if len(rows) > 4 else 0.66

    def draw(row: Row, base: float) -> list[Mark]:
        heading = RowTitle(base + rise, row.name, row.note, row.colour, row.bold)
        return [*_curve_marks(row, base, rise, ends), heading]

    return _scene(subject, rows, Axis(*ends, title, unit=unit, percent=percent), draw, extras)


def widest_text(texts: Iterable[str], pixels: int = TEXT_PIXELS, bold: bool = False) -> float:
    longest = sorted(texts, key=len)[-_MOST_MEASURED:]
    return max(text_width(text, pixels, bold) for text in longest) + 2


def flanked_rows_scene(subject: str, rows: Sequence[Row], axis: Axis, widest_name: float) -> Scene:
    """As `rows_scene`, but with names to the left of the curves, and short notes to their right."""
    is_stacked = len(rows) <= _MOST_TALL_ROWS
    name_width = min(widest_text((row.name for row in rows), bold=True), widest_name)
    note_width = widest_text((row.note for row in rows), bold=True)
    small_width = widest_text([_USUAL_SMALL_NOTE, *(row.small_note for row in rows)], SMALL_PIXELS)
    if is_stacked:
        right = _GAP + max(note_width, small_width)
        note_offset = (right, -15)
    else:
        right = _GAP + note_width + _GAP + small_width
        note_offset = (_GAP + note_width, 1)

    def draw(row: Row, base: float) -> list[Mark]:
        label = partial(Label, y=base, anchor=(1, 1), crowding="stay")
        return [
            *_curve_marks(row, base, 0.88, (axis.low, axis.high)),
            label(axis.low, text=row.name, colour=row.colour, offset=(-_GAP, 1), bold=True, width=name_width),
            label(axis.high, text=row.note, offset=note_offset, bold=True),
            label(axis.high, text=row.small_note, colour="soft", offset=(right, 1), pixels=SMALL_PIXELS),
        ]

    scene = _scene(subject, rows, axis, draw, ())
    heights = replace(scene.y, least_pixels=34 if is_stacked else 18)
    return replace(scene, y=heights, margins=(name_width + _GAP + 4, 20, right + 12, 6))

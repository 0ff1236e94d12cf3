"""A map of which option wins where."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.drawing.marks import Backdrop, Label, Mark, Regions
from sodesk.drawing.scene import Axis, Data, Scene
from sodesk.results.winners import TIED, UNDEFINED, Winners
from sodesk.units import NO_UNIT, Unit

_MOST_READ_OFF = 4
"""Options, under the pointer."""
_FINEST = 100
"""The most even steps across a map in which the middle of a region is sought, unless it has more cells."""
_PLAIN = Axis(0, 1)


def edges_of(centres: Floats) -> Floats:
    """The n + 1 edges of the cells that have these n centres.

    The outer ones lie half the smallest gap out, so that a wide last cell claims nothing far beyond what was solved.
    """
    margin = np.diff(centres).min() / 2 if len(centres) > 1 else 0.5
    return np.hstack([centres[0] - margin, (centres[1:] + centres[:-1]) / 2, centres[-1] + margin])


def heart_of(region: Flags) -> tuple[int, int]:
    """The row and the column of a cell that is as far as can be from the region's edge, found by erosion."""
    while True:
        padded = np.pad(region, 1)
        inner = region & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
        if not inner.any():
            cells = np.argwhere(region)
            row, column = cells[np.abs(cells - np.median(cells, axis=0)).sum(axis=1).argmin()].tolist()
            return row, column
        region = inner


def winners_table(winners: Winners, labels: Sequence[str], titles: Sequence[str], shown: Floats) -> Data:
    cells = zip(*np.nonzero(winners.winner != UNDEFINED), strict=True)
    return [*titles, *labels], ((winners.x[j], winners.y[i], *shown[:, i, j]) for i, j in cells)


def _evenly(centres: Floats) -> Ints:
    """The cells in order, each about as many times as it is wide."""
    widths = np.diff(edges_of(centres))
    step = max(widths.min(), widths.sum() / _FINEST)
    return np.repeat(np.arange(len(centres)), (widths / step).round().astype(int).clip(1))


def _region_labels(winners: Winners, labels: Sequence[str]) -> list[Mark]:
    names = {
        **dict(enumerate(labels)),
        TIED: "a tie" if winners.error is None else "too close to call",
        UNDEFINED: "not defined",
    }
    marks: list[Mark] = []
    rows = _evenly(winners.y)
    columns = _evenly(winners.x)
    for winner in np.unique(winners.winner).tolist():
        row, column = heart_of(winners.winner[np.ix_(rows, columns)] == winner)
        x = winners.x[columns[column]]
        y = winners.y[rows[row]]
        colour = "soft" if winner in (TIED, UNDEFINED) else winner
        marks.append(Label(x, y, names[winner], colour, pixels=15, bold=True, width=300, backed=True))
    return marks


def _coordinate(axis: Axis, value: float) -> str:
    return f"{axis.title}: {words.rates([value])[0] if axis.percent else axis.unit.number(value)}"


def regions_scene(
    subject: str,
    winners: Winners,
    labels: Sequence[str],
    titles: tuple[str, str],
    hatched: Flags | None = None,
    sense: int = 1,
    *,
    axes: tuple[Axis, Axis] = (_PLAIN, _PLAIN),
    measure: str = "",
    unit: Unit = NO_UNIT,
    equivalents: Floats | None = None,
) -> Scene:
    """`titles` are those of the axes, and `axes` say how their ticks are written.

    `measure` names the worths, which are in `unit`. `sense` is -1 if they are costs with their signs changed.
    `equivalents`, by [option, y, x], are read off and exported in their place.
    """
    shown = sense * winners.worth if equivalents is None else equivalents
    x = edges_of(winners.x)
    y = edges_of(winners.y)
    x_axis = replace(axes[0], low=x[0], high=x[-1], title=titles[0])
    y_axis = replace(axes[1], low=y[0], high=y[-1], title=titles[1])
    marks = [Regions(x, y, winners.winner, hatched), *_region_labels(winners, labels)]

    def read_off(across: float, up: float) -> str:
        if not (x[0] <= across <= x[-1] and y[0] <= up <= y[-1]):
            return ""
        row, column = winners.nearest(across, up)
        worths = winners.worth[:, row, column]
        leaders = np.argsort(-worths)[:_MOST_READ_OFF]
        leaders = leaders[np.isfinite(worths[leaders])]
        lines = [_coordinate(x_axis, winners.x[column]), _coordinate(y_axis, winners.y[row])]
        if len(leaders):
            amounts = unit.numbers(shown[leaders, row, column])
            lines += [
                f"{labels[i]}: {measure} {text}" if measure else f"{labels[i]}: {text}"
                for i, text in zip(leaders, amounts, strict=True)
            ]
        return "\n".join(lines)

    return Scene(
        subject,
        [Backdrop(marks)],
        x_axis,
        y_axis,
        (0, 24, 16, 0),
        read_off=read_off,
        table=partial(winners_table, winners, labels, titles, shown),
    )

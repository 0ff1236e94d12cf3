"""A map of which option wins where."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Flags, Floats
from sodesk.drawing.marks import Backdrop, Label, Mark, Regions
from sodesk.drawing.scene import Axis, Data, Scene
from sodesk.results.runs.preference import Winners


def edges_of(centres: Floats) -> Floats:
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.hstack([centres[0] - gaps[0] / 2, (centres[1:] + centres[:-1]) / 2, centres[-1] + gaps[-1] / 2])


def heart_of(region: Flags) -> tuple[int, int]:
    """A cell that is as far as can be from the region's edge."""
    while True:
        padded = np.pad(region, 1)
        inner = region & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
        if not inner.any():
            cells = np.argwhere(region)
            row, column = cells[len(cells) // 2].tolist()
            return row, column
        region = inner


def winners_table(winners: Winners, labels: Sequence[str], titles: Sequence[str], sense: int) -> Data:
    cells = zip(*np.nonzero(winners.winner > -2), strict=True)
    return [*titles, *labels], (
        (winners.x[j], winners.y[i], *sense * winners.worth[:, i, j]) for i, j in cells
    )


def regions_scene(
    subject: str,
    winners: Winners,
    labels: Sequence[str],
    titles: tuple[str, str],
    hatched: Flags | None = None,
    sense: int = 1,
) -> Scene:
    x, y, winner = edges_of(winners.x), edges_of(winners.y), winners.winner
    marks: list[Mark] = [Regions(x, y, winner, hatched)]
    for i in np.unique(winner).tolist():
        row, column = heart_of(winner == i)
        name, colour = (
            (labels[i], i)
            if i >= 0
            else (
                "not defined" if i < -1 else "a tie" if winners.error is None else "too close to call",
                "soft",
            )
        )
        marks.append(
            Label(
                winners.x[column], winners.y[row], name, colour, pixels=15, bold=True, width=220, backed=True
            )
        )

    def read_off(across: float, up: float) -> str:
        if not (x[0] <= across <= x[-1] and y[0] <= up <= y[-1]):
            return ""
        row, column = winners.nearest(across, up)
        worths = winners.worth[:, row, column]
        lines = [f"{labels[i]}: {words.number(sense * worths[i])}" for i in np.argsort(-worths)[:4]]
        return "\n".join([f"{words.number(winners.x[column])}, {words.number(winners.y[row])}", *lines])

    return Scene(
        subject,
        [Backdrop(marks)],
        Axis(x[0], x[-1], titles[0]),
        Axis(y[0], y[-1], titles[1]),
        (0, 24, 16, 0),
        read_off=read_off,
        table=partial(winners_table, winners, labels, titles, sense),
    )

"""A map of which option wins where."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath

from sodesk import words
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.scene import Axis, Backdrop, Data, Label, Mark, Scene
from sodesk.results.runs.preference import Winners


def edges_of(centres: Floats) -> Floats:
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.hstack([centres[0] - gaps[0] / 2, (centres[1:] + centres[:-1]) / 2, centres[-1] + gaps[-1] / 2])


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """Cells coloured by a number: an option's, or -1 for a tie, or -2 for nothing."""

    x: Floats
    """The cells' edges."""
    y: Floats
    winner: Ints
    hatched: Flags | None = None
    opacity: float = 0.4

    def paint(self, ink: Painter) -> None:
        rows = np.searchsorted(self.y[1:-1], np.linspace(self.y[-1], self.y[0], 600))
        pixels = np.ascontiguousarray(self.winner[rows] % 8 + 2 - 8 * (self.winner[rows] < 0), dtype=np.uint8)
        image = QImage(
            pixels.data, pixels.shape[1], len(rows), pixels.shape[1], QImage.Format.Format_Indexed8
        )
        tints = [ink.colour(i, self.opacity) for i in range(8)]
        image.setColorTable([0, ink.colour("rule", 0.6).rgba(), *(tint.rgba() for tint in tints)])
        ink.painter.save()
        ink.painter.setRenderHints(
            QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False
        )
        ink.painter.drawImage(QRectF(ink.at(self.x[0], self.y[-1]), ink.at(self.x[-1], self.y[0])), image)
        if self.hatched is not None:
            path = QPainterPath()
            row, column = np.nonzero(np.diff(self.hatched, prepend=False, append=False))
            for i, start, end in zip(row[::2], column[::2], column[1::2], strict=True):
                path.addRect(QRectF(ink.at(self.x[start], self.y[i + 1]), ink.at(self.x[end], self.y[i])))
            ink.painter.fillPath(path, QBrush(ink.colour("ink", 0.5), Qt.BrushStyle.BDiagPattern))
        ink.painter.restore()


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

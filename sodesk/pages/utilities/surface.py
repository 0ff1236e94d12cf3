"""A cusp as the classic surface: its cross-sections from smooth at the back to folded at the front.

Every run stays on one cross-section, where its paths would all lie on top of each other. So that one is drawn out into a
band, along which the trials go by.
"""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core.numbers import Flags, Floats
from sodesk.core.runs.option import Option
from sodesk.core.runs.over_time import SamplePath
from sodesk.core.utilities.cusp import Cusp, fold_height
from sodesk.core.utilities.utility import Standing
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Curve, Dot, Label, LineStyle, Mark
from sodesk.drawing.scene import Axis, Data, Scene
from sodesk.drawing.solid import Mesh, rotation
from sodesk.results.runs.over_time import sample_paths_of
from sodesk.results.utilities.utility import cusp_span, splits_of

SURFACE_PICTURE = "The surface"
FIRST_VIEW = (-18.0, 30.0)
"""Yaw and pitch, in degrees."""
_TOP = 0.7
_FLOOR = -1.05
_FRONT = 0.9
"""The surface lies within 1 across, `_TOP` up and `_FRONT` in depth of the origin, above a floor."""
_REACH = (1.42, 1.3)
"""Of the picture, across and up, which holds the surface from its usual sides."""
_LOWERED = 0.25
"""The picture's centre lies this far below the surface's, to make room for the floor."""
_BAND = 0.45
"""The share of the depth that the trials take."""
_ROWS = 14
_SHEET_POINTS = 14
_MIDDLE_POINTS = 8
_PATH_POINTS = 100
_MOST_JUMPS = 5
"""That are marked on one path."""

Points = Floats
"""By [coordinate, ...]: across, up, and towards the viewer."""


def _line(points: Points, colour: str, width: float, style: LineStyle = SOLID, opacity: float = 1) -> Curve:
    return Curve(points[0], points[1], colour, width, style, opacity)


class CuspSurface:
    """Its shape, which is worked out once and can then be seen from any side.

    `x` is the axis of the cross-section beside it, and the seed is that of the option's sample runs.
    """

    def __init__(self, cusp: Cusp, x: Axis, option: Option | None, seed: int) -> None:
        paths = sample_paths_of(option, seed) if option else []
        self._cusp = cusp
        self._utility = cusp.utility()
        low, high = cusp_span(cusp)
        self._x = replace(x, low=min(x.low, low), high=max(x.high, high))
        self._splits = splits_of(cusp)
        self._trials = option.rules.trials if option else 0
        self._band = _BAND if paths else 0.0
        self._highest = float(np.abs(self._roots(replace(cusp, split=self._splits[1]))).max())

        splits = np.linspace(*self._splits, _ROWS)
        rows = [(split, 0.0) for split in splits if split < cusp.split]
        rows += [(cusp.split, 0.0), (cusp.split, 1.0)]
        rows += [(split, 1.0) for split in splits if split > cusp.split]
        self._row_splits = [split for split, _ in rows]
        self._grid = np.stack([self._section(split, time) for split, time in rows], axis=1)
        self._own_row = self._row_splits.index(cusp.split)
        self._paths = [self._stretches(path) for path in paths]
        self._jumps = [jump for path in paths for jump in self._jumps_of(path)]

    def _depth(self, split: Floats | float, time: Floats | float) -> Floats:
        """`time` is the share of the band that lies behind."""
        low, high = self._splits
        share = (1 - self._band) * (split - low) / (high - low) + self._band * time
        return np.asarray(_FRONT * (2 * share - 1))

    def _across(self, position: Floats | float) -> Floats:
        return np.asarray(2 * (position - self._x.low) / (self._x.high - self._x.low) - 1)

    def _place(self, position: Floats, y: Floats, depth: Floats) -> Points:
        up = np.sign(self._cusp.height) * _TOP * y / self._highest
        return np.array(np.broadcast_arrays(self._across(position), up, depth))

    def _roots(self, cusp: Cusp) -> Floats:
        """Values of y along a whole cross-section, with one at each edge of the fold."""
        ends = np.array([self._x.low, self._x.high])
        edge = fold_height(cusp.split)
        lower = np.linspace(cusp.root(ends, -1).min(), -edge, _SHEET_POINTS)
        upper = np.linspace(edge, cusp.root(ends, 1).max(), _SHEET_POINTS)
        return np.concatenate([lower, np.linspace(-edge, edge, _MIDDLE_POINTS)[1:-1], upper])

    def _section(self, split: float, time: float) -> Points:
        cusp = replace(self._cusp, split=split)
        y = self._roots(cusp)
        return self._place(cusp.position_of(y), y, self._depth(split, time))

    def _on_band(self, position: Floats, fallen: Flags, trial: Floats) -> Points:
        cusp = self._cusp
        y = np.where(fallen, cusp.root(position, -1), cusp.root(position, 1))
        return self._place(position, y, self._depth(cusp.split, trial / max(self._trials, 1)))

    def _stretches(self, path: SamplePath) -> list[Points]:
        """Those parts of it that lie on the surface. Each trial's move follows its curve, and drops at the fold."""
        played = len(path.positions) - 1
        pieces = max(_PATH_POINTS // max(played, 1), 1)
        trials = np.linspace(0, played, min(pieces * played, 2 * _PATH_POINTS) + 1)
        positions = np.interp(trials, np.arange(played + 1), path.positions)
        fallen = self._utility.catastrophe.fallen_at(positions, path.fallen[trials.astype(int)])
        points = self._on_band(positions, fallen, trials)
        is_inside = np.abs(points[0]) <= 1
        edges = np.flatnonzero(np.diff(is_inside, prepend=False, append=False)).reshape(-1, 2)
        return [points[:, first:last] for first, last in edges]

    def _jumps_of(self, path: SamplePath) -> list[tuple[Points, bool]]:
        """Where it lands after each fall or recovery, and whether that was a fall."""
        jumps = []
        for t in np.flatnonzero(np.diff(path.fallen))[:_MOST_JUMPS]:
            falls = bool(path.fallen[t + 1])
            at = self._cusp.fall_at if falls else self._cusp.recover_at
            trial = t + (at - path.positions[t]) / (path.positions[t + 1] - path.positions[t])
            jumps.append((self._on_band(np.array(at), np.array(falls), trial), falls))
        return jumps

    def _floor_marks(self, turn: Floats) -> list[Mark]:
        """Its outline, and the shadow of the fold's two edges, which meet in the point that gives the cusp its name."""
        outline = np.array([[-1, 1, 1, -1, -1], np.full(5, _FLOOR), _FRONT * np.array([-1, -1, 1, 1, -1])])
        marks: list[Mark] = [_line(turn @ outline, "soft", 1)]
        is_folded = np.array(self._row_splits) > 0
        tip = self._place(
            np.array(self._cusp.centre), np.zeros(()), self._depth(0, float(self._cusp.split <= 0))
        )
        for column, colour in ((-_SHEET_POINTS, "fault"), (_SHEET_POINTS - 1, "accent")):
            shadow = np.column_stack([tip, self._grid[:, is_folded, column]])
            shadow[1] = _FLOOR
            marks.append(_line(turn @ shadow, colour, 1.2, DASHED))
        for corner in self._grid[:, [0, 0, -1, -1], [0, -1, 0, -1]].T:
            post = np.column_stack([corner, [corner[0], _FLOOR, corner[2]]])
            marks.append(_line(turn @ post, "soft", 1, DOTTED))
        return marks

    def _labels(self, turn: Floats) -> list[Mark]:
        """Each lies outside the floor's nearer edge, or beside the band."""
        side = 1 if turn[2, 0] > 0 else -1
        front = _FRONT if turn[2, 2] > 0 else -_FRONT
        x = self._x
        unit = x.unit.brief
        texts = {
            x.unit.titled(x.title) if x.unit.is_word else x.title: (0, _FLOOR, front),
            unit.number(x.low): (-0.92, _FLOOR, front),
            unit.number(x.high): (0.92, _FLOOR, front),
        }
        marks: list[Mark] = []
        for text, place in texts.items():
            across, up, _ = turn @ place
            marks.append(Label(across, up, text, "soft", (0.5, 0), (0, 6), pixels=12))
        beside = {
            "smooth": np.array([side, _FLOOR, -0.8 * _FRONT]),
            "folded": np.array([side, _FLOOR, 0.6 * _FRONT]),
        }
        edge = 0 if self._grid[0, 0, 0] * side > 0 else -1
        split = f"split {words.number(self._cusp.split)}"
        if self._band:
            beside["start"] = self._grid[:, self._own_row, edge]
            beside[words.counted(self._trials, "trial")] = self._grid[:, self._own_row + 1, edge]
        beside[split] = self._grid[:, self._own_row + 1, -1 - edge]
        for text, point in beside.items():
            across, up, _ = turn @ point
            outwards = 1 if across > 0 else -1
            colour = "soft" if point[1] == _FLOOR else "ink"
            anchor = (0 if outwards > 0 else 1, 0.5)
            marks.append(Label(across, up, text, colour, anchor, (8 * outwards, 0), pixels=12, backed=True))
        return marks

    def _table(self) -> Data:
        rows = []
        for split in dict.fromkeys(self._row_splits):
            cusp = replace(self._cusp, split=split)
            y = np.unique(self._roots(cusp))
            rows += [(split, *point) for point in zip(cusp.position_of(y), cusp.height * y, strict=True)]
        return ["split", self._x.title, "utility"], rows

    def scene(self, subject: str, turned: tuple[float, float], standing: Standing) -> Scene:
        """`standing` is marked at the start of the band."""
        turn = rotation(*turned)
        grid = np.tensordot(turn, self._grid, 1)
        blend = (0.5 + self._grid[1] / _TOP).clip(0, 1)
        marks = self._floor_marks(turn)
        marks.insert(len(marks) if turn[2, 1] > 0 else 0, Mesh.of(grid, blend, ("fault", "accent")))
        for edge in (grid[:, 0], grid[:, -1], grid[:, :, 0], grid[:, :, -1]):
            marks.append(_line(edge, "soft", 1, opacity=0.6))
        for row in (self._own_row, self._own_row + 1):
            marks.append(_line(grid[:, row], "ink", 1 if row == self._own_row else 2.2))
        for stretches in self._paths:
            marks += [_line(turn @ stretch, "ink", 1, opacity=0.75) for stretch in stretches]
        for point, falls in self._jumps:
            across, up, _ = turn @ point
            marks.append(
                Dot(across, up, "fault", "cross", 3.5) if falls else Dot(across, up, "accent", radius=4)
            )
        if self._x.low <= standing.position <= self._x.high:
            across, up, _ = turn @ self._on_band(
                np.array(standing.position), np.array(standing.fallen), np.zeros(())
            )
            marks.append(Dot(across, up, "ink"))
        marks += self._labels(turn)
        across, up = _REACH
        legend = "Thick line: this utility's cross-section. Dashes on the floor: the two thresholds, at each split."
        if self._band:
            legend += " Thin lines: sample runs. Crosses: falls."
        axes = Axis(-across, across), Axis(-up - _LOWERED, up - _LOWERED)
        return Scene(subject, marks, *axes, (4, 4, 4, 4), square=True, table=self._table, legend=legend)

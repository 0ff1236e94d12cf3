"""What a picture is made of. Marks are plain data, so one scene can glide into the next."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, ClassVar, Self

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from sodesk.core.numbers import Floats
from sodesk.drawing.qt.painter import TEXT_PIXELS, Crowding, Painter, Shape, Snapshot, text_height
from sodesk.drawing.theme import Colour

Numbers = Floats | Sequence[float]
Data = tuple[Sequence[str], Iterable[Sequence[object]]]
"""Headings, and rows."""
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


@dataclass(frozen=True, eq=False)
class Mark:
    key: str = field(default="", kw_only=True)
    """A mark glides from the one of its kind and key in the scene before."""
    moving: ClassVar[tuple[str, ...]] = ("x", "y")

    def paint(self, ink: Painter) -> None:
        raise NotImplementedError

    def ghost(self, among: "Scene") -> "Mark | None":
        """What stays of it in another scene, when it has been pinned."""
        return None

    def unselected(self) -> Self:
        return self

    def between(self, before: Self, share: float) -> Self:
        return replace(
            self, **{name: _mixed(getattr(before, name), getattr(self, name), share) for name in self.moving}
        )


def _mixed(old: Any, new: Any, share: float) -> Any:
    if np.ndim(new) and len(old) != len(new) and not (len(old) and len(new)):
        return new
    if np.ndim(new) and len(old) != len(new):
        old = np.interp(np.linspace(0, 1, len(new)), np.linspace(0, 1, len(old)), old)
    return np.multiply(old, 1 - share) + np.multiply(new, share)


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    x: Numbers
    y: Numbers
    colour: Colour = "ink"
    width: float = 2.0
    style: Qt.PenStyle = SOLID
    opacity: float = 1.0

    def paint(self, ink: Painter) -> None:
        ink.stroke(ink.path(self.x, self.y), ink.colour(self.colour, self.opacity), self.width, self.style)

    def ghost(self, among: "Scene") -> Mark | None:
        return Curve(self.x, self.y, "soft", 2, opacity=0.55) if self.key and self.style == SOLID else None


@dataclass(frozen=True, eq=False)
class Area(Mark):
    x: Numbers
    y: Numbers
    colour: Colour = "ink"
    opacity: float = 0.22

    def paint(self, ink: Painter) -> None:
        ink.painter.fillPath(ink.path(self.x, self.y), ink.colour(self.colour, self.opacity))


@dataclass(frozen=True, eq=False)
class Dot(Mark):
    x: float
    y: float
    colour: Colour = "ink"
    shape: Shape = "dot"
    radius: float = 5.0

    def paint(self, ink: Painter) -> None:
        ink.symbol(ink.at(self.x, self.y), self.shape, ink.colour(self.colour), self.radius)

    def ghost(self, among: "Scene") -> Mark | None:
        return Dot(self.x, self.y, "soft", radius=3.5) if self.key and self.shape == "dot" else None


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    x: Floats
    y: Floats
    colour: Colour = "ink"
    radius: float = 2.5

    def paint(self, ink: Painter) -> None:
        ink.painter.setPen(QPen(ink.colour(self.colour), 2 * self.radius, c=Qt.PenCapStyle.RoundCap))
        ink.painter.drawPoints([ink.at(x, y) for x, y in zip(self.x.tolist(), self.y.tolist(), strict=True)])


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars of one width, centred on x, from `base` up to y. Where there is room they stand apart."""

    x: Floats
    y: Floats
    width: float
    colour: Colour = "ink"
    opacity: float = 0.55
    base: float = 0.0

    def paint(self, ink: Painter) -> None:
        half = self.width * (0.42 if self.width * ink.transform.m11() > 6 else 0.5)
        across = (self.x[:, None] + [-half, -half, half, half]).ravel()
        up = (self.base + np.outer(self.y - self.base, [0, 1, 1, 0])).ravel()
        ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams show between the bars
        (path := ink.path(across, up)).setFillRule(
            Qt.FillRule.WindingFill
        )  # or bars that overlap would cancel
        ink.painter.fillPath(path, ink.colour(self.colour, self.opacity))
        ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def ghost(self, among: "Scene") -> Mark | None:
        across = (self.x[:, None] + np.array([-1, -1, 1, 1]) * self.width / 2).ravel()
        return Curve(
            across, (self.base + np.outer(self.y - self.base, [0, 1, 1, 0])).ravel(), "soft", 1, opacity=0.55
        )


@dataclass(frozen=True, eq=False)
class Backdrop(Mark):
    """Marks that many frames share. They are painted once, and then copied."""

    marks: Sequence[Mark]
    _painted: dict[object, Snapshot] = field(default_factory=dict)

    def paint(self, ink: Painter) -> None:
        if ink.is_magnified:
            for mark in spaced(self.marks, ink):
                mark.paint(ink)
            return
        if ink.signature not in self._painted:
            self._painted.clear()
            self._painted[ink.signature] = ink.snapshot([mark.paint for mark in spaced(self.marks, ink)])
        ink.restore(self._painted[ink.signature])


@dataclass(frozen=True, eq=False)
class Handle(Dot):
    """A dot that can be dragged. The canvas reports it by its key."""

    shape: Shape = "ring"
    radius: float = 6.0


@dataclass(frozen=True, eq=False)
class Label(Mark):
    x: float
    y: float
    text: str
    colour: Colour = "ink"
    anchor: tuple[float, float] = (0.5, 0.5)
    offset: tuple[float, float] = (0, 0)
    pixels: int = TEXT_PIXELS
    bold: bool = False
    width: float = 1e4
    crowding: Crowding = "move"
    backed: bool = False

    def paint(self, ink: Painter) -> None:
        at = ink.at(self.x, self.y) + QPointF(*self.offset)
        ink.text(
            at,
            self.text,
            self.colour,
            self.anchor,
            self.pixels,
            self.bold,
            self.width,
            self.crowding,
            self.backed,
        )


def spaced(marks: Sequence[Mark], ink: Painter) -> list[Mark]:
    """The marks, with labels that stand to the right of one x, as at the ends of curves, moved apart in order.

    Where there is no room for them all, the lowest are left out.
    """
    columns: dict[float, list[Label]] = {}
    for mark in marks:
        if isinstance(mark, Label) and mark.anchor == (0, 0.5) and mark.crowding == "move":
            columns.setdefault(mark.x, []).append(mark)
    moved: dict[Mark, Mark | None] = {}
    for labels in columns.values():
        labels.sort(key=lambda label: -label.y)
        wanted = [ink.at(label.x, label.y).y() + label.offset[1] for label in labels]
        # Those of curves that end far out of view are not drawn, and need no room.
        shown = [i for i, y in enumerate(wanted) if ink.area.top() - 20 <= y <= ink.area.bottom() + 20]
        if len(shown) < 2:
            continue
        height = max(text_height(label.text, label.pixels, label.bold) for label in labels)
        places = _apart([wanted[i] for i in shown], height, ink.area.top(), ink.area.bottom())
        moved.update(dict.fromkeys(labels))
        for i, place in zip(shown, places, strict=False):
            across, down = labels[i].offset
            moved[labels[i]] = replace(labels[i], offset=(across, down + place - wanted[i]))
    return [placed for mark in marks if (placed := moved.get(mark, mark))]


def _apart(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """Centres for as many boxes of size `gap` as fit from `low` to `high`, in order and near the rising `wanted`.

    Less i gaps, the centres need only rise, so the least-squares places come from pooling adjacent violators.
    """
    count = min(len(wanted), int((high - low) // gap))
    steps = gap * np.arange(count)
    pools: list[list[float]] = []
    for place in (np.array(wanted[:count]) - steps).tolist():
        pools.append([place])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            last = pools.pop()
            pools[-1] += last
    rising = np.array([fmean(pool) for pool in pools for _ in pool])
    margin = gap / 2 + 0.01
    return list((rising.clip(low + margin, high - margin - gap * (count - 1)) + steps).tolist())


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    """An axis without a title is not drawn."""
    least_pixels: float = 0.0
    """For one unit. A picture that needs more room than there is scrolls."""
    most_pixels: float = math.inf
    whole: bool = False
    """Ticks fall on whole numbers."""
    log: bool = False
    """Its coordinates are logarithms, to base 10, of what the ticks say."""

    def place(self, values: Floats | float) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values)

    def value(self, places: Floats | float) -> Floats:
        return np.asarray(10.0**places if self.log else places)


@dataclass(frozen=True, eq=False)
class Scene:
    subject: str
    """Scenes of one subject glide into each other, and keep their scroll position."""
    marks: Sequence[Mark]
    x: Axis
    y: Axis
    margins: tuple[float, float, float, float] = (12, 24, 16, 0)
    """Pixels to the left, top, right and bottom of the axes' ranges, for labels."""
    square: bool = False
    read_off: Callable[[float, float], str] | None = None
    """What to say when the pointer is at a place."""
    zoomed: bool = False
    """It shows only part of a simplex."""
    table: Callable[[], Data] | None = None
    """Its numbers, if they are not just those of its curves."""

    def numbers(self) -> Data:
        if self.table:
            return self.table()
        marks = [
            each for mark in self.marks for each in (mark.marks if isinstance(mark, Backdrop) else [mark])
        ]
        series = {
            mark.key: mark for mark in reversed(marks) if isinstance(mark, Curve | Bars | Dots) and mark.key
        }
        rows = [
            (key, *pair)
            for key, mark in reversed(series.items())
            for pair in zip(self.x.value(np.array(mark.x)), self.y.value(np.array(mark.y)), strict=True)
        ]
        return ["series", self.x.title or "position", self.y.title], rows

    def ghosts(self, pinned: "Scene") -> list[Mark]:
        """A zoomed simplex has coordinates of its own, so there only the hill can be carried over."""
        if (pinned.x.log, pinned.y.log, pinned.square) != (self.x.log, self.y.log, self.square):
            return []
        found = (
            mark.ghost(self)
            for mark in pinned.marks
            if not (self.zoomed or pinned.zoomed) or not isinstance(mark, Curve | Dot)
        )
        return [ghost for ghost in found if ghost]

    def plus(self, *marks: Mark) -> "Scene":
        return replace(self, marks=[*self.marks, *marks])

    def between(self, before: "Scene", share: float) -> "Scene":
        old = {(type(mark), mark.key): mark for mark in before.marks if mark.key}
        marks = [
            mark.between(twin, share) if (twin := old.get((type(mark), mark.key))) else mark
            for mark in self.marks
        ]
        x, y = (
            replace(new, low=_mixed(was.low, new.low, share), high=_mixed(was.high, new.high, share))
            for was, new in ((before.x, self.x), (before.y, self.y))
        )
        return replace(self, marks=marks, x=x, y=y)


def round_up(size: float, steps: Sequence[float] = (1, 2, 5, 10)) -> float:
    """The next round number, so that an axis holds still through small changes."""
    unit = 10.0 ** math.floor(math.log10(size)) if size > 0 else 1.0
    return next(step * unit for step in steps if step * unit >= size * (1 - 1e-9))


def rounded_range(low: float, high: float) -> tuple[float, float]:
    if high - low <= 1e-12 * abs(high):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    step = round_up((high - low) / 10)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step

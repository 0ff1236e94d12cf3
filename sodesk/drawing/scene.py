"""A scene is one picture as plain data: its marks and its two axes."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Backdrop, Bars, Curve, Dot, Dots, Mark, interpolate
from sodesk.units import NO_UNIT, Unit

Data = tuple[Sequence[str], Iterable[Sequence[object]]]
"""The numbers behind a picture: headings, and rows."""
_STEP_SLACK = 1e-9
"""Of a step, so that a number which is round but for rounding counts as round."""
_NO_WIDTH = 1e-12
"""A range this narrow, relative to its ends, is one point."""
_MOST_WIDENING = 8
"""An axis grows by at most this factor for a pin's sake, or the present picture could no longer be read."""
_INSTRUCTION = re.compile(r"(?:^|(?<=\. )|(?<=\s\s))(Drag|Click) [^.]*?(\.|\s{2,}|$)")
"""A sentence about the pointer."""


def without_instructions(text: str) -> str:
    return _INSTRUCTION.sub("", text).strip()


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
    unit: Unit = NO_UNIT
    """Of the ticks."""
    percent: bool = False
    """Its coordinates are probabilities, and the ticks say them as percentages."""
    least_room: int = 0
    """Pixels that a left axis takes at least, so that a picture above or below can line up with its own."""

    def place(self, values: Floats | float) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values)

    def value(self, places: Floats | float) -> Floats:
        return np.asarray(10.0**places if self.log else places)

    def holding(self, pinned: "Axis") -> "Axis":
        """Widened to the range of a pinned picture's axis, if that shows the same thing."""
        low = min(self.low, pinned.low)
        high = max(self.high, pinned.high)
        is_alike = pinned.title == self.title and not self.least_pixels
        fits = high - low <= _MOST_WIDENING * (self.high - self.low)
        return replace(self, low=low, high=high) if is_alike and fits else self

    def between(self, before: "Axis", share: float) -> "Axis":
        low = interpolate(before.low, self.low, share)
        high = interpolate(before.high, self.high, share)
        return replace(self, low=low, high=high)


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
    """Both axes have the same scale."""
    read_off: Callable[[float, float], str] | None = None
    """What to say when the pointer is at a place."""
    zoomed: bool = False
    """It shows only part of a simplex."""
    table: Callable[[], Data] | None = None
    """Its numbers, if they are not just those of its curves."""
    legend: str = ""
    """What its marks mean, in one line."""

    @property
    def printed_legend(self) -> str:
        """Without what holds only in the window."""
        return without_instructions(self.legend)

    def _flat_marks(self) -> Iterator[Mark]:
        for mark in self.marks:
            yield from mark.marks if isinstance(mark, Backdrop) else [mark]

    def prepare(self) -> None:
        """Compute whatever painting will need."""
        for mark in self._flat_marks():
            mark.prepare()

    def numbers(self) -> Data:
        """What a CSV export holds: the points of the first series that has each key."""
        if self.table:
            return self.table()
        series: dict[str, Curve | Bars | Dots] = {}
        for mark in self._flat_marks():
            if isinstance(mark, Curve | Bars | Dots) and mark.key:
                series.setdefault(mark.key, mark)
        rows = [
            (key, x, y)
            for key, mark in series.items()
            for x, y in zip(self.x.value(np.array(mark.x)), self.y.value(np.array(mark.y)), strict=True)
        ]
        return ["series", self.x.title or "position", self.y.title], rows

    def ghosts(self, pinned: "Scene") -> list[Mark]:
        """What stays of a pinned scene in this one."""
        if (pinned.x.log, pinned.y.log, pinned.square) != (self.x.log, self.y.log, self.square):
            return []
        marks = pinned.marks
        if self.zoomed or pinned.zoomed:
            # A zoomed simplex has coordinates of its own, so only the density can be carried over.
            marks = [mark for mark in marks if not isinstance(mark, Curve | Dot)]
        ghosts = (mark.ghost(self.marks) for mark in marks)
        return [ghost for ghost in ghosts if ghost]

    def holding(self, pinned: "Scene | None") -> "Scene":
        """With room on its axes for a pinned scene's ghosts."""
        if pinned is None or self.square or not self.ghosts(pinned):
            return self
        return replace(self, x=self.x.holding(pinned.x), y=self.y.holding(pinned.y))

    def plus(self, *marks: Mark) -> "Scene":
        return replace(self, marks=[*self.marks, *marks])

    def between(self, before: "Scene", share: float) -> "Scene":
        """A frame of the glide from `before` to this scene."""
        earlier = {(type(mark), mark.key): mark for mark in before.marks if mark.key}
        marks = []
        for mark in self.marks:
            twin = earlier.get((type(mark), mark.key))
            marks.append(mark.between(twin, share) if twin else mark)
        return replace(
            self, marks=marks, x=self.x.between(before.x, share), y=self.y.between(before.y, share)
        )


def round_up(size: float, steps: Sequence[float] = (1, 2, 5, 10)) -> float:
    """The next round number, so that an axis holds still through small changes."""
    unit = 10.0 ** math.floor(math.log10(size)) if size > 0 else 1.0
    return next(step * unit for step in steps if step * unit >= size * (1 - _STEP_SLACK))


def rounded_range(low: float, high: float) -> tuple[float, float]:
    """A range with round ends that holds this one. A single point gets some room on each side."""
    if high - low <= _NO_WIDTH * abs(high):
        low -= (abs(low) or 1) / 2
        high += (abs(high) or 1) / 2
    step = round_up((high - low) / 10)
    return math.floor(low / step + _STEP_SLACK) * step, math.ceil(high / step - _STEP_SLACK) * step

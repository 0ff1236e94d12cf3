"""What a picture is made of. Marks are plain data, so that one scene can glide into the next.

Positions are in the scene's own coordinates, and sizes are in pixels. `drawing.qt.marks` paints them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.drawing.text import TEXT_PIXELS
from sodesk.drawing.theme import Colour

Numbers = Floats | Sequence[float]
Shape = Literal["dot", "ring", "cross", "square", "diamond", "end", "star"]
Crowding = Literal["stay", "move", "drop"]
"""What a text does when it would overlap an earlier one."""
LineStyle = Literal["solid", "dashed", "dotted"]
SOLID: LineStyle = "solid"
DASHED: LineStyle = "dashed"
DOTTED: LineStyle = "dotted"
_GHOST_OPACITY = 0.55
_GHOST_DROP = 0.3
"""Of a row, so that a pinned span shows under the present one."""


@dataclass(frozen=True, eq=False)
class Mark:
    key: str = field(default="", kw_only=True)
    """A mark glides from the one of its class and key in the scene before."""
    moving: ClassVar[tuple[str, ...]] = ("x", "y")
    """The fields that are interpolated during a glide."""

    def prepare(self) -> None:
        """Compute whatever painting will need, so that the window's thread does not have to."""

    def ghost(self, among: Sequence["Mark"]) -> "Mark | None":
        """The grey copy that stays among another scene's marks when this one has been pinned."""
        return None

    def unselected(self) -> Self:
        """As it is exported: with nothing highlighted."""
        return self

    def between(self, before: Self, share: float) -> Self:
        """The mark that lies this share of the way from `before` to here."""
        moved = {name: interpolate(getattr(before, name), getattr(self, name), share) for name in self.moving}
        return replace(self, **moved)


def interpolate(old: Any, new: Any, share: float) -> Any:
    """(1 - share) old + share new, for numbers or arrays. An old array of another length is resampled."""
    if np.ndim(new) and len(old) != len(new):
        if not len(old) or not len(new):
            return new
        old = np.interp(np.linspace(0, 1, len(new)), np.linspace(0, 1, len(old)), old)
    return np.multiply(old, 1 - share) + np.multiply(new, share)


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    x: Numbers
    y: Numbers
    colour: Colour = "ink"
    width: float = 2.0
    style: LineStyle = SOLID
    opacity: float = 1.0

    def ghost(self, among: Sequence[Mark]) -> Mark | None:
        if not self.key or self.style != SOLID:
            return None
        return Curve(self.x, self.y, "soft", 2, opacity=_GHOST_OPACITY)


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""

    x: Numbers
    y: Numbers
    colour: Colour = "ink"
    opacity: float = 0.22


@dataclass(frozen=True, eq=False)
class Dot(Mark):
    x: float
    y: float
    colour: Colour = "ink"
    shape: Shape = "dot"
    radius: float = 5.0

    def ghost(self, among: Sequence[Mark]) -> Mark | None:
        if not self.key or self.shape != "dot":
            return None
        return Dot(self.x, self.y, "soft", radius=3.5)


@dataclass(frozen=True, eq=False)
class Handle(Dot):
    """A dot that can be dragged. The canvas reports it by its key."""

    shape: Shape = "ring"
    radius: float = 6.0


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    x: Floats
    y: Floats
    colour: Colour = "ink"
    radius: float = 2.5


@dataclass(frozen=True, eq=False)
class Spans(Mark):
    """Level lines, each from x to `end` at its height y."""

    x: Floats
    end: Floats
    y: Floats
    colour: Colour = "ink"
    width: float = 2.0
    moving = ("x", "end", "y")

    def ghost(self, among: Sequence[Mark]) -> Mark | None:
        return replace(self, y=self.y - _GHOST_DROP, colour="soft", width=1)


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars of one width, centred on x, from `base` up to y. Where there is room they stand apart."""

    x: Floats
    y: Floats
    width: float
    colour: Colour = "ink"
    opacity: float = 0.55
    base: float = 0.0

    def outline(self, half_width: float) -> tuple[Floats, Floats]:
        """The x and y of one line that goes up, across and down each bar in turn."""
        x = self.x[:, None] + np.array([-1, -1, 1, 1]) * half_width
        y = self.base + np.outer(self.y - self.base, [0, 1, 1, 0])
        return x.ravel(), y.ravel()

    def ghost(self, among: Sequence[Mark]) -> Mark | None:
        return Curve(*self.outline(self.width / 2), "soft", 1, opacity=_GHOST_OPACITY)


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    """Upright, from y to `tip`."""

    x: float
    y: float
    tip: float
    colour: Colour
    moving = ("x", "y", "tip")


@dataclass(frozen=True, eq=False)
class Label(Mark):
    x: float
    y: float
    text: str
    colour: Colour = "ink"
    anchor: tuple[float, float] = (0.5, 0.5)
    """The point of the text, from (0, 0) at its top left to (1, 1), that lies at (x, y)."""
    offset: tuple[float, float] = (0, 0)
    pixels: int = TEXT_PIXELS
    bold: bool = False
    width: float = 1e4
    """A longer text is cut short."""
    crowding: Crowding = "move"
    backed: bool = False
    """It has a patch of paper behind it."""


@dataclass(frozen=True, eq=False)
class RowTitle(Mark):
    """A name on the left and a note on the right, which share the picture's width."""

    y: float
    name: str
    note: str
    colour: Colour
    bold: bool


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """A grid of cells, each coloured by a number: an option's, or -1 for a tie, or -2 for nothing."""

    x: Floats
    """The cells' edges."""
    y: Floats
    winner: Ints
    """By [row, column]."""
    hatched: Flags | None = None
    opacity: float = 0.4


@dataclass(frozen=True, eq=False)
class ClickedFrame(Mark):
    """The frame round a text that was clicked, which shows where typing will go."""

    target: str
    """The key of something clickable that an earlier mark has painted."""

    def unselected(self) -> Self:
        return replace(self, target="")


@dataclass(frozen=True, eq=False)
class Backdrop(Mark):
    """Marks that many frames share. They are painted once, and then copied."""

    marks: Sequence[Mark]


@dataclass(frozen=True, eq=False)
class Deferred(Mark):
    """Marks between two heights, which are made only when they scroll into view. They do not glide."""

    bottom: float
    top: float
    make: Callable[[], Sequence[Mark]]
    opens_in_view: bool = False

    @cached_property
    def marks(self) -> Sequence[Mark]:
        return self.make()

    def prepare(self) -> None:
        if self.opens_in_view:
            for mark in self.marks:
                mark.prepare()

"""A distribution on the line, as a curve with stems for its atoms."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Data, Scene, round_up, rounded_range
from sodesk.drawing.theme import Colour

Place = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From a value and a height between 0 and 1 to a place in the picture."""
_MOST_DASHED_STEMS = 12
"""More would hide what they are set beside, so they are gathered into a histogram."""
HEIGHT_STEPS = (1, 1.5, 2, 3, 5, 7, 10)
"""The round numbers, times a power of ten, at which an axis of heights may end."""


class Overlay(NamedTuple):
    """A distribution that is drawn dashed over another."""

    name: str
    distribution: Distribution
    colour: Colour


@dataclass(frozen=True, eq=False)
class Profile:
    """A distribution's outline between two values."""

    line: Distribution
    low: float
    high: float

    @cached_property
    def outline(self) -> tuple[Floats, Floats]:
        x, height = self.line.density
        if not len(x) or x[0] >= self.high or x[-1] <= self.low:
            return np.empty(0), np.empty(0)
        return _between(x, height, max(self.low, x[0]), min(self.high, x[-1]))

    @cached_property
    def peak(self) -> float:
        """The height to make room for. A density that is infinite at some point is cut off."""
        x, height = self.outline
        if not len(x):
            return 0.0
        width = min(self.high - self.low, 8 * self.line.sd) / 40
        order = np.argsort(-height)
        wide = height[order][np.searchsorted(np.cumsum(np.gradient(x)[order]), width).clip(max=len(x) - 1)]
        return float(min(height.max(), 4 * wide) or height.max())

    def marks(
        self, key: str, colour: Colour, place: Place, top: float, shade: Sequence[float] | Floats = ()
    ) -> list[Mark]:
        """The curve, filled over the range `shade`, and a stem for each atom. A density of `top` has height 1."""
        marks: list[Mark] = []
        x, height = self.outline
        if len(x):
            height = (height / top).clip(max=1.0)
            start, end = np.clip(shade, x[0], x[-1]) if len(shade) else x[[0, -1]]
            marks.append(Area(*place(*_closed(*_between(x, height, start, end))), colour, key=key))
            marks.append(Curve(*place(*_closed(x, height)), colour, key=key))
        shown = (
            (self.line.atoms >= self.low)
            & (self.line.atoms <= self.high)
            & (self.line.masses > (5e-3 if self.line.sampled else 1e-4))
        )
        for i, (atom, mass) in enumerate(zip(self.line.atoms[shown], self.line.masses[shown], strict=True)):
            # A curve collapses into the stem of a value that becomes known.
            alone = key if mass > 1 - 1e-9 else f"{key} atom {i}"
            stem = np.sin(np.linspace(0, np.pi, 41)) * 0.85 * mass
            across, up = place(np.full(41, atom), stem)
            marks += [Curve(across, up, colour, 2.5, key=alone), Dot(across[20], up[20], colour, key=alone)]
            if mass < 1 - 1e-9:
                text = words.percent(mass)
                marks.append(
                    Label(across[20], up[20], text, colour, (0, 0.5), (8, 0), 12, crowding="drop", key=alone)
                )
        return marks

    def _histogram(self, shade: Sequence[float] | Floats) -> tuple[Floats, Floats]:
        """The outline of the atoms gathered into bins, with heights up to 0.9.

        The ends of `shade` are edges of bins, so that the shaded area is its probability.
        """
        edges = np.linspace(self.low, self.high, 17)
        for end in shade:
            if self.low < end < self.high:
                edges[1 + np.abs(edges[1:-1] - end).argmin()] = end
        below = self.line.cdf(np.r_[np.nextafter(self.low, -np.inf), edges[1:]])
        heights = np.diff(below) / np.diff(edges)
        return edges.repeat(2), np.r_[0, heights.repeat(2), 0] / heights.max() * 0.9

    def under_dashed(
        self, key: str, colour: Colour, place: Place, top: float, shade: Sequence[float] | Floats
    ) -> list[Mark]:
        """The fill of `dashed` over the range `shade`. Atoms that stand as stems are drawn solid there."""
        if not len(shade):
            return []
        start, end = np.clip(shade, self.low, self.high)
        if len(self.line.atoms) > _MOST_DASHED_STEMS:
            x, height = self._histogram(shade)
            return [Area(*place(x.clip(start, end), height), colour, key=f"{key} dashed")]
        marks = self.marks(f"{key} shaded", colour, place, top, shade)
        return [
            mark
            for mark in marks
            if isinstance(mark, Area)
            or (isinstance(mark, Curve) and start < np.min(mark.x) == np.max(mark.x) <= end)
        ]

    def dashed(
        self, key: str, colour: Colour, place: Place, top: float, shade: Sequence[float] | Floats = ()
    ) -> list[Mark]:
        """The outline alone, for a curve that is there to compare with."""
        if len(self.line.atoms) > _MOST_DASHED_STEMS:
            return [Curve(*place(*self._histogram(shade)), colour, 1.4, DASHED)]
        curves = [mark for mark in self.marks(f"{key} dashed", colour, place, top) if isinstance(mark, Curve)]
        return [replace(curve, width=1.6, style=DASHED) for curve in curves]


def _between(x: Floats, height: Floats, start: float, end: float) -> tuple[Floats, Floats]:
    inner = np.concatenate([[start], x[(x > start) & (x < end)], [end]])
    return inner, np.interp(inner, x, height)


def _closed(x: Floats, height: Floats) -> tuple[Floats, Floats]:
    return np.concatenate([x[:1], x, x[-1:]]), np.concatenate([[0], height, [0]])


def bulk(line: Distribution, spreads: float = 5) -> tuple[float, float]:
    """A range that holds nearly all of a distribution, with every atom that can be seen."""
    atoms = line.atoms[line.masses > 1e-3]
    low, high = max(line.low, line.mean - spreads * line.sd), min(line.high, line.mean + spreads * line.sd)
    return float(atoms.min(initial=low)), float(atoms.max(initial=high))


def view_range(
    lines: Sequence[Distribution], zoom: bool = True, whole: tuple[float, float] | None = None
) -> tuple[float, float]:
    """All that is possible, unless the curves would then be needles."""
    low, high = whole or (min(line.low for line in lines), max(line.high for line in lines))
    bulks = np.array([bulk(line) for line in lines])
    start, end = bulks[:, 0].min(), bulks[:, 1].max()
    needles = max(line.sd for line in lines) < (high - low) / 100 and end - start < 0.6 * (high - low)
    if not (zoom and needles and any(line.sd > 1e-13 * abs(end) for line in lines)):
        return rounded_range(low, high)
    step = round_up((end - start) / 4)
    return max(low, np.floor(start / step) * step), min(high, np.ceil(end / step) * step)


def reading_at(line: Distribution, x: float, low: float, high: float) -> str:
    if not low <= x <= high:
        return ""
    below = float(line.cdf(np.array([x]))[0])
    return (
        f"{words.fixed(x, words.decimals_at((high - low) / 2, 3))}\n{words.percent(below)} sure it is lower"
    )


def lines_table(title: str, lines: Iterable[tuple[str, Distribution]]) -> Data:
    """Each curve's density and distribution function, and then its atoms."""
    rows = list[Sequence[object]]()
    for name, line in lines:
        x, density = line.density
        rows += [(name, *point, "") for point in zip(x, density, line.cdf(x), strict=True)]
        rows += [
            (name, atom, "", below, mass)
            for atom, below, mass in zip(line.atoms, line.cdf(line.atoms), line.masses, strict=True)
        ]
    return ["curve", title, "density", "chance of this or less", "chance of exactly this"], rows


def density_scene(
    subject: str,
    profile: Profile,
    colour: Colour,
    title: str,
    shade: Sequence[float] | Floats,
    mean_text: str,
    others: Sequence[tuple[str, Distribution, Colour]] = (),
) -> Scene:
    """One distribution, with its mean marked. `others` are drawn dashed."""
    line, low, high = profile.line, profile.low, profile.high
    ghosts = [(name, Profile(other, low, high), tint) for name, other, tint in others]
    peak = max([profile.peak, *(ghost.peak for _, ghost, _ in ghosts)])
    top = round_up(1.05 * max(peak, 2.5 / (high - low)), (1, 1.5, 2, 3, 5, 7, 10))

    def place(x: Floats, height: Floats) -> tuple[Floats, Floats]:
        return x, height * top

    marks: list[Mark] = [
        Curve([line.mean] * 2, [0, top], "ink", 1, DOTTED, key="mean"),
        Label(line.mean, top, mean_text, "ink", (0.5, 1), (0, -2), bold=True, key="mean"),
        *profile.marks("main", colour, place, top, shade),
    ]
    for name, ghost, tint in ghosts:
        marks += ghost.dashed(name, tint, place, top)
        x, height = ghost.outline
        # On its peak or, if it is level, a little way in.
        best = np.argmax(height - 1e-6 * top * np.abs(x - x[len(x) // 7]) / (high - low)) if len(x) else None
        at = (ghost.line.mean, top * 0.85) if best is None else (x[best], min(height[best], top))
        marks.append(Label(at[0], at[1], name, tint, (0.5, 1), (0, -3), 12, key=name, backed=True))

    y = Axis(0, top, "density of belief" if peak else "")
    return Scene(
        subject,
        marks,
        Axis(low, high, title),
        y,
        read_off=lambda x, _: reading_at(line, x, low, high),
        table=partial(lines_table, title, [("belief", line), *(other[:2] for other in others)]),
    )

"""A distribution of one number, as a curve with a stem for each atom."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sodesk import words
from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dot, Label, LineStyle, Mark, Numbers
from sodesk.drawing.scene import Axis, Data, Scene, round_up, rounded_range
from sodesk.drawing.theme import Colour
from sodesk.units import NO_UNIT, Unit

Place = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From a value and a height between 0 and 1 to a place in the picture."""
HEIGHT_STEPS = (1, 1.5, 2, 3, 5, 7, 10)
"""The round numbers, times a power of ten, at which an axis of heights may end."""
STEM_HEIGHT = 0.85
"""Of an atom that holds all the mass, where the highest density has height 1."""
LEAST_RELATIVE_WIDTH = 1e-13
"""A narrower range is lost in rounding, so no picture zooms in on it."""
_STEM_PROFILE = np.sin(np.linspace(0, np.pi, 41))
"""A stem is a curve that goes up and down again, so that a density can glide into it."""
_LEAST_STEM = 1e-4
"""An atom with less mass gets no stem."""
_LEAST_SAMPLED_STEM = 5e-3
"""The same in a sample, where every single draw is an atom."""
_HIDDEN_BY_DOT = 0.01
"""The stem of a smaller mass is shorter than the dot on its tip. Hundreds of those would be slow to paint."""
_CERTAIN = 1 - 1e-9
_MOST_PEAK_RATIO = 4
_FLAT_SHARE = 1e-3
"""Of a curve's height, which is less than a pixel."""
_MOST_DASHED_STEMS = 12
"""More would hide what they are set beside, so they are gathered into a histogram."""
_BINS = 16
_SAMPLED_LEVELS = np.array([0.0005, 0.025, 0.975, 0.9995])
_TAIL_IN_VIEW = 1.0
"""In widths of the central 95%. To follow a rare disaster further would squeeze all the rest into a line."""


class Overlay(NamedTuple):
    """A distribution that is drawn dashed over another."""

    name: str
    distribution: Distribution
    colour: Colour
    style: LineStyle = DASHED


@dataclass(frozen=True, eq=False)
class Profile:
    """A distribution's outline between two values.

    In its methods, `top` is the density that has height 1, and `shade` is a range to fill, or is empty.
    """

    distribution: Distribution
    low: float
    high: float

    @cached_property
    def outline(self) -> tuple[Floats, Floats]:
        """Values and their densities. Both are empty if no density is in view."""
        x, height = self.distribution.density
        if not len(x) or x[0] >= self.high or x[-1] <= self.low:
            return np.empty(0), np.empty(0)
        return _between(x, height, max(self.low, x[0]), min(self.high, x[-1]))

    @cached_property
    def peak(self) -> float:
        """The height to make room for.

        A density may be infinite at a point, so this is at most a few times what it reaches over a visible width.
        """
        x, height = self.outline
        if not len(x):
            return 0.0
        visible_width = min(self.high - self.low, 8 * self.distribution.sd) / 40
        highest = float(height.max())
        high_cells = np.minimum(height[1:], height[:-1]) >= highest / _MOST_PEAK_RATIO
        if (x[1:] - x[:-1]) @ high_cells > visible_width:
            return highest
        highest_first = np.argsort(-height)
        widths = np.cumsum(np.gradient(x)[highest_first])
        rank = min(int(np.searchsorted(widths, visible_width)), len(x) - 1)
        return float(min(highest, _MOST_PEAK_RATIO * height[highest_first[rank]]) or highest)

    def marks(self, key: str, colour: Colour, place: Place, top: float, shade: Numbers = ()) -> list[Mark]:
        """The curve, filled over `shade` or else throughout, and a stem for each atom."""
        return [*self._curve(key, colour, place, top, shade), *self._stems(key, colour, place)]

    def _curve(self, key: str, colour: Colour, place: Place, top: float, shade: Numbers) -> list[Mark]:
        x, density = self.outline
        if not len(x):
            return []
        height = (density / top).clip(max=1.0)
        whole = place(*_closed(x, height))
        shaded = place(*_closed(*_between(x, height, *np.clip(shade, x[0], x[-1])))) if len(shade) else whole
        return [Area(*shaded, colour, key=key), Curve(*whole, colour, key=key)]

    def _stems(self, key: str, colour: Colour, place: Place) -> list[Mark]:
        atoms = self.distribution.atoms
        if not len(atoms):
            return []
        masses = self.distribution.masses
        least = _LEAST_SAMPLED_STEM if self.distribution.sampled else _LEAST_STEM
        shown = (atoms >= self.low) & (atoms <= self.high) & (masses > least)
        marks: list[Mark] = []
        for i, (atom, mass) in enumerate(zip(atoms[shown], masses[shown], strict=True)):
            # With the curve's own key, the curve collapses into the stem of a value that becomes known.
            stem_key = key if mass > _CERTAIN else f"{key} atom {i}"
            x, y = place(np.full(len(_STEM_PROFILE), atom), _STEM_PROFILE * STEM_HEIGHT * mass)
            tip = len(_STEM_PROFILE) // 2
            if mass > _HIDDEN_BY_DOT or len(atoms) <= _MOST_DASHED_STEMS:
                marks.append(Curve(x, y, colour, 2.5, key=stem_key))
            marks.append(Dot(x[tip], y[tip], colour, key=stem_key))
            if mass < _CERTAIN:
                text = words.percent(mass)
                marks.append(
                    Label(x[tip], y[tip], text, colour, (0, 0.5), (8, 0), 12, crowding="drop", key=stem_key)
                )
        return marks

    def _histogram(self, shade: Numbers) -> tuple[Floats, Floats]:
        """The outline of the atoms gathered into bins, with heights up to 0.9.

        The ends of `shade` are edges of bins, so that the shaded area is its probability.
        """
        edges = np.linspace(self.low, self.high, _BINS + 1)
        for end in shade:
            if self.low < end < self.high:
                edges[1 + np.abs(edges[1:-1] - end).argmin()] = end
        below = self.distribution.cdf(np.r_[np.nextafter(self.low, -np.inf), edges[1:]])
        heights = np.diff(below) / np.diff(edges)
        return edges.repeat(2), np.r_[0, heights.repeat(2), 0] / heights.max() * 0.9

    def dashed(
        self,
        key: str,
        colour: Colour,
        place: Place,
        top: float,
        shade: Numbers = (),
        style: LineStyle = DASHED,
    ) -> list[Mark]:
        """The outline alone, for a curve that is there to compare with."""
        if len(self.distribution.atoms) > _MOST_DASHED_STEMS:
            return [Curve(*place(*self._histogram(shade)), colour, 1.4, style)]
        name = f"{key} dashed"
        marks = [
            *self._without_tails(top)._curve(name, colour, place, top, ()),
            *self._stems(name, colour, place),
        ]
        curves = [mark for mark in marks if isinstance(mark, Curve)]
        return [replace(curve, width=1.6, style=style) for curve in curves]

    def _without_tails(self, top: float) -> "Profile":
        """Less the ends that lie flat on the axis, where dashes would show nothing and be slow to paint."""
        x, density = self.outline
        seen = np.flatnonzero(density > _FLAT_SHARE * min(self.peak, top))
        if not len(seen):
            return self
        return replace(self, low=x[max(seen[0] - 1, 0)], high=x[min(seen[-1] + 1, len(x) - 1)])

    def under_dashed(self, key: str, colour: Colour, place: Place, top: float, shade: Numbers) -> list[Mark]:
        """The fill of `dashed` over `shade`. Atoms that stand as stems are drawn solid there."""
        if not len(shade):
            return []
        start, end = np.clip(shade, self.low, self.high)
        if len(self.distribution.atoms) > _MOST_DASHED_STEMS:
            x, height = self._histogram(shade)
            return [Area(*place(x.clip(start, end), height), colour, key=f"{key} dashed")]
        fill = self._curve(f"{key} shaded", colour, place, top, shade)[:1]
        stems = [mark for mark in self._stems(f"{key} shaded", colour, place) if isinstance(mark, Curve)]
        return [*fill, *(stem for stem in stems if start < stem.x[0] <= end)]


def _between(x: Floats, height: Floats, start: float, end: float) -> tuple[Floats, Floats]:
    """The part of a curve from `start` to `end`."""
    inner = np.concatenate([[start], x[(x > start) & (x < end)], [end]])
    return inner, np.interp(inner, x, height)


def _closed(x: Floats, height: Floats) -> tuple[Floats, Floats]:
    """A curve that drops to 0 at both ends."""
    return np.concatenate([x[:1], x, x[-1:]]), np.concatenate([[0], height, [0]])


def bulk(distribution: Distribution, deviations: float = 5) -> tuple[float, float]:
    """So many standard deviations each side of the mean, widened to hold every atom that can be seen."""
    atoms = distribution.atoms[distribution.masses > 1e-3]
    low = max(distribution.low, distribution.mean - deviations * distribution.sd)
    high = min(distribution.high, distribution.mean + deviations * distribution.sd)
    return float(atoms.min(initial=low)), float(atoms.max(initial=high))


def sampled_range(quantiles: Callable[[Floats], ArrayLike]) -> tuple[float, float]:
    """Where to draw a sample, whose own ends are a matter of luck: its central 99.9%, but for a far tail."""
    low, start, end, high = np.asarray(quantiles(_SAMPLED_LEVELS)).tolist()
    reach = _TAIL_IN_VIEW * (end - start) or np.inf
    return max(low, start - reach), min(high, end + reach)


def _ends(distribution: Distribution) -> tuple[float, float]:
    if not distribution.sampled:
        return distribution.low, distribution.high
    low, high = sampled_range(distribution.table.draw)
    return min(low, distribution.mean), max(high, distribution.mean)


def view_range(
    distributions: Sequence[Distribution], zoom: bool = True, whole: tuple[float, float] | None = None
) -> tuple[float, float]:
    """All that is possible, which `whole` may give, unless the curves would then be too narrow to read."""
    lows, highs = zip(*map(_ends, distributions), strict=True)
    low, high = whole or (min(lows), max(highs))
    bulks = np.array([bulk(each) for each in distributions])
    start = bulks[:, 0].min()
    end = bulks[:, 1].max()
    widest = max(each.sd for each in distributions)
    are_narrow = widest < (high - low) / 100 and end - start < 0.6 * (high - low)
    if not (zoom and are_narrow and widest > LEAST_RELATIVE_WIDTH * abs(end)):
        return rounded_range(low, high)
    step = round_up((end - start) / 4)
    return max(low, np.floor(start / step) * step), min(high, np.ceil(end / step) * step)


def reading_at(distribution: Distribution, x: float, axis: Axis) -> str:
    """What to say when the pointer is at `x`."""
    if not axis.low <= x <= axis.high:
        return ""
    decimals = words.decimals_at((axis.high - axis.low) / 2, 3)
    if axis.percent:
        value = f"{words.fixed(100 * x, decimals - 2)}%"
    elif decimals < 0:
        value = axis.unit.number(round(x, decimals))
    else:
        value = axis.unit.around(words.fixed(x, decimals))
    below = float(distribution.cdf(np.array([x]))[0])
    return f"{value}\n{words.percent(below)} sure it is lower"


def distributions_table(title: str, named: Iterable[tuple[str, Distribution]]) -> Data:
    """Each one's density and distribution function, and then its atoms."""
    rows: list[Sequence[object]] = []
    for name, distribution in named:
        x, density = distribution.density
        rows += [(name, *point, "") for point in zip(x, density, distribution.cdf(x), strict=True)]
        atoms = zip(
            distribution.atoms, distribution.cdf(distribution.atoms), distribution.masses, strict=True
        )
        rows += [(name, atom, "", below, mass) for atom, below, mass in atoms]
    return ["curve", title, "density", "chance of this or less", "chance of exactly this"], rows


def _name_place(profile: Profile, top: float) -> tuple[float, float]:
    """On the curve's peak or, if it is level, a little way in."""
    x, height = profile.outline
    if not len(x):
        return profile.distribution.mean, top * STEM_HEIGHT
    tie_breaker = 1e-6 * top * np.abs(x - x[len(x) // 7]) / (profile.high - profile.low)
    best = np.argmax(height - tie_breaker)
    return x[best], min(height[best], top)


def density_scene(
    subject: str,
    profile: Profile,
    colour: Colour,
    title: str,
    shade: Numbers,
    mean_text: str,
    overlays: Sequence[Overlay] = (),
    *,
    unit: Unit = NO_UNIT,
    percent: bool = False,
) -> Scene:
    """One distribution, with its mean marked. `unit` and `percent` are those of its axis."""
    axis = Axis(profile.low, profile.high, title, unit=unit, percent=percent)
    distribution = profile.distribution
    dashed = [replace(profile, distribution=each.distribution) for each in overlays]
    peak = max(each.peak for each in (profile, *dashed))
    top = round_up(1.05 * max(peak, 2.5 / (profile.high - profile.low)), HEIGHT_STEPS)

    def place(x: Floats, height: Floats) -> tuple[Floats, Floats]:
        return x, height * top

    marks: list[Mark] = [
        Curve([distribution.mean] * 2, [0, top], "ink", 1, DOTTED, key="mean"),
        Label(distribution.mean, top, mean_text, "ink", (0.5, 1), (0, -2), bold=True, key="mean"),
        *profile.marks("main", colour, place, top, shade),
    ]
    for (name, _, tint, style), outline in zip(overlays, dashed, strict=True):
        marks += outline.dashed(name, tint, place, top, style=style)
        marks.append(
            Label(*_name_place(outline, top), name, tint, (0.5, 1), (0, -3), 12, key=name, backed=True)
        )

    named = [("belief", distribution), *((each.name, each.distribution) for each in overlays)]
    return Scene(
        subject,
        marks,
        axis,
        Axis(0, top, "probability density" if peak else ""),
        read_off=lambda x, _: reading_at(distribution, x, axis),
        table=partial(distributions_table, title, named),
    )

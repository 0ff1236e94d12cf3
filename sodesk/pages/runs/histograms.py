"""Where each option of a run ends: a row of histograms for each."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.core.runs.distribution import RunDistribution
from sodesk.core.runs.rules import Rules
from sodesk.drawing.marks import DASHED, DOTTED, Bars, Curve, Dots, Label, Mark, RowTitle
from sodesk.drawing.scene import Axis, Data, Scene
from sodesk.pages.runs.measures import catastrophe_name, measured_endings, texts_of
from sodesk.results.runs.over_time import simulated_ends
from sodesk.results.runs.run import RunAnalysis

UTILITY_AXIS_ROOM = 90
"""Pixels that are left free, so that the totals line up with those of a utility's picture above."""
_MOST_BINS = 130
_FEWEST_BINS = 20
_NEGLIGIBLE = 1e-9
"""Ends that are less likely than this do not decide the bins."""
_PILE = 2.5
"""One or two bars that are so many times as high as all the others are cut off."""
_FEWEST_SMOOTH_BINS = 12
"""An outline over fewer bins than this is drawn in steps."""
_NARROWEST = 1 / 3
"""As a share of a bin. Less than this beside a threshold joins the next bin."""
_UPPER, _LOWER = range(2)


class _Wall(NamedTuple):
    """A threshold that no end on some surface lies beyond."""

    place: float
    """In the axis's coordinates."""
    outward: int
    """1 if the ends lie below it, and -1 if above."""


def _walls(rules: Rules, axis: Axis) -> dict[int, _Wall]:
    """By surface, those that are on the axis."""
    catastrophe = rules.catastrophe
    if catastrophe.fall is None or rules.is_over:
        return {}
    bounds = {_UPPER: catastrophe.fall}
    if catastrophe.halts:
        bounds[_LOWER] = catastrophe.fall._replace(side=-catastrophe.fall.side)
    elif catastrophe.recover:
        bounds[_LOWER] = catastrophe.recover
    return {
        surface: _Wall(float(axis.place(bound.at)), bound.side)
        for surface, bound in bounds.items()
        if axis.value(axis.low) <= bound.at <= axis.value(axis.high)
    }


@dataclass(frozen=True)
class _Bins:
    """Evenly spaced ends get one bin each, or an equal number to a bin, so that no stripes appear."""

    axis: Axis
    first: float
    """The left edge of the first bin, in the axis's coordinates."""
    width: float
    count: int
    walls: dict[int, _Wall]
    """By surface. One edge is moved onto each, so that no bar straddles it."""

    @classmethod
    def of(cls, distribution: RunDistribution, axis: Axis, rules: Rules) -> "_Bins":
        likely = distribution.probability > _NEGLIGIBLE
        alive = likely & ~distribution.cells.ended
        shown = alive if alive.sum() > 1 else likely
        every_place = axis.place(distribution.position[shown])
        places = np.unique(every_place.round(9))
        span = axis.high - axis.low
        gap = max(np.diff(places).min(), span / 1e5) if len(places) > 1 else span / 60
        if gap < span / _FEWEST_BINS:
            # An odd number of ends to a bin lets one bin be centred on any end.
            width = gap * (2 * np.ceil((span / _MOST_BINS / gap - 1) / 2) + 1)
        else:
            width = gap / np.ceil(_FEWEST_BINS * gap / span)
        # The bins mirror each other about the middle of the ends, which is either an end or halfway between two.
        middle = np.average(every_place, weights=distribution.probability[shown])
        nearest = places[np.abs(places - middle).argmin()]
        if abs(middle - nearest) > gap / 4 and width >= gap:
            edge = nearest + np.sign(middle - nearest) * gap / 2
        else:
            edge = nearest - width / 2
        first = edge - width * np.ceil((edge - axis.low) / width)
        return cls(axis, first, width, int(span / width) + 3, _walls(rules, axis))

    def _edge_at(self, wall: _Wall) -> int:
        return round((wall.place - self.first) / self.width + wall.outward * (0.5 - _NARROWEST))

    def beside(self, wall: _Wall) -> int:
        """The last bin before it."""
        return self._edge_at(wall) - (wall.outward > 0)

    def edges(self, surface: int) -> Floats:
        edges = self.first + self.width * np.arange(self.count + 1)
        if wall := self.walls.get(surface):
            edges[self._edge_at(wall)] = wall.place
        return edges

    def centres(self, surface: int) -> Floats:
        edges = self.edges(surface)
        return (edges[:-1] + edges[1:]) / 2

    def typical(self, surface: int, index: int) -> float:
        """The place that a bin stands for. Evenly spaced ends lie where its centre was before a wall narrowed it."""
        low, high = self.edges(surface)[index : index + 2]
        return float(np.clip(self.first + self.width * (index + 0.5), low, high))

    def masses(self, distribution: RunDistribution) -> Floats:
        """By [surface, bin]."""
        bins = np.floor((self.axis.place(distribution.position) - self.first) / self.width)
        for surface, wall in self.walls.items():
            last = self.beside(wall)
            bins[(distribution.cells.fallen == surface) & (bins == last + wall.outward)] = last
        # What lies off the axis goes into one more bin at each end, which is then dropped.
        size = self.count + 2
        slots = bins.clip(-1, self.count).astype(int) + 1 + size * distribution.cells.fallen
        return np.bincount(slots, distribution.probability, 2 * size).reshape(2, -1)[:, 1:-1] * 1.0


class _Row:
    """One option's histograms. What ends on the lower surface hangs below the line."""

    def __init__(self, analysis: RunAnalysis, index: int, x: Axis, note: str) -> None:
        self.note = note
        self.catastrophe = catastrophe_name(analysis)
        self.index = index
        self.label = analysis.labels[index]
        self.ending = analysis.udp[index]
        self.is_best = index in analysis.best and len(analysis.labels) > 1 and not analysis.is_too_close
        self.has_first_order = analysis.ndp[index] is not self.ending
        self.may_fall = bool(self.ending.option.rules.catastrophe.fall)
        self.ends_early = bool(
            self.ending.option.uncertain_length or self.ending.distribution.cells.ended.any()
        )
        self.bins = _Bins.of(self.ending.distribution, x, self.ending.option.rules)
        self.masses = self.bins.masses(self.ending.distribution)
        self.first_order_masses = self.bins.masses(analysis.ndp[index].distribution)
        self.base = -index - (0.64 if self.may_fall else 0.94)
        self.top = self._top()

    def _top(self) -> float:
        """The mass of a full bar. A pile of runs that ended early would flatten the rest, so it is cut off."""
        masses = np.maximum(self.masses, self.first_order_masses)
        third, second, highest = np.sort(masses, axis=None)[-3:]
        tall_by_surface = (row[row > _NEGLIGIBLE] > _PILE * third for row in masses)
        # Two neighbours are a narrow hill and no pile, even with empty bins between them.
        is_hill = any((is_tall[1:] & is_tall[:-1]).any() for is_tall in tall_by_surface)
        if self.ends_early and third > 1e-3 and not is_hill:
            tallest_whole = third if second > _PILE * third else second
            return float(min(highest, _PILE * tallest_whole))
        return float(highest) or 1.0

    def _heights(self, surface: int, masses: Floats, most: float = 1.0) -> Floats:
        rise = 0.32 if self.may_fall else 0.62
        return np.asarray(
            self.base + (-rise if surface == _LOWER else rise) * (masses / self.top).clip(max=most)
        )

    def _first_order_outline(self, surface: int, key: str) -> list[Mark]:
        masses = self.first_order_masses[surface]
        visible = np.flatnonzero(masses > 1e-3 * self.top)
        if not self.has_first_order or not len(visible):
            return []
        span = slice(max(visible[0] - 1, 0), visible[-1] + 2)
        across = self.bins.centres(surface)[span]
        up = self._heights(surface, masses[span])
        if len(visible) < _FEWEST_SMOOTH_BINS or self.ends_early:
            edges = self.bins.edges(surface)
            across = np.column_stack([edges[:-1], edges[1:]])[span].ravel()
            up = up.repeat(2)
        return [Curve(across, up, "ink", 1.2, DASHED, key=key)]

    def _bars(self, surface: int, key: str) -> list[Mark]:
        """The one beside a wall has a width of its own."""
        centres = self.bins.centres(surface)
        heights = self._heights(surface, self.masses[surface])
        colour = "fault" if surface == _LOWER else self.index
        bars = partial(Bars, colour=colour, opacity=0.6, base=self.base)
        wall = self.bins.walls.get(surface)
        if wall is None:
            return [bars(centres, heights, self.bins.width, key=key)]
        last = self.bins.beside(wall)
        is_last = np.arange(self.bins.count) == last
        width = float(np.diff(self.bins.edges(surface))[last])
        return [
            bars(centres, np.where(is_last, self.base, heights), self.bins.width, key=key),
            bars(centres[is_last], heights[is_last], width, key=f"{key} last"),
        ]

    def _surface_marks(self, surface: int, seed: int | None) -> list[Mark]:
        key = f"{self.label} {surface}"
        centres = self.bins.centres(surface)
        masses = self.masses[surface]
        marks = [*self._bars(surface, key), *self._first_order_outline(surface, key)]
        halfway = float(self._heights(surface, np.array(self.top / 2)))
        for cut_off in np.flatnonzero(masses > 1.01 * self.top):
            text = f"{words.percent(masses[cut_off])} {'↓' if surface == _LOWER else '↑'}"
            marks.append(Label(centres[cut_off], halfway, text, pixels=12, backed=True))
        if seed is not None:
            option = self.ending.option
            simulated = self.bins.masses(
                simulated_ends(option.rules, option.belief, option.uncertain_length, seed)
            )[surface]
            met = simulated > 0
            marks.append(
                Dots(centres[met], self._heights(surface, simulated[met], 1.05), "ink", 1.8, key=key)
            )
        return marks

    def marks(self, seed: int | None) -> list[Mark]:
        x = self.bins.axis
        marks = [
            Curve([x.low, x.high], [self.base, self.base], "rule", 1),
            *self._surface_marks(_UPPER, seed),
        ]
        note = self.note
        if self.may_fall:
            marks += self._surface_marks(_LOWER, seed)
            note += f" · {self.catastrophe} {words.share(self.ending.p_lower)}"
        title = f"✓ {self.label}" if self.is_best else self.label
        return [*marks, RowTitle(-self.index - 0.3, title, note, self.index, self.is_best)]

    def read_off(self, across: float) -> str:
        bins = [int(np.searchsorted(self.bins.edges(each)[1:-1], across)) for each in (_UPPER, _LOWER)]
        upper, lower = self.masses[[_UPPER, _LOWER], bins]
        surface = _LOWER if lower > upper else _UPPER
        position = float(self.bins.axis.value(self.bins.typical(surface, bins[surface])))
        text = f"ends near {self.bins.axis.unit.number(position)}: {words.percent(upper + lower)}"
        return f"{text}\nin {self.catastrophe}: {words.percent(lower)}" if lower else text


def _endings_table(analysis: RunAnalysis) -> Data:
    totals = defaultdict[tuple[object, ...], float](float)
    for reading, endings in (("uncertain", analysis.udp), ("treated as certain", analysis.ndp)):
        for label, ending in zip(analysis.labels, endings, strict=True):
            distribution = ending.distribution
            columns = (distribution.position, distribution.cells.fallen, distribution.probability)
            for position, fallen, probability in zip(*(column.tolist() for column in columns), strict=True):
                totals[label, reading, position, "lower" if fallen else "upper"] += probability
    headings = ["option", "estimate", "final total", "curve", "probability"]
    return headings, [(*key, probability) for key, probability in totals.items()]


def _legend(analysis: RunAnalysis, is_simulated: bool) -> str:
    parts = ["Bars: how likely each final total is."]
    if analysis.is_uncertain:
        parts.append("Dashed: treating the estimate as certain.")
    if analysis.has_catastrophe:
        parts.append(f"Red, below the line: {catastrophe_name(analysis)}.")
    if is_simulated:
        parts.append("Dots: simulated runs.")
    return " ".join(parts)


def endings_scene(subject: str, analysis: RunAnalysis, x: Axis, seed: int | None = None) -> Scene:
    """With a seed, the ends of simulated runs are shown as dots."""
    measure = measured_endings(analysis, analysis.udp)
    texts = texts_of(measure.figures, measure.unit.brief)
    rows = [_Row(analysis, i, x, f"{measure.name} {text}") for i, text in enumerate(texts)]
    marks = [mark for row in rows for mark in row.marks(seed)]
    start = float(x.place(analysis.rules.start))
    marks.append(Curve([start, start], [-len(rows), 0], "ink", 1, DOTTED, key="start"))

    def read_off(across: float, up: float) -> str:
        is_inside = 0 <= -up < len(rows) and x.low <= across <= x.high
        return rows[int(-up)].read_off(across) if is_inside else ""

    legend = _legend(analysis, seed is not None)
    y = Axis(-len(rows), 0, least_pixels=56, most_pixels=220 if len(rows) > 1 else math.inf)
    table = partial(_endings_table, analysis)
    margins = (UTILITY_AXIS_ROOM + 10 if analysis.has_utility else 18, 8, 18, 2)
    return Scene(f"{subject} {x.log}", marks, x, y, margins, read_off=read_off, table=table, legend=legend)

"""Every member's interval in one picture, and the group's distributions with a row for each outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats, Ints
from sodesk.drawing.marks import DASHED, Area, Curve, Dot, Dots, Label, Mark, Spans
from sodesk.drawing.scene import Axis, Data, Scene, rounded_range
from sodesk.drawing.text import SMALL_PIXELS
from sodesk.numerals import Numeral
from sodesk.pages.beliefs.pictures.guides import fitted_range
from sodesk.pages.beliefs.shared import LEGEND_GAP
from sodesk.pages.charts.curves import Overlay, Profile, density_scene
from sodesk.pages.charts.rows import Row, flanked_rows_scene, widest_text
from sodesk.pages.groups.shared import MemberSettings, rate_within
from sodesk.results.groups.group import GroupAnalysis, Intervals

MOST_NAMED = 40
"""With more members, the rows shrink to fit, and only a few are named."""
_MOST_DOTTED = 70
"""With more, lines and dots are thin, or they would merge."""
_NAMED_ROW_PIXELS = 13
_WIDEST_NAME = 170
_GAP = 8
_LONGEST_NAME = 22
"""Characters that fit. Longer names lose the words that they all begin with."""
_NARROWEST_CURVE = 1 / 250
"""A standard deviation, as a share of the axis."""


def _without_shared_start(names: Sequence[str]) -> Sequence[str]:
    by_place = zip(*(name.split(" ")[:-1] for name in names), strict=False)
    shared = " ".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, by_place))
    if len(names) == 1 or not shared or max(map(len, names)) <= _LONGEST_NAME:
        return names
    return [f"…{name.removeprefix(shared)}" for name in names]


@dataclass(frozen=True, eq=False)
class Forest:
    """A row for each member, with its interval for one outcome. Row i is centred on y = -(i + 0.5)."""

    analysis: GroupAnalysis
    outcome: int
    main: Intervals
    order: Ints
    """By row, its member."""
    marked: str
    behind: Intervals | None = None
    """Drawn in grey, for comparison."""

    @property
    def rows(self) -> tuple[str, ...]:
        return tuple(self.analysis.members[i] for i in self.order)

    def seen_text(self, member: int) -> str:
        count = self.analysis.counts[member, self.outcome]
        trials = self.analysis.trials[member]
        return Numeral(f"{count:,.0f} of {trials:,.0f}", count, {"out of": trials})

    def _labels(self, axis: Axis) -> tuple[list[Mark], float, float]:
        """The names and the counts, and the pixels that each column takes."""
        rows = self.rows
        named = list(range(len(rows)))
        if len(rows) > MOST_NAMED:
            named = sorted({0, len(rows) - 1, *(i for i in named if rows[i] == self.marked)})
            named.sort(key=lambda i: rows[i] != self.marked)
        names = _without_shared_start(rows)
        counts = [self.seen_text(self.order[i]) for i in named]
        name_width = min(widest_text((names[i] for i in named), SMALL_PIXELS, bold=True), _WIDEST_NAME)
        count_width = widest_text(counts, SMALL_PIXELS)
        marks: list[Mark] = []
        for i, count in zip(named, counts, strict=True):
            label = Label(
                axis.low,
                -i - 0.5,
                names[i],
                anchor=(1, 0.5),
                offset=(-_GAP, 0),
                pixels=SMALL_PIXELS,
                bold=rows[i] == self.marked,
                width=name_width,
                crowding="drop" if len(rows) > MOST_NAMED else "stay",
            )
            offset = (_GAP + count_width, 0)
            beside = replace(
                label, x=axis.high, text=count, colour="soft", offset=offset, bold=False, width=1e4
            )
            marks += [label, beside]
        return marks, name_width, count_width

    def _interval_marks(self) -> list[Mark]:
        y = -np.arange(len(self.order)) - 0.5
        is_dense = len(y) > _MOST_DOTTED
        width = 0.6 if is_dense else 2
        marks: list[Mark] = []
        if self.behind:
            low, high = self.behind.ends[self.order].T
            marks.append(Spans(low, high, y, "rule", width + 2, key="alone"))
            marks.append(Dots(self.behind.means[self.order], y, "soft", 1 + 0.75 * width, key="alone"))
        low, high = self.main.ends[self.order].T
        marks.append(Spans(low, high, y, self.outcome, width, key="interval"))
        marks.append(
            Dots(
                self.main.means[self.order],
                y,
                "ink" if is_dense else self.outcome,
                0.6 + 1.6 * width,
                key="estimate",
            )
        )
        return marks

    def _read_off(self, x: float, y: float) -> str:
        if not 0 <= -y < len(self.order):
            return ""
        member = self.order[int(-y)]
        estimate = rate_within(self.main.means[member], self.main.ends[member])
        return f"{self.analysis.members[member]}: {self.seen_text(member)}\n{estimate}"

    def _table(self) -> Data:
        analysis = self.analysis
        columns = (analysis.counts[:, self.outcome], analysis.trials, self.main.means, *self.main.ends.T)
        headings = ["member", analysis.outcomes[self.outcome], "observations", "estimate", "low", "high"]
        return headings, zip(analysis.members, *(column.tolist() for column in columns), strict=True)

    def scene(self, subject: str, title: str, centre: float, band: Floats, legend: Sequence[str]) -> Scene:
        """A dashed line marks `centre`, in a shaded `band`, under a title."""
        size = len(self.order)
        held = np.concatenate([(self.behind or self.main).ends.ravel(), self.main.ends.ravel(), band])
        low, high = rounded_range(held.min(), held.max())
        outcome = words.named(self.analysis.outcomes[self.outcome])
        axis = Axis(max(low, 0), min(high, 1), f"true probability of {outcome}", percent=True)
        labels, name_width, count_width = self._labels(axis)
        across = [0, 0, -size, -size]
        marks: list[Mark] = [
            Area(band[[0, 1, 1, 0]], across, "accent", 0.14, key="band"),
            Label(
                centre,
                0,
                f"{title} {words.rate(centre, band)}",
                "accent",
                (0.5, 1),
                (0, -_GAP),
                bold=True,
                key="centre",
            ),
        ]
        line = Curve([centre, centre], [0, -size], "accent", 1.4, DASHED, key="centre")
        if self.marked in self.rows:
            top = -self.rows.index(self.marked)
            sides = [axis.low, axis.high, axis.high, axis.low]
            marks.append(Area(sides, [top, top, top - 1, top - 1], "ink", 0.08))
        return Scene(
            subject,
            [*marks, *self._interval_marks(), line, *labels],
            axis,
            Axis(-size, 0, least_pixels=_NAMED_ROW_PIXELS if size <= MOST_NAMED else 0, most_pixels=60),
            margins=(name_width + 2 * _GAP, 28, count_width + 3 * _GAP, 8),
            read_off=self._read_off,
            table=self._table,
            legend=LEGEND_GAP.join(legend),
        )


def is_ranked(settings: MemberSettings, members: int) -> bool:
    return members > MOST_NAMED if settings.ranked is None else settings.ranked


def forest_of(
    analysis: GroupAnalysis, settings: MemberSettings, main: Intervals, behind: Intervals | None = None
) -> Forest:
    order = np.arange(len(analysis.members))
    if is_ranked(settings, len(order)):
        order = np.argsort(-main.means, kind="stable")
    return Forest(analysis, analysis.focus(settings.outcome), main, order, settings.member, behind)


def outcome_rows_scene(subject: str, rows: Sequence[Row], chosen: int, legend: Sequence[str]) -> Scene:
    """A row for each outcome. The chosen one stands alone if there are two, or if it would be a mere spike among them."""
    low, high = _range_of(rows)
    if len(rows) == 2 or rows[chosen].distribution.sd < _NARROWEST_CURVE * (high - low):
        row = rows[chosen]
        scene = density_scene(
            subject,
            Profile(row.distribution, *_range_of([row])),
            row.colour,
            f"true probability of {words.named(row.name)}",
            row.shade,
            row.note,
            [Overlay("the group's mean", row.ghost, "soft")] if row.ghost else [],
            percent=True,
        )
        scene = scene.plus(Dot(row.distribution.mean, 0, key="estimate"))
    else:
        scene = flanked_rows_scene(
            f"{subject} rows", rows, Axis(low, high, "true probability", percent=True), _WIDEST_NAME
        )
    return replace(scene, legend=LEGEND_GAP.join(legend))


def _range_of(rows: Sequence[Row]) -> tuple[float, float]:
    held = [each for row in rows for each in (row.distribution, row.ghost) if each]
    return fitted_range(held, held)

"""Where a run's options end, and what each kind of agent can expect."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.runs.law import RunDistribution
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.simulate import simulated_cells
from sodesk.drawing.marks import DASHED, DOTTED, Bars, Curve, Dots, Label, Mark, RowTitle
from sodesk.drawing.scene import Axis, Data, Scene, rounded_range
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.results.runs import bandit
from sodesk.results.runs.run import COMMITS, RunAnalysis

SIMULATED = 10_000
_MOST_BINS = 130
_FEWEST_BINS = 20


def position_axis(analysis: RunAnalysis, title: str = "final position", only: int | None = None) -> Axis:
    """Nearly all the ends, with the start and the thresholds. Factors get a logarithmic axis."""
    rules = analysis.rules
    ends = [
        ending.law.quantiles(np.array([2e-4, 1 - 2e-4]), rules.trials)
        for i, ending in enumerate(analysis.udp)
        if only in (None, i)
    ]
    cliffs = [option.rules.cliff for option in analysis.run.options]
    marks = [edge.at for cliff in cliffs for edge in (cliff.fall, cliff.recover) if edge]
    values = np.r_[np.ravel(ends), rules.start, marks]
    axis = Axis(
        0, 1, title, log=rules.multiply and bool(values.min() > 0 and values.max() > 30 * values.min())
    )
    low, high = axis.place(values).min(), axis.place(values).max()
    low, high = rounded_range(low - 0.02 * (high - low), high + 0.02 * (high - low))
    return replace(axis, low=low, high=high, whole=axis.log)


@dataclass(frozen=True)
class _Bins:
    """Evenly spaced ends get one bin each, or an equal number to a bin, so that no stripes appear."""

    first: float
    width: float
    count: int

    @classmethod
    def of(cls, law: RunDistribution, axis: Axis) -> "_Bins":
        alive = ~law.cells.ended & (law.chance > 1e-9)
        shown = alive if alive.sum() > 1 else law.chance > 1e-9
        places = np.unique(axis.place(law.position[shown]).round(9))
        span = axis.high - axis.low
        gap = max(np.diff(places).min(), span / 1e5) if len(places) > 1 else span / 60
        if gap < span / _FEWEST_BINS:
            # An odd number of ends to a bin lets one bin be centred on any end.
            width = gap * (2 * np.ceil((span / _MOST_BINS / gap - 1) / 2) + 1)
        else:
            width = gap / np.ceil(_FEWEST_BINS * gap / span)
        # The bins mirror each other about the middle of the ends, which is either an end or halfway between two.
        middle = np.average(axis.place(law.position[shown]), weights=law.chance[shown])
        nearest = places[np.abs(places - middle).argmin()]
        if abs(middle - nearest) > gap / 4 and width >= gap:
            edge = nearest + np.sign(middle - nearest) * gap / 2
        else:
            edge = nearest - width / 2
        return cls(edge - width * np.ceil((edge - axis.low) / width), width, int(span / width) + 3)

    @property
    def centres(self) -> Floats:
        return self.first + self.width * (np.arange(self.count) + 0.5)

    def masses(self, law: RunDistribution, axis: Axis) -> Floats:
        """By [surface, bin]."""
        which = (
            np.floor((axis.place(law.position) - self.first) / self.width).clip(-1, self.count).astype(int)
            + 1
        )
        size = self.count + 2
        return (
            np.bincount(which + size * law.cells.fallen, law.chance, 2 * size).reshape(2, -1)[:, 1:-1] * 1.0
        )


@lru_cache(maxsize=16)
def _simulated(rules: Rules, belief: Belief, seed: int) -> RunDistribution:
    return RunDistribution(simulated_cells(rules, belief, SIMULATED, seed, (rules.trials,)), True)


def endings_scene(subject: str, analysis: RunAnalysis, x: Axis, seed: int | None = None) -> Scene:
    """An option a row. What ends on the lower surface hangs below the line."""
    marks: list[Mark] = []
    rows: list[tuple[_Bins, Floats]] = []
    for i, (label, udp, ndp) in enumerate(zip(analysis.labels, analysis.udp, analysis.ndp, strict=True)):
        bins, folds = _Bins.of(udp.law, x), bool(udp.option.rules.cliff.fall)
        ours, theirs = bins.masses(udp.law, x), bins.masses(ndp.law, x)
        # A pile of runs that ended early would flatten the rest: it is cut off, and labelled.
        third, _, highest = np.sort(np.maximum(ours, theirs), axis=None)[-3:]
        top = (min(highest, 2.5 * third) if third > 1e-3 and udp.law.cells.ended.any() else highest) or 1
        base, rise, centres = -i - (0.58 if folds else 0.96), 0.38 if folds else 0.74, bins.centres
        marks.append(Curve([x.low, x.high], [base] * 2, "rule", 1))
        for surface, (side, colour) in enumerate(((rise, i), (-rise, "fault"))[: 1 + folds]):
            key, heights = (
                f"{label} {surface}",
                base + side * (np.array([ours[surface], theirs[surface]]) / top).clip(max=1),
            )
            marks.append(Bars(centres, heights[0], bins.width, colour, 0.6, base, key=key))
            if ndp is not udp and len(there := np.flatnonzero(theirs[surface] > 1e-3 * top)):
                span = slice(max(there[0] - 1, 0), there[-1] + 2)
                across, up = centres[span], heights[1, span]
                if len(there) < 12 or udp.law.cells.ended.any():
                    across, up = (across[:, None] + [-bins.width / 2, bins.width / 2]).ravel(), up.repeat(2)
                marks.append(Curve(across, up, "ink", 1.2, DASHED, key=key))
            marks += [
                Label(
                    centres[j],
                    base + side / 2,
                    f"{words.percent(ours[surface, j])} {'↑↓'[surface]}",
                    pixels=12,
                    backed=True,
                )
                for j in np.flatnonzero(ours[surface] > 1.01 * top)
            ]
            if seed is not None:
                drawn = bins.masses(_simulated(udp.option.rules, udp.option.belief, seed), x)[surface]
                marks.append(
                    Dots(
                        centres[drawn > 0],
                        base + side * (drawn[drawn > 0] / top).clip(max=1.05),
                        "ink",
                        1.8,
                        key=key,
                    )
                )
        best = i in analysis.best and not analysis.is_open
        note = f"utility {words.figure(udp.utility)}" + f" · {words.share(udp.p_lower)} end lower" * folds
        marks.append(RowTitle(-i - 0.22, "✓ " * best + label, note, i, best))
        rows.append((bins, ours))
    marks.append(
        Curve([float(x.place(analysis.rules.start))] * 2, [-len(rows), 0], "ink", 1, DOTTED, key="start")
    )

    def read_off(across: float, up: float) -> str:
        if not (0 <= -up < len(rows) and x.low <= across <= x.high):
            return ""
        bins, masses = rows[int(-up)]
        j = int(np.abs(bins.centres - across).argmin())
        lower = f", {words.percent(masses[1, j])} on the lower curve" * bool(masses[1, j])
        return f"about {words.number(float(x.value(bins.centres[j])))}: {words.percent(masses[:, j].sum())}{lower}"

    def table() -> Data:
        laws = [
            (label, name, ending.law)
            for name in ("udp", "ndp")
            for label, ending in zip(analysis.labels, getattr(analysis, name), strict=True)
        ]
        found = defaultdict[tuple[object, ...], float](float)
        for label, name, law in laws:
            for position, fallen, chance in zip(
                law.position.tolist(), law.cells.fallen.tolist(), law.chance.tolist(), strict=True
            ):
                found[label, name.upper(), position, ("upper", "lower")[fallen]] += chance
        return ["option", "reading", "final position", "curve", "chance"], [
            (*key, chance) for key, chance in found.items()
        ]

    y = Axis(-len(rows), 0, least_pixels=72, most_pixels=220)
    return Scene(f"{subject} {x.log}", marks, x, y, (76, 2, 18, 2), read_off=read_off, table=table)


def agents_scene(subject: str, analysis: RunAnalysis) -> Scene:
    agents = analysis.agents
    commits = agents[COMMITS]
    assert isinstance(commits, Estimate)
    bars = [
        Bar(
            f"An agent who {name}",
            words.figure(found),
            commits.value,
            found.value,
            "ink" if name == COMMITS else i,
        )
        if isinstance(found, Estimate)
        else Bar(f"An agent who {name}", "not computed", commits.value, None, "soft")
        for i, (name, found) in enumerate(agents.items())
    ]
    return bars_scene(subject, bars, "expected utility", commits.value)


def bandit_scene(subject: str, analysis: RunAnalysis) -> Scene:
    plays, commits = bandit.plays_of(analysis), float(analysis.worths.max())
    texts = words.numbers([play.value for play in plays.values()])
    bars = [
        Bar(name, f"{texts[i]} · next: {bandit.next_move(analysis, play)}", commits, play.value, i + 2)
        for i, (name, play) in enumerate(plays.items())
    ]
    return bars_scene(
        subject,
        [*bars, Bar("Never switching", words.number(commits), commits, commits, "ink")],
        "expected utility",
        commits,
    )

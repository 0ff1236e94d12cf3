"""The pictures of risk profiles."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.graph.risk import Profile
from sodesk.core.numbers import rounding_error
from sodesk.drawing.marks import DASHED, SOLID, Bars, Curve, Label, Mark, RowTitle
from sodesk.drawing.scene import Axis, Data, Scene, rounded_range
from sodesk.pages.charts.curves import sampled_range
from sodesk.results.trees.risk import Risks, quantile
from sodesk.units import Unit

_MOST_ROWS = 40
_MOST_CURVES = 12
_MOST_STEMS = 40
"""A profile with more ends is drawn as a histogram."""
_BINS = 60
_LEAST_PULL = 0.0005
"""As a share of the axis."""
_LEAST_SURE_END = 0.02
"""An end of a sampled profile with this probability is no single sample, but a total that many paths share."""
_LABEL_STEMS = 2.5
"""A taller stem within so many widths of one would run through its label."""


def ends_axis(risks: Risks, profiles: Sequence[Profile]) -> Axis:
    if risks.is_sampled:
        ranges = [sampled_range(np.vectorize(partial(quantile, profile))) for profile in profiles]
        low = np.min(ranges)
        high = np.max(ranges)
    else:
        low = min(profile.ends[0] for profile in profiles)
        high = max(profile.ends[-1] for profile in profiles)
    room = 0.06 * (high - low)
    left, right = (low - room, high + room) if room > rounding_error(abs(high)) else rounded_range(low, high)
    return Axis(left, right, "final total", unit=Unit(risks.tree.model.unit))


def _apart(profile: Profile, width: float) -> Profile:
    """Ends within one cell of this width become one, so that no stem hides the probability of another."""
    ends, probabilities = profile
    _, cell = np.unique((ends - ends[0]) // width, return_inverse=True)
    return Profile(
        np.bincount(cell, ends) / np.bincount(cell), np.bincount(cell, probabilities).astype(float)
    )


def _profile_row(row: int, label: str, profile: Profile, x: Axis, unit: Unit) -> list[Mark]:
    """Row i lies between the heights -i and -i - 1."""
    ends, probabilities = profile
    has_stems = len(ends) <= _MOST_STEMS
    base = -row - 0.95
    width = (x.high - x.low) / 90
    if has_stems:
        ends, probabilities = _apart(profile, 1.5 * width)
    else:
        probabilities, edges = np.histogram(ends, _BINS, (x.low, x.high), weights=probabilities)
        ends = (edges[1:] + edges[:-1]) / 2
        width = edges[1] - edges[0]
    visible = (0.5 * probabilities / probabilities.max()).clip(0.012)  # however unlikely an end is
    heights = base + np.where(probabilities > 0, visible, 0)
    looks_certain = len(ends) == 1 and len(profile.ends) > 1
    spread = " to ".join(unit.numbers(profile.ends[[0, -1]])) if looks_certain else ""
    marks: list[Mark] = [
        RowTitle(-row - 0.24, label, spread, row, False),
        Curve([x.low, x.high], [base, base], "rule", 1),
        Bars(ends, heights, width, row, 0.8, base, key=label),
    ]
    if has_stems:
        for i in np.argsort(-probabilities):
            if (heights[np.abs(ends - ends[i]) < _LABEL_STEMS * width] > heights[i]).any():
                continue
            percent = words.percent(probabilities[i])
            marks.append(Label(ends[i], heights[i], percent, row, (0.5, 1), (0, -1), 11, crowding="drop"))
    return marks


def _sampled_row(row: int, label: str, profile: Profile, x: Axis, unit: Unit) -> list[Mark]:
    """A stem for each total that is sure on its paths would flatten the histogram, so each has a scale of its own."""
    ends, probabilities = profile
    is_sure = probabilities >= _LEAST_SURE_END
    if len(ends) <= _MOST_STEMS and x.low <= ends[0] and ends[-1] <= x.high:
        return _profile_row(row, label, profile, x, unit)
    base = -row - 0.95
    masses, edges = np.histogram(ends[~is_sure], _BINS, (x.low, x.high), weights=probabilities[~is_sure])
    tallest = masses.sum() * (0.25 if is_sure.any() else 0.5)
    heights = base + tallest * masses / (masses.max() or 1)
    marks: list[Mark] = [
        RowTitle(-row - 0.24, label, _beyond_view(profile, x, unit), row, False),
        Curve([x.low, x.high], [base, base], "rule", 1),
        Bars((edges[1:] + edges[:-1]) / 2, heights, edges[1] - edges[0], row, 0.5, base, key=label),
    ]
    for end, probability in zip(ends[is_sure], probabilities[is_sure], strict=True):
        top = base + 0.5 * probability
        marks.append(Curve([end, end], [base, top], row, 3))
        marks.append(Label(end, top, words.percent(probability), row, (0.5, 1), (0, -1), 11, crowding="drop"))
    return marks


def _beyond_view(profile: Profile, x: Axis, unit: Unit) -> str:
    """Of a rare end that is too far out to draw, if it matters: it moves the mean by a pixel or so."""
    ends, probabilities = profile
    notes = []
    for edge, is_beyond in ((x.low, ends < x.low), (x.high, ends > x.high)):
        if abs(ends[is_beyond] - edge) @ probabilities[is_beyond] > _LEAST_PULL * (x.high - x.low):
            mean = float(np.average(ends[is_beyond], weights=probabilities[is_beyond]))
            notes.append(f"{words.percent(probabilities[is_beyond].sum())} at about {unit.number(mean)}")
    return f"not drawn: {'; '.join(notes)}" if notes else ""


def _read_off(risks: Risks, across: float, up: float) -> str:
    if not 0 <= -up < len(risks.profiles):
        return ""
    ends, probabilities = risks.profiles[int(-up)]
    if risks.is_sampled:
        below = words.percent(probabilities[ends <= across].sum())
        return f"{Unit(risks.tree.model.unit).number(across)} or less with probability {below}"
    nearest = np.abs(ends - across).argmin()
    (percent,) = words.rates([probabilities[nearest]])
    return f"{Unit(risks.tree.model.unit).number(ends[nearest])} with probability {percent}"


def _numbers(risks: Risks, title: str) -> Data:
    rows = [
        (label, end, probability)
        for label, profile in zip(risks.labels, risks.profiles, strict=True)
        for end, probability in zip(*profile, strict=True)
    ]
    return ["option", title, "probability"], rows


def risk_scene(subject: str, risks: Risks) -> Scene:
    """A row for each option, with each end as a stem or, where there are many, a histogram."""
    x = ends_axis(risks, risks.profiles)
    labels = risks.labels[:_MOST_ROWS]
    draw_row = _sampled_row if risks.is_sampled else _profile_row
    marks = []
    for row, label in enumerate(labels):
        marks += draw_row(row, label, risks.profiles[row], x, Unit(risks.tree.model.unit))
    y = Axis(-len(labels), 0, least_pixels=70, most_pixels=380)
    table = partial(_numbers, risks, x.title)
    return Scene(subject, marks, x, y, (16, 2, 18, 2), read_off=partial(_read_off, risks), table=table)


def cumulative_scene(subject: str, risks: Risks) -> Scene:
    """A staircase for each option. Their labels are at different heights, so that they do not meet."""
    x = ends_axis(risks, risks.profiles)
    labels = risks.labels[:_MOST_CURVES]
    marks: list[Mark] = []
    for i, label in enumerate(labels):
        ends, probabilities = risks.profiles[i]
        across = np.r_[x.low, ends.clip(x.low, x.high).repeat(2), x.high]
        up = np.append(0, np.cumsum(probabilities)).repeat(2)
        marks.append(Curve(across, up, i, 2, DASHED if i % 2 else SOLID, key=label))
        level = 0.25 + 0.6 * (i + 0.5) / len(labels)
        marks.append(
            Label(
                quantile(risks.profiles[i], level),
                level,
                label,
                i,
                (0, 0.5),
                (5, 0),
                12,
                True,
                160,
                backed=True,
            )
        )
    return Scene(
        subject, marks, x, Axis(0, 1, "probability of this total or less", percent=True), (8, 10, 18, 0)
    )

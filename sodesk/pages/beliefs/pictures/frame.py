"""The part of the simplex that a picture shows, and the estimates that are marked on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.beliefs.partition import Partition
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Curve, Dot, Label, Mark
from sodesk.drawing.scene import round_up
from sodesk.pages.beliefs.pictures.labels import tick_text
from sodesk.pages.charts.curves import LEAST_RELATIVE_WIDTH, bulk
from sodesk.results.beliefs.belief import BeliefAnalysis

_DEVIATIONS = 3.3
"""A zoomed frame reaches this many standard deviations below each outcome's mean."""
_ZOOM_BELOW = 0.06
"""It zooms once the size that it needs is less than this, for each outcome."""


class Other(NamedTuple):
    """A belief to compare with."""

    name: str
    analysis: BeliefAnalysis


@dataclass(frozen=True, eq=False)
class Frame:
    """A smaller simplex: each probability runs from its floor to its floor + size.

    Shares are barycentric coordinates within it.
    """

    floor: Floats
    size: float

    @classmethod
    def around(cls, analyses: Sequence[BeliefAnalysis], zoom: bool) -> "Frame":
        """The whole, unless the densities would be specks. Its edges are round numbers, so that it seldom moves."""
        lows = np.min([[bulk(event, _DEVIATIONS)[0] for event in each.events] for each in analyses], axis=0)
        truth = analyses[0].truth
        if truth is not None:
            lows = np.minimum(lows, truth)
        needed = 1 - lows.sum()
        if not zoom or not LEAST_RELATIVE_WIDTH < needed < _ZOOM_BELOW * len(lows):
            return cls(np.zeros(len(lows)), 1.0)
        step = round_up(needed / 6)
        floor = np.floor(lows / step + 1e-9) * step
        return cls(floor, float(1 - floor.sum()))

    @property
    def is_zoomed(self) -> bool:
        return self.size < 1

    def shares(self, probabilities: Floats) -> Floats:
        return (probabilities - self.floor) / self.size

    def probabilities(self, shares: Floats) -> Floats:
        return self.floor + self.size * shares

    def corner_name(self, outcome: int, name: str) -> str:
        if not self.is_zoomed:
            return f"always\n{name}"
        top = round(self.floor[outcome] + self.size, words.decimals_at(self.size))
        return f"{name}\n{tick_text(top)}"

    def reading(self, names: Sequence[str], shares: Floats) -> str:
        """What to say when the pointer is at these shares."""
        if shares.min() < 0:
            return ""
        decimals = words.decimals_for(self.size / 2) - 2
        texts = [words.fixed(100 * probability, decimals) for probability in self.probabilities(shares)]
        return "\n".join(f"{name} {text}%" for name, text in zip(names, texts, strict=True))


def _other_mean(name: str, at: tuple[float, float], own: tuple[float, float]) -> list[Mark]:
    """Its name goes on the side away from the belief's own mean."""
    is_left = at[0] < own[0]
    is_above = at[1] > own[1]
    anchor = (float(is_left), float(is_above))
    offset = (-7 if is_left else 7, -5 if is_above else 5)
    return [
        Dot(*at, "soft", "square", 4.5, key="other"),
        Label(*at, name, "soft", anchor, offset, pixels=12, bold=True, width=130, backed=True, key="other"),
    ]


def trail_curve(x: Floats, y: Floats) -> Curve:
    """The path that the mean has taken."""
    return Curve(x, y, "ink", 1, opacity=0.7)


def estimate_marks(
    analysis: BeliefAnalysis, other: Other | None, place: Callable[[Floats], tuple[float, float]]
) -> list[Mark]:
    """Point masses, k/m, the mean and a revealed truth, wherever `place` puts a set of probabilities."""
    marks: list[Mark] = []
    for i, (weight, probabilities) in enumerate(Partition(analysis.belief).point_masses):
        at = place(probabilities)
        marks.append(Dot(*at, "accent", "diamond", 4 + 6 * weight**0.5, key=f"point mass {i}"))
        marks.append(Label(*at, words.percent(weight), "accent", (0, 1), (8, -6), bold=True, backed=True))
    mean = place(analysis.belief.mean)
    if other:
        marks += _other_mean(other.name, place(other.analysis.belief.mean), mean)
    if analysis.frequencies is not None:
        marks.append(Dot(*place(analysis.frequencies), "ink", "cross", 4, key="frequency"))
    marks.append(Dot(*mean, key="mean"))
    if analysis.truth is not None:
        marks.append(Dot(*place(analysis.truth), "fault", "star", 9))
    return marks

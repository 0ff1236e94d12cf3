"""The part of the simplex that a picture shows, and the estimates that are marked on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.beliefs.partition import Partition
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Dot, Label, Mark
from sodesk.drawing.scene import round_up
from sodesk.pages.charts.curves import bulk
from sodesk.results.beliefs.belief import BeliefAnalysis


class Other(NamedTuple):
    """A belief to compare with."""

    name: str
    analysis: BeliefAnalysis


@dataclass(frozen=True, eq=False)
class Frame:
    """A smaller simplex: each probability runs from its floor to its floor + size."""

    floor: Floats
    size: float

    @classmethod
    def around(cls, analyses: Sequence[BeliefAnalysis], zoom: bool) -> "Frame":
        """The whole, unless the hills would be specks. Its edges are round numbers, so that it seldom moves."""
        lows = np.min([[bulk(event, 3.3)[0] for event in analysis.events] for analysis in analyses], axis=0)
        if (truth := analyses[0].truth) is not None:
            lows = np.minimum(lows, truth)
        needed = 1 - lows.sum()
        if not zoom or not 1e-13 < needed < 0.06 * len(lows):
            return cls(np.zeros(len(lows)), 1.0)
        step = round_up(needed / 6)
        floor = np.floor(lows / step + 1e-9) * step
        return cls(floor, float(1 - floor.sum()))

    def shares(self, p: Floats) -> Floats:
        return (p - self.floor) / self.size

    def probabilities(self, shares: Floats) -> Floats:
        return self.floor + self.size * shares

    def corner_name(self, outcome: int, name: str) -> str:
        top = round(self.floor[outcome] + self.size, words.decimals_at(self.size))
        return f"always\n{name}" if self.size == 1 else f"{name}\n{top:.14g}"

    def reading(self, names: Sequence[str], shares: Floats) -> str:
        if shares.min() < 0:
            return ""
        texts = words.probabilities(self.probabilities(shares), words.decimals_for(self.size / 2))
        return "\n".join(f"{name} {text}" for name, text in zip(names, texts, strict=True))


def estimate_marks(
    analysis: BeliefAnalysis, other: Other | None, place: Callable[[Floats], tuple[float, float]]
) -> list[Mark]:
    """Spikes, k/m, the mean and a revealed truth, wherever `place` puts a set of probabilities."""
    marks: list[Mark] = []
    for i, (weight, p) in enumerate(Partition(analysis.belief).spikes):
        marks.append(Dot(*place(p), "accent", "diamond", 4 + 6 * weight**0.5, key=f"spike {i}"))
        marks.append(
            Label(*place(p), words.percent(weight), "accent", (0, 1), (8, -6), bold=True, backed=True)
        )
    if other:
        at = place(other[1].belief.mean)
        own = place(analysis.belief.mean)
        left, high = at[0] < own[0], at[1] > own[1]  # its name goes on the side away from the other
        marks.append(Dot(*at, "soft", "square", 4.5, key="other"))
        marks.append(
            Label(
                *at,
                other[0],
                "soft",
                (float(left), float(high)),
                (-7 if left else 7, -5 if high else 5),
                12,
                True,
                130,
                backed=True,
                key="other",
            )
        )
    if analysis.frequencies is not None:
        marks.append(Dot(*place(analysis.frequencies), "ink", "cross", 4, key="naive"))
    marks.append(Dot(*place(analysis.belief.mean), key="mean"))
    if analysis.truth is not None:
        marks.append(Dot(*place(analysis.truth), "fault", "star", 9))
    return marks

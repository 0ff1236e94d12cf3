"""What helps to read a belief's picture: where a fair coin or die would be, and an axis that holds still."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.scene import round_up
from sodesk.pages.charts.curves import LEAST_RELATIVE_WIDTH, bulk
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.beliefs.compile import CompiledBelief

_FACES = [
    {"heads", "tails"},
    {"head", "tail"},
    {"h", "t"},
    {"one", "two", "three", "four", "five", "six"},
    *({str(face + 1) for face in range(size)} for size in (4, 6, 8, 10, 12, 20)),
]
"""The outcomes of coins and of the usual dice. Nobody expects others to be equally likely."""
_FIRST_REFIT = 16
"""Observations. Until then, the axis is the one that fits the prior."""
_ROOMY_DEVIATIONS = 4.5
"""An axis is fitted with room for the curves to wander."""
_NEEDED_DEVIATIONS = 2.5


class Guides(NamedTuple):
    fair: Floats | None = None
    """Each outcome's probability if the coin or the die is fair."""
    fitted_to: BeliefAnalysis | None = None
    """An earlier state of the belief, whose axis is kept."""


NO_GUIDES = Guides()


def is_coin_or_die(compiled: CompiledBelief) -> bool:
    return {outcome.casefold() for outcome in compiled.outcomes} in _FACES


def guides_for(compiled: CompiledBelief, analysis: BeliefAnalysis) -> Guides:
    """`analysis` may be grouped, and may hold only the first of the observations.

    The axis is fitted anew each time that the number of observations passes a power of two.
    """
    fair = analysis.members.mean(axis=1) if is_coin_or_die(compiled) else None
    if analysis.trials < _FIRST_REFIT:
        return Guides(fair, analysis.unobserved())
    last_refit = 2 ** math.floor(math.log2(analysis.trials))
    row = np.searchsorted(np.cumsum(compiled.count), last_refit)
    entries = int(compiled.entry[row]) + 1
    return Guides(fair, analysis.after(compiled.after(entries).counts))


def fair_text(probability: float) -> str:
    return f"fair: {Fraction(probability).limit_denominator(100)}"


def _extent(distributions: Iterable[Distribution], deviations: float) -> tuple[float, float]:
    bulks = np.array([bulk(each, deviations) for each in distributions])
    return float(bulks.min()), float(bulks.max())


def fitted_range(earlier: Iterable[Distribution], held: Iterable[Distribution]) -> tuple[float, float]:
    """Round probabilities that fit the `earlier` curves, widened only if those to be `held` have left them."""
    roomy_low, roomy_high = _extent(earlier, _ROOMY_DEVIATIONS)
    needed_low, needed_high = _extent(held, _NEEDED_DEVIATIONS)
    if roomy_high - roomy_low <= LEAST_RELATIVE_WIDTH:
        return 0.0, 1.0
    step = round_up((roomy_high - roomy_low) / 10)
    low = math.floor(min(roomy_low, needed_low) / step) * step
    high = math.ceil(max(roomy_high, needed_high) / step) * step
    return max(low, 0.0), min(high, 1.0)

"""What helps to read a belief's picture: where a fair coin or die would be, and an axis that holds still."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.drawing.scene import round_up
from sodesk.pages.charts.curves import LEAST_RELATIVE_WIDTH, bulk
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.beliefs.compile import SUM_TOLERANCE, CompiledBelief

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
_LARGEST_DENOMINATOR = 40
"""Enough for a roulette wheel."""


class Guides(NamedTuple):
    fair: Floats | None = None
    """Each outcome's probability if the coin or the die is fair."""
    fitted_to: BeliefAnalysis | None = None
    """An earlier state of the belief, whose axis is kept."""
    holds_fair: bool = False
    """The axis reaches to what is fair, however far off that is."""


NO_GUIDES = Guides()


def fair_of(compiled: CompiledBelief, analysis: BeliefAnalysis) -> Floats | None:
    """The fair probabilities of `analysis.outcomes`, if the belief states them or is about a coin or a die."""
    is_coin_or_die = {outcome.casefold() for outcome in compiled.outcomes} in _FACES
    return analysis.members @ compiled.fair if is_coin_or_die or compiled.null is not None else None


def guides_for(compiled: CompiledBelief, analysis: BeliefAnalysis) -> Guides:
    """`analysis` may be grouped, and may hold only the first of the observations.

    The axis is fitted anew each time that the number of observations passes a power of two.
    """
    fair = fair_of(compiled, analysis)
    if analysis.trials < _FIRST_REFIT:
        return Guides(fair, analysis.unobserved())
    last_refit = 2 ** math.floor(math.log2(analysis.trials))
    entries = int(np.searchsorted(compiled.record.trials, last_refit))
    return Guides(fair, analysis.after(compiled, entries))


def fraction_text(probability: float) -> str:
    """As "1/6", or as a percentage if that is simpler."""
    fraction = Fraction(probability).limit_denominator(_LARGEST_DENOMINATOR)
    is_handier = 100 % fraction.denominator or fraction.numerator == 1
    is_simple = is_handier and math.isclose(fraction, probability, rel_tol=SUM_TOLERANCE)
    return str(fraction) if is_simple else f"{words.precise(100 * probability, 4)}%"


def fair_text(probability: float) -> str:
    return f"fair: {fraction_text(probability)}"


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

"""How many more trials a belief needs, for an interval of some width or for evidence of some strength."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.beliefs import sample_size
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.cache import by_identity, by_value, cached_property
from sodesk.core.distributions.distribution import CENTRAL_95
from sodesk.core.numbers import Estimate
from sodesk.results.beliefs.evidence import Fairness

Chance = Callable[[int], Estimate]
"""From a number of further trials to the chance of having reached the aim after them."""
IF_FAIR = "if it is fair"
IF_NOT = "if it is not"
_LOG_ROUNDING = 1e-9
"""A Bayes factor that is this near to the aim has reached it."""


@dataclass(frozen=True, eq=False)
class SampleSize:
    chance: Chance
    cases: Mapping[str, Chance]
    """By name, the same under each supposition, if there are any."""
    is_reached: bool
    """Already."""
    wanted: float
    """The chance that is enough."""
    shares: Mapping[str, float] = field(default_factory=dict)
    """The probability of each of the `cases`."""
    tried: set[int] = field(default_factory=set)
    """The numbers of trials whose chances the search has found in full."""

    def _try(self, trials: int) -> Estimate:
        """The chance, or the likeliest case's part of it, if the others cannot carry that past what is wanted."""
        if self.cases:
            likeliest = max(self.shares, key=self.shares.__getitem__)
            part = self.cases[likeliest](trials) * self.shares[likeliest]
            others = sum(share for name, share in self.shares.items() if name != likeliest)
            if not part.value < self.wanted <= part.value + others:
                return part
        self.tried.add(trials)
        return self.chance(trials)

    @cached_property
    def trials(self) -> int | None:
        """The further trials that give the chance that is wanted, if any number within the limit does."""
        return (
            0 if self.is_reached else sample_size.fewest_trials(self._try, self.wanted, limits.SAMPLE_TRIALS)
        )


@by_identity(4)
def for_width(belief: Belief, outcome: int, width: float, wanted: float) -> SampleSize:
    """Future trials are taken to tell only the outcome from all the others."""
    is_outcome = np.eye(belief.size)[outcome]
    binary = belief.grouped(np.array([is_outcome, 1 - is_outcome]))
    low, high = binary.event(0).quantile(CENTRAL_95)
    return SampleSize(
        cache(partial(sample_size.chance_of_width, binary, width)), {}, high - low <= width, wanted
    )


@by_value(4)
def _known(probabilities: tuple[float, ...]) -> Belief:
    """The same object after each observation, so that its futures are remembered."""
    return Belief.of([PointMass(np.array(probabilities))], len(probabilities))


@by_identity(4)
def for_evidence(fairness: Fairness, factor: float, wanted: float) -> SampleSize:
    """The Bayes factor is to reach `factor` or its reciprocal. Fair and the prior start at even odds."""
    aim = float(np.log(factor)) - _LOG_ROUNDING
    prior = fairness.prior

    def chance_under(belief: Belief, trials: int) -> Estimate:
        ahead = sample_size.futures(belief, trials, prior.has_closed_form)
        return ahead.chance(np.abs(fairness.log_factors(fairness.counts + ahead.counts)) >= aim)

    if_fair = cache(partial(chance_under, _known(tuple(fairness.null.tolist()))))
    if_not = cache(partial(chance_under, prior.updated(fairness.counts)))
    not_fair = float(scipy.special.expit(fairness.log_factor))

    def chance(trials: int) -> Estimate:
        return if_fair(trials) * (1 - not_fair) + if_not(trials) * not_fair

    return SampleSize(
        chance,
        cases={IF_FAIR: if_fair, IF_NOT: if_not},
        is_reached=abs(fairness.log_factor) >= aim,
        wanted=wanted,
        shares={IF_FAIR: 1 - not_fair, IF_NOT: not_fair},
    )

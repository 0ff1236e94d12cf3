"""The size of sample with the highest net gain, and bounds that rule out the others."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from sodesk.core import limits
from sodesk.core.graph.problem import Problem
from sodesk.core.information import testing
from sodesk.core.information import value as information
from sodesk.core.numbers import Estimate
from sodesk.core.progress import checkpoint

_LISTED_SIZES = 100
"""So many of the smallest sizes are computed in one go, where `testing.sample_curve` can."""
_MOST_SIZES = 300
_MOST_SLOW_SIZES = 40
"""Where each size is sampled, or is slow for another reason."""
SLOW_BELIEF = 1000
"""A belief whose predictions cost more steps of the fold than this is slow."""
_ROUNDING = 1e-9
"""Net gains this close, relative to the worth behind them, are equal: a sum over many samples keeps no more digits."""


class Study:
    """Trials of some beliefs, to be paid for before the root. Sums of money are for one decision.

    `after_paying` gives the problem with a sum taken from the start. It is None where there is no utility, so that a
    payment is simply subtracted.
    """

    def __init__(
        self, problem: Problem, names: Sequence[str], after_paying: Callable[[float], Problem] | None = None
    ) -> None:
        self.problem = problem
        self.names = tuple(names)
        self.after_paying = after_paying
        self._gains: dict[tuple[int | None, float, bool], Estimate] = {}

    @cached_property
    def _curve(self) -> list[float]:
        if len(self.names) > 1:
            return []
        curve = testing.sample_curve(self.problem, self.names[0], _LISTED_SIZES)
        return [] if curve is None else curve.tolist()

    def net(self, trials: int | None, paid: float = 0.0, rough: bool = True) -> Estimate:
        """The gain in expected utility from paying so much for so many trials of each belief.

        No number of trials, None, stands for the true probabilities, which are worth at least as much as any.
        """
        if paid and self.after_paying is None:
            gain = self.net(trials, 0.0, rough)
            return replace(gain, value=gain.value - paid)
        if not rough and not (gain := self.net(trials, paid)).sampled:
            return gain
        if (trials, paid, rough) not in self._gains:
            self._gains[trials, paid, rough] = self._gain(trials, paid, rough)
        return self._gains[trials, paid, rough]

    def _gain(self, trials: int | None, paid: float, rough: bool) -> Estimate:
        checkpoint()
        if trials and not paid and trials <= len(self._curve):
            return Estimate(self._curve[trials - 1])
        problem = self.after_paying(paid) if paid and self.after_paying else self.problem
        loss = self.problem.value - problem.value
        if rough:
            problem = replace(problem, rough=True)
        if trials is None:
            gain = information.evppi(problem, self.names).gain
        else:
            gain = information.evsi(problem, self.names, trials)
        return replace(gain, value=gain.value - loss)


@dataclass(frozen=True)
class Tariff:
    """What a sample costs one decision."""

    fixed: float
    per_trial: float

    def __call__(self, trials: int) -> float:
        return self.fixed + self.per_trial * trials if trials else 0.0


@dataclass(frozen=True)
class BestSize:
    trials: int
    """The best that was found; 0 if no sample was seen to gain."""
    net: Estimate
    at_most: float
    """No sample of any size has a higher net gain."""
    is_exact: bool
    """Every other size is ruled out."""
    tried: list[int]

    @property
    def pays(self) -> bool:
        return self.net.value > self.net.error

    @property
    def cannot_pay(self) -> bool:
        return self.at_most <= 0


def round_sizes() -> list[int]:
    """1, 2, 5, 10, 20, ... up to the largest sample."""
    sizes = (digit * 10**power for power in range(len(str(limits.SAMPLE_TRIALS))) for digit in (1, 2, 5))
    return [size for size in sizes if size <= limits.SAMPLE_TRIALS]


def rounded_size(trials: float, digits: int) -> int:
    return int(float(f"{round(trials):.{digits}g}"))


def size_worth(study: Study, share: float, smallest: int) -> int:
    """The first round size, from `smallest` on, whose EVSI is this share of the EVPPI; or else the largest."""
    evppi = study.net(None)
    enough = share * (evppi.value - evppi.error)
    sizes = [size for size in round_sizes() if size >= smallest]
    return next((size for size in sizes if study.net(size).value >= enough), sizes[-1])


def best_size(study: Study, tariff: Tariff) -> BestSize:
    """Branch and bound over every size of sample, for a cost per trial above 0.

    A larger sample is never worth less, and paying more never helps. So no size between a and b nets more than b trials
    at the price of a + 1, and none above a nets more than the true probabilities at that price. The gap with the highest
    bound is halved until none can hold a better size, or sizes would need more than three significant digits.
    """
    nets = {0: Estimate(0.0)}

    def bound(below: int, above: int | None) -> float:
        net = study.net(above, tariff(below + 1))
        if above and net.sampled:
            return min(net.value + net.error, bound(below, None))
        return net.value + net.error

    def leader() -> int:
        """The smallest of those that tie."""
        top = max(net.value for net in nets.values())
        return min(size for size, net in nets.items() if net.value >= top - slack)

    slack = _ROUNDING * study.net(None).value
    for size in round_sizes():
        if bound(max(nets), None) <= nets[leader()].value + slack:
            break
        nets[size] = study.net(size, tariff(size))
    beyond = bound(max(nets), None)

    is_sampled = any(net.sampled for net in nets.values())
    is_slow = is_sampled or any(study.problem.beliefs[name].cost > SLOW_BELIEF for name in study.names)
    digits = 2 if is_sampled else 3
    gaps = {(below, above): bound(below, above) for below, above in pairwise(nets) if above > below + 1}
    unsplit = -math.inf
    for _ in range(_MOST_SLOW_SIZES if is_slow else _MOST_SIZES):
        if max(gaps.values(), default=-math.inf) <= nets[leader()].value + slack:
            break
        below, above = max(gaps, key=gaps.__getitem__)
        highest = gaps.pop((below, above))
        size = rounded_size((below + above) / 2, digits)
        if not below < size < above:
            unsplit = max(unsplit, highest)
            continue
        nets[size] = study.net(size, tariff(size))
        for gap in ((below, size), (size, above)):
            if gap[1] > gap[0] + 1:
                gaps[gap] = bound(*gap)

    best = leader()
    if best:
        nets[best] = study.net(best, tariff(best), rough=False)
    rivals = [bound(size - 1, size) if size else 0.0 for size in nets if size != best]
    others = max(beyond, unsplit, *gaps.values(), *rivals) - slack
    net = nets[best]
    return BestSize(best, net, max(others, net.value + net.error), others <= net.value, sorted(nets))

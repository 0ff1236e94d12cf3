"""The size of sample with the highest net gain, and bounds that rule out the others."""

import math
from dataclasses import dataclass
from itertools import pairwise

from sodesk.core import limits
from sodesk.core.information.samples.study import Study
from sodesk.core.numbers import Estimate

_MOST_SPLITS = 300
_MOST_SLOW_SPLITS = 40
"""Of gaps between sizes; and the same where each size is sampled, or is slow for another reason."""
_DIGITS = 3
_SAMPLED_DIGITS = 2
"""The significant digits of a size that is tried. Sampled gains cannot tell closer sizes apart."""
_ROUNDING = 1e-9
"""Net gains this close, relative to the worth behind them, are equal: a sum over many samples keeps no more digits."""


@dataclass(frozen=True)
class Tariff:
    """What a sample costs."""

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
    """The sizes whose net gains were computed, in rising order."""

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
    """The nearest whole number that has so many significant digits."""
    return int(float(f"{round(trials):.{digits}g}"))


def size_worth(study: Study, share: float, smallest: int) -> int:
    """The first round size, from `smallest` on, whose EVSI is this share of the EVPPI; or else the largest."""
    evppi = study.net(None)
    enough = share * (evppi.value - evppi.error)
    sizes = [size for size in round_sizes() if size >= smallest]

    def is_enough(net: Estimate) -> bool:
        """Samples of all sizes share their luck, so where that leaves doubt, the largest stands for the EVPPI."""
        if net.value < enough <= net.value + net.error:
            return net.value >= share * study.net(sizes[-1]).value > 0
        return net.value >= enough

    return next((size for size in sizes if is_enough(study.net(size))), sizes[-1])


class _Search:
    """The state of `best_size`: the sizes that have been tried, with their net gains."""

    def __init__(self, study: Study, tariff: Tariff) -> None:
        self._study = study
        self._tariff = tariff
        self._nets = {0: Estimate(0.0)}
        self._slack = _ROUNDING * study.net(None).value

    def _try(self, size: int, rough: bool = True) -> None:
        self._nets[size] = self._study.net(size, self._tariff(size), rough)

    def _bound(self, below: int, above: int | None) -> float:
        """The most that any size above `below` can net, up to `above` or without limit."""
        net = self._study.net(above, self._tariff(below + 1))
        highest = net.value + net.error
        if above and net.sampled:
            return min(highest, self._bound(below, None))
        return highest

    def _leader(self) -> int:
        """The size with the highest net gain so far, or the smallest of those that tie."""
        top = max(net.value for net in self._nets.values())
        return min(size for size, net in self._nets.items() if net.value >= top - self._slack)

    def _may_beat_leader(self, bound: float) -> bool:
        return bound > self._nets[self._leader()].value + self._slack

    def _gaps_between(self, sizes: list[int]) -> dict[tuple[int, int], float]:
        """The bound of each gap that holds a size, by its ends."""
        return {
            (below, above): self._bound(below, above) for below, above in pairwise(sizes) if above > below + 1
        }

    def climb(self) -> float:
        """Try round sizes until no larger one can be better. Returns the bound on all that are larger."""
        for size in round_sizes():
            if not self._may_beat_leader(self._bound(max(self._nets), None)):
                break
            self._try(size)
        return self._bound(max(self._nets), None)

    def split_gaps(self, rough: bool) -> float:
        """Halve the most promising gap again and again. Returns the highest bound of those that are left."""
        is_sampled = any(net.sampled for net in self._nets.values())
        digits = _SAMPLED_DIGITS if is_sampled else _DIGITS
        gaps = self._gaps_between(list(self._nets))
        too_narrow = -math.inf
        splits = _MOST_SLOW_SPLITS if is_sampled or self._study.is_slow else _MOST_SPLITS
        for _ in range(0 if rough else splits):
            if not gaps or not self._may_beat_leader(max(gaps.values())):
                break
            below, above = max(gaps, key=gaps.__getitem__)
            bound = gaps.pop((below, above))
            middle = rounded_size((below + above) / 2, digits)
            if below < middle < above:
                self._try(middle)
                gaps.update(self._gaps_between([below, middle, above]))
            else:
                too_narrow = max(too_narrow, bound)
        return max([too_narrow, *gaps.values()])

    def conclude(self, untried: float, rough: bool) -> BestSize:
        """`untried` bounds the net gain of every size that was not tried."""
        best = self._leader()
        if best:
            self._try(best, rough)
        net = self._nets[best]
        rivals = [self._bound(size - 1, size) if size else 0.0 for size in self._nets if size != best]
        others = max([untried, *rivals]) - self._slack
        at_most = max(others, net.value + net.error)
        return BestSize(best, net, at_most, is_exact=others <= net.value, tried=sorted(self._nets))


def best_size(study: Study, tariff: Tariff, rough: bool = False) -> BestSize:
    """Branch and bound over every size of sample, for one decision's tariff, whose cost per trial is above 0.

    A larger sample is never worth less, and paying more never helps. So no size between a and b nets more than b trials
    at the price of a + 1, and none above a nets more than the true probabilities at that price. The gap with the highest
    bound is halved until none can hold a better size, or sizes would need more than three significant digits.
    A `rough` search tries only round sizes.
    """
    search = _Search(study, tariff)
    beyond = search.climb()
    between = search.split_gaps(rough)
    return search.conclude(max(beyond, between), rough)

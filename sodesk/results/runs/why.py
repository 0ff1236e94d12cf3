"""What the gap between a run's best option and the next is made of."""

from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.numbers import Estimate
from sodesk.core.runs.breakdown import Breakdown, breakdown
from sodesk.results.runs.run import RunAnalysis

_ROUNDINGS = 4
"""A part is a difference of several expected utilities, each with its rounding."""


class Gap(NamedTuple):
    best: int
    rival: int
    total: Estimate
    parts: Breakdown
    """Each is the best option's less the rival's."""


@by_identity(16)
def gap_of(analysis: RunAnalysis) -> Gap:
    """For a run of two options or more."""
    best, rival = np.argsort(-analysis.utilities, kind="stable")[:2].tolist()
    endings = (analysis.udp[best], analysis.udp[rival])
    rounding = _ROUNDINGS * sum(ending.rounding for ending in endings)

    def difference(first: Estimate, second: Estimate) -> Estimate:
        gap = first + second * -1
        return gap if gap.error or abs(gap.value) > rounding else Estimate(0.0)

    parts = [breakdown(ending.option, ending.distribution) for ending in endings]
    total = endings[0].utility + endings[1].utility * -1
    return Gap(best, rival, total, Breakdown._make(map(difference, *parts)))

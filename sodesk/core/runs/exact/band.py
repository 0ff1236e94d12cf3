"""The counts that a long run of two outcomes can come to, in all but a share of cases that no figure could show.

A run that may end after any trial has a state to list for every pair of counts, which is too many beyond a few thousand
trials. Once a belief rests on some data, nearly all of those states lie outside this band.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats
from sodesk.core.runs.distribution import FEW_STAGES
from sodesk.core.runs.rules import Rules

_LEFT_OUT = 1e-40
"""The probability beyond each edge, after any one number of trials."""
_LARGEST_UTILITY = 1e15
"""Even over 10,000 trials, what is left out then moves a mean by less than 1e-20."""
_CHECKS = 32
"""The numbers of trials at which the edges are found."""
_FEWEST_TRIALS = 1020
"""A shorter run lists every state quickly enough."""
_MOST_BELIEFS = 4
"""Whose bands are worth finding and joining."""


class Band(NamedTuple):
    """By the number of trials, the range of the second outcome's count."""

    firsts: tuple[int, ...]
    ends: tuple[int, ...]
    """One more than the last."""

    def states(self, stages: Sequence[int]) -> int:
        return sum(self.ends[t] - self.firsts[t] for t in stages)


def _most_counts(belief: Belief, trials: int) -> list[int]:
    """By outcome, the count that is hardly ever passed."""
    of_first = belief.count_distribution(0, trials)
    return [int((np.cumsum(each) > _LEFT_OUT).sum()) - 1 for each in (of_first[::-1], of_first)]


def likely_band(
    rules: Rules, beliefs: Sequence[Belief], stages: Sequence[int], utilities: Floats
) -> Band | None:
    """For merged rules and beliefs, and the most extreme utilities. None where no band is needed, or none is safe.

    Counts only grow, so a bound on them at one check holds for all the trials before it.
    """
    is_large = rules.trials > _FEWEST_TRIALS and len(stages) > FEW_STAGES
    is_tame = not rules.multiply and np.abs(utilities).max() < _LARGEST_UTILITY
    is_cheap = len(beliefs) <= _MOST_BELIEFS and all(belief.has_closed_form for belief in beliefs)
    if not (is_large and is_tame and is_cheap and rules.stops == (False, False)):
        return None
    checks = np.linspace(0, rules.trials, _CHECKS + 1).astype(int)[1:]
    most = np.max([[_most_counts(belief, t) for t in checks.tolist()] for belief in beliefs], axis=0)
    t = np.arange(rules.trials + 1)
    most_first, most_second = most[np.searchsorted(checks, t)].T
    return Band(tuple((t - most_first).clip(0).tolist()), tuple((np.minimum(most_second, t) + 1).tolist()))

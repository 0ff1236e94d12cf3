"""The counts that a long run of two outcomes can come to, in all but a share of cases that no figure could show.

A run that may end after any trial has a state to list for every pair of counts, which is too many beyond a few thousand
trials. Once a belief rests on some data, nearly all of those states lie outside this band.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.rules import Rules

_LEFT_OUT = 1e-40
"""The probability beyond each edge, after any one number of trials."""
_LARGEST_UTILITY = 1e15
"""Even over 10,000 trials, what is left out then moves a mean by less than 1e-20."""
_CHECKS = 8
"""The numbers of trials at which the edges are found."""
_FEWEST_TRIALS = 400
"""A shorter run lists every state quickly enough."""
_MOST_BELIEFS = 4
"""Whose bands are worth finding and joining."""


@dataclass(frozen=True)
class Band:
    """Counts only grow, so a bound on them at one check holds for all the trials before it."""

    checks: tuple[int, ...]
    """Rising numbers of trials, up to the run's own."""
    bounds: tuple[tuple[int, ...], ...]
    """By check, the highest count of each outcome."""

    @cached_property
    def most(self) -> Ints:
        """By [number of trials, outcome], the highest count."""
        t = np.arange(self.checks[-1] + 1)
        return np.asarray(np.minimum(np.array(self.bounds)[np.searchsorted(self.checks, t)], t[:, None]))

    def states(self, stages: Sequence[int]) -> int:
        return int(self.most[list(stages)].sum()) - sum(stages) + len(stages)


def _most_counts(belief: Belief, trials: int) -> list[int]:
    """By outcome, the count that is hardly ever passed."""
    of_first = belief.count_distribution(0, trials)
    return [int((np.cumsum(each) > _LEFT_OUT).sum()) - 1 for each in (of_first[::-1], of_first)]


def likely_band(rules: Rules, beliefs: Sequence[Belief], utilities: Floats) -> Band | None:
    """For merged rules and beliefs, and the most extreme utilities. None where no band is needed, or none is safe."""
    is_tame = not rules.multiply and np.abs(utilities).max() < _LARGEST_UTILITY
    is_cheap = len(beliefs) <= _MOST_BELIEFS and all(belief.has_closed_form for belief in beliefs)
    if not (rules.trials > _FEWEST_TRIALS and is_tame and is_cheap and rules.stops == (False, False)):
        return None
    checks = np.linspace(0, rules.trials, _CHECKS + 1).astype(int)[1:].tolist()
    most = np.max([[_most_counts(belief, t) for t in checks] for belief in beliefs], axis=0)
    return Band(tuple(checks), tuple(map(tuple, most.tolist())))

"""The preference for uncertainty (Myers 1993, section 11): an option's expected utility in many like runs at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import cached_property
from sodesk.core.numbers import TIE, Floats, Ints, tied
from sodesk.core.runs.distribution import FEW_STAGES, ExpectedUtilities
from sodesk.core.runs.exact.band import Band, likely_band
from sodesk.core.runs.exact.counts import can_weigh_counts, counts_fit, utilities_by_counts
from sodesk.core.runs.exact.extremes import extreme_ends
from sodesk.core.runs.length import Length
from sodesk.core.runs.option import Option
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.many_starts import utilities_by_sampling
from sodesk.core.runs.scoring import Scoring, stages_of

_EXACT_WORK = 0.5
"""The most that one option's exact batch may take, as a share of what one run is allowed."""
_LONG_STARTS_AT_ONCE = 8
_CELLS_AT_ONCE = 500_000
"""Cells times starts. Both bound one table of a run that has a band."""
_RANK_DECIMALS = 12
"""Variances that agree to so many decimals of the largest differ only by rounding."""


@dataclass(frozen=True, eq=False)
class Batch:
    """An option with every combination of some beliefs, lengths and starts in place of its own."""

    option: Option
    beliefs: Sequence[Belief]
    lengths: Sequence[Length]
    starts: Floats

    @cached_property
    def _rules(self) -> Rules:
        """Their start is the largest, which says how large the rounding may be."""
        trials = max(length.longest for length in self.lengths)
        start = float(self.starts[np.abs(self.starts).argmax()])
        return replace(self.option.merged_rules, trials=trials, start=start)

    @cached_property
    def _scorings(self) -> list[Scoring]:
        return [replace(self.option.scoring, length=length) for length in self.lengths]

    @cached_property
    def _merged_beliefs(self) -> list[Belief]:
        merged = {belief: self.option.merged_belief(belief) for belief in self.beliefs}
        return [merged[belief] for belief in self.beliefs]

    @cached_property
    def _band(self) -> Band | None:
        farthest = extreme_ends(self._rules, self._merged_beliefs[-1])
        utilities = self.option.capped(farthest.position[:, 0], farthest.fallen)
        return likely_band(self._rules, self._merged_beliefs, utilities)

    @cached_property
    def _starts_at_once(self) -> int:
        """In one table. Over a long run, each start ends in cells of its own, for which all the others need room."""
        if self._band is None:
            return len(self.starts)
        listed = self._band.states(stages_of(self._scorings))
        return int(np.clip(_CELLS_AT_ONCE // listed, 1, min(_LONG_STARTS_AT_ONCE, len(self.starts))))

    @property
    def fits_exactly(self) -> bool:
        stages = stages_of(self._scorings)
        if not all(can_weigh_counts(self._rules, belief, stages) for belief in self._merged_beliefs):
            return False
        return counts_fit(self._rules, stages, len(self.starts), _EXACT_WORK, self._band)

    @property
    def can_be_sampled(self) -> bool:
        """The simulation weighs its runs afresh at every possible length."""
        return len({trials for length in self.lengths for trials in length.possible}) <= FEW_STAGES

    def expected_utilities(self, *, exactly: bool) -> ExpectedUtilities:
        """By [belief, length, start]."""
        utility = self.option.capped
        beliefs = self._merged_beliefs
        if not exactly:
            return utilities_by_sampling(utility, self._rules, self.starts, self._scorings, beliefs)
        parts = [
            utilities_by_counts(utility, self._rules, starts, self._scorings, beliefs, self._band)
            for starts in np.array_split(self.starts, math.ceil(len(self.starts) / self._starts_at_once))
        ]
        return ExpectedUtilities._make(np.concatenate(each, axis=2) for each in zip(*parts, strict=True))


def uncertainty_ranks(options: Sequence[Option]) -> Ints:
    """By option, 0 for the least uncertain, and so on up. Options that are equally uncertain share a rank."""
    variances = np.array([option.uncertainty for option in options])
    rounded = np.round(variances / (variances.max() or 1), _RANK_DECIMALS)
    return np.unique(rounded, axis=0, return_inverse=True)[1]


def differ_only_in_uncertainty(options: Sequence[Option]) -> bool:
    """Whether the options are such as the paper compares: of one mean value, under one catastrophe, with no stops."""
    first = options[0]
    if first.rules.catastrophe.fall is None or any(option.reward != first.reward for option in options):
        return False
    if any(option.utility is not first.utility or any(option.rules.stops) for option in options):
        return False
    means = np.array([option.belief.mean @ option.rules.values for option in options])
    size = max(option.belief.mean @ np.abs(option.rules.values) for option in options)
    return bool(tied(means, means[0], TIE * size).all())

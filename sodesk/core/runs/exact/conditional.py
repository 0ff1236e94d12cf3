"""An option's expected utility as a function of the true probabilities."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import log_multinomial_coefficient
from sodesk.core.numbers import TINY, Floats
from sodesk.core.runs.capped import CappedUtility
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.exact import bernstein
from sodesk.core.runs.exact.band import Band
from sodesk.core.runs.exact.counts import counts_fit, counts_table
from sodesk.core.runs.exact.line import Line
from sodesk.core.runs.exact.moments import conditional_mean
from sodesk.core.runs.exact.positions import positions_lattice
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import Lattice, too_big
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.scoring import Scoring

_WALKS_AT_ONCE = 256
_TERMS_AT_ONCE = 500_000
"""Cells times sets of probabilities. Both bound the memory."""
_SMALL_TABLE = 0.1
"""Where there is a lattice of positions to walk, a table that takes more than this share of the limit is not made."""
_MOVES_PER_TERM = 4
"""About how many moves of a walk cost as much as one term of a table."""


class ConditionalUtility(NamedTuple):
    given: Callable[[Floats], Floats]
    """From true probabilities by [outcome, world], the expected utility less a centre, by world."""
    cost: int
    """The work of one world."""


@dataclass(frozen=True)
class _Offset:
    """A run's score less a centre. `utility` holds the merged rules, and `members` says how they were merged."""

    utility: CappedUtility
    members: Floats
    scoring: Scoring
    centre: float

    def terms(self, cells: Cells) -> Floats:
        """A cell with no finite utility has no probability either, or the option would have been refused."""
        utilities = np.nan_to_num(self.utility(cells.position[:, 0], cells.fallen), nan=self.centre)
        return self.scoring.terms(cells.trials, cells.ended, utilities, self.centre)

    def by_walking(self, lattice: Lattice | Line) -> ConditionalUtility:
        rules = self.utility.rules
        stages = self.scoring.stages
        at_once = min(_WALKS_AT_ONCE, 1 + limits.RUN_STAGE_STATES // sum(lattice.sizes[t] for t in stages))

        def given(probabilities: Floats) -> Floats:
            batches = math.ceil(probabilities.shape[1] / at_once)
            means = []
            for batch in np.array_split(self.members @ probabilities, batches, axis=1):
                cells = Walk(rules, lattice, np.array([rules.start]), stages).with_probabilities(batch)
                means.append(self.terms(cells) @ cells.weight)
            return np.concatenate(means)

        return ConditionalUtility(given, lattice.work // 2)

    def by_counts(self, table: Cells) -> ConditionalUtility:
        """The sum over cells of their term x share of orders x multinomial probability of the counts."""
        counts = table.counts
        assert counts is not None
        terms = self.terms(table) * table.weight[:, 0]
        if counts.shape[1] == 2:
            degree = bernstein.whole_degree(self.utility.rules.trials)
            seconds = counts[:, 1].astype(int)
            summed = bernstein.polynomial(bernstein.coefficients(terms, table.trials, seconds, degree))
            cost = bernstein.cost_of(degree)
        else:
            summed = partial(_multinomial_sum, terms, counts, log_multinomial_coefficient(counts))
            cost = len(counts)

        def given(probabilities: Floats) -> Floats:
            log_probabilities = np.log((self.members @ probabilities).clip(TINY))
            batches = 1 + probabilities.shape[1] * cost // _TERMS_AT_ONCE
            return np.concatenate(
                [summed(batch) for batch in np.array_split(log_probabilities, batches, axis=1)]
            )

        return ConditionalUtility(given, 2 * cost)


def _multinomial_sum(terms: Floats, counts: Floats, log_orders: Floats, log_probabilities: Floats) -> Floats:
    exponents = counts @ log_probabilities + log_orders[:, None]
    return np.asarray(terms @ np.exp(exponents.clip(bernstein.LOWEST_EXPONENT)))


def _in_closed_form(rules: Rules, scoring: Scoring, centre: float) -> ConditionalUtility:
    """The rewards are the mean total of a run in which every outcome adds one."""
    rewards = replace(rules, values=(scoring.reward,) * len(rules.values), start=0.0, multiply=False)

    def given(probabilities: Floats) -> Floats:
        mean = conditional_mean(rules, scoring.length, probabilities) - centre
        return mean + conditional_mean(rewards, scoring.length, probabilities) if scoring.reward else mean

    return ConditionalUtility(given, 2 * rules.trials + len(rules.values))


def conditional_utility(
    rules: Rules, utility: CappedUtility, scoring: Scoring, centre: float, band: Band | None = None
) -> ConditionalUtility:
    """By the cheapest of a closed form, a table of counts and a walk. `utility` holds the merged form of `rules`."""
    if utility.utility.is_position and rules.ignores_position and not scoring.each:
        return _in_closed_form(rules, scoring, centre)
    merged, members = rules.merged()
    offset = _Offset(utility, members, scoring, centre)
    lattice = positions_lattice(merged, scoring.stages)
    if counts_fit(merged, scoring.stages, share=_SMALL_TABLE if lattice else 1, band=band):
        table = counts_table(merged, scoring.stages, (rules.start,), band)
        if lattice is None or lattice.work >= _MOVES_PER_TERM * len(table.trials):
            return offset.by_counts(table)
    if lattice is None:
        raise too_big("the value of perfect information")
    return offset.by_walking(lattice)

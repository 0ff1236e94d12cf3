"""An option's expected utility as a function of the true probabilities."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import log_multinomial_coefficient
from sodesk.core.numbers import TINY, Floats
from sodesk.core.runs.capped import CappedUtility
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.exact.counts import counts_fit, counts_table
from sodesk.core.runs.exact.moments import conditional_mean
from sodesk.core.runs.exact.positions import positions_lattice
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import Lattice, too_big
from sodesk.core.runs.rules import Rules

_WALKS_AT_ONCE = 256
_TERMS_AT_ONCE = 500_000
"""Cells times sets of probabilities. Both bound the memory."""
_LOWEST_EXPONENT = -700
"""Its exponential is still a normal float. Subnormal ones are slow."""
_SMALL_TABLE = 0.1
"""Where there is a lattice of positions to walk, a table that takes more than this share of the limit is not made."""
_MOVES_PER_TERM = 4
"""About how many moves of a walk cost as much as one term of a table."""


class ConditionalUtility(NamedTuple):
    given: Callable[[Floats], Floats]
    """From true probabilities by [outcome, world], the expected utility less a centre, by world."""
    cost: int
    """The work of one world."""


def _offsets(utility: CappedUtility, cells: Cells, centre: float) -> Floats:
    """A cell with no finite utility has no probability either, or the option would have been refused."""
    return np.nan_to_num(utility(cells.position[:, 0], cells.fallen) - centre)


def _by_walking(
    utility: CappedUtility, members: Floats, lattice: Lattice, centre: float
) -> ConditionalUtility:
    rules = utility.rules

    def given(probabilities: Floats) -> Floats:
        batches = 1 + probabilities.shape[1] // _WALKS_AT_ONCE
        means = []
        for batch in np.array_split(members @ probabilities, batches, axis=1):
            cells = Walk(rules, lattice, np.array([rules.start]), [rules.trials]).with_probabilities(batch)
            means.append(_offsets(utility, cells, centre) @ cells.weight)
        return np.concatenate(means)

    return ConditionalUtility(given, lattice.work // 2)


def _by_counts(utility: CappedUtility, members: Floats, table: Cells, centre: float) -> ConditionalUtility:
    """The sum over cells of utility x share of orders x multinomial probability of the counts."""
    counts = table.counts
    assert counts is not None
    terms = _offsets(utility, table, centre) * table.weight[:, 0]
    log_coefficients = log_multinomial_coefficient(counts)[:, None]

    def given(probabilities: Floats) -> Floats:
        log_probabilities = np.log((members @ probabilities).clip(TINY))
        batches = 1 + probabilities.shape[1] * len(counts) // _TERMS_AT_ONCE
        means = [
            terms @ np.exp((counts @ batch + log_coefficients).clip(_LOWEST_EXPONENT))
            for batch in np.array_split(log_probabilities, batches, axis=1)
        ]
        return np.concatenate(means)

    return ConditionalUtility(given, 2 * len(counts))


def conditional_utility(rules: Rules, utility: CappedUtility, centre: float) -> ConditionalUtility:
    """By the cheapest of a closed form, a table of counts and a walk. `utility` holds the merged form of `rules`."""
    if utility.utility.is_position and rules.ignores_position:
        cost = 2 * rules.trials + len(rules.values)
        return ConditionalUtility(lambda probabilities: conditional_mean(rules, probabilities) - centre, cost)
    merged, members = rules.merged()
    lattice = positions_lattice(merged)
    stages = (rules.trials,)
    if counts_fit(merged, stages, share=_SMALL_TABLE if lattice else 1):
        table = counts_table(merged, stages, (rules.start,))
        if lattice is None or lattice.work >= _MOVES_PER_TERM * len(table.trials):
            return _by_counts(utility, members, table, centre)
    if lattice is None:
        raise too_big("the value of perfect information")
    return _by_walking(utility, members, lattice, centre)

"""The route over a table of counts, which serves any belief.

P(cell) = (the share of the orders of the cell's counts that lead to it) x P(those counts). The first factor comes from
a `Walk`, and does not depend on the belief.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_value
from sodesk.core.numbers import TIE, Floats
from sodesk.core.runs.capped import CappedUtility
from sodesk.core.runs.distribution import Cells, ExpectedUtilities, RunDistribution, probability_error
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import lattice_of, tags, too_big
from sodesk.core.runs.rules import Rules

_SCATTER_COST = 4
"""How much dearer a move is where the states do not lie in a line."""
_LATTICE_SLACK = 20
"""An orderless run lists only its stages, so its lattice may have this many times the work that a walk is allowed."""


def counts_fit(rules: Rules, stages: Collection[int], starts: int = 1, share: float = 1.0) -> bool:
    """Whether the table over counts can be made, within this share of the memory and the time that a run is allowed.

    With k outcomes that go on, t trials have C(t + k - 1, t) sets of counts, and trials 0 to n have C(n + k, k).
    """
    k = rules.continuing
    n = rules.trials
    listed = sum(math.comb(t + k - 1, t) if k else 1 for t in stages)
    if listed * max(k, 2 * starts) > share * limits.RUN_CELLS:
        return False
    if rules.is_orderless:  # nothing is walked, but the lattice must still be built through every layer
        return k <= 2 or k * math.comb(n - 1 + k, k) <= _LATTICE_SLACK * limits.RUN_WORK
    walking = math.comb(n + k, k) * k * starts * (1 if k <= 2 else _SCATTER_COST)
    return walking <= share * limits.RUN_WORK


@by_value(8)
def counts_table(rules: Rules, stages: tuple[int, ...], starts: tuple[float, ...]) -> Cells:
    """For merged rules whose `counts_fit`. Its weights are the shares of orders, by [cell, start]."""
    lattice = lattice_of(tuple(tags(rules.continuing, 1)), rules.trials, _LATTICE_SLACK * limits.RUN_WORK)
    if lattice is None:
        raise too_big("the run")
    return Walk(rules, lattice, np.array(starts), stages).over_counts()


def distribution_by_counts(rules: Rules, belief: Belief, stages: tuple[int, ...]) -> RunDistribution:
    """Cells that are possible stay in, even if their probability underflows."""
    table = counts_table(rules, stages, (rules.start,))
    assert table.counts is not None
    log_probability = belief.log_counts_probability(table.counts)
    possible = log_probability > -np.inf
    return RunDistribution(table.taken(possible).scaled(np.exp(log_probability[possible, None])))


def _sums_by_stage(cells: Cells, terms: Floats, stages: Sequence[int]) -> Floats:
    """From terms by [cell, start], sums by [stage, start]. A cell that has ended counts at every later stage."""
    group = np.searchsorted(stages, cells.trials) * 2 + cells.ended
    order = np.argsort(group, kind="stable")
    present, first = np.unique(group[order], return_index=True)
    sums = np.zeros((2 * len(stages), terms.shape[1]))
    sums[present] = np.add.reduceat(terms[order], first, axis=0)
    alive = sums[::2]
    ended = sums[1::2]
    return np.asarray(alive + np.cumsum(ended, axis=0))


def _expectations(table: Cells, probabilities: Floats, terms: Floats, stages: Sequence[int]) -> Floats:
    """By [belief, stage, start], for probabilities by [belief, cell] and terms by [cell, start].

    A term that is NaN spoils only the sums in which its cell is possible.
    """
    if len(stages) == 1:
        undefined = (probabilities > 0) @ np.isnan(terms) if np.isnan(terms).any() else False
        return np.where(undefined, np.nan, probabilities @ np.nan_to_num(terms))[:, None]
    sums = []
    for probability in probabilities:
        weighted = terms * probability[:, None]
        weighted[probability == 0] = 0
        sums.append(_sums_by_stage(table, weighted, stages))
    return np.array(sums)


def utilities_by_counts(
    utility: CappedUtility, rules: Rules, starts: Floats, stages: Sequence[int], beliefs: Sequence[Belief]
) -> ExpectedUtilities:
    """By [belief, stage, start], from one table. The errors are those of rounding."""
    with np.errstate(all="ignore"):
        table = counts_table(rules, tuple(stages), tuple(starts.tolist()))
    assert table.counts is not None
    probabilities = np.array([belief.counts_probability(table.counts) for belief in beliefs])
    utilities = utility(table.position, table.fallen[:, None])
    # As in `RunDistribution.average`, the sum is taken about the utility at each start's mode.
    final = np.flatnonzero(table.at(max(stages)))
    modes = final[(probabilities[-1, final, None] * table.weight[final]).argmax(axis=0)]
    centre = np.nan_to_num(utilities[modes, np.arange(len(starts))])
    offsets = utilities - centre
    offsets *= table.weight
    offsets[table.weight == 0] = 0  # the utility need not be finite where the run cannot be
    means = centre + _expectations(table, probabilities, offsets, stages)
    mean_distances = _expectations(table, probabilities, np.abs(offsets), stages)
    errors = TIE * np.abs(centre) + probability_error(rules.trials) * mean_distances
    return ExpectedUtilities(np.where(np.abs(means) <= errors, 0, means), errors)

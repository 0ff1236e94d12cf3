"""The route over a table of counts, which serves any belief.

P(cell) = (the share of the orders of the cell's counts that lead to it) x P(those counts). The first factor comes from
a `Walk`, and does not depend on the belief.
"""

import math
from collections.abc import Sequence

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_value
from sodesk.core.numbers import TIE, Floats
from sodesk.core.runs.capped import CappedUtility
from sodesk.core.runs.distribution import (
    FEW_STAGES,
    Cells,
    ExpectedUtilities,
    RunDistribution,
    can_list,
    probability_error,
)
from sodesk.core.runs.exact.band import Band
from sodesk.core.runs.exact.counts_probability import log_counts_probability
from sodesk.core.runs.exact.pascal import Triangle
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import lattice_of, tags, too_big
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.scoring import Scoring, stages_of

_SCATTER_COST = 4
"""How much dearer a move is where the states do not lie in a line."""
_LATTICE_SLACK = 20
"""An orderless run lists only its stages, so its lattice may have this many times the work that a walk is allowed."""


def _sets_of_counts(outcomes: int, stages: Sequence[int]) -> int:
    if outcomes == 2:
        return sum(stages) + len(stages)
    return sum(math.comb(t + outcomes - 1, t) if outcomes else 1 for t in stages)


def counts_fit(
    rules: Rules, stages: Sequence[int], starts: int = 1, share: float = 1.0, band: Band | None = None
) -> bool:
    """Whether the table over counts can be made, within this share of the memory and the time that a run is allowed.

    With k outcomes that go on, t trials have C(t + k - 1, t) sets of counts, and trials 0 to n have C(n + k, k).
    """
    k = rules.continuing
    n = rules.trials
    listed = band.states(stages) if band else _sets_of_counts(k, stages)
    if listed * max(k, 2 * starts) > share * limits.RUN_CELLS:
        return False
    if not can_list(listed * starts, stages, share):
        return False
    if rules.is_orderless:  # nothing is walked, but the lattice must still be built through every layer
        return k <= 2 or k * math.comb(n - 1 + k, k) <= _LATTICE_SLACK * limits.RUN_WORK
    if band and (triangle := Triangle(rules, band)).suits:
        return n * triangle.width * starts <= share * limits.RUN_WORK
    walking = math.comb(n + k, k) * k * starts * (1 if k <= 2 else _SCATTER_COST)
    return walking <= share * limits.RUN_WORK


def can_weigh_counts(rules: Rules, belief: Belief, stages: Sequence[int]) -> bool:
    """Whether the belief can give every listed set of counts its probability, exactly and in good time.

    One that cannot is drawn from instead, and so gets a bound on its error.
    """
    if belief.has_closed_form:
        return True
    if belief.is_sampled:
        return False
    listed = range(rules.trials + 1) if rules.may_end_early else stages
    sets = sum(math.comb(t + belief.size - 1, t) for t in listed)
    return belief.size == 2 or sets * belief.cost <= limits.FOLD_WORK


@by_value(8)
def counts_table(
    rules: Rules, stages: tuple[int, ...], starts: tuple[float, ...], band: Band | None = None
) -> Cells:
    """For merged rules whose `counts_fit`. Its weights are the shares of orders, by [cell, start]."""
    triangle = Triangle(rules, band)
    if triangle.suits:
        return triangle.table(stages, np.array(starts))
    lattice = lattice_of(tuple(tags(rules.continuing, 1)), rules.trials, _LATTICE_SLACK * limits.RUN_WORK)
    if lattice is None:
        raise too_big("the run")
    return Walk(rules, lattice, np.array(starts), stages, band=band).over_counts()


def distribution_by_counts(
    rules: Rules, belief: Belief, stages: tuple[int, ...], band: Band | None
) -> RunDistribution:
    """Cells that are possible stay in, even if their probability underflows."""
    table = counts_table(rules, stages, (rules.start,), band)
    assert table.counts is not None
    log_probability = log_counts_probability(belief, table.counts, table.trials)
    cells = table._replace(counts=None).scaled(np.exp(log_probability)[:, None])
    possible = log_probability > -np.inf
    return RunDistribution(cells if possible.all() else cells.taken(possible))


class _Groups:
    """A table's cells, gathered by their number of trials and by whether they have ended. A scoring sees nothing else."""

    def __init__(self, table: Cells) -> None:
        stages = table.trials.max() + 1
        keys = table.trials + stages * table.ended
        self._order = np.argsort(keys, kind="stable")
        keys = keys[self._order]
        self._firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        self.trials = keys[self._firsts] % stages
        self.ended = keys[self._firsts] >= stages

    def sums(self, probabilities: Floats, terms: Floats) -> Floats:
        """By [belief, group, start], for probabilities by [belief, cell] and terms by [cell, start]."""
        if len(probabilities) == 1 and len(self._firsts) > FEW_STAGES:
            return np.add.reduceat((probabilities.T * terms).take(self._order, axis=0), self._firsts)[None]
        members = np.split(self._order, self._firsts[1:])
        return np.stack([probabilities[:, cells] @ terms[cells] for cells in members], axis=1)


def utilities_by_counts(
    utility: CappedUtility,
    rules: Rules,
    starts: Floats,
    scorings: Sequence[Scoring],
    beliefs: Sequence[Belief],
    band: Band | None,
) -> ExpectedUtilities:
    """By [belief, scoring, start], from one table. The scorings differ only in length. The errors are those of rounding."""
    with np.errstate(all="ignore"):
        table = counts_table(rules, stages_of(scorings), tuple(starts.tolist()), band)
    assert table.counts is not None
    probabilities = np.exp([log_counts_probability(belief, table.counts, table.trials) for belief in beliefs])
    utilities = utility(table.position, table.fallen[:, None])
    # As in `RunDistribution.average`, the sum is taken about the utility at each start's mode.
    final = np.flatnonzero(table.at(rules.trials))
    modes = final[(probabilities[-1, final, None] * table.weight[final]).argmax(axis=0)]
    centre = np.nan_to_num(utilities[modes, np.arange(len(starts))])
    offsets = utilities - centre
    offsets *= table.weight
    is_undefined = np.isnan(offsets)
    offsets[is_undefined] = 0

    groups = _Groups(table)
    counting = np.array([scoring.counting(groups.trials, groups.ended) for scoring in scorings])
    means = counting @ groups.sums(probabilities, offsets)
    sizes = counting @ groups.sums(probabilities, np.abs(offsets))
    each = scorings[0].each
    fixed = 0 if each else centre
    per_trial = scorings[0].reward + (centre if each else 0)
    played = np.array([[scoring.length.mean] for scoring in scorings])
    if rules.may_end_early and np.any(per_trial):
        ending = np.array([scoring.ending(groups.trials, groups.ended) for scoring in scorings])
        played = (ending * groups.trials) @ groups.sums(probabilities, table.weight)
        sizes += np.abs(per_trial) * played
    means += fixed + per_trial * played
    errors = TIE * (np.abs(fixed) + np.abs(per_trial) * played) + probability_error(rules.trials) * sizes
    means[np.abs(means) <= errors] = 0
    if is_undefined.any():  # the utility need not be finite where the run cannot be
        met = groups.sums(np.sign(probabilities), is_undefined * np.sign(table.weight))
        means[np.sign(counting) @ met > 0] = np.nan
    return ExpectedUtilities(means, errors)

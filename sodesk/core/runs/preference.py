"""An option's expected utility over many starts at once: the stuff of the preference map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sodesk.core.belief import Belief
from sodesk.core.numbers import Floats
from sodesk.core.runs.option import Option, counts_table, counts_work
from sodesk.core.runs.rules import Cells, Rules
from sodesk.core.runs.simulate import random_runs

_WORK = 0.5
"""Of what one run is allowed."""


def is_exact(option: Option, starts: int, stages: Sequence[int]) -> bool:
    return counts_work(replace(option.simple_rules, trials=max(stages)), stages, starts) <= _WORK


def _rules_for(option: Option, starts: Floats, stages: Sequence[int]) -> Rules:
    """Their start serves only to say how large the rounding may be."""
    return replace(option.simple_rules, trials=max(stages), start=float(np.abs(starts).max()))


def _by_stage(cells: Cells, terms: Floats, stages: Sequence[int]) -> Floats:
    """Add up the cells' terms, by [stage, start]. A cell that has ended counts at every later stage."""
    group = np.searchsorted(stages, cells.trials) * 2 + cells.ended
    order = np.argsort(group, kind="stable")
    present, first = np.unique(group[order], return_index=True)
    sums = np.zeros((2 * len(stages), terms.shape[1]))
    sums[present] = np.add.reduceat(terms[order], first, axis=0)
    return np.asarray(sums[::2] + np.cumsum(sums[1::2], axis=0))


def utilities(option: Option, starts: Floats, stages: Sequence[int], beliefs: Sequence[Belief]) -> Floats:
    """By [belief, stage, start]. NaN where the utility is not finite at some possible end."""
    rules = _rules_for(option, starts, stages)

    def terms(cells: Cells) -> Floats:
        return np.where(
            cells.weight > 0, option.utility(cells.position, cells.fallen[:, None]) * cells.weight, 0
        )

    with np.errstate(all="ignore"):
        table = counts_table(rules, tuple(stages), tuple(starts.tolist()))
    assert table.counts is not None
    shares, chances = (
        terms(table),
        np.array([option.simple(belief).chance_of_counts(table.counts) for belief in beliefs]),
    )

    def summed(terms: Floats) -> Floats:
        if len(stages) == 1:
            undefined = (chances > 0) @ np.isnan(terms) if np.isnan(terms).any() else False
            return np.where(undefined, np.nan, chances @ np.nan_to_num(terms))[:, None]
        return np.array(
            [_by_stage(table, np.where(row[:, None] > 0, terms * row[:, None], 0), stages) for row in chances]
        )

    found = summed(shares)
    # What rounding leaves of a sum that should be 0 would otherwise pick a winner.
    return np.where(np.abs(found) < 1e-12 * summed(np.abs(shares)), 0, found)


def simulated(
    option: Option, starts: Floats, stages: Sequence[int], beliefs: Sequence[Belief]
) -> tuple[Floats, Floats]:
    """Like `utilities`, with each one's error."""
    rules = _rules_for(option, starts, stages)
    size = int(np.clip(1e8 / (len(starts) * len(beliefs) * rules.trials), 30, 4000))
    found = np.array(
        [
            [
                (
                    worths.mean(axis=1),
                    2.6 * worths.std(axis=1) / np.sqrt(size) + 3 * np.nan_to_num(np.ptp(worths)) / size,
                )
                for t, runs in enumerate(random_runs(rules, option.simple(belief), size, 0, starts))
                if t in stages and (worths := option.utility(runs.position, runs.fallen)) is not None
            ]
            for belief in beliefs
        ]
    )
    return found[:, :, 0], found[:, :, 1]

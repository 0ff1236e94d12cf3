"""The preference for uncertainty (Myers 1993, section 11): each option's expected utility over a grid of runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import TIE, Floats, Ints, tied
from sodesk.core.runs.distribution import ExpectedUtilities
from sodesk.core.runs.exact.counts import counts_fit, utilities_by_counts
from sodesk.core.runs.option import Option
from sodesk.core.runs.over_time import evenly_spaced_stages
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.many_starts import utilities_by_sampling

MAP_SIZE = 100
"""About how many steps an exact map has along each axis."""
_EXACT_WORK = 0.5
"""The most that one option's exact map may take, as a share of what one run is allowed."""
_SIMULATED_STARTS = 26
_SIMULATED_DOUBTS = 11
"""A simulated map is coarser, since each of its starts and beliefs costs a whole sample."""
_MOST_DOUBT = 3.0
"""The largest factor on the beliefs' standard deviations that a map shows."""
_RANK_DECIMALS = 12
"""Variances that agree to so many decimals of the largest differ only by rounding."""


class UtilityMap(NamedTuple):
    starts: Floats
    rows: Floats
    """The numbers of trials, or the degrees of doubt."""
    utility: Floats
    """By [option, row, start]. NaN where it is not defined."""
    error: Floats
    """Of the same shape: that of rounding if the map is exact, and otherwise that of sampling."""
    is_exact: bool


def map_by_trials(options: Sequence[Option], starts: Floats, trials: int) -> UtilityMap:
    """A row for each of some lengths of the run, up to `trials`."""
    stages = evenly_spaced_stages(trials, MAP_SIZE)[1:]
    is_exact = _fits(options, starts, stages)
    beliefs = [[option.belief] for option in options]
    return _map(options, starts, stages, beliefs, np.array(stages, dtype=float), is_exact)


def map_by_doubt(options: Sequence[Option], believed: Sequence[Belief], starts: Floats) -> UtilityMap:
    """A row for each factor on the standard deviations of the options' `believed` beliefs, whose means stay."""
    stages = (options[0].rules.trials,)
    is_exact = _fits(options, starts, stages)
    most = max((belief.most_spread for belief in believed if not belief.is_known), default=1)
    top = np.floor(min(most, _MOST_DOUBT) * 10) / 10
    doubts = np.linspace(0, top, MAP_SIZE + 1 if is_exact else _SIMULATED_DOUBTS)
    beliefs = [[belief.spread(doubt) for doubt in doubts] for belief in believed]
    return _map(options, starts, stages, beliefs, doubts, is_exact)


def _fits(options: Sequence[Option], starts: Floats, stages: Sequence[int]) -> bool:
    return all(
        counts_fit(_map_rules(option, starts, stages), stages, len(starts), _EXACT_WORK) for option in options
    )


def _map_rules(option: Option, starts: Floats, stages: Sequence[int]) -> Rules:
    """Their start serves only to say how large the rounding may be."""
    return replace(option.merged_rules, trials=max(stages), start=float(np.abs(starts).max()))


def expected_utilities(
    option: Option, starts: Floats, stages: Sequence[int], beliefs: Sequence[Belief], *, exactly: bool
) -> ExpectedUtilities:
    """By [belief, stage, start], with each of the beliefs in place of the option's own."""
    merged = {belief: option.merged_belief(belief) for belief in beliefs}
    route = utilities_by_counts if exactly else utilities_by_sampling
    rules = _map_rules(option, starts, stages)
    return route(option.capped, rules, starts, stages, [merged[belief] for belief in beliefs])


def _map(
    options: Sequence[Option],
    starts: Floats,
    stages: Sequence[int],
    beliefs: Sequence[Sequence[Belief]],
    rows: Floats,
    is_exact: bool,
) -> UtilityMap:
    """`beliefs` has a list for each option. Either those lists or `stages` have one entry, and the other one a row."""
    if not is_exact:
        starts = starts[:: 1 + len(starts) // _SIMULATED_STARTS]
    found = [
        expected_utilities(option, starts, stages, own, exactly=is_exact)
        for option, own in zip(options, beliefs, strict=True)
    ]
    shape = (len(options), len(rows), len(starts))
    utility = np.reshape([each.value for each in found], shape)
    error = np.reshape([each.error for each in found], shape)
    return UtilityMap(starts, rows, utility, error, is_exact)


def uncertainty_ranks(options: Sequence[Option]) -> Ints:
    """By option, 0 for the least uncertain, and so on up. Options that are equally uncertain share a rank."""
    variances = np.array([option.uncertainty for option in options])
    rounded = np.round(variances / (variances.max() or 1), _RANK_DECIMALS)
    return np.unique(rounded, axis=0, return_inverse=True)[1]


def differ_only_in_uncertainty(options: Sequence[Option]) -> bool:
    """Whether the options are such as the paper compares: of one mean value, under one catastrophe, with no stops."""
    first = options[0]
    if first.rules.catastrophe.fall is None:
        return False
    if any(option.utility is not first.utility or any(option.rules.stops) for option in options):
        return False
    means = np.array([option.belief.mean @ option.rules.values for option in options])
    size = max(option.belief.mean @ np.abs(option.rules.values) for option in options)
    return bool(tied(means, means[0], TIE * size).all())

"""Why an option is worth what it is: its expected utility, split into parts that add up to it.

Let J be the jump between the two curves at the first threshold that the run can meet. Falling costs J times the
probability of ever falling, and recovering gives back J times that of falling and ending recovered. What remains is the
expected utility with the jump closed up, which only the slope of the curves decides. Where every trial is scored,
expected numbers of trials stand in for the probabilities.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Estimate
from sodesk.core.runs.distribution import RunDistribution
from sodesk.core.runs.option import Option
from sodesk.core.utilities.utility import Catastrophe, Standing, Utility

_NOTHING = Estimate(0.0)
_SAMPLED_EFFORT = 0.125
"""The parts only explain a lead, and need fewer digits than the figures that decide it."""


class Breakdown(NamedTuple):
    falling: Estimate
    recovering: Estimate
    slope: Estimate
    rewards: Estimate


def _jump(option: Option) -> float:
    """Where the curve that one leaves has no finite end, as log(x) has none at 0, the start stands in for it."""
    start = option.rules.standing
    catastrophe = option.rules.catastrophe
    threshold = catastrophe.recover if start.fallen else catastrophe.fall
    assert threshold is not None
    heights = [option.utility.at(Standing(threshold.at, fallen)) for fallen in (False, True)]
    upper, lower = np.nan_to_num(heights, nan=option.utility.at(start))
    return float(np.nan_to_num(upper - lower))


def _time_fallen(option: Option, catastrophe: Catastrophe) -> Estimate:
    """The probability of ending on the lower surface of this catastrophe from its upper, or the mean trials spent there."""
    rules = replace(option.rules, catastrophe=catastrophe, starts_lower=False)
    utility = Utility(np.zeros_like, np.ones_like, catastrophe)
    counting = replace(option, rules=rules, utility=utility, reward=0.0, is_for_means=True)
    return counting.expected_utility(counting.distribution())


def _changes_of_surface(option: Option) -> tuple[Estimate, Estimate]:
    """The parts of falling and of recovering."""
    catastrophe = option.rules.catastrophe
    starts_fallen = option.rules.standing.fallen
    can_recover = catastrophe.recover and not catastrophe.halts
    if catastrophe.fall is None or (starts_fallen and not can_recover):
        return _NOTHING, _NOTHING
    if starts_fallen:  # turned upside down, so that a recovery counts as a fall
        catastrophe = replace(catastrophe, fall=catastrophe.recover, recover=catastrophe.fall)
    away = _time_fallen(option, catastrophe)
    ever_away = _time_fallen(option, replace(catastrophe, recover=None)) if can_recover else away
    back = ever_away + away * -1 if can_recover else _NOTHING
    jump = _jump(option)
    if starts_fallen:
        return back * -jump, ever_away * jump
    return ever_away * -jump, back * jump


def breakdown(option: Option, distribution: RunDistribution) -> Breakdown:
    """`distribution` is that of the option's ends."""
    effort = min(option.effort, _SAMPLED_EFFORT) if distribution.sampled else option.effort
    falling, recovering = _changes_of_surface(replace(option, effort=effort))
    rewards = option.trials_played(distribution) * option.reward
    slope = option.expected_utility(distribution) + (falling + recovering + rewards) * -1
    return Breakdown(falling, recovering, slope, rewards)

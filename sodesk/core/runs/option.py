"""One option of a run: the distribution of where it leads, by the cheapest route that fits, and its expected utility."""

from dataclasses import dataclass, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Estimate, Flags, Floats, rounding_error
from sodesk.core.runs.capped import CAP, CappedUtility
from sodesk.core.runs.distribution import Cells, RunDistribution
from sodesk.core.runs.exact.counts import counts_fit, distribution_by_counts
from sodesk.core.runs.exact.extremes import extreme_ends
from sodesk.core.runs.exact.moments import mean_and_sd
from sodesk.core.runs.exact.positions import distribution_by_positions, positions_lattice
from sodesk.core.runs.length import Length
from sodesk.core.runs.rules import Merged, Rules
from sodesk.core.runs.sampled.estimates import beyond_the_cap, sampled_distribution
from sodesk.core.runs.sampled.mixture import Mixture
from sodesk.core.runs.sampled.pilot import choose_proposal
from sodesk.core.utilities.utility import NotFiniteError, Utility

_INWARDS = 1e10
"""How far inside the range of floats a utility is probed, as a factor, to see whether it still changes at the edge."""
_NEUTRALITY_PROBES = 1000


class OutOfRangeError(Exception):
    """The position leaves the range of floats often enough to matter."""

    def __init__(self, grows: bool) -> None:
        super().__init__(grows)
        self.grows = grows


class VastMeanError(Exception):
    """The utility is finite wherever the run can end, but its mean is too large to hold."""


@dataclass(frozen=True, eq=False)
class Option:
    rules: Rules
    belief: Belief
    utility: Utility
    uncertain_length: Length | None = None
    """None if the run always has `rules.trials`, which is otherwise the most that it can have."""
    scores_each: bool = False
    """The utilities after every trial played are added up, in place of that at the end."""
    reward: float = 0.0
    """Utility for each trial played."""
    switch_cost: float = 0.0
    """Utility that is paid for a trial whose option is not that of the trial before."""

    @cached_property
    def length(self) -> Length:
        return self.uncertain_length or Length.fixed(self.rules.trials)

    @cached_property
    def _merged(self) -> Merged:
        return self.rules.merged()

    @property
    def merged_rules(self) -> Rules:
        """With outcomes that act alike counted as one. The routes work with these."""
        return self._merged.rules

    def merged_belief(self, belief: Belief) -> Belief:
        """From a belief about the outcomes of `rules`, one about those of `merged_rules`."""
        members = self._merged.members
        return belief.grouped(members) if len(members) > 1 else Belief.of([PointMass(np.ones(1))], 1)

    def first_order(self) -> "Option":
        """Drawing new true probabilities for each trial (the paper's NDP) is the same as knowing them to be their mean."""
        return replace(self, belief=Belief.of([PointMass(self.belief.mean)], self.belief.size))

    def until_fallen(self) -> "Option":
        """The same option, but ending at its first fall."""
        catastrophe = replace(self.rules.catastrophe, recover=None, halts=True)
        return replace(
            self, rules=replace(self.rules, catastrophe=catastrophe, starts_lower=self.rules.standing.fallen)
        )

    @property
    def uncertainty(self) -> tuple[float, float]:
        """The variance of a trial's true mean value, and then that of a trial's value."""
        values = np.array(self.rules.values) - self.rules.values[0]
        mean = self.belief.mean
        return self.belief.expectation(values).variance, float(mean @ (values - mean @ values) ** 2)

    def distribution(self, stages: tuple[int, ...] = ()) -> RunDistribution:
        """Of the run's state at its end or, if `stages` are given, after each of those numbers of trials."""
        rules = self.merged_rules
        belief = self.merged_belief(self.belief)
        stages = stages or (rules.trials,)
        lattice = positions_lattice(rules)
        if lattice and (belief.is_discrete or rules.is_orderless):
            found = distribution_by_positions(rules, belief, lattice, stages)
        elif counts_fit(rules, stages):
            found = distribution_by_counts(rules, belief, stages)
        else:
            found = sampled_distribution(rules, self.proposal, lattice, stages)
        # Even an exact mean of vast products may rest on cells whose probability underflows.
        if found.sampled or self.rules.may_leave_range:
            return replace(found, exact_moments=mean_and_sd(rules, belief))
        return found

    @cached_property
    def capped(self) -> CappedUtility:
        return CappedUtility(self.utility, self.merged_rules)

    @cached_property
    def proposal(self) -> Mixture:
        """What to sample from, over the outcomes of `merged_rules`."""
        return choose_proposal(self.capped, self.merged_belief(self.belief))

    @cached_property
    def unmerged_proposal(self) -> Mixture:
        """The same over the belief's own outcomes, for true probabilities that are shared with other options."""
        return choose_proposal(CappedUtility(self.utility, self.rules), self.belief)

    @cached_property
    def extremes(self) -> Cells:
        """Where the run ends if every trial has the lowest or the highest value."""
        return extreme_ends(self.rules, self.belief)

    @cached_property
    def extreme_utilities(self) -> Floats:
        """Of the `extremes`. Raises NotFiniteError."""
        return self.utilities(self.extremes)

    def utilities(self, cells: Cells) -> Floats:
        """By [cell, start], capped at `CAP`. Raises NotFiniteError."""
        utilities = self.capped(cells.position, cells.fallen[:, None])
        undefined = cells.position[np.isnan(utilities)]
        if len(undefined):
            raise NotFiniteError.nearest(undefined, self.rules.start)
        return utilities

    @cached_property
    def beyond_the_cap(self) -> Estimate:
        """What the cap on `utilities` takes from their mean: nearly always nothing. Raises VastMeanError."""
        if np.abs(self.extreme_utilities).max() < CAP:
            return Estimate(0.0)
        excess = beyond_the_cap(self.capped, self.proposal)
        if not abs(excess.value) + excess.error < limits.POSITION:
            raise VastMeanError
        return excess

    def checked_utilities(self, distribution: RunDistribution) -> tuple[Floats, Estimate]:
        """The utilities by cell, and `beyond_the_cap`. Raises whatever keeps them from having a mean."""
        utilities = self.utilities(distribution.cells)[:, 0]
        if self.rules.may_leave_range:
            self._check_range(distribution, utilities)
        return utilities, self.beyond_the_cap

    def expected_utility(self, distribution: RunDistribution) -> Estimate:
        """The mean capped utility over this option's own distribution, plus what the cap takes if that shows."""
        utilities, excess = self.checked_utilities(distribution)
        if (
            distribution.exact_moments
            and np.array_equal(utilities, distribution.position)
            and self._is_risk_neutral()
        ):
            return distribution.mean
        mean = distribution.average(utilities)
        if excess.error and abs(excess.value) + excess.error > distribution.rounding(utilities):
            return mean + excess
        return mean

    def rounding(self, distribution: RunDistribution) -> float:
        """A bound on the rounding in `expected_utility`: that of the sum, and that of the curve at the likeliest ends."""
        likeliest = distribution.likeliest_cells
        position = distribution.position[likeliest]
        fallen = distribution.cells.fallen[likeliest]
        of_curve = self.utility.error_at(position, fallen, self.rules.position_error(position))
        of_sum = distribution.rounding(self.utilities(distribution.cells)[:, 0])
        return of_sum + float(np.average(of_curve, weights=distribution.probability[likeliest]))

    def certainty_equivalent(self, utility: Estimate, low: float, high: float) -> Estimate | None:
        """The certain final position from `low` to `high` that is worth `utility`, with the error that this leaves in it.

        None unless there is just one such position, for the estimate and for each end of its error.
        """

        def inverse(level: float) -> float | None:
            return self.utility.certainty_equivalent(level, self.rules.standing, low, high)

        position = inverse(utility.value)
        if position is None:
            return None
        if not utility.error:
            return Estimate(position)
        below = inverse(utility.value - utility.error)
        above = inverse(utility.value + utility.error)
        if below is None or above is None:
            return None
        return Estimate(position, max(abs(below - position), abs(above - position)), utility.sampled)

    def _check_range(self, distribution: RunDistribution, utilities: Floats) -> None:
        """Raise OutOfRangeError if a figure rests on products that `Rules.tidy` has clipped."""
        probability = distribution.probability
        sizes = np.abs(distribution.position)
        too_large = sizes >= limits.POSITION
        too_small = sizes <= 1 / limits.POSITION
        moves_the_mean = probability @ (sizes * too_large) > distribution.rounding(sizes)
        if moves_the_mean or not distribution.sd.value < limits.POSITION:
            raise OutOfRangeError(grows=True)
        at_start = self.capped(np.array([self.rules.start]), np.array([self.rules.starts_lower]))[0]
        negligible = distribution.rounding(utilities) + rounding_error(abs(np.nan_to_num(at_start)))

        def moves_the_utility(clipped: Flags, inwards: float) -> bool:
            nearer = self.capped(distribution.position[clipped] * inwards, distribution.cells.fallen[clipped])
            return bool(probability[clipped] @ np.abs(nearer - utilities[clipped]) > negligible)

        if moves_the_utility(too_large, 1 / _INWARDS):
            raise OutOfRangeError(grows=True)
        if moves_the_utility(too_small, _INWARDS):
            raise OutOfRangeError(grows=False)

    def _is_risk_neutral(self) -> bool:
        """Whether the utility is the position everywhere that the run can end, and not only where a sample did."""
        ends = self.extremes.position
        between = np.linspace(ends.min(), ends.max(), _NEUTRALITY_PROBES)
        return self.rules.catastrophe.fall is None and np.array_equal(self.utility.upper(between), between)

"""One option of a run: the distribution of where it leads, by the cheapest route that fits, and its expected utility."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.cache import cached_property
from sodesk.core.numbers import TINY, Estimate, Flags, Floats, rounding_error
from sodesk.core.runs.capped import CAP, CappedUtility
from sodesk.core.runs.distribution import FEW_STAGES, Cells, RunDistribution, Score
from sodesk.core.runs.exact.band import Band, likely_band
from sodesk.core.runs.exact.counts import can_weigh_counts, counts_fit, distribution_by_counts
from sodesk.core.runs.exact.extremes import extreme_ends
from sodesk.core.runs.exact.moments import mean_and_sd
from sodesk.core.runs.exact.pooled import can_pool, pooled_distributions
from sodesk.core.runs.exact.positions import distribution_by_positions, positions_lattice
from sodesk.core.runs.length import Length
from sodesk.core.runs.rules import Merged, Rules
from sodesk.core.runs.sampled.estimates import (
    beyond_the_cap,
    distribution_by_runs,
    distribution_by_walks,
    simulated_stages,
)
from sodesk.core.runs.sampled.mixture import Mixture
from sodesk.core.runs.sampled.pilot import choose_proposal
from sodesk.core.runs.scoring import Scoring
from sodesk.core.utilities.utility import NotFiniteError, Utility

_INWARDS = 1e10
"""How far inside the range of floats a utility is probed, as a factor, to see whether it still changes at the edge."""
_NEUTRALITY_PROBES = 1000
_NEGLIGIBLE_TAIL = 1e-20
"""Lengths that are less likely than this in all change no digit of a mean, unless the utility grows with them."""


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
    is_for_means: bool = False
    """Only means are wanted, and no small probability, so the rarest states of a long run may always be left out."""
    effort: float = 1.0
    """The share of the usual work that it may take, where many options must share the time."""
    _latest: list[tuple[Cells, Floats]] = field(default_factory=list, init=False, repr=False)
    """The last cells whose utilities were asked for, with those. Several figures in a row need the same ones."""

    @cached_property
    def length(self) -> Length:
        return self.uncertain_length or Length.fixed(self.rules.trials)

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring(self.length, self.scores_each, self.reward)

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
        rules = replace(self.rules, catastrophe=catastrophe, starts_lower=self.rules.standing.fallen)
        return replace(self, rules=rules, scores_each=False)

    def lasting(self, length: Length) -> "Option":
        """The same option, in a run of another length."""
        rules = replace(self.rules, trials=length.longest)
        return replace(self, rules=rules, uncertain_length=None if length.is_fixed else length)

    @property
    def uncertainty(self) -> tuple[float, float]:
        """The variance of a trial's true mean value, and then that of a trial's value."""
        values = np.array(self.rules.values) - self.rules.values[0]
        mean = self.belief.mean
        return self.belief.expectation(values).variance, float(mean @ (values - mean @ values) ** 2)

    @cached_property
    def _belief(self) -> Belief:
        """About the outcomes of `merged_rules`."""
        return self.merged_belief(self.belief)

    @cached_property
    def band(self) -> Band | None:
        """Of the states that its scoring needs, those that are listed. None is all of them."""
        if len(self.scoring.stages) <= FEW_STAGES and not self.is_for_means:
            return None
        return likely_band(self.merged_rules, [self._belief], self.extreme_utilities)

    def _listed(self, stages: tuple[int, ...], band: Band | None = None) -> RunDistribution | None:
        """The states at these stages, if the run lasts so long. None if whole runs must be simulated instead."""
        rules = self.merged_rules
        lattice = positions_lattice(rules, stages)
        if lattice and (self._belief.is_discrete or (rules.is_orderless and self._belief.has_closed_form)):
            return distribution_by_positions(rules, self._belief, lattice, stages)
        share = self.effort if rules.continuing > 2 else 1  # a line of states is always quick
        if counts_fit(rules, stages, share=share, band=band) and can_weigh_counts(
            rules, self._belief, stages
        ):
            return distribution_by_counts(rules, self._belief, stages, band)
        return distribution_by_walks(rules, self.proposal, lattice, stages, self.effort) if lattice else None

    def over_time(self, stages: tuple[int, ...]) -> RunDistribution:
        """The distribution of the run's state after each of these numbers of trials, if its length allows so many."""
        return self._listed(stages) or simulated_stages(self.merged_rules, self._belief, stages)

    @cached_property
    def is_pooled(self) -> bool:
        """Whether the states of all its trials are added up by position, and never listed."""
        return can_pool(self.merged_rules, self._belief, len(self.scoring.stages))

    def _by_length(self) -> list[RunDistribution] | None:
        """The ends and, if each trial is scored, the states that count. None if whole runs must be simulated."""
        rules = self.merged_rules
        scoring = self.scoring
        weighings = [scoring.ending, scoring.counting] if self.scores_each else [scoring.ending]
        if self.is_pooled:
            return pooled_distributions(rules, self._belief, weighings)
        found = self._listed(scoring.stages, self.band)
        if found is None:
            return None
        if not scoring.needs_path:
            return [found]
        return [found.weighted(weigh(found.cells.trials, found.cells.ended)) for weigh in weighings]

    def distribution(self) -> RunDistribution:
        """Of the run's state at its end. Raises NotFiniteError if a trial that is scored has no utility."""
        weighted = self._by_length()
        if weighted is None:
            found = distribution_by_runs(self.capped, self.proposal, self.scoring, self.effort)
        elif self.scores_each:
            ends, visits = weighted
            found = replace(ends, score=self._score_of_each(visits, ends))
        else:
            (found,) = weighted
        # Even an exact mean of vast products may rest on cells whose probability underflows.
        if found.sampled or self.rules.may_leave_range:
            return replace(found, exact_moments=mean_and_sd(self.merged_rules, self._belief, self.length))
        return found

    def _score_of_each(self, visits: RunDistribution, ends: RunDistribution) -> Score:
        """The expected number of trials, times the mean utility after a trial that is picked from all that are played."""
        played = self.trials_played(ends)
        if not played.value:
            return Score(Estimate(0.0), 0.0)
        visits = replace(visits, cells=visits.cells.scaled(1 / visits.cells.weight.sum(axis=0)))
        mean = visits.average(self.utilities(visits.cells)[:, 0])
        total = mean * played.value + Estimate(0.0, played.error, played.sampled) * mean.value
        rounding = self._rounding_of_mean(visits) * played.value + self._rounding_of_played(ends) * abs(
            mean.value
        )
        return Score(total, rounding)

    def trials_played(self, distribution: RunDistribution) -> Estimate:
        """Their mean number, from the distribution of the ends."""
        if not self.rules.may_end_early:
            return Estimate(self.length.mean)
        return distribution.average(distribution.trials, self.rules.trials)

    def _rounding_of_played(self, distribution: RunDistribution) -> float:
        return distribution.rounding(distribution.trials) if self.rules.may_end_early else 0.0

    @cached_property
    def capped(self) -> CappedUtility:
        return CappedUtility(self.utility, self.merged_rules)

    @cached_property
    def proposal(self) -> Mixture:
        """What to sample from, over the outcomes of `merged_rules`."""
        return choose_proposal(self.capped, self._belief, self.scoring, self.effort)

    @cached_property
    def unmerged_proposal(self) -> Mixture:
        """The same over the belief's own outcomes, for true probabilities that are shared with other options."""
        return choose_proposal(CappedUtility(self.utility, self.rules), self.belief, self.scoring)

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
        for known, utilities in self._latest:
            if known is cells:
                return utilities
        utilities = self.capped(cells.position, cells.fallen[:, None])
        undefined = cells.position[np.isnan(utilities)]
        if len(undefined):
            raise NotFiniteError.nearest(undefined, self.rules.start)
        self._latest[:] = [(cells, utilities)]
        return utilities

    def steady_scores(self, ends: Cells) -> Floats:
        """By cell: see `Scoring.if_steady`."""
        return self.scoring.if_steady(ends.trials, self.utilities(ends)[:, 0])

    @cached_property
    def beyond_the_cap(self) -> Estimate:
        """What the cap on `utilities` takes from their mean: nearly always nothing. Raises VastMeanError."""
        if np.abs(self.extreme_utilities).max() < CAP:
            return Estimate(0.0)
        if self.scoring.needs_path:  # no earlier trial loses more to the cap than the last
            last = replace(self, uncertain_length=None, scores_each=False).beyond_the_cap
            return Estimate(0.0, abs(last.value) + last.error, last.sampled) * self.rules.trials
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
        """With the rewards, from this option's own distribution."""
        mean = self._without_rewards(distribution)
        return mean + self.trials_played(distribution) * self.reward if self.reward else mean

    def _without_rewards(self, distribution: RunDistribution) -> Estimate:
        """The mean capped utility, plus what the cap takes if that shows."""
        utilities, excess = self.checked_utilities(distribution)
        if (
            distribution.exact_moments
            and not self.scores_each
            and np.array_equal(utilities, distribution.position)
            and self._is_risk_neutral()
        ):
            return distribution.mean
        mean = distribution.score.mean if distribution.score else distribution.average(utilities)
        if excess.error and abs(excess.value) + excess.error > distribution.rounding(utilities):
            return mean + excess
        return mean

    def rounding(self, distribution: RunDistribution) -> float:
        """A bound on the rounding in `expected_utility`."""
        rounding = distribution.score.rounding if distribution.score else self._rounding_of_mean(distribution)
        if self.reward:
            of_played = self._rounding_of_played(distribution) + rounding_error(
                self.length.mean, self.rules.trials
            )
            rounding += abs(self.reward) * of_played
        return rounding

    def _rounding_of_mean(self, distribution: RunDistribution) -> float:
        """In the mean utility of a distribution's cells: that of the sum, and that of the curve at the likeliest ones.

        The sum's includes what a quadrature leaves in the cells' probabilities.
        """
        likeliest = distribution.likeliest_cells
        position = distribution.position[likeliest]
        fallen = distribution.cells.fallen[likeliest]
        of_curve = self.utility.error_at(position, fallen, self.rules.position_error(position))
        of_sum = distribution.rounding(self.utilities(distribution.cells)[:, 0])
        if self._belief.error and not distribution.sampled:
            utilities = self.utilities(distribution.cells)[:, 0]
            of_sum += (
                self._belief.error * distribution.average(np.abs(utilities - utilities[likeliest[0]])).value
            )
        return of_sum + float(np.average(of_curve, weights=distribution.probability[likeliest]))

    def certainty_equivalent(self, utility: Estimate, low: float, high: float) -> Estimate | None:
        """The certain final position from `low` to `high` that is worth `utility`, with the error that this leaves in it.

        None unless there is just one such position, for the estimate and for each end of its error. A sum of
        utilities over the trials has none.
        """
        if self.scores_each:
            return None
        if self.utility.is_position:  # rewards may take it beyond every end
            return utility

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


def useful_length(options: Sequence[Option]) -> Length:
    """Their length, without a geometric tail that no figure can show. So `goes_on` needs no tight cap on the trials.

    The tail must be negligible even after allowing for how much larger the utilities can become during it.
    """
    length = options[0].length
    shorter = length.until(_NEGLIGIBLE_TAIL)
    if shorter.longest == length.longest or options[0].rules.multiply:
        return length
    growth = 1.0
    for option in options:
        near, far = (np.abs(each.extreme_utilities).max() for each in (option.lasting(shorter), option))
        growth = max(growth, float(far) / max(float(near), TINY))
    return length.until(_NEGLIGIBLE_TAIL / growth)

"""Where each option of a run leads, which is the best, and what information and the freedom to switch are worth."""

from dataclasses import replace

import numpy as np

from sodesk.core.cache import by_identity, cached_property
from sodesk.core.graph.sampled import error_of_total
from sodesk.core.numbers import Estimate, Floats, TooBigError, is_best, rounding_error, within
from sodesk.core.runs import information
from sodesk.core.runs.distribution import RunDistribution
from sodesk.core.runs.option import Option
from sodesk.core.utilities.saturation import blurred_pair
from sodesk.results.figures import NoFigure
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import CompiledRun, compile_run

_LEADERS = 3


class Ending:
    """Where one option leads, under one reading of its belief."""

    def __init__(self, option: Option, distribution: RunDistribution) -> None:
        self.option = option
        self.distribution = distribution
        self.mean = distribution.mean
        self.sd = distribution.sd
        self.utility = option.expected_utility(distribution)
        cells = distribution.cells
        rules = option.rules
        self.p_lower = _at_most_one(
            distribution.average(cells.fallen * 1.0, 1 if rules.catastrophe.fall else 0)
        )
        self.p_quit = _at_most_one(distribution.average(cells.quit * 1.0, 1 if rules.may_quit else 0))
        self.trials_played = option.trials_played(distribution)

    @cached_property
    def rounding(self) -> float:
        """A bound on the rounding in the utility."""
        return self.option.rounding(self.distribution)

    @property
    def utility_sd(self) -> float:
        """The standard deviation of the utility, or a bound on it if every trial is scored."""
        utilities, _ = self.option.checked_utilities(self.distribution)
        probability = self.distribution.probability
        sd = float(np.sqrt(probability @ (utilities - probability @ utilities) ** 2))
        return sd * self.option.rules.trials if self.option.scores_each else sd

    @cached_property
    def certainty_equivalent(self) -> Estimate | None:
        positions = self.distribution.position
        return self.option.certainty_equivalent(self.utility, positions.min(), positions.max())


def _at_most_one(probability: Estimate) -> Estimate:
    return replace(probability, value=min(probability.value, 1.0))


def best_of(endings: list[Ending]) -> list[int]:
    """The indices of those that may have the highest utility, within rounding and the errors of sampling."""
    utilities = np.array([ending.utility.value for ending in endings])
    errors = np.array([ending.utility.error + ending.rounding for ending in endings])
    return list(np.flatnonzero(is_best(utilities, errors)).tolist())


class RunAnalysis:
    """The figures of one run. Each is computed when it is first asked for, and may then raise TooBigError or a Fault."""

    def __init__(self, run: CompiledRun) -> None:
        self.run = run
        self.labels = run.labels
        self.rules = run.options[0].rules
        """The first option's. All the options share its trials, start, kind of step and position to quit at."""

    @cached_property
    def udp(self) -> list[Ending]:
        """By option, if the true probabilities stay the same all run (the paper's UDP).

        Where many options share the work, the few leaders that a sample cannot tell apart are given all of it.
        """
        endings = [Ending(option, self.run.distribution(i)) for i, option in enumerate(self.run.options)]
        if self.run.options[0].effort == 1:
            return endings
        leaders = sorted(best_of(endings), key=lambda i: -endings[i].utility.value)[:_LEADERS]
        for i in leaders if len(leaders) > 1 else ():
            if endings[i].distribution.sampled:
                option = replace(endings[i].option, effort=1.0)
                with self.run.naming_faults(i):
                    endings[i] = Ending(option, option.distribution())
        return endings

    @cached_property
    def ndp(self) -> list[Ending]:
        """By option, the first-order answer, which treats the estimate as certain (the paper's NDP)."""
        return [self._first_order_ending(i) for i in range(len(self.labels))]

    def _first_order_ending(self, index: int) -> Ending:
        option = self.run.options[index]
        if option.belief.is_known:
            return self.udp[index]
        with self.run.naming_faults(index):
            first_order = option.first_order()
            return Ending(first_order, first_order.distribution())

    @property
    def utilities(self) -> Floats:
        """By option, the expected utility."""
        return np.array([ending.utility.value for ending in self.udp])

    @cached_property
    def best(self) -> list[int]:
        return best_of(self.udp)

    @cached_property
    def first_order_best(self) -> list[int]:
        return best_of(self.ndp)

    @property
    def first_order_mistakes(self) -> list[int]:
        """The options that the first-order answer may take, though they are not the best."""
        return [i for i in self.first_order_best if i not in self.best]

    @property
    def first_order_worst(self) -> Estimate | None:
        """The expected utility of the worst of those mistakes, if there is one."""
        utilities = [self.udp[i].utility for i in self.first_order_mistakes]
        return min(utilities, key=lambda utility: utility.value, default=None)

    @property
    def first_order_loss(self) -> Estimate | None:
        """What that mistake costs."""
        worst = self.first_order_worst
        return None if worst is None else self.best_utility + worst * -1

    @property
    def is_too_close(self) -> bool:
        """Whether the best options cannot be told apart within their errors, so that none is the winner."""
        return len(self.best) > 1 and any(self.udp[i].utility.error for i in self.best)

    @property
    def best_utility(self) -> Estimate:
        """The highest expected utility, with an error that covers every option that may have it."""
        leader = self.udp[int(self.utilities.argmax())].utility
        reach = max(ending.utility.value + ending.utility.error for ending in self.udp) - leader.value
        return replace(leader, error=max(leader.error, reach), sampled=leader.sampled or reach > 0)

    @property
    def has_catastrophe(self) -> bool:
        return any(option.rules.catastrophe.fall for option in self.run.options)

    @property
    def has_utility(self) -> bool:
        """Whether the options are judged by more than their mean final total."""
        return any(self.run.utility_names) or any(
            option.scores_each or option.reward for option in self.run.options
        )

    @property
    def is_uncertain(self) -> bool:
        """Whether the first-order answer can differ at all."""
        return not all(option.belief.is_known for option in self.run.options)

    def certainty_equivalent(self, utility: Estimate) -> Estimate | None:
        """Of any way to play, among the positions where some option can end. None if their utilities differ."""
        if len(set(self.run.utility_names)) > 1:
            return None
        low = min(ending.distribution.position.min() for ending in self.udp)
        high = max(ending.distribution.position.max() for ending in self.udp)
        return self.run.options[0].certainty_equivalent(utility, low, high)

    def _require_harmless_cap(self) -> None:
        """The figures that are worked out from the capped utility need the cap to take nothing."""
        for i, ending in enumerate(self.udp):
            excess = ending.option.beyond_the_cap.value
            if abs(excess) > ending.rounding and (excess > 0 or i in self.best):
                raise TooBigError("the mean utility rests on values too large to hold")

    @cached_property
    def evpi(self) -> Estimate:
        self._require_harmless_cap()
        distributions = [ending.distribution for ending in self.udp]
        return information.evpi(self.run.options, distributions, [ending.utility for ending in self.udp])

    def switching(self) -> Estimate:
        """The expected utility of an agent who may take another option after each trial."""
        if len(set(self.run.utility_names)) > 1:
            raise NoFigure("switching needs all the options to have one utility")
        self._require_harmless_cap()
        return within(self.run.switching().value, self.policy_error)

    @cached_property
    def policy_error(self) -> float:
        """What sampled beliefs may leave in the expected utility of a policy.

        The widest option's standard deviation stands in for the policy's.
        """
        beliefs = [option.belief for option in self.run.options]
        if not any(belief.is_sampled for belief in beliefs):
            return 0.0
        return error_of_total(beliefs, self.rules.trials, max(ending.utility_sd for ending in self.udp))

    def cost_of_committing(self) -> Estimate:
        """How much less the best option is worth than being free to switch."""
        committed = self.best_utility
        cost = self.switching() + committed * -1
        # Backward induction rounds the whole utility once for each trial.
        slack = self.udp[self.best[0]].rounding + rounding_error(abs(committed.value), self.rules.trials)
        return cost if cost.value > slack else replace(cost, value=0.0)

    @cached_property
    def blurred_positions(self) -> tuple[float, float] | None:
        """Two likely final positions that floating point cannot tell apart, since the utility is so flat there."""
        for utility in dict.fromkeys(option.utility for option in self.run.options):
            distributions = [ending.distribution for ending in self.udp if ending.option.utility is utility]
            positions = np.concatenate([each.position[each.likeliest_cells] for each in distributions])
            fallen = np.concatenate([each.cells.fallen[each.likeliest_cells] for each in distributions])
            if pair := blurred_pair(utility, positions, fallen):
                return pair
        return None


_analysis_of = by_identity(16)(RunAnalysis)


def analyse_run(scenario: Scenario, name: str) -> RunAnalysis:
    return _analysis_of(compile_run(scenario, name))

"""Backward induction over the stages of a sequential test."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.cache import cached_property
from sodesk.core.graph.problem import Problem, Update, after_sample, knowing_probabilities
from sodesk.core.information.prices import buying_price
from sodesk.core.information.samples.study import Study
from sodesk.core.information.samples.with_amounts import after_counts
from sodesk.core.information.stopping.stages import Stages
from sodesk.core.numbers import TINY, Floats, gain_over
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.problem import AmountProblem

ROUNDING = 1e-9
"""Relative to the gross gain: what rounding may leave after hundreds of stages."""
CEILING_MULTIPLE = 20
"""A test that has cost so many times the worth of the true probabilities is so rare that it adds little."""
_PRICE_PRECISION = 1e-4
"""Relative, of a break-even price under a utility. It is shown to three digits."""
_RATIO_PRECISION = 1e-8
_MOST_ITERATIONS = 50
"""Dinkelbach's iteration stops at this relative step. It is Newton's method, so a few steps get there."""
_WORLDS = 1024
"""True probabilities that are drawn to bound what lies beyond the last stage."""
_STATE_BATCH = 1024
"""States whose posteriors over those draws are in memory at one time."""


class Prospect(NamedTuple):
    """Of taking one more trial, and then going on for as long as that pays."""

    net: float
    """The gain in expected utility, after paying."""
    trials: float
    """The expected number."""


class Induction:
    """V = max(the net gain of stopping, E[V at the next stage]), for each state from the last stage back.

    Gains are over today's policy in the same state. That policy's value is a martingale, so subtracting it removes
    error and changes no mean.
    """

    def __init__(self, study: Study, stages: Stages) -> None:
        self._study = study
        self._stages = stages
        self._name = study.names[0]

    def _root_values(self, problem: Problem, learned: Floats, learn: Update, *choose_again: bool) -> Floats:
        """By [whether later choices are made again, world], given counts or true probabilities by [outcome, world]."""
        worlds = {self._name: learned}
        if not isinstance(problem, AmountProblem):
            return np.array(
                [problem.options_in(worlds, learn, choose_again=each)[-1] for each in choose_again]
            )
        outlooks = (
            after_counts(problem, self._name, learned) if learn is after_sample else [problem.held(worlds)]
        )
        policies = [None if each else problem.policy for each in choose_again]
        return np.hstack([[outlook.worths(policy)[-1] for policy in policies] for outlook in outlooks])

    @property
    def _learned(self) -> tuple[Sequence[Floats], Update]:
        """By stage, what is known in each state, and how that changes the belief's draws."""
        means = self._stages.means
        return (means, knowing_probabilities) if means else (self._stages.counts, after_sample)

    @cached_property
    def _by_stage(self) -> list[Floats]:
        """The root's value under today's policy, and under the best, by state."""
        learned, learn = self._learned
        values = self._root_values(self._study.problem, np.hstack(learned), learn, False, True)
        return np.split(values, np.cumsum([each.shape[1] for each in learned])[:-1], axis=1)

    @cached_property
    def _regrets(self) -> list[Floats]:
        return [gain_over(kept, best) for kept, best in self._by_stage]

    def _best_after(self, paid: float, learned: Floats, learn: Update) -> Floats:
        """By world, the root's best value to one who has paid so much."""
        study = self._study
        problem = study.after_paying(paid) if study.after_paying else study.problem
        best: Floats = self._root_values(problem, learned, learn, True)[0]
        return best if study.after_paying else best - paid

    def _stopping(self, stage: int, paid: float) -> Floats:
        """By state, the net gain of deciding at this stage, having paid so much."""
        if self._study.after_paying is None or not paid:
            return self._regrets[stage] - paid
        kept: Floats = self._by_stage[stage][0]
        learned, learn = self._learned
        return self._best_after(paid, learned[stage], learn) - kept

    def at(self, price: float, horizon: float = math.inf) -> Prospect:
        """The best policy, at this price for a trial, that stops only at the stages and by the horizon.

        Its net gain is a lower bound on that of the best of all policies.
        """
        checkpoint()
        trials = self._stages.trials
        steps = self._stages.steps
        last = max(bisect_right(trials, horizon) - 1, 1)
        nets = self._stopping(last, price * trials[last])
        prospects = np.column_stack([nets, np.full(len(nets), trials[last])])  # by [state, field of Prospect]
        for stage in range(last - 1, 0, -1):
            prospects = steps[stage] @ prospects
            nets = self._stopping(stage, price * trials[stage])
            stops = nets >= prospects[:, 0]
            prospects[stops, 0] = nets[stops]
            prospects[stops, 1] = trials[stage]
        return Prospect(*(steps[0] @ prospects)[0].tolist())

    def at_most(self, price: float, span: float) -> float:
        """An upper bound on the net gain of any policy. No information can gain more than `span`.

        Whoever stops after a block pays only for its first trial, and whoever goes past the last stage learns the true
        probabilities for the price of one more.
        """
        trials = self._stages.trials
        steps = self._stages.steps

        def stopping_after_block(stage: int) -> Floats:
            return self._stopping(stage, price * (trials[stage - 1] + 1))

        # Nobody pays more than the span for a block, even in advance of a free one.
        too_dear = np.flatnonzero(price * np.diff(trials) >= span)
        if len(too_dear):
            last = int(too_dear[0]) + 1
            nets = stopping_after_block(last)
        else:
            last = len(trials) - 1
            nets = np.maximum(stopping_after_block(last), self._knowing_all(price * (trials[last] + 1)))
        for stage in range(last - 1, 0, -1):
            nets = np.maximum(steps[stage] @ nets, stopping_after_block(stage))
        return float((steps[0] @ nets)[0])

    def _knowing_all(self, paid: float) -> Floats:
        """By state of the last stage, the net gain from then learning the true probabilities p.

        Draws of p from today's belief are weighted by each state's likelihood, prod p^counts. Whatever the draws miss
        of today's mean gain, which is known better, is added to every state.
        """
        problem = self._study.problem
        beliefs = {self._name: problem.beliefs[self._name]}
        aims = problem.aims(beliefs)
        uniform = next(sampling.uniforms(sampling.dimensions_of(beliefs, aims), 1)(_WORLDS))
        worlds, weights = sampling.listed_worlds(beliefs, 1) or sampling.draw_worlds(beliefs, uniform, aims)
        probabilities = worlds[self._name]  # by [outcome, world]
        kept = self._root_values(problem, probabilities, knowing_probabilities, False)[0]
        nets = self._best_after(paid, probabilities, knowing_probabilities) - kept
        mean = self._study.net(None, paid)
        missed = max(mean.value + mean.error - np.average(nets, weights=weights), 0)
        log_probabilities = np.log(probabilities.clip(TINY))
        states = self._stages.counts[-1].T
        means = []
        for counts in np.array_split(states, math.ceil(len(states) / _STATE_BATCH)):
            log_likelihoods = counts @ log_probabilities  # by [state, world]
            posterior = weights * np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
            means.append(posterior @ nets / posterior.sum(axis=1))
        return np.asarray(np.concatenate(means) + missed)

    def _gain_per_trial(self) -> float:
        """The highest ratio of mean gain in utility to mean trials of any policy.

        Dinkelbach's iteration: the best policy at one price has a higher ratio, which is the next price.
        """
        linear = self
        if self._study.after_paying:
            linear = Induction(Study(self._study.problem, self._study.names), self._stages)
        price = 0.0
        for _ in range(_MOST_ITERATIONS):
            net, trials = linear.at(price)
            step = net / trials
            if step <= _RATIO_PRECISION * price:
                break
            price += step
        return price

    def break_even(self, ceiling: float) -> float:
        """The highest price for a trial at which testing on still pays. `ceiling` is that of the true probabilities.

        Without a utility it is the best gain per trial. With one, that gives the first guess of a search.
        """
        gain = self._gain_per_trial()
        if self._study.after_paying is None or not gain:
            return gain
        if not ceiling:
            return 0.0
        guess = gain * ceiling / max(self._study.net(None).value, gain)

        def surplus(price: float) -> float:
            if not price:
                return gain
            return self.at(price, CEILING_MULTIPLE * ceiling / price).net - ROUNDING * gain

        return buying_price(surplus, guess, ROUNDING * guess, _PRICE_PRECISION) or 0.0

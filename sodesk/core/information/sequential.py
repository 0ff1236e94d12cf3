"""Testing one trial at a time for as long as that pays: optimal stopping, bounded from both sides.

A test that may stop only at the ends of some blocks of trials is one policy among all, so its net gain is a lower bound.
A test that sees each block whole for the price of its first trial does better than any, so its net gain is an upper bound.
The two meet where every block is one trial. Sums of money are for one decision.
"""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.graph.problem import Update, after_sample, knowing_odds
from sodesk.core.information import stages
from sodesk.core.information.prices import buying_price
from sodesk.core.information.sample_counts import parts_to_cover
from sodesk.core.information.sample_size import SLOW_BELIEF, Study
from sodesk.core.information.testing import linear_policies
from sodesk.core.numbers import Estimate, Floats, gain_over
from sodesk.core.progress import checkpoint

_PRICE_PRECISION = 1e-4
"""Relative, of a break-even price under a utility. It is shown to three digits."""
_ROUNDING = 1e-9
"""Relative to the gross gain: what rounding may leave after hundreds of stages."""
_MOST_ITERATIONS = 50
_LATTICE_WORK = 3_000_000
"""States times steps of the fold, when every count of more than two outcomes is listed."""
_MEMORY_MULTIPLE = 50
"""Blocks stay short until the trials are so many times those that the belief is worth. Little is left to learn then."""
_MOST_MEMORIES = 30_000
"""The same, at the most, where trials are so cheap that a test may go on for longer."""
_LONG_BLOCKS = 16
"""Doubling blocks then make a test at least so many times as long."""
_CEILING_MULTIPLE = 20
"""A test that has cost so many times the worth of the true probabilities is so rare that it adds little."""
_LONGEST = 1000 * limits.SAMPLE_TRIALS
"""Past this many trials, log-gamma functions keep too few digits."""
_MOST_SCORE_ERROR = 0.8
"""`stages.along_score` is of no use with a larger relative error."""
_MOST_SCORES = 4
_WORLDS = 1024
"""True probabilities that are drawn to bound what lies beyond the last stage."""


class Resolution(NamedTuple):
    single_trials: int
    """The first blocks are one trial each."""
    growth: float
    """Later blocks are this share of the trials before them."""
    nodes: int


FINE = Resolution(100, 0.08, 512)
COARSE = Resolution(16, 0.25, 256)


class Prospect(NamedTuple):
    """Of taking one more trial, and then going on for as long as that pays."""

    net: float
    """In expected utility."""
    trials: float


class Induction:
    """Backward induction over some stages: V = max(the net gain of stopping, E[V at the next stage])."""

    def __init__(self, study: Study, chain: stages.Stages) -> None:
        self._study = study
        self._chain = chain
        self._name = study.names[0]

    def _by_stage(self, choose_again: bool) -> list[Floats]:
        counts = self._chain.counts
        worlds = {self._name: np.hstack(counts)}
        values = self._study.problem.options_in(worlds, after_sample, choose_again=choose_again)[-1]
        return np.split(values, np.cumsum([each.shape[1] for each in counts])[:-1])

    @cached_property
    def _kept(self) -> list[Floats]:
        """The value of today's policy. It is a martingale, so subtracting it removes error and changes no mean."""
        return self._by_stage(choose_again=False)

    @cached_property
    def _gains(self) -> list[Floats]:
        return list(map(gain_over, self._kept, self._by_stage(choose_again=True)))

    def _best_after(self, paid: float, learned: Floats, learn: Update) -> Floats:
        study = self._study
        problem = study.after_paying(paid) if study.after_paying else study.problem
        best: Floats = problem.options_in({self._name: learned}, learn, choose_again=True)[-1]
        return best if study.after_paying else best - paid

    def _stopping(self, stage: int, paid: float) -> Floats:
        if self._study.after_paying is None or not paid:
            return self._gains[stage] - paid
        return self._best_after(paid, self._chain.counts[stage], after_sample) - self._kept[stage]

    def at(self, price: float, horizon: float = math.inf) -> Prospect:
        """The best policy that stops only at the stages, and by the horizon. Its net gain is a lower bound."""
        checkpoint()
        trials = self._chain.trials
        last = max(bisect_right(trials, horizon) - 1, 1)
        nets = self._stopping(last, price * trials[last])
        later = np.column_stack([nets, np.full(len(nets), trials[last])])
        for stage in range(last - 1, 0, -1):
            later = self._chain.steps[stage] @ later
            nets = self._stopping(stage, price * trials[stage])
            stops = nets >= later[:, 0]
            later[stops, 0] = nets[stops]
            later[stops, 1] = trials[stage]
        return Prospect(*(self._chain.steps[0] @ later)[0].tolist())

    def at_most(self, price: float, span: float) -> float:
        """An upper bound on the net gain of any policy. No information can gain more than `span`."""
        trials = self._chain.trials
        last = len(trials) - 1
        # Nobody pays more than the span for a block, even in advance of a free one.
        closed = [
            stage for stage in range(1, last + 1) if price * (trials[stage] - trials[stage - 1]) >= span
        ]
        if closed:
            last = closed[0]
        later = self._stopping(last, price * (trials[last - 1] + 1))
        if not closed:
            later = np.maximum(later, self._knowing_all(price * (trials[last] + 1)))
        for stage in range(last - 1, 0, -1):
            nets = self._stopping(stage, price * (trials[stage - 1] + 1))
            later = np.maximum(self._chain.steps[stage] @ later, nets)
        return float((self._chain.steps[0] @ later)[0])

    def _knowing_all(self, paid: float) -> Floats:
        """By state of the last stage, the net gain from the true probabilities, by reweighting draws from today's belief."""
        problem = self._study.problem
        beliefs = {self._name: problem.beliefs[self._name]}
        aims = problem.aims(beliefs)
        uniform = next(sampling.uniforms(sampling.dimensions_of(beliefs, aims), 1)(_WORLDS))
        worlds, weights = sampling.listed_worlds(beliefs, 1) or sampling.draw_worlds(beliefs, uniform, aims)
        probabilities = worlds[self._name]
        kept = problem.options_in(worlds, knowing_odds, choose_again=False)[-1]
        nets = self._best_after(paid, probabilities, knowing_odds) - kept
        mean = self._study.net(None, paid)
        missed = max(mean.value + mean.error - np.average(nets, weights=weights), 0)
        log_probabilities = np.log(probabilities.clip(np.finfo(float).tiny))
        states = self._chain.counts[-1].T
        means = []
        for counts in np.array_split(states, 1 + len(states) // _WORLDS):  # to bound the memory
            logs = counts @ log_probabilities
            posterior = weights * np.exp(logs - logs.max(axis=1, keepdims=True))
            means.append(posterior @ nets / posterior.sum(axis=1))
        return np.asarray(np.concatenate(means) + missed)

    def _gain_per_trial(self) -> float:
        """The highest ratio of mean gain in utility to mean trials of any policy, by Dinkelbach's iteration."""
        linear = self
        if self._study.after_paying:
            linear = Induction(Study(self._study.problem, self._study.names), self._chain)
        price = 0.0
        for _ in range(_MOST_ITERATIONS):
            net, trials = linear.at(price)
            if net / trials <= _PRICE_PRECISION**2 * price:
                break
            price += net / trials
        return price

    def break_even(self, ceiling: float) -> float:
        """The highest price for a trial at which testing on still pays. `ceiling` is that of the true probabilities."""
        gain = self._gain_per_trial()
        if self._study.after_paying is None or not gain:
            return gain
        if not ceiling:
            return 0.0
        guess = gain * ceiling / max(self._study.net(None).value, gain)

        def surplus(price: float) -> float:
            if not price:
                return gain
            return self.at(price, _CEILING_MULTIPLE * ceiling / price).net - _ROUNDING * gain

        return buying_price(surplus, guess, _ROUNDING * guess, _PRICE_PRECISION) or 0.0


def _memory(belief: Belief) -> float:
    """How many trials the belief is worth: p (1 - p) / Var(p), which for a Dirichlet is its total weight + 1."""
    likeliest = np.argsort(-belief.mean)[:3]
    means = belief.mean[likeliest]
    variance = sum(belief.event(outcome).variance for outcome in likeliest.tolist())
    return float(np.clip(means @ (1 - means) / max(variance, np.finfo(float).tiny), 1, _LONGEST))


def _schedule(resolution: Resolution, short_until: float, horizon: float) -> list[int]:
    """Single trials, then blocks that grow slowly, and then blocks that double."""
    trials = [0]
    horizon = math.ceil(min(horizon, _LONGEST))
    while (now := trials[-1]) < horizon:
        if now < resolution.single_trials:
            block = 1
        elif now < short_until:
            block = math.ceil(resolution.growth * now)
        else:
            block = now
        trials.append(min(now + block, horizon))
    return trials


def _scores(study: Study) -> list[Floats]:
    """The directions in which a Dirichlet's mean must move for another policy to pass today's, if they are few."""
    belief = study.problem.beliefs[study.names[0]]
    part = belief.parts[0]
    if len(belief.parts) > 1 or not isinstance(part, Dirichlet):
        return []
    policies = linear_policies(study.problem, study.names[0])
    if policies is None:
        return []
    leads = policies - policies[(policies @ belief.mean).argmax()]
    scores: list[Floats] = []
    for lead in leads[np.ptp(leads, axis=1) > 0]:
        score = lead - lead.mean()
        score /= np.linalg.norm(score)
        if all(abs(score @ other) < 1 - _ROUNDING for other in scores):
            scores.append(score)
    is_usable = all(stages.score_error(part, score) < _MOST_SCORE_ERROR for score in scores)
    return scores if is_usable and len(scores) <= _MOST_SCORES else []


class _Routes:
    """The chains that serve one belief: a grid for two outcomes; for more, their counts, and scores if it has them."""

    def __init__(self, study: Study, resolution: Resolution, short_until: float, horizon: float) -> None:
        self._study = study
        self._belief = study.problem.beliefs[study.names[0]]
        self._schedule = _schedule(resolution, short_until, horizon)
        self._single_trials = min(FINE.single_trials, self._schedule[-1])
        self._scores = _scores(study) if self._belief.size > 2 else []
        self.nodes = resolution.nodes // 2 if self._belief.cost > SLOW_BELIEF else resolution.nodes

    @property
    def inexact(self) -> float:
        """The relative error of the grids' gains that more nodes would not remove."""
        part = self._belief.parts[0]
        if not isinstance(part, Dirichlet):
            return 0.0
        return max((stages.score_error(part, score) for score in self._scores), default=0.0)

    @cached_property
    def grids(self) -> list[Induction]:
        return self.on_grids(self.nodes)

    @cached_property
    def lattices(self) -> list[Induction]:
        return [self._on_every_count()] if self._belief.size > 2 else []

    def break_even(self, ceiling: float) -> float:
        """An exact lattice's, unless a grid that looks further is clearly higher."""
        listed = max((lattice.break_even(ceiling) for lattice in self.lattices), default=0.0)
        further = max((grid.break_even(ceiling) for grid in self.grids), default=0.0)
        return further if further * (1 - self.inexact) > listed else listed

    def miss_nothing(self) -> bool:
        """Whether free trials along the scores gain what the true probabilities do. If not, they have lost a tail."""
        if not self._scores:
            return True
        knowing = self._study.net(None)
        gain = sum(grid.at(0).net for grid in self.grids)
        return gain >= (1 - self.inexact) * (knowing.value - knowing.error)

    def on_grids(self, nodes: int) -> list[Induction]:
        part = self._belief.parts[0]
        if self._belief.size == 2:
            cover = parts_to_cover(self._study.problem, self._study.names[0])
            chains = [stages.on_grid(self._belief, cover, self._schedule, nodes)]
        elif isinstance(part, Dirichlet):
            chains = [stages.along_score(part, score, self._schedule, nodes) for score in self._scores]
        else:
            chains = []
        return [Induction(self._study, chain) for chain in chains]

    def _on_every_count(self) -> Induction:
        belief = self._belief
        graph = self._study.problem.graph
        cost = 2 * len(graph.child) + belief.cost * (1 + len(graph.draws[self._study.names[0]].seen))
        horizon = self._single_trials
        while horizon > 1 and math.comb(horizon + belief.size, horizon) * cost > _LATTICE_WORK:
            horizon -= 1
        return Induction(self._study, stages.every_count(belief, horizon))


def break_even(study: Study, ceiling: float, horizon: int | None = None) -> float:
    """A quick lower bound on the highest price for a trial at which testing on pays, within a horizon if one is given."""
    short_until = _MEMORY_MULTIPLE * _memory(study.problem.beliefs[study.names[0]])
    routes = _Routes(study, COARSE, short_until, horizon or _LONG_BLOCKS * short_until)
    return routes.break_even(ceiling)


@dataclass(frozen=True)
class Outlook:
    """Of testing on at some price."""

    net: Estimate
    """In expected utility, of the best policy that was found."""
    trials: float
    """That it expects to take."""
    at_most: float
    """No policy that takes a trial has a higher net gain."""
    break_even: float

    @property
    def pays(self) -> bool:
        return self.net.value > self.net.error

    @property
    def cannot_pay(self) -> bool:
        return self.at_most < 0


def _on_grid(
    study: Study, price: float, grid: Induction, check: Induction, inexact: float
) -> tuple[Estimate, float]:
    """The net gain and the mean trials of a grid's best policy. `inexact` is the relative error of its gross gain.

    Half the nodes make about four times the error, which is so removed (Richardson) and bounded.
    """
    net, trials = grid.at(price)
    change = net - check.at(price).net
    knowing = study.net(None, price)
    cost = trials * (study.net(None).value - knowing.value)
    value = min(net + change / 3, knowing.value + knowing.error)
    error = abs(change) + inexact * max(net + cost, 0) + _ROUNDING * study.net(None).value
    return Estimate(value, error), trials


def outlook(study: Study, price: float, ceiling: float, span: float) -> Outlook:
    """Bound the net gain of testing on at this price, and find the price at which it breaks even.

    `ceiling` is the buying price of the true probabilities, and no two paths of the tree differ by more than `span`.
    """
    belief = study.problem.beliefs[study.names[0]]
    memory = _memory(belief)
    short_until = _MEMORY_MULTIPLE * memory
    horizon = _LONG_BLOCKS * short_until
    if price:
        affordable = _CEILING_MULTIPLE * ceiling / price
        short_until = float(np.clip(affordable, short_until, _MOST_MEMORIES * memory))
        horizon = max(
            horizon, 4 * short_until, 4 * span / price
        )  # so that some block costs more than the span
    routes = _Routes(study, FINE, short_until, horizon)
    even = routes.break_even(ceiling)
    knowing = study.net(None, price)
    at_most = knowing.value + knowing.error
    if not price:
        return Outlook(Estimate(0.0), 0.0, at_most, even)

    rounding = _ROUNDING * study.net(None).value
    checks = routes.on_grids(routes.nodes // 2)
    found = [
        _on_grid(study, price, grid, check, routes.inexact)
        for grid, check in zip(routes.grids, checks, strict=True)
    ]
    for lattice in routes.lattices:
        net, trials = lattice.at(price)
        found.append((Estimate(net, rounding), trials))
    best, trials = max(found, key=lambda each: each[0].value - each[0].error)

    if best.value > best.error:
        return Outlook(best, trials, at_most, even)
    if routes.grids and at_most >= 0 and routes.miss_nothing():
        # The gain is at most the sum of the gains along each score, and each score bears a share of the price.
        share = price * (1 - routes.inexact) / len(routes.grids)
        bounds = [grid.at_most(share, span) for grid in routes.grids]
        total = max(bounds) if max(bounds) < 0 else sum(bound for bound in bounds if bound > 0)
        at_most = min(at_most, total / (1 - routes.inexact) + rounding)
    if routes.lattices and at_most >= 0:
        at_most = min(at_most, routes.lattices[0].at_most(price, span) + rounding)
    return Outlook(best, trials, at_most, even)

"""What a study is worth that measures amounts, or makes trials of beliefs and of variables."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.sampling import all_pairings
from sodesk.core.cache import by_identity
from sodesk.core.information.amounts.perfect import evppi, gain_scale
from sodesk.core.information.amounts.regret import mean_regret
from sodesk.core.information.regret import regret_between, root_decides
from sodesk.core.information.samples.counts import all_samples, multinomial_counts
from sodesk.core.numbers import TINY, Estimate, Floats
from sodesk.core.worlds.moments import Product, affected, at_once, counts_in, sources_in
from sodesk.core.worlds.outlook import Outlook, changed, outer_points
from sodesk.core.worlds.posteriors import Group, truth_of
from sodesk.core.worlds.problem import AmountProblem
from sodesk.core.worlds.rules import FEW_DIMENSIONS, REPLICATES, rule_in_parts
from sodesk.core.worlds.sources import Sources

_LIKELIHOOD_COST = 2
"""Of one node in one world, in steps of the fold."""
_TRIAL_COST = 60
"""Of drawing one member's data in one world."""
_MOST_LISTED = 1024
"""Different data of a study of beliefs alone that are all listed, and not sampled."""
_GOOD_CROWDING = 0.07
_MOST_CROWDING = 0.25
"""A posterior that rests on 14 nodes is well resolved, and one that rests on fewer than four is not resolved at all."""
_MOST_SHARPENING = 4
_MOST_ROUGH_SHARPENING = 2
_RESERVE = 16
"""Of work, for the one size that is quoted. The others are rough. A price under a utility takes too many to have any."""
_COUNTS_LEVEL = -1
"""Of the nodes behind each state of a sequential test. The replicates are pooled, and their nodes interleave."""
_PILOT_LEVEL = -2
_SMALLER_STUDY = 4
"""Such a study's worth is inferred from one that is this many times smaller."""


def _noise_dimensions(sources: Sources, member: str) -> int:
    return sources.beliefs[member].size - 1 if member in sources.beliefs else 1


def _statistics(truth: Floats, trials: int, scores: Floats) -> Floats:
    """The counts of so many trials, or the sum of so many measurements, from normal scores for their luck."""
    if len(truth) == 1:
        return np.asarray(trials * truth + np.sqrt(trials) * scores)
    uniform = scipy.special.ndtr(scores).reshape(len(scores), -1)
    return multinomial_counts(truth.reshape(len(truth), -1), trials, uniform).reshape(truth.shape)


class _Design(NamedTuple):
    """How a study of any size bears on the moments."""

    groups: list[Group]
    conjugate: dict[int, tuple[str, Floats]]
    """The `counts_in` each moment that is of one belief, which only its own trials tell of."""


@by_identity(8)
def _design(today: Outlook, members: tuple[str, ...]) -> _Design:
    sources = today.unfolding.tree.sources
    grouped: dict[tuple[str, ...], dict[int, Product]] = defaultdict(dict)
    conjugate = {}
    for number, product in affected(sources, today.unfolding.products, sources.behind(members)).items():
        tied = sources.tied_to(sources_in(product))
        telling = tuple(member for member in members if not tied.isdisjoint(sources.behind([member])))
        counts = counts_in(product, sources)
        if counts and telling == (counts[0],):
            conjugate[number] = counts
        else:
            grouped[telling][number] = product
    return _Design([Group(today, *each) for each in grouped.items()], conjugate)


class _Study:
    """The `Knowledge` of the data from so many trials of each member."""

    def __init__(self, today: Outlook, members: Sequence[str], trials: int, is_listed: bool = False) -> None:
        self._today = today
        self._sources = sources = today.unfolding.tree.sources
        self._members = members
        self._trials = trials
        self._design = _design(today, tuple(members))
        self._ways = math.inf
        if all(member in sources.beliefs for member in members):
            sizes = (sources.beliefs[member].size for member in members)
            self._ways = math.prod(math.comb(trials + size - 1, trials) for size in sizes)
        self._noise = [_noise_dimensions(sources, member) for member in members]
        self.dimensions = sources.dimensions(sources.behind(members)) + sum(self._noise)
        if is_listed or self._ways <= _MOST_LISTED:
            self.dimensions = 0
        self._sharpening = 0

    def _level_of(self, group: Group, level: int) -> int:
        """Of its nodes. Where the data have many dimensions, their own points matter more."""
        if group.dimensions > 1:
            return self._sharpening + max(level, 0) // 2
        return level if self.dimensions <= 2 else level // 2

    def _points(self, level: int) -> int:
        if not self.dimensions:
            return int(self._ways)
        return outer_points(self.dimensions, level, is_nested=False)

    def cost(self, level: int) -> int:
        nodes = sum(group.nodes(self._level_of(group, level)) for group in self._design.groups)
        predictions = sum(self._sources.beliefs[name].cost for name, _ in self._design.conjugate.values())
        return (
            self._today.unfolding.cost
            + _LIKELIHOOD_COST * nodes
            + predictions
            + _TRIAL_COST * self.dimensions
        )

    def work(self, level: int) -> float:
        tables = sum(group.table_cost(self._level_of(group, level)) for group in self._design.groups)
        return REPLICATES * (self._points(level) * self.cost(level) + tables)

    @property
    def is_coarse(self) -> bool:
        """Whether some nodes are Sobol points, whose error falls no faster than that of random ones can be relied on to."""
        return any(group.dimensions > FEW_DIMENSIONS for group in self._design.groups)

    def data(self, level: int) -> Iterator[tuple[dict[str, Floats], Floats]]:
        """By member, its statistics by [statistic, replicate, point]; and their weights. Listed data have one replicate."""
        sources = self._sources
        step = max(int(at_once(self.cost(level))), 1)
        if not self.dimensions:
            samples = {member: all_samples(sources.beliefs[member], self._trials) for member in self._members}
            for start in range(0, int(self._ways), step):
                counts, probabilities = all_pairings(samples, slice(start, start + step))
                yield (
                    {name: each[:, None] for name, each in counts.items()},
                    np.tile(probabilities, (REPLICATES, 1)),
                )
            return
        names = sources.behind(self._members)
        cuts = sources.dimensions(names) + np.cumsum([0, *self._noise[:-1]])
        for rule in rule_in_parts(self.dimensions, self._points(level), step):
            own, *luck = np.split(rule.scores, cuts)
            draw = sources.draw(names, own)
            truths = (truth_of(sources, member, draw) for member in self._members)
            data = (_statistics(truth, self._trials, each) for truth, each in zip(truths, luck, strict=True))
            yield dict(zip(self._members, data, strict=True)), rule.weights

    def _conjugate_means(self, data: Mapping[str, Floats]) -> Iterator[tuple[list[int], Floats]]:
        """E[p^c | counts] = P(c and the counts) / P(the counts), which for one draw is the predictive probability."""
        for number, (name, powers) in self._design.conjugate.items():
            belief = self._sources.beliefs[name]
            counts = data[name].transpose(1, 2, 0)
            if powers.sum() == 1 or belief.is_sampled:
                yield [number], _draw_by_draw(belief, counts, powers)
            else:
                before = belief.log_marginal_likelihood(counts).clip(-1 / TINY)
                yield [number], np.exp(belief.log_marginal_likelihood(counts + powers) - before)

    def given(self, data: Mapping[str, Floats], weights: Floats, level: int) -> Outlook:
        means = list(self._conjugate_means(data))
        for group in self._design.groups:
            means.append((group.numbers, group.means(data, self._trials, self._level_of(group, level))))
        return changed(self._today, weights, means)

    def outlooks(self, level: int) -> Iterator[Outlook]:
        return (self.given(data, weights, level) for data, weights in self.data(level))

    def sharpen(self, most: int) -> float:
        """Double the nodes in several dimensions, up to `most` times, until the posteriors rest on enough of them.

        Returns the mean sum of their squared weights, in the worst group. In one dimension it does not count,
        since neighbouring nodes differ too little to matter.
        """
        groups = [group for group in self._design.groups if group.dimensions > 1]
        while groups:
            squares = np.zeros(len(groups))
            total = 0.0
            for data, weights in self.data(_PILOT_LEVEL):
                for i, group in enumerate(groups):
                    squares[i] += np.vdot(group.crowding(data, self._trials, self._sharpening), weights)
                total += weights.sum()
            crowding = float(squares.max() / total)
            if crowding <= _GOOD_CROWDING or self._sharpening == most or self.work(-1) > limits.FOLD_WORK / 4:
                return crowding
            self._sharpening += 1
        return 0.0


@by_identity(64)
def _ceiling(problem: AmountProblem, members: tuple[str, ...]) -> Estimate:
    return evppi(problem, members).gain


def _draw_by_draw(belief: Belief, counts: Floats, powers: Floats) -> Floats:
    """E[p^powers | counts] as a product of predictions, which keep their digits where sampled likelihoods do not."""
    product = np.ones(counts.shape[:-1])
    for outcome in np.repeat(np.arange(belief.size), powers.astype(int)):
        product *= belief.predictive(counts)[..., outcome]
        counts = counts + np.eye(belief.size)[outcome]
    return product


@by_identity(256)
def evsi(problem: AmountProblem, members: tuple[str, ...], trials: int) -> Estimate:
    """E[max over policies of the value given so many trials of each member] - today's value.

    A posterior that rests on few nodes is noisy, and choosing on noise looks like a gain. That is at most a share
    of what the study leaves of the EVPPI, which is added to the error.
    """
    study = _Study(problem.today, members, trials)
    crowding = study.sharpen(_MOST_ROUGH_SHARPENING if problem.rough else _MOST_SHARPENING)
    if crowding > _MOST_CROWDING:
        return _from_smaller_study(problem, members, trials)
    reserve = 1 if problem.unfolding.tree.utility else _RESERVE
    gain = mean_regret(problem, study, 0.0 if problem.rough else gain_scale(problem), reserve=reserve).gain
    if not crowding:
        return gain
    noise = crowding if study.is_coarse else crowding**2
    left = abs(_ceiling(problem, members).value - gain.value)
    return replace(gain, error=gain.error + left * noise / (1 - noise))


def _from_smaller_study(problem: AmountProblem, members: tuple[str, ...], trials: int) -> Estimate:
    """What a large study leaves of the EVPPI falls as 1 / trials. The error allows for none or for twice as much."""
    ceiling = _ceiling(problem, members)
    if trials == 1:
        return Estimate(ceiling.value / 2, ceiling.value / 2 + ceiling.error, sampled=True)
    smaller = 1
    while smaller * _SMALLER_STUDY < trials:
        smaller *= _SMALLER_STUDY
    below = evsi(problem, members, smaller)
    share = smaller / trials
    left = max(ceiling.value - below.value, 0.0)
    error = ceiling.error + share * below.error + min(share, 1 - share) * left
    return Estimate(ceiling.value - share * left, error, sampled=True)


def after_counts(problem: AmountProblem, belief: str, counts: Floats) -> Iterator[Outlook]:
    """A world for each of some counts of the belief's trials, which are by [outcome, world]; some at a time."""
    study = _Study(problem.today, [belief], 1)
    step = max(int(at_once(study.cost(_COUNTS_LEVEL))), 1)
    for start in range(0, counts.shape[1], step):
        part = counts[:, None, start : start + step]
        yield study.given({belief: part}, np.ones((REPLICATES, part.shape[2])), _COUNTS_LEVEL).pooled


def of_first_draw(problem: AmountProblem, belief: str, constant: bool) -> Estimate:
    """The gain from foreseeing the belief's first draw or, with `constant`, the probability that it changes the choice.

    Before that draw, its outcome is like a trial's. After it, a path knows no more than it does today.
    """
    first, bearing = problem.unfolding.draws_of(belief)
    outcomes = problem.unfolding.tree.shape.outcome_of[problem.unfolding.branch[first]]
    by_edge = replace(problem.graph, row=np.arange(len(problem.graph.child)))
    study = _Study(problem.today, [belief], 1, is_listed=True)
    today = problem.today
    gains = np.zeros(REPLICATES)
    for (data, weights), outlook in zip(study.data(1), study.outlooks(1), strict=True):
        points = weights.shape[1]
        probabilities = outlook.probabilities[problem.graph.row]
        rewards = outlook.rewards()
        probabilities[bearing] = today.probabilities[problem.graph.row[bearing]].repeat(points, axis=1)
        rewards[bearing] = today.rewards()[bearing].repeat(points, axis=1)
        probabilities[first] = np.tile(data[belief][outcomes, 0], REPLICATES)
        best = by_edge.fold_back(probabilities, rewards)
        regrets = regret_between(
            problem, by_edge.fold_back(probabilities, rewards, problem.policy)[-1], best[-1]
        )
        if constant and root_decides(problem):
            regrets = ~problem.best_among(by_edge.root_worths(best, rewards))[problem.leader]
        gains += outlook.sums((regrets > 0 if constant else regrets)[None].astype(float))[:, 0]
    return today.mean(gains[None])[0]

"""Whether testing on pays: the choice of stages for a belief, and the bounds that their inductions give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import cached_property
from sodesk.core.information.linear_policies import leads_over_today, linear_policies
from sodesk.core.information.regret import regret_cost
from sodesk.core.information.samples.counts import components_to_cover
from sodesk.core.information.samples.quadrature import prediction_cost
from sodesk.core.information.samples.study import Study
from sodesk.core.information.stopping import stages
from sodesk.core.information.stopping.induction import CEILING_MULTIPLE, ROUNDING, Induction
from sodesk.core.information.stopping.projection import along_statistic, statistics_for
from sodesk.core.numbers import TINY, Estimate, Floats
from sodesk.core.worlds.problem import AmountProblem

_LISTING_WORK = 3_000_000
"""States times steps of the fold, when every count of more than two outcomes is listed."""
_SHORT_MULTIPLE = 50
"""Blocks stay short until the trials are so many times the belief's effective sample size. Little is left to learn then."""
_MOST_SHORT_MULTIPLE = 30_000
"""The same, at the most, where trials are so cheap that a test may go on for longer."""
_LONG_MULTIPLE = 16
"""Doubling blocks then make a test at least so many times as long."""
_ROOM = 4
"""A test that is so many times as long as some number of trials has a doubling block that is longer than that."""
_LONGEST = 1000 * limits.SAMPLE_TRIALS
"""Past this many trials, log-gamma functions keep too few digits."""
_LIKELIEST = 3
"""The outcomes from which an effective sample size is judged. Each takes a distribution."""
_MOST_SCORE_ERROR = 0.8
"""`stages.along_score` is of no use with a larger relative error."""
_MOST_SCORES = 4
"""Each takes an induction of its own, and loosens the upper bound."""
_PROJECTION_ERROR = 0.35
"""Of what longer tests add to the listing's break-even price, even where two statistics agree. It is empirical."""


class _Resolution(NamedTuple):
    single_trials: int
    """The first blocks are one trial each."""
    growth: float
    """Later blocks are this share of the trials before them."""
    nodes: int
    """The most states of one stage."""
    patience: int
    """It multiplies the listing's work for a belief that has no formulas, whose states are each far dearer."""


_FINE = _Resolution(single_trials=100, growth=0.08, nodes=512, patience=30)
_COARSE = _Resolution(single_trials=16, growth=0.25, nodes=256, patience=1)


class _Policy(NamedTuple):
    net: Estimate
    trials: float


@dataclass(frozen=True)
class Outlook:
    """Of testing on at some price."""

    net: Estimate
    """The gain in expected utility of the best policy that was found."""
    trials: float
    """How many that policy expects to take."""
    at_most: float
    """No policy that takes a trial has a higher net gain."""
    break_even: float
    """The highest price at which that gain would not be negative."""
    break_even_error: float | None = 0.0
    """For a belief of many outcomes that has no formulas. None if `break_even` is only a lower bound."""

    @property
    def pays(self) -> bool:
        return self.net.value > self.net.error

    @property
    def cannot_pay(self) -> bool:
        return self.at_most < 0


def _belief_of(study: Study) -> Belief:
    return study.problem.beliefs[study.names[0]]


def _effective_size(belief: Belief) -> float:
    """How many trials the belief is worth: p (1 - p) / Var(p), which for a Dirichlet is its total weight + 1."""
    likeliest = np.argsort(-belief.mean)[:_LIKELIEST]
    means = belief.mean[likeliest]
    variance = sum(belief.event(outcome).variance for outcome in likeliest.tolist())
    return float(np.clip(means @ (1 - means) / max(variance, TINY), 1, _LONGEST))


def _schedule(resolution: _Resolution, short_until: float, horizon: float) -> list[int]:
    """The number of trials at each stage: single trials, then blocks that grow slowly, and then blocks that double."""
    last = math.ceil(min(horizon, _LONGEST))
    trials = [0]
    while trials[-1] < last:
        now = trials[-1]
        if now < resolution.single_trials:
            block = 1
        elif now < short_until:
            block = math.ceil(resolution.growth * now)
        else:
            block = now
        trials.append(min(now + block, last))
    return trials


def _leads(study: Study) -> list[Floats]:
    """By outcome, how far each other policy is ahead of today's. There are none unless that is linear in the belief."""
    if isinstance(study.problem, AmountProblem):
        return []
    policies = linear_policies(study.problem, study.names[0])
    if policies is None:
        return []
    leads = leads_over_today(policies, _belief_of(study).mean)
    return list(leads[np.ptp(leads, axis=1) > 0])


def _scores(study: Study) -> list[Floats]:
    """The directions in which a Dirichlet's mean must move for another policy to pass today's, as unit vectors.

    There are none unless they are few, and `stages.along_score` is accurate enough along each.
    """
    prior = _belief_of(study).dirichlet
    if prior is None:
        return []
    scores: list[Floats] = []
    for lead in _leads(study):
        score = lead - lead.mean()
        score /= np.linalg.norm(score)
        if all(abs(score @ other) < 1 - ROUNDING for other in scores):  # it is parallel to none so far
            scores.append(score)
    is_usable = all(stages.score_error(prior, score) < _MOST_SCORE_ERROR for score in scores)
    return scores if is_usable and len(scores) <= _MOST_SCORES else []


class _Routes:
    """The inductions that serve one belief.

    Two outcomes have one grid. More have a listing of every count, which is exact but cannot look far, and a grid
    along each of their `_scores`.
    """

    def __init__(
        self, study: Study, ceiling: float, resolution: _Resolution, short_until: float, horizon: float
    ) -> None:
        """`ceiling` is the buying price of the true probabilities."""
        self._study = study
        self._ceiling = ceiling
        self._belief = _belief_of(study)
        self._schedule = _schedule(resolution, short_until, horizon)
        self._scores = _scores(study) if self._belief.size > 2 else []
        self._nodes = resolution.nodes // 2 if study.is_slow else resolution.nodes
        self._listing_work = _LISTING_WORK * (1 if self._belief.has_closed_form else resolution.patience)

    @cached_property
    def _score_error(self) -> float:
        """The relative error of the grids' gains that more nodes would not remove."""
        prior = self._belief.dirichlet
        return max((stages.score_error(prior, each) for each in self._scores if prior), default=0.0)

    def _grids_of(self, nodes: int) -> list[Induction]:
        if self._belief.size == 2:
            cover = components_to_cover(self._study.problem, self._study.names[0])
            return [Induction(self._study, stages.on_grid(self._belief, cover, self._schedule, nodes))]
        prior = self._belief.dirichlet
        if prior is None:
            return []
        chains = (stages.along_score(prior, score, self._schedule, nodes) for score in self._scores)
        return [Induction(self._study, chain) for chain in chains]

    @cached_property
    def _grids(self) -> list[Induction]:
        return self._grids_of(self._nodes)

    @cached_property
    def _listed_trials(self) -> int:
        """As far ahead as is affordable. K outcomes have C(n + K, n) states in all within n trials."""
        cost = regret_cost(self._study.problem) + prediction_cost(self._study.problem, self._study.names)
        horizon = min(_FINE.single_trials, self._schedule[-1])
        while horizon > 1 and math.comb(horizon + self._belief.size, horizon) * cost > self._listing_work:
            horizon -= 1
        return horizon

    @cached_property
    def _listing(self) -> Induction | None:
        if self._belief.size <= 2:
            return None
        return Induction(self._study, stages.every_count(self._belief, self._listed_trials))

    @property
    def _least_error(self) -> float:
        """Of a net gain, which is the difference of two values: rounding, and what a sampled belief leaves in each."""
        return ROUNDING * self._study.net(None).value + 2 * self._study.problem.sampled_belief_error.error

    @cached_property
    def _listed_price(self) -> float:
        return self._listing.break_even(self._ceiling) if self._listing else 0.0

    @cached_property
    def break_even(self) -> tuple[float, float | None]:
        """As `Outlook` has it, and its error. It is the exact listing's, unless a grid is clearly higher."""
        further = max((grid.break_even(self._ceiling) for grid in self._grids), default=0.0)
        price = further if further * (1 - self._score_error) > self._listed_price else self._listed_price
        return price, 0.0 if self._grids or self._belief.has_closed_form else None

    def _error_of_grid(self, grid: Induction, price: float) -> float:
        """The scores' error is a share of the gross gain: the net gain plus the utility that the expected trials cost."""
        if not self._score_error:
            return 0.0
        net, trials = grid.at(price)
        cost = trials * (self._study.net(None).value - self._study.net(None, price).value)
        return self._score_error * max(net + cost, 0)

    def _extrapolated(self, price: float, grid: Induction, coarse: Induction) -> _Policy:
        """A grid's best policy, with the error of its net gain.

        The coarse grid has half the nodes, and so about four times the error. A third of the change between them is
        therefore added (Richardson's extrapolation), and the whole change is the bound.
        """
        net, trials = grid.at(price)
        change = net - coarse.at(price).net
        knowing = self._study.net(None, price)
        value = min(net + change / 3, knowing.value + knowing.error)
        error = abs(change) + self._error_of_grid(grid, price) + self._least_error
        return _Policy(Estimate(value, error), trials)

    def best_policy(self, price: float) -> _Policy:
        """Of the routes' best policies, the one whose net gain has the highest lower bound."""
        pairs = zip(self._grids, self._grids_of(self._nodes // 2), strict=True)
        policies = [self._extrapolated(price, grid, coarse) for grid, coarse in pairs]
        if self._listing:
            net, trials = self._listing.at(price)
            policies.append(_Policy(Estimate(net, self._least_error), trials))
        return max(policies, key=lambda policy: policy.net.value - policy.net.error)

    def _grids_miss_nothing(self) -> bool:
        """Whether free trials along the scores gain what the true probabilities do. If not, they have lost a tail."""
        if not self._scores:
            return True
        evppi = self._study.net(None)
        gain = sum(grid.at(0).net for grid in self._grids)
        return gain >= (1 - self._score_error) * (evppi.value - evppi.error)

    def _grids_bound(self, price: float, span: float) -> float:
        """The gain is at most the sum of the gains along each score, and each score bears a share of the price."""
        accuracy = 1 - self._score_error
        bounds = [grid.at_most(price * accuracy / len(self._grids), span) for grid in self._grids]
        total = max(bounds) if max(bounds) < 0 else sum(bound for bound in bounds if bound > 0)
        return total / accuracy + self._least_error

    def tightened(self, at_most: float, price: float, span: float) -> float:
        """Lower an upper bound on the net gain, route by route, until it shows that testing cannot pay."""
        if self._grids and at_most >= 0 and self._grids_miss_nothing():
            at_most = min(at_most, self._grids_bound(price, span))
        if self._listing and at_most >= 0:
            at_most = min(at_most, self._listing.at_most(price, span) + self._least_error)
        return at_most


class _ProjectedRoutes(_Routes):
    """For a belief of many outcomes that has no formulas: the listing, and a grid along each lead's `statistics_for`."""

    def _chains(self, schedule: Sequence[int], nodes: int) -> list[Induction]:
        """Those of one lead are neighbours."""
        statistics = (each for lead in _leads(self._study) for each in statistics_for(self._belief, lead))
        return [
            Induction(self._study, along_statistic(self._belief, each, schedule, nodes))
            for each in statistics
        ]

    def _grids_of(self, nodes: int) -> list[Induction]:
        return self._chains(self._schedule, nodes)

    def _prices(self, grids: Sequence[Induction]) -> Floats:
        """By [lead, statistic], where each breaks even."""
        return np.reshape([grid.break_even(self._ceiling) for grid in grids], (-1, 2))

    @cached_property
    def break_even(self) -> tuple[float, float]:
        """The listing's, plus what the best grid gains by looking further than the listing does.

        Only that gain is in doubt: by as much as its lead's two statistics disagree, and by what other leads may add.
        """
        far = self._prices(self._grids)
        further = (far - self._prices(self._chains(range(self._listed_trials + 1), self._nodes))).clip(0)
        lead, statistic = np.unravel_index(far.argmax(), far.shape)
        gain = further[lead, statistic]
        of_other_leads = np.delete(further, lead, axis=0).max(axis=1).sum()
        error = _PROJECTION_ERROR * gain + np.ptp(further[lead]) + of_other_leads
        return self._listed_price + float(gain), float(error)

    @cached_property
    def _score_error(self) -> float:
        price, error = self.break_even
        return max(error / max(price, TINY), stages.LEAST_SCORE_ERROR)

    def _error_of_grid(self, grid: Induction, price: float) -> float:
        """Were all gains smaller by that share, the best policy would be the one for a dearer trial, which stops sooner."""
        accuracy = 1 - self._score_error
        if accuracy <= 0:
            return super()._error_of_grid(grid, price)
        return grid.at(price).net - accuracy * grid.at(price / accuracy).net

    def _grids_bound(self, price: float, span: float) -> float:
        """Above the break-even price each trial loses at least the difference, and at least one is taken."""
        loss = price - sum(self.break_even)
        if loss <= 0:
            return math.inf
        return self._study.net(None, loss).value - self._study.net(None).value + self._least_error


def _routes(
    study: Study, ceiling: float, resolution: _Resolution, short_until: float, horizon: float
) -> _Routes:
    belief = _belief_of(study)
    is_projected = belief.size > 2 and not belief.has_closed_form and 0 < len(_leads(study)) <= _MOST_SCORES
    return (_ProjectedRoutes if is_projected else _Routes)(study, ceiling, resolution, short_until, horizon)


def break_even(study: Study, ceiling: float, horizon: int | None = None) -> float:
    """Quickly, the highest price for a trial at which testing on pays, within a horizon if one is given.

    `ceiling` is the buying price of the true probabilities.
    """
    short_until = _SHORT_MULTIPLE * _effective_size(_belief_of(study))
    price, _ = _routes(
        study, ceiling, _COARSE, short_until, horizon or _LONG_MULTIPLE * short_until
    ).break_even
    return price


def outlook(study: Study, price: float, ceiling: float, span: float) -> Outlook:
    """Bound the net gain of testing on at this price for a trial, and find the price at which it breaks even.

    `ceiling` is the buying price of the true probabilities, and no two paths of the tree differ by more than `span`.
    """
    effective_size = _effective_size(_belief_of(study))
    short_until = _SHORT_MULTIPLE * effective_size
    horizon = _LONG_MULTIPLE * short_until
    if price:
        affordable = CEILING_MULTIPLE * ceiling / price
        short_until = float(np.clip(affordable, short_until, _MOST_SHORT_MULTIPLE * effective_size))
        # Some block must cost more than the span, so that `Induction.at_most` can stop there.
        horizon = max(horizon, _ROOM * short_until, _ROOM * span / price)
    routes = _routes(study, ceiling, _FINE, short_until, horizon)
    even, error = routes.break_even
    # No test beats learning the true probabilities for the price of one trial.
    knowing = study.net(None, price)
    at_most = knowing.value + knowing.error
    if not price:
        return Outlook(Estimate(0.0), 0.0, at_most, even, error)
    net, trials = routes.best_policy(price)
    if net.value <= net.error:
        at_most = routes.tightened(at_most, price, span)
    return Outlook(net, trials, at_most, even, error)

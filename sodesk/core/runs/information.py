"""The expected value of perfect information about a run's true probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Estimate, Floats, gain_over, rounding_error
from sodesk.core.runs.distribution import RunDistribution, probability_error
from sodesk.core.runs.exact.conditional import ConditionalUtility, conditional_utility
from sodesk.core.runs.lattice import too_big
from sodesk.core.runs.option import Option
from sodesk.core.runs.sampled.mixture import Mixture

_MODEST = 100.0
"""Utilities within so many scales of the best cannot hide more in an unmet tail than a sample's error allows for."""
_QUADRATURE_TAIL = 1e-12
"""The probability at each end of a belief that quadrature over its quantiles does not resolve."""
_REPRODUCED = 1e-6
"""How nearly, as a share of the scale, quadrature must give each option's known mean to be trusted with its tails."""
_MOST_UPSIDES = 10
"""A best utility of more than so many times the upside is inflated by its start."""
_LEAST_UPSIDE = 1e-3
"""A best utility below this share of the upside is near 0 by chance."""
_LEAST_ROUNDINGS = 1e6
"""The scale is at least so many times the rounding, so that no accuracy is sought which cannot be had."""
_FEWEST_WORLDS = 16 * sampling.SCRAMBLES
_MOST_WORK = 4
"""As a multiple of `limits.FOLD_WORK`, what even those few worlds may cost."""
_DENSITY_COST = 20
"""Of one tilt's density in one world."""
_AMPLE_POINTS = 1024
"""In each scramble. A sample that cannot afford so many is helped by guides."""
_GUIDE_DRAWS = 2**14
_GUIDE_EDGES = np.unique(_GUIDE_DRAWS / (1 + np.exp(np.linspace(-10, 10, 31))) // 1).astype(int)
"""The ranks at which the strata of those draws begin. They close in on both tails."""
_GUIDE_COST = 20
"""Of one guide in one world."""
_MISSES = 10
"""The scale of what guides miss in the regret, as a multiple of the most that one was seen to miss a utility by."""


def _key(belief: Belief) -> str:
    """Its name among the worlds. Options that hold one belief share its true probabilities."""
    return str(id(belief))


def _scale(
    options: Sequence[Option], distributions: Sequence[RunDistribution], best: int, utility: float
) -> float:
    """What an error in the EVPI should be small beside: as a rule, the size of the best expected `utility`.

    The upside is the most by which any option's end is expected to exceed that utility: max E[(u - utility)+].
    """
    upside = max(
        float((option.steady_scores(distribution.cells) - utility).clip(0) @ distribution.probability)
        for option, distribution in zip(options, distributions, strict=True)
    )
    scale = min(abs(utility), _MOST_UPSIDES * upside) if abs(utility) > _LEAST_UPSIDE * upside else upside
    return max(scale, _LEAST_ROUNDINGS * options[best].rounding(distributions[best])) or 1.0


def _guide(option: Option, exact: ConditionalUtility) -> tuple[ConditionalUtility, float]:
    """A cheap likeness of the expected utility given the true probabilities, which sees only their mean step.

    Draws from the belief are put in strata by that step. It is exact at each stratum's mean, and linear between them.
    Also returns the most that it misses by, at one draw from each stratum.
    """
    steps = option.rules.steps
    belief = option.belief
    draws = belief.draw(np.random.default_rng(0).random((belief.dimensions, _GUIDE_DRAWS)))
    draws = draws[:, np.argsort(steps @ draws)]
    sums = np.add.reduceat(draws, _GUIDE_EDGES, axis=1)
    means = sums / sums.sum(axis=0)
    utilities = exact.given(means)

    def given(probabilities: Floats) -> Floats:
        return np.asarray(np.interp(steps @ probabilities, steps @ means, utilities))

    probes = draws[:, _GUIDE_EDGES]
    return ConditionalUtility(given, _GUIDE_COST), float(np.abs(exact.given(probes) - given(probes)).max())


class _Regret:
    """What keeping to today's best option loses in each world, in units of `scale`.

    Everything is measured from today's best utility, so that a large start does not swamp the gains with its rounding.
    """

    def __init__(self, options: Sequence[Option], utilities: Floats, best: int, scale: float) -> None:
        self._options = options
        self._best = best
        self._scale = scale
        self._centre = float(utilities[best])
        self._today = utilities - self._centre
        self._uncertain = {
            i: conditional_utility(option.rules, option.capped, option.scoring, self._centre, option.band)
            for i, option in enumerate(options)
            if not option.belief.is_known
        }
        """An option whose probabilities are known is worth the same in every world, and is not among these."""
        self._beliefs = {_key(options[i].belief): options[i].belief for i in self._uncertain}
        self._cost = sum(conditional.cost for conditional in self._uncertain.values())
        self.is_discrete = all(belief.is_discrete for belief in self._beliefs.values())

    def mean(self) -> Estimate:
        if not self.is_discrete and self._cost * _FEWEST_WORLDS > _MOST_WORK * limits.FOLD_WORK:
            raise too_big("the value of perfect information")
        average = self._mean_over_proposals if self._needs_tilts() else self._plain_mean
        exact = partial(self._regret, self._uncertain)
        is_ample = sampling.affordable(self._cost, _AMPLE_POINTS) == _AMPLE_POINTS
        if is_ample or self.is_discrete or all(belief.size == 2 for belief in self._beliefs.values()):
            return average(exact, self._cost)
        # The regret under the guides is a control variate: the few dear worlds need measure only what it misses.
        guides = {}
        most_missed = 0.0
        for i, conditional in self._uncertain.items():
            guides[i], miss = _guide(self._options[i], conditional)
            most_missed = max(most_missed, miss / self._scale)
        guided = partial(self._regret, guides)
        scale = min(_MISSES * most_missed, 1.0)
        missed = average(lambda worlds: exact(worlds) - guided(worlds), self._cost, scale)
        total = average(guided, _GUIDE_COST * len(guides)) + missed
        return replace(total, value=max(total.value, 0.0))

    def _plain_mean(self, figure: sampling.Figures, cost: int, scale: float = 1.0) -> Estimate:
        return sampling.over_worlds(self._beliefs, figure, cost, np.array([scale]))[0]

    def _utilities(self, uncertain: Mapping[int, ConditionalUtility], worlds: sampling.Worlds) -> Floats:
        """By [option, world]."""
        rows = [
            uncertain[i].given(worlds[_key(option.belief)]) if i in uncertain else self._today[i]
            for i, option in enumerate(self._options)
        ]
        return np.asarray(np.array(np.broadcast_arrays(*rows)) / self._scale)

    def _regret(self, uncertain: Mapping[int, ConditionalUtility], worlds: sampling.Worlds) -> Floats:
        """By [1, world]."""
        utilities = self._utilities(uncertain, worlds)
        kept = utilities[self._best]
        slack = probability_error(self._options[0].rules.trials) * (1 + np.abs(kept))
        return gain_over(kept, utilities.max(axis=0), slack)[None]

    def _needs_tilts(self) -> bool:
        """Whether a plain average over the worlds might miss a tail that matters."""
        if self.is_discrete:
            return False
        distances = [
            np.abs(option.steady_scores(option.extremes) - self._centre).max() for option in self._options
        ]
        farthest = max(distances) / self._scale
        if farthest <= _MODEST or self._quadrature_meets_the_tails(farthest):
            return False
        return not all(self._options[i].unmerged_proposal.is_plain for i in self._uncertain)

    def _quadrature_meets_the_tails(self, farthest: float) -> bool:
        """Quadrature serves one belief of two outcomes. It is checked on the options' means, which are known."""
        if [belief.size for belief in self._beliefs.values()] != [2]:
            return False
        if farthest * _QUADRATURE_TAIL <= _REPRODUCED:
            return True
        wanted = self._today / self._scale
        sizes = np.maximum(np.abs(wanted), 1)
        means = sampling.over_worlds(
            self._beliefs, partial(self._utilities, self._uncertain), self._cost, sizes
        )
        # Only where an option is the best, or the one taken now, does it add to the regret.
        missed = wanted - [mean.value for mean in means]
        missed[self._best] = abs(missed[self._best])
        return bool((missed <= _REPRODUCED * sizes).all())

    def _proposal(self, belief: Belief) -> Mixture:
        """Equal parts of the proposals of the options that hold this belief."""
        mixtures = [option.unmerged_proposal for option in self._options if option.belief is belief]
        tilts = [tilt for mixture in mixtures for tilt in mixture.tilts]
        return Mixture(
            belief, tilts, np.concatenate([mixture.shares for mixture in mixtures]) / len(mixtures)
        )

    def _mean_over_proposals(self, figure: sampling.Figures, cost: int, scale: float = 1.0) -> Estimate:
        proposals = {key: self._proposal(belief) for key, belief in self._beliefs.items()}
        dimensions = [proposal.dimensions for proposal in proposals.values()]

        def weighted(uniform: Floats) -> Floats:
            worlds = {}
            log_weights = np.zeros(uniform.shape[1])
            for key, rows in zip(proposals, np.split(uniform, np.cumsum(dimensions)[:-1]), strict=True):
                draws = proposals[key].draw(rows)
                worlds[key] = draws.probabilities
                log_weights += proposals[key].log_weights(draws)
            return np.asarray(np.exp(log_weights) * figure(worlds))

        cost += _DENSITY_COST * sum(len(proposal.tilts) for proposal in proposals.values())
        return sampling.average(weighted, sum(dimensions), cost, np.array([scale]))[0]


def _inherited_error(options: Sequence[Option], utilities: Sequence[Estimate], best: int) -> float:
    """A sampled utility may have put the wrong option first, and those of known options enter the regret as they are."""
    floor = utilities[best].value - utilities[best].error
    error = 0.0
    for i, (option, utility) in enumerate(zip(options, utilities, strict=True)):
        if i != best:
            error = max(error, utility.value + utility.error - floor)
        if option.belief.is_known:
            error = max(error, utility.error)
    return error


def evpi(
    options: Sequence[Option], distributions: Sequence[RunDistribution], utilities: Sequence[Estimate]
) -> Estimate:
    """EVPI = E[the highest expected utility given the true probabilities - that of the option taken now].

    `distributions` and `utilities` are those of the options' ends now. The mean over the true probabilities is a sum
    for point masses, a quadrature for one belief of two outcomes, and otherwise sampled.
    """
    if len(options) < 2 or all(option.belief.is_known for option in options):
        return Estimate(0.0)
    values = np.array([utility.value for utility in utilities])
    best = int(values.argmax())
    best_value = utilities[best].value
    scale = _scale(options, distributions, best, best_value)
    regret = _Regret(options, values, best, scale)
    inherited = _inherited_error(options, utilities, best)
    rounding = 0.0 if regret.is_discrete else rounding_error(abs(best_value))
    return regret.mean() * scale + Estimate(0.0, inherited + rounding, sampled=inherited > 0)

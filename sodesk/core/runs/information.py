"""The expected value of perfect information about a run's true probabilities."""

from collections.abc import Callable, Sequence

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Estimate, Floats, gain_over, rounding_error
from sodesk.core.runs.distribution import RunDistribution, weight_error
from sodesk.core.runs.lattice import too_big
from sodesk.core.runs.option import Option
from sodesk.core.runs.tilts import Mixture

MODEST = 100.0
"""Utilities within so many scales of the best cannot hide more in an unmet tail than a sample's error allows for."""
QUADRATURE_TAIL = 1e-12
"""The probability at each end of a belief that quadrature over its quantiles does not resolve."""
REPRODUCED = 1e-6
"""How nearly, as a share of the scale, quadrature must give each option's known mean to be trusted with its tails."""


def _aimed_mixture(options: Sequence[Option], belief: Belief) -> Mixture:
    """Equal parts of the mixtures that the options with this belief are aimed by."""
    mixtures = [option.unmerged_aim for option in options if option.belief is belief]
    return Mixture(
        belief,
        [tilt for mixture in mixtures for tilt in mixture.tilts],
        np.concatenate([mixture.shares for mixture in mixtures]) / len(mixtures),
    )


def _over_mixtures(
    mixtures: dict[str, Mixture], regret: Callable[[sampling.Worlds], Floats], cost: int
) -> Estimate:
    """The mean of `regret`, whose scale is 1, with each belief's probabilities drawn from its mixture."""
    dimensions = [mixture.dimensions for mixture in mixtures.values()]

    def weighted(uniform: Floats) -> Floats:
        worlds = {}
        log_weights = np.zeros(uniform.shape[1])
        for (key, mixture), rows in zip(
            mixtures.items(), np.split(uniform, np.cumsum(dimensions)[:-1]), strict=True
        ):
            draws = mixture.draw(rows)
            worlds[key] = draws.p
            log_weights += mixture.log_weights(draws)
        return np.asarray(np.exp(log_weights) * regret(worlds))

    densities = sum(20 * len(mixture.tilts) for mixture in mixtures.values())
    return sampling.average(weighted, sum(dimensions), cost + densities, np.ones(1))[0]


def _scale(
    options: Sequence[Option], distributions: Sequence[RunDistribution], best: int, utility: float
) -> float:
    """What an error in the EVPI should be small beside: the best `utility`, or less if a large start inflates that."""
    upside = max(
        float((option.utilities(distribution.cells)[:, 0] - utility).clip(0) @ distribution.probability)
        for option, distribution in zip(options, distributions, strict=True)
    )
    stake = min(abs(utility), 10 * upside) if abs(utility) > 1e-3 * upside else upside
    return max(stake, 1e6 * options[best].rounding(distributions[best])) or 1.0


def evpi(
    options: Sequence[Option], distributions: Sequence[RunDistribution], utilities: Sequence[Estimate]
) -> Estimate:
    """EVPI = E[the highest utility given the true probabilities - that of the option taken now].

    `utilities` are the options' expected utilities now. Options that hold one belief share its true probabilities.
    """
    beliefs = {str(id(option.belief)): option.belief for option in options if not option.belief.is_known}
    if not beliefs or len(options) < 2:
        return Estimate(0.0)
    best = int(np.argmax([utility.value for utility in utilities]))
    # Everything is measured from today's best, so that a large start does not swamp the gains with its rounding.
    centre = utilities[best].value
    scale = _scale(options, distributions, best, centre)
    today = np.array([utility.value - centre for utility in utilities])
    # An option whose probabilities are known is worth the same in every world.
    uncertain = {i: option.knowing(centre) for i, option in enumerate(options) if not option.belief.is_known}
    cost = sum(cost for _, cost in uncertain.values())
    discrete = all(belief.is_discrete for belief in beliefs.values())
    if cost * 16 * sampling.SCRAMBLES > 4 * limits.FOLD_WORK and not discrete:
        raise too_big("the worth of knowing the odds")

    def worths(worlds: sampling.Worlds) -> Floats:
        """By [option, world], in units of `scale`."""
        found = [
            uncertain[i][0](worlds[str(id(option.belief))]) if i in uncertain else today[i]
            for i, option in enumerate(options)
        ]
        return np.asarray(np.array(np.broadcast_arrays(*found)) / scale)

    def regret(worlds: sampling.Worlds) -> Floats:
        found = worths(worlds)
        slack = weight_error(options[0].rules.trials) * (1 + np.abs(found[best]))
        return gain_over(found[best], found.max(axis=0), slack)[None]

    farthest = max(np.abs(option.extreme_utilities - centre).max() for option in options) / scale

    def quadrature_meets_the_tails() -> bool:
        if [belief.size for belief in beliefs.values()] != [2]:
            return False
        if farthest * QUADRATURE_TAIL <= REPRODUCED:
            return True
        wanted = today / scale
        sizes = np.maximum(np.abs(wanted), 1)
        means = sampling.over_worlds(beliefs, worths, cost, sizes)
        # Only where an option is the best, or the one taken now, does it add to the regret.
        missed = wanted - [mean.value for mean in means]
        missed[best] = abs(missed[best])
        return bool((missed <= REPRODUCED * sizes).all())

    needs_no_aim = discrete or farthest <= MODEST or quadrature_meets_the_tails()
    if needs_no_aim or not any(options[i].lives_in_a_tail for i in uncertain):
        found = sampling.over_worlds(beliefs, regret, cost, np.ones(1))[0]
    else:
        found = _over_mixtures(
            {key: _aimed_mixture(options, belief) for key, belief in beliefs.items()}, regret, cost
        )

    # A sampled utility may have put the wrong option first, and those of known options enter the regret as they are.
    floor = utilities[best].value - utilities[best].error
    doubts = [utility.value + utility.error - floor for i, utility in enumerate(utilities) if i != best]
    doubts += [utility.error for i, utility in enumerate(utilities) if i not in uncertain]
    doubt = max(0.0, *doubts)
    rounding = 0.0 if discrete else rounding_error(abs(centre))
    return found * scale + Estimate(0.0, doubt + rounding, doubt > 0)

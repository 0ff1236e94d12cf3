"""The expected value of sample information, by the cheapest route that is accurate."""

import math
from collections.abc import Iterable, Sequence

from sodesk.core.beliefs import sampling
from sodesk.core.graph.focus import focused
from sodesk.core.graph.problem import Problem, after_sample
from sodesk.core.information.regret import ever_decides, regret
from sodesk.core.information.samples import with_amounts
from sodesk.core.information.samples.counts import all_samples
from sodesk.core.information.samples.quadrature import by_quadrature, prediction_cost
from sodesk.core.information.samples.simulation import QUICK, by_simulation
from sodesk.core.numbers import Estimate
from sodesk.core.worlds.problem import AmountProblem

_BATCH = 2**15
"""Possible samples that are in memory at one time."""


def _by_listing(problem: Problem, names: Sequence[str], trials: int) -> Estimate:
    """The exact sum over every combination of the beliefs' counts. It is as good as their probabilities."""
    samples = {name: all_samples(problem.beliefs[name], trials) for name in names}
    combinations = math.prod(len(each.probabilities) for each in samples.values())
    total = 0.0
    for start in range(0, combinations, _BATCH):
        worlds, probabilities = sampling.all_pairings(samples, slice(start, start + _BATCH))
        total += float(regret(problem, worlds, after_sample) @ probabilities)
    return Estimate(total) + problem.sampled_belief_error * 2


def evsi(problem: Problem, beliefs: Iterable[str], trials: int) -> Estimate:
    """The gain from so many more trials of each of the beliefs: eq. 24 of Myers (1992), for any number of trials.

    EVSI = E[best value given the sample - value of today's policy given the sample]. It takes the first of these
    routes that applies: a sum over all the counts if that is trivial, a quadrature, that sum if it is affordable,
    and a simulation.
    """
    names = problem.uncertain(beliefs)
    if names:
        problem = focused(problem, names)
    if not names or not ever_decides(problem):
        return Estimate(0.0)
    if isinstance(problem, AmountProblem):
        return with_amounts.evsi(problem, names, trials) + problem.sampled_belief_error * 2
    ways = [math.comb(trials + problem.beliefs[name].size - 1, trials) for name in names]
    cost = len(problem.graph.child) + prediction_cost(problem, names)
    if sampling.can_list(ways, cost * QUICK**2):
        return _by_listing(problem, names, trials)
    if gain := by_quadrature(problem, names, trials):
        return gain
    if sampling.can_list(ways, cost * QUICK if problem.rough else cost):
        return _by_listing(problem, names, trials)
    return by_simulation(problem, names, trials)

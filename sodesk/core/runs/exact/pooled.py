"""A long run that counts after every trial, with the states that share a position pooled.

If both values are small multiples of one measure, n trials reach O(n^2) states but only O(n) positions. So the states'
probabilities are added up by position as they are found, and the utility and the pictures see only those sums.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import Cells, RunDistribution
from sodesk.core.runs.exact.pascal import Triangle
from sodesk.core.runs.lattice import common_measure
from sodesk.core.runs.rules import Rules

_MOST_COMPONENTS = 4
_LEAST_SAVING = 8
"""Pooling pays if the two values are fewer measures apart than the trials over this."""
_MOST_PLACES = 1_000_000
"""Positions that are held at once."""
_UNDERFLOW = 1e-280
_TRIALS_BETWEEN_FLUSHES = 64
"""Smaller probabilities are set to 0 this often, since arithmetic on subnormal floats is very slow."""


def can_pool(rules: Rules, belief: Belief) -> bool:
    """For merged rules and beliefs. A pooled cell has no one number of trials, so nothing may end the run early."""
    if rules.may_end_early or not rules.adds or rules.stops != (False, False):
        return False
    measure = common_measure(rules.values)
    if measure is None:
        return False
    apart = np.ptp([0, *rules.values]) / measure
    is_dense = apart < min(rules.trials / _LEAST_SAVING, _MOST_PLACES / rules.trials)
    return bool(is_dense) and belief.has_closed_form and len(belief.components) <= _MOST_COMPONENTS


def _states_by_trial(rules: Rules, component: Component, triangle: Triangle) -> Iterator[Floats]:
    """After 0, 1, 2, ... trials, the probabilities by slot: 2 k + the surface, where k counts the counted outcome.

    Under Beta(a, b) it comes next with probability (a + k) / (a + b + t). Known probabilities do not grow so.
    Each array is overwritten by the next.
    """
    trials = rules.trials
    counted = triangle.counted
    first = component.dirichlet.weights if component.dirichlet else component.mean
    growth = np.arange(trials + 1.0) if component.dirichlet else np.zeros(trials + 1)
    of_counted = np.repeat(first[counted] + growth, 2)
    of_other = np.repeat(first[1 - counted] + growth[::-1], 2)
    shares = (1 / (first.sum() + growth)).tolist()

    start = np.array([rules.start])
    falls = triangle.crossings(rules.catastrophe.fall, start)
    recoveries = triangle.crossings(rules.catastrophe.recover, start)
    mass = np.zeros(2 * triangle.width + 2)
    slots: Any = mass.data  # a memoryview reads and writes single numbers several times faster
    slots[int(rules.fallen_at(start, rules.starts_lower)[0])] = 1.0
    reached = mass[:2]
    yield reached
    for t in range(trials):
        size = len(reached)
        reached *= shares[t]
        raised = reached * of_counted[:size]
        reached *= of_other[2 * (trials - t) :][:size]
        above = mass[2 : size + 2]
        above += raised
        for upper in falls[t]:
            slots[upper + 1] += slots[upper]
            slots[upper] = 0.0
        for upper in recoveries[t]:
            slots[upper] += slots[upper + 1]
            slots[upper + 1] = 0.0
        if t % _TRIALS_BETWEEN_FLUSHES == 0:
            checkpoint()
            mass[mass < _UNDERFLOW] = 0
        reached = mass[: min(size + 2, 2 * triangle.width)]
        yield reached


def pooled_distributions(
    rules: Rules, belief: Belief, triangle: Triangle, factors: Sequence[Floats]
) -> list[RunDistribution]:
    """For each array of factors f by trial, the sum over t of f(t) P(position and surface after t trials)."""
    measure = common_measure(rules.values)
    assert measure
    counted = triangle.counted
    if rules.values[counted] < rules.values[1 - counted]:  # so that places rise with the count
        measure = -measure
    steps = [round(value / measure) for value in rules.values]
    stride = steps[counted] - steps[1 - counted]
    lowest = rules.trials * min(*steps, 0)
    places = np.arange(lowest, rules.trials * max(*steps, 0) + 1)
    # A place's two surfaces are held as one complex number, so that a trial's states are added as one flat array.
    sums = [np.zeros(len(places), complex) for _ in factors]
    for weight, component in zip(belief.weights, belief.components, strict=True):
        weighted = (weight * np.transpose(factors)).tolist()
        for t, mass in enumerate(_states_by_trial(rules, component, triangle)):
            first = steps[1 - counted] * t - lowest
            for total, factor in zip(sums, weighted[t], strict=True):
                reached = total[first : first + stride * len(mass) // 2 : stride]
                reached += (factor * mass).view(complex)
    return [_distribution(rules, np.array([total.real, total.imag]), measure * places) for total in sums]


def _distribution(rules: Rules, weights: Floats, moved: Floats) -> RunDistribution:
    """From weights by [surface, place], and how far each place is from the start."""
    surface, place = np.nonzero(weights)
    never = np.zeros(len(place), dtype=bool)
    position = rules.tidy(rules.start + moved[place])[:, None]
    trials = np.full(len(place), rules.trials)
    return RunDistribution(Cells(trials, never, never, surface > 0, position, weights[surface, place, None]))

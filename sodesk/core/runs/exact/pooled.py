"""A long run that counts after every trial, with the states that share a position pooled.

If both values are small multiples of one measure, n trials reach O(n^2) states but only O(n) positions. So the states'
probabilities are added up by position as they are found, and the utility and the pictures see only those sums.
"""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, log_rising
from sodesk.core.numbers import Floats
from sodesk.core.runs.distribution import Cells, RunDistribution
from sodesk.core.runs.exact.bernstein import LOWEST_EXPONENT
from sodesk.core.runs.exact.pascal import Triangle
from sodesk.core.runs.lattice import common_measure
from sodesk.core.runs.rules import Rules

_MOST_COMPONENTS = 4
_LEAST_SAVING = 8
"""Pooling pays if the two values are fewer measures apart than the trials over this."""
_TRIALS_AT_ONCE = 64


def can_pool(rules: Rules, belief: Belief, triangle: Triangle) -> bool:
    """For merged rules and beliefs. A pooled cell has no one number of trials, so nothing may end the run early."""
    if rules.may_end_early or not triangle.fits:
        return False
    measure = common_measure(rules.values)
    is_dense = measure is not None and np.ptp([0, *rules.values]) / measure < rules.trials / _LEAST_SAVING
    return bool(is_dense) and belief.has_closed_form and len(belief.components) <= _MOST_COMPONENTS


def _log_sequence_terms(component: Component, trials: int) -> Floats:
    """Rows a, b and c, for which one sequence with counts m and n has the probability exp(a[m] + b[n] - c[m + n])."""
    n = np.arange(trials + 1.0)
    if component.dirichlet:
        weights = component.dirichlet.weights
        return np.asarray(log_rising(np.append(weights, weights.sum())[:, None], n))
    return np.asarray(scipy.special.xlogy(n, np.append(component.mean, 1)[:, None]))


def pooled_distributions(
    rules: Rules, belief: Belief, triangle: Triangle, factors: Sequence[Floats]
) -> list[RunDistribution]:
    """For each array of factors f by trial, the sum over t of f(t) P(position and surface after t trials)."""
    n = rules.trials
    orders = triangle.orders_after_each_trial()
    measure = common_measure(rules.values)
    assert measure
    steps = np.round(np.array(rules.values) / measure).astype(int)
    counted = triangle.counted
    lowest = n * min(steps.min(), 0)
    size = n * max(steps.max(), 0) - lowest + 1
    by_count = (steps[counted] - steps[1 - counted]) * np.arange(triangle.width) - lowest
    sums = np.zeros((len(factors), 2, size))
    for weight, component in zip(belief.weights, belief.components, strict=True):
        # A sequence may be too unlikely for a float, though its orders make up for that. So it enters as two roots.
        halves = _log_sequence_terms(component, n) / 2
        beyond = np.full(triangle.width - 1, -np.inf)
        of_the_other = sliding_window_view(np.append(beyond, halves[1 - counted]), triangle.width)[:, ::-1]
        for first in range(0, n + 1, _TRIALS_AT_ONCE):
            t = np.arange(first, min(first + _TRIALS_AT_ONCE, n + 1))
            rows = slice(first, t[-1] + 1)
            k = slice(min(t[-1] + 1, triangle.width))
            root = of_the_other[rows, k] + halves[counted, k]
            root -= (halves[2, rows] + triangle.log_unit / 2)[:, None]
            is_possible = root > LOWEST_EXPONENT
            np.exp(np.maximum(root, LOWEST_EXPONENT, out=root), out=root)
            root *= is_possible
            places = (steps[1 - counted] * t[:, None] + by_count[k]).ravel().clip(0, size - 1)
            for surface in range(rules.surfaces):
                rooted = orders[rows, k, surface] * root
                rooted *= root
                for total, factor in zip(sums, factors, strict=True):
                    total[surface] += np.bincount(
                        places, (rooted * (weight * factor[rows, None])).ravel(), size
                    )
    return [_distribution(rules, total, measure * np.arange(lowest, lowest + size)) for total in sums]


def _distribution(rules: Rules, weights: Floats, moved: Floats) -> RunDistribution:
    """From weights by [surface, place], and how far each place is from the start."""
    surface, place = np.nonzero(weights)
    never = np.zeros(len(place), dtype=bool)
    position = rules.tidy(rules.start + moved[place])[:, None]
    trials = np.full(len(place), rules.trials)
    return RunDistribution(Cells(trials, never, never, surface > 0, position, weights[surface, place, None]))

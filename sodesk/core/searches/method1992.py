"""What the program of Myers (1992) took each alternative to be: event curves at steps of 0.05, joined by eq. 10."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats, TooBigError

_STEP = 0.05
_STEPS = np.linspace(0, 1, 21)
"""The probabilities at which an event curve is kept."""
_MOST_VALUES = 60
"""Each value costs the distributions of a whole tree."""
_DECIMALS = 12
"""Points of different axes that agree to this many decimals are one point."""


def ending_problems(problem: Problem) -> dict[float, Problem]:
    """For each value that a path can end in, the problem that pays 1 there alone, under today's policy.

    All of the problem's rewards must be on the last edges of its paths.
    """
    graph = problem.graph
    is_last = graph.child == 0
    values = np.unique(graph.reward[is_last])
    if len(values) > _MOST_VALUES:
        raise TooBigError(f"the 1992 method is run only for trees with up to {_MOST_VALUES} different values")
    problems = {}
    for value in values.tolist():
        indicator = replace(graph, reward=(is_last & (graph.reward == value)).astype(float))
        problems[value] = Problem(
            indicator, problem.fixed, problem.beliefs, (problem.probabilities, problem.policy)
        )
    return problems


def guessed_distributions(event_curves: Mapping[float, Sequence[Distribution]]) -> list[Distribution]:
    """By option, the approximate distribution of its expected value.

    `event_curves` has, by value and then by option, the distribution of the true probability of ending in that
    value. An option has an axis for each value that it can end in.
    """
    guesses = []
    for own_curves in zip(*event_curves.values(), strict=True):
        axes = zip(event_curves, own_curves, strict=True)
        guesses.append(_joined({value: _on_steps(curve) for value, curve in axes if curve.mean}))
    return guesses


def _on_steps(event: Distribution) -> Floats:
    """By step, the mass of the probabilities that are nearest to it."""
    return np.asarray(np.diff(np.r_[0, event.cdf(_STEPS[:-1] + _STEP / 2), 1]))


def _joined(axes: Mapping[float, Floats]) -> Distribution:
    """Eq. 10: the mass at p on the axis of the value v goes to p v + (1 - p) (the mean of the other values).

    `axes` gives each value's masses, by step. The axes count equally.
    """
    if len(axes) == 1:
        return point(next(iter(axes)))
    values = np.array(list(axes))[:, None]
    others = (values.sum() - values) / (len(values) - 1)
    places = (others + (values - others) * _STEPS).round(_DECIMALS)
    return TabulatedDistribution.of_points(places.ravel(), np.ravel(list(axes.values())).clip(0))

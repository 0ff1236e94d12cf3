"""What the program of Myers (1992) took each alternative to be: event curves at steps of 0.05, joined by eq. 10."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.numbers import Floats, TooBigError

_STEP = 0.05
_STEPS = np.linspace(0, 1, 21)
"""The probabilities at which an event curve is kept."""
_MOST_VALUES = 60
"""Each value costs the distributions of a whole tree."""
_DECIMALS = 12
"""Points of different axes that agree to this many decimals are one point."""


def guessed_distributions(problem: Problem) -> list[Distribution]:
    """By root option, the approximate distribution of its expected value. All rewards must be on the last edges.

    An option has an axis for each value that it can end in. On it lies the event curve: the distribution of the true
    probability of ending in that value, under today's policy.
    """
    graph = problem.graph
    is_last = graph.child == 0
    values = np.unique(graph.reward[is_last])
    if len(values) > _MOST_VALUES:
        raise TooBigError(f"the 1992 method is run only for trees with up to {_MOST_VALUES} different values")
    axes: list[dict[float, Floats]] = [{} for _ in problem.options]
    for value in values.tolist():
        indicator = replace(graph, reward=(is_last & (graph.reward == value)).astype(float))
        ending = Problem(indicator, problem.fixed, problem.beliefs, (problem.odds, problem.policy))
        events = linear_forms.option_lines(ending, choose_again=False)
        for own, event in zip(axes, events, strict=True):
            if event.mean:
                own[value] = _on_steps(event)
    return [_joined(own) for own in axes]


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

"""What the program of Myers (1992) took each alternative to be: event curves at steps of 0.05, joined by eq. 10."""

from dataclasses import replace

import numpy as np

from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.numbers import Floats, TooBigError
from sodesk.core.utilities.utility import Utility
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.compile import CompiledTree

_STEPS = np.linspace(0, 1, 21)
_MOST_VALUES = 60


@by_identity(4)
def guesses_of(tree: CompiledTree) -> list[Distribution]:
    """An alternative has one axis for each value that it can end in. Higher is better."""
    problem = replace(tree, layout=replace(tree.layout, utility=tree.layout.utility or Utility())).problem
    graph, axes = problem.graph, [dict[float, Floats]() for _ in tree.labels]
    if len(values := np.unique(graph.reward[graph.child == 0])) > _MOST_VALUES:
        raise TooBigError(f"the 1992 method is run only for trees with up to {_MOST_VALUES} different values")
    for value in values.tolist():
        ends = replace(graph, reward=((graph.child == 0) & (graph.reward == value)) * 1.0)
        events = linear_forms.option_lines(
            Problem(ends, problem.fixed, problem.beliefs, (problem.odds, problem.policy)), choose_again=False
        )
        for own, event in zip(axes, events, strict=True):
            own.update({value: np.diff(np.r_[0, event.cdf(_STEPS[:-1] + 0.025), 1])} if event.mean else {})
    return [_joined(own) if len(own) > 1 else point(next(iter(own))) for own in axes]


def _joined(axes: dict[float, Floats]) -> Distribution:
    values = np.array(list(axes))[:, None]
    bases = (values.sum() - values) / (len(values) - 1)
    return TabulatedDistribution.of_points(
        (bases + (values - bases) * _STEPS).ravel().round(12), np.ravel(list(axes.values())).clip(0)
    )

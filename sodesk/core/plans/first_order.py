"""The first-order planner, who treats each estimate as certain, and so learns nothing from what happens."""

from collections.abc import Mapping
from typing import NamedTuple

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import tied


class Comparison(NamedTuple):
    promised: float
    """What the first-order planner expects of its plan."""
    real: float
    """What that plan is worth under the beliefs."""
    learning: float
    """What the best plan is worth."""
    loss: float
    """`learning` less `real`, or 0 if rounding can explain the difference."""


def taken_as_known(beliefs: Mapping[str, Belief]) -> dict[str, Belief]:
    """Each belief as a point mass at its mean."""
    return {name: Belief.of([PointMass(belief.mean)], belief.size) for name, belief in beliefs.items()}


def compare(problem: Problem, first_order: Problem) -> Comparison:
    """The two problems share one graph, so the policy of one can be folded with the probabilities of the other."""
    real = float(problem.graph.fold(problem.probabilities[:, None], first_order.policy)[-1, 0])
    is_as_good = tied(real, problem.value, 2 * problem.value_error)
    return Comparison(first_order.value, real, problem.value, 0.0 if is_as_good else problem.value - real)

"""The distributions that the calculus of section 7 of Myers (1992) derives from one or two beliefs."""

from typing import Literal, NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Estimate
from sodesk.results.beliefs.belief import BeliefAnalysis

Operation = Literal["maximum", "sum", "difference"]


@by_identity(8)
def union(analysis: BeliefAnalysis, outcomes: tuple[int, ...]) -> Distribution:
    """The distribution of the true probability that one of these outcomes occurs."""
    return analysis.belief.event(*outcomes)


@by_identity(8)
def refinement(first: Distribution, second: Distribution) -> Distribution:
    """The distribution of the true probability of one event, and then of another that is independent of it."""
    return calculus.multiply(first, second)


@by_identity(8)
def heuristic(analysis: BeliefAnalysis) -> Distribution:
    """The paper's approximation to `analysis.expectation`."""
    assert analysis.values is not None
    return analysis.belief.heuristic(analysis.values)


@by_identity(8)
def expectation(analysis: BeliefAnalysis, values: tuple[float, ...]) -> Distribution:
    """The distribution of the true mean of these values, one for each outcome."""
    return analysis.belief.expectation(np.array(values))


class Combination(NamedTuple):
    distribution: Distribution
    x_at_least_y: Estimate
    """P(X ≥ Y)."""


@by_identity(8)
def combination(x: Distribution, y: Distribution, operation: Operation) -> Combination:
    """X and Y are independent."""
    if operation == "sum":
        combined = calculus.add(x, y)
    elif operation == "difference":
        combined = calculus.subtract(x, y)
    else:
        combined = calculus.Maximum([x, y])
    return Combination(combined, calculus.probability_at_least(x, y))

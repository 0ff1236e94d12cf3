"""How often formulas go wrong among the worlds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TINY, Floats
from sodesk.core.worlds.expressions import Expression, evaluate
from sodesk.core.worlds.moments import Bundle, bundles_of
from sodesk.core.worlds.rules import REPLICATES, points_at
from sodesk.core.worlds.sources import Sources

NEGLIGIBLE_SHARE = 1e-9
"""Of the worlds: about one tail beyond a normal score of 6."""
_NEAR_SCORE = 3.0
_FAR_SCORE = 6.0
_MOST_FAR_SHARE = 0.1
_MOST_GROWTH = 100
"""A mean is infinite, or might as well be, if it owes more than this share to the worlds beyond the far score, and the
largest value there is so many times their mean, or overflows. Neither a step nor a payoff that is 0 within the near score does that."""
_POINTS = 256
_CLOSER_POINTS = 8192
"""In each replicate: to look for trouble, and to measure how much there is."""
_WORK = 30_000_000
"""Of either pass, in steps of the fold."""


class Survey(NamedTuple):
    """Of one expression."""

    not_finite: float
    """The share of the worlds in which it is not finite."""
    is_mean_lost: bool
    """Its mean rests on worlds so far out that it cannot be taken as finite."""
    lowest: float
    highest: float
    """The finite values that were met."""


def _surveyed(bundle: Bundle, expressions: Sequence[Expression], points: int) -> list[Survey]:
    count = len(expressions)
    # The weights, and the weighted absolute values, in three regions: all the worlds, the near and the far.
    region_weights = np.zeros(3)
    sizes = np.zeros((count, 3))
    not_finite = np.zeros(count)
    lowest = np.full(count, np.inf)
    highest = np.full(count, -np.inf)
    for rule, draw in bundle.worlds(points):
        values = evaluate(bundle.steps, draw.values)
        reach = np.abs(rule.scores).max(axis=0).ravel()
        weights = rule.weights.ravel() * np.array([reach >= 0, reach < _NEAR_SCORE, reach > _FAR_SCORE])
        region_weights += weights.sum(axis=1)
        for row, expression in enumerate(expressions):
            value = values[expression].ravel()
            is_finite = np.abs(value) <= limits.MAGNITUDE
            not_finite[row] += weights[0, ~is_finite].sum()
            sizes[row] += weights @ np.where(is_finite, np.abs(value), 0)
            lowest[row] = value.min(where=is_finite, initial=lowest[row])
            highest[row] = value.max(where=is_finite, initial=highest[row])
    whole, near, far = sizes.T
    is_growing = np.maximum(-lowest, highest).clip(0) * region_weights[2] > _MOST_GROWTH * far
    is_lost = (near > 0) & (far > _MOST_FAR_SHARE * whole) & (is_growing | (not_finite > 0))
    return list(
        map(Survey, *(each.tolist() for each in (not_finite / region_weights[0], is_lost, lowest, highest)))
    )


def survey(sources: Sources, expressions: Sequence[Expression]) -> dict[Expression, Survey]:
    distinct = list(dict.fromkeys(expressions))
    bundles = bundles_of(sources, {i: frozenset([(each, 1)]) for i, each in enumerate(distinct)})
    affordable = points_at(1, int(np.log2(_WORK / (REPLICATES * sum(each.cost for each in bundles) or 1))))
    found: dict[Expression, Survey] = {}
    for bundle in bundles:
        own = [distinct[i] for i in bundle.products]
        surveys = _surveyed(bundle, own, min(_POINTS, affordable))
        if any(each.not_finite > NEGLIGIBLE_SHARE for each in surveys):
            surveys = _surveyed(bundle, own, min(_CLOSER_POINTS, affordable))
        found.update(zip(own, surveys, strict=True))
    return found


def departure(tolerance: float, *probabilities: Any) -> Floats:
    """How far a node's probabilities are from a distribution, or NaN if that is more than `tolerance`."""
    table = np.array(np.broadcast_arrays(*probabilities))
    distance = np.maximum(-table.min(axis=0), np.abs(table.sum(axis=0) - 1))
    return np.where(distance <= tolerance, distance, np.nan)


def divisors_of(expression: Expression) -> list[Expression]:
    """Those of its terms that move smoothly with the sources. If one passes through 0, the expression has no mean."""
    factors = dict.fromkeys(factor for factors in expression.terms for factor in factors)
    divisors = (factor.arguments[0] for factor in factors if factor.function is np.reciprocal)
    return [each for each in divisors if isinstance(each, Expression) and each.is_multilinear]


def clipped(probability: Any) -> Floats:
    """To 0 and 1. It is never quite 0, so that probabilities that are all impossible are rescaled to equal ones."""
    return np.asarray(np.fmin(np.fmax(probability, TINY), 1))
